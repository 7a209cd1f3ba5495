//! The enables, address and write data of one port of one block.
//!
//! The graph promises that at most one tap is active on a port. So multiplexers look only at who
//! asks, which lets blocks with the same users share them, and only the enables decode addresses.

use std::ops::Range;

use olympus_ir::index_bits;
use olympus_ir::memory::{Access, Block, Compatibility, Piece, PortSignal, Tap, Tile};
use olympus_netlist::Expr;

use super::Memory;
use super::builder::{Builder, intervals, luts_for};
use super::mux::{self, Choice};
use super::ports::{Pattern, PortNets};

/// One tap on the port.
struct Client<'a> {
    tile: &'a Tile,
    nets: &'a PortNets<'a>,
    /// Set while the tap wants this port, of this block or of one with other rows or bits.
    select: Expr,
}

impl Client<'_> {
    /// Whether the tile is read or written in this cycle, and the inputs that it takes to tell.
    fn hits_tile(&self, out: &mut Builder) -> (Expr, u32) {
        let rows = self.tile.rows();
        let span = (rows.end - rows.start).next_power_of_two().max(2);
        self.hits(out, self.nets.in_rows(rows.start, span).and(self.common_bank_bits()))
    }

    /// Whether `piece` is written in this cycle, and the inputs that it takes to tell.
    fn writes_piece(&self, out: &mut Builder, piece: &Piece, bit: u32) -> (Expr, u32) {
        let rows = self.nets.in_rows(piece.rows.start, self.tile.span());
        let (hit, inputs) = self.hits(out, rows.and(self.nets.in_bank(piece.bank)));
        let Some(mask) = self.nets.mask_bit(out, bit) else { return (hit, inputs) };
        (hit & mask, inputs + 1)
    }

    fn hits(&self, out: &mut Builder, mut pattern: Pattern) -> (Expr, u32) {
        if !self.nets.array.linear.is_empty() {
            pattern.mask &= u64::MAX << self.nets.bank_bits;
        }
        (self.nets.when(out, self.select.clone(), pattern), 1 + pattern.mask.count_ones())
    }

    /// Whether the block's output is cleared in this cycle, and the inputs that it takes to tell.
    fn blank(&self, out: &mut Builder, memory: &Memory) -> Option<(Expr, u32)> {
        let blank = self.nets.blank(out)?;
        // Without holds, rivals read from the same output, and a dead array must not clear it.
        Some(match memory.live[self.tile.array].clone().filter(|_| !self.nets.port.holds_data) {
            Some(live) => (blank & live, 2),
            None => (blank, 1),
        })
    }

    /// The address bits on which all of the tile's banks agree.
    fn common_bank_bits(&self) -> Pattern {
        let banks = self.tile.pieces.iter().map(|piece| self.nets.in_bank(piece.bank));
        let common = |a: Pattern, b: Pattern| {
            let mask = a.mask & !(a.value ^ b.value);
            Pattern { mask, value: a.value & mask }
        };
        banks.reduce(common).unwrap_or_default()
    }
}

pub struct BlockPort<'a> {
    name: String,
    block: &'a Block,
    port: usize,
    writers: Vec<Client<'a>>,
    readers: Vec<Client<'a>>,
    /// For each reader, what steers the address to it.
    read_selects: Vec<Expr>,
    /// Resets the output, for the readers that have no register of their own to reset.
    blank: Option<Expr>,
}

impl<'a> BlockPort<'a> {
    pub fn new(
        out: &mut Builder,
        memory: &'a Memory,
        block: &'a Block,
        port: usize,
        name: String,
    ) -> Self {
        let (mut writers, mut readers, mut blanks) = (Vec::new(), Vec::new(), Vec::new());
        for tile in &block.tiles {
            for tap in tile.taps.iter().filter(|tap| tap.block_port == port) {
                let client = client(out, memory, block, tile, tap);
                if !tap.writes && !memory.must_hold.contains(&(tile.array, tap.port)) {
                    blanks.extend(client.blank(out, memory));
                }
                if tap.writes { writers.push(client) } else { readers.push(client) }
            }
        }
        // Where all readers are rivals their flags alone can steer, and those come from registers.
        let are_rivals = |a: &Client, b: &Client| {
            let edge = memory.plan.problem.graph.between(a.tile.array, b.tile.array);
            std::ptr::eq(a, b) || edge == Some(Compatibility::Words) && a.tile.array != b.tile.array
        };
        let take_turns = readers.iter().all(|a| readers.iter().all(|b| are_rivals(a, b)));
        let select = |reader: &Client| match &memory.live[reader.tile.array] {
            Some(live) if take_turns && readers.len() > 1 => live.clone(),
            _ => reader.select.clone(),
        };
        let read_selects = readers.iter().map(select).collect();
        let blank = (!blanks.is_empty()).then(|| any(out, &format!("{name}_blank"), blanks));
        Self { name, block, port, writers, readers, read_selects, blank }
    }

    fn any(&self, out: &mut Builder, suffix: &str, terms: Vec<(Expr, u32)>) -> Expr {
        any(out, &format!("{}_{suffix}", self.name), terms)
    }

    pub fn enable(&self, out: &mut Builder) -> Expr {
        let clients = self.writers.iter().chain(&self.readers);
        let mut hits: Vec<_> = clients.map(|client| client.hits_tile(out)).collect();
        hits.extend(self.blank.clone().map(|blank| (blank, 1)));
        self.any(out, "en", hits)
    }

    pub fn blank(&self) -> Expr {
        self.blank.clone().unwrap_or(Expr::zeros(1))
    }

    /// Whether the port writes, if it is enabled.
    pub fn is_writing(&self, out: &mut Builder) -> Expr {
        self.any(out, "writing", self.writers.iter().map(|w| (w.select.clone(), 1)).collect())
    }

    /// Whether any tile writes some of its columns without the others.
    pub fn needs_lanes(&self) -> bool {
        self.writers.iter().any(|writer| {
            let part = |piece: &Piece, bit: u32| {
                let mask_bit = writer.nets.mask.as_ref().map(|mask| bit / mask.covered);
                (writer.nets.in_bank(piece.bank), piece.rows.start, mask_bit)
            };
            let pieces = writer.tile.pieces.iter();
            let mut parts = pieces.flat_map(|p| [part(p, p.bits.start), part(p, p.bits.end - 1)]);
            let first = parts.next();
            parts.any(|part| Some(part) != first)
        })
    }

    /// A write enable for each of `lanes` groups of `lane_bits` columns.
    pub fn write_enables(&self, out: &mut Builder, lanes: u32, lane_bits: u32) -> Vec<Expr> {
        let lane_enable = |lane: u32| {
            let columns = lane * lane_bits..(lane + 1) * lane_bits;
            let terms = self.writers.iter().filter_map(|writer| {
                let (piece, bit) = piece_at(writer.tile, &columns)?;
                Some(writer.writes_piece(out, piece, bit))
            });
            let terms = terms.collect();
            self.any(out, &if lanes > 1 { format!("we{lane}") } else { "we".into() }, terms)
        };
        (0..lanes).map(lane_enable).collect()
    }

    pub fn address(&self, out: &mut Builder) -> Expr {
        let width = index_bits(self.block.shape.depth);
        let mut choice = |(client, select): (&Client, &Expr)| Choice {
            select: select.clone(),
            value: client.nets.block_address(out, client.tile, self.port, width),
        };
        let writes: Vec<_> = self.writers.iter().map(|w| choice((w, &w.select))).collect();
        let reads: Vec<_> = self.readers.iter().zip(&self.read_selects).map(choice).collect();
        let name = format!("{}_{}addr", self.name, if reads.is_empty() { "w" } else { "" });
        // An array's first write comes before the flags have silenced the one that it ends.
        mux::first_of(out, &name, &writes, &reads).unwrap_or(Expr::zeros(width))
    }

    pub fn write_data(&self, out: &mut Builder, width: u32) -> Expr {
        let pieces = self.writers.iter().flat_map(|writer| &writer.tile.pieces);
        let part = |columns: Range<u32>| {
            let bits = columns.end - columns.start;
            let choices = self.writers.iter().filter_map(|writer| {
                let (piece, bit) = piece_at(writer.tile, &columns)?;
                let low = writer.nets.data_bit(piece.bank, self.port, bit);
                let value = out.take(&writer.nets.nets[&PortSignal::WriteData], low..low + bits);
                Some(Choice { select: writer.select.clone(), value })
            });
            let choices: Vec<Choice> = choices.collect();
            let name = format!("{}_wdata_{}_{}", self.name, columns.end - 1, columns.start);
            mux::one_of(out, &name, &choices).unwrap_or(Expr::zeros(bits))
        };
        Expr::concat(intervals(width, pieces.map(Piece::columns)).into_iter().map(part))
    }
}

/// Whether any of `terms` is set. Each comes with the number of its inputs.
fn any(out: &mut Builder, name: &str, terms: Vec<(Expr, u32)>) -> Expr {
    let inputs = terms.iter().map(|(_, inputs)| inputs).sum();
    out.any(name, terms.into_iter().map(|(term, _)| term).collect(), inputs)
}

fn client<'a>(
    out: &mut Builder,
    memory: &'a Memory,
    block: &Block,
    tile: &'a Tile,
    tap: &Tap,
) -> Client<'a> {
    let nets = &memory.ports[tile.array][tap.port];
    // A write shows the old data by itself only on the block port that it goes through.
    let reads_beside_writes = nets.port.access == Access::ReadWrite
        && nets.array.guarantees.old_data
        && block.shape.reads_old_data
        && !tile.taps.contains(&Tap { writes: true, ..*tap });
    let mut select = match reads_beside_writes {
        true => read_or_write(out, memory, block, tile, tap),
        false => nets.request(out, tap.writes),
    };
    if let Some(live) = memory.live[tile.array].as_ref().filter(|_| !tap.writes) {
        select = out.wire(&format!("{}_live_read", nets.prefix), select & live.clone(), 0);
    }
    // The ports of a linear group ask at the same time, each for another bank.
    let bank = tile.pieces[0].bank;
    let in_bank = nets.in_bank(bank);
    if !nets.array.linear.is_empty() && in_bank.mask != 0 {
        let name = format!("{}_{}_bank{bank}", nets.prefix, if tap.writes { "to" } else { "from" });
        let request = nets.when(out, select, in_bank);
        select = out.wire(&name, request, 1);
    }
    Client { tile, nets, select }
}

/// Whether the reading `tap` is wanted, be it by a write. A type-b neighbour may read while this
/// array is written, and then has the port.
fn read_or_write(
    out: &mut Builder,
    memory: &Memory,
    block: &Block,
    tile: &Tile,
    tap: &Tap,
) -> Expr {
    let nets = &memory.ports[tile.array][tap.port];
    let is_twin = |other: &&Tile| {
        memory.plan.problem.graph.between(tile.array, other.array) == Some(Compatibility::Ports)
    };
    let mut theirs = Vec::new();
    for twin in block.tiles.iter().filter(is_twin) {
        let taps = twin.taps.iter().filter(|t| !t.writes && t.block_port == tap.block_port);
        theirs.extend(taps.map(|t| memory.ports[twin.array][t.port].request(out, false)));
    }
    let enable = nets.signal(out, PortSignal::Enable);
    let luts = luts_for(2 * theirs.len() as u32 + 2);
    let Some(taken) = theirs.into_iter().reduce(|a, b| a | b) else { return enable };
    let yields = nets.signal(out, PortSignal::WriteEnable) & taken;
    out.wire(&format!("{}_looks", nets.prefix), enable & !yields, luts)
}

/// The first piece of `tile` within `columns`, and the lowest bit of its words that lies there.
fn piece_at<'a>(tile: &'a Tile, columns: &Range<u32>) -> Option<(&'a Piece, u32)> {
    let overlaps =
        |piece: &&Piece| piece.column < columns.end && columns.start < piece.columns().end;
    let piece = tile.pieces.iter().find(overlaps)?;
    Some((piece, piece.bits.start + columns.start.saturating_sub(piece.column)))
}

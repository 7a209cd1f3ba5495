//! Gathers each port's read data from its blocks, and holds it where another port could change it.

use std::collections::BTreeSet;
use std::ops::Range;

use olympus_ir::index_bits;
use olympus_ir::memory::{ArrayPort, BankPlan, Block, Piece, PortSignal, RamKind, Tap, Tile};
use olympus_netlist::Expr;

use super::blocks::BlockOutputs;
use super::builder::{Builder, intervals};
use super::ports::{Pattern, PortNets};
use super::{Memory, mux};

/// A piece that a port can read.
struct Source<'a> {
    piece: &'a Piece,
    /// The addresses that name it.
    pattern: Pattern,
    /// Its bits in the port's data.
    bits: Range<u32>,
    block_data: &'a Expr,
    replica: usize,
}

/// The ports, each after its array, whose read data another port's access could change.
pub fn disturbed_ports(plan: &BankPlan) -> BTreeSet<(usize, usize)> {
    let port_of = |(array, port): (usize, usize)| &plan.problem.arrays[array].ports[port];
    let mut disturbed = BTreeSet::new();
    for block in &plan.blocks {
        let taps = || block.tiles.iter().flat_map(|tile| tile.taps.iter().map(move |t| (tile, t)));
        for (tile, tap) in taps().filter(|(_, tap)| !tap.writes) {
            let own = (tile.array, tap.port);
            let disturbs = |(tile, other): (&Tile, &Tap)| {
                let place = (tile.array, other.port);
                let is_silent = other.writes && writes_silently(plan, block, tile);
                let meets = place != own && other.block_port == tap.block_port;
                meets && !port_of(place).ends_holds && !is_silent
            };
            disturbed.extend((port_of(own).holds_data && taps().any(disturbs)).then_some(own));
        }
    }
    disturbed
}

/// Whether the block's output stays while `tile` is written. It does in a library RAM that cannot read
/// first, unless a write may reach no lane, for its mask or for another write: that is a read.
fn writes_silently(plan: &BankPlan, block: &Block, tile: &Tile) -> bool {
    let keeps_output = !block.shape.reads_old_data && block.shape.kind != RamKind::Macro;
    let ports = plan.problem.arrays[tile.array].ports.iter();
    let writers: Vec<&ArrayPort> = ports.filter(|port| port.access.writes()).collect();
    // Whatever a port does that ends all holds, nothing need stay.
    let rivals = writers.iter().filter(|port| !port.ends_holds).count();
    let is_whole = writers.iter().all(|port| port.mask_bits.is_none()) && tile.pieces.len() == 1;
    keeps_output && is_whole && rivals <= 1
}

pub struct Reader<'a> {
    nets: &'a PortNets<'a>,
    sources: Vec<Source<'a>>,
    must_hold: bool,
}

impl<'a> Reader<'a> {
    /// The reader of `port`, whose array has `tiles` in the blocks of those numbers.
    pub fn new(
        memory: &'a Memory,
        outputs: &'a [BlockOutputs],
        tiles: &[(usize, &'a Tile)],
        array: usize,
        port: usize,
    ) -> Self {
        let nets = &memory.ports[array][port];
        let mut reader = Self {
            nets,
            sources: Vec::new(),
            must_hold: memory.must_hold.contains(&(array, port)),
        };
        let taps = tiles.iter().flat_map(|&(b, tile)| tile.taps.iter().map(move |t| (b, tile, t)));
        for (block, tile, tap) in taps.filter(|(.., tap)| tap.port == port && !tap.writes) {
            let Some(block_data) = &outputs[block][tap.block_port] else { continue };
            let span = tile.span();
            reader.sources.extend(tile.pieces.iter().map(|piece| Source {
                piece,
                pattern: nets.in_bank(piece.bank).and(nets.in_rows(piece.rows.start, span)),
                bits: nets.data_bit(piece.bank, tap.block_port, piece.bits.start)
                    ..nets.data_bit(piece.bank, tap.block_port, piece.bits.end),
                block_data,
                replica: tile.replica,
            }));
        }
        reader.sources.sort_by_key(|source| (source.replica, source.pattern.value));
        reader
    }

    /// The data of the last read. If the port reads several replicas, `newest` numbers the one to use
    /// for each range of bits.
    pub fn data(&self, out: &mut Builder, newest: Option<&[(Range<u32>, Expr)]>) -> Expr {
        let (prefix, output) = (&self.nets.prefix, &self.nets.nets[&PortSignal::ReadData]);
        let held = self.must_hold.then(|| {
            let kept = match self.nets.blank(out) {
                Some(blank) => blank.select(Expr::zeros(output.width()), output.clone()),
                None => output.clone(),
            };
            out.register(&format!("{prefix}_held_q"), None, kept)
        });
        let Some(newest) = newest else { return self.word(out, &self.sources, held.as_ref()) };
        let replicas = self.sources.chunk_by(|a, b| a.replica == b.replica);
        let words: Vec<Expr> = replicas.map(|sources| self.word(out, sources, None)).collect();
        let part = |(bits, tag): &(Range<u32>, Expr)| {
            let ways = words.iter().map(|word| word.slice(bits.start, bits.end - bits.start));
            mux::numbered(out, &format!("{prefix}_newest"), &each_bit(tag), &Vec::from_iter(ways))
        };
        let word = Expr::concat(newest.iter().map(part));
        self.select(out, &format!("{prefix}_word"), vec![word], Expr::zeros(1), held)
    }

    fn word(&self, out: &mut Builder, sources: &[Source], held: Option<&Expr>) -> Expr {
        let width = self.nets.nets[&PortSignal::ReadData].width();
        let part = |bits: Range<u32>| {
            let count = bits.end - bits.start;
            let within = || sources.iter().filter(|source| source.bits.contains(&bits.start));
            let data = |source: &Source| {
                let low = source.piece.column + bits.start - source.bits.start;
                out.take(source.block_data, low..low + count)
            };
            let mut ways: Vec<Expr> = within().map(data).collect();
            ways.resize(ways.len().max(1), Expr::zeros(count));
            let patterns: Vec<Pattern> = within().map(|source| source.pattern).collect();
            let way = self.way(out, &patterns);
            let name = format!("{}_bits_{}_{}", self.nets.prefix, bits.end - 1, bits.start);
            self.select(out, &name, ways, way, held.map(|held| held.slice(bits.start, count)))
        };
        Expr::concat(intervals(width, sources.iter().map(|s| s.bits.clone())).into_iter().map(part))
    }

    /// The one of `ways` that `way` numbered at the last read, or `held` if that is over a cycle ago.
    fn select(
        &self,
        out: &mut Builder,
        name: &str,
        mut ways: Vec<Expr>,
        way: Expr,
        held: Option<Expr>,
    ) -> Expr {
        let is_held = held.is_some();
        ways.extend(held);
        if ways.len() == 1 {
            return ways.remove(0);
        }
        let (read, bits) =
            (self.nets.signal(out, PortSignal::Enable), index_bits(ways.len() as u64));
        let (enable, next) = match is_held {
            true => (None, read.select(way.resized(bits), Expr::literal(bits, ways.len() - 1))),
            false => (Some(read), way),
        };
        let from = out.register(&format!("{}_from_q", self.nets.prefix), enable, next);
        mux::numbered(out, name, &each_bit(&from), &ways)
    }

    /// The place in `patterns`, which are in order, of the one that the address fits.
    fn way(&self, out: &mut Builder, patterns: &[Pattern]) -> Expr {
        if patterns.len() < 2 {
            return Expr::zeros(1);
        }
        let mask = differing_bits(patterns);
        let counts =
            |(place, own): (u64, &Pattern)| own.mask & mask == mask && own.packed(mask) == place;
        if (0..).zip(patterns).all(counts) {
            return self.nets.address_bits_in(out, mask);
        }
        let bits = index_bits(patterns.len() as u64);
        let way = self.decode(out, Vec::from_iter(patterns.iter().copied().enumerate()), bits);
        out.wire(&format!("{}_way", self.nets.prefix), way, bits)
    }

    /// Tells numbered patterns apart by one address bit after another.
    fn decode(&self, out: &mut Builder, numbered: Vec<(usize, Pattern)>, bits: u32) -> Expr {
        let patterns: Vec<Pattern> = numbered.iter().map(|&(_, pattern)| pattern).collect();
        let in_all = patterns.iter().fold(differing_bits(&patterns), |mask, own| mask & own.mask);
        let Some(bit) = in_all.checked_ilog2() else { return Expr::literal(bits, numbered[0].0) };
        let (set, clear) = numbered.into_iter().partition(|(_, own)| own.value >> bit & 1 == 1);
        let (set, clear) = (self.decode(out, set, bits), self.decode(out, clear, bits));
        self.nets.address_bits_in(out, 1 << bit).select(set, clear)
    }
}

fn differing_bits(patterns: &[Pattern]) -> u64 {
    patterns.iter().fold(0, |bits, pattern| bits | (pattern.value ^ patterns[0].value))
}

fn each_bit(number: &Expr) -> Vec<Expr> {
    (0..number.width()).map(|bit| number.bit(bit)).collect()
}

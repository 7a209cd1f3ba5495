//! The module's ports, and how their addresses name banks and rows.

use std::collections::BTreeMap;
use std::ops::Range;

use olympus_ir::memory::{Access, ArrayPort, MemoryArray, PortSignal, Tile};
use olympus_netlist::Expr;

use super::builder::Builder;

/// The addresses in which the bits of `mask` are as in `value`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub mask: u64,
    pub value: u64,
}

impl Pattern {
    pub fn and(self, other: Self) -> Self {
        Self { mask: self.mask | other.mask, value: self.value | other.value }
    }

    /// The bits of the value in `mask`, packed together.
    pub fn packed(self, mask: u64) -> u64 {
        let places = (0..u64::BITS).rev().filter(|bit| mask >> bit & 1 == 1);
        places.fold(0, |value, bit| value << 1 | self.value >> bit & 1)
    }
}

/// The parts of a word that a port writes.
#[derive(Debug)]
pub struct Mask {
    pub bits: Expr,
    /// The data bits under each.
    pub covered: u32,
}

/// One port of one array.
#[derive(Debug)]
pub struct PortNets<'a> {
    pub array: &'a MemoryArray,
    pub port: &'a ArrayPort,
    /// What the names of its signals start with.
    pub prefix: String,
    pub nets: BTreeMap<PortSignal, Expr>,
    pub mask: Option<Mask>,
    /// Whether its last access lay within the array, if reads beyond it must give zero.
    pub was_inside: Option<Expr>,
    /// The low address bits, which choose among the banks.
    pub bank_bits: u32,
    /// 1 if it has two lanes for each bank. Each port of a block then moves the row of its parity.
    pub pair_bits: u32,
}

impl<'a> PortNets<'a> {
    pub fn declare(
        out: &mut Builder,
        array: &'a MemoryArray,
        port: &'a ArrayPort,
        banks: u32,
    ) -> Self {
        out.module.port_group(format!("{}, port {}: {}", array.name, port.name, describe(port)));
        let declare = |signal| {
            let (name, width) = (array.signal_name(port, signal), array.signal_width(port, signal));
            if signal == PortSignal::ReadData {
                return (signal, out.module.output(name, width));
            }
            let input = out.module.input(name, width);
            (signal, out.watch(input))
        };
        let nets: BTreeMap<_, _> = port.signals().into_iter().map(declare).collect();
        let mask = nets.get(&PortSignal::WriteMask).cloned().zip(port.mask_bits);
        let mask = mask.map(|(bits, covered)| Mask { bits, covered });
        let prefix = format!("{}_{}", array.name, port.name);
        let (bank_bits, pair_bits) =
            ((banks / port.lanes).max(1).ilog2(), (port.lanes > banks).into());
        Self { array, port, prefix, nets, mask, was_inside: None, bank_bits, pair_bits }
    }

    pub fn signal(&self, out: &mut Builder, signal: PortSignal) -> Expr {
        out.take_all(&self.nets[&signal])
    }

    pub fn blank(&self, out: &mut Builder) -> Option<Expr> {
        self.port.blanks.then(|| self.signal(out, PortSignal::Blank))
    }

    /// Whether the port asks to write in this cycle, or else to read.
    pub fn request(&self, out: &mut Builder, writes: bool) -> Expr {
        let enable = self.signal(out, PortSignal::Enable);
        if self.port.access != Access::ReadWrite {
            return enable;
        }
        let write_enable = self.signal(out, PortSignal::WriteEnable);
        let (name, direction) =
            if writes { ("write", write_enable) } else { ("read", !write_enable) };
        out.wire(&format!("{}_{name}", self.prefix), enable & direction, 0)
    }

    /// What lets `bit` of a word be written, unless it always is.
    pub fn mask_bit(&self, out: &mut Builder, bit: u32) -> Option<Expr> {
        let Mask { bits, covered } = self.mask.as_ref()?;
        Some(out.take(bits, bit / covered..bit / covered + 1))
    }

    fn address_bits(&self) -> u32 {
        self.nets[&PortSignal::Address].width()
    }

    fn pattern(&self, bits: Range<u32>, value: u64) -> Pattern {
        let below = |bit: u32| (1u64 << bit.min(self.address_bits())) - 1;
        let mask = below(bits.end) & !below(bits.start);
        Pattern { mask, value: value & mask }
    }

    pub fn in_bank(&self, bank: u32) -> Pattern {
        self.pattern(0..self.bank_bits, (bank / self.port.lanes).into())
    }

    /// The `span` rows from `start`, which is a multiple of that power of two.
    pub fn in_rows(&self, start: u64, span: u64) -> Pattern {
        self.pattern(self.bits_within(span)..u32::MAX, start << self.bank_bits >> self.pair_bits)
    }

    /// The address bits that choose among the words in `span` rows.
    fn bits_within(&self, span: u64) -> u32 {
        self.bank_bits + span.ilog2() - self.pair_bits
    }

    /// The address bits in `mask`, packed together.
    pub fn address_bits_in(&self, out: &mut Builder, mut mask: u64) -> Expr {
        let mut runs = Vec::new();
        while mask != 0 {
            let low = mask.trailing_zeros();
            let high = low + (mask >> low).trailing_ones();
            runs.push(out.take(&self.nets[&PortSignal::Address], low..high));
            mask &= u64::MAX << high;
        }
        Expr::concat(runs)
    }

    /// `condition`, and that the address fits `pattern`.
    pub fn when(&self, out: &mut Builder, condition: Expr, pattern: Pattern) -> Expr {
        if pattern.mask == 0 {
            return condition;
        }
        let bits = self.address_bits_in(out, pattern.mask);
        let wanted = Expr::literal(bits.width(), pattern.packed(pattern.mask));
        condition & bits.equals(wanted)
    }

    /// The address of `width` bits that `block_port` needs for `tile`.
    pub fn block_address(
        &self,
        out: &mut Builder,
        tile: &Tile,
        block_port: usize,
        width: u32,
    ) -> Expr {
        let row = self.pattern(self.bank_bits..self.bits_within(tile.span()), 0).mask;
        let own = self.pair_bits + row.count_ones();
        let parity = (self.pair_bits > 0).then(|| Expr::literal(1, block_port));
        let low = (row != 0).then(|| self.address_bits_in(out, row));
        let high = (own < width).then(|| Expr::literal(width - own, tile.block_row >> own));
        Expr::concat(parity.into_iter().chain(low).chain(high))
    }

    /// Where `bit` of the word that `block_port` moves in `bank` lies in the port's data.
    pub fn data_bit(&self, bank: u32, block_port: usize, bit: u32) -> u32 {
        let second_row = self.pair_bits * block_port as u32 * (self.port.lanes / 2);
        (second_row + bank % self.port.lanes) * self.array.width + bit
    }
}

fn describe(port: &ArrayPort) -> String {
    let words = match port.lanes {
        1 => String::new(),
        lanes => format!(" {lanes} words at once"),
    };
    let stays = if port.holds_data { "and stays" } else { "for one cycle" };
    match port.access {
        Access::Write => format!("writes{words}"),
        Access::Read => format!("reads{words}; data comes a cycle later, {stays}"),
        Access::ReadWrite => format!("reads or writes{words}; data comes a cycle later, {stays}"),
    }
}

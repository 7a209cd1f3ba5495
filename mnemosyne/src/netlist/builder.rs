//! A module under construction that shares equal wires and estimates its own logic.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{BitOr, Range};

use olympus_ir::Resources;
use olympus_netlist::{Expr, Module};

/// What a memory takes besides its blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Logic {
    pub resources: Resources,
    /// The part of its LUTs that is used as memory.
    pub lutram: u64,
}

#[derive(Debug)]
pub struct Builder {
    pub module: Module,
    pub clock: Expr,
    pub logic: Logic,
    wires: HashMap<Expr, Expr>,
    /// By enable and next value.
    registers: HashMap<(Option<Expr>, Expr), Expr>,
    /// The index and the ways of each one-bit multiplexer.
    multiplexers: HashSet<Vec<Expr>>,
    /// Nets of which some bits may stay unread, and for each bit whether it has been read.
    watched: BTreeMap<Expr, Vec<bool>>,
}

impl Builder {
    pub fn new(mut module: Module) -> Self {
        let clock = module.input("clk", 1);
        let (logic, wires, registers, multiplexers, watched) = Default::default();
        let mut builder =
            Self { module, clock: clock.clone(), logic, wires, registers, multiplexers, watched };
        builder.watch(clock);
        builder
    }

    /// Keeps track of which bits of `net` are read through [`Builder::take`].
    pub fn watch(&mut self, net: Expr) -> Expr {
        self.watched.insert(net.clone(), vec![false; net.width() as usize]);
        net
    }

    pub fn take(&mut self, net: &Expr, bits: Range<u32>) -> Expr {
        if let Some(read) = self.watched.get_mut(net) {
            read[bits.start as usize..bits.end as usize].fill(true);
        }
        net.slice(bits.start, bits.end - bits.start)
    }

    pub fn take_all(&mut self, net: &Expr) -> Expr {
        self.take(net, 0..net.width())
    }

    pub fn take_clock(&mut self) -> Expr {
        self.take_all(&self.clock.clone())
    }

    /// A wire that carries `value` for `luts` LUTs, unless there already is one.
    pub fn wire(&mut self, name: &str, value: Expr, luts: u32) -> Expr {
        if let Some(wire) = self.wires.get(&value) {
            return wire.clone();
        }
        self.spend(luts.into(), 0);
        let wire = self.module.define(name, value.clone());
        self.wires.insert(value, wire.clone());
        wire
    }

    pub fn spend(&mut self, luts: u64, flip_flops: u64) {
        self.logic.resources += Resources::logic(luts, flip_flops);
    }

    /// Whether any of `terms` is set, which between them have `inputs` inputs.
    pub fn any(&mut self, name: &str, mut terms: Vec<Expr>, inputs: u32) -> Expr {
        terms.dedup();
        match terms.into_iter().reduce(BitOr::bitor) {
            None => Expr::zeros(1),
            Some(term) if inputs <= 1 => term,
            Some(sum) => self.wire(name, sum, luts_for(inputs)),
        }
    }

    /// A register that takes `value`, while `enable` is set if there is one, unless one already does.
    pub fn register(&mut self, name: &str, enable: Option<Expr>, value: Expr) -> Expr {
        let key = (enable, value);
        if let Some(register) = self.registers.get(&key) {
            return register.clone();
        }
        let register = self.module.register(name, key.1.width(), None);
        self.spend(0, register.width().into());
        let clock = self.take_clock();
        self.module.update(&clock, key.0.clone(), &register, key.1.clone());
        self.registers.insert(key, register.clone());
        register
    }

    /// Counts one bit of a multiplexer, unless another has that bit too: synthesis merges them.
    pub fn spend_on_multiplexer(&mut self, index: &[Expr], ways: Vec<Expr>) {
        let is_constant = |way: &&Expr| way.is_zero() || **way == Expr::ones(1);
        let signals = (ways.len() - ways.iter().filter(is_constant).count()) as u32;
        let luts =
            signals.saturating_sub(1).div_ceil(3).max(luts_for(signals + index.len() as u32));
        let varies = ways.iter().any(|way| *way != ways[0]);
        if varies && self.multiplexers.insert([index, &ways].concat()) {
            self.spend(luts.into(), 0);
        }
    }

    pub fn finish(mut self) -> (Module, Logic) {
        for (net, read) in &self.watched {
            let mut low = 0;
            for run in read.chunk_by(bool::eq) {
                if !run[0] {
                    self.module.leave_unused(net.slice(low, run.len() as u32));
                }
                low += run.len() as u32;
            }
        }
        (self.module, self.logic)
    }
}

/// The six-input LUTs in a tree over `inputs` signals.
pub fn luts_for(inputs: u32) -> u32 {
    inputs.saturating_sub(1).div_ceil(5)
}

/// Cuts `0..width` at both ends of each of `ranges`.
pub fn intervals(width: u32, ranges: impl Iterator<Item = Range<u32>>) -> Vec<Range<u32>> {
    let mut cuts: Vec<u32> = ranges.flat_map(|r| [r.start, r.end]).chain([0, width]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

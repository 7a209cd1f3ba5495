//! Writes a module, and counts what it takes. So a layer's cost and latency are not stated twice.

use std::collections::HashSet;

use num_bigint::BigUint;
use olympus_ip_library::figures::neural::{self, reduce, rom};
use olympus_ip_library::figures::stream::row_counter;
use olympus_ir::{OutputFile, Resources};
use olympus_netlist::{Expr, Instance, Module, Parameter, Reset, Sign};

use super::loading::Loading;
use crate::layers::bits_for;

/// A shorter row of flip-flops stays one. A longer one becomes a LUT for each bit.
const SHORTEST_SHIFT_REGISTER: u32 = 3;
/// Larger ROMs are loaded from files.
const MOST_WRITTEN_ROWS: usize = 64;
const MOST_WRITTEN_BITS: usize = 4096;

/// The codes of one cycle. A datapath never waits, so there is no ready.
#[derive(Clone, Debug)]
pub struct Flow {
    pub valid: Expr,
    pub lanes: Vec<Expr>,
    /// Cycles since the module's input.
    pub age: u32,
}

#[derive(Debug)]
pub struct Builder {
    pub module: Module,
    pub clock: Expr,
    pub reset: Expr,
    pub cost: Resources,
    pub files: Vec<OutputFile>,
    /// Only cost and latency are wanted, so what takes long to work out is estimated.
    pub is_sketch: bool,
    /// There is none where the model's numbers are in ROM.
    pub loading: Option<Loading>,
}

/// The low `bits` of `number`, in two's complement.
pub fn constant(bits: u32, number: i128) -> Expr {
    Expr::literal(bits, packed([number], bits))
}

/// `numbers` side by side, the first lowest.
pub fn packed(numbers: impl IntoIterator<Item = i128>, bits: u32) -> BigUint {
    let (mut digits, mut place) = (Vec::new(), 0);
    for number in numbers {
        for bit in 0..bits {
            if place % 32 == 0 {
                digits.push(0u32);
            }
            digits[place / 32] |= ((number >> bit.min(127)) as u32 & 1) << (place % 32);
            place += 1;
        }
    }
    BigUint::new(digits)
}

pub fn split(word: &Expr, count: usize) -> Vec<Expr> {
    let bits = word.width() / count as u32;
    (0..count as u32).map(|lane| word.slice(lane * bits, bits)).collect()
}

impl Builder {
    pub fn new(mut module: Module, [clock, reset]: [&str; 2], is_sketch: bool) -> Self {
        let (clock, reset) = (module.input(clock, 1), module.input(reset, 1));
        Self {
            module,
            clock,
            reset,
            cost: Resources::default(),
            files: Vec::new(),
            is_sketch,
            loading: None,
        }
    }

    pub fn luts(&mut self, count: u32) {
        self.cost.lut += u64::from(count);
    }

    /// An instance of a library block, with its clock.
    pub fn block(&self, block: &str, name: &str) -> Instance {
        Instance::new(format!("olympus_{block}"), format!("u_{name}")).connect("clk", &self.clock)
    }

    pub fn place(&mut self, instance: Instance, cost: Resources) {
        self.cost += cost;
        self.module.instantiate(instance);
    }

    /// `width` bits of `net` from `low` on, with zeros beyond it. The others may stay unread.
    pub fn field(&mut self, net: &Expr, low: u32, width: u32) -> Expr {
        let (start, end) = (low.min(net.width()), (low + width).min(net.width()));
        for (from, to) in
            [(0, start), (end, net.width())].into_iter().filter(|(from, to)| from < to)
        {
            self.module.leave_unused(net.slice(from, to - from));
        }
        if start < end { net.slice(start, end - start).resized(width) } else { Expr::zeros(width) }
    }

    pub fn register(&mut self, name: &str, value: Expr) -> Expr {
        let register = self.module.register(format!("{name}_q"), value.width(), None);
        self.cost.ff += u64::from(value.width());
        self.module.update(&self.clock, None, &register, value);
        register
    }

    /// One that is reset to `to`, and takes `next` of itself when it is enabled.
    pub fn state(
        &mut self,
        name: &str,
        to: Expr,
        enable: Option<Expr>,
        next: impl Fn(&Expr) -> Expr,
    ) -> Expr {
        let register = self.module.register(format!("{name}_q"), to.width(), None);
        self.cost.ff += u64::from(to.width());
        let reset = Reset { when: self.reset.clone(), to };
        self.module.update_or_reset(&self.clock, reset, enable, &register, next(&register));
        register
    }

    pub fn delayed(&mut self, name: &str, value: &Expr, cycles: u32) -> Expr {
        if value.constant().is_some()
            || self.loading.as_ref().is_some_and(|own| own.is_steady(value))
        {
            return value.clone();
        } else if cycles < SHORTEST_SHIFT_REGISTER {
            return (0..cycles).fold(value.clone(), |value, _| self.register(name, value));
        }
        let later = self.module.wire(format!("{name}_later"), value.width());
        let delay =
            self.block("delay", name).parameter("WIDTH", value.width()).parameter("CYCLES", cycles);
        let cost = Resources::logic(u64::from(value.width() * cycles.div_ceil(32)), 0);
        self.place(delay.connect("in", value).connect("out", &later), cost);
        later
    }

    /// `flow`, some `cycles` later, with `lanes` that are ready then.
    pub fn advance(&mut self, flow: &Flow, cycles: u32, lanes: Vec<Expr>) -> Flow {
        let shifted = |own: &Expr| Expr::concat([flow.valid.clone(), own.clone()]).slice(0, cycles);
        let valid = match cycles {
            0 => flow.valid.clone(),
            _ => self.state("valid", Expr::zeros(cycles), None, shifted).bit(cycles - 1),
        };
        Flow { valid, lanes, age: flow.age + cycles }
    }

    pub fn wait(&mut self, flow: &Flow, cycles: u32) -> Flow {
        let lanes = flow.lanes.iter().map(|lane| self.delayed("code", lane, cycles)).collect();
        self.advance(flow, cycles, lanes)
    }

    /// Counts `step` up to `states`, again and again. Returns the count, and whether it is the last.
    pub fn counter(&mut self, name: &str, states: usize, step: &Expr) -> (Expr, Expr) {
        let count = self.module.wire(name, bits_for(states as u64 - 1));
        let last = self.module.wire(format!("is_last_{name}"), 1);
        let counter = self
            .block("row_counter", name)
            .parameter("ROWS", states as u64)
            .connect("rst", &self.reset);
        let counter = counter.connect("step", step).connect("row", &count).connect("last", &last);
        self.place(counter, row_counter::cost(states as u64));
        (count, last)
    }

    /// The same, for the count alone.
    pub fn count(&mut self, name: &str, states: usize, step: &Expr) -> Expr {
        let (count, last) = self.counter(name, states, step);
        self.module.leave_unused(last);
        count
    }

    /// Whether `step` is the last of every `states`.
    pub fn is_last(&mut self, name: &str, states: usize, step: &Expr) -> Expr {
        let (count, last) = self.counter(name, states, step);
        self.module.leave_unused(count);
        last
    }

    /// The word at `address`, and the cycles that it takes. Without an address, it is the only one.
    pub fn rom(
        &mut self,
        name: &str,
        address: Option<&Expr>,
        [width, depth]: [usize; 2],
        word: impl Fn(usize) -> BigUint,
    ) -> (Expr, u32) {
        let (width, rows) = (width as u32, depth as u64);
        let Some(address) = address else { return (Expr::literal(width, word(0)), 0) };
        let (is_block, latency) = (rom::is_block(width, rows), rom::latency(width, rows));
        let words: Vec<BigUint> = (0..depth).filter(|_| !self.is_sketch).map(word).collect();
        let distinct = match self.is_sketch || is_block {
            true => width.min(1 << depth.min(16)),
            false => distinct_columns(&words, width),
        };
        self.cost += rom::cost(width, rows, distinct);
        if depth <= MOST_WRITTEN_ROWS && depth * width as usize <= MOST_WRITTEN_BITS {
            let memory = self.module.memory(format!("{name}_rom"), width, rows, words);
            let register = self.module.register(format!("{name}_q"), width, None);
            self.module.update(&self.clock, None, &register, memory.word(address.clone()));
            return (register, latency);
        }
        let digits = width.div_ceil(4) as usize;
        let contents: Vec<u8> =
            words.iter().flat_map(|word| format!("{word:0digits$x}\n").into_bytes()).collect();
        let path = match self.files.iter().find(|file| file.contents == contents) {
            Some(file) => file.path.clone(),
            None => {
                let path = format!("{}_{name}.mem", self.module.name);
                self.files.push(OutputFile::new(&path, contents));
                path
            }
        };
        let data = self.module.wire(name, width);
        let instance = self.block("rom", name).parameter("WIDTH", width).parameter("DEPTH", rows);
        let instance =
            instance.parameter("BLOCK", is_block).parameter_as("FILE", Parameter::Text(path));
        self.module.instantiate(instance.connect("address", address).connect("data", &data));
        (data, latency)
    }

    /// Of signed factors that are nets. It takes two cycles.
    pub fn product(&mut self, name: &str, factors: [Expr; 2]) -> Expr {
        self.cost += neural::multiplier(factors[0].width(), factors[1].width());
        let product = self.module.multiply(name, factors, Sign::Signed);
        self.delayed(name, &product, 2)
    }

    /// Combines the `count` terms in each lane of `flow`, over `steps` of its words.
    pub fn reduce(
        &mut self,
        flow: &Flow,
        [count, steps]: [usize; 2],
        bits: u32,
        is_greatest: bool,
    ) -> Flow {
        let term_bits = flow.lanes[0].width() / count as u32;
        let (wide, accumulates) = (bits.max(term_bits), steps > 1);
        let mut result = self.advance(flow, reduce::levels(count), Vec::new());
        let (take, mut first) = (result.valid.clone(), Expr::ones(1));
        if accumulates {
            let last = self.is_last("term", steps, &take);
            first = self.state("is_first_term", first, Some(take.clone()), |_| last.clone());
            result = self.advance(&Flow { valid: take.clone() & last, ..result }, 1, Vec::new());
        }
        for (lane, terms) in flow.lanes.iter().enumerate() {
            let name = format!("{}{lane}", if is_greatest { "greatest" } else { "sum" });
            let total = self.module.wire(&name, wide);
            let instance = (self.block("reduce", &name).parameter("COUNT", count as u64))
                .parameter("TERM_BITS", term_bits)
                .parameter("RESULT_BITS", wide)
                .parameter("GREATEST", is_greatest)
                .parameter("ACCUMULATES", accumulates)
                .connect("terms", terms)
                .connect("take", &take)
                .connect("first", &first)
                .connect("result", &total);
            self.place(instance, reduce::cost(count, term_bits, wide, is_greatest, accumulates));
            result.lanes.push(self.field(&total, 0, bits));
        }
        result
    }
}

fn distinct_columns(words: &[BigUint], width: u32) -> u32 {
    let column = |bit: u32| Vec::from_iter(words.iter().map(|word| word.bit(bit.into())));
    let varying = (0..width).map(column).filter(|bits| bits.contains(&!bits[0]));
    varying.collect::<HashSet<_>>().len() as u32
}

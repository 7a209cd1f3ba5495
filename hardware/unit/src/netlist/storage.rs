//! Where `<top>_set` and `<top>_core` keep their arrays: RAM, or registers for single values, and
//! the DMA's way to the parts of a partition.

use std::collections::BTreeMap;

use olympus_ir::index_bits;
use olympus_ir::memory::{BankPlan, PortSignal};
use olympus_ir::system::Array;
use olympus_netlist::{Expr, Instance, Module};

use super::link::{result_field, value_field, write_field};
use crate::memories::{LOAD_PORT, STORE_PORT};
use crate::parts::Walk;

/// The nets of a module, by their names on the memory modules and the link.
pub type Nets = BTreeMap<String, Expr>;

/// The net `name`, which is declared by whoever asks first.
pub fn net(module: &mut Module, nets: &mut Nets, name: String, width: u32) -> Expr {
    nets.entry(name).or_insert_with_key(|name| module.wire(name, width)).clone()
}

fn dma_name(owner: &str, port: &str, signal: PortSignal) -> String {
    format!("{owner}_{port}_{}", signal.suffix())
}

pub struct Storage<'a> {
    module: &'a mut Module,
    nets: &'a mut Nets,
    clock: Expr,
    /// High before each run.
    clear: Expr,
}

impl<'a> Storage<'a> {
    pub fn new(module: &'a mut Module, nets: &'a mut Nets) -> Self {
        let (clock, clear) = (Expr::net("clk", 1), Expr::net("clear", 1));
        // A module that holds nothing, or no partition, has no use for these.
        module.leave_unused(Expr::concat([clock.clone(), clear.clone()]));
        Self { module, nets, clock, clear }
    }

    fn dma(&self, owner: &str, port: &str, signal: PortSignal) -> Option<Expr> {
        self.nets.get(&dma_name(owner, port, signal)).cloned()
    }

    /// Drives a signal of the DMA's port on one part.
    fn drive(&mut self, part: &str, port: &str, signal: PortSignal, value: Expr) {
        let name = dma_name(part, port, signal);
        self.nets.insert(name.clone(), self.module.define(name, value));
    }

    fn block(&self, module: &str, name: String) -> Instance {
        Instance::new(module, name).connect("clk", &self.clock).connect("rst", &self.clear)
    }

    /// Takes the DMA's ports of `array`, if those are in this module, to where its elements are.
    pub fn hold(&mut self, array: &Array) {
        if let Some(mapping) = &array.mapping {
            self.narrow_dma(array, mapping.word_bits);
        }
        self.spread_dma(array);
        for value in &array.values {
            self.hold_value(&array.part_name(value.part), array.element.width);
        }
    }

    /// Puts the DMA's rows into their lanes of a memory whose words are wider.
    fn narrow_dma(&mut self, array: &Array, word_bits: u32) {
        let name = &array.name;
        for (port, signal) in
            [(LOAD_PORT, PortSignal::WriteData), (STORE_PORT, PortSignal::ReadData)]
        {
            let Some(row) = self.dma(name, port, signal).filter(|row| row.width() < word_bits)
            else {
                continue;
            };
            let (lanes, address) =
                (word_bits / row.width(), dma_name(name, port, PortSignal::Address));
            let (lane_bits, address_bits) = (lanes.ilog2(), index_bits(array.mapped_words()));
            let number = self.nets[&address].resized(lane_bits + address_bits);
            self.nets.insert(address, number.slice(lane_bits, address_bits));
            let mask = self.module.wire(dma_name(name, port, PortSignal::WriteMask), word_bits / 8);
            let (word, read_word, read_row);
            if port == LOAD_PORT {
                (word, read_word) = (row.clone().repeated(lanes), Expr::zeros(word_bits));
                read_row = self.module.wire(format!("{name}_unread_row"), row.width());
                self.module.leave_unused(read_row.clone());
            } else {
                word = self.module.wire(format!("{name}_store_word"), word_bits);
                (read_word, read_row) = (word.clone(), row.clone());
                self.module.leave_unused(mask.clone());
            }
            let narrow = Instance::new("olympus_narrow_port", format!("u_{name}_{port}"))
                .parameter("WIDTH", row.width())
                .parameter("LANES", lanes)
                .connect("clk", &self.clock)
                .connect("lane", &number.resized(lane_bits))
                .connect("write_mask", &mask)
                .connect("read_word", &read_word)
                .connect("read_row", &read_row);
            self.module.instantiate(narrow);
            self.nets.insert(dma_name(name, port, signal), word);
            self.nets.insert(dma_name(name, port, PortSignal::WriteMask), mask);
        }
    }

    /// Gives each part of a partition its share of the DMA's ports.
    fn spread_dma(&mut self, array: &Array) {
        let name = &array.name;
        let enables = [LOAD_PORT, STORE_PORT]
            .map(|port| Some((port, self.dma(name, port, PortSignal::Enable)?)));
        let enables: Vec<(&str, Expr)> = enables.into_iter().flatten().collect();
        let loaded = self.dma(name, LOAD_PORT, PortSignal::WriteData);
        let stored = self.dma(name, STORE_PORT, PortSignal::ReadData);
        let row = loaded.as_ref().or(stored.as_ref());
        let Some(row) = row.filter(|_| array.layout.is_partitioned()) else { return };
        let Some(walk) = Walk::new(&array.layout, row.width() / array.element.width) else {
            return self.spread_to_values(array, &row.clone());
        };
        let (row_bits, part_bits) = (row.width(), row.width() / walk.group);

        self.module.section(format!("The DMA's way to the parts of {name}"));
        for (port, _) in &enables {
            let row = self.nets[&dma_name(name, port, PortSignal::Address)].clone();
            self.module.leave_unused(row);
        }
        let step = enables.iter().map(|(_, enable)| enable.clone()).reduce(|a, b| a | b);
        let step = self.module.define(format!("{name}_step"), step.expect("a port has an enable"));
        let groups = self.count_groups(name, &walk, &step);
        let mut read_data = Vec::new();
        for (group, chosen) in groups.iter().enumerate() {
            let first = group * walk.group as usize;
            let rows = array.layout.height(first) / u64::from(walk.part_lanes);
            let row = self.count_rows(&array.part_name(first), rows, step.clone() & chosen.clone());
            for lane in 0..walk.group {
                let part = array.part_name(first + lane as usize);
                for (port, enable) in &enables {
                    self.drive(&part, port, PortSignal::Enable, enable.clone() & chosen.clone());
                    self.nets.insert(dma_name(&part, port, PortSignal::Address), row.clone());
                }
                if let Some(data) = &loaded {
                    let share = data.slice(lane * part_bits, part_bits);
                    self.nets.insert(dma_name(&part, LOAD_PORT, PortSignal::WriteData), share);
                }
                if stored.is_some() {
                    let name = dma_name(&part, STORE_PORT, PortSignal::ReadData);
                    read_data.push(net(self.module, self.nets, name, part_bits));
                }
            }
        }
        if let Some(stored) = stored {
            let read = self.module.register(format!("{name}_read_q"), groups.len() as u32, None);
            self.module.update(&self.clock, None, &read, Expr::concat(groups));
            let select = Instance::new("olympus_select", format!("u_{name}_read"))
                .parameter("COUNT", read.width())
                .parameter("WIDTH", row_bits)
                .connect("select", &read)
                .connect("choices", &Expr::concat(read_data))
                .connect("chosen", &stored);
            self.module.instantiate(select);
        }
    }

    /// Loads the single values of `array` from rows of `data`, of which the last may be short.
    fn spread_to_values(&mut self, array: &Array, data: &Expr) {
        let [enable, row] = [PortSignal::Enable, PortSignal::Address]
            .map(|signal| self.nets[&dma_name(&array.name, LOAD_PORT, signal)].clone());
        let (width, lanes) = (array.element.width, data.width() / array.element.width);
        self.module.leave_unused(data.clone());
        for value in &array.values {
            let element = array.layout.element(value.part, 0).expect("no part is empty") as u32;
            let is_due = row.clone().equals(Expr::literal(row.width(), element / lanes));
            let part = array.part_name(value.part);
            self.drive(&part, LOAD_PORT, PortSignal::Enable, enable.clone() & is_due);
            self.nets.insert(
                dma_name(&part, LOAD_PORT, PortSignal::WriteData),
                data.slice(element % lanes * width, width),
            );
        }
    }

    /// For each group of parts, whether the present row lies in it.
    fn count_groups(&mut self, name: &str, walk: &Walk, step: &Expr) -> Vec<Expr> {
        let (mut step, mut groups) = (step.clone(), Vec::<Expr>::new());
        for (depth, level) in walk.levels.iter().enumerate() {
            let part = self.module.wire(format!("{name}_level{depth}"), level.parts as u32);
            let carry = self.module.wire(format!("{name}_carry{depth}"), 1);
            let counter = (self.block("olympus_part_counter", format!("u_{name}_level{depth}")))
                .parameter("SPAN", level.span)
                .parameter("RUN", level.run)
                .parameter("PARTS", level.parts)
                .parameter("CYCLIC", level.is_cyclic)
                .connect("step", &step)
                .connect("part", &part)
                .connect("carry", &carry);
            self.module.instantiate(counter);
            let own = (0..part.width()).map(|place| part.bit(place));
            groups = match depth {
                0 => own.collect(),
                _ => own.flat_map(|o| groups.iter().map(move |i| o.clone() & i.clone())).collect(),
            };
            step = carry;
        }
        self.module.leave_unused(step);
        groups
    }

    fn count_rows(&mut self, part: &str, rows: u64, step: Expr) -> Expr {
        if rows == 1 {
            return Expr::zeros(1);
        }
        let row = self.module.wire(format!("{part}_row"), index_bits(rows));
        let last = self.module.wire(format!("{part}_last_row"), 1);
        let counter = (self.block("olympus_row_counter", format!("u_{part}_rows")))
            .parameter("ROWS", rows)
            .connect("step", &step)
            .connect("row", &row)
            .connect("last", &last);
        self.module.instantiate(counter);
        self.module.leave_unused(last);
        row
    }

    /// A register for the value `name`, joined to whichever of the DMA and the core have nets for it.
    pub fn hold_value(&mut self, name: &str, width: u32) {
        let value = self.module.register(format!("{name}_q"), width, Some(Expr::zeros(width)));
        let load =
            [PortSignal::Enable, PortSignal::WriteData].map(|s| self.dma(name, LOAD_PORT, s));
        let write = [write_field(name), result_field(name)].map(|net| self.nets.get(&net).cloned());
        let writers = [load, write].into_iter().filter_map(|[enable, data]| enable.zip(data));
        let merged = writers.reduce(|(loads, loaded), (writes, written)| {
            (loads.clone() | writes, loads.select(loaded, written))
        });
        if let Some((enable, data)) = merged {
            self.module.update(&self.clock, Some(enable), &value, data);
        }
        let readers = [value_field(name), dma_name(name, STORE_PORT, PortSignal::ReadData)];
        let readers: Vec<&Expr> = readers.iter().filter_map(|net| self.nets.get(net)).collect();
        readers.iter().for_each(|reader| self.module.assign(reader, value.clone()));
        let needless = [
            self.dma(name, LOAD_PORT, PortSignal::Address),
            self.dma(name, STORE_PORT, PortSignal::Address),
            self.dma(name, STORE_PORT, PortSignal::Enable),
            readers.is_empty().then_some(value),
        ];
        for net in needless.into_iter().flatten().filter(|net| !net.is_zero()) {
            self.module.leave_unused(net);
        }
    }

    /// Instantiates the memory `module` as `name`, unless `banks` holds nothing.
    pub fn hold_memories(&mut self, module: String, name: &str, banks: &BankPlan) {
        let mut instance = Instance::new(module, name).connect("clk", &self.clock);
        for array in &banks.problem.arrays {
            for port in &array.ports {
                for signal in port.signals() {
                    let name = array.signal_name(port, signal);
                    instance = instance.connect(&name, &self.nets[&name]);
                }
            }
        }
        if super::is_built(banks) {
            self.module.instantiate(instance);
        }
    }
}

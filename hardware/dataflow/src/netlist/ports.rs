//! The module's ports, and the logic between them and the steps.

use std::collections::BTreeMap;

use olympus_ir::system::PANICS;
use olympus_netlist::{Direction, Expr, Module};

use super::control::Occupant;
use super::{Builder, block, names};
use crate::node::{Net, Op, bits_of};
use crate::stage::{Output, Setting, Slot, Stage};

pub const CLOCK: &str = "ap_clk";
pub const RESET: &str = "ap_rst_n";

/// How a table from the host is read.
#[derive(Debug, Default)]
pub struct Table {
    /// Each port's address, and its first read. Without any, every word has a pin.
    pub ports: Vec<(Net, Net)>,
}

pub fn tables(stage: &Stage) -> BTreeMap<usize, Table> {
    let (flow, live) = (&stage.flow, names::live(stage));
    let numbers = stage.settings.iter().filter(|(_, setting)| setting.height.is_some());
    let mut tables: BTreeMap<_, _> =
        numbers.map(|(&number, _)| (number, Table::default())).collect();
    for net in flow.nets().filter(|net| live[net.place()]) {
        if let (Op::Lookup { setting, .. }, &[address]) = (flow.op(net), flow.operands(net)) {
            let ports = &mut tables.entry(setting).or_default().ports;
            if ports.iter().all(|own| own.0 != address) {
                ports.push((address, net));
            }
        }
    }
    tables
}

pub fn table_pin(table: &Setting, word: &str, number: u64) -> String {
    format!("{}_{word}{number}", table.name)
}

pub(super) fn pin(port: &str, signal: &str, width: u32) -> Expr {
    Expr::net(format!("{port}_{signal}"), width)
}

/// Returns the scalars.
pub(super) fn declare(
    module: &mut Module,
    stage: &Stage,
    tables: &BTreeMap<usize, Table>,
    has_blanks: bool,
) -> BTreeMap<usize, Expr> {
    module.input(CLOCK, 1);
    module.input(RESET, 1);
    let inputs = stage.inputs.values().map(|own| (&own.name, own.element, Direction::Input));
    let outputs = stage.outputs.values().map(|own| (&own.name, own.element, Direction::Output));
    for (name, element, direction) in inputs.chain(outputs) {
        module.port_group(name);
        let keep = (has_blanks && direction == Direction::Output).then_some(("TKEEP", 1));
        let signals = [("TDATA", element.width), ("TLAST", 1), ("TUSER", 1), ("TVALID", 1)];
        for (signal, width) in signals.into_iter().chain(keep) {
            let port = module.port(direction, format!("{name}_{signal}"), width);
            if direction == Direction::Input && signal != "TVALID" {
                module.leave_unused(port);
            }
        }
        module.port(direction.reversed(), format!("{name}_TREADY"), 1);
    }
    let mut scalars = BTreeMap::new();
    for (&number, setting) in &stage.settings {
        module.port_group(&setting.name);
        let input = |module: &mut Module, name| {
            let port = module.input(name, setting.element.width);
            module.leave_unused(port.clone());
            port
        };
        let Some(height) = setting.height else {
            scalars.insert(number, input(module, format!("{}_value", setting.name)));
            continue;
        };
        let ports = tables[&number].ports.len() as u64;
        for port in 0..ports {
            module.output(table_pin(setting, "address", port), bits_of((height - 1).into()));
            module.output(table_pin(setting, "ce", port), 1);
            input(module, table_pin(setting, "q", port));
        }
        for word in (0..height).filter(|_| ports == 0) {
            input(module, table_pin(setting, "word", word));
        }
    }
    if !stage.panics.is_empty() {
        module.port_group("A bit for each place at which the program can panic");
        module.output(PANICS, stage.panics.len() as u32);
    }
    scalars
}

/// Whether every input has what the next item or mark needs, and what an item takes from each.
pub(super) fn take(
    module: &mut Module,
    stage: &Stage,
    reset: &Expr,
    taken: &Expr,
) -> (Expr, BTreeMap<usize, Expr>) {
    let first = stage.inputs.values().next().expect("a stage has an input");
    let (mut offered, mut sources) = (Expr::ones(1), BTreeMap::new());
    for (&number, input) in &stage.inputs {
        let (name, width) = (&input.name, input.element.width);
        let (mut valid, mut ready) = (pin(name, "TVALID", 1), pin(name, "TREADY", 1));
        let mut data = pin(name, "TDATA", width);
        if input.count > 1 {
            let [all_valid, all_ready] =
                ["valid", "ready"].map(|own| module.wire(format!("{name}_all_{own}"), 1));
            let all = module.wire(format!("{name}_all"), input.count * width + 1);
            let gearbox = block("deserialiser", name, reset)
                .parameter("WIDTH", width)
                .parameter("COUNT", input.count)
                .connect("in_valid", &valid)
                .connect("in_ready", &ready)
                .connect("in_data", &Expr::concat([data, pin(name, "TLAST", 1)]))
                .connect("out_valid", &all_valid)
                .connect("out_ready", &all_ready)
                .connect("out_data", &all);
            module.instantiate(gearbox);
            module.leave_unused(all.clone());
            (valid, ready, data) = (all_valid, all_ready, all);
        }
        let is_needed = input.taken_if.map(|bit| {
            let is_called = pin(&first.name, "TDATA", first.element.width).bit(bit);
            module.define(format!("{name}_is_due"), pin(&first.name, "TLAST", 1) | is_called)
        });
        offered = offered & is_needed.iter().fold(valid, |valid, needed| valid | !needed.clone());
        module.assign(
            &ready,
            is_needed.into_iter().fold(taken.clone(), |taken, needed| taken & needed),
        );
        sources.insert(number, data);
    }
    (module.define("offered", offered), sources)
}

impl Builder<'_> {
    pub(super) fn outputs(&mut self, has_blanks: bool) {
        let (stage, last) = (self.stage, self.schedule.last);
        let rooms = stage.outputs.values().map(|output| self.output(output, has_blanks));
        let room = rooms.fold(Expr::ones(1), |all, room| all & room);
        let Occupant { item, mark, ends } = self.control.steps[last as usize].clone();
        self.module.assign(&self.control.room, room);
        self.module.assign(&self.control.drained, self.control.room.clone() & mark & ends);
        if stage.panics.is_empty() {
            return;
        }
        self.module.section("Panics");
        let fired = self.module.register("panics_q", stage.panics.len() as u32, None);
        for (panic, bit) in stage.panics.iter().zip(0..) {
            let happens = item.clone() & self.signal(panic.when, last);
            self.module.comment(format!("Line {} {}.", panic.span.line(), panic.deed));
            self.module.update(&Expr::net(super::CLOCK, 1), None, &fired.bit(bit), happens);
        }
        self.module.assign(&Expr::net(PANICS, fired.width()), fired);
    }

    /// Returns whether it has room for the next item.
    fn output(&mut self, Output { name, element, slots, .. }: &Output, has_blanks: bool) -> Expr {
        self.module.section(format!("Output {name}"));
        let last = self.schedule.last;
        let kept: Vec<Expr> = slots.iter().map(|slot| self.signal(slot.when, last)).collect();
        let words: Vec<Expr> = slots.iter().map(|slot| self.word(slot, element.width)).collect();
        let Occupant { item, mark, ends } = self.control.steps[last as usize].clone();
        let room = self.module.wire(format!("{name}_has_room"), 1);
        let keep = match has_blanks {
            true => pin(name, "TKEEP", 1),
            false => self.module.wire(format!("unused_{name}_keep"), 1),
        };
        let serialiser = block("serialiser", name, &self.control.reset)
            .parameter("WIDTH", element.width)
            .parameter("SLOTS", slots.len() as u64)
            .parameter("BLANKS", has_blanks)
            .connect("has_room", &room)
            .connect("load", &self.control.room)
            .connect("in_item", &item)
            .connect("in_mark", &mark)
            .connect("in_ends", &ends)
            .connect("in_keep", &Expr::concat(kept))
            .connect("in_data", &Expr::concat(words))
            .connect("out_valid", &pin(name, "TVALID", 1))
            .connect("out_ready", &pin(name, "TREADY", 1))
            .connect("out_data", &pin(name, "TDATA", element.width))
            .connect("out_keep", &keep)
            .connect("out_mark", &pin(name, "TLAST", 1))
            .connect("out_ends", &pin(name, "TUSER", 1));
        self.module.instantiate(serialiser);
        room
    }

    fn word(&mut self, Slot { fields, .. }: &Slot, width: u32) -> Expr {
        let ends = fields.iter().skip(1).map(|&(low, _)| low).chain([width]);
        let sized = fields
            .iter()
            .zip(ends)
            .map(|(&(low, net), end)| self.sized(net, self.schedule.last, end - low));
        Expr::concat(sized.collect::<Vec<_>>())
    }
}

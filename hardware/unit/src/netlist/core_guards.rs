//! The guards around a core, which keep it to its own arrays and its own job.

use std::collections::BTreeMap;

use olympus_ip_library::figures::guard::fill_guard::has_bits_in_block;
use olympus_ir::memory::{Access, PortSignal};
use olympus_ir::system::{Array, Breach, CoreSpec, Guard, Mark, MemoryPort, PANICS, Stream};
use olympus_netlist::{Expr, Instance, Parameter};

use super::core::{Memories, Wiring, any_of};
use super::core_streams::CallEnd;
use super::link::write_field;
use super::streams::{flag, pin_net};
use crate::memories::core_ports;

/// The port of `<top>_core`, and of a replica, that has a pulse for each of `CoreSpec::guards`.
pub const BREACHES: &str = "breaches";

/// What the parts of the module have told the guards so far.
#[derive(Default)]
pub(super) struct Watch {
    signs: BTreeMap<Guard, Vec<Expr>>,
    /// While one is high, the core must not start.
    holds: Vec<Expr>,
}

impl Wiring {
    /// Fires a guard whenever `sign` is high during a job.
    pub fn report(&mut self, subject: &str, breach: Breach, sign: Expr) {
        self.report_at_any_time(subject, breach, sign & self.call.busy.clone());
    }

    pub fn report_at_any_time(&mut self, subject: &str, breach: Breach, sign: Expr) {
        let guard = Guard { subject: subject.to_owned(), breach };
        self.watch.signs.entry(guard).or_default().push(sign);
    }

    /// Whether the word `address` of a port lies in its part.
    pub fn is_within(&mut self, array: &Array, pins: &MemoryPort, address: &Expr) -> Expr {
        let name = &pins.address.name;
        let is_within = self.module.wire(format!("{name}_is_within"), 1);
        let limit = Expr::literal(address.width(), array.layout.height(pins.part));
        let below = Instance::new("olympus_below", format!("u_{name}_bound"))
            .parameter("BITS", address.width())
            .parameter_as("LIMIT", Parameter::Bits(limit))
            .connect("number", address)
            .connect("is_below", &is_within);
        self.module.instantiate(below);
        is_within
    }

    /// Adds the guards that look at whole jobs, and the output that all guards share. The core
    /// gets its start from `end`, unless one of them is not ready.
    pub fn close_guards(&mut self, kernel: &CoreSpec, memories: &Memories, end: &CallEnd) {
        let guards = kernel.guards();
        if !guards.is_empty() {
            self.module.section("Guards");
        }
        for array in kernel.arrays.iter().filter(|array| array.must_be_filled()) {
            self.watch_words(array, memories);
            self.watch_values(array);
        }
        match kernel.overlap {
            Some(_) => kernel
                .streams
                .iter()
                .filter(|own| !own.counted)
                .for_each(|stream| self.watch_tally(stream)),
            None => {
                kernel.streams_of_fixed_length().for_each(|stream| self.watch_length(stream, end))
            }
        }
        if !kernel.panics.is_empty() {
            let panics = self.tap(PANICS, kernel.panics.len() as u32);
            for (panic, bit) in kernel.panics.iter().zip(0..) {
                self.report_at_any_time(panic, Breach::Panic, panics.bit(bit));
            }
        }
        let Watch { mut signs, holds } = std::mem::take(&mut self.watch);
        let start = holds.into_iter().fold(end.call.start.clone(), |start, hold| start & !hold);
        self.module.assign(&self.call.start, start);
        if guards.is_empty() {
            return;
        }
        self.module.port_group("A pulse from each guard that fires");
        let port = self.module.output(BREACHES, guards.len() as u32);
        let fired = self.module.register("breaches_q", port.width(), None);
        for (guard, bit) in guards.iter().zip(0..) {
            let own = signs.remove(guard).expect("every guard watches something");
            self.module.comment(format!("The core {}.", kernel.deed(guard)));
            self.module.update(&self.clock, None, &fired.bit(bit), any_of(own, 1));
        }
        assert!(signs.is_empty(), "signs without a guard: {signs:?}");
        self.module.assign(&port, fired);
    }

    /// A guard that is reset before each run, and can hold back the core's start by its port `hold`.
    fn add_guard(&mut self, block: Instance, name: &str, [hold, sign]: [&str; 2]) -> Expr {
        let [holds, fires] = [hold, sign].map(|port| self.module.wire(format!("{name}_{port}"), 1));
        let block = block
            .connect("clk", &self.clock)
            .connect("rst", &Expr::net("clear", 1))
            .connect(hold, &holds)
            .connect(sign, &fires);
        self.module.instantiate(block);
        self.watch.holds.push(holds);
        fires
    }

    fn watch_words(&mut self, array: &Array, memories: &Memories) {
        let writers: Vec<_> = core_ports(array).filter(|(_, port)| port.access.writes()).collect();
        for ports in writers.chunk_by(|a, b| a.0.part == b.0.part) {
            let memory = memories[array.part_name(ports[0].0.part).as_str()];
            let (mut writes, mut addresses) = (Vec::new(), Vec::new());
            for (_, port) in ports {
                let sides = self.sides(memory, port);
                let enable = sides[&PortSignal::Enable].clone() & self.call.busy.clone();
                writes.push(match port.access {
                    Access::ReadWrite => enable & sides[&PortSignal::WriteEnable].clone(),
                    _ => enable,
                });
                addresses.push(sides[&PortSignal::Address].clone());
            }
            let block = Instance::new("olympus_fill_guard", format!("u_{}_guard", memory.name))
                .parameter("PORTS", ports.len() as u64)
                .parameter("ADDR_BITS", addresses[0].width())
                .parameter("HEIGHT", memory.height)
                .parameter("BLOCK", has_bits_in_block(memory.height, ports.len() as u64))
                .connect("writes", &Expr::concat(writes))
                .connect("addr", &Expr::concat(addresses))
                .connect("done", &(self.call.busy.clone() & self.call.done.clone()));
            let unfilled = self.add_guard(block, &memory.name, ["sweeping", "unfilled"]);
            self.report_at_any_time(&array.name, Breach::NotFull, unfilled);
        }
    }

    fn watch_values(&mut self, array: &Array) {
        let optional = (array.values.iter())
            .filter(|value| value.output.as_ref().is_some_and(|port| port.has_valid()));
        let writes: Vec<Expr> = optional
            .map(|value| self.nets[&write_field(&array.part_name(value.part))].clone())
            .collect();
        if writes.is_empty() {
            return;
        }
        let count = writes.len() as u32;
        let earlier = self.module.register(format!("{}_written_q", array.name), count, None);
        let written = earlier.clone() | Expr::concat(writes);
        let written = self.module.define(format!("{}_written", array.name), written);
        let goes_on = self.call.busy.clone() & !self.call.done.clone();
        let kept = goes_on.select(written.clone(), Expr::zeros(count));
        self.module.update(&self.clock, None, &earlier, kept);
        self.report(&array.name, Breach::NotFull, self.call.done.clone() & (!written).any());
    }

    fn watch_length(&mut self, stream: &Stream, end: &CallEnd) {
        let offered = flag(&stream.pins.valid);
        let has_element = stream.pins.mark(Mark::Keep).map(|pin| pin_net(pin).any());
        let taken = offered.clone() & flag(&stream.pins.ready);
        let taken = has_element.into_iter().fold(taken, |taken, has| taken & has);
        // A core with a FIFO port offers nothing while it is refused.
        let is_active = offered | !flag(&stream.pins.ready);
        let block = Instance::new("olympus_length_guard", format!("u_{}_guard", stream.name))
            .parameter("HEIGHT", super::streams::fixed_height(stream))
            .connect(
                "height",
                &stream.length.as_ref().map_or(Expr::zeros(32), |_| {
                    Expr::net(super::direct::length_port(&stream.name), 32)
                }),
            )
            .connect("offered", &is_active)
            .connect("taken", &taken)
            .connect("done", &end.is_over);
        let wrong = self.add_guard(block, &stream.name, ["overdue", "wrong"]);
        self.report_at_any_time(&stream.name, Breach::WrongLength, wrong);
    }
}

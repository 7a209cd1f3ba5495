//! The streams of a core, inside `<top>_core`.
//!
//! Outside it a stream is elements, side channels and a handshake. Here it gains what the core's
//! own pins need: padding, a FIFO that tells its level, zeros for null bytes, and a reset after a call.

use olympus_ip_library::figures::stream::fifo::is_block;
use olympus_ir::system::{CoreSpec, Pin, Stream};
use olympus_ir::{Cycles, ElementType};
use olympus_netlist::{Expr, Instance, Module};

use super::core::{Call, Wiring};
use super::streams::{flag, net_name, pin_net, pins};
use super::wire::Wire;
use crate::streams::{Tail, buffer_depth};

/// Gives `<top>_core` the ports of each stream.
pub(super) fn declare_ports(kernel: &CoreSpec, module: &mut Module) {
    for stream in &kernel.streams {
        module.port_group(format!("The stream {}", stream.name));
        for (pin, width, direction) in pins(stream) {
            module.port(direction, net_name(pin), width);
        }
    }
}

/// What stands between the scheduler's call and the core's.
pub(super) struct CallEnd {
    pub call: Call,
    /// A pulse once the call is over, and its last outputs have left.
    pub is_over: Expr,
    /// For the user's core alone.
    pub reset: Expr,
    tail: Option<TailNets>,
}

struct TailNets {
    open: Expr,
    quiet: Expr,
}

impl CallEnd {
    pub fn new(
        kernel: &CoreSpec,
        module: &mut Module,
        outer: Call,
        clock: &Expr,
        reset: &Expr,
    ) -> Self {
        let (tail, is_over) = (Tail::of(kernel), outer.busy.clone() & outer.done.clone());
        if tail.cycles() == Cycles(0) {
            return Self { call: outer, is_over, reset: reset.clone(), tail: None };
        }
        module.section("The end of a call");
        let [open, quiet, done, core_reset] =
            ["open", "quiet", "done", "rst"].map(|name| module.wire(format!("tail_{name}"), 1));
        let block = Instance::new("olympus_call_tail", "u_tail")
            .parameter("LINGER", tail.linger)
            .parameter("RESET", tail.reset)
            .parameter("SETTLE", tail.settle)
            .connect("clk", clock)
            .connect("rst", reset)
            .connect("busy", &outer.busy)
            .connect("done", &outer.done)
            .connect("core_done", &done)
            .connect("core_rst", &core_reset)
            .connect("open", &open)
            .connect("quiet", &quiet);
        module.instantiate(block);
        let start = module.define("tail_start", outer.start & open.clone());
        let busy = module.define("tail_busy", outer.busy & open.clone());
        let call = Call { start, ready: outer.ready, done, busy };
        Self { call, is_over, reset: core_reset, tail: Some(TailNets { open, quiet }) }
    }
}

/// The pins that move with each element.
fn payload(stream: &Stream) -> impl Iterator<Item = &Pin> {
    stream.pins.data.iter().chain(stream.pins.marks.iter().map(|(pin, _)| pin))
}

/// The stream at the ports of `<top>_core`.
fn outer(stream: &Stream) -> Wire {
    let data = Expr::concat(payload(stream).map(pin_net));
    Wire { valid: flag(&stream.pins.valid), ready: flag(&stream.pins.ready), data }
}

impl Wiring {
    pub fn connect_streams(&mut self, kernel: &CoreSpec, end: &CallEnd) {
        let mut quiet = Vec::new();
        for stream in &kernel.streams {
            self.module.section(format!("The stream {}", stream.name));
            if stream.role.is_loaded() {
                self.connect_input(stream, end.tail.as_ref().map(|tail| &tail.open));
            } else {
                quiet.extend(self.connect_output(stream, end.tail.is_some()));
            }
        }
        if let Some(tail) = &end.tail {
            let all = quiet.into_iter().reduce(|a, b| a & b);
            self.module.assign(&tail.quiet, all.unwrap_or(Expr::ones(1)));
        }
    }

    fn connect_input(&mut self, stream: &Stream, open: Option<&Expr>) {
        let (pins, mut wire) = (&stream.pins, outer(stream));
        if let Some(open) = open {
            let ready = self.module.wire(format!("{}_open_ready", stream.name), 1);
            self.module.assign(&wire.ready, ready.clone() & open.clone());
            wire = Wire { valid: wire.valid & open.clone(), ready, data: wire.data };
        }
        if let Some(capacity) = stream.capacity() {
            let name = format!("{}_buffered", stream.name);
            let inner = Wire::declare(&mut self.module, &name, wire.data.width());
            self.buffer(stream, capacity, &wire, &inner);
            wire = inner;
        }
        for pin in pins.echoes.iter().chain([&pins.valid]) {
            self.connect(pin, &wire.valid);
        }
        self.connect(&pins.ready, &wire.ready);
        let mut low = 0;
        for pin in payload(stream) {
            let mut value = wire.data.slice(low, pin.width);
            if low == 0 && pins.padding > 0 {
                let is_signed = stream.element.kind == ElementType::Int;
                let above = if is_signed { value.bit(pin.width - 1) } else { Expr::zeros(1) };
                value = Expr::concat([value, above.repeated(pins.padding)]);
            }
            self.connect(&pin.name, &value);
            low += pin.width;
        }
    }

    /// If a tail must wait for this output, returns whether it has nothing left to give.
    fn connect_output(&mut self, stream: &Stream, has_tail: bool) -> Option<Expr> {
        let (pins, outer) = (&stream.pins, outer(stream));
        let (valid, data) = (self.tap(&pins.valid, 1), self.output_payload(stream));
        let (ready, quiet) = if let Some(capacity) = stream.capacity() {
            let ready = self.module.wire(format!("{}_has_room", stream.name), 1);
            let inner = Wire { valid: valid.clone(), ready: ready.clone(), data };
            let held = self.buffer(stream, capacity, &inner, &outer);
            (ready, !valid & !held.any())
        } else {
            self.module.assign(&outer.valid, valid.clone());
            self.module.assign(&outer.data, data);
            // A FIFO port shows that it has more only while it can write.
            (outer.ready.clone(), if stream.counted { !valid } else { !valid & outer.ready })
        };
        match pins.never_waits {
            true => self.module.leave_unused(ready),
            false => {
                pins.echoes.iter().chain([&pins.ready]).for_each(|pin| self.connect(pin, &ready))
            }
        }
        has_tail.then_some(quiet)
    }

    fn output_payload(&mut self, stream: &Stream) -> Expr {
        let (pins, data) = (&stream.pins, &stream.pins.data[0]);
        let whole = self.tap(&data.name, data.width + pins.padding);
        if pins.padding > 0 {
            self.module.leave_unused(whole.slice(data.width, pins.padding));
        }
        let sides: Vec<_> =
            payload(stream).skip(1).map(|pin| (pin, self.tap(&pin.name, pin.width))).collect();
        let mut element = whole.slice(0, data.width);
        for pin in &pins.masks {
            let tapped = sides.iter().find(|(side, _)| *side == pin).map(|(_, net)| net.clone());
            let mask = tapped.unwrap_or_else(|| self.tap(&pin.name, pin.width));
            let masked = self.module.wire(format!("masked_by_{}", pin.name), data.width);
            let block = Instance::new("olympus_lane_mask", format!("u_mask_{}", pin.name))
                .parameter("WIDTH", data.width)
                .parameter("LANES", pin.width)
                .parameter("LANE_BITS", pins.lane_bits(pin))
                .connect("mask", &mask)
                .connect("in_data", &element)
                .connect("out_data", &masked);
            self.module.instantiate(block);
            element = masked;
        }
        Expr::concat([element].into_iter().chain(sides.into_iter().map(|(_, net)| net)))
    }

    /// Puts a FIFO between `from` and `to`, and shows the core its level. Returns what it holds.
    fn buffer(&mut self, stream: &Stream, capacity: u64, from: &Wire, to: &Wire) -> Expr {
        let (depth, is_input) = (buffer_depth(capacity), stream.role.is_loaded());
        let [held, readable] = ["held", "readable"]
            .map(|name| self.module.wire(format!("{}_{name}", stream.name), depth.ilog2() + 1));
        self.module.leave_unused(Expr::concat([held.clone(), readable.clone()]));
        // What a call leaves unread is dropped.
        let reset =
            if is_input { self.reset.clone() | self.call.done.clone() } else { self.reset.clone() };
        let block = Instance::new("olympus_stream_buffer", format!("u_{}_buffer", stream.name))
            .parameter("WIDTH", from.data.width())
            .parameter("CAPACITY", capacity)
            .parameter("DEPTH", depth)
            .parameter("BLOCK", is_block(depth))
            .connect("clk", &self.clock)
            .connect("rst", &reset);
        let block = to.connect(from.connect(block, "in").connect("held", &held), "out");
        self.module.instantiate(block.connect("readable", &readable));
        let level = if is_input { &readable } else { &held };
        for pin in &stream.pins.levels {
            self.connect(&pin.name, &level.resized(pin.width));
        }
        for pin in &stream.pins.capacities {
            self.connect(&pin.name, &Expr::literal(pin.width, capacity));
        }
        held
    }
}

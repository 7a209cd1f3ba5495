//! The streams of a unit: a feed or a drain between each gearbox and the core's pins.

use olympus_ip_library::figures::stream::stream_drain::LENGTHS;
use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::{CoreSpec, Mark, Pin, Role, Stream};
use olympus_netlist::{Direction, Expr, Instance, Module};

use super::Top;
use super::control::Control;
use super::movers::Movers;
use crate::waits::WaitKind;

/// A gearbox's side of a stream.
pub struct StreamSide {
    pub valid: Expr,
    pub ready: Expr,
    pub data: Expr,
    /// Tells an output's gearbox that nothing more will come.
    pub end: Option<Expr>,
}

/// The handshake of a core with a start signal.
pub struct Call {
    pub busy: Expr,
    pub done: Expr,
}

/// How far one feed or drain has come.
pub struct Progress {
    /// A pulse for each job.
    pub finished: Expr,
    pub jobs: Expr,
    pub all: Expr,
}

/// The pins of `stream`, each with its width and its direction on `<top>_core`.
pub fn pins(stream: &Stream) -> Vec<(&str, u32, Direction)> {
    let forward = if stream.role.is_loaded() { Direction::Input } else { Direction::Output };
    let pins = &stream.pins;
    let payload = pins.data.iter().chain(pins.marks.iter().map(|(pin, _)| pin));
    (payload.map(|pin| (&*pin.name, pin.width, forward)))
        .chain([(&*pins.valid, 1, forward), (&*pins.ready, 1, forward.reversed())])
        .collect()
}

/// The net on a stream's pin, in the top module and as a port of `<top>_core`.
pub(super) fn net_name(pin: &str) -> String {
    format!("olympus_{pin}")
}

/// Connects the stream ports of an instance of `<top>_core`.
pub(super) fn connect_core(kernel: &CoreSpec, core: Instance) -> Instance {
    let all = kernel.streams.iter().flat_map(pins);
    all.fold(core, |core, (pin, width, _)| {
        core.connect(net_name(pin), &Expr::net(net_name(pin), width))
    })
}

/// Builds every feed and drain. A free-running core has no `call`.
pub(super) fn build(
    top: &mut Top<'_>,
    control: &Control,
    movers: &Movers,
    call: Option<&Call>,
) -> Vec<Progress> {
    let kernel = top.context.kernel;
    let build = |stream: &Stream| {
        top.module.section(format!("The core's end of {}", stream.name));
        declare_pins(&mut top.module, stream);
        let mut wire = |name, width| top.module.wire(format!("{}_{name}", stream.name), width);
        let progress = Progress {
            finished: wire("job_moved", 1),
            jobs: wire("jobs_moved", 32),
            all: wire("all_moved", 1),
        };
        let end = End { top, control, movers, stream, call };
        let once = Expr::literal(32, 1u8);
        let jobs =
            if stream.role == Role::Const { &once } else { control.argument(ArgumentKind::Jobs) };
        let instance = if stream.role.is_loaded() { end.feed() } else { end.drain(&progress) };
        top.module.instantiate(
            instance
                .connect("jobs", jobs)
                .connect("finished", &progress.finished)
                .connect("jobs_finished", &progress.jobs)
                .connect("all_finished", &progress.all),
        );
        let (ours, theirs) = handshake(stream);
        let flow = top.context.flows.iter().position(|flow| flow.buffer.name == stream.name);
        let waits = ours & !theirs & !progress.all.clone();
        top.waits.insert(WaitKind::CoreStream(flow.expect("a stream has a flow")), waits);
        progress
    };
    kernel.streams.iter().map(build).collect()
}

/// Declares a net for each pin of `stream`.
pub(super) fn declare_pins(module: &mut Module, stream: &Stream) {
    for (pin, width, _) in pins(stream) {
        module.wire(net_name(pin), width);
    }
}

/// As the blocks take it: zero if a register has it.
pub(super) fn fixed_height(stream: &Stream) -> u64 {
    if stream.length.is_some() { 0 } else { stream.height }
}

/// Our side of the handshake, and the core's.
fn handshake(stream: &Stream) -> (Expr, Expr) {
    let (valid, ready) = (flag(&stream.pins.valid), flag(&stream.pins.ready));
    if stream.role.is_loaded() { (valid, ready) } else { (ready, valid) }
}

pub(super) fn pin_net(pin: &Pin) -> Expr {
    Expr::net(net_name(&pin.name), pin.width)
}

pub(super) fn element_net(stream: &Stream) -> Expr {
    Expr::concat(stream.pins.data.iter().map(pin_net))
}

pub(super) fn flag(pin: &str) -> Expr {
    Expr::net(net_name(pin), 1)
}

/// Builds the core's end of one stream.
struct End<'a, 'top> {
    top: &'a mut Top<'top>,
    control: &'a Control,
    movers: &'a Movers,
    stream: &'a Stream,
    call: Option<&'a Call>,
}

impl End<'_, '_> {
    fn block(&self, kind: &str) -> Instance {
        let name = format!("u_{}_{kind}", self.stream.name);
        (self.top.block(&format!("olympus_stream_{kind}"), name, &self.control.clear))
            .parameter("WIDTH", self.stream.element.width * self.lanes())
            .parameter("HEIGHT", self.words())
            .connect("height", &self.height())
    }

    fn lanes(&self) -> u32 {
        self.top.context.kernel.lanes_of(&self.stream.name)
    }

    /// The transfers of a job, or zero if a register has them.
    fn words(&self) -> u64 {
        fixed_height(self.stream) / u64::from(self.lanes())
    }

    /// The register that has its length, if it has one.
    fn height(&self) -> Expr {
        let flow = self
            .top
            .context
            .flows
            .iter()
            .find(|flow| flow.buffer.name == self.stream.name && flow.has_length);
        flow.map_or(Expr::zeros(32), |flow| {
            self.control.argument(ArgumentKind::Length(flow.index)).clone()
        })
    }

    fn wire(&mut self, name: &str, width: u32) -> Expr {
        self.top.module.wire(format!("{}_{name}", self.stream.name), width)
    }

    fn feed(mut self) -> Instance {
        let (side, pins) = (&self.movers.stream_sides[&self.stream.name], &self.stream.pins);
        let (first, last) = (self.wire("first", 1), self.wire("last", 1));
        for (pin, mark) in &pins.marks {
            let value = match mark {
                Mark::Keep => Expr::ones(pin.width),
                Mark::Last => last.resized(pin.width),
                Mark::First | Mark::End => first.resized(pin.width),
                Mark::Constant(value) => Expr::literal(pin.width, *value),
            };
            self.top.module.assign(&pin_net(pin), value);
        }
        self.top.module.leave_unused(Expr::concat([first.clone(), last.clone()]));
        let low = Expr::zeros(1);
        (self.block("feed"))
            .parameter("PACKET", self.stream.packet.min(self.words()))
            .parameter(
                "FREE_RUNNING",
                self.call.is_none() || self.top.context.kernel.overlap.is_some(),
            )
            .parameter("FLUSH", self.top.context.work.is_flushed && self.stream.role == Role::In)
            .parameter("AHEAD", self.top.context.design.buffer_sets)
            .connect("busy", self.call.map_or(&low, |call| &call.busy))
            .connect("done", self.call.map_or(&low, |call| &call.done))
            .connect("in_valid", &side.valid)
            .connect("in_ready", &side.ready)
            .connect("in_data", &side.data)
            .connect("out_valid", &flag(&pins.valid))
            .connect("out_ready", &flag(&pins.ready))
            .connect("out_data", &element_net(self.stream))
            .connect("out_first", &first)
            .connect("out_last", &last)
    }

    fn drain(mut self, progress: &Progress) -> Instance {
        let (stream, sides) = (self.stream, &self.movers.stream_sides);
        let (valid, ready) = (flag(&stream.pins.valid), flag(&stream.pins.ready));
        let mark = |mark| stream.pins.mark(mark).map(|pin| pin_net(pin).any());
        let ends = match (self.call, mark(Mark::Last)) {
            (Some(call), _) => call.done.clone(),
            (None, Some(last)) => valid.clone() & ready.clone() & last,
            (None, None) => Expr::zeros(1),
        };
        let (side, counts) = (&sides[&stream.name], stream.count_name().map(|name| &sides[&name]));
        for end in [side].into_iter().chain(counts).flat_map(|side| &side.end) {
            self.top.module.assign(end, progress.all.clone());
        }
        let [count_valid, count_ready, count] = match counts {
            Some(side) => [side.valid.clone(), side.ready.clone(), side.data.clone()],
            None => {
                [self.wire("unused_count_valid", 1), Expr::zeros(1), self.wire("unused_count", 32)]
            }
        };
        let (block, keep) = match stream.pins.mark(Mark::Keep).filter(|_| self.lanes() > 1) {
            Some(keep) => {
                let block = (self.top.block(
                    "olympus_wide_drain",
                    format!("u_{}_drain", stream.name),
                    &self.control.clear,
                ))
                .parameter("WIDTH", stream.element.width)
                .parameter("LANES", self.lanes())
                .parameter("HEIGHT", stream.height);
                (block, pin_net(keep))
            }
            None => (
                self.block("drain").parameter("COUNTED", stream.counted),
                mark(Mark::Keep).unwrap_or(Expr::ones(1)),
            ),
        };
        block
            .parameter(
                "LENGTHS",
                LENGTHS.get().max(self.top.context.design.buffer_sets.next_power_of_two()),
            )
            .connect("running", &self.control.running)
            .connect("in_valid", &valid)
            .connect("in_ready", &ready)
            .connect("in_data", &element_net(self.stream))
            .connect("in_keep", &keep)
            .connect("ends", &ends)
            .connect("out_valid", &side.valid)
            .connect("out_ready", &side.ready)
            .connect("out_data", &side.data)
            .connect("count_valid", &count_valid)
            .connect("count_ready", &count_ready)
            .connect("count", &count)
    }
}

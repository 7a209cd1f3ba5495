//! The AXI masters of the top module, each shared by its DMA channels.

use std::collections::BTreeSet;

use olympus_ir::Bytes;
use olympus_ir::plan::{BusKind, Master};
use olympus_ir::registers::ArgumentKind;
use olympus_netlist::{Direction, Expr, Instance, Module};

use super::control::Control;
use super::movers::Movers;
use super::{Top, crossings};
use crate::waits::WaitKind;

/// The wires between one DMA channel and its port, by the names that both blocks use.
pub struct Channel {
    master: usize,
    wires: Vec<(&'static str, Expr)>,
}

/// Read data goes to every channel of a port alike.
const SHARED_READ_DATA: &str = "beat_data";

fn short_name(master: &Master) -> &str {
    master.name.trim_start_matches("m_axi_")
}

fn read_data(master: &Master) -> String {
    format!("{}_read_data", short_name(master))
}

/// Declares each master's read data, which its channels use before its port is built.
pub(super) fn declare_read_data(top: &mut Top<'_>) {
    let design = top.context.design;
    let readers = top.context.flows.iter().filter(|flow| flow.motion.reads_host());
    let mut read: BTreeSet<usize> =
        readers.map(|flow| design.transfers[flow.index].master).collect();
    let routes = top.context.work.direct.map(|spec| super::direct::routes_of(top.context, spec));
    read.extend(
        routes.iter().flatten().filter(|route| route.bus.reads()).map(|route| route.master),
    );
    read.extend((top.context.work.state_bytes > Bytes(0)).then_some(0));
    for master in read.into_iter().map(|index| &design.masters[index]) {
        top.module.wire(read_data(master), master.data_bits.get());
    }
}

impl Channel {
    fn declare(
        module: &mut Module,
        prefix: &str,
        master: usize,
        beat: &[(&'static str, u32)],
    ) -> Self {
        let burst = [("burst_valid", 1), ("burst_taken", 1), ("burst_addr", 64), ("burst_len", 8)];
        let wire = |&(name, width): &(&'static str, u32)| {
            (name, module.wire(format!("{prefix}_{name}"), width))
        };
        Self { master, wires: burst.iter().chain(beat).map(wire).collect() }
    }

    pub fn for_reading(module: &mut Module, prefix: &str, index: usize, master: &Master) -> Self {
        let mut channel = Self::declare(module, prefix, index, &[("beat_valid", 1)]);
        channel
            .wires
            .push((SHARED_READ_DATA, Expr::net(read_data(master), master.data_bits.get())));
        channel
    }

    pub fn for_writing(module: &mut Module, prefix: &str, index: usize, master: &Master) -> Self {
        let beat = [
            ("beat_valid", 1),
            ("beat_ready", 1),
            ("beat_data", master.data_bits.get()),
            ("beat_strobes", master.data_bits.get() / 8),
        ];
        Self::declare(module, prefix, index, &beat)
    }

    /// Its wires, each by its name with `prefix`.
    pub fn named(&self, prefix: &str) -> impl Iterator<Item = (String, Expr)> {
        self.wires.iter().map(move |(name, wire)| (format!("{prefix}_{name}"), wire.clone()))
    }

    /// Connects the channel's end of the wires.
    pub fn connect(&self, instance: Instance) -> Instance {
        self.connect_as(instance, "")
    }

    /// The same, for a block whose ports of this channel start with `prefix`.
    pub fn connect_as(&self, instance: Instance, prefix: &str) -> Instance {
        self.wires
            .iter()
            .fold(instance, |it, (name, wire)| it.connect(format!("{prefix}{name}"), wire))
    }
}

/// What the run control hears from the masters.
pub struct BusNets {
    pub idle: Expr,
    pub read_error: Expr,
    pub write_error: Expr,
    pub status_sent: Expr,
    /// A bit for each half of a master, high as a word moves.
    pub beats: Expr,
}

/// The pins by which a writer follows all writes of `master`, to know when its own have landed.
pub(super) fn write_progress(top: &mut Top<'_>, master: &Master) -> [(&'static str, Expr); 2] {
    let mut axi = |signal: &str| top.inside(&format!("{}_{signal}", master.name), 1);
    [("port_addressed", axi("AWVALID") & axi("AWREADY")), ("port_answered", axi("BVALID"))]
}

/// Connects the top's `kind` interface to the ports `<prefix>_<signal>` of `instance`.
pub(super) fn connect_interface(
    top: &mut Top<'_>,
    instance: Instance,
    kind: BusKind,
    prefix: &str,
    wanted: impl Fn(&str) -> bool,
) -> Instance {
    let mut interfaces = top.context.design.interfaces().into_iter();
    let mut interface = interfaces.find(|own| own.kind == kind).expect("the unit has it");
    interface.signals.retain(|signal| wanted(&signal.logical));
    crossings::cross(top, &interface.name, kind, &interface.signals);
    interface.signals.iter().fold(instance, |instance, signal| {
        let port = format!("{prefix}_{}", signal.logical.to_lowercase());
        instance.connect(port, &top.inside(&signal.port, signal.width))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Read,
    Write,
}

impl Half {
    fn owns(self, signal: &str) -> bool {
        (signal.starts_with("AR") || signal.starts_with('R')) == (self == Self::Read)
    }
}

pub(super) fn build(top: &mut Top<'_>, control: &Control, movers: &mut Movers) -> BusNets {
    let status_sent = write_status(top, control, movers);
    let (mut idle, mut read_errors, mut write_errors) = (Vec::new(), Vec::new(), Vec::new());
    let mut beats = Vec::new();
    for (index, master) in top.context.design.masters.iter().enumerate() {
        top.module.section(&master.name);
        let halves = [
            (Half::Read, &movers.reads, &mut read_errors, WaitKind::ReadData(index)),
            (Half::Write, &movers.writes, &mut write_errors, WaitKind::WriteResponse(index)),
        ];
        for (half, channels, errors, wait) in halves {
            let channels: Vec<_> = channels.iter().filter(|c| c.master == index).collect();
            if channels.is_empty() {
                tie_off(top, index, half);
                top.waits.insert(wait, Expr::zeros(1));
            } else {
                let [port_idle, moved, error] = port(top, control, index, half, &channels);
                top.waits.insert(wait, !port_idle.clone());
                idle.push(port_idle);
                beats.push(moved);
                errors.push(error);
            }
        }
    }
    let any = |errors: Vec<Expr>| errors.into_iter().reduce(|a, b| a | b).unwrap_or(Expr::zeros(1));
    BusNets {
        idle: idle.into_iter().reduce(|a, b| a & b).expect("the status has a write port"),
        read_error: any(read_errors),
        write_error: any(write_errors),
        status_sent,
        beats: Expr::concat(beats),
    }
}

fn write_status(top: &mut Top<'_>, control: &Control, movers: &mut Movers) -> Expr {
    top.module.section("Store the status record");
    let master = &top.context.design.masters[0];
    let channel = Channel::for_writing(&mut top.module, "status", 0, master);
    let sent = top.module.wire("status_sent", 1);
    let instance = (top.block("olympus_status_writer", "u_status", &control.clear))
        .parameter("BUS_BITS", master.data_bits)
        .connect("base", control.argument(ArgumentKind::Status))
        .connect("record", &control.status)
        .connect("send", &control.send_status)
        .connect("sent", &sent);
    top.module.instantiate(channel.connect(instance));
    movers.writes.push(channel);
    sent
}

/// Builds one half of a master, and returns its `idle`, `moved` and `error`.
fn port(
    top: &mut Top<'_>,
    control: &Control,
    index: usize,
    half: Half,
    channels: &[&Channel],
) -> [Expr; 3] {
    let master = &top.context.design.masters[index];
    let kind = if half == Half::Read { "read" } else { "write" };
    let name = format!("{}_{kind}", short_name(master));
    let [idle, moved, error] =
        ["idle", "moved", "error"].map(|signal| top.module.wire(format!("{name}_{signal}"), 1));
    let mut instance =
        (top.block(&format!("olympus_{kind}_port"), format!("u_{name}"), &control.reset))
            .parameter("CHANNELS", channels.len() as u64)
            .parameter("BUS_BITS", master.data_bits)
            .parameter("OUTSTANDING", master.outstanding)
            .parameter("PIPELINED", master.pipelined)
            .connect("most_in_flight", &control.limits.in_flight)
            .connect("idle", &idle)
            .connect("moved", &moved)
            .connect("error", &error);
    for (place, (signal, _)) in channels[0].wires.iter().enumerate() {
        let is_shared = half == Half::Read && *signal == SHARED_READ_DATA;
        let owners = if is_shared { &channels[..1] } else { channels };
        let wires = owners.iter().map(|channel| channel.wires[place].1.clone());
        instance = instance.connect(*signal, &Expr::concat(wires));
    }
    let wanted = |signal: &str| half.owns(signal);
    let instance = connect_interface(top, instance, BusKind::Master(index), "m_axi", wanted);
    top.module.instantiate(instance);
    [idle, moved, error]
}

fn tie_off(top: &mut Top<'_>, index: usize, half: Half) {
    let interfaces = top.context.design.interfaces().into_iter();
    let signals = interfaces.filter(|i| i.kind == BusKind::Master(index)).flat_map(|i| i.signals);
    for signal in signals.filter(|signal| half.owns(&signal.logical)) {
        let port = Expr::net(signal.port, signal.width);
        match signal.direction {
            Direction::Output => top.module.assign(&port, Expr::zeros(signal.width)),
            Direction::Input => top.module.leave_unused(port),
        }
    }
}

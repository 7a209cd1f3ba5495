//! Sorts the ports of a core by what they are for, and refuses those that we cannot drive.

use std::collections::{BTreeMap, HashSet};

use olympus_ir::Span;
use olympus_ir::system::{PANICS, Pin};
use olympus_schema::{Context, KernelEntry, all, unsupported};
use olympus_verilog::{Direction, Port};

use super::buses::CoreBuses;
use super::control::{self, CoreControl};
use super::sources::Outline;
use super::stream_ports::{self, StreamPorts};
use super::values::{self, CoreValue};
use crate::interface::{self, Interface, Protocol};

pub struct CorePorts<'p> {
    pub control: CoreControl<'p>,
    /// The ports of each memory, by their prefix.
    pub memories: BTreeMap<&'p str, Vec<Interface<'p>>>,
    pub streams: BTreeMap<&'p str, StreamPorts<'p>>,
    pub buses: CoreBuses<'p>,
    /// In the core's order: pins, and then registers.
    pub values: Vec<CoreValue>,
}

pub fn pin(port: &Port) -> Pin {
    Pin { name: port.name.clone(), width: port.width }
}

/// `top` is where the system file names the module.
pub fn sort<'p>(
    cx: &Context,
    kernel: &KernelEntry,
    outline: &'p Outline,
    top: &Span,
) -> Option<CorePorts<'p>> {
    let mut memories: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let (mut control, mut values) = (Vec::new(), Vec::new());
    let mut streams = Vec::new();
    let (interfaces, mut buses) = (interface::group(&outline.ports), CoreBuses::default());
    let count = |protocol| interfaces.iter().filter(|own| own.protocol == protocol).count();
    let (is_bambu, slaves) = (count(Protocol::BambuControl) > 0, count(Protocol::AxiSlave));
    let arrays = kernel.arrays.iter().map(|array| array.name.value.as_str());
    let listed: HashSet<&str> =
        arrays.chain(kernel.scalars.iter().map(|s| &*s.name.value)).collect();
    let (mut added, mut open) = (Vec::new(), Vec::new());
    for interface in interfaces {
        match interface.protocol {
            _ if is_for_debugging(&interface, slaves > 0) && !listed.contains(interface.name) => {
                open.extend(interface.signals.iter().map(|&(_, port)| port));
            }
            // The unit itself hears this output of a generated core.
            Protocol::ScalarOutput if interface.name == PANICS && !kernel.supplied.is_empty() => {
                open.push(interface.first());
            }
            Protocol::Control | Protocol::BambuControl => {
                control.extend(interface.signals.iter().map(|&(_, port)| port));
            }
            Protocol::ScalarInput
            | Protocol::ScalarOutput
            | Protocol::Handshake
            | Protocol::Return => values.push(cx.recover(CoreValue::new(&interface))),
            Protocol::Memory | Protocol::Bram => {
                memories.entry(interface.name).or_default().push(interface);
            }
            Protocol::Fifo | Protocol::AxiStream => streams.push(interface),
            Protocol::AxiMaster | Protocol::BambuBus => {
                added.push(cx.recover(buses.add_master(&interface, is_bambu)));
            }
            Protocol::AxiSlave => {
                added.push(cx.recover(buses.add_slave(
                    &interface,
                    &outline.registers,
                    slaves == 1,
                )));
            }
            Protocol::Bidirectional => {
                let error = unsupported(
                    &format!("the `inout` pin `{}`", interface.name),
                    &interface.first().span,
                );
                added.push(cx.fail(error.help("give the core an input and an output instead")));
            }
        }
    }
    all(added)?;
    values.extend(buses.values.drain(..).map(Some));
    let mut control = control::check(cx, kernel, outline, control, &buses, top)?;
    control.spare.extend(open);
    let values = values::join_pairs(all(values)?, |name| listed.contains(name));
    let streams = stream_ports::gather(cx, &streams, &listed)?;
    Some(CorePorts { control, buses, memories, streams, values })
}

/// The outputs that Vitis adds to a kernel for its profiler, and those on which hls4ml gives the
/// constant sizes of its arrays.
fn is_for_debugging(interface: &Interface, has_slave: bool) -> bool {
    let is_output = interface.signals.iter().all(|(_, port)| port.direction == Direction::Output);
    let is_for_profiler = matches!(
        interface.name.split('_').collect::<Vec<_>>()[..],
        ["event", "start" | "done"] | ["stall", "start" | "done", "ext" | "str" | "int"]
    );
    let is_size =
        ["const_size_in_", "const_size_out_"].iter().any(|own| interface.name.starts_with(own));
    is_output && (is_size || is_for_profiler && has_slave && interface.first().width == 1)
}

/// For each of `wanted`, a name with the suffix of a part, the one of `offered` that the core
/// calls it by.
///
/// HLS tools add `_r` to a name that is reserved and `_V` to one of an arbitrary-precision type.
/// A pointer may gain `_offset`.
/// Exact matches are made first, since a core may have both `x` and `x_r`.
pub fn match_names<'p>(
    wanted: &[(&str, String)],
    offered: impl IntoIterator<Item = &'p str>,
) -> Vec<Option<&'p str>> {
    let mut free: HashSet<&str> = offered.into_iter().collect();
    let mut matches = vec![None; wanted.len()];
    let marks = [
        ("", ""),
        ("_r", ""),
        ("", "_V"),
        ("_V", ""),
        ("_r", "_V"),
        ("_V", "_r"),
        ("_V", "_V"),
        ("", "_offset"),
        ("_V", "_offset"),
    ];
    for (before, after) in marks {
        for ((name, part), found) in wanted.iter().zip(&mut matches) {
            *found = found.or_else(|| free.take(format!("{name}{before}{part}{after}").as_str()));
        }
    }
    matches
}

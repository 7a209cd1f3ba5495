//! Handshake ports (`ap_hs`, `ap_vld`) that carry several words in a job, and so are streams.
//!
//! Their pins are those of a single value. Only the `height` in the system file tells them apart.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Control, ValuePort};
use olympus_schema::{Context, all};
use olympus_verilog::Port;

use super::arrays::Declared;
use super::mapped;
use super::ports::{CorePorts, match_names};
use super::stream_ports::StreamPorts;
use super::values::CoreValue;

/// Moves each value of `core` that is declared as a sequence to its streams.
pub fn adopt<'p>(
    cx: &Context,
    declared: &[Option<Declared>],
    pins: &'p [Port],
    core: &mut CorePorts<'p>,
) -> Option<()> {
    let runs_freely = core.control.kind == Control::Free;
    let whole: Vec<&Declared> =
        declared.iter().flatten().filter(|array| !array.layout.is_partitioned()).collect();
    let wanted: Vec<_> = whole.iter().map(|own| (&*own.entry.name.value, String::new())).collect();
    let others = core.memories.keys().chain(core.streams.keys()).copied();
    let found = match_names(&wanted, others.chain(core.values.iter().map(|value| &*value.name)));
    let pin = |name: &String| pins.iter().find(|port| port.name == *name);

    let mut sequences = Vec::new();
    for (array, name) in whole.into_iter().zip(found) {
        let Some(value) = core.values.iter().find(|value| Some(&*value.name) == name) else {
            continue;
        };
        let port = value.input.as_ref().or(value.output.as_ref()).and_then(ValuePort::pins);
        let Some(port) = port.filter(|_| value.has_handshake()) else { continue };
        let both_wait = port.has_full_handshake();
        let is_single = array.height == 1 && !(runs_freely && both_wait);
        if is_single || (!both_wait && mapped::is_pointer(value, &core.buses.masters)) {
            continue;
        }
        let (data, ready) = (pin(&port.data.name)?, port.acknowledge.as_ref().and_then(pin));
        let can_be_caught = value.input.is_none() && !runs_freely;
        sequences.push(match port.valid.as_ref().and_then(pin) {
            _ if value.input.is_some() && value.output.is_some() => {
                cx.fail(goes_both_ways(array, value))
            }
            Some(valid) if both_wait || can_be_caught => {
                Some(StreamPorts::plain(data, valid, ready))
            }
            _ => cx.fail(cannot_wait(array, value)),
        });
    }
    for stream in all(sequences)? {
        let name = stream.data.name.as_str();
        core.values.retain(|value| value.name != name);
        core.streams.insert(name, stream);
    }
    Some(())
}

fn refusal(array: &Declared, value: &CoreValue, why: &str) -> Diagnostic {
    let message = format!("`{}` cannot carry {} words in a job", value.name, array.height);
    Diagnostic::error("bad-sequence", message).at(&array.height_span, "").at(&value.span, why)
}

fn goes_both_ways(array: &Declared, value: &CoreValue) -> Diagnostic {
    let name = &value.name;
    refusal(array, value, "it goes both ways")
        .help(format!("list `{name}_i` as `in` and `{name}_o` as `out`, each with its height"))
}

fn cannot_wait(array: &Declared, value: &CoreValue) -> Diagnostic {
    refusal(array, value, "it has half a handshake, so words could be lost or repeated")
        .help("make the port `ap_hs`, `ap_fifo` or `axis` in the core")
}

//! When, and with what data, each memory port of a core is answered.

use olympus_ir::system::{Array, MemoryPort, ReadDuringWrite, ReadHold, ReadRules, ReadStages};
use olympus_ir::{Diagnostic, Span};
use olympus_schema::limits::READ_LATENCY;
use olympus_schema::{ArrayEntry, Context, KernelEntry, Text, expand};
use olympus_verilog::Port;

use super::stated_latencies::StatedLatencies;
use crate::project::Banner;
use crate::project::read_latency::{Statement, memory_of};

const STAGES: [(&str, ReadStages); 2] =
    [("enabled", ReadStages::Enabled), ("free", ReadStages::Free)];
const DURING_WRITE: [(&str, ReadDuringWrite); 3] = [
    ("old", ReadDuringWrite::Old),
    ("new", ReadDuringWrite::New),
    ("unused", ReadDuringWrite::Unused),
];
const HOLD: [(&str, ReadHold); 2] = [("needed", ReadHold::Needed), ("unused", ReadHold::Unused)];

/// Fills in `MemoryPort::reads`. `pins` are those of the core's top module.
pub fn apply(cx: &Context, kernel: &KernelEntry, pins: &[Port], arrays: &mut [Array]) {
    let stated = stated_latencies(cx, kernel, arrays);
    let banner = pins.first().and_then(|pin| Banner::find(&pin.span.source.text));
    let is_xilinx = banner.is_some_and(|banner| !banner.tool.starts_with("Bambu"));
    for entry in &kernel.arrays {
        match arrays.iter_mut().find(|own| own.name == entry.name.value && !own.ports.is_empty()) {
            Some(array) => settle(cx, entry, &stated, is_xilinx, array).unwrap_or_default(),
            None => refuse_keys(cx, entry),
        }
    }
}

fn memory(port: &MemoryPort) -> &str {
    memory_of(&port.enable).unwrap_or_default()
}

fn stated_latencies(cx: &Context, kernel: &KernelEntry, arrays: &[Array]) -> StatedLatencies {
    let ports = arrays.iter().flat_map(|array| &array.ports);
    let memories: Vec<String> = ports.map(|port| memory(port).to_owned()).collect();
    let Some(top) = kernel.top.as_ref().filter(|_| !memories.is_empty()) else {
        return StatedLatencies::default();
    };
    let named = kernel.sources.iter().chain(&kernel.report);
    let files: Vec<_> = named.filter_map(|path| expand(&cx.silent(), path)).flatten().collect();
    StatedLatencies::gather(&top.value, &files, memories)
}

fn refuse_keys(cx: &Context, entry: &ArrayEntry) {
    let keys =
        [&entry.read_latency, &entry.read_stages, &entry.read_during_write, &entry.read_hold];
    for key in keys.into_iter().flatten() {
        let message = "only an array with `ap_memory` or `bram` ports has this key";
        cx.report(
            Diagnostic::error("misplaced-key", message).at(&cx.span(key), "").help("remove it"),
        );
    }
}

fn settle(
    cx: &Context,
    entry: &ArrayEntry,
    stated: &StatedLatencies,
    is_xilinx: bool,
    array: &mut Array,
) -> Option<()> {
    let given =
        entry.read_latency.as_ref().map(|text| cx.whole(text, &READ_LATENCY).zip(Some(text)));
    let stages = entry.read_stages.as_ref().map(|text| cx.choice(text, &STAGES));
    let during_write = entry.read_during_write.as_ref().map(|text| cx.choice(text, &DURING_WRITE));
    let hold = entry.read_hold.as_ref().map_or(Some(ReadHold::Needed), |own| cx.choice(own, &HOLD));
    let given = given.map_or(Some(None), |given| given.map(Some))?;
    let usual = if is_xilinx { ReadStages::Enabled } else { ReadStages::Unstated };
    let stages = stages.unwrap_or(Some(usual))?;
    // In co-simulation, the other port of an `ap_memory` gets new data; in that tool's RAMs, old.
    let is_open = is_xilinx && array.ports.iter().any(|port| !port.enable.contains("_EN_"));
    let usual = if is_open { ReadDuringWrite::Unstated } else { ReadDuringWrite::Old };
    let during_write = during_write.unwrap_or(Some(usual))?;

    let is_written = array.ports.iter().any(|port| port.write.is_some());
    let mut taken = None;
    for port in &mut array.ports {
        let said = if port.read_data.is_some() { stated.of(memory(port)) } else { Vec::new() };
        let latency = cx.recover(match given {
            Some((cycles, key)) => check_given(cx, cycles, key, &said, is_written).map(|()| cycles),
            None => agreed(&array.name, &array.span, &said),
        })?;
        taken = taken.or(said.first().copied().filter(|_| given.is_none() && latency > 1));
        port.reads = ReadRules { latency: latency as u32, stages, during_write, hold: hold? };
    }
    if let Some(Statement { cycles: Some(cycles), span, .. }) = taken {
        let message = format!("`{}` gets its read data after {cycles} cycles", array.name);
        let note = Diagnostic::note("read-latency", message)
            .at(&array.span, "")
            .at(span, "as stated here");
        cx.report(
            note.help(format!(
                "add `read_latency: {cycles}`, so that this holds without that file"
            )),
        );
    }
    Some(())
}

/// The latency of a memory of the array `name`, which has no key for it.
fn agreed(name: &str, span: &Span, said: &[&Statement]) -> Result<u64, Diagnostic> {
    let Some(first) = said.first() else { return Ok(1) };
    let other = said.iter().find(|other| other.cycles != first.cycles);
    let cycles =
        first.cycles.filter(|cycles| other.is_none() && READ_LATENCY.range.contains(cycles));
    cycles.ok_or_else(|| {
        let message = format!("the core's files do not settle the read latency of `{name}`");
        let error = Diagnostic::error("read-latency", message).at(span, "");
        let places = [first].into_iter().chain(other);
        let most = READ_LATENCY.range.end();
        places.fold(error, |error, statement| error.at(&statement.span, "")).help(format!(
            "add `read_latency:` with the cycles from the enable to the data, at most {most}"
        ))
    })
}

/// Of a memory that is written, the tool's figure can be the shorter one of a write.
fn check_given(
    cx: &Context,
    cycles: u64,
    key: &Text,
    said: &[&Statement],
    is_written: bool,
) -> Result<(), Diagnostic> {
    let allows = |statement: &&Statement| {
        statement.cycles.is_none_or(|own| own == cycles || is_written && own < cycles)
    };
    let Some(first) = said.first().filter(|_| !said.iter().any(allows)) else { return Ok(()) };
    Err(Diagnostic::error("read-latency", "the core was made for another read latency")
        .at(&cx.span(key), "")
        .at(&first.span, "as stated here")
        .help(
            "correct `read_latency`, or remove that file if it is of another version of the core",
        ))
}

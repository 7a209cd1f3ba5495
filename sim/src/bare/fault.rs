//! The ways in which a core fails on its own, each with whose fault it is.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Array, Bus, CoreSpec};

use super::{AccessKind, Moment};

const STIMULUS: &str = "the core ran alone on ideal memories, so the fault is the stimulus's or the \
    core's, not the generated system's";
const DECLARATION: &str = "the core ran alone on ideal memories, so the fault is the system file's or \
    the core's, not the generated system's";
const SUITABLE_DATA: &str = "if the core needs particular data, give its arrays a `range`, or pass \
    `--input` and `--set`";

pub fn timeout(kernel: &CoreSpec, job: u64, cycles: u64) -> Diagnostic {
    let name = &kernel.name;
    let message =
        format!("the bare core of `{name}` timed out: job {job} is not done after {cycles} cycles");
    Diagnostic::error("core-timeout", message)
        .at(
            &kernel.span,
            if kernel.has_lengths() {
                String::new()
            } else {
                format!("its declared latency is {}", kernel.core.latency.get())
            },
        )
        .help(STIMULUS)
        .help(SUITABLE_DATA)
        .help("if a job does take longer, raise `--max-cycles`")
}

/// Any write beyond an array, or a read through a pointer. On the card it would end the batch.
pub fn out_of_range(array: &Array, kind: AccessKind, word: i128, at: Moment) -> Diagnostic {
    let (code, verb) = match kind {
        AccessKind::Read => ("read-out-of-range", "reads"),
        AccessKind::Write => ("write-out-of-range", "writes"),
    };
    let message =
        format!("the bare core {verb} out of range: word {word} of `{}`, {at}", array.name);
    let (key, size) = match &array.length {
        Some(length) if length.scalars().next().is_some() => {
            ("length", format!("its length, `{}`, is {}", length.text, array.height))
        }
        _ => ("height", format!("its height is {}", array.height)),
    };
    Diagnostic::error(code, message)
        .at(&array.span, size)
        .help(STIMULUS)
        .help(SUITABLE_DATA)
        .help(format!("if the array is larger, raise its `{key}`"))
}

pub fn constant_written(array: &Array, address: u64, at: Moment) -> Diagnostic {
    let message =
        format!("the bare core writes word {address} of the constant `{}` {at}", array.name);
    Diagnostic::error("const-written", message)
        .at(&array.span, "declared `const`")
        .help(DECLARATION)
        .help("`role: in` loads the array for each job, and lets the core overwrite it")
}

pub fn input_written(array: &Array, address: u64, at: Moment) -> Diagnostic {
    let message = format!("the bare core writes word {address} of the input `{}` {at}", array.name);
    Diagnostic::error("input-written", message)
        .at(&array.span, "it stays in the card's memory, where other calls may read it")
        .help(DECLARATION)
        .help("give it `role: inout`")
}

pub fn unwritten(array: &Array, job: u64, written: &[bool]) -> Diagnostic {
    let first = written.iter().take_while(|&&written| written).count();
    let count = written.iter().filter(|&&written| written).count();
    let message =
        format!("the bare core leaves word {first} of `{}` unwritten in job {job}", array.name);
    Diagnostic::error("output-not-full", message)
        .at(
            &array.span,
            format!("declared `full`, but {count} of {} words are written", array.height),
        )
        .help(DECLARATION)
        .help("remove `full: true`, and unwritten words are zero")
}

pub fn late_write(array: &Array, at: Moment, latency: u64) -> Diagnostic {
    let message =
        format!("the bare core writes `{}` {at}, after `ap_done` in cycle {latency}", array.name);
    Diagnostic::error("write-after-done", message)
        .at(&array.span, "no longer the core's after `ap_done`")
        .help("the fault is the core's: it must raise `ap_done` no earlier than its last write")
}

/// `bus` is a place in `Core::buses`.
pub fn stray_address(kernel: &CoreSpec, bus: usize, address: u64, at: Moment) -> Diagnostic {
    let arrays: Vec<&str> = kernel.arrays_on(bus).map(|array| array.name.as_str()).collect();
    let message = format!(
        "the bare core asks `{}` for address {address:#x} {at}, where no array is: far beyond `{}`",
        kernel.core.buses[bus].name,
        arrays.join("` and `")
    );
    Diagnostic::error("stray-address", message)
        .at(&kernel.span, "")
        .help(DECLARATION)
        .help("list every pointer under `arrays`, with its full `height` and the right `bundle`")
}

pub fn bad_request(kernel: &CoreSpec, bus: &Bus, what: &str, at: Moment) -> Diagnostic {
    Diagnostic::error("unsupported", format!("the bare core asks `{}` for {what}, {at}", bus.name))
        .at(&kernel.span, "")
        .help("Olympus cannot serve that; change the core")
}

pub fn stopped(kernel: &CoreSpec, at: Option<Moment>, error: &verilator_sys::Error) -> Diagnostic {
    let at = at.map_or_else(|| "at power-up".to_owned(), |at| at.to_string());
    Diagnostic::error(
        "core-stopped",
        format!("the bare core of `{}` failed {at}: {error}", kernel.name),
    )
    .help(STIMULUS)
}

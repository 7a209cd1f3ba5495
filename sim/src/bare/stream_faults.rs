//! The ways in which a core's streams disagree with the system file.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Array, CoreSpec, Node, Operator, Stream, ValuePins};

use super::ports::Queue;

const HEIGHT: &str = "a stream's `height` is the elements of one job";

pub fn too_long(stream: &Stream, job: u64) -> Diagnostic {
    let message = format!(
        "the bare core writes more than {} elements to `{}` in job {job}",
        stream.height, stream.name
    );
    Diagnostic::error("stream-too-long", message)
        .at(&stream.span, "")
        .help(format!("raise it: {HEIGHT}"))
}

pub fn too_many_packets(stream: &Stream) -> Diagnostic {
    let message = format!("the bare core sends more TLASTs on `{}` than it has jobs", stream.name);
    Diagnostic::error("too-many-packets", message)
        .at(&stream.span, "its job ends with TLAST")
        .help("with `full: true` it ends after `height` elements, in any number of packets")
}

pub fn too_short(stream: &Stream, job: u64, written: u64) -> Diagnostic {
    let message = format!(
        "the bare core writes {written} of the {} elements of `{}` in job {job}",
        stream.height, stream.name
    );
    Diagnostic::error("output-not-full", message).at(&stream.span, "declared `full`").help(format!(
        "remove `full: true`, and `{}_count` has the length of each job",
        stream.name
    ))
}

pub fn after_done(stream: &Stream, job: u64) -> Diagnostic {
    let message = format!("the bare core writes to `{}` after `ap_done` of job {job}", stream.name);
    Diagnostic::error("write-after-done", message)
        .at(&stream.span, "its job ends with `ap_done`")
        .help("with `full: true` it ends after `height` elements instead")
}

pub fn unread(stream: &Stream, job: u64, unread: u64) -> Diagnostic {
    let message = format!(
        "the bare core leaves {unread} of the {} elements of `{}` unread in job {job}",
        stream.height, stream.name
    );
    Diagnostic::warning("stream-unread", message)
        .at(&stream.span, "they are dropped")
        .help(format!("if that is not meant, lower the height: {HEIGHT}"))
}

pub fn left_inside(stream: &Stream, job: u64) -> Diagnostic {
    let message = format!(
        "the bare core takes `{}` ahead of use and stops reading it in job {job}, so some is left for the next job",
        stream.name
    );
    Diagnostic::error("stream-left-inside", message)
        .at(&stream.span, "a `stateful` core gets no reset to clear that")
        .help("make the core read all `height` elements, or lower the height to what it reads")
        .help("if it keeps no other state, remove `stateful`")
}

pub fn position_word(stream: &Stream) -> Diagnostic {
    let message =
        format!("the bare core sets TSTRB on `{}`, but all low for some elements", stream.name);
    Diagnostic::error("position-word", message)
        .at(&stream.span, "the host would take those for data")
        .help("add `carry: [strb]`, or make the core drop them with TKEEP")
}

pub fn several_words(array: &Array, job: u64) -> Diagnostic {
    let name = &array.name;
    let message = format!("the bare core hands over several words on `{name}` in job {job}");
    Diagnostic::error("stream-too-long", message)
        .at(&array.span, "it is taken as a single value, so all but the last would be lost")
        .help(format!(
            "list it under `arrays` as `{{name: {name}, height: ..., role: out}}`, with the most words in one job"
        ))
}

/// Adds to a complaint of too few elements that `queue` had transfers without one.
pub fn with_nulls(fault: Diagnostic, queue: &Queue) -> Diagnostic {
    if !queue.had_null {
        return fault;
    }
    fault.help(format!(
        "transfers on `{}` with TKEEP all low carry no element; set TKEEP in the core, or add `carry: [keep]`",
        queue.stream.name
    ))
}

pub fn needs_filler(kernel: &CoreSpec) -> Diagnostic {
    let message = format!("the bare core of `{}` needs more input than its jobs hold", kernel.name);
    Diagnostic::error("stream-too-short", message)
        .at(&kernel.span, "its last outputs depend on what follows the last job")
        .help(format!("raise the heights of the inputs, or lower those of the outputs: {HEIGHT}"))
}

const MARKS: &str = "a mark is a transfer with TLAST high and no element; an operator copies it, with its TUSER, to every output, after the results of the elements before it";

pub fn lost_mark(kernel: &CoreSpec, cycles: u64) -> Diagnostic {
    let message = format!(
        "the operator `{}` has neither taken an element nor finished for {cycles} cycles",
        kernel.name
    );
    Diagnostic::error("core-timeout", message)
        .at(&kernel.span, "")
        .help(MARKS)
        .help("in HLS, its pipeline must flush: `#pragma HLS pipeline style=flp`")
}

pub fn changed_mark(stream: &Stream) -> Diagnostic {
    let message =
        format!("the marks on `{}` are not those that the operator was given", stream.name);
    Diagnostic::error("changed-mark", message).at(&stream.span, "").help(MARKS)
}

pub fn wrong_rate(node: &Node, stream: &Stream, taken: u64, given: u64) -> Diagnostic {
    let message = format!(
        "the operator `{}` gives {given} elements on `{}` for {taken} that it takes",
        node.kernel.name, stream.name
    );
    let rule = match node.operator {
        Some(Operator::Map) => "a `map` gives exactly `height` for each; a `filter` may give fewer",
        _ => "it may give up to `height` for each",
    };
    Diagnostic::error("wrong-rate", message)
        .at(&stream.span, "")
        .help(rule)
        .help("`at_end: N` allows N more when the stream ends")
}

/// Adds to a timeout how far each stream had come.
pub fn with_progress(mut timeout: Diagnostic, kernel: &CoreSpec, queues: &[Queue]) -> Diagnostic {
    for queue in queues {
        let (verb, stream) = (if queue.is_input() { "read" } else { "wrote" }, queue.stream);
        let (jobs, elements) = (queue.jobs_moved(), queue.elements_moved());
        timeout = timeout.at(
            &stream.span,
            format!("the core {verb} {jobs} whole job(s) and {elements} more element(s)"),
        );
        timeout = with_nulls(timeout, queue);
        if kernel.core.runs_freely() && stream.counted && elements > 0 {
            timeout = timeout.help(format!(
                "a job of `{}` ends with TLAST; with `full: true` it ends after `height` elements",
                stream.name
            ));
        }
    }
    if kernel.core.runs_freely() && !kernel.is_flushed() {
        timeout = timeout.help("a core that is `stateful` or in a pipeline gets no zeros to push its last results out, so its pipeline must flush: `#pragma HLS pipeline style=flp`");
    }
    let scalars = kernel.scalars.iter().map(|scalar| (&scalar.name, &scalar.port));
    let single = kernel.arrays.iter().filter(|array| array.height == 1);
    let words = single
        .flat_map(|own| own.value_ports(|value| &value.input).map(|(_, port)| (&own.name, port)));
    for (name, port) in scalars.chain(words) {
        if port.pins().is_some_and(ValuePins::has_full_handshake) {
            timeout = timeout.help(format!(
                "`{name}` is offered once in a job; if the core takes several words, list it under `arrays` with their number as its `height`"
            ));
        }
    }
    if queues.is_empty() { timeout } else { timeout.help(HEIGHT) }
}

//! What is said of state that was found.

use olympus_ir::Diagnostic;
use olympus_ir::system::CoreSpec;

pub const DOUBTFUL_STATE: &str = "doubtful-state";

const FIX: &str = "declare it `stateful: true`, so that one core runs all jobs in order";

/// The experiment in which a result went wrong.
#[derive(Clone, Copy, Debug)]
pub enum Evidence<'a> {
    Order,
    /// With the description of the unusual job.
    Unusual(&'a str),
    /// With the number of the call, if it is known.
    Age(Option<u64>),
    Keys,
}

pub fn found(
    kernel: &CoreSpec,
    evidence: Evidence,
    register: Option<&str>,
    is_by_key: bool,
) -> Diagnostic {
    let shown = match evidence {
        Evidence::Order => "a job gives another result after other jobs".into(),
        Evidence::Unusual(job) => format!("results change after or before a job in which {job}"),
        Evidence::Age(Some(call)) => format!("call {call} gives another result for the same job"),
        Evidence::Age(None) => "it changes with every call, and a result depends on it".into(),
        Evidence::Keys => "an element gives another result after those of another key".into(),
    };
    let error = kept_state(kernel, register, &shown, is_by_key);
    match evidence {
        Evidence::Unusual(_) => error.help("or, if it never gets such a job, say so with `range`"),
        _ => error,
    }
}

/// `is_by_key` says that the core may keep state, but only for each key apart.
pub fn kept_state(
    kernel: &CoreSpec,
    register: Option<&str>,
    shown: &str,
    is_by_key: bool,
) -> Diagnostic {
    let place = register.map(|name| format!(", in `{name}`")).unwrap_or_default();
    let reach = if is_by_key { "that its keys share" } else { "between calls" };
    let message = format!("the core of `{}` keeps state {reach}{place}: {shown}", kernel.name);
    let error = Diagnostic::error("kept-state", message).at(&kernel.span, "");
    if is_by_key {
        error.help(
            "declare it `stateful: true` and remove `dispatch`, `key` and `replicas`, so that one \
             core takes all elements in order; or give the `key` by which the state is kept",
        )
    } else if kernel.in_graph {
        error.help(FIX).help(
            "if it keeps its state for each value of some bits, add `dispatch: key` and `key`, \
             and it can still have replicas",
        )
    } else if kernel.core.runs_freely() {
        error.help(FIX).help(
            "or a job is only a part of what the core takes at a time: \
             check each stream's `height`, and `packet` if it has TLAST",
        )
    } else {
        error.help(FIX)
    }
}

pub fn doubtful(kernel: &CoreSpec, register: &str) -> Diagnostic {
    let message = format!("`{register}` in the core of `{}` counts from call to call", kernel.name);
    Diagnostic::warning(DOUBTFUL_STATE, message)
        .at(&kernel.span, "it changed no result, but could not be followed through all its values")
        .help(format!("if a result can depend on it, {FIX}"))
}

pub fn timing(kernel: &CoreSpec) -> Diagnostic {
    let message = format!("the results of `{}` depend on how long its core must wait", kernel.name);
    Diagnostic::note("timing-dependent", message).at(&kernel.span, "").help(
        "correct the core: it must obey the handshakes of its streams, and its results must not \
         depend on a count of cycles",
    )
}

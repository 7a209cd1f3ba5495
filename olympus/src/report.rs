//! What a step has to say, as it ends and while it runs.

use olympus_ir::{Diagnostics, Span};
use olympus_sim::progress::{self, Progress};
use serde_json::{Value, json};

/// The result of a step that ran to its end.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// For people.
    pub text: String,
    /// The same for programs, as `--json` prints it.
    pub json: Value,
    /// Errors, warnings and notes.
    pub messages: Diagnostics,
    /// A simulation failed, or a comparison found a difference.
    pub failed: bool,
}

impl From<Diagnostics> for Report {
    /// A report of these messages alone, which has failed if one is an error.
    fn from(messages: Diagnostics) -> Self {
        Self {
            text: String::new(),
            json: errors_json(&messages),
            failed: messages.has_errors(),
            messages,
        }
    }
}

/// The object that `--json` prints when a command is refused.
pub fn errors_json(diagnostics: &Diagnostics) -> Value {
    let errors = diagnostics.0.iter().filter(|d| d.is_error());
    let errors = errors.map(|error| {
        let span = error.labels.first().map(|(span, _)| span);
        json!({
            "code": error.code,
            "message": error.message,
            "file": span.map(|span| &span.source.name),
            "line": span.map(Span::line),
            "help": error.help,
        })
    });
    json!({"format": olympus_emit::json::FORMAT, "errors": errors.collect::<Vec<_>>()})
}

/// Hears from a step that takes long. `()` hears nothing.
pub trait Listener: Sync {
    /// Warnings and notes that need not wait for the end.
    fn messages(&self, _messages: &Diagnostics) {}

    /// What the step is about to do, or has just written.
    fn status(&self, _line: &str) {}

    /// How far a simulation has come. It is called on another thread, about ten times a second.
    fn progress(&self, _progress: &Progress) {}

    /// No more progress follows for now, and a user's program may be about to print.
    fn progress_ended(&self) {}

    /// That many of `all` seeds are `done`, of which some have `failed`.
    fn seeds(&self, _done: u64, _failed: u64, _all: u64) {}

    /// What a user types to simulate `seed` alone.
    fn replay(&self, seed: u64) -> String {
        format!("--seed {seed}")
    }
}

impl Listener for () {}

/// Tells `listener` the progress of the simulations in `work`.
pub fn watched<T>(listener: &dyn Listener, work: impl FnOnce() -> T) -> T {
    let result = progress::watch(|progress| listener.progress(progress), work);
    listener.progress_ended();
    result
}

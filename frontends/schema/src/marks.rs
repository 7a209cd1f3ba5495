//! The placeholder that `olympus import` writes for what the files cannot tell.

use olympus_ir::{Diagnostic, Span};

use crate::written::Text;

pub const MARK: &str = "FILL_IN";

/// What a system file may leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    None,
    Latency,
    /// Also the heights and roles of memories. Any graph is set aside.
    ForProfile,
}

pub fn is_mark(text: &Text) -> bool {
    text.value == MARK
}

pub fn unfilled(span: &Span) -> Diagnostic {
    Diagnostic::error("unfilled", "`olympus import` could not tell this from the files")
        .at(span, "replace it with its value")
        .help("the comment beside it says how")
        .help("`olympus profile` finds latencies, and the heights and roles of `ap_memory` arrays")
}

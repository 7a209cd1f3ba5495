//! The names that become identifiers in Verilog, C and TCL.

use std::collections::HashMap;

use olympus_ir::{Diagnostic, Span};
use olympus_netlist::names::is_identifier;

use crate::context::Context;
use crate::limits::NAME_BYTES;
use crate::written::Text;

pub const RESERVED_PREFIX: &str = "olympus_";

pub fn checked(cx: &Context, name: &Text) -> Option<String> {
    cx.recover(validate(&name.value, &cx.span(name))).map(|()| name.value.clone())
}

pub fn validate(name: &str, span: &Span) -> Result<(), Diagnostic> {
    let help = if !is_identifier(name) {
        "use only ASCII letters, digits and `_`, and start with no digit".to_owned()
    } else if is_reserved(name) {
        format!("choose another; names that start with `{RESERVED_PREFIX}` are Olympus's own")
    } else if name.len() > NAME_BYTES {
        format!("shorten it to {NAME_BYTES} characters")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("bad-name", format!("`{name}` cannot be a name")).at(span, "").help(help))
}

pub fn is_reserved(name: &str) -> bool {
    name.starts_with(RESERVED_PREFIX)
}

/// Whether no two of `names` are equal.
pub fn check_distinct<'a>(cx: &Context, names: impl IntoIterator<Item = &'a Text>) -> bool {
    let mut seen = HashMap::new();
    let mut distinct = true;
    for name in names {
        if let Some(first) = seen.insert(&name.value, name) {
            distinct = false;
            cx.report(
                Diagnostic::error("duplicate-name", format!("`{}` is listed twice", name.value))
                    .at(&cx.span(name), "again here")
                    .at(&cx.span(first), "first here")
                    .help("rename or remove one"),
            );
        }
    }
    distinct
}

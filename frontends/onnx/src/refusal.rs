//! The errors of this front end. They get their place in the system file later.

use olympus_ir::Diagnostic;

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// The file is no valid model.
pub fn damaged(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bad-model", why.to_string())
}

/// The model is valid, but has no hardware.
pub fn unsupported(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unsupported-model", why.to_string())
}

pub fn too_large(what: &str, most: usize) -> Diagnostic {
    Diagnostic::error("model-too-large", format!("the model has more than {most} {what}"))
}

/// A name from the model, fit to be shown.
pub fn shown(name: &str) -> String {
    const MOST: usize = 120;
    name.chars().take(MOST).map(|c| if c.is_control() { '?' } else { c }).collect()
}

//! From the text of a program, in either language, to the IR.

mod cfdlang;
mod contraction;
mod declarations;
mod extents;
mod indices;
mod tokens;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};

use self::tokens::{Language, Tokens};
use self::variables::Variables;
use crate::program::Program;

/// Bounds the work of every later step.
const MOST_BYTES: usize = 64 << 10;

#[derive(Debug)]
pub struct Parsed {
    pub program: Program,
    /// The names that it uses as sizes.
    pub sizes: Vec<String>,
}

/// `sizes` has the values that the system file gives to names.
pub fn parse(source: &Arc<Source>, sizes: &BTreeMap<String, u64>) -> Result<Parsed, Diagnostic> {
    if source.text.len() > MOST_BYTES {
        let message = format!("a tensor program has at most {} KiB", MOST_BYTES >> 10);
        return Err(Diagnostic::error("too-large", message).at(&source.span(0..0), ""));
    }
    let mut words = source.text.split_whitespace();
    let is_cfdlang = source.name.to_lowercase().ends_with(".cfd")
        || matches!(words.next(), Some("var" | "type"));
    let mut variables = Variables::new(sizes);
    if is_cfdlang {
        cfdlang::parse(&mut Tokens::new(source, Language::Cfdlang)?, &mut variables)?;
    } else {
        indices::parse(&mut Tokens::new(source, Language::Indices)?, &mut variables)?;
    }
    variables.finish(&source.span(0..0))
}

/// As in `[11 11]`.
fn spelled(shape: &[u64]) -> String {
    let sizes: Vec<String> = shape.iter().map(u64::to_string).collect();
    if shape.is_empty() { "a scalar".into() } else { format!("[{}]", sizes.join(" ")) }
}

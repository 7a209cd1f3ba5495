//! How far each index of a statement runs, and whether its reads then stay within their arrays.

use olympus_ir::{Diagnostic, Span};

use super::spelled;
use crate::program::Boundary;

pub struct Index {
    pub name: String,
    pub span: Span,
    /// Its axis on the left, if that variable has a shape already.
    pub declared: Option<Use>,
    pub reads: Vec<Use>,
}

/// An index on one axis of an array.
pub struct Use {
    size: u64,
    offset: i64,
    span: Span,
    label: String,
}

impl Use {
    pub fn new(name: &str, shape: &[u64], axis: usize, offset: i64, span: &Span) -> Self {
        let (size, span) = (shape[axis], span.clone());
        Self { size, offset, span, label: format!("axis {axis} of `{name}`, {}", spelled(shape)) }
    }
}

pub fn settle(indices: &[Index], boundary: Option<Boundary>) -> Result<Vec<u64>, Diagnostic> {
    indices.iter().map(|index| extent(index, boundary)).collect()
}

fn extent(index: &Index, boundary: Option<Boundary>) -> Result<u64, Diagnostic> {
    let Index { name, span, declared, reads } = index;
    let unshifted = || reads.iter().find(|read| read.offset == 0);
    let first = declared.as_ref().or_else(unshifted).or(reads.first()).ok_or_else(|| {
        Diagnostic::error("bad-index", format!("nothing says how far `{name}` runs"))
            .at(span, "")
            .help("use it in an array's element, or declare the variable on the left")
    })?;
    let is_stencil = reads.iter().any(|read| read.offset != 0);
    for read in reads {
        let (least, most) = (read.offset, read.offset + first.size as i64 - 1);
        let leaves = least < 0 || most >= read.size as i64;
        // A stencil's result may be smaller than what it reads.
        if read.offset == 0 && read.size != first.size && (leaves || !is_stencil) {
            let message =
                format!("`{name}` runs over {} here, and {} there", read.size, first.size);
            return Err(Diagnostic::error("shape-mismatch", message)
                .at(&read.span, &read.label)
                .at(&first.span, &first.label));
        } else if leaves && boundary.is_none() {
            let message = format!("this reads from {least} to {most}, which leaves the array");
            return Err(Diagnostic::error("no-boundary", message)
                .at(&read.span, &read.label)
                .help(
                    "say what lies outside with a line `boundary zero`, `wrap` or `clamp` above",
                ));
        }
    }
    Ok(first.size)
}

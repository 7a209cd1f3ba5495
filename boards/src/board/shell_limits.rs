//! What a shell's top module and scripts can be built for.

use std::sync::Arc;

use olympus_ir::board::{Board, Shell};
use olympus_ir::plan::shell::MOST_UNITS;
use olympus_ir::source::Span;
use olympus_ir::yaml::span_of;
use olympus_ir::{Bits, Diagnostic, Source};

use super::format::WrittenBoard;

/// The shells that a board file may name.
pub trait Shells {
    fn names(&self) -> Vec<&'static str>;

    /// The shell `name` on a chip with this RAM technology, and its limits if it has any.
    fn describe(&self, name: &str, technology: &str) -> Option<(Shell, Option<Limits>)>;
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// As it stands in a sentence.
    pub shell: &'static str,
    pub channels: u32,
    pub port_bits: &'static [u32],
    pub burst_beats: u32,
}

/// The figures that are legal on their own, but not for this shell.
pub fn misfits(
    written: &WrittenBoard,
    board: &Board,
    limits: Option<Limits>,
    source: &Arc<Source>,
) -> Vec<Diagnostic> {
    let (Some(limits), Some(memory)) = (limits, written.memories.value.first()) else {
        return Vec::new();
    };
    let mut errors = Vec::new();
    let mut require = |holds: bool, key: &str, span: Span, help: String| {
        if !holds {
            let message = format!("`{key}` does not suit {}", limits.shell);
            errors.push(Diagnostic::error("bad-board", message).at(&span, "").help(help));
        }
    };
    if let Some(second) = written.memories.value.get(1) {
        require(false, "memories", span_of(source, &second.name), "list one memory".into());
    }
    for (key, figure, most) in [
        ("max_masters", &written.max_masters, MOST_UNITS),
        ("channels", &memory.channels, limits.channels),
        ("max_burst_beats", &memory.max_burst_beats, limits.burst_beats),
    ] {
        require(figure.value <= most, key, span_of(source, figure), format!("give at most {most}"));
    }
    let suits =
        matches!(board.memories[0].port_bits[..], [Bits(bits)] if limits.port_bits.contains(&bits));
    let help = format!("list one width, out of {:?}", limits.port_bits);
    require(suits, "port_bits", span_of(source, &memory.port_bits), help);
    errors
}

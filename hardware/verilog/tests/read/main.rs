//! The reader of Verilog.

mod against_verilator;
mod copies;
mod errors;
mod hierarchy;

use std::sync::Arc;

use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use olympus_verilog::{Design, Includes, Missing, Top};

/// Answers every `include` with the same text.
struct Header<'a>(&'a str);

impl Includes for Header<'_> {
    fn open(&mut self, name: &str, _: &Span) -> Result<Arc<Source>, Diagnostic> {
        Ok(Source::new(name, self.0))
    }
}

/// The module `top` of `verilog`.
fn read_with(verilog: &str, header: &str) -> Result<Top, Diagnostics> {
    let wanted = Source::new("system.yaml", "top: top").span(5..8);
    let top =
        Design::new(&[Source::new("top.v", verilog)], &mut Header(header))?.top("top", &wanted)?;
    Diagnostics(top.missing.iter().map(Missing::error).collect()).into_result().map(|_| top)
}

#[track_caller]
fn read(verilog: &str) -> Top {
    read_with(verilog, "").unwrap_or_else(|errors| panic!("{errors}"))
}

//! The vocabulary of Olympus: systems, boards, plans, and diagnostics.
//!
//! Every other crate speaks in these types. Nothing here decides anything.

pub mod board;
pub mod bounded;
pub mod component;
pub mod diagnostic;
pub mod element;
pub mod file;
pub mod memory;
pub mod names;

pub mod network;
pub mod plan;
pub mod registers;
pub mod resources;
mod saved;
pub mod source;
pub mod system;
pub mod text;
pub mod timeline;
mod units;
pub mod xml;
pub mod yaml;

pub use diagnostic::{Diagnostic, Diagnostics};
pub use element::{Coding, Element, ElementType, Fixed, Rounding};
pub use file::OutputFile;
pub use resources::{Resource, Resources};
pub use source::{Source, Span};
pub use units::{Bits, Bytes, Cycles, Words};

/// The bits needed to number `count` things; at least one, since Verilog has no empty vectors.
pub fn index_bits(count: u64) -> u32 {
    count.max(2).next_power_of_two().ilog2()
}

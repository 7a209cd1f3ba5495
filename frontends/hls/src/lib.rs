//! Readers of what HLS tools write: Verilog module headers and reports.
//!
//! These say what the files hold. What Olympus can build from that is decided by the caller.

pub mod interface;
pub mod mlir;
pub mod project;
pub mod registers;
pub mod report;
pub mod spec;
pub mod vendor_ip;
mod xml;

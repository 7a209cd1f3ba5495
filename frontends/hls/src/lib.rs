//! The front end for the output of HLS tools.
//!
//! [`spec`] decides what Olympus can build from a core. The other modules say what its files hold.

mod float_wrapper;
pub mod interface;
pub mod mlir;
mod period;
pub mod project;
pub mod registers;
pub mod report;
pub mod spec;
mod table;
pub mod vendor_ip;
pub mod vhdl;
mod xml;

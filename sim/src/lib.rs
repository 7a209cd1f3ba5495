//! Verifies an Olympus system in Verilator.
//!
//! [`verify`] gives the same [`data`] to the [`bare`] core and to the [`system`], and compares.

pub mod bare;
pub mod data;
pub mod pipeline;
pub mod profile;
pub mod progress;
mod replay;
pub mod system;
mod verify;
mod vhdl;

pub use replay::replay;
pub use verify::{Accuracy, KernelVerdict, Verdict, check_tools, verify};

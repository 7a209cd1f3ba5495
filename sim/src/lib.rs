//! Verifies an Olympus system in Verilator.
//!
//! [`verify`] gives the same [`data`] to the [`bare`] core and to the [`system`], and compares.

pub mod bare;
pub mod data;
mod model;
pub mod pipeline;
pub mod profile;
pub mod progress;
mod replay;
pub mod system;
mod verify;
mod vhdl;

pub use model::Accuracy;
pub use replay::replay;
pub use verify::{KernelVerdict, Verdict, check_tools, verify};

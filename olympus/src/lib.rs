//! Builds and verifies FPGA accelerator systems from HLS cores.
//!
//! The flow is [`read`], [`plan`], [`emit`], [`output`]; `ARCHITECTURE.md` says what each step
//! guarantees.

pub mod cli;

pub mod emit;
pub mod import;
pub mod output;
pub mod pipeline;
pub mod plan;
pub mod read;
pub mod shell;
pub mod unit;

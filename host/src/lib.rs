//! The host driver that Olympus ships with each system.
//!
//! `driver/` holds the C++ runtime, which is the same for every system, and its optional parts.
//! [`files`] chooses among those and adds what depends on the plan. [`runner`] compiles and runs
//! that driver against a simulated card, which it reaches through [`protocol`].

mod emit;
pub mod protocol;
pub mod records;
pub mod runner;

pub use emit::{files, pipeline_module, runtime_files};

//! Kernels from tensor expressions: their results, their speed and their size.

pub mod programs;
pub mod size;
pub mod speed;
pub mod tiles;

use std::path::PathBuf;

use olympus_testkit::{Scratch, repository};

/// Writes the system of one kernel, whose program is among the examples and which has these `keys`.
fn system(scratch: &Scratch, program: &str, keys: &str) -> PathBuf {
    let path = repository(&format!("examples/tensor/{program}"));
    scratch
        .write("system.yaml", format!("name: s\nkernels: [{{name: k, tensor: {path:?}, {keys}}}]"))
}

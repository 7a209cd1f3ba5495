//! `tensor:` kernels.

mod arithmetic;
mod cores;
mod refusals;
mod systems;
mod tiles;

use std::path::PathBuf;

use olympus_ir::system::CoreSpec;
use olympus_testkit::Scratch;

/// Writes the system of one kernel `k` with these further `keys`. A program with a `var` is CFDlang.
fn system(scratch: &Scratch, program: &str, keys: &str) -> PathBuf {
    let file = if program.contains("var ") { "k.cfd" } else { "k.tensor" };
    scratch.write(file, program);
    scratch
        .write("system.yaml", format!("name: s\nkernels: [{{name: k, tensor: {file}, {keys}}}]\n"))
}

/// The smallest that is offered.
fn core(program: &str, keys: &str) -> CoreSpec {
    olympus_bench::tensor::offered(&system(&Scratch::new(), program, keys)).remove(0)
}

fn example(name: &str) -> String {
    std::fs::read_to_string(olympus_testkit::repository(&format!("examples/tensor/{name}")))
        .unwrap()
}

//! Stream programs in Rust, and the parts of pipelines that they need.

mod connections;
mod examples;
mod language;
mod refusals;
mod systems;

use olympus_testkit::{Outcome, Scratch};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// `olympus COMMAND system.yaml` for the ZCU102, unless `options` name a board.
fn olympus(scratch: &Scratch, command: &str, options: &str) -> Outcome {
    let board = if options.contains("--board") { "" } else { "--board=zcu102" };
    let line = format!("{command} system.yaml {board} {options}");
    scratch.olympus(&line.split_whitespace().collect::<Vec<_>>())
}

/// A system whose one kernel, `k`, is `program`. `more` continues its entry, and the list.
fn system_of(program: &str, more: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("k.rs", program);
    scratch
        .write("system.yaml", format!("name: s\nkernels:\n  - name: k\n    program: k.rs\n{more}"));
    scratch
}

fn random(seed: u64, count: usize) -> Vec<u64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random()).collect()
}

fn bytes<T: Copy + Into<u64>>(values: &[T]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|&own| own.into().to_le_bytes().into_iter().take(size_of::<T>()))
        .collect()
}

#[track_caller]
fn assert_lint_is_silent(scratch: &Scratch, folder: &str, top: &str) {
    let mut lint = olympus_testkit::tool("verilator");
    lint.current_dir(scratch.path(folder).join("rtl"));
    lint.args(["--lint-only", "-Wall", "--top-module", top, "cores/waivers.vlt", "-f", "files.f"]);
    assert_eq!(olympus_testkit::run(&mut lint).succeeds().stderr, "");
}

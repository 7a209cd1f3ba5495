//! `olympus scan`, from C and C++ to a patched program.

mod behaviour;
mod finding;
mod gpu;
mod guards;
mod linear_algebra;
mod near_misses;
mod nests;
mod patching;
mod targets;
mod verifying;

use std::collections::BTreeMap;

use olympus_scan::offload::{Classes, read_log};
use olympus_testkit::{Outcome, Scratch, repository, run, tool};
use serde_json::Value;

const FIR: &str = "void blur(const float *x, const float *h, float *y, int n, int m) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < m && k <= i; k++) sum += h[k] * x[i - k];
    y[i] = sum;
  }
}
";

fn example() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/offload"), ".");
    scratch
}

/// Runs `olympus scan` with words that are split at spaces.
fn scan(scratch: &Scratch, words: &str) -> Outcome {
    scratch.olympus(&[&["scan"], &words.split(' ').collect::<Vec<_>>()[..]].concat())
}

fn matches(scratch: &Scratch, words: &str) -> Vec<Value> {
    scan(scratch, &format!("{words} --json")).succeeds().json()["matches"]
        .as_array()
        .unwrap()
        .clone()
}

fn shell(scratch: &Scratch, line: &str) -> Outcome {
    run(tool("sh").current_dir(scratch.root()).args(["-c", line]))
}

/// From the file `log`: each block's calls, and those of them that a target took.
fn counts(scratch: &Scratch) -> BTreeMap<String, (u64, u64)> {
    let sum = |all: Classes| {
        all.values().fold((0, 0), |sum, own| (sum.0 + own.calls, sum.1 + own.offloaded))
    };
    read_log(&scratch.read("log")).into_iter().map(|(block, all)| (block, sum(all))).collect()
}

//! Predicted against simulated cycles on a seeded sample, so that no block drifts from the latency
//! that is stated for it. The benchmark `prediction` has the whole sweep.

use olympus_testkit::Scratch;
use olympus_testkit::synthetic::{Kernel, write_system};

/// A run of one job is mostly latencies, so it is held to a few cycles. A long one shows the pace.
const RUNS: [(u64, f64); 2] = [(1, 0.0), (90, 0.015)];
const SPARE_CYCLES: f64 = 4.0;

fn check(seed: u64, board: &str) {
    let scratch = Scratch::new();
    write_system(&scratch, &[Kernel::random(seed)]);
    for (jobs, share) in RUNS {
        let jobs = format!("--jobs={jobs}");
        let report = scratch
            .olympus(&["sim", "system.yaml", "--board", board, "--json", &jobs])
            .succeeds()
            .json();
        let [simulated, predicted] =
            ["cycles", "predicted_cycles"].map(|key| report["kernels"][0][key].as_f64().unwrap());
        assert!(
            (predicted - simulated).abs() <= SPARE_CYCLES + share * simulated,
            "{jobs}: {predicted} cycles predicted, and {simulated} simulated"
        );
    }
}

#[test]
fn behind_the_slices_of_an_alveo() {
    check(2, "u50");
    check(4, "u50");
}

#[test]
fn behind_the_top_of_a_zynq() {
    check(1, "zcu102");
    check(3, "zcu102");
}

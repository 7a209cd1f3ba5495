//! Predicted against simulated cycles on a seeded sample, so that no block drifts from the latency
//! that is stated for it. The benchmark `prediction` has the whole sweep.

use olympus_testkit::Scratch;
use olympus_testkit::synthetic::{Kernel, write_system};

const SHARE: f64 = 0.015;
const SPARE_CYCLES: f64 = 4.0;

fn check(seed: u64, board: &str) {
    let scratch = Scratch::new();
    write_system(&scratch, &[Kernel::random(seed)]);
    let error = |jobs: u64, addresses: u64| {
        let (jobs, addresses) = (format!("--jobs={jobs}"), format!("--seed={addresses}"));
        let report = scratch
            .olympus(&["sim", "system.yaml", "--board", board, "--json", &jobs, &addresses])
            .succeeds()
            .json();
        let [simulated, predicted] =
            ["cycles", "predicted_cycles"].map(|key| report["kernels"][0][key].as_f64().unwrap());
        assert!(
            (predicted - simulated).abs() <= SPARE_CYCLES + SHARE * simulated,
            "{jobs}: {predicted} cycles predicted, and {simulated} simulated"
        );
        predicted - simulated
    };
    // A long run shows the pace, and one job the latencies. Where buffers lie can decide which of two
    // bursts goes first, but a latency that is stated wrongly shows wherever they lie.
    error(90, 1);
    let mut errors = [1, 2, 3, 4, 5].map(|addresses| error(1, addresses));
    errors.sort_by(f64::total_cmp);
    assert!(errors[2].abs() <= SPARE_CYCLES, "the predictions for one job are off by {errors:?}");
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

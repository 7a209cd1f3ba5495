//! Results against a software model, over widths, heights, job counts, sizes and stalls.
//!
//! The memory model puts every buffer across a 4 KiB boundary, and fails a run that writes a byte
//! outside an output.

use olympus_testkit::Scratch;
use olympus_testkit::synthetic::{Kernel, write_system};

use crate::shapes::{every_role, moving_only, pairs};

/// Simulates `kernel` for each `(jobs, stall)`, and returns its entry in the plan, with `has_ranges`.
fn check(kernel: &Kernel, runs: &[(usize, f64)]) -> serde_json::Value {
    let scratch = Scratch::new();
    write_system(&scratch, std::slice::from_ref(kernel));
    for (seed, &(jobs, stall)) in (1..).zip(runs) {
        let mut options = kernel.write_data(&scratch, jobs, seed);
        options.extend([
            format!("--jobs={jobs}"),
            format!("--stall={stall}"),
            format!("--seed={seed}"),
        ]);
        let mut command = vec!["sim", "system.yaml", "--board=u50", "-o", "out", "--json"];
        command.extend(options.iter().map(String::as_str));
        let report = scratch.olympus(&command).succeeds().json();
        assert_eq!(report["passed"], true);
        assert_eq!(report["kernels"][0]["jobs"], jobs);
    }
    let plan: serde_json::Value = serde_json::from_str(&scratch.read("out/plan.json")).unwrap();
    let mut entry = plan["kernels"][0].clone();
    entry["has_ranges"] = scratch.read("out/rtl/files.f").contains("_ranges_plm.v").into();
    entry
}

const RUNS: [(usize, f64); 5] = [(0, 0.0), (1, 0.0), (2, 0.5), (41, 0.0), (13, 0.9)];

#[test]
fn narrow_elements_with_as_many_sets_as_cores() {
    let shapes = [(1, 1), (1, 99), (3, 2), (8, 3), (9, 17), (16, 32), (17, 5), (31, 1)];
    let plan = check(&pairs("narrow", &["units: 1", "cores: 2", "buffer_sets: 2"], &shapes), &RUNS);
    assert_eq!((&plan["cores"], &plan["buffer_sets"]), (&2.into(), &2.into()));
}

#[test]
fn wide_elements_with_more_sets_than_cores() {
    let shapes = [(33, 7), (64, 8), (65, 3), (128, 1), (129, 11), (200, 6)];
    let plan = check(&pairs("wide", &["units: 1", "cores: 2", "buffer_sets: 3"], &shapes), &RUNS);
    assert_eq!((&plan["cores"], &plan["buffer_sets"]), (&2.into(), &3.into()));
}

#[test]
fn elements_wider_than_the_bus() {
    let mut kernel =
        pairs("slow", &["units: 1", "cores: 1", "buffer_sets: 2"], &[(200, 3), (130, 2), (7, 1)]);
    // So slow a core is fed by the narrowest bus.
    kernel.padding = 1500;
    check(&kernel, &[(1, 0.0), (7, 0.7)]);
}

#[test]
fn every_role_with_jobs_that_finish_out_of_order() {
    check(&every_role(&["units: 1", "cores: 3", "buffer_sets: 4"]), &RUNS);
}

#[test]
fn wide_transfers_of_jobs_that_end_within_a_bus_word() {
    let settings = ["units: 1", "cores: 1", "buffer_sets: 4"];
    check(&moving_only("bytes", &settings, &[(8, 4097), (190, 35), (13, 99)]), &RUNS);
}

#[test]
fn buffer_sets_as_ranges_of_one_ram() {
    let mut scalars =
        pairs("few", &["units: 1", "cores: 1", "buffer_sets: 4"], &[(64, 125), (30, 99)]);
    (scalars.has_scalars, scalars.relies_on_held_data) = (true, true);
    // Its storer gathers from groups of cores, and its DMA moves several elements at once.
    let many = pairs("many", &["units: 1", "cores: 5", "buffer_sets: 10"], &[(16, 251)]);
    for mut kernel in [scalars, many] {
        kernel.system_settings.push("rams: [bram]".into());
        assert_eq!(check(&kernel, &RUNS)["has_ranges"], true, "{}", kernel.name);
    }
}

#[test]
fn one_byte_jobs() {
    let settings = ["units: 1", "cores: 1", "buffer_sets: 1"];
    check(&pairs("tiny", &settings, &[(5, 1)]), &[(1, 0.0), (2, 0.0), (3, 0.9), (4100, 0.1)]);
}

#[test]
fn dense_elements() {
    let settings = ["units: 1", "cores: 1", "buffer_sets: 2", "layout: dense"];
    let shapes = [(1, 99), (3, 5), (12, 33), (17, 9), (24, 7), (33, 10), (65, 11), (200, 3)];
    let plan = check(&pairs("dense", &settings, &shapes), &[(1, 0.0), (23, 0.6)]);
    let transfers = plan["designs"][0]["transfers"].as_array().unwrap();
    let slots: Vec<_> = transfers.iter().step_by(2).map(|input| &input["slot_bits"]).collect();
    // Eight elements of 65 bits do not fit the bus, and five of 3 bits fill no whole bytes.
    assert_eq!(slots, [1, 4, 12, 17, 24, 33, 66, 200]);
}

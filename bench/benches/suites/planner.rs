//! The time and the gap of `build` for many kernels, and what sharing gains when memory is the limit.

use std::time::Instant;

use olympus_bench::Table;
use olympus_testkit::synthetic::{Kernel, write_system};
use olympus_testkit::{Scratch, repository};
use serde_json::Value;

use crate::Report;

/// The plan that `build` prints, and the seconds that it took.
fn build(scratch: &Scratch, options: &[&str]) -> (Value, f64) {
    let start = Instant::now();
    let outcome = scratch.olympus(&[&["build", "system.yaml", "--json"], options].concat());
    (outcome.succeeds().json(), start.elapsed().as_secs_f64())
}

fn helmholtz() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/helmholtz"), ".");
    scratch
}

/// Random kernels with nothing pinned, beside a board file with ports for 80.
fn many_kernels(count: u64) -> Scratch {
    let kernel = |seed| {
        let resources =
            format!("resources: {{lut: {}, ff: 900, dsp: {}}}", 300 + 40 * (seed % 9), seed % 5);
        Kernel { name: format!("k{seed}"), settings: vec![resources], ..Kernel::random(seed) }
    };
    let scratch = Scratch::new();
    write_system(&scratch, &(1..=count).map(kernel).collect::<Vec<_>>());
    scratch.write("many-ports.yaml", include_str!("many-ports.yaml"));
    scratch
}

pub fn speed() -> Report {
    let headings = ["System", "Board", "Units", "Cores", "Gap", "Seconds"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for (name, scratch, board, most_gap, most_seconds) in [
        ("Helmholtz", helmholtz(), "u50", 3.0, 2.0),
        ("8 random kernels", many_kernels(8), "u280", 2.0, 5.0),
        ("80 random kernels", many_kernels(80), "many-ports.yaml", 2.0, 60.0),
    ] {
        let (plan, seconds) = build(&scratch, &["--board", board]);
        let kernels = plan["kernels"].as_array().expect("a list");
        let sum = |key: &str| kernels.iter().filter_map(|kernel| kernel[key].as_u64()).sum::<u64>();
        let percent = 100.0 * plan["gap"].as_f64().expect("a number");
        let gap = format!("{percent:.1}%");
        let time = format!("{seconds:.2}");
        report.table.row(&[&name, &board, &sum("units"), &sum("cores"), &gap, &time]);
        if percent > most_gap {
            report.failures.push(format!("{name} has a gap of {gap}; the limit is {most_gap}%"));
        }
        if seconds > most_seconds {
            report.failures.push(format!("{name} took {time} s; the limit is {most_seconds} s"));
        }
    }
    report
}

/// Against a baseline with every array private, in block RAM alone, and as many sets as cores.
pub fn gain() -> Report {
    const BOARD: [&str; 2] = ["--board=zcu102", "--clock-mhz=100"];
    let headings =
        ["Core on ZCU102", "Baseline cores", "Jobs/s", "Planned cores", "Jobs/s", "Gain", "Limit"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let small = ("resources:", "{lut: 2000, dsp: 16}");
    for (name, settings) in [
        ("The example's own", &[][..]),
        ("2,000 LUTs, 16 DSPs", &[small]),
        ("The same, with the published core's latency", &[small, ("latency:", "13876")]),
        ("The same, four times as slow", &[small, ("latency:", "38940")]),
    ] {
        let scratch = helmholtz();
        for (key, value) in settings {
            let system = scratch.read("system.yaml");
            let stated = system.lines().find(|line| line.trim().starts_with(key)).expect("the key");
            scratch.replace("system.yaml", stated, &format!("    {key} {value}"));
        }
        let plan = build(&scratch, &BOARD).0;
        let limit = plan["kernels"][0]["limited_by"].as_str().expect("a word");
        let planned = figures(&plan);
        let system = scratch.read("system.yaml");
        // The best of every size, so that the baseline is not weakened by a poor one.
        let baselines = (1..=16).filter_map(|cores| {
            let pins = format!("    cores: {cores}\n    buffer_sets: {cores}\n    arrays:");
            let pinned = system.replacen("    arrays:", &pins, 1);
            scratch.write("system.yaml", format!("rams: [bram]\n{pinned}"));
            let command =
                [&["build", "system.yaml", "--sharing=off", "--json"][..], &BOARD].concat();
            let plan = scratch.olympus(&command).json();
            plan.get("kernels").is_some().then(|| figures(&plan))
        });
        let baseline = baselines.max_by(|a, b| a.1.total_cmp(&b.1)).expect("one core fits");
        let gain = planned.1 / baseline.1;
        let rates = [baseline.1, planned.1].map(|rate| format!("{rate:.0}"));
        report.table.row(&[
            &name,
            &baseline.0,
            &rates[0],
            &planned.0,
            &rates[1],
            &format!("{gain:.2}"),
            &limit,
        ]);
        if limit == "bram18" && gain < 2.0 {
            report.failures.push(format!("{name}: a gain of {gain:.2}, although RAM is the limit"));
        }
    }
    report
}

/// The cores and the jobs a second of the first kernel.
fn figures(plan: &Value) -> (u64, f64) {
    let kernel = &plan["kernels"][0];
    (
        kernel["cores"].as_u64().expect("a count"),
        kernel["jobs_per_second"].as_f64().expect("a rate"),
    )
}

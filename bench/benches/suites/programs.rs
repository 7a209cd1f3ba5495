//! Stream programs: their rate, their size and their clock, and random ones against rustc.

use std::time::Instant;

use olympus_bench::programs::{compare, random_program};
use olympus_bench::{Synthesis, Table};
use olympus_ir::system::CoreSpec;
use olympus_testkit::{Scratch, repository};
use rayon::prelude::*;

use crate::Report;

const TUPLES: u64 = 65_536;
const MOST_LUT_RATIO: f64 = 1.25;
const MOST_BUILD_SECONDS: f64 = 2.0;
const LEAST_SHARE: f64 = 0.9;
const RANDOM_PROGRAMS: u64 = 1000;
/// In one run of rustc.
const PROGRAMS_AT_ONCE: usize = 100;

/// Each example, with the replicas of its first operator in Verilog, and the rate that these reach
/// at 100 MHz.
const EXAMPLES: [(&str, u64, f64); 2] = [("spike", 1, 0.997), ("fraud", 6, 0.726)];

fn cores(example: &str) -> Vec<CoreSpec> {
    let file = repository(&format!("examples/{example}/system.yaml"));
    let (system, _) = olympus_read::system(&file, "zcu102").expect("a valid example");
    system.kernels[0].cores().into_iter().cloned().collect()
}

fn luts(CoreSpec { core, .. }: &CoreSpec) -> u64 {
    Synthesis::new(&core.top, core.sources.clone()).run().cells.resources().lut
}

/// The cycles from start to done.
fn simulate(scratch: &Scratch, options: &str) -> f64 {
    let line = format!("sim system.yaml --json {options}");
    let report = scratch.olympus(&line.split_whitespace().collect::<Vec<_>>()).succeeds().json();
    report["kernels"][0]["cycles"].as_f64().expect("a count of cycles")
}

pub fn examples() -> Report {
    let headings = [
        "Example",
        "Lines",
        "Tuples a cycle",
        "LUT",
        "Estimate",
        "In Verilog",
        "Ratio",
        "Build, s",
    ];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for (name, replicas, least_rate) in EXAMPLES {
        let (scratch, example) = (Scratch::new(), format!("{name}-program"));
        scratch.copy_from(&repository(&format!("examples/{example}")), "");
        let start = Instant::now();
        scratch.olympus(&["build", "system.yaml", "--board=zcu102"]).succeeds();
        let (seconds, lines) =
            (start.elapsed().as_secs_f64(), scratch.read("detect.rs").lines().count());
        let rate = TUPLES as f64
            / simulate(
                &scratch,
                &format!("--board=zcu102 --clock-mhz=100 --jobs {}", TUPLES / 4096),
            );
        let (program, written) = (cores(&example).remove(0), cores(&format!("{name}-detection")));
        let (own, theirs) = (luts(&program), replicas * luts(&written[0]) + luts(&written[1]));
        let ratio = own as f64 / theirs as f64;
        let [rate_text, ratio_text, time] =
            [format!("{rate:.3}"), format!("{ratio:.2}"), format!("{seconds:.2}")];
        report.table.row(&[
            &name,
            &lines,
            &rate_text,
            &own,
            &program.core.resources.lut,
            &theirs,
            &ratio_text,
            &time,
        ]);
        // The rates to reach are rounded to three places.
        if rate < least_rate - 0.0005 || ratio > MOST_LUT_RATIO || seconds > MOST_BUILD_SECONDS {
            report
                .failures
                .push(format!("the {name} program is too slow, too large, or too slow to build"));
        }
    }
    report
}

pub fn bandwidth() -> Report {
    let headings = ["Program", "Elements a cycle", "Input, GB/s", "Share of a channel"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let board = olympus_platforms::board("u50").expect("a built-in board");
    for (name, chain) in
        [("map", "map(|x| x * 5 + 1)"), ("filter", "copied().filter(|x| x & 3 != 0)")]
    {
        let (scratch, jobs) = (Scratch::new(), 64);
        scratch.write(
            "f.rs",
            format!("pub fn f(xs: &[u32]) -> Vec<u32> {{ xs.iter().{chain}.collect() }}"),
        );
        scratch.write("system.yaml", "name: wide\nkernels: [{name: f, program: f.rs, units: 1}]");
        let rate =
            f64::from(jobs * 4096) / simulate(&scratch, &format!("--board=u50 --jobs {jobs}"));
        let speed = 4.0 * rate * board.clock_mhz / 1000.0;
        let share = speed / board.memories[0].channel_gb_per_s;
        report.table.row(&[
            &name,
            &format!("{rate:.2}"),
            &format!("{speed:.2}"),
            &format!("{:.1} %", 100.0 * share),
        ]);
        if share < LEAST_SHARE {
            report.failures.push(format!("the {name} uses too little of its channel"));
        }
    }
    report
}

pub fn clock() -> Report {
    let core = |name: &str| cores(&format!("{name}-program")).remove(0).core;
    crate::generated_clock::report(EXAMPLES.map(|(name, ..)| (name.to_owned(), core(name))))
}

pub fn random() -> Report {
    let headings =
        ["Programs", "Differ", "Panic at rustc's line", "With an interval", "Elements compared"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let programs: Vec<String> = (0..RANDOM_PROGRAMS).map(random_program).collect();
    let verdicts: Vec<_> = programs
        .par_chunks(PROGRAMS_AT_ONCE)
        .flat_map_iter(|own| compare(own, |verilog| verilog))
        .collect();
    for (seed, (text, verdict)) in programs.iter().zip(&verdicts).enumerate() {
        report
            .failures
            .extend(verdict.as_ref().err().map(|why| format!("seed {seed}:\n{text}{why}")));
    }
    let agreed = || verdicts.iter().flatten();
    let (panics, slowed) =
        (agreed().filter(|own| own.panics).count(), agreed().filter(|own| own.is_slowed).count());
    let elements: usize = agreed().map(|own| own.elements).sum();
    report.table.row(&[&programs.len(), &report.failures.len(), &panics, &slowed, &elements]);
    report
}

//! The tuner: its choices on a supplied clock, its own speed, and a count of samples as a knob.

use std::process::Command;

use olympus_bench::Table;
use olympus_testkit::{Scratch, repository, run, tool};

use crate::Report;

/// The share of a fixed count's samples that tuning must save, in percent.
const LEAST_SAVING: f64 = 36.0;

pub fn traces() -> Report {
    let scratch = Scratch::new();
    let mut compiler = tool("g++");
    compiler.args(["-std=c++17", "-O2", "-pthread", "-o"]).arg(scratch.path("tuner"));
    for folder in ["host/driver", "host/driver/include", "host/tests/runtime"] {
        compiler.arg("-I").arg(repository(folder));
    }
    run(compiler.arg(repository("bench/benches/suites/tuner.cpp"))).succeeds();
    let headings = ["% over the best choice", "Mean", "Worst", "Limit", "mARGOt's rules"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for line in run(&mut Command::new(scratch.path("tuner"))).succeeds().stdout.lines() {
        let [case, mean, worst, limit, margot] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("`{line}` is no row")
        };
        report.table.row(&[&case, &mean, &worst, &limit, &margot]);
        if number(worst) > number(limit) {
            report.failures.push(format!("{case}: {worst} is above {limit}"));
        }
    }
    report
}

pub fn samples() -> Report {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/ptdr"), "");
    let command = ["sim", "system.yaml", "--board=u50", "--run", "--", "python3", "samples.py"];
    let mut report = Report { table: Table::new(&["Figure", "Value"]), failures: Vec::new() };
    let output = scratch.olympus(&command).succeeds().stdout;
    for (figure, value) in output.lines().filter_map(|line| line.split_once(": ")) {
        report.table.row(&[&figure, &value]);
    }
    let saved =
        output.lines().find_map(|line| line.strip_prefix("samples saved: ")).expect("a saving");
    if number(saved.trim_end_matches(" %")) < LEAST_SAVING {
        report
            .failures
            .push(format!("tuning saves {saved} of the samples, and not {LEAST_SAVING} %"));
    }
    report
}

fn number(text: &str) -> f64 {
    text.parse().expect("a number")
}

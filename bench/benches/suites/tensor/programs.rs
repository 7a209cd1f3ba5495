//! Seeded random programs, and CFDlang's public ones, against NumPy.
//!
//! `OLYMPUS_CFDLANG` names a folder with the files `tests/*.in` of normanrink/cfdlang and
//! `test/Target/CFDlang/*.cfd` of everest-h2020/messner.

use std::path::{Path, PathBuf};

use olympus_bench::Table;
use olympus_bench::tensor::{Agreement, compare, offered, write_programs};
use olympus_testkit::Scratch;

use crate::Report;

const SEEDS: &str = "500";

pub fn run() -> Report {
    let headings = ["Programs", "Count", "Elements", "Overflowed", "Worst error", "Of its bound"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let scratch = Scratch::new();
    let random = check(&mut report, &write_programs(scratch.root(), &["random", "0", SEEDS]), 1);
    let (doubles, others): (Vec<_>, Vec<_>) = random.into_iter().partition(|own| own.is_double);
    summarise(&mut report, "random, in float64", &doubles);
    summarise(&mut report, "random, in other formats", &others);
    match std::env::var("OLYMPUS_CFDLANG") {
        Ok(sources) => {
            let accepted = write_programs(scratch.root(), &["public", &sources]);
            let found = check(&mut report, &accepted, 0);
            summarise(&mut report, "public, accepted", &found);
            let refused = refusals(&mut report, &scratch, Path::new(&sources), &accepted);
            report.table.row(&[&"public, refused at a line", &refused, &"", &"", &"", &""]);
        }
        Err(_) => eprintln!("not checked: the public programs, since OLYMPUS_CFDLANG is not set"),
    }
    report
}

/// From each program to the next, the choice among the offered cores moves on by `stride`.
fn check(report: &mut Report, folders: &[PathBuf], stride: usize) -> Vec<Agreement> {
    let each = folders.iter().enumerate().map(|(place, folder)| {
        let cores = offered(&folder.join("system.yaml"));
        let found = compare(folder, &cores[place * stride % cores.len()]);
        let name = folder.file_name().unwrap_or_default().display();
        report.failures.extend(found.faults.iter().map(|fault| format!("program {name}: {fault}")));
        found
    });
    each.collect()
}

fn summarise(report: &mut Report, name: &str, all: &[Agreement]) {
    let total = |figure: fn(&Agreement) -> u64| all.iter().map(figure).sum::<u64>();
    let worst = |figure: fn(&Agreement) -> f64| all.iter().map(figure).fold(0.0, f64::max);
    report.table.row(&[
        &name,
        &all.len(),
        &total(|own| own.compared),
        &total(|own| own.unbounded),
        &format!("{:.1e}", worst(|own| own.error)),
        &format!("{:.2}", worst(|own| own.share_of_bound)),
    ]);
}

/// How many of the other programs get an error in their own file.
fn refusals(report: &mut Report, scratch: &Scratch, sources: &Path, accepted: &[PathBuf]) -> usize {
    let files = sources.read_dir().expect("a folder").map(|own| own.expect("a file").path());
    let others =
        files.filter(|file| accepted.iter().all(|own| own.file_name() != file.file_name()));
    let refused = others.filter(|file| {
        scratch.write("program.cfd", std::fs::read(file).expect("a program"));
        let system =
            scratch.write("system.yaml", "name: s\nkernels: [{name: k, tensor: program.cfd}]");
        let is_refused = olympus_read::system(&system, "u50").is_err_and(|errors| {
            errors.0[0].labels.first().is_some_and(|(span, _)| span.file_name() == "program.cfd")
        });
        report.failures.extend((!is_refused).then(|| format!("{} is not refused", file.display())));
        is_refused
    });
    refused.count()
}

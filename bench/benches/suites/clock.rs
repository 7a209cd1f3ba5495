//! Units that are placed and routed on an ECP5, against their bare cores and against the estimate.
//!
//! `OLYMPUS_CLOCK_UNITS` may list the units to route by their names, with commas between them.
//! `OLYMPUS_CLOCK_PLACEMENTS` is the number of the placer's seeds that are averaged.

use std::env;
use std::ops::RangeInclusive;

use olympus_bench::Table;
use olympus_bench::clock::{Core, LEAST_TRIVIAL_MHZ, MOST_ERROR, Measured, Unit};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Report;

/// The delay model was fitted to lower seeds, and of these only to 29 and 35.
const SEEDS: RangeInclusive<u64> = 23..=48;
const LEAST_SHARE_OF_BARE: f64 = 0.9;

const CORES: [(&str, Core); 5] = [
    ("trivial", Core::TRIVIAL),
    ("scale", Core::Scale),
    ("chain", Core::Chain { width: 32, height: 1331, temporaries: 4, waives_holds: true }),
    ("wide", Core::Chain { width: 64, height: 256, temporaries: 1, waives_holds: false }),
    ("helmholtz", Core::Helmholtz),
];

struct Case {
    name: String,
    unit: Unit,
    /// It judges the estimate, and the others judge the unit.
    is_seeded: bool,
}

pub fn run() -> Report {
    let headings =
        ["Unit", "k x m", "Blocks", "Planned", "MHz", "Estimate", "Error", "Bare core", "Share"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let mut cases: Vec<Case> = named().into_iter().chain(SEEDS.map(seeded)).collect();
    if let Ok(list) = env::var("OLYMPUS_CLOCK_UNITS") {
        let names: Vec<&str> = list.split(',').collect();
        let unknown = names.iter().filter(|&name| cases.iter().all(|case| case.name != *name));
        report.failures.extend(unknown.map(|name| format!("there is no unit `{name}`")));
        cases.retain(|case| names.contains(&case.name.as_str()));
    }
    let placements = crate::generated_clock::placements();
    for case in cases {
        match case.unit.measure(placements) {
            Ok(measured) => judge(&mut report, &case, &measured),
            Err(errors) => report.failures.push(format!("{}: {errors}", case.name)),
        }
    }
    report
}

fn named() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, core) in CORES {
        for (cores, sets) in [(1, 2), (4, 8)] {
            for (sharing, word) in [(true, "shared"), (false, "unshared")] {
                let name = format!("{name}-{cores}x{sets}-{word}");
                cases.push(Case {
                    name,
                    unit: Unit { core, cores, sets, sharing },
                    is_seeded: false,
                });
            }
        }
    }
    // It would take more blocks than the largest ECP5 has.
    cases.retain(|case| case.name != "helmholtz-4x8-unshared");
    cases
}

fn seeded(seed: u64) -> Case {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let core = Core::Chain {
        width: *[8, 12, 16, 18, 24, 32].choose(&mut random).expect("widths"),
        height: random.random_range(200..=3000),
        temporaries: random.random_range(0..=3),
        waives_holds: false,
    };
    let cores = random.random_range(1..=3);
    let (sets, sharing) = (cores + random.random_range(0..=2), random.random_bool(0.7));
    Case {
        name: format!("seed-{seed}"),
        unit: Unit { core, cores, sets, sharing },
        is_seeded: true,
    }
}

fn judge(report: &mut Report, case: &Case, measured: &Measured) {
    let Measured { routed, planned_blocks, estimated_mhz, .. } = measured;
    let (mhz, error) = (routed.mhz, measured.error());
    let bare = (!case.is_seeded).then(|| measured.bare_mhz());
    report.table.row(&[
        &case.name,
        &format!("{} x {}", case.unit.cores, case.unit.sets),
        &routed.blocks,
        planned_blocks,
        &format!("{mhz:.1}"),
        estimated_mhz,
        &format!("{:+.0}%", 100.0 * error),
        &bare.map_or("-".into(), |bare| format!("{bare:.1}")),
        &bare.map_or("-".into(), |bare| format!("{:.0}%", 100.0 * mhz / bare)),
    ]);
    let faults = [
        (routed.blocks != *planned_blocks, "other blocks than planned"),
        (case.is_seeded && error.abs() > MOST_ERROR, "too far from the estimate"),
        (bare.is_some_and(|bare| mhz < LEAST_SHARE_OF_BARE * bare), "too far below its bare core"),
        (case.name.starts_with("trivial") && mhz < LEAST_TRIVIAL_MHZ, "too far below a bare RAM"),
    ];
    let faults = faults.iter().filter(|(is_there, _)| *is_there);
    report.failures.extend(faults.map(|(_, fault)| format!("{}: {fault}", case.name)));
}

//! Units that are placed and routed on an ECP5, against their bare cores and against the estimate.
//!
//! `OLYMPUS_CLOCK_UNITS` may list the units to route by their names, with commas between them.
//! `OLYMPUS_CLOCK_PLACEMENTS` is the number of the placer's seeds that are averaged.

mod cores;
mod private;

use std::env;
use std::ops::RangeInclusive;

use olympus_bench::{ROUTED_PART, Routed, Table, route};
use olympus_ir::board::Board;
use olympus_ir::plan::Plan;
use olympus_ir::{Diagnostics, OutputFile};
use olympus_planner::Options;
use olympus_testkit::Scratch;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::cores::Core;
use crate::Report;

const BOARD: &str = "ulx3s";
const PLACEMENTS: u64 = 3;
/// The delay model was fitted to seeds 1 and 2, and to none of these.
const SEEDS: RangeInclusive<u64> = 3..=22;
const MOST_ERROR: f64 = 0.15;
const LEAST_SHARE_OF_BARE: f64 = 0.9;
/// With the trivial core, of the clock of a block RAM between registers.
const LEAST_TRIVIAL_MHZ: f64 = 0.8 * 198.0;

const CORES: [(&str, Core); 5] = [
    ("trivial", Core::Chain { width: 32, height: 512, temporaries: 0 }),
    ("scale", Core::Scale),
    ("chain", Core::Chain { width: 32, height: 1331, temporaries: 4 }),
    ("wide", Core::Chain { width: 64, height: 256, temporaries: 1 }),
    ("helmholtz", Core::Helmholtz),
];

struct Case {
    name: String,
    core: Core,
    cores: u32,
    sets: u32,
    sharing: bool,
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
    for case in cases {
        match case.plan() {
            Ok(plan) => measure(&mut report, &case, &plan),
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
                cases.push(Case { name, core, cores, sets, sharing, is_seeded: false });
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
    };
    let cores = random.random_range(1..=3);
    let (sets, sharing) = (cores + random.random_range(0..=2), random.random_bool(0.7));
    Case { name: format!("seed-{seed}"), core, cores, sets, sharing, is_seeded: true }
}

impl Case {
    fn plan(&self) -> Result<Plan, Diagnostics> {
        let (scratch, &Self { cores, sets, sharing, .. }) = (Scratch::new(), self);
        self.core.write(&scratch);
        let pins = format!(
            "    units: 1\n    cores: {cores}\n    buffer_sets: {sets}\nmax_utilisation: {{bram18: 1}}\n"
        );
        let file = scratch.write("system.yaml", scratch.read("system.yaml") + &pins);
        let (system, _) = olympus_read::system(&file, BOARD)?;
        let board = olympus_platforms::board(BOARD)?;
        olympus_planner::plan(&system, &board, Options { clock_mhz: None, sharing })
    }
}

fn averaged(top: &str, sources: &[OutputFile]) -> Routed {
    let count = env::var("OLYMPUS_CLOCK_PLACEMENTS")
        .map_or(PLACEMENTS, |text| text.parse().expect("a number of placements"));
    let all: Vec<Routed> = (1..=count).map(|seed| route(top, sources, seed)).collect();
    Routed { mhz: all.iter().map(|routed| routed.mhz).sum::<f64>() / count as f64, ..all[0] }
}

fn measure(report: &mut Report, case: &Case, plan: &Plan) {
    let (kernel, design) = plan.designs().next().expect("a design");
    let Routed { mhz, blocks } =
        averaged(&design.top, &olympus_unit::sources(plan, kernel, design));
    let routed_board = Board { part: ROUTED_PART.into(), ..plan.board.clone() };
    let limit = olympus_unit::slowest_path(&routed_board, kernel, design);
    let (planned, estimate) = (design.cost.bram18, limit.expect("a delay model").mhz);
    let error = f64::from(estimate) / mhz - 1.0;
    let bare =
        (!case.is_seeded).then(|| averaged(private::TOP, &private::sources(kernel.cores()[0])).mhz);
    report.table.row(&[
        &case.name,
        &format!("{} x {}", case.cores, case.sets),
        &blocks,
        &planned,
        &format!("{mhz:.1}"),
        &estimate,
        &format!("{:+.0}%", 100.0 * error),
        &bare.map_or("-".into(), |bare| format!("{bare:.1}")),
        &bare.map_or("-".into(), |bare| format!("{:.0}%", 100.0 * mhz / bare)),
    ]);
    let faults = [
        (blocks != planned, "other blocks than planned"),
        (case.is_seeded && error.abs() > MOST_ERROR, "too far from the estimate"),
        (bare.is_some_and(|bare| mhz < LEAST_SHARE_OF_BARE * bare), "too far below its bare core"),
        (case.name.starts_with("trivial") && mhz < LEAST_TRIVIAL_MHZ, "too far below a bare RAM"),
    ];
    let faults = faults.iter().filter(|(is_there, _)| *is_there);
    report.failures.extend(faults.map(|(_, fault)| format!("{}: {fault}", case.name)));
}

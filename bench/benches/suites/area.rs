//! Planned against synthesised resources, and logic depth, for whole units without their cores.

use olympus_bench::{Measurement, Synthesis, Table};
use olympus_ir::plan::Plan;
use olympus_ir::{OutputFile, Resource, Resources};
use olympus_planner::Options;
use olympus_testkit::synthetic::{Kernel, write_system};
use olympus_testkit::{Scratch, repository};

use crate::Report;

const RANDOM_SYSTEMS: u64 = 10;
const MOST_ERROR: f64 = 0.15;
const MOST_LUT_LEVELS: u32 = 7;

pub fn run() -> Report {
    let headings = [
        "Unit",
        "k",
        "m",
        "Bus",
        "LUT",
        "Planned",
        "Error",
        "FF",
        "Planned",
        "Error",
        "BRAM18",
        "URAM",
        "LUT levels",
    ];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    units().for_each(|(name, plan)| measure(&mut report, &name, &plan));
    report
}

/// The two examples, and seeded random units.
pub fn units() -> impl Iterator<Item = (String, Plan)> {
    let examples = ["scale", "helmholtz"].into_iter().map(|example| {
        (example.to_owned(), plan(&repository(&format!("examples/{example}/system.yaml")), "u50"))
    });
    examples.chain((1..=RANDOM_SYSTEMS).map(|seed| {
        let scratch = Scratch::new();
        write_system(&scratch, &[Kernel::random(seed)]);
        let board = ["u50", "zcu102"][seed as usize % 2];
        (format!("seed {seed}"), plan(&scratch.path("system.yaml"), board))
    }))
}

/// The plan's first unit without its cores, after `edit` has seen each file.
pub fn synthesise(plan: &Plan, edit: fn(OutputFile) -> OutputFile) -> Measurement {
    let (kernel, design) = plan.designs().next().expect("a design");
    let sources = olympus_unit::sources(plan, kernel, design).into_iter().map(edit);
    Synthesis::new(&design.top, sources).black_box(&kernel.cores()[0].core.top).run()
}

pub fn plan(system: &std::path::Path, board: &str) -> Plan {
    let system = olympus_bench::read_for(system, board);
    let board = olympus_platforms::board(board).expect("a known board");
    olympus_planner::plan(&system, &board, Options { clock_mhz: None, sharing: true })
        .expect("a plan")
}

fn measure(report: &mut Report, name: &str, plan: &Plan) {
    let (kernel, design) = plan.designs().next().expect("a design");
    let Measurement { cells, depth } = synthesise(plan, |file| file);
    let found = cells.resources();
    let cores = kernel.cores()[0].core.resources * design.cores.into();
    let planned = Resources::from_fn(|resource| design.cost[resource] - cores[resource]);
    let error = |resource: Resource| planned[resource] as f64 / found[resource] as f64 - 1.0;
    let percent = |resource| format!("{:+.1}%", 100.0 * error(resource));
    report.table.row(&[
        &name,
        &design.cores,
        &design.buffer_sets,
        &design.masters[0].data_bits,
        &found.lut,
        &planned.lut,
        &percent(Resource::Lut),
        &found.ff,
        &planned.ff,
        &percent(Resource::Ff),
        &found.bram18,
        &found.uram,
        &depth.lut_levels,
    ]);
    for resource in Resource::ALL {
        let allowed =
            if matches!(resource, Resource::Lut | Resource::Ff) { MOST_ERROR } else { 0.0 };
        if error(resource).abs() > allowed {
            let (planned, found) = (planned[resource], found[resource]);
            report.failures.push(format!("{name}: {planned} {resource} planned, {found} found"));
        }
    }
    if depth.lut_levels > MOST_LUT_LEVELS {
        let signal = depth.deepest_signal.unwrap_or_default();
        report.failures.push(format!("{name}: {} LUT levels lead to `{signal}`", depth.lut_levels));
    }
}

//! Planned against synthesised logic of the shells' top modules, without their units.

use olympus_bench::{Measurement, Synthesis, Table};
use olympus_ir::plan::Plan;
use olympus_ir::plan::cluster::Scope;
use olympus_ir::{OutputFile, Resources};
use olympus_testkit::{Scratch, repository};

use crate::Report;

const MOST_LUT_LEVELS: u32 = 7;

pub fn run() -> Report {
    let headings = ["Board", "Units", "LUT", "Planned", "FF", "Planned", "LUT levels"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let cases = [("zcu102", 4), ("zcu102", 8), ("zcu102", 16), ("ad9h7", 2), ("ad9h7", 8)];
    for (board, units) in cases.into_iter().chain([("cloudfpga", 2)]) {
        let scratch = Scratch::new();
        scratch.copy_from(&repository("examples/scale"), "");
        let text = scratch.read("system.yaml") + &format!("    units: {units}\n");
        add(&mut report, board, &crate::area::plan(&scratch.write("system.yaml", text), board));
    }
    let plan = crate::area::plan(&repository("examples/cluster/system.yaml"), "cloudfpga");
    let Scope::Cluster(cluster) = &plan.scope else { panic!("the example is a cluster") };
    add(&mut report, "cloudfpga, one link", &cluster.nodes[0]);
    add(&mut report, "cloudfpga, two links, one protected", &cluster.nodes[1]);
    report
}

fn add(report: &mut Report, name: &str, plan: &Plan) {
    let (Measurement { cells, depth }, planned) = (measure(plan), planned(plan));
    let (found, levels) = (cells.resources(), depth.lut_levels);
    let units: usize = plan.kernels().map(|(_, planned)| planned.units.len()).sum();
    report.table.row(&[&name, &units, &found.lut, &planned.lut, &found.ff, &planned.ff, &levels]);
    if !found.fits_in(&planned) {
        report.failures.push(format!("{name}, {units} units: {found:?} exceeds the plan"));
    }
    if levels > MOST_LUT_LEVELS {
        let signal = depth.deepest_signal.unwrap_or_default();
        report.failures.push(format!("{name}, {units} units: {levels} levels lead to `{signal}`"));
    }
}

/// What the plan charges beyond the board file's allowances for the vendor's interconnect.
fn planned(plan: &Plan) -> Resources {
    let masters = olympus_ir::plan::totals::masters(plan) as u64;
    let bare = olympus_platforms::board(&plan.board.name).expect("a known board");
    let [with, without] =
        [&plan.board, &bare].map(|board| board.fixed_cost + board.cost_per_master * masters);
    Resources::from_fn(|resource| with[resource] - without[resource])
}

fn measure(plan: &Plan) -> Measurement {
    let top = olympus_platforms::of(&plan.board).top(plan).expect("a shell with a top");
    let mut units = olympus_platforms::rtl(plan).files;
    units.retain(|file| plan.designs().any(|(_, design)| file.path == format!("{}.v", design.top)));
    let sources = olympus_ip_library::blocks_used_by([&top]).into_iter().chain(units);
    let synthesis = Synthesis::new(&top.name, sources.chain([OutputFile::from(&top)]));
    plan.designs().fold(synthesis, |all, (_, design)| all.black_box(&design.top)).run()
}

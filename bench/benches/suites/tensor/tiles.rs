//! Programs whose arrays stay in the card's memory, in the simulated system.

use olympus_bench::Table;
use olympus_bench::tensor::write_programs;
use olympus_ir::text::grouped;
use olympus_testkit::Scratch;

use super::system;
use crate::Report;

const SEEDS: &str = "24";
/// So few that nearly every step has several tiles.
const TILE_BYTES: u64 = 512;
/// Each is too large for the board.
const EXAMPLES: [(&str, &str); 2] =
    [("polybench/atax.tensor", "type: float32"), ("polybench/gemm.tensor", "type: float32")];

pub fn run() -> Report {
    let table = Table::new(&["Program", "Agree", "Simulated cycles", "Planned"]);
    let mut report = Report { table, failures: Vec::new() };
    for (program, keys) in EXAMPLES {
        let scratch = Scratch::new();
        system(&scratch, program, &format!("{keys}, units: 1"));
        let line = ["sim", "system.yaml", "--board=pynq-z1", "--jobs=1", "-o", "out", "--json"];
        let cycles = scratch.olympus(&line).succeeds().json()["kernels"][0]["cycles"].as_u64();
        let plan: serde_json::Value =
            serde_json::from_str(&scratch.read("out/plan.json")).expect("a plan");
        let figure = |value: &serde_json::Value| value.as_f64().expect("a figure");
        let planned =
            1e6 * figure(&plan["clock_mhz"]) / figure(&plan["kernels"][0]["jobs_per_second"]);
        let cycles = cycles.expect("cycles");
        report.table.row(&[&program, &"yes", &grouped(cycles), &grouped(planned as u64)]);
    }

    let (programs, mut tried) = (Scratch::new(), 0);
    for folder in write_programs(programs.root(), &["random", "0", SEEDS]) {
        let scratch = Scratch::new();
        scratch.copy_from(&folder, "");
        let mut file: serde_json::Value =
            serde_json::from_str(&scratch.read("system.yaml")).expect("a system in JSON");
        let kernel = file["kernels"][0].as_object_mut().expect("a kernel");
        if kernel["type"] == "ap_fixed<18,9>" {
            kernel["type"] = "ap_fixed<32,12>".into();
        }
        kernel.remove("multipliers");
        kernel.extend([("tile_bytes".into(), TILE_BYTES.into()), ("units".into(), 1.into())]);
        scratch.write("system.yaml", file.to_string());
        let outcome = scratch.olympus(&["sim", "system.yaml", "--board=u50", "--jobs=2"]);
        tried += 1;
        if !outcome.stdout.contains("Passed") {
            report.failures.push(format!("{}: {}", folder.display(), outcome.stderr));
        }
    }
    let agree = format!("{} of {tried}", tried - report.failures.len());
    report.table.row(&[&"seeded random", &agree, &"", &""]);
    report
}

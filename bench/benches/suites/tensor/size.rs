//! What the plan says of generated cores and their units, against Yosys.

use olympus_bench::tensor::offered;
use olympus_bench::{Measurement, Synthesis, Table};
use olympus_testkit::Scratch;

use super::system;
use crate::Report;
use crate::area::{plan, synthesise};

const MOST_ERROR: f64 = 0.15;
const MOST_LUT_LEVELS: u32 = 7;
const CORES: [(&str, &str); 7] = [
    ("helmholtz.cfd", "type: float64, const: [S], parameters: {P: 5}, multipliers: 6"),
    ("interpolation.tensor", "type: float32, const: [J], multipliers: 13"),
    ("gradient.tensor", "type: 'ap_fixed<32,8>', const: [D], multipliers: 6"),
    ("heat.tensor", "type: float32, const: [rate]"),
    ("polybench/atax.tensor", "type: float32, multipliers: 4"),
    ("polybench/gemm.tensor", "type: float32, tile_bytes: 60000, multipliers: 6"),
    ("polybench/atax.tensor", "type: float32, tile_bytes: 40000, multipliers: 4"),
];

pub fn run() -> Report {
    let headings = ["Core", "LUT", "Planned", "DSP", "Planned", "BRAM18", "Planned", "LUT levels"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for (program, keys) in CORES {
        let scratch = Scratch::new();
        let plan =
            plan(&system(&scratch, program, &format!("{keys}, units: 1, cores: 1")), "zcu102");
        let (kernel, design) = plan.designs().next().expect("a design");
        let core = &kernel.cores()[0].core;
        let Measurement { cells, depth } = Synthesis::new(&core.top, core.sources.clone()).run();
        let (found, planned) = (cells.resources(), core.resources);
        let blocks = found.bram18 + synthesise(&plan, |file| file).cells.resources().bram18;
        report.table.row(&[
            &format!("{program}, {keys}"),
            &found.lut,
            &planned.lut,
            &found.dsp,
            &planned.dsp,
            &blocks,
            &design.cost.bram18,
            &depth.lut_levels,
        ]);
        let is_near = (planned.lut as f64 / found.lut as f64 - 1.0).abs() <= MOST_ERROR;
        let is_exact = (found.dsp, blocks) == (planned.dsp, design.cost.bram18);
        if !is_near || !is_exact || depth.lut_levels > MOST_LUT_LEVELS {
            report.failures.push(format!("the core for {program} is not as planned, or too deep"));
        }
    }
    report
}

pub fn clock() -> Report {
    let cores = [CORES[2], CORES[3], ("heat.tensor", "type: 'ap_fixed<16,4>', tile_bytes: 2000")];
    crate::generated_clock::report(cores.map(|(program, keys)| {
        let core = offered(&system(&Scratch::new(), program, keys)).remove(0).core;
        (format!("{program}, {keys}"), core)
    }))
}

//! Planned speed beside published figures. `tensor-programs` holds planned cycles to simulated ones.

use std::time::Instant;

use olympus_bench::Table;
use olympus_bench::tensor::offered;
use olympus_ir::text::grouped;
use olympus_testkit::{Scratch, repository};

use super::system;
use crate::Report;
use crate::area::plan;

/// Additions and multiplications in one element of 11 x 11 x 11, as EVEREST counts them.
const OPERATIONS: f64 = 177_023.0;
const LEAST_BUSY: f64 = 0.95;

pub fn helmholtz() -> Report {
    let headings =
        ["Board", "Type", "Cores", "Multipliers", "Busy", "Jobs/s", "Gain", "GFLOPS", "Seconds"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for board in ["u50", "u280"] {
        let by_hand = plan(&repository("examples/helmholtz/system.yaml"), board);
        for (kind, least_gain) in [("float64", 1.25), ("ap_fixed<32,8>", 3.0)] {
            let (scratch, start) = (Scratch::new(), Instant::now());
            let keys = format!("type: {kind:?}, const: [S], parameters: {{P: 11}}");
            let plan = plan(&system(&scratch, "helmholtz.cfd", &keys), board);
            let (seconds, kernel) = (start.elapsed().as_secs_f64(), &plan.kernels[0]);
            let design = plan.system.kernels[0].cores()[0].design.clone().expect("a design");
            let (rate, multipliers) =
                (kernel.jobs_per_second, design.multipliers * u64::from(kernel.cores()));
            let busy =
                rate * design.multiplications as f64 / (multipliers as f64 * 1e6 * plan.clock_mhz);
            let gain = rate / by_hand.kernels[0].jobs_per_second;
            report.table.row(&[
                &board,
                &kind,
                &kernel.cores(),
                &multipliers,
                &format!("{:.1} %", 100.0 * busy),
                &grouped(rate as u64),
                &format!("{gain:.2}"),
                &format!("{:.0}", rate * OPERATIONS / 1e9),
                &format!("{seconds:.1}"),
            ]);
            if board == "u50" && (gain < least_gain || busy < LEAST_BUSY) {
                report
                    .failures
                    .push(format!("{kind} gains {gain:.2} times, and is {busy:.2} busy"));
            }
        }
    }
    report
}

/// For each kernel, a small and a large design: the multipliers that we allow ourselves, and
/// Stream-HLS's co-simulated cycles and DSPs (UCLA-VAST/Stream-HLS 5e20bcf, `polybench/compare.csv`).
/// It spends five DSPs on a multiplier with its adder, and a small design of ours has no more of those.
const POLYBENCH: [(&str, [[u64; 3]; 2]); 7] = [
    ("gemm", [[38, 330_053, 194], [500, 24_051, 2552]]),
    ("2mm", [[44, 378_254, 222], [480, 36_352, 1942]]),
    ("3mm", [[45, 601_511, 227], [520, 49_092, 2507]]),
    ("atax", [[40, 15_855, 202], [330, 2180, 1502]]),
    ("bicg", [[40, 8033, 201], [330, 1112, 1501]]),
    ("gesummv", [[44, 3177, 218], [260, 673, 922]]),
    ("mvt", [[40, 8041, 202], [640, 667, 2306]]),
];
const MOST_DSPS: u64 = 2560;

pub fn polybench() -> Report {
    let headings =
        ["Kernel", "Multipliers", "Cycles", "Theirs", "DSP", "Theirs", "LUT", "With DMA"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for (size, allowed) in [1.01, 1.0].into_iter().enumerate() {
        for (name, designs) in POLYBENCH {
            let ([multipliers, their_cycles, their_dsps], scratch) =
                (designs[size], Scratch::new());
            let keys = format!("type: float32, multipliers: {multipliers}, units: 1, cores: 1");
            let file = system(&scratch, &format!("polybench/{name}.tensor"), &keys);
            let core = offered(&file).remove(0);
            let (cycles, used) = (core.core.latency.get() + 1, core.core.resources);
            report.table.row(&[
                &name,
                &core.design.as_ref().expect("a design").multipliers,
                &grouped(cycles),
                &grouped(their_cycles),
                &grouped(used.dsp),
                &grouped(their_dsps),
                &grouped(used.lut),
                &with_dma(&file).map_or("does not fit".into(), grouped),
            ]);
            if cycles as f64 > allowed * their_cycles as f64 || used.dsp > MOST_DSPS {
                report
                    .failures
                    .push(format!("{name} takes {cycles} cycles, beside {their_cycles}"));
            }
        }
    }
    report
}

/// The cycles of one job on a U280, from the start of its unit until its outputs are in memory.
fn with_dma(file: &std::path::Path) -> Option<u64> {
    let (system, _) = olympus_read::system(file, "u280").expect("a valid system");
    let board = olympus_platforms::board("u280").expect("a known board");
    let options = olympus_planner::Options { clock_mhz: None, sharing: true };
    let plan = olympus_planner::plan(&system, &board, options).ok()?;
    let (kernel, design) = plan.designs().next()?;
    let addresses = vec![0; kernel.host_buffers().len()];
    Some(olympus_unit::predicted_cycles(&plan, kernel, design, 1, &addresses).get())
}

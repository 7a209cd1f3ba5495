//! From a system file to a bitstream for the ULX3S, and what can be checked of it without a board.

use std::path::PathBuf;

use olympus_bench::Table;
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_sim::system::{BuiltSystem, Options};
use olympus_testkit::{Outcome, Scratch, cache, litex_make, repository, tool};
use serde_json::Value;

use crate::Report;

const EXAMPLES: [&str; 2] = ["scale", "smooth"];
const MOST_LUT_ERROR: f64 = 0.15;
/// Each resource, with nextpnr's name for it.
const CELLS: [(&str, &str); 3] =
    [("lut", "TRELLIS_COMB"), ("bram18", "DP16KD"), ("dsp", "MULT18X18D")];

pub fn run() -> Report {
    let headings = ["Example", "MHz", "LUT4", "Planned", "RAM", "Planned", "DSP", "Planned"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for example in EXAMPLES {
        if let Err(failure) = measure(&mut report, example) {
            report.failures.push(format!("{example}: {failure}"));
        }
    }
    report
}

fn system_file(example: &str) -> PathBuf {
    repository(&format!("examples/{example}/system.yaml"))
}

fn measure(report: &mut Report, example: &str) -> Result<(), String> {
    let (scratch, system) = (Scratch::new(), system_file(example).display().to_string());
    let passed = |outcome: Outcome| match outcome.code {
        Some(0) => Ok(()),
        _ => Err(outcome.text()),
    };
    passed(scratch.olympus(&["sim", &system, "--board=ulx3s", "-o=out"]))?;
    for target in ["bitstream", "check"] {
        passed(olympus_testkit::run(litex_make(&scratch.path("out/litex")).arg(target)))?;
    }

    let json = |path| serde_json::from_str::<Value>(&scratch.read(path)).expect("JSON");
    let (plan, routed) = (json("out/plan.json"), json("out/litex/build/report.json"));
    let count = |value: &Value| value.as_f64().expect("a number");
    let clocks = routed["fmax"].as_object().expect("the clocks").values();
    let mhz = clocks.map(|clock| count(&clock["achieved"])).fold(f64::MAX, f64::min);
    let [luts, blocks, dsps] = CELLS.map(|(resource, cell)| {
        [count(&routed["utilization"][cell]["used"]), count(&plan["used"][resource])]
    });
    let mhz = format!("{mhz:.1}");
    let [[a, b], [c, d], [e, f]] = &[luts, blocks, dsps];
    report.table.row(&[&example, &mhz, a, b, c, d, e, f]);
    if blocks[0] != blocks[1] || (luts[1] / luts[0] - 1.0).abs() > MOST_LUT_ERROR {
        report.failures.push(format!("{example} does not take what was planned"));
    }
    simulate_netlist(&scratch, example)
}

/// Does what `olympus sim` does, with the netlist that is in the bitstream as the top module.
fn simulate_netlist(scratch: &Scratch, example: &str) -> Result<(), String> {
    let plan = crate::area::plan(&system_file(example), "ulx3s");
    let netlist = [&scratch.read("out/litex/build/netlist.v"), &soft_cells(), HARD_CELLS].concat();
    scratch.write(&format!("out/rtl/{}.v", plan.tops().concat()), netlist);

    let (data, options) = (DataOptions::default(), Options { stall: 0.2, ..Options::default() });
    let stimuli = Stimulus::gather(&plan.system.interfaces(), &data, 1, &[12]).expect("data");
    let built = BuiltSystem { plan: &plan, folder: &scratch.path("out"), cache: &cache() };
    match olympus_sim::verify(built, &options, &stimuli, 0.0) {
        Ok(verdict) if verdict.passed() => Ok(()),
        Ok(verdict) => Err(format!(
            "the netlist fails: {:?} {}",
            verdict.failure, verdict.kernels[0].diagnostics
        )),
        Err(error) => Err(format!("the netlist cannot be simulated: {error:?}")),
    }
}

const HARD_CELLS: &str = include_str!("hard_cells.v");

/// Yosys's own models of LUTs, carry chains, flip-flops and distributed RAM.
fn soft_cells() -> String {
    let script = "read_verilog -ppdump +/lattice/common_sim.vh +/lattice/ccu2c_sim.vh";
    let log = olympus_testkit::run(tool("yosys").args(["-p", script])).succeeds().stdout;
    let dumps = log.split("-- Verilog code after preprocessor --").skip(1);
    let lines =
        dumps.flat_map(|dump| dump.lines().take_while(|line| !line.contains("-- END OF DUMP")));
    lines.filter(|line| !line.contains("`file_")).map(|line| format!("{line}\n")).collect()
}

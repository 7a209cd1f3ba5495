//! Kernels that run on a slower clock than the system's.

use olympus_testkit::{Outcome, Scratch, repository, run, tool};
use serde_json::{Value, json};

use crate::clock::example;

const ONE_CORE: &str = "    units: 1\n    cores: 1\n    buffer_sets: 2\n";

fn scale_at(mhz: u32) -> Scratch {
    example("scale", &format!("{ONE_CORE}    clock_mhz: {mhz}\n"))
}

fn olympus(scratch: &Scratch, command: &str, board: &str, options: &[&str]) -> Outcome {
    let words = [command, "system.yaml", "--board", board, "-o=out", "--json"];
    scratch.olympus(&[&words, options].concat())
}

fn number(value: &Value, key: &str) -> f64 {
    value["kernels"][0][key].as_f64().unwrap()
}

#[test]
fn the_plan_has_the_kernels_rate_at_its_own_clock() {
    let plan = |scratch: &Scratch| olympus(scratch, "build", "u50", &[]).succeeds().json();
    let (fast, slow) = (plan(&example("scale", ONE_CORE)), plan(&scale_at(100)));
    let share = number(&slow, "jobs_per_second") / number(&fast, "jobs_per_second");
    assert!((share - 1.0 / 3.0).abs() < 0.01, "{share}");
    assert_eq!(slow["clock_mhz"], 300);
    assert_eq!(slow["second_clock"]["clock_mhz"], 100);
    assert_eq!(slow["second_clock"]["kernels"], json!(["scale"]));
    assert!(slow["used"]["lut"].as_u64() > fast["used"]["lut"].as_u64());
    assert_ne!(slow["plan_id"], fast["plan_id"]);
    assert_eq!(plan(&scale_at(300)), fast);
}

#[test]
fn results_and_cycles_hold_at_any_ratio() {
    for mhz in [7, 61, 199] {
        let scratch = scale_at(mhz);
        let calm = olympus(&scratch, "sim", "zcu102", &["--jobs=40"]).succeeds().json();
        let [cycles, predicted] = ["cycles", "predicted_cycles"].map(|key| number(&calm, key));
        assert!((cycles / predicted - 1.0).abs() < 0.015, "{mhz} MHz: {cycles}, not {predicted}");
        assert!(cycles > 40.0 * 66.0 * 200.0 / f64::from(mhz));
        olympus(&scratch, "sim", "zcu102", &["--jobs=9", "--stall=0.4"]).succeeds();
    }
}

#[test]
fn the_crossings_pass_the_linter() {
    let scratch = scale_at(100);
    olympus(&scratch, "build", "u50", &[]).succeeds();
    let mut lint = tool("verilator");
    lint.args("--lint-only -Wall --top-module scale_scale cores/waivers.vlt -f files.f".split(' '));
    assert_eq!(run(lint.current_dir(scratch.path("out/rtl"))).succeeds().stderr, "");
}

/// The statements of a unit that touch the bus's clock or ports.
fn on_the_bus(verilog: &str) -> Vec<String> {
    let code: Vec<_> = verilog.lines().map(|line| line.split("//").next().unwrap()).collect();
    let is_outer = |word: &str| {
        ["ap_clk", "ap_rst_n"].contains(&word)
            || word.starts_with("m_axi_")
            || word.starts_with("s_axi_")
    };
    let is_gap = |sign: char| !sign.is_alphanumeric() && !"_.".contains(sign);
    let code = code.join("\n");
    let statements = code.split(';').skip(1).filter(|own| own.split(is_gap).any(is_outer));
    statements.map(|own| own.trim().to_owned()).collect()
}

#[test]
fn nothing_but_a_crossing_touches_the_bus() {
    let protected = example("scale", "");
    protected.replace("system.yaml", "role: in}", "role: in, protect: confidential}");
    let examples =
        ["vadd", "spmv", "ptdr", "stream", "digits", "helmholtz", "kmeans", "fraud-detection"];
    for scratch in examples.map(|name| example(name, "")).into_iter().chain([protected, ledger()]) {
        slow_down(&scratch);
        let plan = olympus(&scratch, "build", "u50", &[]).succeeds().json();
        let names = [&plan["system"], &plan["kernels"][0]["name"]].map(|own| own.as_str().unwrap());
        let top = names.join("_");
        let statements = on_the_bus(&scratch.read(&format!("out/rtl/{top}.v")));
        assert!(statements.len() > 10, "{top}");
        for own in statements {
            let is_constant = own.starts_with("assign") && !own.contains('&');
            assert!(
                own.contains("_crossing (") || is_constant || own.contains("unused_bits"),
                "{top}: {own}"
            );
        }
    }
}

fn ledger() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("olympus/tests/streams/state"), "");
    scratch
}

/// Gives the pipeline, or else the first kernel, a second clock.
fn slow_down(scratch: &Scratch) {
    let system = scratch.read("system.yaml");
    let list = system.find("\npipelines:").or(system.find("\nkernels:")).unwrap();
    let name = list + system[list..].find("- name:").unwrap();
    let (before, after) = system.split_at(name);
    scratch.write("system.yaml", format!("{before}- clock_mhz: 90\n   {}", &after[1..]));
}

#[test]
fn writers_that_wait_for_their_answers_get_them_across() {
    for scratch in [example("vadd", "    units: 1\n"), ledger()] {
        slow_down(&scratch);
        olympus(&scratch, "sim", "zcu102", &["--jobs=4", "--stall=0.3"]).succeeds();
    }
}

#[test]
fn a_pipeline_has_it_as_a_whole() {
    let scratch = example("spike-detection", "");
    scratch.replace("system.yaml", "    connections:", "    clock_mhz: 90\n    connections:");
    let plan = olympus(&scratch, "build", "u50", &[]).succeeds().json();
    assert_eq!(plan["second_clock"]["clock_mhz"], 90);
    olympus(&scratch, "sim", "u50", &["--stall=0.2"]).succeeds();
}

#[test]
fn each_clock_is_held_to_the_estimate_of_its_own_logic() {
    let warnings = |scratch: &Scratch| {
        scratch.olympus(&["build", "system.yaml", "--board=u50"]).succeeds().stderr
    };
    assert!(warnings(&example("savgol", "")).contains("may miss 300 MHz"));
    let nearly = warnings(&example("savgol", "    clock_mhz: 290\n"));
    assert!(nearly.contains("may miss 290 MHz") && nearly.contains("clock_mhz: 290"), "{nearly}");
    assert!(nearly.contains("lower the kernel's clock"), "{nearly}");
    assert!(!warnings(&example("savgol", "    clock_mhz: 200\n")).contains("slow-path"));
}

#[test]
fn a_clock_that_cannot_be_had_is_refused_at_its_line() {
    let refused = |scratch: &Scratch, board: &str| {
        scratch.olympus(&["build", "system.yaml", "--board", board]).exits(2).says("second-clock")
    };
    for board in ["ad9v3", "cloudfpga"] {
        refused(&scale_at(100), board).says("clock_mhz: 100").says("has one clock");
    }
    refused(&scale_at(2), "ulx3s").says("no clock below 3.125 MHz");

    let scratch = scale_at(100);
    let system = scratch.read("system.yaml");
    let other =
        system.split_once("kernels:\n").unwrap().1.replace("- name: scale", "- name: other");
    scratch.write("system.yaml", format!("{system}{}", other.replace("mhz: 100", "mhz: 150")));
    refused(&scratch, "u50").says("two clocks at most").says("both kernels `clock_mhz: 100`");
    scratch.write("system.yaml", format!("{system}cluster: {{nodes: 2}}\n"));
    refused(&scratch, "u50").says("a cluster has one clock");
}

//! Where the interval comes from, and what the plan makes of it.

use olympus_testkit::pipelined::Pipelined;
use olympus_testkit::pipelined::Port::{Axis, Fifo, Memory, Values, Wide};
use olympus_testkit::{Scratch, run, tool};
use serde_json::Value;

use crate::{olympus, project};

fn planned(scratch: &Scratch) -> Value {
    olympus(scratch, "build", &["--json"]).succeeds().json()["kernels"][0].take()
}

fn report(latency: u64, interval: u64) -> String {
    format!(
        "<profile><UserAssignments><TopModelName>net</TopModelName></UserAssignments>\
         <PerformanceEstimates><SummaryOfOverallLatency><Worst-caseLatency>{latency}</Worst-caseLatency>\
         <Interval-max>{interval}</Interval-max></SummaryOfOverallLatency></PerformanceEstimates>\
         <AreaEstimates><Resources><LUT>90</LUT></Resources></AreaEstimates></profile>"
    )
}

#[test]
fn the_key_comes_first_and_then_the_report() {
    let scratch = project(&Pipelined::new(8, 100, [Memory, Memory], 1));
    let pace = || planned(&scratch)["designs"][0]["cycles_per_job"].clone();
    scratch.write("csynth.xml", report(100, 10));
    scratch.replace("system.yaml", "interval: 8", "interval: 8\n    report: csynth.xml");
    assert_eq!(pace(), 8.0);
    scratch.replace("system.yaml", "interval: 8", "");
    assert_eq!(pace(), 10.0);
    // The interval of a sequential core says nothing about another latency.
    scratch.write("csynth.xml", report(50, 51));
    assert_eq!(pace(), 101.0);
    scratch.replace("system.yaml", "report: csynth.xml", "interval: 0");
    olympus(&scratch, "build", &[]).exits(2).says("`interval`");
}

#[test]
fn import_reads_it_and_profile_measures_it() {
    let scratch = project(&Pipelined::new(33, 233, [Memory, Memory], 1));
    scratch.replace("system.yaml", "interval: 33", "");
    scratch.olympus(&["profile", "system.yaml"]).succeeds().says("# interval: 33\n");

    let banner =
        "(* CORE_GENERATION_INFO=\"net,hls_ip_2019_2,{HLS_SYN_LAT=233,HLS_SYN_TPT=33}\" *)";
    scratch.replace("net.v", "module net", &format!("{banner}\nmodule net"));
    scratch.olympus(&["import", "net.v"]).succeeds().says("    interval: 33 ");
    scratch.write("net_csynth.xml", report(233, 34));
    scratch.olympus(&["import", "net.v", "net_csynth.xml"]).succeeds().says("# interval: 34 ");
}

#[test]
fn inputs_are_held_only_until_ready_and_share_nothing() {
    let scratch = project(&Pipelined::new(33, 233, [Memory, Memory], 2));
    scratch.replace(
        "system.yaml",
        "    arrays",
        "    edges: [{compatibility: [x, y], type: a}]\n    arrays",
    );
    scratch.replace("system.yaml", "role: out", "role: out, full: true");
    olympus(&scratch, "build", &[]).succeeds().says("will not share").says("one every 33 cycles");
    let design = &planned(&scratch)["designs"][0];
    assert_eq!(design["cycles_per_job"], 33.0);
    assert!(matches!(design["input_sets"].as_u64(), Some(2 | 3)), "{design}");
    assert!(design["buffer_sets"].as_u64() > Some(233 / 33));

    scratch.replace("system.yaml", "cores: 1", "cores: 1\n    buffer_sets: 2");
    olympus(&scratch, "build", &[]).succeeds().says("over 8 `buffer_sets`, and 2 are pinned");
    let deep = project(&Pipelined::new(2, 999, [Memory, Memory], 1));
    olympus(&deep, "build", &[]).succeeds().says("over 500 `buffer_sets`, and 64 are all");
}

#[test]
fn a_plan_says_why_it_leaves_an_interval_unused() {
    let cases = [
        (Memory, ["role: in", "role: inout"], "`x` is both an input and an output"),
        (Axis, [", full: true", ""], "`y` may be short"),
    ];
    for (port, [old, new], why) in cases {
        let scratch = project(&Pipelined::new(8, 100, [port, port], 1));
        scratch.replace("system.yaml", old, new);
        if port == Memory {
            scratch.replace("net.v", "output x_ce0,", "output x_ce0, x_we0, output [15:0] x_d0,");
        }
        olympus(&scratch, "build", &[]).succeeds().says(why).says("Optimal for one call at a time");
        let kernel = planned(&scratch);
        assert_eq!(
            (&kernel["interval"], &kernel["unused_intervals"][0]["interval"]),
            (&100.into(), &8.into())
        );
        assert_eq!(kernel["designs"][0]["input_sets"], 0);
    }
}

#[test]
fn the_units_pass_the_linters() {
    for ports in [[Values, Values], [Memory, Memory], [Fifo, Fifo], [Axis, Wide]] {
        let scratch =
            project(&Pipelined { has_extras: ports[0] != Fifo, ..Pipelined::new(3, 20, ports, 3) });
        olympus(&scratch, "build", &[]).succeeds();
        let lint = |name, options: &[&str]| {
            run(tool(name)
                .args(options)
                .args(["-f", "files.f"])
                .current_dir(scratch.path("out/rtl")))
            .succeeds()
        };
        let options = ["--lint-only", "-Wall", "--top-module", "made_net", "cores/waivers.vlt"];
        assert_eq!(lint("verilator", &options).stderr, "");
        lint("iverilog", &["-g2005", "-t", "null", "-s", "made_net"]);
    }
}

//! The estimate of the highest clock, and what the planner does with it.

use olympus_testkit::{Outcome, Scratch, repository};
use serde_json::Value;

use crate::{build, project_with};

/// An example with more `lines` at the end of its system file, which is the end of its kernel.
pub fn example(name: &str, lines: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples").join(name), "");
    scratch.write("system.yaml", scratch.read("system.yaml") + lines);
    scratch
}

fn on_pynq(scratch: &Scratch, options: &[&str]) -> Outcome {
    scratch.olympus(&[&["build", "system.yaml", "--board=pynq-z1"], options].concat())
}

fn mhz(plan: &Value) -> u64 {
    plan["estimated_max_mhz"].as_u64().unwrap()
}

fn rate(plan: &Value) -> f64 {
    plan["kernels"][0]["jobs_per_second"].as_f64().unwrap()
}

#[test]
fn a_clock_far_beyond_the_estimate_is_refused_with_one_that_is_not() {
    let scratch = project_with("units: 1");
    let refusal = on_pynq(&scratch, &["--clock-mhz=1000", "--json"]).exits(2);
    let refusal = refusal.says("clock-too-fast").says("the control logic of `scale`").json();
    let help = refusal["errors"][0]["help"][1].as_str().unwrap();
    let offered: u64 = help.split([' ', '`']).find_map(|word| word.parse().ok()).unwrap();
    let at = |mhz: u64| on_pynq(&scratch, &[&format!("--clock-mhz={mhz}")]).succeeds();
    let met = at(offered).says(&format!("Highest clock: {offered} MHz (estimate)"));
    assert!(!met.stderr.contains("warning"), "{}", met.stderr);
    at(offered + 10).says("warning[slow-path]");
}

#[test]
fn the_refusal_points_at_the_clock_and_can_be_overridden() {
    let file = "    units: 1\nclock_mhz: 400\n";
    on_pynq(&example("scale", file), &[]).exits(2).says("| clock_mhz: 400");
    let explored = example("scale", file).olympus(&["explore", "system.yaml", "--board=pynq-z1"]);
    explored.exits(2).says("clock-too-fast");
    let ignoring = format!("{file}boards: {{pynq-z1: {{clock_estimate: ignore}}}}\n");
    let plan = on_pynq(&example("scale", &ignoring), &["--json"]).succeeds().json();
    assert!(plan["clock_mhz"] == 400 && mhz(&plan) < 200, "{plan}");
}

#[test]
fn ultraram_is_left_alone_where_block_ram_meets_the_clock_at_the_same_rate() {
    let plan = |rule: &str| {
        let file = format!("clock_estimate: {rule}\nclock_mhz: 330\n");
        build(&example("helmholtz", &file), &["--json"]).succeeds().json()
    };
    let (ignoring, preferring) = (plan("ignore"), plan("prefer"));
    assert!((300..330).contains(&mhz(&ignoring)) && mhz(&preferring) >= 330);
    assert!(ignoring["clock_limited_by"].as_str().unwrap().contains("`t` in uram"));
    assert_eq!(rate(&preferring).round(), rate(&ignoring).round());
}

#[test]
fn only_enforce_gives_up_throughput_for_the_clock() {
    let preferring = build(&example("savgol", ""), &["--json"]).succeeds().says("slow-path").json();
    let enforcing = build(&example("savgol", "clock_estimate: enforce\n"), &["--json"]);
    let enforcing = enforcing.succeeds().json();
    assert!((240..300).contains(&mhz(&preferring)) && mhz(&enforcing) >= 300);
    assert!(rate(&enforcing) < rate(&preferring));

    // Only the slower designs reach this target, and they are better than a refusal.
    let target = format!("clock_estimate: enforce\ntarget: {}\n", 2.0 * rate(&enforcing));
    build(&example("savgol", &target), &[]).succeeds().says("warning[slow-path]");
}

#[test]
fn the_boards_own_clock_is_never_refused() {
    let lines = "    units: 1\n    cores: 1\n    buffer_sets: 40\nrams: [uram]\n";
    let plan = build(&example("helmholtz", lines), &["--json"]).succeeds().says("slow-path").json();
    assert!(mhz(&plan) < 240, "{}", mhz(&plan));
    build(&example("helmholtz", lines), &["--clock-mhz=301"]).exits(2).says("40 buffer sets");
}

#[test]
fn a_core_that_was_made_for_a_slower_clock_sets_the_estimate() {
    let scratch = project_with("report: csynth.xml");
    let report = "<profile><UserAssignments><TopModelName>scale</TopModelName>\
        <TargetClockPeriod>8.00</TargetClockPeriod></UserAssignments>\
        <AreaEstimates><Resources><LUT>33</LUT><FF>53</FF></Resources></AreaEstimates>\
        <PerformanceEstimates><SummaryOfOverallLatency><Worst-caseLatency>66</Worst-caseLatency>\
        </SummaryOfOverallLatency></PerformanceEstimates></profile>";
    scratch.write("csynth.xml", report);
    let plan = build(&scratch, &["--json"]).succeeds().json();
    assert_eq!(mhz(&plan), 125);
    assert!(plan["clock_limited_by"].as_str().unwrap().contains("the core of `scale`"));
}

//! `olympus sim` from end to end. All these tests share two compiled systems.

use olympus_testkit::{Outcome, Scratch, olympus, run, tool};

use crate::scripted::{bytes, project, script, words};

pub const EDGE: &str = "a b a";
pub const SUM: &str =
    "read x0 + read k0, write a0, read a0, write b1 + read x1, write y0, read b1, write z1";

pub fn sim(project: &Scratch, steps: &str, options: &str) -> Outcome {
    let command = format!("sim system.yaml --board u50 -o out --set {} {options}", script(steps));
    project.olympus(&command.split_whitespace().collect::<Vec<_>>())
}

#[test]
fn a_pass_uses_each_buffer_set_twice_and_prints_json_alone() {
    let project = project(EDGE);
    sim(&project, SUM, "--stall 0.5 --seed 7")
        .succeeds()
        .says("4 jobs on 1 unit: equals the bare core");
    let json = sim(&project, SUM, "--json").succeeds().json();
    let kernel = &json["kernels"][0];
    assert_eq!((&json["passed"], &kernel["name"]), (&true.into(), &"s".into()));
    assert_eq!((&kernel["jobs"], &kernel["measured_latency"]), (&4.into(), &11.into()));
    assert!(kernel["cycles"].as_u64() > Some(22) && kernel["predicted_cycles"].as_u64() > Some(22));
    sim(&project, SUM, "--jobs 0").succeeds().says("0 jobs");
}

#[test]
fn files_go_in_and_out_and_are_compared() {
    let project = project(EDGE);
    project.write("k.bin", bytes(&[10, 0]));
    project.write("x.bin", bytes(&[1, 2, 3, -400, 5, 6]));
    project.write("offset.bin", bytes(&[0, 1, 2]));
    project.write("y.bin", bytes(&[24, -372, 40]));
    let files =
        "--input s.k=k.bin --input s.x=x.bin --input s.offset=offset.bin --expect s.y=y.bin";
    sim(&project, SUM, &format!("{files} --output s.z=z.bin")).succeeds().says("y matches y.bin");
    assert_eq!(words(&project.read_bytes("z.bin")), [0, 46, 0, -344 & 0xfff, 0, 74]);

    project.write("y.bin", bytes(&[24, -372, 41]));
    sim(&project, SUM, &format!("{files} --junit report/junit.xml"))
        .exits(1)
        .says("outputs differ")
        .says(
            "`s.y` differs from `y.bin` in job 2, index 0: got 40 (0x0028), expected 41 (0x0029)",
        );
    let query = "concat(//testsuite/@failures, ' ', //testcase[@name='s']/failure/@type)";
    let report = project.path("report/junit.xml");
    run(tool("xmllint").args(["--xpath", query]).arg(report))
        .succeeds()
        .says("1 unexpected-output");
}

#[test]
fn a_false_edge_fails_with_both_arrays_and_the_cycle() {
    let steps = "read x0, write a0, write b0, read a0, write y0";
    let failure = sim(&project(EDGE), steps, "--json")
        .exits(1)
        .says("edge between `a` and `b` is false: word 0 of `a` is read in cycle 3 of job 0");
    assert_eq!(failure.json()["passed"], false);
}

#[test]
fn a_false_edge_is_no_fault_with_sharing_off() {
    let steps = "read x0, write a0, write b0, read a0, write y0";
    sim(&project(EDGE), steps, "--sharing off").succeeds();
}

#[test]
fn kept_state_fails_with_its_register_and_the_fix() {
    sim(&project(EDGE), "calls, write y0", "")
        .exits(1)
        .says("keeps state between calls, in `scripted.calls`")
        .says("declare it `stateful: true`");
}

#[test]
fn a_run_over_max_cycles_fails() {
    sim(&project(EDGE), SUM, "--max-cycles 30").exits(1).says("30 cycles");
}

#[test]
fn waves_show_the_unit_or_else_the_core_that_failed() {
    let project = project(EDGE);
    sim(&project, SUM, "--waves waves/run.vcd").succeeds();
    assert!(project.read("waves/run.vcd").contains("s_axi_control_AWVALID"));
    sim(&project, "write a3", "--waves waves/run.vcd").exits(1);
    let waves = project.read("waves/run.vcd");
    assert!(waves.contains("a_address0") && !waves.contains("s_axi_control"));
}

#[test]
fn waves_are_fst_if_their_name_says_so() {
    let project = project(EDGE);
    sim(&project, "write a3", "--waves core.fst").exits(1);
    // Each block has a type, and a length that counts itself.
    let (file, mut types) = (project.read_bytes("core.fst"), Vec::new());
    let mut rest = &file[..];
    while let [kind, block @ ..] = rest {
        types.push(*kind);
        rest = &block[u64::from_be_bytes(block[..8].try_into().unwrap()) as usize..];
    }
    let (header, changes, geometry, hierarchy) = (0, 8, 3, 6);
    assert_eq!(types, [header, changes, geometry, hierarchy]);
}

#[test]
fn a_missing_verilator_gets_the_command_that_installs_it() {
    let project = project(EDGE);
    let arguments = ["sim", "system.yaml", "--board=u50", "--set=s.script=0"];
    run(olympus().current_dir(project.root()).env("PATH", "").args(arguments))
        .exits(2)
        .says("apt install verilator");
}

#[test]
fn a_core_that_verilator_rejects_gets_its_errors() {
    let project = project(EDGE);
    project.replace("scripted.v", "sum <= total;", "sum <= undeclared;");
    sim(&project, SUM, "").exits(2).says("scripted.v:").says("undeclared");
}

#[test]
fn check_writes_nothing() {
    let project = project(EDGE);
    sim(&project, SUM, "--check").exits(1).says("out of date");
    assert!(!project.path("out").exists());
}

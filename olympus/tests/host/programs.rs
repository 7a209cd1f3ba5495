//! `olympus sim --run`.

use crate::Project;

#[test]
fn python_runs_batches_resident_buffers_and_pieces() {
    let project = Project::new("u50");
    project.sim("--units all --stall 0.3 --run -- python3 batches.py").succeeds().says("all right");
    project
        .shell("mypy --strict --cache-dir \"$OLYMPUS_TOOLS/mypy-cache-host\" out/host/python")
        .succeeds();
}

#[test]
fn python_chains_kernels_on_the_card_without_waiting() {
    let project = Project::new("u50");
    project.scratch.write("system.yaml", project.scratch.read("chains.yaml"));
    project.sim("--units all --stall 0.3 --run -- python3 chains.py").succeeds().says("all right");
}

#[test]
fn the_error_of_a_started_call_is_never_lost() {
    Project::new("u50")
        .sim("--run -- python3 unheard.py")
        .exits(1)
        .says("closing says: TIMEOUT a started call of `increment` failed")
        .says("Error: a started call of `increment` failed");
}

#[test]
fn python_lays_out_structures_as_the_c_compiler_does() {
    let project = Project::new("u50");
    project.shell("PYTHONPATH=out/host/python python3 layout.py >layout.c").succeeds();
    assert!(project.scratch.read("layout.c").contains("offsetof(olympus_plan, cards)"));
    project.shell("gcc -std=c11 -fsyntax-only -Iout/host/include layout.c").succeeds();
}

#[test]
fn processes_share_the_simulator_and_may_be_killed() {
    let report = Project::new("u50").sim("--json --run -- python3 processes.py").succeeds().json();
    assert_eq!(report["openings"], 6);
    assert_eq!(report["passed"], true);
}

#[test]
fn a_stall_reaches_the_program_and_fails_the_simulation() {
    Project::new("u50")
        .sim("--run -- python3 hang.py")
        .exits(1)
        .says("both runs timed out")
        .says("error[system-failed]: `shell_increment_1` made no progress");
}

#[test]
fn a_program_that_fails_is_missing_or_opens_nothing_is_no_pass() {
    let project = Project::new("u50");
    project.sim("--run -- false").exits(1).says("`false` ended with exit status: 1");
    project.sim("--run -- true").exits(1).says("never opened the device");
    project.sim("--run -- ./absent").exits(2).says("cannot run `./absent`");
    project.sim("--run").exits(2);
    project.sim("--run --jobs 3 -- true").exits(2).says("--jobs");
}

//! `olympus sim --run`.

use olympus_sim::system::{BuiltSystem, Options, Units, run_program};
use olympus_testkit::{cache, repository, tool};

use crate::Project;
use crate::built::build;

#[test]
fn python_runs_batches_resident_buffers_and_pieces() {
    let project = Project::new("u50");
    project.sim("--units all --stall 0.3 --run -- python3 batches.py").succeeds().says("all right");
    project
        .shell("mypy --strict --cache-dir \"$OLYMPUS_TOOLS/mypy-cache-host\" out/host/python")
        .succeeds();
}

#[test]
fn python_chains_kernels_on_the_card_and_the_bare_cores_get_that_data() {
    let (Project { scratch, board }, cache) = (Project::new("u50"), cache());
    let built = build(&scratch.path("chains.yaml"), board, scratch.path("chains"));
    let system = BuiltSystem { plan: &built.plan, folder: &built.folder, cache: &cache };
    let options = Options { units: Units::All, stall: 0.3, ..Options::default() };
    let mut program = tool("python3");
    let result = run_program(system, &options, program.arg(scratch.path("chains.py"))).unwrap();
    assert!(result.status.success() && result.cards.iter().all(Result::is_ok), "{result:?}");

    // Only the first of these inputs ever was on the host.
    let chain = result.records.iter().max_by_key(|opening| opening.len()).unwrap();
    for (step, record) in (0..6).zip(chain) {
        let expected = chain[0].inputs[0].iter().map(|value| value.wrapping_add(step));
        assert_eq!(record.inputs[0], expected.collect::<Vec<_>>());
        assert_eq!((record.kernel, record.jobs), (usize::from(step % 2), 50));
    }
}

#[test]
fn a_vector_add_feeds_itself_on_the_card_at_any_length() {
    let project = Project::new("u50");
    project.scratch.copy_from(&repository("examples/vadd"), "");
    project.sim("--units 2 --run -- python3 sums.py").succeeds().says("all right");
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

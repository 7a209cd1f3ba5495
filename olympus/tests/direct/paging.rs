//! Tables behind memory ports that stay in the card's memory.

use super::{Project, words};

#[test]
fn the_core_waits_for_a_table_in_the_cards_memory() {
    let project = Project::new("look_up");
    let (entry, index) =
        (|at: u32| at.wrapping_mul(2_654_435_761) >> 1, |at: u32| at / 2 * 7919 % 100_000);
    project.scratch.write("table.bin", words((0..100_000).map(entry)));
    project.scratch.write("index.bin", words((0..192).map(index)));
    project.scratch.write("y.bin", words((0..192).map(|at| entry(index(at)) + entry(at % 64))));
    let options =
        "--stall=0.2 --input=k.table=table.bin --input=k.index=index.bin --expect=k.y=y.bin";
    project.olympus("sim", options).succeeds();
    project.lint("look_up_k");
}

#[test]
fn each_job_may_bring_its_own_table() {
    let project =
        Project::new("look_up").with("const, length: 100000", "in, length: 70").with("99999", "69");
    project.olympus("sim", "--jobs=4").succeeds();
}

#[test]
fn a_table_that_does_not_fit_is_paged_if_the_core_can_wait() {
    let project = Project::new("look_up").with("length: 100000", "height: 16000000");
    project.olympus("build", "").succeeds().says("table in the card's memory");
    project.scratch.write(
        "cores.v",
        project
            .scratch
            .read("cores.v")
            .replace("ap_start, ap_ce", "ap_start")
            .replace("(ap_ce)", "(1)"),
    );
    project.olympus("build", "").exits(2).says("does not fit").says("the core has no `ap_ce`");
}

//! Programs that follow each other on one card, which nothing resets between them.

use olympus_host::protocol;
use olympus_host::runner::Runner;
use olympus_sim::system::{BuiltSystem, Options, Simulator};
use olympus_testkit::{Scratch, cache, repository, tool};

use crate::built::build;

#[test]
fn no_state_and_no_run_of_one_program_reaches_the_next() {
    let (scratch, cache) = (Scratch::new(), cache());
    let folder = repository("olympus/tests/host/next_program");
    let built = build(&folder.join("system.yaml"), "pynq-z1", scratch.path("out"));
    let system = BuiltSystem { plan: &built.plan, folder: &built.folder, cache: &cache };
    let mut card = Simulator::new(system, &Options { stall: 0.2, ..Options::default() }).unwrap();
    let driver = Runner::compile(&built.plan, &cache).unwrap();

    for step in ["count", "die_in_a_stream", "count", "age", "refused"] {
        let mut program = tool("python3");
        program.arg(folder.join("programs.py")).arg(step);
        program.env("PYTHONPATH", built.folder.join("host/python"));
        program.env("OLYMPUS_LIBRARY", driver.library());
        let status = protocol::serve(&mut program, |request| card.answer(request)).unwrap();
        card.verdict().unwrap();
        assert!(status.success(), "`{step}` ended with {status}");
    }
}

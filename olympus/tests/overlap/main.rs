//! Cores that start a call before the last is done.

mod faults;
mod planning;
mod speed;

use olympus_testkit::pipelined::Pipelined;
use olympus_testkit::{Outcome, Scratch};

fn project(core: &Pipelined) -> Scratch {
    let scratch = Scratch::new();
    core.write(&scratch);
    scratch
}

/// Runs `command` on the project for the U50, with more `options`.
fn olympus(scratch: &Scratch, command: &str, options: &[&str]) -> Outcome {
    scratch.olympus(&[&[command, "system.yaml", "--board=u50", "-o", "out"], options].concat())
}

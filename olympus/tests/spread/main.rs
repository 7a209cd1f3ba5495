//! Where a call runs: the tuner in Python, and the jobs that `olympus hq` writes.

mod hyperqueue;

use olympus_testkit::{Scratch, repository};

/// The scale example, beside this folder's scripts.
fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/scale"), "");
    scratch.copy_from(&repository("olympus/tests/spread"), "");
    scratch
}

#[test]
fn python_tunes_with_and_without_a_device() {
    let command = ["sim", "system.yaml", "--board=u50", "--run", "--", "python3", "tuning.py"];
    project().olympus(&command).succeeds().says("all cases passed");
}

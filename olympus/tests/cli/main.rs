//! The `olympus` command, as a user or a CI job meets it.

mod capacity;
mod clock;
mod fitting;
mod folder;
mod goals;
mod review;
mod second_clock;
mod streams;
mod vivado;

use olympus_testkit::{Outcome, Scratch, repository};

/// A copy of the smallest example.
fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/scale"), ".");
    scratch
}

/// The same, with one more line in its kernel.
fn project_with(line: &str) -> Scratch {
    let scratch = project();
    scratch.replace("system.yaml", "    arrays:", &format!("    {line}\n    arrays:"));
    scratch
}

fn build(scratch: &Scratch, options: &[&str]) -> Outcome {
    scratch.olympus(&[&["build", "system.yaml", "--board=u50"], options].concat())
}

//! Systems on several FPGAs, and the protection of their links and buffers.

mod cards;
mod parts;
mod planning;
mod records;
mod security;
mod simulation;

use olympus_testkit::{Outcome, Scratch, repository};

/// A folder of the repository, beside the programs that the tests run.
fn with_programs(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    for folder in [folder, "olympus/tests/cluster/programs", "olympus/tests/host/programs"] {
        scratch.copy_from(&repository(folder), "");
    }
    scratch
}

fn example() -> Scratch {
    with_programs("examples/cluster")
}

/// A file of `systems/`, with the cores of the pipelines' tests.
fn small_system(name: &str) -> Scratch {
    let scratch = with_programs("olympus/tests/streams/graphs");
    let file = repository("olympus/tests/cluster/systems").join(name);
    scratch.write("system.yaml", std::fs::read(file).unwrap());
    scratch
}

/// Runs a command, whose words are split at spaces, on `system.yaml`.
fn on_board(scratch: &Scratch, command: &str, board: &str, words: &str) -> Outcome {
    let fixed = [command, "system.yaml", "--board", board, "-o", "out"];
    scratch.olympus(&fixed.into_iter().chain(words.split_whitespace()).collect::<Vec<_>>())
}

fn olympus(scratch: &Scratch, command: &str, words: &str) -> Outcome {
    on_board(scratch, command, "cloudfpga", words)
}

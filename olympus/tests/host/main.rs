//! Host programs as users write them, against the Verilated system and stand-ins for platforms.

#[path = "../support/built.rs"]
mod built;
mod cloudfpga;
mod next_program;
mod programs;
mod tops;
mod xrt;

use olympus_testkit::{Outcome, Scratch, olympus, repository, run, tool};

const COMPILE: &str = "ccache g++ -std=c++17 -Wall -Wextra -Werror -Iout/host/include -Iout/host/src -Iout/host/backends";
const LINK_DRIVER: &str = "-Lout/host/build -Wl,-rpath,out/host/build -lshell_host";

/// The system of `tests/shell`, built for one board into `out`, beside this folder's programs.
struct Project {
    scratch: Scratch,
    board: &'static str,
}

impl Project {
    fn new(board: &'static str) -> Self {
        let scratch = Scratch::new();
        scratch.copy_from(&repository("olympus/tests/host/programs"), "");
        for file in ["system.yaml", "increment.v"] {
            let source = repository("olympus/tests/shell").join(file);
            scratch.write(file, std::fs::read(source).unwrap());
        }
        scratch.olympus(&["build", "system.yaml", "--board", board, "-o", "out"]).succeeds();
        Self { scratch, board }
    }

    /// Runs `olympus sim` with more words, which are split at spaces.
    fn sim(&self, words: &str) -> Outcome {
        let mut command = olympus();
        command.args(["sim", "system.yaml", "--board", self.board, "-o", "out"]);
        run(command.current_dir(self.scratch.root()).args(words.split_whitespace()))
    }

    fn shell(&self, line: &str) -> Outcome {
        run(tool("sh").current_dir(self.scratch.root()).args(["-c", line]))
    }

    /// Builds the driver and the example with the shipped Makefile.
    fn make(&self) -> Outcome {
        self.shell("make -C out/host CXX='ccache g++' CXXFLAGS=-O0 build/example").succeeds()
    }
}

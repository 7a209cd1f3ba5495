//! Arrays that stay in the card's memory, and lengths that are known only at run time.

mod bursts;
mod examples;
mod messages;
mod paging;
mod streams;

use olympus_testkit::{Outcome, Scratch, repository, run, tool};

/// A system file among its cores and programs.
struct Project {
    scratch: Scratch,
    board: &'static str,
}

impl Project {
    /// One of the systems in `files/`.
    fn new(name: &str) -> Self {
        let project = Self::copy_of("olympus/tests/direct/files");
        project.scratch.write("system.yaml", project.scratch.read(&format!("{name}.yaml")));
        project
    }

    fn example(name: &str) -> Self {
        Self::copy_of(&format!("examples/{name}"))
    }

    fn copy_of(folder: &str) -> Self {
        let scratch = Scratch::new();
        scratch.copy_from(&repository(folder), "");
        Self { scratch, board: "u50" }
    }

    fn on(self, board: &'static str) -> Self {
        Self { board, ..self }
    }

    /// With `old` replaced by `new` in the system file.
    fn with(self, old: &str, new: &str) -> Self {
        self.scratch.replace("system.yaml", old, new);
        self
    }

    /// `words` are split at spaces.
    #[track_caller]
    fn olympus(&self, command: &str, words: &str) -> Outcome {
        let first = [command, "system.yaml", "--board", self.board, "-o", "out"];
        self.scratch.olympus(&Vec::from_iter(first.into_iter().chain(words.split_whitespace())))
    }

    /// Checks that Verilator is silent about `top`, and that Icarus accepts it.
    fn lint(&self, top: &str) {
        let files = self.scratch.read("out/rtl/files.f");
        let read = |name, options: &str| {
            let words = options.split(' ').chain([top]).chain(files.lines());
            run(tool(name).args(words).current_dir(self.scratch.path("out/rtl"))).succeeds()
        };
        assert_eq!(
            read("verilator", "cores/waivers.vlt --lint-only -Wall --top-module").stderr,
            ""
        );
        read("iverilog", "-g2005 -t null -s");
    }
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

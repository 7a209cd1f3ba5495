//! Follows a guide as a reader would, block by block.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use olympus_testkit::{Scratch, olympus, repository, run, tool};

use crate::markdown::{Block, Page};

/// Does what `guide` says, in a folder that holds a copy of `examples/`.
pub fn follow(guide: &str) {
    let mut reader = Reader::new();
    for block in Page::parse(guide).blocks {
        if let Some(path) = named_after("Save this as", &block) {
            reader.save(path, &block.text);
        } else if let Some(path) = named_after("This is from", &block) {
            assert_quotes(&block, &reader.read(path));
        } else if block.language == "sh" {
            reader.execute(&block);
        } else if block.language == "text" {
            assert_quotes(&block, &reader.output);
        }
    }
}

/// The path in an introduction that ends with ``{words} `PATH`:``.
fn named_after<'a>(words: &str, block: &'a Block) -> Option<&'a str> {
    let (before, path) = block.introduction.strip_suffix("`:")?.rsplit_once(" `")?;
    before.ends_with(words).then_some(path)
}

struct Reader {
    scratch: Scratch,
    /// Where the last block of commands ended, so that a `cd` lasts.
    folder: PathBuf,
    /// What that block printed, on both streams.
    output: String,
}

impl Reader {
    fn new() -> Self {
        let scratch = Scratch::new();
        copy_sources(&repository("examples"), &scratch.path("checkout/examples"));
        Self { folder: scratch.path("checkout"), scratch, output: String::new() }
    }

    fn save(&self, path: &str, text: &str) {
        let file = self.folder.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        let text = fs::read_to_string(self.folder.join(path));
        text.unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    fn execute(&mut self, block: &Block) {
        let tested = Path::new(olympus().get_program()).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([tested].into_iter().chain(env::split_paths(&inherited)));
        let script = format!("exec 2>&1\n{}printf %s \"$PWD\" > \"$LAST_FOLDER\"", block.text);
        let outcome = run(tool("bash")
            .args(["-e", "-o", "pipefail", "-c", &script])
            .current_dir(&self.folder)
            .env("PATH", path.unwrap())
            .env("LAST_FOLDER", self.scratch.path("last-folder")));
        let (line, output) = (block.line, outcome.stdout);
        assert!(outcome.code == Some(0), "the commands at line {line} failed:\n{output}");
        self.folder = self.scratch.read("last-folder").into();
        self.output = output;
    }
}

/// Copies a folder without what builds have left in it, which would change a guide's output.
fn copy_sources(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (source, name) = (entry.path(), entry.file_name());
        if source.is_file() {
            fs::copy(source, to.join(name)).unwrap();
        } else if name != "build" && name != "target" {
            copy_sources(&source, &to.join(name));
        }
    }
}

/// Asserts that the lines of `block` are consecutive lines of `actual`. A line `...` skips any
/// number. Blank lines and the width of spaces do not count.
fn assert_quotes(block: &Block, actual: &str) {
    let (quoted, lines) = (squeezed(&block.text), squeezed(actual));
    let mut rest = lines.as_slice();
    for passage in quoted.split(|line| line == "...").filter(|passage| !passage.is_empty()) {
        let Some(start) = rest.windows(passage.len()).position(|lines| lines == passage) else {
            let (line, passage) = (block.line, passage.join("\n"));
            panic!("the block at line {line} quotes\n{passage}\n\nwhich is not in\n{actual}");
        };
        rest = &rest[start + passage.len()..];
    }
}

fn squeezed(text: &str) -> Vec<String> {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect()
}

#[test]
#[should_panic(expected = "the commands at line 1 failed")]
fn a_command_that_fails_is_found() {
    follow("```sh\nfalse | cat\ntrue\n```");
}

#[test]
#[should_panic(expected = "the block at line 4 quotes")]
fn output_that_is_misquoted_is_found() {
    follow("```sh\nseq 3\n```\n```text\n1\n3\n```");
}

#[test]
#[should_panic(expected = "the block at line 6 quotes")]
fn a_file_that_is_misquoted_is_found() {
    follow(
        "Save this as `a.v`:\n```verilog\nwire a;\n```\nThis is from `a.v`:\n```verilog\nreg a;\n```",
    );
}

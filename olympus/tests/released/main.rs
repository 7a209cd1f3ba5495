//! The files and programs of earlier releases, which must keep working. See `README.md`.

mod folder;
mod memories;
mod programs;
mod scripts;
mod systems;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use olympus_testkit::{Outcome, Scratch, cache, olympus, repository, run};
use serde_json::Value;

/// A copy of all frozen files, with one folder of them as the working folder.
struct Project {
    scratch: Scratch,
    folder: &'static str,
}

impl Project {
    fn new(folder: &'static str) -> Self {
        let scratch = Scratch::new();
        scratch.copy_from(&repository("olympus/tests/released"), "");
        Self { scratch, folder }
    }

    fn place(&self, path: &str) -> String {
        format!("{}/{path}", self.folder)
    }

    fn path(&self, path: &str) -> std::path::PathBuf {
        self.scratch.path(&self.place(path))
    }

    #[track_caller]
    fn read(&self, path: &str) -> String {
        self.scratch.read(&self.place(path))
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.scratch.write(&self.place(path), contents);
    }

    #[track_caller]
    fn replace(&self, path: &str, old: &str, new: &str) {
        self.scratch.replace(&self.place(path), old, new);
    }

    #[track_caller]
    fn olympus(&self, line: &str) -> Outcome {
        let mut command = olympus();
        command.current_dir(self.path("")).env("OLYMPUS_CACHE", cache());
        run(command.args(line.split_whitespace()))
    }

    /// What a command that succeeds prints with `--json`.
    #[track_caller]
    fn json(&self, line: &str) -> Value {
        let printed = self.olympus(&format!("{line} --json")).succeeds().json();
        assert_eq!(printed["format"], 1, "{line}");
        printed
    }

    /// The text of each file below a folder, by its path there.
    fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let (root, mut files) = (self.path(folder), BTreeMap::new());
        let mut pending = vec![root.clone()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let name = path.strip_prefix(&root).map(Path::display).unwrap().to_string();
                files.insert(name, fs::read_to_string(path).unwrap());
            }
        }
        files
    }

    #[track_caller]
    fn has_files(&self, folder: &str, names: &str) {
        for name in names.split_whitespace() {
            assert!(self.path(folder).join(name).is_file(), "`{folder}` has no `{name}`");
        }
    }
}

/// Asserts that `actual` equals `expected`, but for further keys, which a release may add.
#[track_caller]
fn holds(actual: &Value, expected: Value) {
    assert!(covers(actual, &expected), "expected {expected}\nin {actual}");
}

fn covers(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, wanted)| actual.get(key).is_some_and(|found| covers(found, wanted))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| covers(a, e))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        _ => actual == expected,
    }
}

/// Asserts that some entry of `list` holds `expected`.
#[track_caller]
fn lists(list: &Value, expected: Value) {
    assert!(each(list).any(|entry| covers(entry, &expected)), "expected {expected}\nin {list}");
}

#[track_caller]
fn each(list: &Value) -> std::slice::Iter<'_, Value> {
    list.as_array().expect("a list").iter()
}

#[track_caller]
fn named<'v>(list: &'v Value, name: &str) -> &'v Value {
    match each(list).find(|entry| entry["name"] == name) {
        Some(entry) => entry,
        None => panic!("no `{name}` in {list}"),
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

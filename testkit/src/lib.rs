//! What the tests of every crate share: outside tools, scratch folders and the `olympus` command.
//!
//! Every function panics when it cannot do its job, which fails the test that called it.

pub mod detection;
pub mod hostile;
mod outcome;
pub mod pipelined;
mod scratch;
pub mod synthetic;
mod tools;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use outcome::{Outcome, run};
pub use scratch::Scratch;
pub use tools::{cuda_headers, ipxact_schema, litex_make, olympus, optional_tool, tool};

/// `path`, given relative to the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("a workspace member");
    root.join(path)
}

/// Where compiled models and other slow results are kept: `$OLYMPUS_CACHE`, or `target/cache`.
pub fn cache() -> PathBuf {
    std::env::var_os("OLYMPUS_CACHE").map_or_else(|| repository("target/cache"), PathBuf::from)
}

/// Third-party material that may lie beside the repository. Says so when it does not.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = repository("../shared").join(path);
    if !found.exists() {
        report_not_run(&format!("../shared/{path} is absent"));
        return None;
    }
    Some(found)
}

/// Writes past the test runner's capture, which would hide the note of a test that passes.
pub fn report_not_run(reason: &str) {
    let thread = std::thread::current();
    let note = format!("not checked in {}: {reason}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(note.as_bytes()).expect("standard error is open");
}

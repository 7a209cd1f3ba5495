//! The `olympus` command, which knows only the library's public interface.

mod cli;

use std::process::ExitCode;

/// `scan` and the planner make many small objects, on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run(std::env::args_os().collect())
}

//! The examples: their RTL alone, and the systems that `olympus` makes of them.

mod floating_point;
mod lint;
mod output;
mod saving;
mod stages;
mod systems;

use std::path::PathBuf;

use olympus_ir::system::CoreSpec;
use olympus_testkit::repository;

fn system_file(example: &str) -> PathBuf {
    repository(&format!("examples/{example}/system.yaml"))
}

/// The one kernel of an example.
fn kernel(example: &str) -> CoreSpec {
    olympus_read::system(&system_file(example), "u50").unwrap().0.kernels[0].cores()[0].clone()
}

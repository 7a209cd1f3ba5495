//! A plan with its folder, for tests that drive the simulator themselves.

use std::path::{Path, PathBuf};

use olympus_ir::plan::Plan;
use olympus_planner::Options;

pub struct Built {
    pub plan: Plan,
    pub folder: PathBuf,
}

pub fn build(system: &Path, board: &str, folder: PathBuf) -> Built {
    let (system, _) = olympus_read::system(system, board).unwrap();
    let (board, options) =
        (olympus_platforms::board(board).unwrap(), Options { clock_mhz: None, sharing: true });
    let plan = olympus_planner::plan(&system, &board, options).unwrap();
    olympus_folder::write(&folder, &olympus_emit::files(&plan), false).unwrap();
    Built { plan, folder }
}

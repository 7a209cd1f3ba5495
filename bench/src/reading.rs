//! Reads a system file as `olympus build` does.

use std::path::Path;

use olympus_ir::system::System;
use olympus_read::Site;
use olympus_schema::marks::Gaps;

/// Networks are folded for the `board`, and large tensor programs are tiled for it.
pub fn read_for(file: &Path, board: &str) -> System {
    let board = olympus_platforms::board(board).expect("a known board");
    let draft = olympus_read::draft_at(file, Site { board: &board, clock_mhz: None }, Gaps::None);
    draft.unwrap_or_else(|errors| panic!("{errors}")).system
}

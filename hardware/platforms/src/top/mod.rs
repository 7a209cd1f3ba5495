//! What the shells share that take one top module: their own ports around a [`fabric`] of units.

pub mod bundle;
pub mod component;
pub mod fabric;
mod merge;
pub mod plain;

use olympus_ir::Resources;
use olympus_ir::board::Board;

/// `board` with the cost of the fabric, and of the shell's `own` logic beside that.
pub fn charged(board: Board, own: Resources) -> Board {
    let (fixed, per_master) = fabric::cost(&board.memories[0]);
    Board {
        fixed_cost: board.fixed_cost + board.cells(fixed + own),
        cost_per_master: board.cost_per_master + board.cells(per_master),
        ..board
    }
}

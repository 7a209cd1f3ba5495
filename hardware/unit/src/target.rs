//! What every design of a kernel is made for.

use olympus_ir::board::Board;
use olympus_ir::system::{Clocks, Goal};

#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The system's name, with which those of its modules begin.
    pub system: &'a str,
    pub goal: &'a Goal,
    pub board: &'a Board,
    pub clocks: Clocks,
    /// The shares of its clock that a design should be estimated to reach, from the most welcome down.
    pub wanted_shares: &'a [f64],
    /// Whether arrays may share RAM blocks.
    pub sharing: bool,
}

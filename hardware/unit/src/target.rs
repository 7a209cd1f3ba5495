//! What every design of a system is made for.

use olympus_ir::board::Board;
use olympus_ir::system::Goal;

#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The system's name, with which those of its modules begin.
    pub system: &'a str,
    pub goal: &'a Goal,
    pub board: &'a Board,
    pub clock_mhz: f64,
    /// The clocks that a design should be estimated to reach, from the most welcome down.
    pub wanted_mhz: &'a [f64],
    /// Whether arrays may share RAM blocks.
    pub sharing: bool,
}

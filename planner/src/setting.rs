//! The board and the clock that a system is planned for.

use olympus_ir::Diagnostic;
use olympus_ir::board::Board;
use olympus_ir::system::{Interface, System};
use olympus_unit::Target;

use super::second_clock;

/// What the command line may decide.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// In place of the system's clock, or the board's.
    pub clock_mhz: Option<f64>,
    /// Whether arrays may share RAM blocks.
    pub sharing: bool,
}

#[derive(Clone, Debug)]
pub struct Setting {
    /// With the logic of the shell's top module among its costs.
    pub board: Board,
    pub clock_mhz: f64,
    /// As in `Target`.
    pub wanted_shares: Vec<f64>,
    pub sharing: bool,
}

impl Setting {
    pub fn new(system: &System, board: &Board, options: Options) -> Result<Self, Diagnostic> {
        let asked = options.clock_mhz.or(system.clock_mhz).unwrap_or(board.clock_mhz);
        let platform = olympus_platforms::of(board);
        let clock_mhz = platform.clock_mhz(asked, options.clock_mhz.is_some())?;
        second_clock::check(system, board, clock_mhz)?;
        let board = platform.charged(board.clone());
        Ok(Self { board, clock_mhz, wanted_shares: Vec::new(), sharing: options.sharing })
    }

    pub fn target<'a, K>(&'a self, system: &'a System<K>, kernel: &Interface) -> Target<'a> {
        let Self { board, clock_mhz, wanted_shares, sharing } = self;
        Target {
            system: &system.name,
            goal: &system.goal,
            board,
            clocks: kernel.pins.clocks(*clock_mhz),
            wanted_shares,
            sharing: *sharing,
        }
    }
}

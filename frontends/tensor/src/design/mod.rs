//! Cores for a program: how far each loop is unrolled, the banks of each array, and when each step
//! runs. Nothing in a core ever waits, so all its times are known exactly.

mod assemble;
mod banks;
mod copies;
mod cost;
mod datapath;
mod lag;
mod offers;
mod schedule;
mod search;
mod tiles;
mod unroll;

pub use self::datapath::{Datapath, Node, Operation, Term};
pub use self::offers::offers;
pub use self::schedule::{READ_ISSUE, Schedule};
pub use self::tiles::{Channel, Cut, Pass, Reach, Room, Tiled, Window, tiled, untiled_bytes};
pub use self::unroll::{MOST_LANES, Unroll};
use crate::format::Format;
use crate::program::{Access, Program};
use olympus_ip_library::figures::arithmetic::Dot;

#[derive(Clone, Debug)]
pub struct Design {
    pub program: Program,
    pub format: Format,
    /// For each step.
    pub stages: Vec<Stage>,
    /// For each axis of each array, the banks among which its positions are dealt in turn.
    pub banks: Vec<Vec<u64>>,
    pub engine: Option<Engine>,
    pub schedule: Schedule,
}

/// A step as hardware.
#[derive(Clone, Debug)]
pub struct Stage {
    pub unroll: Unroll,
    pub path: Datapath,
}

/// Dot products that the steps use one after another, in place of their own.
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    pub outputs: u64,
    pub dot: Dot,
}

impl Design {
    /// Every read of `array`, with its step and its place among that step's.
    pub fn reads_of(&self, array: usize) -> impl Iterator<Item = (usize, usize, &Access)> {
        let all = self.stages.iter().enumerate().flat_map(|(step, stage)| {
            stage.path.reads.iter().enumerate().map(move |(place, read)| (step, place, read))
        });
        all.filter(move |(.., read)| read.array == array)
    }
}

//! Every decision about a system. Emitters and the simulator read it and decide nothing.

mod bus;
mod clock;
pub mod cluster;

mod kernel;
mod saving;
pub mod shell;

pub mod totals;
mod unit;

pub use bus::{BusInterface, BusKind, BusSignal};
pub use clock::{ClockLimit, SECOND_CLOCK, SecondClock};
pub use kernel::{Pipeline, SizedKernel};

pub use unit::{Master, Memories, Timing, Transfer, UnitDesign, Wait};

use crate::board::Board;
use crate::system::System;
use crate::{Resource, Resources};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub system: System<SizedKernel>,
    pub board: Board,
    pub clock_mhz: f64,
    /// Of the logic around the cores, if the board's fabric has a delay model.
    #[serde(default)]
    pub slowest_path: Option<ClockLimit>,
    #[serde(default)]
    pub second_clock: Option<SecondClock>,
    /// Whether arrays may share RAM blocks.
    pub sharing: bool,
    /// A hash of all that hardware and driver must agree on; units report it in their status.
    pub id: u32,
    /// The planner proved that no choice among its candidates is faster by more than this share;
    /// for a plan that meets a target, that none which does is smaller by more.
    pub gap: f64,
    /// In the order of `system.kernels`.
    pub kernels: Vec<KernelPlan>,
    /// `None` where the vendor's linker takes the units one by one.
    pub top: Option<shell::ShellTop>,
    pub scope: cluster::Scope,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelPlan {
    /// At least one, each used by at least one unit.
    pub designs: Vec<UnitDesign>,
    pub units: Vec<Unit>,
    /// Predicted, for all units together, with the data already on the card.
    pub jobs_per_second: f64,
    pub limited_by: Limit,
}

impl KernelPlan {
    /// In all units together.
    pub fn cores(&self) -> u32 {
        self.units.iter().map(|unit| self.designs[unit.design].cores).sum()
    }
}

/// One instance of a design on the card.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    /// Its place in `KernelPlan::designs`.
    pub design: usize,
    /// The linker's name for it: `<top>_1`, `<top>_2` and so on, unless those are too long.
    pub instance: String,
    pub slr: usize,
    /// Where each of the design's masters leads.
    pub channels: Vec<Channel>,
    /// Predicted; the driver splits a batch in this proportion.
    pub jobs_per_second: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Channel {
    /// Its place in `Board::memories`.
    pub memory: usize,
    pub index: u32,
}

/// What keeps a kernel from being faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Resource(Resource),
    Bandwidth,
    Ports,
    /// The user fixed the counts, or declared the core stateful.
    Pinned,
    /// The target is met, and the system is the smallest found that meets it.
    Target,
    /// Data is streamed from the host, and the link is full.
    HostLink,
    /// The wires between SLRs.
    Crossings,
    /// More units would share channels that cannot hold a job of each.
    Capacity,
    /// A line between the nodes of a cluster.
    Network,
}

impl Limit {
    /// The value of `limited_by` in the JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Resource(resource) => resource.key(),
            Self::Bandwidth => "bandwidth",
            Self::Ports => "ports",
            Self::Pinned => "pinned",
            Self::Target => "target",
            Self::HostLink => "host_link",
            Self::Crossings => "crossings",
            Self::Capacity => "capacity",
            Self::Network => "network",
        }
    }

    /// What follows "limited by".
    pub fn description(self) -> &'static str {
        match self {
            Self::Resource(resource) => resource.key(),
            Self::Bandwidth => "memory bandwidth",
            Self::Ports => "the board's AXI ports",
            Self::Pinned => "the counts pinned in the system file",
            Self::Target => "the target, which it meets",
            Self::HostLink => "the link to the host",
            Self::Crossings => "the wires between SLRs",
            Self::Capacity => "the size of the memory channels",
            Self::Network => "a line between the nodes",
        }
    }
}

impl Plan {
    /// Whether it is proved that no choice among the planner's candidates is faster.
    pub fn is_optimal(&self) -> bool {
        self.gap == 0.0
    }

    /// The plan with the heights that the kernel at `place` has for `scalars`; see `system::Length`.
    pub fn sized_for(
        mut self,
        place: usize,
        scalars: &[Vec<u8>],
    ) -> Result<Self, crate::Diagnostic> {
        let SizedKernel::Core(spec) = &mut self.system.kernels[place] else { return Ok(self) };
        spec.interface = spec.interface.sized_for(scalars)?;
        for design in &mut self.kernels[place].designs {
            for (buffer, transfer) in spec.host_buffers().iter().zip(&mut design.transfers) {
                if spec.length_of(&buffer.name).is_some() {
                    transfer.job_bytes = crate::Bytes(buffer.job_bytes());
                }
            }
        }
        Ok(self)
    }

    /// Each kernel beside its plan.
    pub fn kernels(&self) -> impl Iterator<Item = (&SizedKernel, &KernelPlan)> {
        self.system.kernels.iter().zip(&self.kernels)
    }

    /// Each design beside its kernel.
    pub fn designs(&self) -> impl Iterator<Item = (&SizedKernel, &UnitDesign)> {
        self.kernels().flat_map(|(kernel, plan)| plan.designs.iter().map(move |d| (kernel, d)))
    }

    /// What the units in `slr` take, with the interconnect behind their masters.
    pub fn used_in(&self, slr: usize) -> Resources {
        let per_kernel = self.kernels.iter().flat_map(|kernel| {
            let units = kernel.units.iter().filter(|unit| unit.slr == slr);
            units.map(|unit| kernel.designs[unit.design].cost_on(&self.board))
        });
        per_kernel.chain((slr == 0).then_some(self.board.fixed_cost)).sum()
    }

    /// Whether the plan was chosen for its size, among those that meet the targets.
    pub fn meets_target(&self) -> bool {
        self.kernels.iter().all(|kernel| kernel.limited_by == Limit::Target)
    }

    pub fn used(&self) -> Resources {
        (0..self.board.slrs.len()).map(|slr| self.used_in(slr)).sum()
    }
}

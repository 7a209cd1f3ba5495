//! The planner's question, free of cores, boards and files.

use std::ops::Range;

use olympus_ir::{Resource, Resources};

/// Rates and areas that differ by less than this share are equal.
pub const TOLERANCE: f64 = 1e-5;
/// Keeps a rate that is a whole multiple of a unit's from being rounded up to one more unit.
pub const ROUNDING: f64 = 1e-9;

/// The boundaries between two SLRs.
pub fn between(a: usize, b: usize) -> Range<usize> {
    a.min(b)..a.max(b)
}

#[derive(Clone, Debug)]
pub struct Problem {
    /// What may be used of each SLR.
    pub budgets: Vec<Resources>,
    /// How many AXI masters there may be in all.
    pub masters: u32,
    pub memories: Vec<Memory>,
    pub kernels: Vec<Demand>,
    /// The wires that masters may use between two neighbouring SLRs.
    pub crossing_wires: u64,
    /// The rate beyond which only area counts.
    pub enough: Option<f64>,
    /// The share of throughput, or of area once the rate is enough, that each design of a kernel
    /// beyond its first must earn.
    pub design_price: f64,
}

/// Equal channels. Bandwidths are in bytes a second.
#[derive(Clone, Debug)]
pub struct Memory {
    pub slr_of_channel: Vec<usize>,
    pub channel_bandwidth: f64,
    /// No more than all channels together have.
    pub total_bandwidth: f64,
}

/// One kernel.
#[derive(Clone, Debug)]
pub struct Demand {
    pub candidates: Vec<Candidate>,
    /// The exact number of units, if it is fixed.
    pub units: Option<u32>,
    /// The SLR of every unit, if it is fixed.
    pub slr: Option<usize>,
}

/// One way to build a unit.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The caller's number for it.
    pub id: usize,
    pub cores: u32,
    pub cost: Resources,
    /// Jobs a second, with its channels to itself.
    pub rate: f64,
    /// Its place in `Problem::memories`.
    pub memory: usize,
    /// What each of its masters moves for one job. There is at least one.
    pub master_bytes: Vec<f64>,
    /// Of each master.
    pub master_wires: u64,
}

/// One unit of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub kernel: usize,
    /// Its place in that kernel's `Demand::candidates`.
    pub candidate: usize,
    pub slr: usize,
}

impl Problem {
    pub fn candidate(&self, choice: &Choice) -> &Candidate {
        &self.kernels[choice.kernel].candidates[choice.candidate]
    }

    pub fn is_enough(&self, rate: f64) -> bool {
        self.enough.is_some_and(|enough| rate >= enough * (1.0 - ROUNDING))
    }

    /// The part of `rate` that is worth having.
    pub fn useful(&self, rate: f64) -> f64 {
        self.enough.map_or(rate, |enough| enough.min(rate))
    }

    /// The boundaries between `slr` and the nearest channel of `memory`.
    /// Boundary `b` lies between the SLRs `b` and `b + 1`.
    pub fn boundaries_crossed(&self, memory: usize, slr: usize) -> Range<usize> {
        let attached = self.memories[memory].slr_of_channel.iter();
        let nearest = attached.min_by_key(|other| other.abs_diff(slr)).expect("a channel");
        between(slr, *nearest)
    }

    /// The budgets of all SLRs together.
    pub fn total(&self) -> Resources {
        self.budgets.iter().copied().sum()
    }

    /// The highest rate that every kernel can reach with one unit, whether or not that fits.
    pub fn unit_rate(&self) -> f64 {
        let fastest =
            |demand: &Demand| demand.candidates.iter().map(|c| c.rate).fold(0.0, f64::max);
        self.kernels.iter().map(fastest).fold(f64::MAX, f64::min)
    }

    /// The SLRs that a kernel's units may go into.
    pub fn slrs_for(&self, demand: &Demand) -> Range<usize> {
        demand.slr.map_or(0..self.budgets.len(), |slr| slr..slr + 1)
    }

    /// Prices by which a unit costs its area: the sum of its shares of each resource.
    pub fn area_prices(&self) -> Prices {
        let total = self.total();
        let resources = Resources::from_fn(|resource| 1.0 / total[resource].max(1) as f64);
        Prices { resources, master: 0.0 }
    }
}

impl Candidate {
    pub fn masters(&self) -> u32 {
        self.master_bytes.len() as u32
    }

    pub fn wires(&self) -> u64 {
        self.master_wires * u64::from(self.masters())
    }

    pub fn bytes_per_job(&self) -> f64 {
        self.master_bytes.iter().sum()
    }

    /// How many of it `budget` holds.
    pub fn copies_in(&self, budget: &Resources) -> u64 {
        let each = Resource::ALL.iter().filter_map(|&r| budget[r].checked_div(self.cost[r]));
        each.min().unwrap_or(u64::MAX)
    }
}

/// What one of each resource, and one master, is worth.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    pub resources: Resources<f64>,
    pub master: f64,
}

impl Prices {
    pub fn of(&self, candidate: &Candidate) -> f64 {
        let (price, cost) = (&self.resources, &candidate.cost);
        price.lut * cost.lut as f64
            + price.ff * cost.ff as f64
            + price.dsp * cost.dsp as f64
            + price.bram18 * cost.bram18 as f64
            + price.uram * cost.uram as f64
            + self.master * f64::from(candidate.masters())
    }
}

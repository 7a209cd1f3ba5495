//! What the user asks of the planner.

use crate::Span;
use crate::memory::RamKind;
use serde::{Deserialize, Serialize};

/// What holds for the whole system.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Goal {
    /// For a kernel of weight 1. With a target, the smallest system that meets it is wanted.
    pub target: Option<Rate>,
    /// Where the file says that every job's data comes from the host and goes back.
    pub streamed: Option<Span>,
    /// The most LUT levels of multiplexers between a core's port and a RAM.
    pub max_mux_levels: Option<Pinned>,
    /// The kinds of RAM that may hold arrays, if not all.
    pub rams: Option<Pinned<Vec<RamKind>>>,
    /// Where the file sets the clock.
    #[serde(default)]
    pub clock: Option<Span>,
    #[serde(default)]
    pub clock_estimate: ClockRule,
}

/// What follows from the estimate of a design's highest clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClockRule {
    /// A design below the clock is chosen only if it does more jobs in a cycle.
    #[default]
    Prefer,
    /// No design below the clock is chosen while another will do.
    Enforce,
    /// It neither steers the planner nor refuses a plan.
    Ignore,
}

/// Decisions about one kernel that the user has taken out of the planner's hands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlannerPins {
    pub units: Option<Pinned>,
    /// For each unit.
    pub cores: Option<Pinned>,
    /// For each unit.
    pub buffer_sets: Option<Pinned>,
    pub slr: Option<Pinned>,
    /// Its jobs for each one of a kernel without a weight.
    pub weight: Option<f64>,
    /// Its arrays lie on the card without padding, and the driver packs them.
    pub dense: bool,
    /// In place of the system's target times the weight.
    pub target: Option<Rate>,
    /// The fastest clock that its units can take.
    #[serde(default)]
    pub clock_mhz: Option<Pinned<f64>>,
}

impl PlannerPins {
    /// In a system whose clock is `bus_mhz`.
    pub fn clocks(&self, bus_mhz: f64) -> Clocks {
        let unit_mhz = self.clock_mhz.as_ref().map_or(bus_mhz, |own| own.value.min(bus_mhz));
        Clocks { bus_mhz, unit_mhz }
    }
}

/// The clock of a unit's ports, and that of its logic, which is no faster.
#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    pub bus_mhz: f64,
    pub unit_mhz: f64,
}

impl Clocks {
    pub fn differ(self) -> bool {
        self.unit_mhz < self.bus_mhz
    }

    /// The cycles of the bus in one of the unit.
    pub fn ratio(self) -> f64 {
        self.bus_mhz / self.unit_mhz
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pinned<T = u32> {
    pub value: T,
    pub span: Span,
}

/// Jobs a second.
pub type Rate = Pinned<f64>;

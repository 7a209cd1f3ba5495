//! The clocks of a plan, and the highest that each is estimated to reach.

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::system::{Clocks, Interface};

/// The port that brings `Plan::second_clock`. Vitis knows it by this name.
pub const SECOND_CLOCK: &str = "ap_clk_2";

/// What bounds a clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockLimit {
    pub mhz: u32,
    /// In the user's names, such as "the read of `x` from uram by the core of `scale`".
    pub path: String,
}

/// The slower clock of the kernels that cannot take the system's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SecondClock {
    pub mhz: f64,
    /// As `Plan::slowest_path`.
    pub slowest_path: Option<ClockLimit>,
}

impl Plan {
    pub fn clocks(&self, kernel: &Interface) -> Clocks {
        kernel.pins.clocks(self.clock_mhz)
    }

    /// The lower of `slowest_path` and the clocks that the cores' reports say they were made for.
    pub fn clock_limit(&self) -> Option<ClockLimit> {
        self.limit(self.slowest_path.as_ref()?, false)
    }

    pub fn second_clock_limit(&self) -> Option<ClockLimit> {
        self.limit(self.second_clock.as_ref()?.slowest_path.as_ref()?, true)
    }

    fn limit(&self, slowest_path: &ClockLimit, is_second: bool) -> Option<ClockLimit> {
        let kernels = self.system.kernels.iter();
        let kernels = kernels.filter(|kernel| self.clocks(kernel).differ() == is_second);
        let of_cores = kernels.flat_map(super::SizedKernel::cores).filter_map(|spec| {
            let mhz = (1000.0 / spec.core.synthesis.as_ref()?.clock_ns?).round() as u32;
            let path = format!("the core of `{}`, which HLS made for that clock", spec.name);
            Some(ClockLimit { mhz, path })
        });
        [slowest_path.clone()].into_iter().chain(of_cores).min_by_key(|limit| limit.mhz)
    }
}

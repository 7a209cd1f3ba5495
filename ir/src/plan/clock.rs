//! The highest clock that a plan is estimated to reach.

use serde::{Deserialize, Serialize};

use super::Plan;

/// What bounds a clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockLimit {
    pub mhz: u32,
    /// In the user's names, such as "the read of `x` from uram by the core of `scale`".
    pub path: String,
}

impl Plan {
    /// The lower of `slowest_path` and the clocks that the cores' reports say they were made for.
    pub fn clock_limit(&self) -> Option<ClockLimit> {
        let cores = self.system.kernels.iter().flat_map(super::SizedKernel::cores);
        let of_cores = cores.filter_map(|spec| {
            let mhz = (1000.0 / spec.core.synthesis.as_ref()?.clock_ns?).round() as u32;
            let path = format!("the core of `{}`, which HLS made for that clock", spec.name);
            Some(ClockLimit { mhz, path })
        });
        [self.slowest_path.clone()?].into_iter().chain(of_cores).min_by_key(|limit| limit.mhz)
    }
}

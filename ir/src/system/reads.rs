//! What a core expects of the read data on a memory port, which its pins do not show.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadRules {
    /// The cycles from the enable to the data, at least one.
    pub latency: u32,
    pub stages: ReadStages,
    pub during_write: ReadDuringWrite,
    #[serde(default)]
    pub hold: ReadHold,
}

impl ReadRules {
    /// Whether the memory's read data must stay until the port's next access. Stages that advance
    /// with the enable take it only then.
    pub fn needs_hold(&self) -> bool {
        self.hold == ReadHold::Needed || self.latency > 1 && self.stages != ReadStages::Free
    }
}

impl Default for ReadRules {
    fn default() -> Self {
        Self {
            latency: 1,
            stages: ReadStages::Enabled,
            during_write: ReadDuringWrite::Old,
            hold: ReadHold::Needed,
        }
    }
}

/// When the registers that make up a latency above one take their next word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadStages {
    /// While the port is enabled, as in the RAMs of Vitis HLS.
    Enabled,
    /// In every cycle.
    Free,
    /// Built as `Enabled`, but no output may depend on that.
    Unstated,
}

/// What a word gives in the cycle in which it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadDuringWrite {
    Old,
    New,
    /// Anything, since the core is said to ignore it.
    Unused,
    /// Built as `Old`, but no output may depend on what a port other than the writer gets.
    Unstated,
}

/// Whether a core uses read data after the cycle in which it arrives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadHold {
    #[default]
    Needed,
    Unused,
}

//! Calls that overlap: a core whose interval is shorter than its latency starts one before the last
//! is done.
//!
//! A call has its inputs from `ap_start` through `ap_ready`. The outputs are those of the oldest call,
//! through its `ap_done`. An argument that fits neither rule keeps the core to one call at a time.

use super::{Array, Control, Core, CoreSpec, Role, Stream};
use crate::Cycles;

/// Overlap asks more of a core and ends all sharing, which a smaller gain in speed is not worth.
const LEAST_GAIN_PERCENT: u64 = 2;

impl Core {
    /// Whether its pins tell when each call has taken its inputs, and when it has given its outputs.
    pub fn shows_each_call(&self) -> bool {
        matches!(self.control, Control::Handshake | Control::Chain)
            && self.slaves.is_empty()
            && self.buses.is_empty()
    }

    /// The interval, if that lets a call start before the last is done.
    pub fn short_interval(&self) -> Option<Cycles> {
        self.interval.filter(|&interval| interval < self.latency)
    }
}

impl CoreSpec {
    /// Lets the calls overlap if they can. Returns whether that has cost the sharing graph its edges,
    /// which all speak of a single call.
    pub fn overlap_if_possible(&mut self) -> bool {
        let is_possible = !self.core.runs_freely() && self.obstacle_to_overlap().is_none();
        self.interface.overlap = self.core.short_interval().filter(|_| is_possible);
        if self.overlap.is_none() {
            return false;
        }
        self.stages.clear();
        std::mem::take(&mut self.compatibility).edges().next().is_some()
    }

    /// Why the core is planned by its latency, though it has a shorter interval.
    pub fn unused_interval(&self) -> Option<String> {
        self.core.short_interval().and(self.obstacle_to_overlap())
    }

    /// What keeps the core to one call at a time.
    fn obstacle_to_overlap(&self) -> Option<String> {
        let core = &self.core;
        let gains_little = core.interval.is_some_and(|Cycles(interval)| {
            100 * (core.latency.get() + 1) < (100 + LEAST_GAIN_PERCENT) * interval
        });
        let of_core = match core.control {
            _ if self.in_graph => "it is a member of a pipeline",
            Control::Free => return None,
            _ if gains_little => {
                return Some(format!("overlap would gain under {LEAST_GAIN_PERCENT}%"));
            }
            _ if !core.slaves.is_empty() => "its `s_axilite` registers hold a single call",
            control if !matches!(control, Control::Handshake | Control::Chain) => {
                "its control has no `ap_ready`"
            }
            _ if self.has_lengths() => {
                "it has an array in the card's memory, or a stream with a `length`"
            }
            _ if !core.buses.is_empty() => "an `m_axi` port does not show which call it serves",
            _ => {
                let of_arrays = self.arrays.iter().find_map(Array::obstacle_to_overlap);
                return of_arrays.or(self.streams.iter().find_map(Stream::obstacle_to_overlap));
            }
        };
        Some(of_core.to_owned())
    }

    /// Whether a guard sees the core use `array` after `ap_ready`.
    pub fn watches_late_access(&self, array: &Array) -> bool {
        self.overlap.is_some() && array.role == Role::In && array.shows_late_access()
    }
}

impl Array {
    /// Whether its enables tell when the core is finished with it. A port with a longer read latency
    /// must stay enabled until its last words have come.
    pub fn shows_late_access(&self) -> bool {
        !self.ports.is_empty() && self.ports.iter().all(|port| port.reads.latency == 1)
    }

    /// Whether the core has every element as a single value, and none in a memory.
    pub fn is_all_values(&self) -> bool {
        self.values.len() as u64 == self.height
    }

    fn obstacle_to_overlap(&self) -> Option<String> {
        let is_misplaced = self.values.iter().any(|value| match self.role {
            Role::In => value.output.is_some(),
            Role::Out => value.input.is_some(),
            _ => false,
        });
        let why = match self.role {
            Role::Const | Role::Temp => return None,
            _ if self.role == Role::Inout || is_misplaced => "is both an input and an output",
            _ if self.values.is_empty() || self.is_all_values() => return None,
            _ => "is partly memories and partly single values",
        };
        Some(format!("`{}` {why}", self.name))
    }
}

impl Stream {
    fn obstacle_to_overlap(&self) -> Option<String> {
        let why = match self.capacity() {
            Some(_) => "needs a FIFO that belongs to a single call",
            // Its last elements can leave the core's registers among those of the next call.
            None if self.counted && self.pins.is_axi => {
                "may be short; give it `full: true` if every call fills it"
            }
            None => return None,
        };
        Some(format!("`{}` {why}", self.name))
    }
}

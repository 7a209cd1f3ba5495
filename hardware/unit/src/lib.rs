//! Units: the candidates for a kernel, their cost and speed, and their netlists.

mod adapter_cost;
mod allocation;
mod call_steps;
mod candidates;
mod clock;
pub mod component;
mod cost;
mod direct;
mod dma;
mod flow;
mod footprint;
mod guard_cost;
mod holder;
mod in_time;
mod member;
mod memories;
mod names;
mod netlist;
mod overlap;
mod parts;
pub mod pipeline;
mod prediction;
mod ranges;
mod records;
mod rehearsal;
pub mod second_clock;
mod size;
mod sources;
mod streams;
mod target;
mod timing;
mod waits;
mod workload;

pub use candidates::{candidates, chosen, cost_around};
pub use clock::{crossing_path, slowest_path};
pub use memories::memory_bytes;
pub use target::Target;

pub use footprint::{Footprint, PAGE_BYTES};

pub use names::{PART_WORDS, check as check_names};
pub use prediction::{moves_alike, predicted_cycles, rehearsed_pace};

pub use sources::sources;

/// How many buffer sets one of `cores` cores visits, when job j takes core j mod k and set j mod m.
fn reach(cores: u32, buffer_sets: u32) -> u32 {
    (1..buffer_sets)
        .find(|turns| (turns * cores).is_multiple_of(buffer_sets))
        .unwrap_or(buffer_sets)
}

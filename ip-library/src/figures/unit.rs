//! Registers, run control and scheduling.

use olympus_ir::{Bits, Bytes, Cycles, Resources, index_bits};

use super::stream::{row_counter, tokens};

pub mod registers {
    use super::*;

    /// With the run control, the counters and the writer of the status.
    pub fn cost(arguments: Bytes) -> Resources {
        let bits = 8 * arguments.get();
        Resources::logic(500 + bits * 2 / 5, 448 + bits + bits / 32)
    }
}

pub mod run_control {
    use super::*;

    /// From the start write to the first cycle of the run, and through the status record to the
    /// interrupt, beyond the memory's latency and the record's own words.
    pub const OVERHEAD: Cycles = Cycles(16);
    /// What the pipeline registers of a master add to that.
    pub const PIPELINED_OVERHEAD: Cycles = Cycles(3);
    /// From the start write to the first read request, beyond `run_length`.
    pub const TO_FIRST_READ: Cycles = Cycles(9);
    /// From the last row stored to done, beyond the bursts and the memory's latency.
    pub const FROM_LAST_ROW: Cycles = Cycles(18);
    pub const STATUS_RECORD: Bits = Bits(512);
}

pub mod scheduler {
    use super::*;

    /// From the last row loaded to `ap_start`.
    pub const LOAD_TO_START: Cycles = Cycles(4);
    /// From `ap_done` to the first row stored, and from the last row stored to the first row loaded.
    pub const HAND_OVER: Cycles = Cycles(3);
    /// From the last row stored until the gearboxes are told that the run has ended.
    pub const STORE_TO_END: Cycles = Cycles(4);

    /// The cycles of a hand-over in which neither party has the buffer set.
    pub const GAP: Cycles = Cycles(HAND_OVER.0 - 1);
    /// All that a buffer set loses on one way round.
    pub const ROUND: Cycles = Cycles(LOAD_TO_START.0 + 2 * GAP.0);
}

pub mod core_slot {
    use super::*;

    /// For a core that visits `reach` buffer sets.
    pub fn cost(reach: u32) -> Resources {
        tokens::cost(reach) * 2 + Resources::logic(6, 4 + 2 * u64::from(reach))
    }
}

pub mod walker {
    use super::*;

    /// Without its counter of rows.
    pub fn cost(sets: u32) -> Resources {
        tokens::cost(sets) * 2 + Resources::logic(sets.into(), sets.into())
    }
}

pub mod wiper {
    use super::*;

    /// With the multiplexers on the memory's port.
    pub fn cost(width: Bits, height: u64) -> Resources {
        row_counter::cost(height)
            + Resources::logic(u64::from(width.get() + index_bits(height)) + 8, 6)
    }
}

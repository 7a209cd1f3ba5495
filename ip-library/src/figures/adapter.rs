//! What serves a core's own buses and handshakes.

use olympus_ir::{Bits, Cycles, Resources, index_bits};

use super::stream::{row_counter, select};

/// The address channel of either half of an AXI master.
const AXI_BURST: Resources = Resources::logic(65, 55);

/// Of moving a word to any byte.
fn shifter_luts(word: Bits) -> u64 {
    u64::from(word) * select::luts(word.get() / 8)
}

pub mod axi_reader {
    use super::*;

    pub fn cost(word: Bits, low_lanes: bool) -> Resources {
        let lanes = shifter_luts(word) * u64::from(low_lanes);
        AXI_BURST + Resources::logic(u64::from(word) + lanes, word.into())
    }
}

pub mod axi_writer {
    use super::*;

    pub fn cost(word: Bits, low_lanes: bool) -> Resources {
        AXI_BURST
            + Resources::logic(shifter_luts(word) * u64::from(low_lanes), (word + word / 8).into())
    }
}

pub mod bambu_channel {
    use super::*;

    pub fn cost(word: Bits) -> Resources {
        Resources::logic(2 * shifter_luts(word) + u64::from(word / 2), u64::from(word / 8) + 4)
    }
}

pub mod window {
    use super::*;

    /// With a gate on each user's reads, and a choice among their writes.
    pub fn cost(word: Bits, rows: u64, users: u32) -> Resources {
        let (bits, address) = (u64::from(word), u64::from(index_bits(rows)));
        Resources::logic(2 + bits / 3, 1) * users.into()
            + Resources::logic((bits + bits / 8 + 2 * address) * select::luts(users), 0)
    }
}

pub mod part_counter {
    use super::*;

    pub fn cost(span: u64, run: u64, parts: u64) -> Resources {
        row_counter::cost(span) + row_counter::cost(run) + Resources::logic(2, parts)
    }
}

pub mod lite_caller {
    use super::*;

    /// For each word.
    pub const WRITE: Cycles = Cycles(4);
    pub const READ: Cycles = Cycles(3);
    /// For entering, leaving and the last poll.
    pub const CALL: Cycles = Cycles(3);

    /// Without its steps.
    pub const COST: Resources = Resources::logic(60, 13);
    /// A step that writes a value, one that keeps what it reads, and any other.
    pub const WRITE_STEP: Resources = Resources::logic(25, 1);
    pub const READ_STEP: Resources = Resources::logic(3, 33);
    pub const PLAIN_STEP: Resources = Resources::logic(3, 1);
}

pub mod call_tail {
    use super::*;

    pub fn cost(length: Cycles) -> Resources {
        Resources::logic(length.get(), length.get())
    }
}

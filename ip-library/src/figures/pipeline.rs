//! What stands between the cores of a pipeline.

use olympus_ir::{Bits, Cycles, Resources, Words};

use super::stream::fifo;

/// Through a dispatcher or a gatherer, with its FIFOs.
pub const SPREAD: Cycles = Cycles(4);

pub mod dispatch {
    use super::*;

    pub fn cost(width: Bits, outputs: u64) -> Resources {
        Resources::logic(20 + 4 * outputs, 2 * u64::from(width) + 2 * outputs)
    }

    /// What each connection adds to a fork.
    pub fn branch_cost(width: Bits) -> Resources {
        Resources::logic(4, width.into())
    }
}

pub mod gather {
    use super::*;

    pub fn cost(width: Bits, inputs: u64) -> Resources {
        let width = u64::from(width);
        Resources::logic(width * inputs.div_ceil(3) + 8 * inputs, width + inputs)
    }
}

pub mod trim {
    use super::*;

    pub const COST: Resources = Resources::logic(50, 30);
}

pub mod scatter {
    use super::*;

    /// The cycles of each batch beyond its words: for its header, and for its mark.
    pub const OVERHEAD: Cycles = Cycles(2);

    /// What each lane adds to a trim.
    pub fn lane_cost(width: Bits) -> Resources {
        Resources::logic(4, u64::from(width) + 2)
    }
}

pub mod regroup {
    use super::*;

    pub fn cost(width: Bits, depth: u64) -> Resources {
        fifo::usual_cost(width, depth) + Resources::logic(40 + 2 * u64::from(width), 30)
    }
}

pub mod barrier {
    use super::*;

    /// What a mark waits, beyond the calls before it.
    pub const LATENCY: Cycles = Cycles(10);
    pub const COST: Resources = Resources::logic(40, 30);
}

pub mod read_queue {
    use super::*;

    pub fn cost(width: Bits) -> Resources {
        fifo::cost(width, Words(8), false)
    }
}

pub mod ring {
    use super::*;

    pub fn cost(pointers: u64) -> Resources {
        Resources::logic(100, 80) + Resources::logic(64, 64) * pointers
    }
}

pub mod external_state {
    use super::*;

    /// What a write and a read spend in the unit, beyond the memory's latency.
    pub const MISS: Cycles = Cycles(8);

    /// An allowance, with its share of the master.
    pub fn cost(line: Bits, word: Bits) -> Resources {
        Resources::logic(300 + 2 * u64::from(line), 150 + u64::from(line + word * 2))
    }
}

//! What lets the calls of a core overlap.

use olympus_ir::{Bits, Resources};

use super::stream::{fifo, row_counter, select, tokens};

pub mod call_ends {
    use super::*;

    /// For one core, which has up to `calls` jobs and visits `reach` sets of outputs.
    pub fn cost(calls: u32, reach: u32) -> Resources {
        tokens::cost(calls) * 2 + Resources::logic(4 + u64::from(reach), 1 + u64::from(reach))
    }
}

pub mod read_hold {
    use super::*;

    pub fn cost(width: Bits) -> Resources {
        Resources::logic(width.into(), u64::from(width) + 1)
    }
}

pub mod result_queue {
    use super::*;

    /// An entry has `bits`, and is read in `rows` of `row_bits`.
    pub fn cost(bits: Bits, (rows, row_bits): (u64, Bits), depth: u64) -> Resources {
        let (entry, row) = (u64::from(bits), u64::from(row_bits));
        fifo::usual_cost(bits, depth)
            + Resources::logic(entry + row * select::luts(rows as u32), entry + row)
    }
}

pub mod tally_guard {
    use super::*;

    pub fn cost(height: u64) -> Resources {
        row_counter::cost(height) + Resources::logic(26, 19)
    }
}

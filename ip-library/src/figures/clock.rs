//! The crossings between the bus's clock and a unit's own.

use olympus_ir::{Bits, Cycles, Resources, Words};

pub mod clock_fifo {
    use super::*;

    /// Keeps the slower side busy.
    pub const FULL_RATE_DEPTH: Words = Words(16);
    pub const LEAST_DEPTH: Words = Words(2);

    /// Of each of the two clocks, for a request and its answer together.
    pub const ROUND_TRIP: Cycles = Cycles(4);

    pub fn cost(width: Bits, Words(depth): Words) -> Resources {
        let (width, pointer) = (u64::from(width), u64::from(depth.ilog2()) + 1);
        // Eight LUTs hold 32 x 14 bits.
        Resources::logic(8 * width.div_ceil(14) + 4 * pointer + 2, width + 8 * pointer)
    }
}

pub mod clock_reset {
    use super::*;

    pub const COST: Resources = Resources::logic(3, 7);
}

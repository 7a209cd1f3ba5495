//! The endpoints of an FPGA on a network.

use olympus_ir::{Cycles, Resources};

pub mod bridge {
    use super::*;

    /// With the switch, and its share of the way to memory.
    pub const COST: Resources = Resources::logic(2300, 2500);
}

pub mod link {
    use super::*;

    /// From a frame's first element going in to its coming out: filling, sending, the network, receiving.
    pub const LATENCY: Cycles = Cycles(850);
    /// The larger end, with its share of the switch and its gate in the unit.
    pub const END_COST: Resources = Resources { bram18: 16, ..Resources::logic(1200, 900) };
}

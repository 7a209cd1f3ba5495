//! The movers of a tensor core whose arrays stay in the card's memory.

use olympus_ir::{Bits, Resources};

use super::neural::catch;
use super::stream::fifo;

pub mod tile_axis {
    use super::*;

    /// From a step to the place of the outermost axis. Each further axis takes a cycle more.
    pub const LATENCY: u64 = 3;

    pub fn cost(Bits(bits): Bits) -> Resources {
        Resources::logic(2 * u64::from(bits), 3 * u64::from(bits))
    }
}

pub mod tile_bursts {
    use super::*;

    /// Within a core. Alone it takes a third more LUTs.
    pub const COST: Resources = Resources::logic(115, 85);
}

pub mod tile_writer {
    use super::*;

    pub fn cost(Bits(width): Bits) -> Resources {
        let own = Resources::logic(30 + u64::from(width) / 2, 18);
        own + fifo::usual_cost(Bits(8), 8) + catch::cost(width + 1, 32)
    }
}

//! The cipher of protected buffers and links.

use olympus_ir::{Bits, Cycles, Resources, Words};

use super::stream::fifo;

/// One AES-256-GCM with the logic that takes a key.
pub const CIPHER: Resources = Resources::logic(22_000, 6000);
/// From the last block of one record to the first of the next.
pub const TURN: Cycles = Cycles(25);

/// A lane with its key, its opener or sealer, and the gearbox between `bus` and the blocks.
pub fn lane_cost(bus: Bits) -> Resources {
    Resources::logic(600, 800)
        + Resources::logic((bus / 4).into(), bus.into())
        + fifo::cost(Bits(128), Words(512), true)
}

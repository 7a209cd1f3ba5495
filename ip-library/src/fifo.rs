//! `olympus_fifo`: its depths.

/// A LUT holds 32 words, so a shallower FIFO is no cheaper.
pub const USUAL_DEPTH: u64 = 32;

pub const DEEPEST_IN_LUTS: u64 = 128;

/// The shape of a block RAM at its widest.
const BLOCK_DEPTH: u64 = 512;

pub fn is_block(depth: u64) -> bool {
    depth > DEEPEST_IN_LUTS
}

pub fn holding(elements: u64) -> u64 {
    match elements.next_power_of_two().max(USUAL_DEPTH) {
        depth if is_block(depth) => depth.max(BLOCK_DEPTH),
        depth => depth,
    }
}

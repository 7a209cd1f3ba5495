//! What the operators of programs are built with.

use olympus_ir::{Bits, Resources};

pub mod sequencer {
    use super::*;

    pub const COST: Resources = Resources::logic(20, 16);
}

pub mod serialiser {
    use super::*;

    pub fn cost(width: Bits, slots: u64) -> Resources {
        let slot = u64::from(width) + 1;
        Resources::logic(4 + slot * (slots - 1), 3 + slot * slots)
    }
}

pub mod deserialiser {
    use super::*;

    pub fn cost(width: Bits, count: u64) -> Resources {
        Resources::logic(12, 10 + u64::from(width) * count)
    }
}

pub mod state_table {
    use super::*;

    const DEEPEST_IN_LUTS: u64 = 64;
    const MOST_BITS_IN_LUTS: u64 = 1024;

    pub fn is_block(width: u32, depth: u64) -> bool {
        depth > DEEPEST_IN_LUTS && depth * u64::from(width) > MOST_BITS_IN_LUTS
    }

    /// The cycles from the address to the data.
    pub fn latency(width: u32, depth: u64) -> u32 {
        if is_block(width, depth) { 3 } else { 1 }
    }

    /// In the best of a block's shapes.
    pub fn blocks(width: u32, depth: u64) -> u64 {
        let shapes = [(512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1)];
        let each =
            shapes.map(|(rows, bits)| depth.div_ceil(rows) * u64::from(width.div_ceil(bits)));
        each.into_iter().min().unwrap_or(0)
    }

    pub fn cost(width: u32, depth: u64) -> Resources {
        let (bits, address) = (u64::from(width), u64::from(depth.next_power_of_two().ilog2()));
        // A bit that marks a word as wiped saves the multiplexer before the RAM.
        let has_parity = width.is_multiple_of(8) && !width.is_multiple_of(9);
        let is_marked = if is_block(width, depth) { has_parity } else { width >= 3 };
        let (word, wiping) = (width + u32::from(is_marked), if is_marked { 0 } else { bits });
        if is_block(width, depth) {
            let logic = Resources::logic(bits + wiping + 3 * address, 4 * bits + 2 * address);
            return Resources { bram18: blocks(word, depth), ..logic };
        }
        let ram = 8 * u64::from(word.div_ceil(7)) * depth.div_ceil(64);
        Resources::logic(ram + bits + wiping + 2 * address, bits)
    }
}

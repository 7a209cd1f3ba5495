//! What keeps a core to its own arrays.

use olympus_ir::{Bits, Resources, index_bits};

use super::stream::{row_counter, select};

pub mod fill_guard {
    use super::*;

    const BITS_IN_A_LUT: u64 = 64;
    const BITS_IN_A_BLOCK: u64 = 16_384;
    /// Beyond this, the bits of a `full` memory go into block RAM.
    const MOST_MEMORY_LUTS: u64 = 128;

    /// Each writer has a bank, which every writer reads.
    fn memory_luts(height: u64, writers: u64) -> u64 {
        height.div_ceil(BITS_IN_A_LUT) * writers * writers
    }

    /// Where it keeps its bit for each word.
    pub fn has_bits_in_block(height: u64, writers: u64) -> bool {
        memory_luts(height, writers) > MOST_MEMORY_LUTS
    }

    pub fn cost(height: u64, writers: u64) -> Resources {
        let bits = u64::from(index_bits(height));
        let memory = if has_bits_in_block(height, writers) {
            Resources { bram18: height.div_ceil(BITS_IN_A_BLOCK), ..Resources::default() }
        } else {
            let reads = select::luts(height.div_ceil(4 * BITS_IN_A_LUT) as u32) * writers * writers;
            Resources::logic(memory_luts(height, writers) + 2 * reads, 0)
        };
        memory
            + Resources::logic(10 + (1 + writers) * bits, 12 + (1 + writers) * bits + 3 * writers)
    }
}

pub mod length_guard {
    use super::*;

    pub fn cost(height: u64) -> Resources {
        row_counter::cost(height) + Resources::logic(8, 4)
    }
}

pub mod below {
    use super::*;

    pub fn cost(number: Bits) -> Resources {
        Resources::logic(number.count_of(Bits(5)).into(), 0)
    }
}

pub mod bounds {
    use super::*;

    pub const COST: Resources = Resources::logic(25, 0);
}

pub mod first_breach {
    use super::*;

    pub fn cost(guards: u64) -> Resources {
        Resources::logic(2, 1) * guards
    }
}

//! FIFOs, counters and the ends of streams.

use olympus_ir::{Bits, Cycles, Resources, Words, index_bits};

pub mod fifo {
    use super::*;

    /// From a word going in to its use.
    pub const LATENCY: Cycles = Cycles(2);
    /// A LUT holds 32 words, so a shallower FIFO is no cheaper.
    pub const USUAL_DEPTH: u64 = 32;

    pub const DEEPEST_IN_LUTS: u64 = 128;

    /// The shape of a block RAM at its widest.
    pub const BLOCK_DEPTH: u64 = 512;

    pub fn is_block(depth: u64) -> bool {
        depth > DEEPEST_IN_LUTS
    }

    pub fn holding(elements: u64) -> u64 {
        match elements.next_power_of_two().max(USUAL_DEPTH) {
            depth if is_block(depth) => depth.max(BLOCK_DEPTH),
            depth => depth,
        }
    }

    pub fn cost(width: Bits, Words(depth): Words, is_block: bool) -> Resources {
        let width = u64::from(width);
        let pointers = Resources::logic(20, 3 * u64::from(depth.ilog2()) + 2);
        let ram = match depth {
            _ if is_block => {
                // A block is 36, 18, 9, 4, 2 or 1 bits wide, and twice as deep at each step.
                let shapes = [36, 18, 9, 4, 2, 1].into_iter().zip(0..);
                let blocks = shapes.map(|(bits, step)| {
                    width.div_ceil(bits) * u64::from(depth.div_ceil(512 << step))
                });
                Resources { bram18: blocks.min().unwrap_or(0), ..Resources::default() }
            }
            // Eight LUTs hold 32 x 14 or 64 x 7 bits.
            ..=32 => Resources::logic(8 * width.div_ceil(14), width),
            _ => Resources::logic(
                8 * width.div_ceil(7) * u64::from(depth / 64) + width * select::luts(depth / 64),
                width,
            ),
        };
        pointers + ram
    }

    /// Of one that is in the RAM which suits its depth.
    pub fn usual_cost(width: Bits, depth: u64) -> Resources {
        cost(width, Words(depth as u32), is_block(depth))
    }
}

pub mod select {

    /// LUTs for each bit of a multiplexer: one for four choices, and wide multiplexers above those.
    pub fn luts(choices: u32) -> u64 {
        match choices {
            0 | 1 => 0,
            _ => u64::from(choices.div_ceil(4) + (choices - 1) / 16),
        }
    }
}

pub mod row_counter {
    use super::*;

    pub fn cost(states: u64) -> Resources {
        let bits = u64::from(index_bits(states));
        if states > 1 { Resources::logic(2 + bits / 2, bits + 1) } else { Resources::default() }
    }
}

pub mod tokens {
    use super::*;

    pub fn cost(most: u32) -> Resources {
        let bits = u64::from(index_bits(u64::from(most) + 1));
        Resources::logic(bits + 3, bits + 1)
    }
}

pub mod lane_mask {
    use super::*;

    pub fn cost(width: Bits) -> Resources {
        Resources::logic(u64::from(width) / 2, 0)
    }
}

pub mod stream_buffer {
    use super::*;

    pub fn cost(width: Bits, depth: u64) -> Resources {
        fifo::usual_cost(width, depth) + row_counter::cost(depth)
    }
}

fn skid_and_job_counter(width: Bits) -> Resources {
    let width = u64::from(width);
    Resources::logic(width + 30, 2 * width + 38)
}

pub mod stream_feed {
    use super::*;

    pub fn cost(width: Bits, packet: u64, flushes: bool) -> Resources {
        let zeros = Resources::logic(width.into(), 0) * flushes.into();
        skid_and_job_counter(width) + row_counter::cost(packet) + zeros
    }
}

pub mod stream_drain {
    use super::*;

    /// The least depth of the FIFO in which it keeps the lengths of jobs.
    pub const LENGTHS: Words = Words(32);

    pub fn cost(width: Bits, height: u64, is_counted: bool) -> Resources {
        let lengths = fifo::cost(Bits(index_bits(height + 2)), LENGTHS, false);
        skid_and_job_counter(width) + lengths * is_counted.into()
    }
}

pub mod wide_drain {
    use super::*;

    pub fn cost(width: Bits, lanes: u32) -> Resources {
        let (levels, lanes) = (u64::from(lanes.ilog2()), u64::from(lanes));
        let bits = lanes * (u64::from(width) + levels);
        Resources::logic(120 + bits * (levels + 2), 100 + bits * (levels + 5))
    }
}

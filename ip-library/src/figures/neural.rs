//! The blocks of a neural network's layers.

use olympus_ir::{Bits, Resources, Words, index_bits};

use super::stream::{fifo, row_counter, select};

/// Of a product of signed factors.
pub fn multiplier(first: u32, second: u32) -> Resources {
    let (wide, narrow) = (u64::from(first.max(second)), u64::from(first.min(second)));
    if wide + narrow < 10 {
        return Resources::logic(3 * (wide - 1) * narrow / 2, 0);
    }
    // A block takes 27 by 18 bits, and each further one adds 17 to a side.
    let dsp =
        (1 + wide.saturating_sub(27).div_ceil(17)) * (1 + narrow.saturating_sub(18).div_ceil(17));
    Resources { dsp, lut: (dsp - 1) * (narrow.min(18) + 17), ..Resources::default() }
}

/// Of two numbers that both vary.
pub fn comparator(bits: u32) -> Resources {
    Resources::logic(if bits <= 3 { 1 } else { 2 * u64::from(bits.div_ceil(3)) }, 0)
}

pub mod rom {
    use super::*;

    /// A block RAM is taken where it saves this many LUTs.
    const LUTS_OF_A_BLOCK: u64 = 120;

    pub(super) fn blocks(width: u32, depth: u64) -> u64 {
        let shapes = [36, 18, 9, 4, 2, 1].into_iter().zip(0..);
        let blocks = shapes
            .map(|(bits, step)| u64::from(width.div_ceil(bits)) * depth.div_ceil(512 << step));
        blocks.min().unwrap_or(0)
    }

    fn luts(width: u32, depth: u64) -> u64 {
        let each = if depth <= 2 { 0 } else { depth.div_ceil(64) + depth / 512 };
        u64::from(width) * each
    }

    pub fn is_block(width: u32, depth: u64) -> bool {
        luts(width, depth) >= LUTS_OF_A_BLOCK * blocks(width, depth)
    }

    pub fn latency(width: u32, depth: u64) -> u32 {
        1 + u32::from(is_block(width, depth))
    }

    /// Of its `width` columns of bits, `distinct` differ from each other and are not constant.
    pub fn cost(width: u32, depth: u64, distinct: u32) -> Resources {
        match is_block(width, depth) {
            true => {
                Resources { bram18: blocks(width, depth), ff: width.into(), ..Resources::default() }
            }
            false => Resources::logic(luts(distinct, depth), distinct.into()),
        }
    }
}

pub mod catch {
    use super::*;

    /// A deep but narrow buffer is cheaper in LUTs.
    pub fn is_block(width: u32, depth: u64) -> bool {
        fifo::is_block(depth) && u64::from(width) * depth > 4096
    }

    pub fn cost(width: u32, depth: u64) -> Resources {
        fifo::cost(Bits(width), Words(depth as u32), is_block(width, depth))
            + Resources::logic(2, 1)
    }
}

pub mod join_words {
    use super::*;

    pub fn cost(width: u32, parts: u32) -> Resources {
        row_counter::cost(parts.into()) + Resources::logic(3, u64::from(width * parts) + 1)
    }
}

pub mod split_words {
    use super::*;

    pub fn cost(width: u32, parts: u32) -> Resources {
        let width = u64::from(width);
        row_counter::cost(parts.into())
            + Resources::logic(width * (select::luts(parts) + 1) + 4, 2 * width + 2)
    }
}

pub mod sliding_window {
    use super::*;

    /// From a read to its word.
    pub fn latency(width: u32, depth: u64) -> u32 {
        4 + u32::from(catch::is_block(width, depth))
    }

    /// Words beyond the rows that are in use, for the cycles in which a permission travels.
    pub const SLACK: u64 = 16;

    /// `loops` are the counts of the reader's and the writer's loops.
    pub fn cost(width: u32, depth: u64, taps: u64, loops: &[u64], is_padded: bool) -> Resources {
        let (is_block, address) = (catch::is_block(width, depth), u64::from(index_bits(depth)));
        let buffer = fifo::cost(Bits(width), Words(depth as u32), is_block);
        let ram = Resources { lut: buffer.lut - 20, ff: 2 * u64::from(width) + address, ..buffer };
        let padding = Resources::logic(3, 6) * is_padded.into();
        let counters: Resources = loops.iter().map(|&count| row_counter::cost(count)).sum();
        let control = Resources::logic(30 + 4 * address, 30 + 4 * address + u64::from(width));
        (ram + padding + Resources::logic(2, 0)) * taps + counters + control + padding * 6
    }
}

pub mod loaded_table {
    use super::*;

    pub const WORD_BITS: u32 = 32;

    pub fn is_block(width: u32, depth: u64) -> bool {
        depth > 64 && u64::from(width.min(WORD_BITS)) * depth > 2048
    }

    pub fn latency(width: u32, depth: u64) -> u32 {
        u32::from(depth > 1) + u32::from(is_block(width, depth))
    }

    pub fn cost(width: u32, depth: u64) -> Resources {
        let column = |low: u32| {
            let bits = (width - low).min(WORD_BITS);
            // Eight LUTs hold 32 words of 14 bits, or 64 words of 7.
            let (bram18, lut) = match depth {
                _ if is_block(width, depth) => (rom::blocks(bits, depth), 0),
                1 => (0, 0),
                2..=32 => (0, 8 * u64::from(bits.div_ceil(14))),
                _ => {
                    let choice = u64::from(bits)
                        * (depth - 1).div_ceil(64).div_ceil(3)
                        * u64::from(depth > 64);
                    (0, 8 * u64::from(bits.div_ceil(7)) * depth.div_ceil(64) + choice)
                }
            };
            Resources { bram18, lut: lut + 1, ff: u64::from(bits) + 1, ..Resources::default() }
        };
        let counting = row_counter::cost(depth) * u64::from(depth > 1) + Resources::logic(2, 1);
        (0..width).step_by(WORD_BITS as usize).map(column).sum::<Resources>() + counting
    }
}

pub mod products {
    use super::*;

    pub fn term_bits(code_bits: u32, weight_bits: u32) -> u32 {
        match (code_bits, weight_bits) {
            (_, 1) => code_bits,
            (1, 3..) => weight_bits,
            _ => code_bits + weight_bits,
        }
    }

    fn multiplies(code_bits: u32, weight_bits: u32) -> bool {
        code_bits > 1 && weight_bits > 2
    }

    pub fn latency(code_bits: u32, weight_bits: u32) -> u32 {
        if multiplies(code_bits, weight_bits) && code_bits + weight_bits >= 9 { 3 } else { 1 }
    }

    /// By how much the term for `weight` exceeds its product.
    pub fn excess(code_bits: u32, weight_bits: u32, weight: i32) -> i128 {
        let (half, is_negative) =
            (1 << (term_bits(code_bits, weight_bits) - 1), i128::from(weight < 0));
        match weight_bits {
            1 => (2 * half - 1) * is_negative,
            2 => half - is_negative,
            _ => half,
        }
    }

    /// Of one product.
    pub fn cost(code_bits: u32, weight_bits: u32) -> Resources {
        let bits = u64::from(term_bits(code_bits, weight_bits));
        if !multiplies(code_bits, weight_bits) {
            return Resources::logic(bits, bits);
        }
        let registers = if latency(code_bits, weight_bits) > 1 {
            2 * bits + u64::from(weight_bits)
        } else {
            bits
        };
        multiplier(code_bits + 1, weight_bits) + Resources::logic(0, registers)
    }
}

pub mod reduce {
    use super::*;

    /// Of the tree alone.
    pub fn levels(count: usize) -> u32 {
        count.next_power_of_two().ilog2()
    }

    pub fn cost(
        count: usize,
        term_bits: u32,
        result_bits: u32,
        is_greatest: bool,
        accumulates: bool,
    ) -> Resources {
        let pair = |bits: u32| match is_greatest {
            true => comparator(bits) + Resources::logic(bits.into(), 0),
            false => Resources::logic(bits.max(2).into(), 0),
        };
        let bits =
            |level: u32| if is_greatest { term_bits } else { result_bits.min(term_bits + level) };
        let tree = (0..levels(count)).map(|level| {
            let below = count.div_ceil(1 << level) as u64;
            pair(bits(level)) * (below / 2)
                + Resources::logic(0, below.div_ceil(2) * u64::from(bits(level + 1)))
        });
        let total =
            Resources::logic((result_bits + bits(levels(count))).into(), result_bits.into());
        tree.sum::<Resources>() + total * accumulates.into()
    }
}

pub mod float_to_fixed {
    use super::*;

    pub fn latency(bits: u32) -> u32 {
        index_bits(u64::from(bits) + 1).div_ceil(2) + 3
    }

    pub fn cost(bits: u32) -> Resources {
        let (stages, bits) = (u64::from(latency(bits)), u64::from(bits));
        Resources::logic(30 + bits * stages, (bits + 5) * stages)
    }
}

pub mod align_left {
    use super::*;

    pub fn cost(bits: u32, stages: u32) -> Resources {
        let each = u64::from(bits + stages / 2);
        Resources::logic(each * u64::from(stages), each * u64::from(stages))
    }
}

pub mod fixed_to_float {
    use super::*;

    pub fn latency(stages: u32) -> u32 {
        stages + 2
    }

    pub fn cost(bits: u32, stages: u32) -> Resources {
        align_left::cost(bits, stages) + Resources::logic(20, 50 + u64::from(bits.min(24)))
    }
}

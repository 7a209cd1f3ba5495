//! The dot products and dividers of `rtl/float/olympus_real_*` and `rtl/arithmetic/olympus_fixed_*`.

use olympus_ir::Resources;

/// The parameters that the two dot products share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dot {
    pub width: u32,
    pub terms: u64,
    pub products: u64,
    pub negated: u32,
    pub growth: u32,
}

impl Dot {
    fn levels(self) -> u64 {
        self.terms.next_power_of_two().ilog2().into()
    }
}

pub mod real_dot {
    use super::*;

    /// Of a term's mantissa, and of the sum that is rounded.
    fn widths(dot: Dot) -> (u64, u64) {
        let (term, spare) = if dot.width == 32 { (32, 15) } else { (61, 31) };
        let running = if dot.growth == 0 { 0 } else { spare + u64::from(dot.growth) };
        (term, term + dot.levels() + running)
    }

    pub fn latency(dot: Dot) -> u64 {
        let rounding = if widths(dot).1 > 64 { 7 } else { 6 };
        dot.levels().max(2) + dot.levels() + 5 + 4 * u64::from(dot.growth > 0) + rounding
    }

    pub fn cost(dot: Dot) -> Resources {
        let (term, total) = widths(dot);
        // Each term with its share of the trees. Few terms share more, and an only one needs no shifter.
        let (product, alone, running, shifter) = match dot.width {
            32 => ((292, 250, 2), (206, 180), (235, 140), 88),
            _ => ((618, 730, 5), (440, 315), (570, 345), 98),
        };
        let spared = shifter * 3u64.saturating_sub(dot.levels()) / 3;
        let product =
            Resources { dsp: product.2, ..Resources::logic(product.0 - spared, product.1) };
        // A product waits for a long search for the largest exponent.
        let wait = match dot.levels() {
            0..=2 => Resources::default(),
            short @ 3..=4 => Resources::logic(0, (short - 2) * term),
            _ => Resources::logic(term, 0),
        };
        (product + wait) * dot.products
            + Resources::logic(alone.0 - spared, alone.1) * (dot.terms - dot.products)
            + Resources::logic(running.0, running.1) * u64::from(dot.growth > 0)
            + Resources::logic(5 * total, 5 * total)
    }
}

pub mod real_divide {
    use super::*;

    pub fn latency(width: u32) -> u64 {
        if width == 32 { 34 } else { 63 }
    }

    pub fn cost(width: u32) -> Resources {
        if width == 32 { Resources::logic(1430, 1440) } else { Resources::logic(5950, 6000) }
    }
}

pub mod fixed_dot {
    use super::*;

    fn tiles(width: u32) -> u64 {
        ((width - 1).div_ceil(26) * (width - 1).div_ceil(17)).into()
    }

    pub fn latency(dot: Dot) -> u64 {
        let product = u64::from(tiles(dot.width).next_power_of_two().ilog2()) + 2;
        product + dot.levels() + 2 + u64::from(dot.negated != 0) + u64::from(dot.growth > 0)
    }

    pub fn cost(dot: Dot) -> Resources {
        let (width, tiles) = (u64::from(dot.width), tiles(dot.width));
        let adders = (tiles - 1) * width * 6 / 5;
        let product = Resources::logic(adders, 2 * width + tiles * 34 + adders);
        let term = if dot.products == 0 { width } else { 2 * width };
        Resources { dsp: tiles, ..product } * dot.products
            + Resources::logic(width, width) * (dot.terms - dot.products)
            + Resources::logic(term + 1, term + 1) * (dot.terms - 1)
            + Resources::logic(term * 3 / 2, term) * u64::from(dot.growth > 0)
            + Resources::logic(0, term * dot.terms) * u64::from(dot.negated != 0)
            + Resources::logic(width / 2 + 8, 2 * width + 8)
    }
}

pub mod fixed_divide {
    use super::*;

    pub fn latency(width: u32) -> u64 {
        u64::from(width) + 3
    }

    pub fn cost(width: u32) -> Resources {
        let width = u64::from(width);
        Resources::logic(2 * width * width + 3 * width, 2 * width * width + 3 * width)
    }
}

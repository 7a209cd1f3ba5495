//! Products, quotients and choices, in pieces that each fit a cycle.

use crate::flow::Flow;
use crate::node::{Net, Op, bits_of, mask, signed};

/// What every fabric's multiplier takes, less the sign.
const FACTOR_BITS: u32 = 17;
/// A constant factor with more ones than this gets a multiplier.
const MOST_SHIFTED_TERMS: u32 = 3;

/// Some bits of a factor, from `low`. The top piece of a signed factor has its sign in bit `bits - 1`.
#[derive(Clone, Copy)]
struct Piece {
    net: Net,
    low: u32,
    bits: u32,
    is_signed: bool,
}

impl Flow {
    pub fn multiply(&mut self, a: Net, b: Net, width: u32) -> Net {
        let mut factors = [self.fit(a, width), self.fit(b, width)];
        factors.sort_by_key(|&net| (self.value(net).is_some(), std::cmp::Reverse(self.most(net))));
        let [a, b] = factors;
        let zero = self.constant(0);
        match self.value(b) {
            Some(_) if self.value(a).is_some() => return self.make(Op::Product, &factors, width),
            Some(factor) if factor.count_ones() <= MOST_SHIFTED_TERMS => {
                return self.shifted_sum(a, factor, width);
            }
            Some(factor) if (factor.wrapping_neg() & mask(width)).count_ones() <= 2 => {
                let opposite = self.shifted_sum(a, factor.wrapping_neg() & mask(width), width);
                return self.make(Op::Subtract, &[zero, opposite], width);
            }
            None if self.most(b) == 1 => return self.select(b, a, zero),
            _ => {}
        }
        let (lefts, rights) = (self.pieces(a, width), self.pieces(b, width));
        let mut sum = zero;
        for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |it| (left, it))) {
            let low = left.low + right.low;
            let Some(room @ 1..) = width.checked_sub(low) else { continue };
            let product = if left.is_signed || right.is_signed {
                let [x, y] = [left, right].map(|piece| piece.bits + u32::from(!piece.is_signed));
                let product = self.make(Op::SignedProduct(x, y), &[left.net, right.net], x + y);
                self.make(Op::SignExtend(x + y), &[product], room)
            } else {
                self.make(Op::Product, &[left.net, right.net], room)
            };
            let placed = self.make(Op::Place(low), &[product], width);
            sum = self.make(Op::Add, &[sum, placed], width);
        }
        sum
    }

    fn shifted_sum(&mut self, net: Net, factor: u128, width: u32) -> Net {
        let zero = self.constant(0);
        (0..128).filter(|low| factor >> low & 1 == 1).fold(zero, |sum, low| {
            let placed = self.make(Op::Place(low), &[net], width);
            self.make(Op::Add, &[sum, placed], width)
        })
    }

    /// `factor` as a sum of pieces, modulo 2 to the `width`.
    fn pieces(&mut self, factor: Net, width: u32) -> Vec<Piece> {
        let (net, bits, is_signed) = match self.op(factor) {
            Op::SignExtend(bits) if self.width(factor) == width => {
                (self.operands(factor)[0], bits, true)
            }
            Op::Constant(value) if signed(value, width) < 0 => {
                (factor, (bits_of(!signed(value, width) as u128) + 1).min(width), true)
            }
            _ => (factor, self.width(factor), false),
        };
        let count = (bits - u32::from(is_signed)).div_ceil(FACTOR_BITS).max(1);
        let each = (0..count).map(|place| {
            let (low, is_top) = (place * FACTOR_BITS, place + 1 == count);
            let bits = if is_top { bits - low } else { FACTOR_BITS };
            Piece { net: self.slice(net, low, bits), low, bits, is_signed: is_signed && is_top }
        });
        let mut pieces: Vec<Piece> = each.collect();
        pieces.retain(|piece| self.most(piece.net) > 0);
        pieces
    }

    /// How far apart two unsigned numbers of under 128 bits are.
    pub fn distance(&mut self, a: Net, b: Net) -> Net {
        let width = self.width(a).max(self.width(b));
        let difference = self.make(Op::Subtract, &[a, b], width + 1);
        let is_negative = self.slice(difference, width, 1);
        let flips = self.make(Op::SignExtend(1), &[is_negative], width);
        let flipped = self.make(Op::Xor, &[difference, flips], width);
        let distance = self.make(Op::Add, &[flipped, is_negative], width);
        self.bounded(distance, self.most(a).max(self.most(b)))
    }

    /// The unsigned quotient and remainder, which mean nothing if `divisor` is zero. `None` if that
    /// is too wide.
    pub fn divide(&mut self, dividend: Net, divisor: Net) -> Option<[Net; 2]> {
        let (bits, size) = (self.width(dividend), self.width(divisor));
        let [quotient, remainder] = match (self.value(dividend), self.value(divisor)) {
            (_, Some(0)) => [divisor; 2],
            (Some(a), Some(b)) => [self.constant(a / b), self.constant(a % b)],
            (_, Some(by)) if by.is_power_of_two() => {
                [self.slice(dividend, by.ilog2(), bits), self.fit(dividend, by.ilog2())]
            }
            (_, Some(by)) if by > self.most(dividend) => [self.constant(0), dividend],
            (_, Some(by)) if bits < 64 => {
                // Rounded up, this reciprocal is exact for every dividend of that many bits.
                let reciprocal = self.constant((1u128 << (bits + size)).div_ceil(by));
                let scaled = self.multiply(dividend, reciprocal, 2 * bits + 1);
                let quotient = self.slice(scaled, bits + size, bits);
                let whole = self.multiply(quotient, divisor, size);
                [quotient, self.make(Op::Subtract, &[dividend, whole], size)]
            }
            _ if size > 126 => return None,
            _ => self.long_division(dividend, divisor),
        };
        let least = self.value(divisor).unwrap_or(1).max(1);
        let limits = [self.most(dividend) / least, self.most(divisor).saturating_sub(1)];
        Some(
            [(quotient, limits[0]), (remainder, limits[1])]
                .map(|(net, most)| self.bounded(net, most)),
        )
    }

    /// `net`, which is at most `most` wherever its value matters.
    pub fn bounded(&mut self, net: Net, most: u128) -> Net {
        self.make(Op::Bounded(most), &[net], self.width(net))
    }

    fn long_division(&mut self, dividend: Net, divisor: Net) -> [Net; 2] {
        let (size, zero) = (self.width(divisor), self.constant(0));
        let (mut quotient, mut remainder) = (zero, zero);
        for low in (0..self.width(dividend)).rev() {
            let next = self.slice(dividend, low, 1);
            let grown = self.appended(remainder, next);
            let difference = self.make(Op::Subtract, &[grown, divisor], size + 2);
            let (is_short, rest) =
                (self.slice(difference, size + 1, 1), self.fit(difference, size));
            remainder = self.make(Op::Select, &[is_short, grown, rest], size);
            let digit = self.not(is_short);
            quotient = self.appended(quotient, digit);
            self.name_step(difference, "trial");
            self.name_step(remainder, "remainder");
            self.name_step(quotient, "quotient");
        }
        [quotient, remainder]
    }

    fn appended(&mut self, net: Net, bit: Net) -> Net {
        let width = (self.width(net) + 1).min(128);
        let shifted = self.make(Op::Place(1), &[net], width);
        self.make(Op::Or, &[shifted, bit], width)
    }

    /// Whether the low `bits` of `net` are all zero, and otherwise the zeros above the highest one.
    /// `bits` is a power of two.
    pub fn leading_zeros(&mut self, net: Net, bits: u32) -> [Net; 2] {
        if bits == 1 {
            return [self.not(net), self.constant(0)];
        }
        let half = bits / 2;
        let [[low_is_zero, low], [high_is_zero, high]] = [0, half].map(|from| {
            let part = self.slice(net, from, half);
            self.leading_zeros(part, half)
        });
        let within = self.select(high_is_zero, low, high);
        let passed = self.make(Op::Place(half.ilog2()), &[high_is_zero], 8);
        [self.and(low_is_zero, high_is_zero), self.make(Op::Or, &[passed, within], 8)]
    }

    /// The one of `choices` at `index`, or any if there is none there.
    pub fn choose(&mut self, choices: &[Net], index: Net) -> Net {
        let reach = self.most(index).min(choices.len() as u128 - 1) as usize;
        let mut level = choices[..=reach].to_vec();
        for low in 0..bits_of(reach as u128) {
            let bit = self.slice(index, low, 1);
            let pairs = level.chunks(2);
            level = pairs.map(|pair| self.select(bit, pair[pair.len() - 1], pair[0])).collect();
        }
        level[0]
    }
}

//! Puts straight lines on a grid of integers.

use super::{Lowering, checked_span};
use crate::graph::Rounding;
use crate::layers::{Classed, Function, Line, Linear, bits_for};
use crate::refusal::Result;

/// A real number for each operand's code, and one to add.
#[derive(Clone, Debug)]
pub struct Slopes {
    pub slopes: Vec<f64>,
    pub offset: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// What one step of the result stands for.
    pub unit: f64,
    /// The bits below that in the factors.
    pub shift: u32,
    /// `Floor`, `Ceiling` or `HalfEven`.
    pub rounding: Rounding,
    /// In units. A grid without them may become coarser, where that loses nothing.
    pub bounds: Option<[f64; 2]>,
}

/// Its code `c` stands for `(c + base) * unit`.
#[derive(Debug)]
pub struct Fit {
    pub lines: Vec<Line>,
    pub shift: u32,
    pub tie: Option<bool>,
    pub most: u64,
    pub base: i128,
    pub unit: f64,
}

impl From<[f64; 2]> for Slopes {
    fn from([slope, offset]: [f64; 2]) -> Self {
        Self { slopes: vec![slope], offset }
    }
}

impl Grid {
    /// For lines that lie on it.
    pub fn exact(unit: f64) -> Self {
        Self { unit, shift: 0, rounding: Rounding::Floor, bounds: None }
    }

    /// One on which the greatest value of `lines` has `bits`, for operands up to `mosts`.
    pub fn fine(lines: &[Slopes], mosts: &[u64], bits: u32) -> Self {
        let size = |line: &Slopes| {
            let products = line.slopes.iter().zip(mosts).map(|(slope, &most)| slope * most as f64);
            let reach =
                products.fold([line.offset; 2], |[a, b], it| [a + it.min(0.0), b + it.max(0.0)]);
            reach[1].max(-reach[0])
        };
        let greatest = lines.iter().map(size).fold(f64::from(f32::MIN_POSITIVE), f64::max);
        let unit = (greatest.log2().ceil() - f64::from(bits)).exp2();
        Self { shift: bits_for(mosts.iter().sum()), ..Self::exact(unit) }
    }

    pub fn fit(self, lines: &[Slopes], mosts: &[u64]) -> Result<Fit> {
        let whole = |number: f64, bits: u32| {
            let scaled = (number / self.unit * f64::from(self.shift).exp2()).round();
            // Anything beyond this is refused as too wide, and does not overflow before that.
            if scaled.abs() < f64::from(bits).exp2() {
                Ok(scaled as i128)
            } else {
                checked_span(-1).map(i128::from)
            }
        };
        let lines = lines.iter().map(|line| {
            let factors =
                line.slopes.iter().zip(mosts).map(|(&it, &most)| whole(it, 120 - bits_for(most)));
            Ok(Line { factors: factors.collect::<Result<_>>()?, bias: whole(line.offset, 120)? })
        });
        let mut lines = lines.collect::<Result<Vec<_>>>()?;

        let numbers = lines.iter().flat_map(|line| line.factors.iter().chain([&line.bias]));
        let zeros = numbers
            .filter(|&&it| it != 0)
            .map(|it| it.trailing_zeros())
            .min()
            .unwrap_or(self.shift);
        let zeros = if self.bounds.is_some() { zeros.min(self.shift) } else { zeros };
        let shift = self.shift.saturating_sub(zeros);
        let unit = self.unit * f64::from(zeros.saturating_sub(self.shift)).exp2();
        for line in &mut lines {
            line.factors.iter_mut().chain([&mut line.bias]).for_each(|number| *number >>= zeros);
        }

        let one = 1i128 << shift;
        let is_even = self.rounding == Rounding::HalfEven && shift > 0;
        let lift = match self.rounding {
            Rounding::Ceiling => one - 1,
            Rounding::HalfEven => one / 2,
            _ => 0,
        };
        let rounded = |sum: i128| {
            let result = ((sum + lift) >> shift) & !i128::from(is_even && (sum + lift) % one == 0);
            self.bounds.map_or(result, |[low, high]| result.max(low as i128).min(high as i128))
        };
        let ends = || lines.iter().flat_map(|line| line.reach(mosts)).map(rounded);
        let (base, top) = (ends().min().unwrap_or(0), ends().max().unwrap_or(0));
        // Above an odd base, an even number has an odd code.
        let tie = is_even.then_some(base % 2 != 0);
        let added = lift - i128::from(tie == Some(true)) - base * one;
        lines.iter_mut().for_each(|line| line.bias += added);
        Ok(Fit { lines, shift, tie, most: checked_span(top - base)?, base, unit })
    }
}

impl Fit {
    /// For one operand.
    pub fn code(&self, class: usize, operand: u64) -> i128 {
        let line = &self.lines[class];
        let (sum, low) = (line.factors[0] * i128::from(operand) + line.bias, (1 << self.shift) - 1);
        let code = match self.tie {
            Some(false) if sum & low == 0 => (sum >> self.shift) & !1,
            Some(true) if sum & low == low => (sum >> self.shift) | 1,
            _ => sum >> self.shift,
        };
        code.clamp(0, self.most.into())
    }
}

impl Lowering {
    pub(super) fn changes_nothing(&self, fit: &Fit, operand: usize) -> bool {
        let same = Line { factors: vec![1], bias: 0 };
        let is_same = fit.shift == 0 && fit.lines.iter().all(|line| *line == same);
        is_same && fit.most >= self.layers[operand].most && !self.is_open(operand)
    }

    /// The layer that gives the codes of `fit`, which may be its operand.
    pub(super) fn push_fit(&mut self, fit: &Fit, operands: &[usize], classes: &[u32]) -> usize {
        if self.changes_nothing(fit, operands[0]) {
            return operands[0];
        }
        let linear = Linear {
            lines: Classed::new(fit.lines.clone(), classes),
            shift: fit.shift,
            tie: fit.tie,
            ceiling: fit.most,
            loaded_bits: None,
        };
        self.push(Function::Linear(linear), operands, classes.len(), fit.most)
    }
}

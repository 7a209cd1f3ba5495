//! Makes the hardware of quantisers.
//!
//! Thresholds give exactly what any chain of steps gives, rounding errors included. A shift takes
//! their place where it gives the same codes. A wide quantiser would need too many, and multiplies.

use super::Lowering;
use super::fit::{Fit, Grid, Slopes};
use super::value::{Chain, Value};
use crate::graph::{Rounding, Step};
use crate::layers::{Classed, Function, Thresholds, bits_for, mask};
use crate::refusal::{Result, too_large, unsupported};

const MOST_THRESHOLDS: usize = 1 << 20;
/// A wide quantiser errs by less than one part in two to this of a step.
const WIDE_PRECISION: u32 = 30;
/// Of a float on its way to a wide quantiser.
const FIXED_BITS: u32 = 48;
const SIGN: u32 = 1 << 31;

/// As `Function::Order` gives it.
fn order_of(number: f32) -> u64 {
    u64::from(if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | SIGN })
}

fn float_at(order: u64) -> f64 {
    let order = order as u32;
    f32::from_bits(if order & SIGN == 0 { !order } else { order & !SIGN }).into()
}

/// The chains of a value, up to a quantiser.
struct Rounded {
    chains: Vec<Chain>,
    is_float: bool,
    /// The first and the last code.
    codes: [u64; 2],
    rounding: Rounding,
    /// The least and the greatest result.
    reach: [f64; 2],
}

impl Rounded {
    fn at(&self, class: usize, code: u64) -> f64 {
        self.chains[class].at(if self.is_float { float_at(code) } else { code as f64 }).exact
    }

    fn span(&self) -> u64 {
        (self.reach[1] - self.reach[0]) as u64
    }

    /// The first code from `from` on at which the result is `level` or beyond, or one past the last.
    fn crossing(&self, class: usize, level: f64, is_falling: bool, from: u64) -> u64 {
        let (mut low, mut high) = (from, self.codes[1] + 1);
        while low < high {
            let middle = low + (high - low) / 2;
            let result = self.at(class, middle);
            if if is_falling { result <= level } else { result >= level } {
                high = middle
            } else {
                low = middle + 1
            }
        }
        low
    }

    fn is_falling(&self, class: usize) -> bool {
        self.at(class, self.codes[0]) > self.at(class, self.codes[1])
    }

    fn thresholds(&self, class: usize) -> Thresholds {
        let (is_falling, top) = (self.is_falling(class), mask(bits_for(self.span())));
        let mut from = self.codes[0];
        let bounds = (1..=top).map(|count| {
            let level = self.reach[0] + if is_falling { top - count } else { count } as f64;
            from = self.crossing(class, level, is_falling, from);
            // The infinities lie beyond the codes that were tried.
            match from {
                first if first == self.codes[0] => 0,
                past if past > self.codes[1] && self.is_float => order_of(f32::INFINITY) + 1,
                code => code,
            }
        });
        Thresholds { bounds: bounds.collect(), is_falling }
    }

    /// Whether `fit` agrees on both sides of each `stride`th step of the result.
    fn is_met_by(&self, fit: &Fit, stride: usize) -> bool {
        (0..self.chains.len()).all(|class| {
            let is_falling = self.is_falling(class);
            let levels = (0..=self.span()).step_by(stride).map(|it| self.reach[0] + it as f64);
            let steps = levels.map(|level| self.crossing(class, level, is_falling, 0));
            let mut codes = steps
                .flat_map(|at| [at.saturating_sub(1), at.min(self.codes[1])])
                .chain(self.codes);
            codes.all(|code| (fit.code(class, code) + fit.base) as f64 == self.at(class, code))
        })
    }

    fn grid(&self, shift: u32) -> Option<Grid> {
        use Rounding::{Ceiling, Floor, HalfEven};
        let is_plain = matches!(self.rounding, HalfEven | Floor | Ceiling);
        is_plain.then_some(Grid {
            unit: 1.0,
            shift,
            rounding: self.rounding,
            bounds: Some(self.reach),
        })
    }

    fn lines(&self) -> Option<Vec<[f64; 2]>> {
        self.chains.iter().map(Chain::straightened).collect()
    }

    /// A fit whose factors are powers of two, if that gives every code right.
    fn as_shift(&self) -> Option<Fit> {
        let lines = self.lines().filter(|_| !self.is_float)?;
        let exponents = lines.iter().map(|[slope, _]| slope.abs().log2().round());
        let least = exponents.clone().fold(0.0, f64::min);
        // Two more bits tell a tie from what lies on either side of it.
        let shift = (least > -60.0).then(|| 2 + -least as u32)?;
        let step = least.exp2() / 2.0;
        let snapped = lines.iter().zip(exponents).map(|(&[slope, offset], exponent)| {
            let (steps, slope) = (offset / step, exponent.exp2().copysign(slope));
            let steps = if (steps - steps.round()).abs() < 1e-3 {
                steps.round()
            } else {
                steps.floor() + 0.5
            };
            Slopes::from([slope, steps * step])
        });
        let fit = self.grid(shift)?.fit(&snapped.collect::<Vec<_>>(), &[self.codes[1]]).ok()?;
        self.is_met_by(&fit, 1).then_some(fit)
    }

    fn as_product(&self) -> Option<Fit> {
        let lines: Vec<Slopes> = self.lines()?.into_iter().map(Slopes::from).collect();
        let grid = self.grid(bits_for(self.codes[1]) + WIDE_PRECISION)?;
        let fit = grid.fit(&lines, &[self.codes[1]]).ok()?;
        // Beside a step of a finer operand, the last bits of float64 may decide. So only the ends,
        // where the clips act, and codes that are not picked for their steps are tried.
        let codes = || (0..=256).map(|part| (u128::from(self.codes[1]) * part / 256) as u64);
        let agrees =
            |class| codes().all(|it| (fit.code(class, it) + fit.base) as f64 == self.at(class, it));
        (0..self.chains.len()).all(agrees).then_some(fit)
    }
}

impl Lowering {
    /// `value` with no quantiser left in its chains.
    pub(super) fn rounded(&mut self, value: &Value) -> Result<Value> {
        let rounds = value.steps().iter().enumerate().filter_map(|(at, step)| match *step {
            Step::Round { rounding, is_wide, .. } => Some((at + 1, rounding, is_wide)),
            _ => None,
        });
        let rounds: Vec<_> = rounds.collect();
        // Narrow ones in a row share their thresholds.
        let narrow = rounds.iter().take_while(|(_, _, is_wide)| !is_wide).last();
        let Some(&(steps, rounding, is_wide)) = narrow.or(rounds.first()) else {
            return Ok(value.clone());
        };
        let codes =
            if value.is_float { [f32::MIN, f32::MAX].map(order_of) } else { [0, self.most(value)] };
        let chains = value.chains.iter().map(|chain| chain.head(steps)).collect();
        let mut rounded =
            Rounded { chains, is_float: value.is_float, codes, rounding, reach: [0.0; 2] };
        let ends =
            (0..value.chains.len()).flat_map(|class| codes.map(|code| rounded.at(class, code)));
        rounded.reach =
            ends.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)]);

        let origin = value.quantiser.as_ref().expect("a node made each quantiser");
        let reader = std::mem::replace(&mut self.origin, origin.to_string());
        let next = match self.float_to_fixed(value, &rounded, is_wide) {
            Some(fixed) => fixed,
            None => {
                let (layer, base) =
                    self.codes_of(value, &rounded, is_wide).map_err(|it| origin.blame(it))?;
                value.after(steps, layer, &Chain::line(1.0, base))
            }
        };
        self.origin = reader;
        self.rounded(&next)
    }

    /// The same value from fixed-point codes, if thresholds on the floats would be too many.
    fn float_to_fixed(&mut self, value: &Value, rounded: &Rounded, is_wide: bool) -> Option<Value> {
        let lines = rounded.lines().filter(|_| value.is_float)?;
        let [low, high] = rounded.reach;
        let only_shifts = |chain: &Chain| match chain.steps[..] {
            [Step::Divide(scale), Step::Round { rounding: Rounding::HalfEven, .. }] => {
                scale.exact == scale.exact.log2().round().exp2()
                    && scale.exact == lines[0][0].recip()
            }
            _ => false,
        };
        let may_shift = rounded.span() > 15 && (is_wide || !self.is_general);
        let (bits, fraction_bits) = if may_shift && rounded.chains.iter().all(only_shifts) {
            (bits_for((high.max(-low - 1.0)) as u64) + 1, lines[0][0].log2())
        } else if is_wide {
            let sizes = lines
                .iter()
                .flat_map(|[slope, offset]| [low, high].map(|it| (it - offset) / slope));
            let greatest =
                sizes.map(f64::abs).filter(|size| size.is_finite()).fold(1e-20, f64::max);
            (FIXED_BITS, f64::from(FIXED_BITS) - 2.0 - greatest.log2().ceil())
        } else {
            return None;
        };
        let fraction_bits =
            Some(fraction_bits.round() as i32).filter(|it| (-64..=120).contains(it))?;
        let layer = self.push_map(Function::ToFixed { fraction_bits }, value.layer, mask(bits));
        let unit = f64::from(-fraction_bits).exp2();
        Some(value.after(0, layer, &Chain::line(unit, -unit * f64::from(bits - 1).exp2())))
    }

    /// The layer that gives the results of `rounded`, and what its code 0 stands for.
    fn codes_of(
        &mut self,
        value: &Value,
        rounded: &Rounded,
        is_wide: bool,
    ) -> Result<(usize, f64)> {
        let classes = value.classes();
        let count = rounded.chains.len();
        if !is_wide && count.saturating_mul(rounded.span() as usize) > MOST_THRESHOLDS {
            return Err(too_large("thresholds in one layer", MOST_THRESHOLDS));
        }
        let fit = match is_wide {
            true => Some(rounded.as_product().filter(|_| !value.is_float).ok_or_else(|| {
                unsupported("with more than 12 bits, it must be linear in its input")
                    .help("round to even, up or down, after no leaky ReLU; or use fewer bits")
            })?),
            false => (rounded.as_shift())
                .filter(|fit| !self.is_general || self.changes_nothing(fit, value.layer)),
        };
        if let Some(fit) = fit {
            return Ok((self.push_fit(&fit, &[value.layer], &classes), fit.base as f64));
        }
        let operand = match value.is_float {
            true => self.push_map(Function::Order, value.layer, order_of(f32::INFINITY)),
            false => value.layer,
        };
        let thresholds = (0..count).map(|class| rounded.thresholds(class)).collect();
        let function = Function::Thresholds(Classed::new(thresholds, &classes));
        Ok((self.push_map(function, operand, rounded.span()), rounded.reach[0]))
    }
}

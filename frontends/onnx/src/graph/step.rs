//! What an element-wise operator does to one number.

/// A number of the graph, followed in two ways.
///
/// The order in which a runtime adds up a layer is its own, and so are the last bits of its sums.
/// We take each sum exactly, from terms that were never rounded. All else is float32, step by step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Real {
    pub exact: f64,
    pub single: f32,
}

impl From<f64> for Real {
    fn from(exact: f64) -> Self {
        Self { exact, single: exact as f32 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    HalfEven,
    HalfAway,
    HalfToZero,
    Floor,
    Ceiling,
    Away,
    ToZero,
    /// To 1 from zero upwards, and otherwise to 0.
    Sign,
}

impl Rounding {
    fn apply(self, number: f64) -> f64 {
        match self {
            Self::HalfEven => number.round_ties_even(),
            Self::HalfAway => number.round(),
            Self::HalfToZero => (number.abs() - 0.5).ceil().copysign(number),
            Self::Floor => number.floor(),
            Self::Ceiling => number.ceil(),
            Self::Away => number.abs().ceil().copysign(number),
            Self::ToZero => number.trunc(),
            Self::Sign => f64::from(number >= 0.0),
        }
    }
}

/// Each is monotone, so that any chain of them can be a list of thresholds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Add(Real),
    Multiply(Real),
    Divide(Real),
    Clip {
        low: f32,
        high: f32,
    },
    /// Multiplies what is below zero.
    Leak(f32),
    /// To an integer within the bounds. A wide quantiser is finer than float32's own error in what
    /// leads to it, and takes the exact number.
    Round {
        rounding: Rounding,
        low: f64,
        high: f64,
        is_wide: bool,
    },
}

impl Step {
    /// The most that the bounds of a quantiser may differ by, if it is not wide.
    pub const NARROW_SPAN: f64 = 4095.0;

    /// A quantiser of activations.
    pub fn round(rounding: Rounding, low: f64, high: f64) -> Self {
        Self::Round { rounding, low, high, is_wide: high - low > Self::NARROW_SPAN }
    }

    pub fn apply(self, Real { exact, single }: Real) -> Real {
        let (exact, single) = match self {
            Self::Add(term) => (exact + term.exact, single + term.single),
            Self::Multiply(factor) => (exact * factor.exact, single * factor.single),
            Self::Divide(divisor) => (exact / divisor.exact, single / divisor.single),
            Self::Clip { low, high } => {
                (exact.max(low.into()).min(high.into()), single.max(low).min(high))
            }
            Self::Leak(slope) => (
                if exact < 0.0 { exact * f64::from(slope) } else { exact },
                if single < 0.0 { single * slope } else { single },
            ),
            Self::Round { rounding, low, high, is_wide } => {
                let number = if is_wide { exact } else { single.into() };
                return (rounding.apply(number).max(low).min(high) + 0.0).into();
            }
        };
        Real { exact, single }
    }

    /// The same for equal steps of one operator.
    pub fn fingerprint(self) -> [u64; 2] {
        let numbers = match self {
            Self::Add(it) | Self::Multiply(it) | Self::Divide(it) => [it.exact, it.single.into()],
            Self::Clip { low, high } => [low.into(), high.into()],
            Self::Leak(slope) => [slope.into(), 0.0],
            Self::Round { low, high, .. } => [low, high],
        };
        numbers.map(f64::to_bits)
    }
}

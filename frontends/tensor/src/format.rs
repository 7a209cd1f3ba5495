//! The number formats that a core can work in.

use olympus_ir::{Diagnostic, Fixed, Rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Float32,
    Float64,
    /// Signed, with the point within its bits.
    Fixed(Fixed),
}

const FEWEST_FIXED_BITS: u32 = 6;

impl Format {
    /// The error has no place yet.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let refusal = |help: &str| {
            Diagnostic::error("unknown-value", format!("`type` cannot be `{text}`")).help(help)
        };
        match text.to_lowercase().as_str() {
            "float32" => return Ok(Self::Float32),
            "float64" => return Ok(Self::Float64),
            other if other.contains("fixed") => {}
            _ => {
                return Err(refusal(
                    "write `float64`, `float32`, or one like `\"ap_fixed<32,8>\"`",
                ));
            }
        }
        let fixed: Fixed = text.parse().map_err(refusal)?;
        if !fixed.is_signed {
            Err(refusal("a tensor's numbers have a sign, so write `ap_fixed`"))
        } else if fixed.bits < FEWEST_FIXED_BITS {
            Err(refusal(&format!("give it at least {FEWEST_FIXED_BITS} bits")))
        } else if !(1..=fixed.bits as i32).contains(&fixed.whole_bits) {
            Err(refusal(&format!("put 1 to {} bits before the point", fixed.bits)))
        } else {
            Ok(Self::Fixed(fixed))
        }
    }

    /// As the system file writes it.
    pub fn name(self) -> String {
        match self {
            Self::Float32 => "float32".into(),
            Self::Float64 => "float64".into(),
            Self::Fixed(fixed) => fixed.to_string(),
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Float32 => 32,
            Self::Float64 => 64,
            Self::Fixed(fixed) => fixed.bits,
        }
    }

    /// Whether it holds all values from `least` to `most`.
    pub fn holds(self, least: f64, most: f64) -> bool {
        let largest = self.largest();
        let lowest =
            if let Self::Fixed(_) = self { -largest - self.least_step() } else { -largest };
        lowest <= least && most <= largest
    }

    pub fn largest(self) -> f64 {
        match self {
            Self::Float32 => f32::MAX.into(),
            Self::Float64 => f64::MAX,
            Self::Fixed(fixed) => fixed.decode((1 << (fixed.bits - 1)) - 1),
        }
    }

    /// The least value above zero that a core tells from zero.
    pub fn least_step(self) -> f64 {
        match self {
            Self::Float32 => f32::MIN_POSITIVE.into(),
            Self::Float64 => f64::MIN_POSITIVE,
            Self::Fixed(fixed) => fixed.decode(1),
        }
    }

    /// The nearest value that it has, and the bits of that.
    pub fn nearest(self, value: f64) -> (f64, u64) {
        match self {
            Self::Float32 => ((value as f32).into(), (value as f32).to_bits().into()),
            Self::Float64 => (value, value.to_bits()),
            Self::Fixed(fixed) => {
                let rounding = Fixed { rounding: Rounding::TiesToEven, saturates: true, ..fixed };
                let whole = rounding.encode(value).unwrap_or(0);
                (fixed.decode(whole), whole as u64 & ((1 << fixed.bits) - 1))
            }
        }
    }
}

//! The fixed-point types of Xilinx's HLS tools, and how a real number becomes one.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// In the order of `ap_q_mode`, by which reports also number them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rounding {
    TiesUp,
    TiesToZero,
    TiesDown,
    TiesFromZero,
    TiesToEven,
    Down,
    ToZero,
}

const ROUNDINGS: [(&str, Rounding); 7] = [
    ("AP_RND", Rounding::TiesUp),
    ("AP_RND_ZERO", Rounding::TiesToZero),
    ("AP_RND_MIN_INF", Rounding::TiesDown),
    ("AP_RND_INF", Rounding::TiesFromZero),
    ("AP_RND_CONV", Rounding::TiesToEven),
    ("AP_TRN", Rounding::Down),
    ("AP_TRN_ZERO", Rounding::ToZero),
];
/// In the order of `ap_o_mode`.
const OVERFLOWS: [&str; 5] = ["AP_SAT", "AP_SAT_ZERO", "AP_SAT_SYM", "AP_WRAP", "AP_WRAP_SM"];

/// `ap_fixed<bits, whole_bits>` or `ap_ufixed`. A `float64` holds each of its values exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixed {
    pub is_signed: bool,
    pub bits: u32,
    /// With the sign. It may be negative, or more than `bits`.
    pub whole_bits: i32,
    pub rounding: Rounding,
    /// A value beyond its range becomes the nearer end. Otherwise that is an error.
    pub saturates: bool,
}

impl Fixed {
    pub fn fraction_bits(self) -> i32 {
        self.bits as i32 - self.whole_bits
    }

    /// The value of the integer `bits`.
    pub fn decode(self, bits: i64) -> f64 {
        bits as f64 / 2_f64.powi(self.fraction_bits())
    }

    /// The integer for `value`. An error does not repeat `value`, which may be a key.
    pub fn encode(self, value: f64) -> Result<i64, String> {
        let scaled = value * 2_f64.powi(self.fraction_bits());
        let below = scaled.floor();
        let nearest = |tie_goes_up| scaled > below + 0.5 || scaled == below + 0.5 && tie_goes_up;
        let goes_up = match self.rounding {
            _ if scaled == below => false,
            Rounding::Down => false,
            Rounding::ToZero => scaled < 0.0,
            Rounding::TiesUp => nearest(true),
            Rounding::TiesDown => nearest(false),
            Rounding::TiesToZero => nearest(scaled < 0.0),
            Rounding::TiesFromZero => nearest(scaled > 0.0),
            Rounding::TiesToEven => nearest(below % 2.0 != 0.0),
        };
        let end = 1_i64 << (self.bits - u32::from(self.is_signed));
        let (least, most) = (if self.is_signed { -end } else { 0 }, end - 1);
        let whole = (below + f64::from(u8::from(goes_up))) as i64;
        if value.is_nan() || !self.saturates && !(least..=most).contains(&whole) {
            let (least, most) = (self.decode(least), self.decode(most));
            return Err(format!("the value is outside `{self}`, {least} to {most}"));
        }
        Ok(whole.clamp(least, most))
    }
}

impl FromStr for Fixed {
    type Err = &'static str;

    /// As C has it, or as reports do: `ap_fixed<16, 6, (ap_q_mode)5, (ap_o_mode)3, 0>`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write it as in C, in quotes: `\"ap_fixed<16,6>\"` or `\"ap_ufixed<8,0,AP_RND,AP_SAT>\"`";
        let (name, list) =
            text.trim().strip_suffix('>').and_then(|own| own.split_once('<')).ok_or(FORM)?;
        let is_signed = match name.trim() {
            "ap_fixed" => true,
            "ap_ufixed" => false,
            _ => return Err(FORM),
        };
        let words: Vec<&str> =
            list.split(',').map(|word| word.rsplit(')').next().unwrap_or(word).trim()).collect();
        let mode = |at: usize, names: &[&str], usual: &str| {
            let word = words.get(at).copied().unwrap_or(usual);
            let numbered = word.parse().ok().filter(|&place| place < names.len());
            names.iter().position(|name| *name == word).or(numbered).ok_or(FORM)
        };
        let [bits, whole_bits, ..] = words[..] else { return Err(FORM) };
        let bits = bits.parse().ok().filter(|bits| (1..=f64::MANTISSA_DIGITS).contains(bits));
        let whole_bits = whole_bits.parse().ok().filter(|bits| (-128..=128).contains(bits));
        Ok(Self {
            is_signed,
            bits: bits.ok_or(
                "a `float64` holds 1 to 53 bits; for more, take the bits as `int` or `uint`",
            )?,
            whole_bits: whole_bits.ok_or("the whole bits are a number from -128 to 128")?,
            rounding: ROUNDINGS[mode(2, &ROUNDINGS.map(|(name, _)| name), "AP_TRN")?].1,
            saturates: mode(3, &OVERFLOWS, "AP_WRAP")? == 0,
        })
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_signed { "" } else { "u" };
        write!(formatter, "ap_{sign}fixed<{},{}", self.bits, self.whole_bits)?;
        if self.saturates || self.rounding != Rounding::Down {
            write!(formatter, ",{}", ROUNDINGS[self.rounding as usize].0)?;
        }
        formatter.write_str(if self.saturates { ",AP_SAT>" } else { ">" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_rounds_as_its_name_says() {
        let values = [1.25, -1.25, 1.75, -1.75, 1.3, -1.3];
        let expected = [
            [3, -2, 4, -3, 3, -3],
            [2, -2, 3, -3, 3, -3],
            [2, -3, 3, -4, 3, -3],
            [3, -3, 4, -4, 3, -3],
            [2, -2, 4, -4, 3, -3],
            [2, -3, 3, -4, 2, -3],
            [2, -2, 3, -3, 2, -2],
        ];
        for ((name, _), expected) in ROUNDINGS.into_iter().zip(expected) {
            let fixed: Fixed = format!("ap_fixed<5,4,{name}>").parse().unwrap();
            assert_eq!(values.map(|value| fixed.encode(value).unwrap()), expected, "{name}");
            assert_eq!(fixed.to_string().parse(), Ok(fixed));
        }
    }

    #[test]
    fn a_value_out_of_range_is_refused_unless_the_type_saturates() {
        let wraps: Fixed = "ap_ufixed<4, 2, (ap_q_mode)5, (ap_o_mode)3, 0>".parse().unwrap();
        assert_eq!(wraps.encode(3.99), Ok(15));
        assert_eq!(
            wraps.encode(4.0).unwrap_err(),
            "the value is outside `ap_ufixed<4,2>`, 0 to 3.75"
        );
        let saturates = Fixed { saturates: true, ..wraps };
        assert_eq!([-1.0, f64::INFINITY].map(|value| saturates.encode(value)), [Ok(0), Ok(15)]);
        assert!(saturates.encode(f64::NAN).is_err());
    }
}

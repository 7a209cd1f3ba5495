//! The elements of arrays and scalars, and their layout in host memory.

mod coding;
mod fixed;

use std::fmt;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

pub use self::coding::Coding;
pub use self::fixed::{Fixed, Rounding};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ElementType {
    #[default]
    Uint,
    Int,
    Float32,
    Float64,
}

impl ElementType {
    pub fn is_real(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    /// Bits at the core's port; 32 or 64 for the floating-point types.
    pub width: u32,
    #[serde(rename = "type")]
    pub kind: ElementType,
    /// The numbers that its bits stand for, if those are not of `kind`. Hardware never looks at it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coding: Option<Coding>,
}

/// A plan's id is a hash of this text, so a plain element does not mention a coding.
impl fmt::Debug for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Element");
        fields.field("width", &self.width).field("kind", &self.kind);
        if let Some(coding) = &self.coding {
            fields.field("coding", coding);
        }
        fields.finish()
    }
}

impl Element {
    pub const fn new(width: u32, kind: ElementType) -> Self {
        Self { width, kind, coding: None }
    }

    /// Whether the user sees real numbers in it.
    pub fn holds_reals(self) -> bool {
        self.coding.map_or(self, Coding::number).kind.is_real()
    }

    /// Bytes in host memory: 1, 2, 4, or the smallest multiple of 8 that holds the element.
    pub fn bytes(self) -> u32 {
        match self.width.div_ceil(8) {
            bytes @ ..=4 => bytes.next_power_of_two(),
            bytes => bytes.next_multiple_of(8),
        }
    }
}

/// A number that the user wrote: a whole one for integer types, else a real one.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Number {
    Integer(#[serde(with = "crate::saved::as_text")] BigInt),
    Real(#[serde(with = "crate::saved::as_text")] f64),
}

impl Number {
    /// `None` if it is real, or too large.
    pub fn whole(&self) -> Option<i64> {
        match self {
            Self::Integer(whole) => whole.try_into().ok(),
            Self::Real(_) => None,
        }
    }
}

impl Element {
    /// Reads `text` as a value of this element. Integers may be decimal, `0x`, `0o` or `0b`. Fixed
    /// point becomes the integer that holds it.
    ///
    /// An error does not repeat `text`, which may be a key.
    pub fn parse(self, text: &str) -> Result<Number, String> {
        let digits = text.trim().replace('_', "");
        if let Some(fixed) = self.coding.and_then(|coding| coding.fixed) {
            let real = digits.parse().map_err(|_| "the value is no number")?;
            return fixed.encode(real).map(|bits| Number::Integer(bits.into()));
        } else if self.kind.is_real() {
            let real: f64 = digits.parse().map_err(|_| "the value is no number")?;
            let single = real as f32;
            let is_lost =
                single.is_finite() != real.is_finite() || (single == 0.0) != (real == 0.0);
            if self.kind == ElementType::Float32 && is_lost {
                return Err("the value is too large or too small for a float32".into());
            }
            return Ok(Number::Real(real));
        }
        let value = parse_integer(&digits).ok_or("the value is no whole number")?;
        let signed = self.kind == ElementType::Int;
        let end = BigInt::from(1) << (self.width - u32::from(signed));
        let least = if signed { -&end } else { BigInt::ZERO };
        if value < least || value >= end {
            let kind = if signed { "int" } else { "uint" };
            let (width, most) = (self.width, end - 1);
            return Err(format!("the value is outside the {width}-bit {kind}s, {least} to {most}"));
        }
        Ok(Number::Integer(value))
    }

    /// What `number` stands for, if it is one fixed-point number.
    pub fn real_of(self, number: &Number) -> Option<f64> {
        let coding = self.coding.filter(|coding| coding.lanes == 1)?;
        Some(f64::from_le_bytes(coding.unpack(self, &self.encode(number)).try_into().ok()?))
    }

    /// The bytes of `number` in host memory.
    pub fn encode(self, number: &Number) -> Vec<u8> {
        match number {
            Number::Real(real) if self.kind == ElementType::Float32 => {
                (*real as f32).to_le_bytes().to_vec()
            }
            Number::Real(real) => real.to_le_bytes().to_vec(),
            Number::Integer(integer) => {
                let mut bytes = integer.to_signed_bytes_le();
                bytes.resize(self.bytes() as usize, if *integer < BigInt::ZERO { 0xff } else { 0 });
                bytes
            }
        }
    }
}

fn parse_integer(text: &str) -> Option<BigInt> {
    let (sign, magnitude) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let magnitude = magnitude.to_lowercase();
    let (radix, digits) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((radix, magnitude.strip_prefix(prefix)?)))
        .unwrap_or((10, &magnitude));
    BigInt::parse_bytes(format!("{sign}{digits}").as_bytes(), radix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_sizes_follow_the_data_format() {
        let bytes = |width| Element::new(width, ElementType::Uint).bytes();
        assert_eq!([1, 8, 9, 17, 33, 65, 129, 200].map(bytes), [1, 1, 2, 4, 8, 16, 24, 32]);
    }

    #[test]
    fn negative_values_are_sign_extended_and_bounded() {
        let element = Element::new(17, ElementType::Int);
        assert_eq!(element.encode(&element.parse("-0x1_0000").unwrap()), [0, 0, 0xff, 0xff]);
        assert!(element.parse("65536").is_err());
    }
}

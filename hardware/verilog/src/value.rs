//! Verilog's constants: vectors of known bits. A string is eight bits for each character.

use num_bigint::BigInt;

/// The widest constant, which bounds the cost of arithmetic.
pub const MAX_BITS: u32 = 1 << 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// From 1 to [`MAX_BITS`].
    pub width: u32,
    pub signed: bool,
}

impl Shape {
    pub const BIT: Self = Self::unsigned(1);
    pub const INTEGER: Self = Self::signed(32);

    pub const fn unsigned(width: u32) -> Self {
        Self { width, signed: false }
    }

    pub const fn signed(width: u32) -> Self {
        Self { width, signed: true }
    }

    /// The shape in which an operator combines two operands.
    pub fn join(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), signed: self.signed && other.signed }
    }
}

/// `number` as a width, if it is a legal one.
pub fn width(number: impl TryInto<u32>) -> Option<u32> {
    number.try_into().ok().filter(|width| (1..=MAX_BITS).contains(width))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    /// Within what `shape` can hold.
    pub number: BigInt,
    pub shape: Shape,
}

impl Value {
    /// The low bits of `number`.
    pub fn new(number: impl Into<BigInt>, shape: Shape) -> Self {
        let modulus = BigInt::from(1) << shape.width;
        let low = number.into() & (&modulus - 1_u8);
        let negative = shape.signed && low.bit(u64::from(shape.width) - 1);
        Self { number: if negative { low - modulus } else { low }, shape }
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let number = BigInt::from_bytes_be(num_bigint::Sign::Plus, text.as_bytes());
        Some(Self::new(number, Shape::unsigned(width(8 * text.len().max(1))?)))
    }

    /// A decimal number with no size.
    pub fn from_decimal(digits: &str) -> Option<Self> {
        let number = parse_digits(digits, 10)?;
        let shape = Shape::signed(width(number.bits() + 1)?.max(32));
        Some(Self::new(number, shape))
    }

    /// A number such as `'shff`. One with `x` or `z` digits has no value.
    pub fn from_based(size: Option<u32>, text: &str) -> Option<Self> {
        let text = text[1..].to_ascii_lowercase();
        let (signed, text) = text.strip_prefix('s').map_or((false, &*text), |rest| (true, rest));
        let (radix, digits) = match text.split_at_checked(1)? {
            ("b", digits) => (2, digits),
            ("o", digits) => (8, digits),
            ("d", digits) => (10, digits),
            ("h", digits) => (16, digits),
            (bit @ ("0" | "1"), _) => return Some(Self::new(bit == "1", Shape::BIT)),
            _ => return None,
        };
        let number = parse_digits(digits.trim(), radix)?;
        let width = size.or_else(|| width(number.bits().max(32)))?;
        Some(Self::new(number, Shape { width, signed }))
    }

    pub fn is_true(&self) -> bool {
        self.number != BigInt::ZERO
    }

    /// The bits as a number that is never negative.
    pub fn bits(&self) -> BigInt {
        Self::new(self.number.clone(), Shape::unsigned(self.shape.width)).number
    }

    /// As an operand of an expression of `shape`, which alone decides whether the sign extends.
    pub fn extended(&self, shape: Shape) -> Self {
        let own = Self::new(self.number.clone(), Shape { signed: shape.signed, ..self.shape });
        Self::new(own.number, shape)
    }

    /// The characters, less the zeros that pad a string in a wider vector.
    pub fn to_text(&self) -> String {
        String::from_utf8_lossy(&self.bits().to_bytes_be().1).replace('\0', "")
    }
}

fn parse_digits(digits: &str, radix: u32) -> Option<BigInt> {
    width(digits.len())?;
    BigInt::parse_bytes(digits.as_bytes(), radix)
}

//! Sums, comparisons and shifts.
//!
//! A net has no sign: the operation says how it reads its operands. Operands are equally wide and a
//! result wraps round, so Verilog's rules for mixed widths and signs never come into play.

use super::expr::{Expr, Node};

/// How an operation reads the bits of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    /// Two's complement.
    Signed,
}

impl Expr {
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        self.binary("+", other)
    }

    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        self.binary("-", other)
    }

    #[must_use]
    pub fn negated(self) -> Self {
        Self { width: self.width, node: Node::Unary("-", self.into()) }
    }

    #[must_use]
    pub fn less_than(self, other: Self) -> Self {
        Self { width: 1, ..self.binary("<", other) }
    }

    #[must_use]
    pub fn signed_less_than(self, other: Self) -> Self {
        self.cast("$signed").less_than(other.cast("$signed"))
    }

    /// The same number in `width` bits, which are no fewer. A signed one must be a net.
    #[must_use]
    pub fn extended(&self, width: u32, sign: Sign) -> Self {
        assert!(width >= self.width, "{self} in {width} bits");
        match (sign, width - self.width) {
            (Sign::Signed, added @ 1..) => {
                Self::concat([self.clone(), self.bit(self.width - 1).repeated(added)])
            }
            _ => self.resized(width),
        }
    }

    /// `places` may have any width.
    #[must_use]
    pub fn shifted_left(self, places: Self) -> Self {
        self.shift("<<", places)
    }

    /// Rounds down. `places` may have any width.
    #[must_use]
    pub fn shifted_right(self, places: Self, sign: Sign) -> Self {
        match sign {
            Sign::Unsigned => self.shift(">>", places),
            Sign::Signed => self.cast("$signed").shift(">>>", places).cast("$unsigned"),
        }
    }

    /// The whole product. It needs a wire of its own, which gives Verilog that width.
    pub(super) fn product(self, other: Self, sign: Sign) -> Self {
        let width = self.width + other.width;
        let operand = |factor: Self| match sign {
            Sign::Signed => factor.cast("$signed"),
            Sign::Unsigned if factor.parts().is_empty() => factor,
            Sign::Unsigned => factor.cast("$unsigned"),
        };
        Self { width, node: Node::Binary("*", vec![operand(self), operand(other)]) }
    }

    fn shift(self, operator: &'static str, places: Self) -> Self {
        Self { width: self.width, node: Node::Binary(operator, vec![self, places]) }
    }

    fn cast(self, function: &'static str) -> Self {
        Self { width: self.width, node: Node::Cast(function, self.into()) }
    }
}

//! Verilog expressions with known widths.

use std::ops::Range;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use num_bigint::BigUint;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr {
    pub(super) width: u32,
    pub(super) node: Node,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Node {
    Net(String),
    Slice {
        net: String,
        low: u32,
    },
    Literal(BigUint),
    /// A constant whose bits each mean something.
    Mask(BigUint),
    /// One word of a memory.
    Word {
        memory: String,
        address: Box<Expr>,
    },
    /// The most significant part first, as Verilog writes it.
    Concat(Vec<Expr>),
    Repeat(u32, Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Vec<Expr>),
    /// `$signed` or `$unsigned`, which also keeps the width around it from reaching inside.
    Cast(&'static str, Box<Expr>),
    /// The condition, then the value when it is true, then the other.
    Mux(Box<[Expr; 3]>),
}

impl Expr {
    /// Names a net that is declared elsewhere.
    pub fn net(name: impl Into<String>, width: u32) -> Self {
        assert!(width > 0, "a net has at least one bit");
        Self { width, node: Node::Net(name.into()) }
    }

    pub fn literal(width: u32, value: impl Into<BigUint>) -> Self {
        let value = value.into();
        assert!(width > 0 && value.bits() <= width.into(), "{value} in {width} bits");
        Self { width, node: Node::Literal(value) }
    }

    /// A constant that prints in binary, or in hexadecimal if it is wide.
    pub fn mask(width: u32, value: impl Into<BigUint>) -> Self {
        let value = value.into();
        Self { node: Node::Mask(value.clone()), ..Self::literal(width, value) }
    }

    pub fn zeros(width: u32) -> Self {
        Self::literal(width, 0u8)
    }

    pub fn ones(width: u32) -> Self {
        Self::literal(1, 1u8).repeated(width)
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// The value of a constant, or of a concatenation of constants.
    pub fn constant(&self) -> Option<BigUint> {
        let append = |high: BigUint, low: &Self| Some(high << low.width | low.constant()?);
        match &self.node {
            Node::Literal(value) | Node::Mask(value) => Some(value.clone()),
            Node::Concat(parts) => parts.iter().try_fold(BigUint::ZERO, append),
            Node::Repeat(count, part) => {
                std::iter::repeat_n(&**part, *count as usize).try_fold(BigUint::ZERO, append)
            }
            _ => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(&self.node, Node::Literal(value) if value.bits() == 0)
    }

    fn is_one_bit_set(&self) -> bool {
        self.width == 1 && matches!(&self.node, Node::Literal(value) if value.bits() == 1)
    }

    /// The expressions that this one is made of.
    pub(super) fn parts(&self) -> &[Self] {
        match &self.node {
            Node::Net(_) | Node::Slice { .. } | Node::Literal(_) | Node::Mask(_) => &[],
            Node::Concat(parts) | Node::Binary(_, parts) => parts,
            Node::Mux(parts) => &parts[..],
            Node::Word { address: part, .. }
            | Node::Repeat(_, part)
            | Node::Unary(_, part)
            | Node::Cast(_, part) => std::slice::from_ref(part),
        }
    }

    /// The net that this is, or is a part of, and which of its bits.
    pub(super) fn bits_of_net(&self) -> Option<(&str, Range<u32>)> {
        match &self.node {
            Node::Net(net) => Some((net, 0..self.width)),
            Node::Slice { net, low } => Some((net, *low..low + self.width)),
            _ => None,
        }
    }

    /// Joins `parts`, the first in the lowest bits.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        parts.reverse();
        let width = parts.iter().map(Self::width).sum();
        match parts.len() {
            1 => parts.remove(0),
            _ if parts.iter().all(Self::is_zero) => Self::zeros(width),
            _ => Self { width, node: Node::Concat(parts) },
        }
    }

    /// Whether [`Self::slice`] can take any of its bits.
    pub fn can_be_sliced(&self) -> bool {
        match &self.node {
            Node::Net(_) | Node::Slice { .. } | Node::Literal(_) | Node::Mask(_) => true,
            Node::Concat(_) | Node::Repeat(..) => self.parts().iter().all(Self::can_be_sliced),
            _ => false,
        }
    }

    /// `width` bits from bit `low`, of a net, a constant, or a concatenation of those.
    #[must_use]
    pub fn slice(&self, low: u32, width: u32) -> Self {
        assert!(width > 0 && low + width <= self.width, "{self}[{low} +: {width}]");
        let node = match &self.node {
            _ if width == self.width => return self.clone(),
            Node::Net(net) => Node::Slice { net: net.clone(), low },
            Node::Slice { net, low: base } => Node::Slice { net: net.clone(), low: base + low },
            Node::Literal(value) | Node::Mask(value) => {
                Node::Literal((value >> low) % (BigUint::from(1u8) << width))
            }
            Node::Concat(parts) => return slice_parts(parts.iter().rev(), low, width),
            Node::Repeat(count, part) => {
                return slice_parts(std::iter::repeat_n(&**part, *count as usize), low, width);
            }
            _ => panic!("Verilog cannot select bits of `{self}`; give it a wire"),
        };
        Self { width, node }
    }

    #[must_use]
    pub fn bit(&self, index: u32) -> Self {
        self.slice(index, 1)
    }

    /// The low `width` bits, with zeros above the expression's own.
    #[must_use]
    pub fn resized(&self, width: u32) -> Self {
        if width <= self.width {
            self.slice(0, width)
        } else {
            Self::concat([self.clone(), Self::zeros(width - self.width)])
        }
    }

    #[must_use]
    pub fn repeated(self, count: u32) -> Self {
        match count {
            1 => self,
            _ => Self { width: self.width * count, node: Node::Repeat(count, Box::new(self)) },
        }
    }

    /// Whether any bit is set.
    #[must_use]
    pub fn any(self) -> Self {
        if self.width == 1 { self } else { Self { width: 1, node: Node::Unary("|", self.into()) } }
    }

    #[must_use]
    pub fn equals(self, other: Self) -> Self {
        Self { width: 1, ..self.binary("==", other) }
    }

    /// `when_set` if this bit is set, else `otherwise`.
    #[must_use]
    pub fn select(self, when_set: Self, otherwise: Self) -> Self {
        assert!(self.width == 1 && when_set.width == otherwise.width, "{when_set} : {otherwise}");
        match (when_set.width, &when_set, &otherwise) {
            (1, zero, _) if zero.is_zero() => !self & otherwise,
            (1, one, _) if one.is_one_bit_set() => self | otherwise,
            (1, _, zero) if zero.is_zero() => self & when_set,
            (1, _, one) if one.is_one_bit_set() => !self | when_set,
            (width, ..) => Self { width, node: Node::Mux(Box::new([self, when_set, otherwise])) },
        }
    }

    pub(super) fn binary(self, operator: &'static str, other: Self) -> Self {
        assert_eq!(self.width, other.width, "{self} {operator} {other}");
        let width = self.width;
        let mut operands = match self.node {
            Node::Binary(own @ ("&" | "|" | "^"), operands) if own == operator => operands,
            _ => vec![self],
        };
        operands.push(other);
        Self { width, node: Node::Binary(operator, operands) }
    }
}

fn slice_parts<'a>(lowest_first: impl Iterator<Item = &'a Expr>, low: u32, width: u32) -> Expr {
    let mut next = 0;
    Expr::concat(lowest_first.filter_map(|part| {
        let base = next;
        next += part.width;
        let (start, end) = (low.max(base), (low + width).min(next));
        (start < end).then(|| part.slice(start - base, end - start))
    }))
}

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self.node {
            Node::Unary("~", inverted) => *inverted,
            Node::Literal(_) if self.width == 1 => Self::literal(1, self.is_zero()),
            _ => Self { width: self.width, node: Node::Unary("~", Box::new(self)) },
        }
    }
}

impl BitAnd for Expr {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        match (self, other) {
            (one, kept) | (kept, one) if one.is_one_bit_set() && kept.width == 1 => kept,
            (left, right) => left.binary("&", right),
        }
    }
}

impl BitOr for Expr {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        match (self, other) {
            (zero, kept) | (kept, zero) if zero.is_zero() && zero.width == kept.width => kept,
            (left, right) => left.binary("|", right),
        }
    }
}

impl BitXor for Expr {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.binary("^", other)
    }
}

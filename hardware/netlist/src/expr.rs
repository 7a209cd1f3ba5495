//! Verilog expressions with known widths.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use num_bigint::BigUint;

use crate::names::verilog_identifier;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr {
    width: u32,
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
    /// The most significant part first, as Verilog writes it.
    Concat(Vec<Expr>),
    Repeat(u32, Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Vec<Expr>),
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

    pub fn zeros(width: u32) -> Self {
        Self::literal(width, 0u8)
    }

    pub fn ones(width: u32) -> Self {
        Self::literal(1, 1u8).repeated(width)
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn is_zero(&self) -> bool {
        matches!(&self.node, Node::Literal(value) if value.bits() == 0)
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

    /// `width` bits from bit `low`, of a net, a constant, or a concatenation of those.
    #[must_use]
    pub fn slice(&self, low: u32, width: u32) -> Self {
        assert!(width > 0 && low + width <= self.width, "{self}[{low} +: {width}]");
        let node = match &self.node {
            _ if width == self.width => return self.clone(),
            Node::Net(net) => Node::Slice { net: net.clone(), low },
            Node::Slice { net, low: base } => Node::Slice { net: net.clone(), low: base + low },
            Node::Literal(value) => Node::Literal((value >> low) % (BigUint::from(1u8) << width)),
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

    #[must_use]
    pub fn less_than(self, other: Self) -> Self {
        Self { width: 1, ..self.binary("<", other) }
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        self.binary("+", other)
    }

    /// `when_set` if this bit is set, else `otherwise`.
    #[must_use]
    pub fn select(self, when_set: Self, otherwise: Self) -> Self {
        assert!(self.width == 1 && when_set.width == otherwise.width, "{when_set} : {otherwise}");
        Self { width: when_set.width, node: Node::Mux(Box::new([self, when_set, otherwise])) }
    }

    fn binary(self, operator: &'static str, other: Self) -> Self {
        assert_eq!(self.width, other.width, "{self} {operator} {other}");
        let width = self.width;
        let mut operands = match self.node {
            Node::Binary(own @ ("&" | "|" | "^"), operands) if own == operator => operands,
            _ => vec![self],
        };
        operands.push(other);
        Self { width, node: Node::Binary(operator, operands) }
    }

    /// The expression as an operand of another.
    pub(super) fn operand(&self) -> String {
        match self.node {
            Node::Binary(..) | Node::Mux(_) | Node::Unary("|", _) => format!("({self})"),
            _ => self.to_string(),
        }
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
            _ => Self { width: self.width, node: Node::Unary("~", Box::new(self)) },
        }
    }
}

impl BitAnd for Expr {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.binary("&", other)
    }
}

impl BitOr for Expr {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.binary("|", other)
    }
}

impl BitXor for Expr {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.binary("^", other)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.width;
        match &self.node {
            Node::Net(name) => out.write_str(&verilog_identifier(name)),
            Node::Slice { net, low } if width == 1 => {
                write!(out, "{}[{low}]", verilog_identifier(net))
            }
            Node::Slice { net, low } => {
                write!(out, "{}[{}:{low}]", verilog_identifier(net), low + width - 1)
            }
            Node::Literal(value) if width == 1 => write!(out, "1'b{value}"),
            Node::Literal(value) if value.bits() <= 16 => write!(out, "{width}'d{value}"),
            Node::Literal(value) => write!(out, "{width}'h{value:x}"),
            Node::Concat(parts) => {
                let parts: Vec<String> = parts.iter().map(Self::to_string).collect();
                write!(out, "{{{}}}", parts.join(", "))
            }
            Node::Repeat(count, part) => write!(out, "{{{count}{{{part}}}}}"),
            Node::Unary(operator, operand) => write!(out, "{operator}{}", operand.operand()),
            Node::Binary(operator, operands) => {
                let operands: Vec<String> = operands.iter().map(Self::operand).collect();
                out.write_str(&operands.join(&format!(" {operator} ")))
            }
            Node::Mux(parts) => {
                let [condition, when_set, otherwise] = &**parts;
                write!(out, "{} ? {} : {otherwise}", condition.operand(), when_set.operand())
            }
        }
    }
}

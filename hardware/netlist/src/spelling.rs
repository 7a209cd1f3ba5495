//! Expressions as Verilog spells them.

use std::fmt;

use super::expr::{Expr, Node};
use super::names::verilog_identifier;

impl Expr {
    /// The expression as an operand of another.
    pub(super) fn operand(&self) -> String {
        match self.node {
            Node::Binary(..) | Node::Mux(_) | Node::Unary("|" | "-", _) => format!("({self})"),
            _ => self.to_string(),
        }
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
            Node::Mask(value) if width <= 16 => {
                write!(out, "{width}'b{value:00$b}", width as usize)
            }
            Node::Mask(value) => write!(out, "{width}'h{value:00$x}", width.div_ceil(4) as usize),
            Node::Word { memory, address } => {
                write!(out, "{}[{address}]", verilog_identifier(memory))
            }
            Node::Cast(function, operand) => write!(out, "{function}({operand})"),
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

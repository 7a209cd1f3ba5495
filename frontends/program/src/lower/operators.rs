//! Operators, with the meaning that they have in a release build.

use olympus_dataflow::{Net, Op};
use syn::{BinOp, Expr};

use super::types::{Class, Kind};
use super::value::Value;
use super::{Lowerer, Lowering};

/// The name of the operator's method, and whether it assigns.
fn method(operator: &BinOp) -> Option<(&'static str, bool)> {
    use BinOp::*;
    let name = match operator {
        Add(_) | AddAssign(_) => "add",
        Sub(_) | SubAssign(_) => "sub",
        Mul(_) | MulAssign(_) => "mul",
        Div(_) | DivAssign(_) => "div",
        Rem(_) | RemAssign(_) => "rem",
        BitAnd(_) | BitAndAssign(_) => "bitand",
        BitOr(_) | BitOrAssign(_) => "bitor",
        BitXor(_) | BitXorAssign(_) => "bitxor",
        Shl(_) | ShlAssign(_) => "shl",
        Shr(_) | ShrAssign(_) => "shr",
        _ => return None,
    };
    let is_plain = matches!(
        operator,
        Add(_)
            | Sub(_)
            | Mul(_)
            | Div(_)
            | Rem(_)
            | BitAnd(_)
            | BitOr(_)
            | BitXor(_)
            | Shl(_)
            | Shr(_)
    );
    Some((name, !is_plain))
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn unary(&mut self, unary: &'a syn::ExprUnary) -> Lowering<Value<'a>> {
        let value = self.expression(&unary.expr).and_then(|value| self.plain(value))?;
        let is_not = matches!(unary.op, syn::UnOp::Not(_));
        if let Value::Record(..) = value {
            return self.call_method(
                value,
                if is_not { "not" } else { "neg" },
                Vec::new(),
                self.site(unary),
            );
        }
        let (net, ty) = self.scalar(value)?;
        let (Kind { class, bits }, flow) = (self.learned.kind(ty), &mut self.stage.flow);
        let other = flow.constant(if class == Class::Float { 1 << 31 } else { 0 });
        let result = match class {
            _ if is_not => flow.make(Op::Not, &[net], bits),
            Class::Float => flow.make(Op::Xor, &[net, other], bits),
            _ => flow.make(Op::Subtract, &[other, net], bits),
        };
        Ok(Value::Scalar(result, ty))
    }

    pub(super) fn binary(&mut self, binary: &'a syn::ExprBinary) -> Lowering<Value<'a>> {
        let site = self.site(binary);
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            return self.lazy(binary);
        }
        let Some((name, true)) = method(&binary.op) else {
            let (left, right) = (self.expression(&binary.left)?, self.expression(&binary.right)?);
            return match method(&binary.op) {
                Some((name, _)) => self.arithmetic(name, left, right, site),
                None => {
                    self.compare(&binary.op, left, right).map(|holds| Value::of(holds, Kind::BOOL))
                }
            };
        };
        let (right, place) = (self.expression(&binary.right)?, self.referent(&binary.left)?);
        if let Value::Record(..) = self.peek(&place) {
            return self.call_method(
                Value::Ref(place.into(), true),
                &format!("{name}_assign"),
                vec![right],
                site,
            );
        }
        let result = self.read(&place).and_then(|left| self.arithmetic(name, left, right, site))?;
        self.assign(&place, result).map(|()| Value::unit())
    }

    /// `&&` or `||`.
    fn lazy(&mut self, binary: &'a syn::ExprBinary) -> Lowering<Value<'a>> {
        let (is_and, left) = (matches!(binary.op, BinOp::And(_)), self.bit(&binary.left)?);
        let goes_on = if is_and { left } else { self.stage.flow.not(left) };
        if self.scope.is_prelude && self.stage.flow.value(goes_on) == Some(0) {
            return Ok(Value::of(left, Kind::BOOL));
        }
        let right = self.scoped(|this| {
            this.require(goes_on);
            this.bit(&binary.right)
        })?;
        Ok(Value::of(
            self.stage.flow.make(if is_and { Op::And } else { Op::Or }, &[left, right], 1),
            Kind::BOOL,
        ))
    }

    pub(super) fn bit(&mut self, expression: &'a Expr) -> Lowering<Net> {
        match self.expression(expression)? {
            Value::Undefined => Ok(self.constant(0)),
            value => self.located(expression, |this| this.typed(value, Kind::BOOL)),
        }
    }

    fn arithmetic(
        &mut self,
        name: &str,
        left: Value<'a>,
        right: Value<'a>,
        site: super::Site,
    ) -> Lowering<Value<'a>> {
        let left = self.plain(left)?;
        if let Value::Record(..) = left {
            return self.call_method(left, name, vec![right], site);
        }
        let ((a, ty), (b, other)) = (self.scalar(left)?, self.scalar(right)?);
        let kind =
            if name.starts_with("sh") { self.learned.kind(ty) } else { self.unify(ty, other)? };
        if kind.class == Class::Float {
            let function = match name {
                "add" => "add",
                "sub" => "subtract",
                "mul" => "multiply",
                "div" => "divide",
                _ => {
                    return Err(self.refuse(
                        "`f32` has no such operator here",
                        "for a remainder, write `x - y * (x / y).trunc()`",
                    ));
                }
            };
            return self.on_bits(function, a, b, site).map(|net| Value::Scalar(net, ty));
        }
        let (bits, flow) = (kind.bits, &mut self.stage.flow);
        let net = match name {
            "add" => flow.make(Op::Add, &[a, b], bits),
            "sub" => flow.make(Op::Subtract, &[a, b], bits),
            "mul" => flow.multiply(a, b, bits),
            "bitand" => flow.make(Op::And, &[a, b], bits),
            "bitor" => flow.make(Op::Or, &[a, b], bits),
            "bitxor" => flow.make(Op::Xor, &[a, b], bits),
            "shl" | "shr" => {
                let right =
                    if kind.is_signed() { Op::SignedShiftRight(bits) } else { Op::ShiftRight };
                let places = flow.fit(b, bits.ilog2());
                flow.make(if name == "shl" { Op::ShiftLeft } else { right }, &[a, places], bits)
            }
            _ => self.divide(name == "div", [a, b], kind, site)?,
        };
        Ok(Value::Scalar(net, ty))
    }

    fn divide(
        &mut self,
        is_quotient: bool,
        [a, b]: [Net; 2],
        kind: Kind,
        site: super::Site,
    ) -> Lowering<Net> {
        let zero = self.constant(0);
        let is_zero = self.stage.flow.equal(b, zero);
        self.panic_if(is_zero, "divided by zero")?;
        if kind.is_signed() && [a, b].iter().any(|&net| self.stage.flow.most(net) > kind.greatest())
        {
            let function =
                if is_quotient { "hidden::signed_quotient" } else { "hidden::signed_remainder" };
            let result =
                self.call_prelude(function, vec![Value::of(a, kind), Value::of(b, kind)], site)?;
            return self.typed(result, kind);
        }
        let both = self.stage.flow.divide(a, b);
        let both = both
            .ok_or_else(|| self.refuse("this divisor is too wide", "divide by at most a `u64`"))?;
        Ok(both[usize::from(!is_quotient)])
    }

    /// A function of `binary32`.
    pub(super) fn on_bits(
        &mut self,
        function: &str,
        a: Net,
        b: Net,
        site: super::Site,
    ) -> Lowering<Net> {
        let arguments = vec![Value::of(a, Kind::U32), Value::of(b, Kind::U32)];
        let result = self.call_prelude(&format!("binary32::{function}"), arguments, site)?;
        Ok(self.scalar(result)?.0)
    }
}

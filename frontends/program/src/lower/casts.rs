//! `as`.

use olympus_dataflow::{Net, Op};
use syn::Expr;

use super::types::{Class, Kind, Ty, Type};
use super::value::Value;
use super::{Lowerer, Lowering};
use crate::items::Item;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn cast_expression(&mut self, cast: &'a syn::ExprCast) -> Lowering<Value<'a>> {
        let ty = match (self.resolve(&cast.ty)?, &*cast.ty) {
            (Type::Scalar(ty), _) => ty,
            (_, syn::Type::Infer(_)) => self.learned.open(self.site(cast), Kind::I32),
            _ => return Err(self.refuse("a program casts only to numbers", "remove the cast")),
        };
        let mut inner = &*cast.expr;
        while let Expr::Paren(own) = inner {
            inner = &own.expr;
        }
        // rustc gives a bare literal the type that it is cast to, also behind a sign or a `!`.
        let literal = if let Expr::Unary(own) = inner { &*own.expr } else { inner };
        if let Expr::Lit(own) = literal
            && let Value::Scalar(_, open @ Ty::Open(_)) = self.literal(&own.lit)?
            && (self.learned.kind(open).class == Class::Float)
                == (self.learned.kind(ty).class == Class::Float)
        {
            self.unify(open, ty)?;
        }
        let value = self.expression(&cast.expr)?;
        self.cast(value, ty, self.site(cast))
    }

    pub(super) fn cast(
        &mut self,
        value: Value<'a>,
        ty: Ty,
        site: super::Site,
    ) -> Lowering<Value<'a>> {
        let (net, from) = match self.plain(value)? {
            Value::Record(Some(name), parts) => {
                (self.discriminant(&name, &parts[0])?, Kind { class: Class::Signed, bits: 128 })
            }
            value => self.scalar(value).map(|(net, own)| (net, self.learned.kind(own)))?,
        };
        let (to, zero) = (self.learned.kind(ty), self.constant(0));
        let result = match (from.class, to.class) {
            _ if from == to => net,
            (Class::Float, _) | (_, Class::Float) if from.bits.max(to.bits) > 64 => {
                return Err(self.refuse(
                    "`f32` converts to and from at most 64 bits",
                    "cast by way of `i64` or `u64`",
                ));
            }
            (Class::Bool, Class::Float) => {
                let one = self.constant(1f32.to_bits().into());
                self.stage.flow.select(net, one, zero)
            }
            (_, Class::Float) => {
                let real =
                    self.call_prelude("hidden::to_float", vec![Value::of(net, from)], site)?;
                self.scalar(real)?.0
            }
            (Class::Float, _) => {
                let whole = self.call_prelude(
                    "hidden::from_float",
                    vec![Value::of(net, from), Value::of(zero, to)],
                    site,
                )?;
                self.scalar(whole)?.0
            }
            (Class::Signed, _) => self.stage.flow.make(Op::SignExtend(from.bits), &[net], to.bits),
            _ => self.stage.flow.fit(net, to.bits),
        };
        Ok(Value::Scalar(result, ty))
    }

    /// As an `i128`.
    pub(super) fn discriminant(&mut self, name: &str, tag: &Value<'a>) -> Lowering<Net> {
        let (Some(Item::Enum(own)), &Value::Scalar(tag, _)) = (self.declaration(name), tag) else {
            return Err(self.invalid("this cannot be cast"));
        };
        let (mut all, mut next) = (Vec::new(), if name == "Ordering" { u128::MAX } else { 0 });
        for variant in &own.variants {
            if let Some((_, written)) = &variant.discriminant {
                let value = self.within(Default::default(), |this| this.expression(written))?;
                let (net, ty) = self.scalar(value)?;
                if self.learned.is_open(ty) {
                    self.unify(ty, Ty::Known(Kind { class: Class::Signed, bits: 128 }))?;
                }
                let Kind { class, bits } = self.learned.kind(ty);
                let net = if class == Class::Signed {
                    self.stage.flow.make(Op::SignExtend(bits), &[net], 128)
                } else {
                    net
                };
                next = self.stage.flow.most(net);
            }
            all.push(self.constant(next));
            next = next.wrapping_add(1);
        }
        Ok(self.choose(&all, tag))
    }
}

//! `==` and `<`, for numbers and for what derives them.

use olympus_dataflow::{Net, Op};
use syn::BinOp;

use super::types::{Class, Kind};
use super::value::Value;
use super::{Lowerer, Lowering};
use crate::items::Item;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Less,
    AtMost,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn compare(
        &mut self,
        operator: &BinOp,
        a: Value<'a>,
        b: Value<'a>,
    ) -> Lowering<Net> {
        match operator {
            BinOp::Eq(_) => self.relate(Relation::Equal, a, b),
            BinOp::Ne(_) => {
                self.relate(Relation::Equal, a, b).map(|holds| self.stage.flow.not(holds))
            }
            BinOp::Lt(_) => self.relate(Relation::Less, a, b),
            BinOp::Gt(_) => self.relate(Relation::Less, b, a),
            BinOp::Le(_) => self.relate(Relation::AtMost, a, b),
            _ => self.relate(Relation::AtMost, b, a),
        }
    }

    pub(super) fn relate(
        &mut self,
        relation: Relation,
        a: Value<'a>,
        b: Value<'a>,
    ) -> Lowering<Net> {
        self.spend(1)?;
        let (a, b) = (self.spelt_out(a)?, self.spelt_out(b)?);
        let mut pairs = match (&a, &b) {
            (Value::Scalar(x, ty), Value::Scalar(y, other)) => {
                let kind = self.unify(*ty, *other)?;
                return self.relate_numbers(relation, [*x, *y], kind);
            }
            (Value::Undefined, _) | (_, Value::Undefined) => Vec::new(),
            (Value::Record(name, xs), Value::Record(other, ys))
                if name == other && xs.len() == ys.len() =>
            {
                xs.iter().cloned().zip(ys.iter().cloned()).collect()
            }
            _ if a.length().is_some() && a.length() == b.length() => (0..a.length().unwrap_or(0))
                .map(|at| (a.part(at).clone(), b.part(at).clone()))
                .collect(),
            _ => {
                return Err(self.refuse(
                    "these cannot be compared",
                    "compare numbers, tuples, structs, or arrays of one length",
                ));
            }
        };
        // Of an enum, only the variant that it holds counts.
        let mut tag = None;
        if let Value::Record(Some(name), parts) = &a
            && let Some(Item::Enum(own)) = self.declaration(name)
        {
            tag = Some(self.scalar(parts[0].clone())?.0);
            if relation != Relation::Equal
                && own.variants.iter().any(|own| own.discriminant.is_some())
            {
                let kind = Kind { class: Class::Signed, bits: 128 };
                pairs[0] = (
                    Value::of(self.discriminant(name, &pairs[0].0)?, kind),
                    Value::of(self.discriminant(name, &pairs[0].1)?, kind),
                );
            }
        }
        let mut holds = self.constant((relation != Relation::Less).into());
        for (place, (x, y)) in pairs.into_iter().enumerate().rev() {
            let is_equal = self.relate(Relation::Equal, x.clone(), y.clone())?;
            let mut own = self.stage.flow.and(is_equal, holds);
            if relation != Relation::Equal {
                let is_less = self.relate(Relation::Less, x, y)?;
                own = self.stage.flow.or(is_less, own);
            }
            if let (Some(tag), Some(variant)) = (tag, place.checked_sub(1)) {
                let variant = self.constant(variant as u128);
                let is_held = self.stage.flow.equal(tag, variant);
                own = self.stage.flow.select(is_held, own, holds);
            }
            holds = own;
        }
        Ok(holds)
    }

    pub(super) fn relate_numbers(
        &mut self,
        relation: Relation,
        [a, b]: [Net; 2],
        kind: Kind,
    ) -> Lowering<Net> {
        let site = self.scope.context.with(relation as u64);
        match (relation, kind.class) {
            (Relation::Equal, Class::Float) => self.on_bits("equal", a, b, site),
            (Relation::Less, Class::Float) => self.on_bits("less", a, b, site),
            (Relation::AtMost, Class::Float) => {
                let (is_less, is_equal) =
                    (self.on_bits("less", a, b, site)?, self.on_bits("equal", a, b, site)?);
                Ok(self.stage.flow.or(is_less, is_equal))
            }
            (Relation::Equal, _) => Ok(self.stage.flow.equal(a, b)),
            (Relation::Less, Class::Signed) => {
                Ok(self.stage.flow.make(Op::SignedLess(kind.bits), &[a, b], 1))
            }
            (Relation::Less, _) => Ok(self.stage.flow.less(a, b)),
            (Relation::AtMost, _) => self
                .relate_numbers(Relation::Less, [b, a], kind)
                .map(|own| self.stage.flow.not(own)),
        }
    }
}

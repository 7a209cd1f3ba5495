//! What the prelude cannot say in Rust.

use olympus_dataflow::mask;

use super::comparisons::Relation;
use super::learned::Site;
use super::types::{Class, Kind, Type};
use super::value::{Iterator, Value};
use super::{Lowerer, Lowering};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        arguments: Vec<Value<'a>>,
        site: Site,
    ) -> Lowering<Value<'a>> {
        let [a, b, c] = [0, 1, 2].map(|at| arguments.get(at).cloned().unwrap_or(Value::Undefined));
        Ok(match name {
            "undefined" => Value::Undefined,
            // What a sum starts from, which for `f32` is the negative zero.
            "zero" => {
                let ty = self.learned.open(site, Kind::I32);
                Value::Scalar(
                    self.constant(if self.learned.kind(ty) == Kind::F32 { 1 << 31 } else { 0 }),
                    ty,
                )
            }
            "like" => self.type_of(&b).and_then(|kind| self.conform(a, &kind))?,
            "cast" => self.scalar(b).and_then(|(_, ty)| self.cast(a, ty, site))?,
            "retyped" => Value::Scalar(self.scalar(a)?.0, self.scalar(b)?.1),
            // `a`, which is no greater than either of the others can be.
            "least" => match (self.plain(a)?, b, c) {
                (Value::Scalar(net, ty), Value::Scalar(x, _), Value::Scalar(y, _))
                    if self.learned.kind(ty).class == Class::Unsigned =>
                {
                    let most = self.stage.flow.most(x).min(self.stage.flow.most(y));
                    Value::Scalar(self.stage.flow.bounded(net, most), ty)
                }
                (a, ..) => a,
            },
            "distance" => {
                let ((a, ty), (b, _)) = (self.scalar(a)?, self.scalar(b)?);
                Value::Scalar(self.stage.flow.distance(a, b), ty)
            }
            // These two keep the type of a value that a constant condition rules out.
            "either" => self.scalar(a).and_then(|(bit, _)| self.select(bit, &b, &c))?,
            "payload" => self.plain(a)?.part(2).part(0).clone(),
            "list" => self.new_list(site),
            "push" => self.push(a, b).map(|()| Value::unit())?,
            "effects" => self.usize(self.state.effects),
            "paired" => self
                .count(c)
                .and_then(|before| self.paired(a, b, before < self.state.effects, site))?,
            "array" => match self.plain(a)? {
                Value::List(list) => self.list_as_array(list)?,
                other => self.spelt_out(other)?,
            },
            "length" => match (self.type_of(&a)?, a) {
                (_, Value::List(list)) => self.list_length(list)?,
                (_, Value::Stream(stream)) => self.stream_length(stream)?,
                (Type::Sequence(_, Some(length)), _) => self.usize(length),
                _ => return Err(self.invalid("this has no length")),
            },
            "iterator" => self.iterable(a)?,
            "is_indexed" | "count" | "item" | "reversed" | "is_within" => {
                self.of_iterator(name, a, b)?
            }
            _ => self.of_number(name, a)?,
        })
    }

    fn of_number(&mut self, name: &str, number: Value<'a>) -> Lowering<Value<'a>> {
        let (net, ty) = self.scalar(number)?;
        let kind = self.learned.kind(ty);
        Ok(match name {
            "bits" => Value::of(self.constant(kind.bits.into()), Kind::U32),
            "is_signed" => self.boolean(kind.is_signed()),
            "greatest" => Value::Scalar(self.constant(kind.greatest()), ty),
            "unsigned" => Value::of(net, Kind::unsigned(kind.bits)),
            "doubled" if kind.bits > 64 => {
                return Err(self.refuse("this product is too wide to check", "use at most 64 bits"));
            }
            "doubled" => self.cast(
                Value::Scalar(net, ty),
                super::types::Ty::Known(Kind { bits: 2 * kind.bits, ..kind }),
                Site::default(),
            )?,
            "constant" if self.stage.flow.value(net).is_none() => {
                return Err(self.refuse("this takes a constant", "make its argument a `const`"));
            }
            "constant" => Value::Scalar(net, ty),
            "leading_zeros" => {
                let ([is_zero, zeros], all) = (
                    self.stage.flow.leading_zeros(net, kind.bits),
                    self.constant(kind.bits.into()),
                );
                Value::of(self.stage.flow.select(is_zero, all, zeros), Kind::U32)
            }
            _ => unreachable!("the prelude has no use for `{name}`"),
        })
    }

    /// An iterator is *indexed* if its length is fixed, and each item follows from its place.
    fn of_iterator(
        &mut self,
        name: &str,
        items: Value<'a>,
        other: Value<'a>,
    ) -> Lowering<Value<'a>> {
        let items = match self.iterable(items)? {
            Value::List(list) if name == "reversed" => {
                self.list_as_array(list).and_then(|own| self.iterable(own))?
            }
            items => items,
        };
        let Value::Iterator(own) = items else { return Ok(self.boolean(false)) };
        let is_endless = matches!(*own.0, Iterator::Range { end: None, .. }) && name != "reversed";
        Ok(match (name, &*own.0) {
            ("is_within", &Iterator::Range { start, end, ty, is_inclusive }) => {
                let mut bits = Vec::new();
                if let Some(start) = start {
                    bits.push(self.relate(
                        Relation::AtMost,
                        Value::Scalar(start, ty),
                        other.clone(),
                    )?);
                }
                if let Some(end) = end {
                    bits.push(self.relate(
                        if is_inclusive { Relation::AtMost } else { Relation::Less },
                        other,
                        Value::Scalar(end, ty),
                    )?);
                }
                Value::of(self.stage.flow.all(bits), Kind::BOOL)
            }
            ("item", _) => {
                self.typed(other, Kind::USIZE).and_then(|index| self.item_at(&own.0, index))?
            }
            _ => match (name, self.fixed_count(&own.0)?) {
                ("is_indexed", count) => self.boolean(count.is_some() || is_endless),
                ("reversed", Some(count)) => Value::iterator(Iterator::Reversed(own.0, count)),
                (_, count) => {
                    Value::of(self.constant(count.map_or(mask(64), |own| own as u128)), Kind::USIZE)
                }
            },
        })
    }
}

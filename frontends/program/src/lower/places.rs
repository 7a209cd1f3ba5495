//! Finds the variable, and the part of it, that an expression stands for.

use olympus_dataflow::{Net, Op};
use syn::Expr;

use super::types::Kind;
use super::value::{Iterator, Place, Slice, Step, Value};
use super::{Lowerer, Lowering};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn place(&mut self, expression: &'a Expr) -> Lowering<Place> {
        self.located(expression, |this| match expression {
            Expr::Paren(inner) => this.place(&inner.expr),
            Expr::Group(inner) => this.place(&inner.expr),
            Expr::Path(path) => match path.path.get_ident().and_then(|own| this.scope.find(own)) {
                Some(variable) => Ok(Place { variable, steps: Vec::new() }),
                None => this.named(path).map(|value| this.temporary(value)),
            },
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
                this.referent(expr)
            }
            Expr::Field(field) => {
                let base = this.referent(&field.base)?;
                Ok(base.then(Step::Field(this.field_number(&this.peek(&base), &field.member)?)))
            }
            Expr::Index(index) => {
                let base = this.referent(&index.expr)?;
                let index = this.expression(&index.index)?;
                this.index(base, index)
            }
            _ => this.expression(expression).map(|value| this.temporary(value)),
        })
    }

    /// The place of `expression`, or what that refers to.
    pub(super) fn referent(&mut self, expression: &'a Expr) -> Lowering<Place> {
        let place = self.place(expression)?;
        self.followed(place)
    }

    pub(super) fn followed(&mut self, mut place: Place) -> Lowering<Place> {
        while matches!(self.peek(&place), Value::Ref(..)) {
            place = match self.read(&place)? {
                Value::Ref(target, _) => Place::clone(&target),
                copied => self.temporary(copied),
            };
        }
        Ok(place)
    }

    /// A value with the shape of the one at `place`.
    pub(super) fn peek(&self, place: &Place) -> Value<'a> {
        let part = |step: &Step| match *step {
            Step::Field(number) => number,
            Step::Index(index) => self.stage.flow.value(index).unwrap_or(0) as usize,
        };
        place
            .steps
            .iter()
            .fold(&self.variables[place.variable].value, |value, step| value.part(part(step)))
            .clone()
    }

    pub(super) fn index(&mut self, base: Place, index: Value<'a>) -> Lowering<Place> {
        let (base, start, length) = match (self.peek(&base), &index) {
            (whole, Value::Iterator(own))
                if matches!(*own.0, Iterator::Range { start: None, end: None, .. }) =>
            {
                return Ok(if whole.length().is_some() { base } else { self.temporary(whole) });
            }
            (Value::Stream(stream), _) => {
                return self.stream_element(stream, index).map(|own| self.temporary(own));
            }
            (Value::List(list), _) => {
                let items = self.list_as_array(list)?;
                let base = self.temporary(items);
                return self.index(base, index);
            }
            (Value::Slice(_), _) => match self.read(&base)? {
                Value::Slice(slice) => (slice.place.clone(), slice.start, slice.length),
                copied => {
                    let base = self.temporary(copied);
                    return self.index(base, index);
                }
            },
            (whole, _) => (
                base,
                self.constant(0),
                whole.length().ok_or_else(|| self.invalid("this is no array"))?,
            ),
        };
        if let Value::Iterator(range) = &index {
            let (first, count) = self.subrange(&range.0, length)?;
            let start = self.stage.flow.make(Op::Add, &[start, first], 64);
            return Ok(self.temporary(Value::Slice(
                Slice { place: base, start, length: count, is_mutable: false }.into(),
            )));
        }
        let index = self.typed(index, Kind::USIZE)?;
        let index = self.checked_below(index, length, "indexed an array beyond its end")?;
        Ok(base.then(Step::Index(self.stage.flow.make(Op::Add, &[start, index], 64))))
    }

    fn checked_below(&mut self, index: Net, limit: usize, deed: &str) -> Lowering<Net> {
        let end = self.constant(limit as u128);
        let is_within = self.stage.flow.less(index, end);
        let fails = self.stage.flow.not(is_within);
        self.panic_if(fails, deed)?;
        Ok(match self.stage.flow.value(is_within) {
            Some(0) => self.constant(0),
            _ => self.stage.flow.bounded(index, limit as u128 - 1),
        })
    }

    /// The start and the length of the part of an array of `length` that `range` asks for.
    fn subrange(&mut self, range: &Iterator<'a>, length: usize) -> Lowering<(Net, usize)> {
        let &Iterator::Range { start, end, ty, is_inclusive } = range else {
            return Err(self.invalid("this is no index"));
        };
        self.unify(ty, super::types::Ty::Known(Kind::USIZE))?;
        let (start, end) =
            (start.unwrap_or(self.constant(0)), end.unwrap_or(self.constant(length as u128)));
        let count =
            self.distance(start, end, 64).map(|count| count.saturating_add(is_inclusive.into()));
        let count = count.ok_or_else(|| {
            self.refuse("a slice must have a fixed length", "write it as `[at..at + 4]`")
        })?;
        let starts = (length as u128 + 1).saturating_sub(count) as usize;
        Ok((
            self.checked_below(start, starts, "sliced an array beyond its end")?,
            count.min(length as u128) as usize,
        ))
    }

    /// `end - start` in `bits`, if that is a constant.
    pub(super) fn distance(&mut self, start: Net, end: Net, bits: u32) -> Option<u128> {
        let flow = &mut self.stage.flow;
        if let (Op::Add | Op::Or, &[base, added]) = (flow.op(end), flow.operands(end))
            && base == start
            && flow.value(added).is_some()
            && flow.make(Op::Add, &[base, added], bits) == end
        {
            return flow.value(added);
        }
        let difference = flow.make(Op::Subtract, &[end, start], bits);
        flow.value(difference)
    }

    pub(super) fn read(&mut self, place: &Place) -> Lowering<Value<'a>> {
        self.read_part(&self.variables[place.variable].value.clone(), &place.steps, None)
    }

    /// `&place`.
    pub(super) fn borrow(&mut self, place: Place, is_mutable: bool) -> Lowering<Value<'a>> {
        let shape = self.peek(&place);
        if !matches!(shape, Value::Slice(_)) && (is_mutable || shape.has_rows()) {
            return Ok(Value::Ref(place.into(), is_mutable));
        }
        Ok(match self.read(&place)? {
            Value::Slice(slice) => {
                Value::Slice(Slice { is_mutable, ..Slice::clone(&slice) }.into())
            }
            value => value,
        })
    }

    /// `value`, or what it refers to.
    pub(super) fn plain(&mut self, mut value: Value<'a>) -> Lowering<Value<'a>> {
        while let Value::Ref(place, _) = &value {
            value = self.read(place)?;
        }
        Ok(value)
    }

    /// The same, with each element of a slice or of an array in RAM read.
    pub(super) fn spelt_out(&mut self, value: Value<'a>) -> Lowering<Value<'a>> {
        let value = self.plain(value)?;
        let (Value::Rows(_) | Value::Slice(_), Some(length)) = (&value, value.length()) else {
            return Ok(value);
        };
        self.spend(length as u64)?;
        let whole = self.temporary(value);
        let items = (0..length).map(|at| self.element(&whole, at).and_then(|own| self.read(&own)));
        Ok(Value::array(items.collect::<Lowering<Vec<_>>>()?))
    }

    pub(super) fn element(&mut self, whole: &Place, at: usize) -> Lowering<Place> {
        let index = self.usize(at);
        self.index(whole.clone(), index)
    }
}

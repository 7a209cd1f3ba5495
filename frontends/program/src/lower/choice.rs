//! Chooses between two values by a bit.

use olympus_dataflow::Net;

use super::value::{Place, Step, Value};
use super::{Lowerer, Lowering};

impl<'a> Lowerer<'a, '_> {
    /// `set` where `bit` is, and `clear` elsewhere.
    pub(super) fn select(
        &mut self,
        bit: Net,
        set: &Value<'a>,
        clear: &Value<'a>,
    ) -> Lowering<Value<'a>> {
        self.spend(1)?;
        Ok(match (set, clear) {
            (Value::Undefined, value) | (value, Value::Undefined) => value.clone(),
            (Value::Scalar(a, ty), Value::Scalar(b, other)) => {
                self.unify(*ty, *other)?;
                Value::Scalar(self.stage.flow.select(bit, *a, *b), *ty)
            }
            _ if set == clear => set.clone(),
            (Value::Record(name, a), Value::Record(other, b))
                if name == other && a.len() == b.len() =>
            {
                let fields = a.iter().zip(b.iter()).map(|(a, b)| self.select(bit, a, b));
                Value::record(name.clone(), fields.collect::<Lowering<Vec<_>>>()?)
            }
            _ if self.stage.flow.value(bit).is_some() => {
                let kind =
                    self.type_of(if self.stage.flow.most(bit) == 1 { clear } else { set })?;
                self.conform(
                    if self.stage.flow.most(bit) == 1 { set } else { clear }.clone(),
                    &kind,
                )?
            }
            (Value::Repeat(a, length), Value::Repeat(b, other)) if length == other => {
                Value::Repeat(self.select(bit, a, b)?.into(), *length)
            }
            (Value::Array(_) | Value::Repeat(..), Value::Array(_) | Value::Repeat(..))
                if set.length() == clear.length() =>
            {
                let items = (0..set.length().unwrap_or(0))
                    .map(|at| self.select(bit, set.part(at), clear.part(at)));
                Value::array(items.collect::<Lowering<Vec<_>>>()?)
            }
            (Value::Ref(a, is_mutable), Value::Ref(b, _)) if *is_mutable => {
                Value::Ref(self.either_place(bit, a, b)?.into(), true)
            }
            (Value::List(_), _) | (_, Value::List(_)) => self.either_list(bit, set, clear)?,
            _ => {
                let is_shared =
                    |value: &Value| !matches!(value, Value::Slice(own) if own.is_mutable);
                let (a, b) = (self.spelt_out(set.clone())?, self.spelt_out(clear.clone())?);
                if is_shared(set) && (a != *set || b != *clear) {
                    return self.select(bit, &a, &b);
                } else if is_shared(set) && a.length().and(b.length()).is_some() {
                    return self.either_list(bit, &a, &b);
                }
                let (a, b) = (self.type_of(&a)?, self.type_of(&b)?);
                self.merge(&a, &b)?;
                let help = "choose among numbers, or repeat the code in each branch";
                return Err(self.refuse("hardware cannot choose between these while it runs", help));
            }
        })
    }

    /// Two places that differ only in their indices.
    fn either_place(&mut self, bit: Net, set: &Place, clear: &Place) -> Lowering<Place> {
        let is_alike = set.variable == clear.variable && set.steps.len() == clear.steps.len();
        let steps = set.steps.iter().zip(&clear.steps).map(|pair| match pair {
            (Step::Index(a), Step::Index(b)) => {
                Some(Step::Index(self.stage.flow.select(bit, *a, *b)))
            }
            (a, b) => (a == b).then_some(*a),
        });
        let steps = steps.collect::<Option<_>>().filter(|_| is_alike).ok_or_else(|| {
            let what = "this mutable reference leads to one of several variables";
            self.refuse(what, "assign in each branch, or put the variables in an array")
        })?;
        Ok(Place { variable: set.variable, steps })
    }
}

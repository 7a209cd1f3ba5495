//! `if`, `match`, `?` and the jumps.

use std::rc::Rc;

use olympus_dataflow::Net;
use syn::Expr;

use super::scope::Frame;
use super::value::Value;
use super::{Lowerer, Lowering};

impl<'a> Lowerer<'a, '_> {
    /// Adds the condition to the path, and its bindings to the scope. `None` if these have no values,
    /// since no variant of their kind has been seen.
    pub(super) fn condition(&mut self, condition: &'a Expr) -> Lowering<Option<Net>> {
        let holds = match condition {
            Expr::Binary(both @ syn::ExprBinary { op: syn::BinOp::And(_), .. }) => {
                let Some(left) = self.condition(&both.left)? else { return Ok(None) };
                return Ok(self
                    .condition(&both.right)?
                    .map(|right| self.stage.flow.and(left, right)));
            }
            Expr::Let(own) => {
                self.place(&own.expr).and_then(|place| self.pattern(&own.pat, place, false))?
            }
            _ => Some(self.bit(condition)?),
        };
        let holds =
            holds.filter(|&own| !self.scope.is_prelude || self.stage.flow.value(own) != Some(0));
        Ok(holds.inspect(|&own| self.require(own)))
    }

    pub(super) fn branch(&mut self, branch: &'a syn::ExprIf) -> Lowering<Value<'a>> {
        let taken = self.scoped(|this| {
            let Some(holds) = this.condition(&branch.cond)? else { return Ok(None) };
            this.block(&branch.then_branch).map(|value| Some((holds, value)))
        })?;
        let (holds, value) = taken.unwrap_or((self.constant(0), Value::Undefined));
        let other = match &branch.else_branch {
            _ if self.scope.is_prelude && self.stage.flow.value(holds) == Some(1) => {
                Value::Undefined
            }
            Some((_, other)) => self.scoped(|this| {
                this.forbid(holds);
                this.expression(other)
            })?,
            None => Value::unit(),
        };
        self.select(holds, &value, &other)
    }

    pub(super) fn cases(&mut self, cases: &'a syn::ExprMatch) -> Lowering<Value<'a>> {
        let place = self.place(&cases.expr)?;
        let arms = self.scoped(|this| {
            let mut arms = Vec::new();
            for (number, arm) in cases.arms.iter().enumerate() {
                let taken = this.scoped(|this| {
                    let Some(mut fits) = this.pattern(&arm.pat, place.clone(), false)? else {
                        return Ok(None);
                    };
                    if this.scope.is_prelude && this.stage.flow.value(fits) == Some(0) {
                        return Ok(None);
                    }
                    // The arms before it leave the last no other case.
                    if number + 1 < cases.arms.len() || this.stage.flow.value(fits).is_some() {
                        this.require(fits);
                    }
                    if let Some((_, guard)) = &arm.guard {
                        let Some(holds) = this.condition(guard)? else { return Ok(None) };
                        fits = this.stage.flow.and(fits, holds);
                    }
                    this.expression(&arm.body).map(|value| Some((fits, value)))
                })?;
                arms.extend(taken.inspect(|&(fits, _)| this.forbid(fits)));
            }
            Ok(arms)
        })?;
        arms.iter()
            .rev()
            .try_fold(Value::Undefined, |later, (fits, value)| self.select(*fits, value, &later))
    }

    pub(super) fn question(&mut self, question: &'a syn::ExprTry) -> Lowering<Value<'a>> {
        let option = self.expression(&question.expr).and_then(|own| self.plain(own))?;
        let (Value::Record(name @ Some(_), parts), Some(frame)) =
            (&option, self.scope.function.clone())
        else {
            return Err(self.invalid("`?` needs an option, in a function"));
        };
        let (is_some, ty) = self.scalar(parts[0].clone())?;
        let none = [Value::Scalar(self.constant(0), ty), Value::unit(), Value::Undefined];
        self.scoped(|this| {
            this.forbid(is_some);
            this.leave(&frame, Value::record(name.clone(), none))
        })?;
        Ok(option.part(2).part(0).clone())
    }

    /// Leaves the innermost of `frames` that has `label`.
    pub(super) fn jump(
        &mut self,
        frames: Option<Rc<Frame<'a>>>,
        label: Option<&syn::Lifetime>,
        value: Option<&'a Expr>,
    ) -> Lowering<Value<'a>> {
        let value = value.map_or(Ok(Value::unit()), |own| self.expression(own))?;
        let is_meant = |frame: &Rc<Frame>| match label {
            Some(label) => frame.label.is_some_and(|own| own.name == *label),
            None => frame.is_loop || frame.label.is_none(),
        };
        let frame = std::iter::successors(frames, |frame| frame.outer.clone()).find(is_meant);
        let frame = frame.ok_or_else(|| self.invalid("there is nothing here to leave"))?;
        self.leave(&frame, value)
    }

    /// Runs `work` as what a `break` can leave.
    pub(super) fn breakable<T>(
        &mut self,
        node: &T,
        label: Option<&'a syn::Label>,
        is_loop: bool,
        work: impl FnOnce(&mut Self) -> Lowering<Value<'a>>,
    ) -> Lowering<Value<'a>> {
        self.scoped(|this| {
            let frame =
                Rc::new(Frame { label, is_loop, ..this.frame(node, this.scope.exits.clone()) });
            this.scope.exits = Some(frame.clone());
            work(this).and_then(|value| this.result(&frame, value))
        })
    }
}

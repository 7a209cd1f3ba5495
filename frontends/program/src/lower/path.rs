//! The conditions under which the present code runs.
//!
//! Each belongs to a scope and ends with it. Leaving a scope early adds a condition to that scope:
//! that the way out was not taken.

use std::rc::Rc;

use olympus_dataflow::Net;

use super::scope::Frame;
use super::value::{Place, Value};
use super::{Lowerer, Lowering};

#[derive(Clone, Copy)]
pub struct Condition {
    pub holds: Net,
    pub depth: u32,
    pub number: u64,
}

#[derive(Default)]
pub struct Path {
    /// The oldest first.
    pub conditions: Vec<Condition>,
    pub depth: u32,
    /// Of all conditions so far.
    pub count: u64,
}

impl<'a> Lowerer<'a, '_> {
    /// What follows in the scope at `depth` runs only if `holds`.
    pub(super) fn require_in(&mut self, depth: u32, holds: Net) {
        if self.stage.flow.value(holds) != Some(1) {
            self.path.conditions.push(Condition { holds, depth, number: self.path.count });
            self.path.count += 1;
        }
    }

    pub(super) fn require(&mut self, holds: Net) {
        self.require_in(self.path.depth, holds);
    }

    pub(super) fn forbid(&mut self, bit: Net) {
        let holds = self.stage.flow.not(bit);
        self.require(holds);
    }

    /// Whether the present code never runs. It is still executed, for the types that it implies.
    pub(super) fn is_dead(&self) -> bool {
        self.path.conditions.iter().any(|own| self.stage.flow.value(own.holds) == Some(0))
    }

    pub(super) fn conjunction(&mut self, counts: impl Fn(&Condition) -> bool) -> Net {
        self.steps += self.path.conditions.len() as u64 / 4;
        self.stage
            .flow
            .all(self.path.conditions.iter().filter(|own| counts(own)).map(|own| own.holds))
    }

    pub(super) fn reached(&mut self) -> Net {
        self.conjunction(|_| true)
    }

    /// `net` without the choices that the path settles.
    pub(super) fn simplified(&mut self, net: Net) -> Net {
        let flow = &self.stage.flow;
        if flow.op(net) != olympus_dataflow::Op::Select || self.path.conditions.is_empty() {
            return net;
        }
        self.steps += self.path.conditions.len() as u64 / 2;
        flow.assuming(net, &flow.facts(self.path.conditions.iter().map(|own| own.holds)))
    }

    /// Runs `work` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let outer = self.scope.clone();
        self.path.depth += 1;
        let result = work(self)?;
        self.path.depth -= 1;
        let depth = self.path.depth;
        self.path.conditions.retain(|own| own.depth <= depth);
        self.scope = outer;
        Ok(result)
    }

    /// The present scope as one that can be left. `node` names its result from pass to pass.
    pub(super) fn frame<T>(&mut self, node: &T, outer: Option<Rc<Frame<'a>>>) -> Frame<'a> {
        let result = self.declare("result", self.site(node).with(1), Value::Undefined);
        Frame { label: None, depth: self.path.depth, result, is_loop: false, outer }
    }

    pub(super) fn leave(&mut self, frame: &Frame<'a>, value: Value<'a>) -> Lowering<Value<'a>> {
        self.assign(&Place { variable: frame.result, steps: Vec::new() }, value)?;
        let taken = self.conjunction(|own| own.depth > frame.depth);
        let stays = self.stage.flow.not(taken);
        self.require_in(frame.depth, stays);
        Ok(Value::Undefined)
    }

    /// The value of `frame`, whose code has come to its end with `value`.
    pub(super) fn result(&mut self, frame: &Frame<'a>, value: Value<'a>) -> Lowering<Value<'a>> {
        let early = self.variables[frame.result].value.clone();
        let stayed = self.conjunction(|own| own.depth >= frame.depth);
        self.select(stayed, &value, &early)
    }
}

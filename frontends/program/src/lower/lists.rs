//! Vectors that are pushed to. Each `push` that was executed is a slot, which holds a value or none.

use olympus_dataflow::{Net, Op, When};

use super::learned::Site;
use super::scope::Consumer;
use super::types::{Kind, Type};
use super::value::{Place, Value};
use super::{At, Lowerer, Lowering};

#[derive(Clone)]
pub struct Push<'a> {
    pub when: Net,
    pub value: Value<'a>,
    pub phase: usize,
    /// The loop that makes it in each of its turns.
    pub repeated_by: Option<usize>,
    pub at: At<'a>,
}

pub struct List<'a> {
    pub element: Type,
    pushes: Vec<Push<'a>>,
    /// The variable that counts its elements.
    length: usize,
    /// It stands for two iterators that have been run to their ends, with effects that a loop which
    /// leaves early would not have.
    is_ahead: bool,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn new_list(&mut self, site: Site) -> Value<'a> {
        let none = self.usize(0);
        let length = self.declare("length", site.with(3), none);
        self.lists.push(List {
            element: Type::Unknown,
            pushes: Vec::new(),
            length,
            is_ahead: false,
        });
        Value::List(self.lists.len() - 1)
    }

    pub(super) fn list_length(&mut self, list: usize) -> Lowering<Value<'a>> {
        self.read(&Place { variable: self.lists[list].length, steps: Vec::new() })
    }

    pub(super) fn push(&mut self, list: Value<'a>, value: Value<'a>) -> Lowering<()> {
        let Value::List(list) = self.plain(list)? else {
            return Err(self.invalid("this is no vector"));
        };
        let value =
            if matches!(value, Value::Ref(_, true)) { value } else { self.spelt_out(value)? };
        let (own, known) = (self.type_of(&value)?, self.lists[list].element.clone());
        self.lists[list].element = self.merge(&known, &own)?;
        let (length, one) =
            (self.list_length(list).and_then(|own| self.scalar(own))?.0, self.constant(1));
        let longer = Value::of(self.stage.flow.make(Op::Add, &[length, one], 64), Kind::USIZE);
        self.assign(&Place { variable: self.lists[list].length, steps: Vec::new() }, longer)?;
        // What was true when the list was made is true wherever it is used.
        let born = self.variables[self.lists[list].length].born;
        let when = self.conjunction(|own| own.number >= born);
        let is_outer = |own: &super::state::Looping| self.lists[list].length < own.first_variable;
        let repeated_by = self.state.looping.filter(is_outer).map(|own| own.number);
        self.state.accesses += u64::from(!self.is_constant(&value));
        if self.stage.flow.value(when) != Some(0) {
            self.lists[list].pushes.push(Push {
                when,
                value,
                phase: self.time.phase,
                repeated_by,
                at: self.at,
            });
        }
        Ok(())
    }

    fn is_constant(&self, value: &Value<'a>) -> bool {
        match value {
            Value::Scalar(net, _) => self.stage.flow.value(*net).is_some(),
            Value::Record(_, parts) | Value::Array(parts) => {
                parts.iter().all(|own| self.is_constant(own))
            }
            _ => true,
        }
    }

    /// Refuses a list that a loop's earlier turns may have added to, since those are gone.
    pub(super) fn pushes(&self, list: usize) -> Lowering<Vec<Push<'a>>> {
        let List { pushes, length, .. } = &self.lists[list];
        if self.state.looping.is_some_and(|own| self.variables[*length].held_by == Some(own.number))
        {
            let help = "keep what you need in a variable, or in an array of fixed length";
            return Err(
                self.refuse("the elements that a loop has pushed cannot be read within it", help)
            );
        }
        Ok(pushes.clone())
    }

    pub(super) fn list_as_array(&mut self, list: usize) -> Lowering<Value<'a>> {
        let pushes = self.pushes(list)?;
        if pushes
            .iter()
            .any(|own| own.repeated_by.is_some() || self.stage.flow.value(own.when).is_none())
        {
            let help = "loop over it from its start, or use an array";
            return Err(self.refuse("the length of this vector depends on the data", help));
        }
        Ok(Value::array(pushes.into_iter().map(|own| own.value)))
    }

    pub(super) fn drive_list(
        &mut self,
        list: usize,
        consumer: &Consumer<'a>,
        site: Site,
    ) -> Lowering<()> {
        let (pushes, here) = (self.pushes(list)?, self.time.domains.len() - 1);
        if pushes
            .iter()
            .any(|own| own.repeated_by.is_some() && self.time.domain_of[own.phase] != here)
        {
            let stream = self.list_as_stream(list)?;
            return self.repeat(site, None, |this| {
                this.stream_item(stream).and_then(|item| this.consume(consumer, item))
            });
        }
        let visit = |this: &mut Self, pushes: &[Push<'a>]| {
            pushes.iter().try_for_each(|push| {
                this.scoped(|this| {
                    this.require(push.when);
                    this.consume(consumer, push.value.clone())
                })
            })
        };
        if self.lists[list].is_ahead
            && self.learned.exits.get(&site).is_some_and(|own| !own.is_empty())
        {
            let what = "this loop may end early, but what it zips can panic or changes a variable";
            return Err(self.refuse(what, "`zip` the plain streams, and `map` afterwards"));
        }
        for group in pushes.chunk_by(|a, b| a.repeated_by == b.repeated_by) {
            match group[0].repeated_by {
                None => visit(self, group)?,
                Some(_) if self.when(group[0].phase) == When::Stream => {
                    self.repeat(site, None, |this| visit(this, group))?
                }
                Some(_) => {
                    let help = "chain the adaptors without collecting, or join the two loops";
                    return Err(self.refuse(
                        "a vector that is filled after the stream can only be returned",
                        help,
                    ));
                }
            }
        }
        Ok(())
    }

    /// `zip`.
    pub(super) fn paired(
        &mut self,
        first: Value<'a>,
        second: Value<'a>,
        is_ahead: bool,
        site: Site,
    ) -> Lowering<Value<'a>> {
        let (Value::List(first), Value::List(second)) = (first, second) else {
            unreachable!("both are collected")
        };
        let (a, b) = (self.pushes(first)?, self.pushes(second)?);
        let is_fixed =
            |own: &Push| own.repeated_by.is_none() && self.stage.flow.value(own.when).is_some();
        if let Some(list) = [(&b, second), (&a, first)]
            .iter()
            .find(|own| own.0.iter().all(is_fixed))
            .map(|own| own.1)
        {
            let (fixed, other) = (self.list_as_array(list)?, Value::List(first + second - list));
            let function = if list == second { "hidden::beside" } else { "hidden::before" };
            return self.call_prelude(function, vec![other, fixed], site);
        }
        let is_pair = |(a, b): (&Push, &Push)| {
            (a.when, a.phase, a.repeated_by.is_some()) == (b.when, b.phase, b.repeated_by.is_some())
        };
        if a.len() != b.len() || !a.iter().zip(&b).all(is_pair) {
            let help =
                "`zip` first, and filter or skip afterwards; for neighbours, use `windows(2)`";
            return Err(self.refuse("these two do not give their items in step", help));
        }
        let pushes = a
            .into_iter()
            .zip(b)
            .map(|(a, b)| Push { value: Value::tuple([a.value.clone(), b.value]), ..a });
        self.lists.push(List {
            element: Type::Unknown,
            pushes: pushes.collect(),
            length: self.lists[first].length,
            is_ahead,
        });
        Ok(Value::List(self.lists.len() - 1))
    }

    /// A list, or the list of an array's elements.
    pub(super) fn as_list(&mut self, value: &Value<'a>, site: Site) -> Lowering<usize> {
        let list = match self.plain(value.clone())? {
            list @ Value::List(_) => list,
            other => self.call_prelude("iterator::collect", vec![other], site)?,
        };
        let Value::List(list) = list else { unreachable!("it is collected") };
        Ok(list)
    }

    pub(super) fn either_list(
        &mut self,
        bit: Net,
        set: &Value<'a>,
        clear: &Value<'a>,
    ) -> Lowering<Value<'a>> {
        let site = self.scope.context.with(std::ptr::from_ref(self.at).addr() as u64);
        let [a, b] = [self.as_list(set, site.with(0))?, self.as_list(clear, site.with(1))?];
        let (mut pushes, is_clear) = (Vec::new(), self.stage.flow.not(bit));
        for (list, holds) in [(a, bit), (b, is_clear)] {
            let own = self.pushes(list)?.into_iter();
            pushes
                .extend(own.map(|own| Push { when: self.stage.flow.and(holds, own.when), ..own }));
        }
        let (lengths, elements) = (
            [self.list_length(a)?, self.list_length(b)?],
            [a, b].map(|own| self.lists[own].element.clone()),
        );
        let (element, length) =
            (self.merge(&elements[0], &elements[1])?, self.select(bit, &lengths[0], &lengths[1])?);
        let length = self.declare("length", site.with(2), length);
        self.lists.push(List { element, pushes, length, is_ahead: false });
        Ok(Value::List(self.lists.len() - 1))
    }
}

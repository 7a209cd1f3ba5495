//! Reads and writes the parts of a variable, be they nets or words of a RAM.

use std::rc::Rc;

use olympus_dataflow::Net;

use super::memory::LONGEST_SPREAD;
use super::value::{Cell, Place, Rows, Step, Value};
use super::{Lowerer, Lowering};

impl<'a> Lowerer<'a, '_> {
    /// `address` is the row that the steps so far have chosen of a RAM.
    pub(super) fn read_part(
        &mut self,
        value: &Value<'a>,
        steps: &[Step],
        address: Option<Net>,
    ) -> Lowering<Value<'a>> {
        let parts = |this: &mut Self, count: usize, steps: &[Step]| {
            this.spend(count as u64 / 8)?;
            (0..count)
                .map(|at| this.read_part(value.part(at), steps, address))
                .collect::<Lowering<Vec<_>>>()
        };
        Ok(match (value, steps) {
            (Value::Rows(rows), [Step::Index(index), rest @ ..]) => {
                let address = self.row_address(rows, address, *index);
                self.read_part(&rows.row, rest, Some(address))?
            }
            (Value::Array(items), [Step::Index(index), rest @ ..]) if !items.is_empty() => {
                match self.stage.flow.value(*index) {
                    Some(at) => self.read_part(value.part(at as usize), rest, address)?,
                    None => {
                        let choices = parts(self, items.len(), rest)?;
                        self.pick(&choices, *index)?
                    }
                }
            }
            (_, [Step::Index(_), rest @ ..]) => self.read_part(value.part(0), rest, address)?,
            (_, [Step::Field(number), rest @ ..]) => {
                self.read_part(value.part(*number), rest, address)?
            }
            (Value::Scalar(net, ty), []) => Value::Scalar(self.simplified(*net), *ty),
            (Value::Cell(cell, ty), []) => {
                self.load(*cell, *ty, address.expect("a cell is in a row"))?
            }
            (Value::Rows(rows), []) => self.read_rows(rows, address)?,
            (Value::Record(name, fields), []) => {
                Value::record(name.clone(), parts(self, fields.len(), &[])?)
            }
            (Value::Array(items), []) if address.is_some() || value.has_rows() => {
                Value::array(parts(self, items.len(), &[])?)
            }
            _ => value.clone(),
        })
    }

    /// Outside a loop, a whole array stays in its RAM, which then must not change.
    fn read_rows(&mut self, rows: &Rows<'a>, address: Option<Net>) -> Lowering<Value<'a>> {
        fn memories(value: &Value, all: &mut Vec<usize>) {
            match value {
                Value::Cell(Cell::Memory(memory), _) => all.push(*memory),
                Value::Rows(rows) => memories(&rows.row, all),
                Value::Record(_, parts) | Value::Array(parts) => {
                    parts.iter().for_each(|own| memories(own, all))
                }
                _ => {}
            }
        }
        let mut all = Vec::new();
        memories(&rows.row, &mut all);
        let whole = Value::Rows(Rc::new(Rows { outer: rows.outer.or(address), ..rows.clone() }));
        if all.is_empty() || (self.state.looping.is_none() && address.is_none()) {
            all.into_iter().for_each(|memory| self.state.all[memory].is_copied = true);
            return Ok(whole);
        }
        self.check_spreadable(rows.length)?;
        let items = (0..rows.length).map(|at| {
            let index = self.constant(at as u128);
            self.read_part(&whole, &[Step::Index(index)], None)
        });
        Ok(Value::array(items.collect::<Lowering<Vec<_>>>()?))
    }

    fn check_spreadable(&self, length: usize) -> Lowering<()> {
        let what =
            format!("this touches all of an array of more than {LONGEST_SPREAD} elements at once");
        if length <= LONGEST_SPREAD {
            Ok(())
        } else {
            Err(self.refuse(what, "work on one element at a time"))
        }
    }

    fn pick(&mut self, choices: &[Value<'a>], index: Net) -> Lowering<Value<'a>> {
        let nets = choices
            .iter()
            .map(|own| if let Value::Scalar(net, _) = own { Some(*net) } else { None });
        if let (Value::Scalar(_, ty), Some(nets)) = (&choices[0], nets.collect::<Option<Vec<_>>>())
        {
            return Ok(Value::Scalar(self.choose(&nets, index), *ty));
        } else if let Value::Record(name, fields) = &choices[0] {
            let column = |at| choices.iter().map(|own| own.part(at).clone()).collect::<Vec<_>>();
            let fields = (0..fields.len()).map(|at| self.pick(&column(at), index));
            return Ok(Value::record(name.clone(), fields.collect::<Lowering<Vec<_>>>()?));
        }
        let mut level = choices.to_vec();
        for low in 0..choices.len().next_power_of_two().ilog2() {
            let bit = self.stage.flow.slice(index, low, 1);
            let pairs =
                level.chunks(2).map(|pair| self.select(bit, &pair[pair.len() - 1], &pair[0]));
            level = pairs.collect::<Lowering<_>>()?;
        }
        Ok(level.swap_remove(0))
    }

    pub(super) fn assign(&mut self, place: &Place, new: Value<'a>) -> Lowering<()> {
        if let (Value::Slice(slice), Value::Array(_) | Value::Repeat(..), true) =
            (self.peek(place), &new, self.scope.is_prelude)
        {
            return (0..slice.length).try_for_each(|at| {
                self.element(place, at).and_then(|own| self.assign(&own, new.part(at).clone()))
            });
        }
        let number = place.variable;
        let is_missed = |own: &super::state::Looping| {
            number < own.first_variable && self.variables[number].held_by != Some(own.number)
        };
        let missed = self.state.looping.filter(is_missed);
        let is_lasting = self.state.looping.is_some_and(|own| number < own.first_variable);
        self.state.effects += usize::from(is_lasting && !self.scope.is_prelude);
        let born = self.variables[number].born;
        let when = self.conjunction(|own| own.number >= born);
        // This pass is void, and need not work on a long array as if it were registers.
        if missed.is_none() || !place.steps.iter().any(|step| matches!(step, Step::Index(_))) {
            let mut value = std::mem::replace(&mut self.variables[number].value, Value::Undefined);
            let name = self.variables[number].name.clone();
            self.write_part(&mut value, &place.steps, &new, (when, None), &name)?;
            self.variables[number].value = value;
        }
        self.variables[number].changed_at = self.at;
        let Some(looping) = missed else { return Ok(()) };
        self.learn_type(looping.site, number)?;
        let help = "declare it with a `let` of its own, before the loop";
        if self.learned.is_new {
            Ok(())
        } else {
            Err(self.refuse("this variable cannot be kept from one element to the next", help))
        }
    }

    fn write_part(
        &mut self,
        value: &mut Value<'a>,
        steps: &[Step],
        new: &Value<'a>,
        (when, address): (Net, Option<Net>),
        name: &str,
    ) -> Lowering<()> {
        if let (Value::Repeat(item, length), [Step::Index(_), ..]) = (&*value, steps) {
            self.spend(*length as u64 / 16)?;
            *value = Value::Array(vec![Value::clone(item); *length].into());
        }
        let own_name = match steps.first() {
            Some(&Step::Field(number)) if !self.scope.is_prelude => {
                self.part_name(name, value, number)
            }
            _ => name.to_owned(),
        };
        let is_stored = address.is_some() || value.has_rows();
        match (value, steps) {
            (Value::Rows(rows), [Step::Index(index), rest @ ..]) => {
                let address = self.row_address(rows, address, *index);
                self.write_part(
                    &mut Rc::make_mut(rows).row,
                    rest,
                    new,
                    (when, Some(address)),
                    name,
                )?;
            }
            (Value::Array(items), [Step::Index(index), rest @ ..]) => {
                let reach =
                    (self.stage.flow.most(*index) as usize).saturating_add(1).min(items.len());
                let places =
                    self.stage.flow.value(*index).map_or(0, |_| reach.saturating_sub(1))..reach;
                self.check_spreadable(places.len())?;
                for at in places {
                    let own = self.constant(at as u128);
                    let is_chosen = self.stage.flow.equal(*index, own);
                    let when = self.stage.flow.and(when, is_chosen);
                    self.write_part(
                        &mut Rc::make_mut(items)[at],
                        rest,
                        new,
                        (when, address),
                        &format!("{name}_{at}"),
                    )?;
                }
            }
            (Value::Record(_, fields), [Step::Field(number), rest @ ..]) => {
                self.write_part(
                    &mut Rc::make_mut(fields)[*number],
                    rest,
                    new,
                    (when, address),
                    &own_name,
                )?;
            }
            (_, [_, ..]) => {}
            (_, []) if *new == Value::Undefined => {}
            (Value::Cell(cell, ty), []) => {
                let (net, other) = self.scalar(new.clone())?;
                self.unify(*ty, other)?;
                self.name(new, &format!("{name}_next"));
                self.store(*cell, [when, address.expect("a cell is in a row"), net])?;
            }
            (whole @ (Value::Rows(_) | Value::Array(_) | Value::Record(..)), []) if is_stored => {
                let (new, length) = (self.spelt_out(new.clone())?, whole.length());
                let fields = if let Value::Record(_, fields) = &*whole { fields.len() } else { 0 };
                self.check_spreadable(length.unwrap_or(0))?;
                for at in 0..length.unwrap_or(fields) {
                    let step =
                        length.map_or(Step::Field(at), |_| Step::Index(self.constant(at as u128)));
                    self.write_part(whole, &[step], new.part(at), (when, address), name)?;
                }
            }
            (value, []) => {
                self.name(new, name);
                *value = self.select(when, new, value)?;
                self.name(value, name);
            }
        }
        Ok(())
    }
}

//! Loops that take a cycle for each turn, and the variables that last from one turn to the next.

use std::rc::Rc;

use olympus_dataflow::{Memory, Net, Op, When};

use super::learned::Site;
use super::state::{Looping, SHORTEST_RAM};
use super::types::Type;
use super::value::{Cell, Rows, Value};
use super::{Lowerer, Lowering};

/// Where a variable's first value comes from, and where it goes.
#[derive(Clone, Copy)]
struct Entry {
    from: usize,
    phase: usize,
}

const MOST_WORDS: usize = 1 << 20;

impl<'a> Lowerer<'a, '_> {
    /// Executes `body` once, for all turns of a loop: over the stream, or else `count` of them.
    pub(super) fn repeat(
        &mut self,
        site: Site,
        count: Option<usize>,
        body: impl FnOnce(&mut Self) -> Lowering<()>,
    ) -> Lowering<()> {
        if self.state.looping.is_some() {
            let help = "`zip` two streams in one loop, or pass the inner one as an array";
            return Err(self.refuse("a loop over a stream cannot be inside another", help));
        }
        self.state.loops += 1;
        let (number, first_variable) = (self.state.loops, self.variables.len());
        let from = if count.is_some() { self.time.phase } else { self.domain().begin };
        // Its phase comes after those that fill its memories, so these are told of it afterwards.
        let (first_state, stream) = (self.state.all.len(), self.domain().stream);
        let changed = self.learned.changed.get(&site).cloned().unwrap_or_default();
        let mut held = Vec::new();
        for (own, kind) in &changed {
            let Some(&variable) = self.declared.get(own) else { continue };
            let value = self.filled(self.variables[variable].value.clone(), kind);
            let name = self.variables[variable].name.clone();
            let value =
                self.hold(&[value], 1, &name, own.with(2), Entry { from, phase: stream })?;
            self.variables[variable].held_by = Some(number);
            self.variables[variable].value = value.clone();
            held.push((variable, value));
        }
        let phase = count.map_or(stream, |count| self.new_phase(When::After, count as u64));
        let made = self.state.all[first_state..].iter_mut().filter(|own| own.phase == stream);
        made.for_each(|own| own.phase = phase);

        let (depth, never) = (self.path.depth, self.constant(0));
        let mut flags = Vec::new();
        for levels in self.learned.exits.get(&site).cloned().unwrap_or_default() {
            let (_, is_over) = self.register("is_over", 1, never, from, phase)?;
            let goes_on = self.stage.flow.not(is_over);
            self.require_in(depth - levels, goes_on);
            flags.push((depth - levels, is_over, goes_on));
        }
        let first_condition = self.path.count;
        (self.time.phase, self.state.looping) =
            (phase, Some(Looping { site, number, first_variable }));
        body(self)?;
        self.close_exits(site, first_condition, &flags)?;
        for (variable, before) in held {
            let (after, outer) = (self.variables[variable].value.clone(), self.at);
            self.at = self.variables[variable].changed_at;
            self.learn_type(site, variable)?;
            self.variables[variable].value = self.settle(&before, &after)?;
            self.at = outer;
        }
        if count.is_some() {
            self.domain().end = self.new_phase(When::After, 1);
        }
        (self.time.phase, self.state.looping) = (self.domain().end, None);
        Ok(())
    }

    /// A turn that leaves the loop must keep all later turns from happening.
    fn close_exits(&mut self, site: Site, first: u64, flags: &[(u32, Net, Net)]) -> Lowering<()> {
        let taken = self.path.conditions.iter().filter(|own| own.number >= first);
        let known = self.learned.exits.entry(site).or_default();
        taken.for_each(|own| self.learned.is_new |= known.insert(self.path.depth - own.depth));
        let mut lasting = Vec::new();
        for &(depth, is_over, _) in flags {
            let stays = self.conjunction(|own| own.number >= first && own.depth == depth);
            let leaves = self.stage.flow.not(stays);
            let next = self.stage.flow.or(is_over, leaves);
            lasting.push((depth, self.advance(is_over, next)?));
        }
        self.path
            .conditions
            .retain(|own| own.number < first && flags.iter().all(|flag| flag.2 != own.holds));
        for (depth, was_left) in lasting {
            let stayed = self.stage.flow.not(was_left);
            self.require_in(depth, stayed);
        }
        Ok(())
    }

    /// Records that the loop at `site` changes `variable`, and all that its value shows of its type.
    pub(super) fn learn_type(&mut self, site: Site, variable: usize) -> Lowering<()> {
        let (own, now) =
            (self.variables[variable].site, self.type_of(&self.variables[variable].value.clone())?);
        let changed = self.learned.changed.entry(site).or_default();
        let place = changed.iter().position(|(other, _)| *other == own).unwrap_or_else(|| {
            self.learned.is_new = true;
            changed.push((own, Type::Unknown));
            changed.len() - 1
        });
        let before = changed[place].1.clone();
        let both = self.merge(&before, &now)?;
        self.learned.is_new |= both.size() > before.size();
        self.learned.changed.entry(site).or_default()[place].1 = both;
        Ok(())
    }

    /// State that starts as `rows`: one for each of `depth` addresses, or one for all.
    fn hold(
        &mut self,
        rows: &[Value<'a>],
        depth: usize,
        name: &str,
        site: Site,
        entry: Entry,
    ) -> Lowering<Value<'a>> {
        let rows = if rows.iter().all(|row| *row == rows[0]) { &rows[..1] } else { rows };
        let column =
            |place: usize| rows.iter().map(|row| row.part(place).clone()).collect::<Vec<_>>();
        self.spend(rows.len() as u64)?;
        Ok(match (&rows[0], rows[0].length()) {
            (Value::Scalar(initial, ty), _) if depth == 1 => {
                let bits = self.learned.kind(*ty).bits;
                Value::Scalar(self.register(name, bits, *initial, entry.from, entry.phase)?.1, *ty)
            }
            (Value::Scalar(_, ty), _) => {
                let words = rows.iter().map(|row| self.scalar(row.clone()).map(|own| own.0));
                let words: Vec<Net> = words.collect::<Lowering<_>>()?;
                Value::Cell(Cell::Memory(self.memory(name, &words, depth, entry)?), *ty)
            }
            (Value::Array(_) | Value::Repeat(..), Some(length @ SHORTEST_RAM..))
                if !self.learned.spread.contains(&site) =>
            {
                if depth.saturating_mul(length) > MOST_WORDS {
                    let what = format!(
                        "`{name}` has more than {MOST_WORDS} rows, which is the most on the chip"
                    );
                    return Err(self.refuse(what, "use fewer keys"));
                }
                let is_uniform = rows.len() == 1 && matches!(rows[0], Value::Repeat(..));
                let all = (0..if is_uniform { 1 } else { depth * length })
                    .map(|at| rows[at / length % rows.len()].part(at % length).clone());
                let row =
                    self.hold(&all.collect::<Vec<_>>(), depth * length, name, site.with(0), entry)?;
                self.state.usage.declare(site, length, depth > 1 || row.has_rows());
                Value::Rows(Rc::new(Rows { length, row, outer: None, site }))
            }
            (whole @ Value::Record(kind, fields), _) => {
                let fields = (0..fields.len()).map(|at| {
                    self.hold(
                        &column(at),
                        depth,
                        &self.part_name(name, whole, at),
                        site.with(at as u64),
                        entry,
                    )
                });
                Value::record(kind.clone(), fields.collect::<Lowering<Vec<_>>>()?)
            }
            (Value::Array(_) | Value::Repeat(..), Some(length)) => {
                let items = (0..length).map(|at| {
                    self.hold(&column(at), depth, &format!("{name}_{at}"), site.with(0), entry)
                });
                Value::array(items.collect::<Lowering<Vec<_>>>()?)
            }
            (other, _) => other.clone(),
        })
    }

    /// A memory whose words are not one constant is filled in a phase of its own.
    fn memory(&mut self, name: &str, words: &[Net], depth: usize, entry: Entry) -> Lowering<usize> {
        let uniform = self.stage.flow.value(words[0]).filter(|_| words.len() == 1);
        let memory = Memory { depth: depth as u64, initial: uniform.unwrap_or(0), key: None };
        let state = self.new_state(name, entry.phase, Some(memory));
        if uniform.is_none() {
            let phase = self.new_phase(self.when(entry.from), depth as u64);
            let index = self.stage.flow.source(Op::Index(phase), &[], depth as u128 - 1);
            let (word, always) = (self.choose(words, index), self.constant(1));
            let write = [self.during(phase, always)?, index, self.adapt(word, phase)?];
            self.state.all[state].writes.push((phase, write));
        }
        Ok(state)
    }

    /// Closes the loop of each register in `before`, and returns what the variable holds afterwards.
    fn settle(&mut self, before: &Value<'a>, after: &Value<'a>) -> Lowering<Value<'a>> {
        let mut parts = |count| {
            (0..count)
                .map(|at| self.settle(before.part(at), after.part(at)))
                .collect::<Lowering<Vec<_>>>()
        };
        Ok(match (before, after) {
            (Value::Undefined, _) => after.clone(),
            (Value::Record(name, fields), Value::Record(..)) => {
                Value::record(name.clone(), parts(fields.len())?)
            }
            (Value::Array(items), Value::Array(_) | Value::Repeat(..))
                if before.length() == after.length() =>
            {
                Value::array(parts(items.len())?)
            }
            (Value::Scalar(now, ty), Value::Scalar(next, _)) => {
                if let Op::Register(state) = self.stage.flow.op(*now) {
                    self.state.all[state].at = self.at;
                }
                Value::Scalar(self.advance(*now, *next)?, *ty)
            }
            _ if before == after => after.clone(),
            _ => {
                let help = "keep numbers, tuples, structs or arrays of fixed length in it";
                return Err(
                    self.refuse("this variable cannot change from one element to the next", help)
                );
            }
        })
    }
}

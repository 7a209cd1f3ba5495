//! One general iteration of a loop.

use std::collections::BTreeMap;

use super::run::Runner;
use super::values::{Class, Id, LoopId, Node, Op, Origin};
use crate::syntax::{self, Expr, Name, Operator, Statement, Type};

/// What a loop does to a variable.
#[derive(Default)]
struct Change<'p> {
    /// Amounts that every iteration adds, as a factor and, unless it is 1, an expression.
    steps: Vec<(f64, Option<&'p Expr>)>,
    /// Whether it also steps in a branch or an inner loop.
    is_uneven: bool,
    is_assigned: bool,
}

type Changes<'p> = BTreeMap<&'p Name, Change<'p>>;

impl<'p> Runner<'p> {
    pub fn run_loop(&mut self, written: &'p syntax::Loop) {
        let mut site = (!self.is_in_helper).then(|| self.site(written.bytes.clone()));
        let names = self.scope.len();
        self.statements(&written.start);
        let range = written.each.as_ref().map(|(variable, range)| (variable, self.value(range)));
        self.flush_memory();
        let (id, first_new) = (self.flow.loops.len(), self.flow.values.variables.len());
        let (changes, path) = (self.changes(written), std::mem::take(&mut self.path));
        if let Some(site) = &mut site {
            site.changed = changes.keys().map(|name| (*name).clone()).collect();
        }
        self.flow.loops.push(super::Loop {
            parent: self.inside,
            conditions: path.clone(),
            branches: path.len(),
            site,
            helper: self.active.get(1).map(|id| self.program.functions[*id].1.name.clone()),
            ..Default::default()
        });
        let counter = self.flow.values.intern(Node::Counter(id));
        let stepping = self.start_variables(&changes, id, counter);
        let before = self.state.clone();
        let outer = self.inside.replace(id);

        if let Some((variable, range)) = range {
            let (size, element) = (self.size_of(range), self.element(range, counter));
            self.flow.loops[id].trips = Some(self.read(size));
            self.scope.push((variable.name.clone(), element));
        }
        if written.tests_last {
            self.block(&written.body);
        }
        if let Some(condition) = &written.condition {
            let condition = self.value(condition);
            self.count_trips(id, condition, written.tests_last);
        }
        if !written.tests_last {
            self.block(&written.body);
        }
        if let Some(step) = &written.step {
            self.value(step);
        }

        let places: Vec<Id> = self.state.keys().copied().collect();
        for place in places {
            if self.is_temporary(place, first_new) || stepping.iter().any(|own| own.0 == place) {
                self.state.remove(&place);
            } else if before.get(&place) != self.state.get(&place) {
                self.flush(place);
            }
        }
        (self.inside, self.path) = (outer, path);
        self.scope.truncate(names);
        for (place, first, step) in stepping {
            let trips = self.flow.loops[id].trips.unwrap_or_else(|| self.unknown());
            let moved = self.flow.values.product(&[step, trips]);
            let last = self.flow.values.add(first, moved);
            self.state.insert(place, last);
        }
    }

    fn changes(&self, written: &'p syntax::Loop) -> Changes<'p> {
        let mut changes = Changes::new();
        written
            .condition
            .iter()
            .chain(&written.step)
            .for_each(|part| self.note(part, true, &mut changes));
        self.note_all(&written.body, true, &mut changes);
        changes
    }

    /// Gives the variables that step their general value, and forgets the others that change.
    /// Returns the place, the first value and the step of the former.
    fn start_variables(
        &mut self,
        changes: &Changes<'p>,
        id: LoopId,
        counter: Id,
    ) -> Vec<(Id, Id, Id)> {
        let mut stepping = Vec::new();
        for (name, change) in changes {
            let Some(place) = self.in_scope(name).filter(|place| self.is_register(*place)) else {
                continue;
            };
            let is_steady = |amount: &Expr| {
                let mut is_steady = true;
                amount.walk(&mut |part| match part {
                    Expr::Name(name) => {
                        is_steady &= !changes.contains_key(name) && self.is_declared(name)
                    }
                    Expr::Index(_, index) => {
                        is_steady &=
                            matches!(**index, Expr::Whole(_)) && matches!(amount, Expr::Member(..))
                    }
                    Expr::Call(_) | Expr::Assign(..) | Expr::StepAfter(..) => is_steady = false,
                    _ => {}
                });
                is_steady
            };
            if change.is_assigned || !change.steps.iter().flat_map(|step| step.1).all(is_steady) {
                self.flush(place);
                continue;
            }
            let mut steps = Vec::new();
            for (times, amount) in &change.steps {
                steps.push((
                    amount.map(|a| self.value(a)).unwrap_or_else(|| self.flow.values.whole(1.0)),
                    *times,
                ));
            }
            if change.is_uneven {
                steps =
                    vec![(self.flow.values.variable("", Origin::Local, Type::named("int")), 1.0)];
            }
            stepping.push((place, self.read(place), self.flow.values.sum(&steps, 0.0)));
        }
        let is_alone = stepping.len() == 1;
        for (place, first, step) in &mut stepping {
            // A loop from `max(0, late)` is one from 0 that skips iterations.
            let values = &mut self.flow.values;
            let mut starts = values.applied(Op::Max, *first).map_or(Vec::new(), <[Id]>::to_vec);
            starts.sort_by_key(|start| !values.is_fixed(*start));
            if is_alone && values.constant(*step) == Some(1.0) && !starts.is_empty() {
                *first = starts.remove(0);
            } else {
                starts.clear();
            }
            let moved = values.product(&[*step, counter]);
            let general = values.add(*first, moved);
            let skips = starts.into_iter().map(|late| values.apply(Op::AtMost, &[late, general]));
            self.flow.loops[id].conditions.extend(skips);
            let is_whole = values.class(*place) == Class::Whole && values.rank(*place) == Some(0);
            let own = values
                .root_variable(*place)
                .filter(|_| is_whole && values.constant(*step) == Some(1.0));
            self.flow.loops[id].counters.extend(own.map(|own| (own.name.clone(), *first)));
            self.state.insert(*place, general);
        }
        stepping
    }

    fn is_declared(&self, name: &str) -> bool {
        let is_macro = !name.contains(|letter: char| letter.is_ascii_lowercase()) && name.len() > 1;
        self.in_scope(name).is_some()
            || self.program.variable(name, self.file).is_some()
            || is_macro
    }

    fn note_all(&self, statements: &'p [Statement], is_even: bool, changes: &mut Changes<'p>) {
        for statement in statements {
            match statement {
                Statement::Expr(value) | Statement::Return(Some(value)) => {
                    self.note(value, is_even, changes)
                }
                Statement::Declare(variable) => {
                    variable.value.iter().for_each(|value| self.note(value, is_even, changes));
                    if self.in_scope(&variable.name).is_none() {
                        changes.entry(&variable.name).or_default().is_assigned = true;
                    }
                }
                Statement::Block(inner) => self.note_all(inner, is_even, changes),
                other => syntax::walk(std::slice::from_ref(other), &mut |part| {
                    self.note_one(part, false, changes)
                }),
            }
        }
    }

    fn note(&self, expression: &'p Expr, is_even: bool, changes: &mut Changes<'p>) {
        expression.walk(&mut |part| self.note_one(part, is_even, changes));
    }

    fn note_one(&self, part: &'p Expr, is_even: bool, changes: &mut Changes<'p>) {
        let sign = |operator: &Operator| match operator {
            Operator::Add => Some(1.0),
            Operator::Subtract => Some(-1.0),
            _ => None,
        };
        let (target, step) = match part {
            Expr::StepAfter(target, by) => (&**target, Some((*by, None))),
            Expr::Assign(Some(operator), target, amount) => {
                (&**target, sign(operator).map(|s| (s, Some(&**amount))))
            }
            Expr::Assign(None, target, value) => match (&**target, &**value) {
                (Expr::Name(name), Expr::Binary(operator, old, amount)) if matches!(&**old, Expr::Name(own) if own == name) => {
                    (&**target, sign(operator).map(|sign| (sign, Some(&**amount))))
                }
                _ => (&**target, None),
            },
            Expr::Address(target) => (&**target, None),
            Expr::Call(call) => {
                let callee = self.program.function(&call.name, call.arguments.len(), self.file);
                let parameters =
                    callee.iter().flat_map(|id| &self.program.functions[*id].1.parameters);
                for (parameter, argument) in parameters.zip(&call.arguments) {
                    if let (true, false, Expr::Name(name)) =
                        (parameter.kind.is_reference, parameter.kind.is_const, argument)
                    {
                        changes.entry(name).or_default().is_assigned = true;
                    }
                }
                return;
            }
            _ => return,
        };
        if let Expr::Name(name) = target {
            let change = changes.entry(name).or_default();
            change.steps.extend(step);
            change.is_uneven |= !is_even;
            change.is_assigned |= step.is_none();
        }
    }

    /// Of several bounds, one that holds for all iterations of the outer loops is preferred.
    fn count_trips(&mut self, id: LoopId, condition: Id, tests_last: bool) {
        let values = &mut self.flow.values;
        let (counter, zero) = (values.intern(Node::Counter(id)), values.whole(0.0));
        let (mut found, mut conditions) = (Vec::new(), Vec::new());
        for test in values.tests(condition) {
            let unequal =
                values.applied(Op::Not, test).and_then(|not| values.applied(Op::Equal, not[0]));
            let (small, large, more) = match (values.node(test), unequal) {
                (Node::Apply(Op::Less, pair), _) => (pair[0], pair[1], 0.0),
                (Node::Apply(Op::AtMost, pair), _) => (pair[0], pair[1], 1.0),
                (_, Some(pair)) => (pair[0], pair[1], 0.0),
                _ => (zero, test, 0.0),
            };
            for bound in values.bounds(large) {
                let room = values.sum(&[(bound, 1.0), (small, -1.0)], more);
                let Some(&(_, shrinks)) =
                    values.terms(room).0.iter().find(|term| term.0 == counter)
                else {
                    conditions.push(test);
                    continue;
                };
                let holds = values.apply(Op::Less, &[zero, room]);
                let room = values.sum(&[(room, -shrinks.signum()), (counter, shrinks.abs())], 0.0);
                let step = values.whole(shrinks.abs());
                let rounded = values.sum(&[(room, 1.0)], shrinks.abs() - 1.0);
                let trips = if shrinks.abs() == 1.0 {
                    room
                } else {
                    values.apply(Op::Quotient, &[rounded, step])
                };
                found.push((values.sum(&[(trips, 1.0)], f64::from(u8::from(tests_last))), holds));
            }
        }
        found.sort_by_key(|(trips, _)| !values.is_fixed(*trips));
        conditions.extend(found.iter().skip(1).map(|(_, holds)| *holds));
        self.flow.loops[id].trips = found.first().map(|(trips, _)| *trips);
        self.flow.loops[id].conditions.extend(conditions);
    }
}

//! The values and places of expressions.

use super::run::Runner;
use super::values::{Class, Id, Node, Op, Origin};
use crate::syntax::{Expr, Name, Operator, Type};

impl<'p> Runner<'p> {
    pub fn unknown(&mut self) -> Id {
        self.flow.values.variable("", Origin::Local, Type::named("auto"))
    }

    pub fn value(&mut self, expression: &'p Expr) -> Id {
        match expression {
            Expr::Whole(value) => self.flow.values.whole((self.resized)(*value)),
            Expr::Size(count) => self.value(count),
            Expr::Real(value) => self.flow.values.number(*value, true),
            Expr::Name(_) | Expr::Index(..) => {
                let place = self.place(expression);
                self.read(place)
            }
            Expr::Member(owner, name) => {
                let owner = self.place(owner);
                self.read_member(owner, name)
            }
            Expr::Address(inner) => {
                let place = self.place(inner);
                match *self.flow.values.node(place) {
                    Node::Element(array, index) => self.flow.values.add(array, index),
                    _ => self.flow.values.apply(Op::Address, &[place]),
                }
            }
            Expr::Not(inner) => {
                let inner = self.value(inner);
                self.flow.values.apply(Op::Not, &[inner])
            }
            Expr::Binary(operator, left, right) => {
                let (a, b) = (self.value(left), self.value(right));
                self.binary(
                    *operator,
                    a,
                    b,
                    *operator == Operator::Divide && (self.is_real(left) || self.is_real(right)),
                )
            }
            Expr::Assign(operator, target, source) => {
                let (mut value, place) = (self.value(source), self.place(target));
                if let Some(operator) = operator {
                    let old = self.read_target(place);
                    value = self.binary(
                        *operator,
                        old,
                        value,
                        self.flow.values.class(place) == Class::Real,
                    );
                }
                self.assign(place, value);
                value
            }
            Expr::StepAfter(target, by) => {
                let place = self.place(target);
                let old = self.read_target(place);
                let new = self.flow.values.sum(&[(old, 1.0)], *by);
                self.write(place, new);
                old
            }
            Expr::Choose(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.value(part));
                self.flow.values.select(condition, then, otherwise)
            }
            Expr::Call(call) => self.call(call),
            Expr::Cast(kind, inner) => {
                let value = self.value(inner);
                self.convert(value, Class::of(&kind.element));
                value
            }
            Expr::List(items) => {
                let items: Vec<Id> = items.iter().take(16).map(|item| self.value(item)).collect();
                self.flow.values.apply(Op::List, &items)
            }
            Expr::Sequence(parts) => {
                let last = parts.iter().fold(None, |_, part| Some(self.value(part)));
                last.unwrap_or_else(|| self.unknown())
            }
            Expr::Lambda(function) => {
                self.lambdas.push((function, self.file, self.scope.clone()));
                self.flow.values.intern(Node::Lambda(self.lambdas.len() - 1))
            }
            Expr::Fresh => self.fresh(),
            Expr::Unknown => self.unknown(),
        }
    }

    /// Whether `written` is a real number in C, which its value does not show in `1.0 * n`.
    fn is_real(&self, written: &Expr) -> bool {
        match written {
            Expr::Real(_) => true,
            Expr::Cast(kind, _) => {
                Class::of(&self.program.resolved(kind, self.file).element) != Class::Whole
            }
            Expr::Name(name) => self
                .in_scope(name)
                .is_some_and(|place| self.flow.values.class(place) == Class::Real),
            Expr::Binary(
                Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide,
                a,
                b,
            ) => self.is_real(a) || self.is_real(b),
            _ => false,
        }
    }

    fn convert(&mut self, value: Id, to: Class) {
        let values = &self.flow.values;
        if to == Class::Whole && values.class(value) == Class::Real && values.rank(value) <= Some(0)
        {
            self.flow.truncations.push(self.inside);
        }
    }

    /// Newly allocated memory.
    pub fn fresh(&mut self) -> Id {
        self.flow.values.variable("*", Origin::Local, Type { rank: 1, ..Type::named("auto") })
    }

    /// Memory takes its type from the first pointer to it.
    pub fn assign(&mut self, place: Id, mut value: Id) {
        if self.flow.is_temporary(place) {
            self.convert(value, self.flow.values.class(place));
        }
        let values = &mut self.flow.values;
        if values.root_variable(value).is_some_and(|own| &*own.name == "*")
            && values.root(value) == value
        {
            let Some(pointer) = values.root_variable(place).filter(|_| values.root(place) == place)
            else {
                return;
            };
            let (name, kind) = (pointer.name.clone(), pointer.kind.clone());
            value = values.variable(&name, Origin::Local, kind);
        } else if let Some(number) =
            values.constant(value).filter(|_| values.class(place) == Class::Real)
        {
            value = values.number(number, true);
        }
        self.write(place, value);
    }

    fn binary(&mut self, operator: Operator, a: Id, b: Id, is_real: bool) -> Id {
        let values = &mut self.flow.values;
        let is_whole =
            !is_real && values.class(a) == Class::Whole && values.class(b) == Class::Whole;
        let (op, operands) = match operator {
            Operator::Add => return values.add(a, b),
            Operator::Subtract => return values.subtract(a, b),
            Operator::Multiply => return values.product(&[a, b]),
            Operator::Divide if is_whole => (Op::Quotient, [a, b]),
            Operator::Divide => {
                let reciprocal = values.apply(Op::Reciprocal, &[b]);
                return values.product(&[a, reciprocal]);
            }
            Operator::Remainder => (Op::Remainder, [a, b]),
            Operator::ShiftLeft => (Op::ShiftLeft, [a, b]),
            Operator::ShiftRight => (Op::ShiftRight, [a, b]),
            Operator::And => (Op::And, [a, b]),
            Operator::Or => (Op::Or, [a, b]),
            Operator::Xor => (Op::Xor, [a, b]),
            Operator::Less => (Op::Less, [a, b]),
            Operator::AtMost => (Op::AtMost, [a, b]),
            Operator::Greater => (Op::Less, [b, a]),
            Operator::AtLeast => (Op::AtMost, [b, a]),
            Operator::Equal => (Op::Equal, [a, b]),
            Operator::Both => (Op::Both, [a, b]),
            Operator::Unequal => {
                let equal = values.apply(Op::Equal, &[a, b]);
                return values.apply(Op::Not, &[equal]);
            }
            Operator::Either => {
                let neither = [a, b].map(|side| values.apply(Op::Not, &[side]));
                let neither = values.apply(Op::Both, &neither);
                return values.apply(Op::Not, &[neither]);
            }
        };
        values.apply(op, &operands)
    }

    /// The place that `expression` names, or else its value.
    pub fn place(&mut self, expression: &'p Expr) -> Id {
        match expression {
            Expr::Name(name) => self.named(name),
            Expr::Index(array, index) => {
                let (pointer, index) = (self.value(array), self.value(index));
                self.element(pointer, index)
            }
            Expr::Member(owner, name) => {
                let owner = self.place(owner);
                self.member(owner, name)
            }
            Expr::Call(call) => self.accessor(call).unwrap_or_else(|| self.call(call)),
            _ => self.value(expression),
        }
    }

    pub fn in_scope(&self, name: &str) -> Option<Id> {
        self.scope.iter().rfind(|(own, _)| **own == *name).map(|(_, place)| *place)
    }

    pub fn named(&mut self, name: &Name) -> Id {
        if let Some(place) = self.in_scope(name).or(self.globals.get(name).copied()) {
            return place;
        } else if &**name == "M_SQRT2" || &**name == "M_SQRT1_2" {
            return self.flow.values.number(if name.len() == 7 { 2f64 } else { 0.5 }.sqrt(), true);
        } else if let Some(variable) =
            self.program.variable(name, self.file).filter(|_| self.depth < 200)
        {
            self.depth += 10;
            let place = self.declare(variable, Origin::Global);
            self.depth -= 10;
            // A constant must outlive the branch or the loop that first names it.
            let value = self
                .state
                .remove(&place)
                .filter(|value| self.flow.values.constant(*value).is_some());
            self.globals.insert(name.clone(), value.unwrap_or(place));
            return value.unwrap_or(place);
        }
        let member = self.program.member(name, self.file).map(|(member, _)| &member.kind);
        let unknown = Type::named(if &**name == "RAND_MAX" { "int" } else { "auto" });
        let kind = member.map_or(unknown, |kind| self.program.resolved(kind, self.file));
        let place = self.flow.values.variable(name, Origin::Global, kind);
        self.globals.insert(name.clone(), place);
        place
    }

    pub fn element(&mut self, pointer: Id, index: Id) -> Id {
        let values = &mut self.flow.values;
        let likelihood = |id: Id| match values.node(id) {
            Node::Apply(Op::Address, _) => 3,
            Node::Apply(Op::Select, _)
                if values.arms(id).iter().any(|arm| values.rank(*arm) > Some(0)) =>
            {
                2
            }
            _ if !values.is_place(id) => 0,
            _ => values.rank(id).map_or(1, |rank| 3 * rank.min(1)),
        };
        let terms = values.terms(pointer).0.into_iter().rev().filter(|term| term.1 == 1.0);
        let Some(array) = terms.map(|term| term.0).max_by_key(|id| likelihood(*id)) else {
            return self.unknown();
        };
        let offset = values.sum(&[(pointer, 1.0), (array, -1.0), (index, 1.0)], 0.0);
        match values.node(array).clone() {
            Node::Apply(Op::Address, place) if values.constant(offset) == Some(0.0) => place[0],
            Node::Apply(Op::Address, place) => self.element(place[0], offset),
            Node::Apply(Op::Select, _) => {
                let arm =
                    values.arms(array).into_iter().rfind(|arm| values.constant(*arm).is_none());
                match arm {
                    Some(arm) => self.element(arm, offset),
                    None => self.unknown(),
                }
            }
            _ => values.intern(Node::Element(array, offset)),
        }
    }

    pub fn member(&mut self, owner: Id, name: &Name) -> Id {
        let kind = self
            .program
            .member(name, self.file)
            .map(|(m, _)| self.program.resolved(&m.kind, self.file));
        self.flow.values.intern_typed(Node::Member(owner, name.clone()), kind.as_ref())
    }

    pub fn size_of(&mut self, container: Id) -> Id {
        self.flow
            .values
            .intern_typed(Node::Member(container, "size()".into()), Some(&Type::named("int")))
    }

    fn position(&self, name: &str) -> usize {
        self.program
            .member(name, self.file)
            .map_or(usize::from(name == "imag()"), |member| member.1)
    }

    pub fn members_written(&self, owner: Id) -> Vec<Id> {
        let is_member = |place: &Id| matches!(self.flow.values.node(*place), Node::Member(own, name) if *own == owner && &**name != "size()");
        self.state.range(owner..).map(|(place, _)| *place).filter(is_member).collect()
    }

    pub fn read(&mut self, place: Id) -> Id {
        if let Some(value) = self.state.get(&place) {
            return *value;
        }
        let values = &self.flow.values;
        if let Node::Element(array, index) = *values.node(place)
            && values
                .root_variable(place)
                .is_some_and(|own| own.kind.is_const || own.origin != Origin::Local)
            && let (Some(table), Some(index)) = (values.table(array), values.constant(index))
            && let ([row], true) = (&table.rows[..], values.root(array) == array)
            && let Some(number) = row.get(index as usize)
        {
            return self.flow.values.number(*number, self.flow.values.class(place) == Class::Real);
        }
        // A local structure that was filled member by member is the list of those.
        if values.rank(place).is_none() && self.is_temporary(place, 0) {
            let mut members = self.members_written(place);
            members.sort_by_key(|member| self.position(&values.array(*member).1[0]));
            if members.len() == 2 {
                let items: Vec<Id> = members.iter().map(|member| self.state[member]).collect();
                return self.flow.values.apply(Op::List, &items);
            }
        }
        place
    }

    pub fn read_target(&mut self, place: Id) -> Id {
        match self.flow.values.node(place).clone() {
            Node::Member(owner, name) => self.read_member(owner, &name),
            _ => self.read(place),
        }
    }

    pub fn read_member(&mut self, owner: Id, name: &Name) -> Id {
        let own = self.member(owner, name);
        if let Some(value) = self.state.get(&own) {
            return *value;
        }
        let whole = self.state.get(&owner).copied().unwrap_or(owner);
        self.member_of(whole, name).unwrap_or(own)
    }

    fn member_of(&mut self, whole: Id, name: &Name) -> Option<Id> {
        match self.flow.values.node(whole).clone() {
            Node::Apply(Op::List, items) => {
                items.get(self.position(name)).or(items.first()).copied()
            }
            Node::Apply(Op::Select, _) => {
                let arms = self.flow.values.arms(whole);
                let arm = arms.into_iter().max_by_key(|arm| !self.flow.values.is_fixed(*arm))?;
                self.member_of(arm, name)
            }
            _ if self.flow.values.is_place(whole) => {
                let theirs = self.member(whole, name);
                Some(self.state.get(&theirs).copied().unwrap_or(theirs))
            }
            // A part of a complex value has the shape of the whole.
            _ => Some(whole),
        }
    }
}

//! The values and places of expressions.

use super::arithmetic::compared;
use super::{Base, Fill, Key, Kind, Machine, Outcome, Place, Pointer, Stop, Value, Whole, unknown};
use crate::syntax::{Expr, Operator};

impl<'p> Machine<'p> {
    /// The value of an expression that is too rare for `brief`.
    pub(super) fn work_out(&mut self, expression: &'p Expr) -> Outcome<Value<'p>> {
        Ok(match expression {
            Expr::Size(count) => match self.value(count)? {
                Value::Whole(count) => {
                    Value::Whole(Whole { is_bytes: true, ..count.cut(64, false) })
                }
                other => other,
            },
            Expr::Address(inner) => {
                let Place { cell, kind } = self.place(inner)?;
                let kind = Kind { rank: kind.rank.saturating_add(1), is_container: false, ..kind };
                Value::Pointer(match self.memory.owner(cell) {
                    Some((array, Key::Index(offset))) => {
                        Pointer { array, offset, is_single: false, kind }
                    }
                    _ => Pointer { array: cell, offset: 0, is_single: true, kind },
                })
            }
            Expr::Not(inner) => Value::whole(!self.test(inner)?),
            Expr::Binary(Operator::Both, a, b) => Value::whole(self.test(a)? && self.test(b)?),
            Expr::Binary(Operator::Either, a, b) => Value::whole(self.test(a)? || self.test(b)?),
            Expr::Assign(None, target, source) => {
                let place = self.place(target)?;
                self.initialise(place, source)?;
                self.read(place)?
            }
            Expr::Choose(parts) => {
                let taken = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(taken)?
            }
            Expr::Call(call) => self.call(expression, call)?,
            Expr::Cast(written, inner) => {
                let place = self.variable("", Kind::of(written, self.program, self.file));
                self.initialise(place, inner)?;
                self.read(place)?
            }
            Expr::Sequence(parts) => {
                parts.iter().try_fold(Value::Any, |_, part| self.value(part))?
            }
            Expr::Lambda(function) => {
                self.lambdas.push((function, self.file, self.scope.clone()));
                Value::Lambda(self.lambdas.len() - 1)
            }
            Expr::Fresh => self.allocate(Fill::Drawn),
            _ => self.anything(|| "an expression".into())?,
        })
    }

    /// `written` is the whole expression, and `a` the value of its left side.
    pub(super) fn operate_on(
        &mut self,
        written: &Expr,
        operator: Operator,
        a: Value<'p>,
        right: &'p Expr,
    ) -> Outcome<Value<'p>> {
        // As in `std::cin >> n`.
        if let (Operator::ShiftRight, Value::Any | Value::Structure(_)) = (operator, a) {
            let (place, value) = (self.place(right)?, self.anything(|| "a stream".into())?);
            return self.store(place, value);
        }
        let b = self.value(right)?;
        self.binary(written, operator, a, b)
    }

    pub fn test(&mut self, condition: &'p Expr) -> Outcome<bool> {
        let value = self.value(condition)?;
        let holds = match value {
            Value::Pointer(_) => true,
            Value::Whole(_) | Value::Real(_) => value.number() != Some(0.0),
            _ if self.is_strict() => return unknown("a condition"),
            _ => self.memory.toss(),
        };
        match condition {
            Expr::Whole(_) | Expr::Not(_) | Expr::Binary(Operator::Both | Operator::Either, ..) => {
            }
            Expr::Binary(operator, ..) if compared(*operator, None).is_some() => {}
            _ => self.cover(condition, &[value, Value::whole(0)], usize::from(holds), 2),
        }
        Ok(holds)
    }

    pub(super) fn allocate(&mut self, fill: Fill) -> Value<'p> {
        Value::array(self.memory.fresh("", fill), Kind::new(Base::Auto, 1))
    }

    pub fn variable(&mut self, name: &'p str, kind: Kind<'p>) -> Place<'p> {
        Place { cell: self.memory.fresh(name, Fill::Drawn), kind }
    }

    /// The place that `expression` names, or else a new one with its value.
    pub fn place(&mut self, expression: &'p Expr) -> Outcome<Place<'p>> {
        if let Expr::Call(call) = expression
            && let Some(place) = self.accessor(call)?
        {
            return Ok(place);
        }
        match expression {
            Expr::Name(name) => self.named(name),
            Expr::Index(array, index) => self.indexed(array, index),
            Expr::Member(owner, name) => {
                let owner = self.place(owner)?;
                self.member(owner, name)
            }
            _ => {
                let value = self.value(expression)?;
                let place = self.variable("", value.kind());
                match value {
                    Value::Complex(..) => drop(self.store(place, value)?),
                    _ => self.memory.write(place.cell, Some(value)),
                }
                Ok(if let Value::Structure(own) = value { own } else { place })
            }
        }
    }

    #[inline(always)]
    pub(super) fn indexed(&mut self, array: &'p Expr, index: &'p Expr) -> Outcome<Place<'p>> {
        let named = if let Expr::Name(name) = array { self.local(name).copied() } else { None };
        let array = match named.filter(|place| place.kind.rank > 0) {
            Some(place) => {
                self.budget = self.budget.checked_sub(1).ok_or(Stop::TooLong)?;
                self.pointer(place)
            }
            None => self.value(array)?,
        };
        let index = self.value(index)?;
        self.element(array, index)
    }

    #[inline(always)]
    pub fn element(&mut self, array: Value<'p>, index: Value<'p>) -> Outcome<Place<'p>> {
        let (Value::Pointer(pointer), Value::Whole(Whole { value, is_bytes: false, .. })) =
            (array, index)
        else {
            return unknown("an index into what is no plain array");
        };
        let cell = match (pointer.is_single, pointer.offset.wrapping_add(value as i64)) {
            (true, 0) => pointer.array,
            (true, _) => return unknown("an index beyond a variable"),
            (false, at) => self.memory.part(pointer.array, Key::Index(at)),
        };
        Ok(Place { cell, kind: pointer.kind.element() })
    }

    pub(super) fn member(&mut self, owner: Place<'p>, name: &'p str) -> Outcome<Place<'p>> {
        let (program, file) = (self.program, self.file);
        let own = match owner.kind.base {
            Base::Named(structure) => program.structure(structure, file).unwrap_or_default(),
            _ => &[],
        };
        let inherited = || program.member(name, file).map(|(member, _)| member);
        let Some(member) = own.iter().find(|member| *member.name == *name).or_else(inherited)
        else {
            return unknown(format!("the member `{name}`"));
        };
        let mut kind = Kind::of(&member.kind, program, file);
        kind.is_volatile |= owner.kind.is_volatile;
        Ok(Place { cell: self.memory.part(owner.cell, Key::Member(name)), kind })
    }

    #[inline]
    pub fn read(&mut self, place: Place<'p>) -> Outcome<Value<'p>> {
        match self.memory.settled(&place) {
            Some(value) => Ok(*value),
            None => self.settle(place),
        }
    }

    /// An array that was never assigned is its own cell.
    #[inline(always)]
    fn pointer(&mut self, Place { cell, kind }: Place<'p>) -> Value<'p> {
        self.memory.held(cell).unwrap_or(Value::array(cell, kind))
    }

    fn settle(&mut self, place: Place<'p>) -> Outcome<Value<'p>> {
        let Place { cell, kind } = place;
        match kind.base {
            _ if kind.rank > 0 => Ok(self.pointer(place)),
            _ if kind.is_volatile && self.is_strict() => {
                unknown(format!("the volatile `{}`", self.memory.spell(self.memory.root(cell))))
            }
            Base::Auto => Ok(self.memory.held(cell).unwrap_or(Value::Any)),
            Base::Named(_) => Ok(Value::Structure(place)),
            Base::Complex => self.read_complex(place),
            base => match self.memory.number(cell, base) {
                Some(value) => Ok(value),
                None => unknown("memory that is used as two types"),
            },
        }
    }

    /// Sets `place` to the value of `source`, which may be a list.
    pub fn initialise(&mut self, place: Place<'p>, source: &'p Expr) -> Outcome<()> {
        let Expr::List(items) = source else {
            let value = self.value(source)?;
            if !matches!(source, Expr::Whole(_)) {
                self.note_narrowing(value, place);
            }
            return self.store(place, value).map(drop);
        };
        if place.kind.rank > 0 {
            let array = Value::array(self.memory.fresh("", Fill::Zero), place.kind);
            for (index, item) in items.iter().enumerate() {
                let element = self.element(array, Value::whole(index as i64))?;
                self.initialise(element, item)?;
            }
            let size = self.size_of(array)?;
            self.store(size, Value::whole(items.len() as i64))?;
            self.memory.write(place.cell, Some(array));
            return Ok(());
        }
        let parts = match place.kind.base {
            Base::Named(_) => self.members(place)?,
            Base::Complex => self.parts(place).into(),
            _ => vec![place],
        };
        // All are worked out before any is set, since they may read each other.
        let mut values = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let own = Place { cell: self.memory.fresh("", Fill::Zero), kind: part.kind };
            items.get(index).map_or(Ok(()), |item| self.initialise(own, item))?;
            values.push(self.read(own)?);
        }
        parts
            .into_iter()
            .zip(values)
            .try_for_each(|(part, value)| self.store(part, value).map(drop))
    }

    pub(super) fn members(&mut self, owner: Place<'p>) -> Outcome<Vec<Place<'p>>> {
        let name = if let Base::Named(name) = owner.kind.base { name } else { "" };
        // A structure that holds itself is no valid C.
        let is_shallow = self.memory.path(owner.cell).count() < 16;
        match self.program.structure(name, self.file).filter(|_| is_shallow) {
            Some(all) => all.iter().map(|member| self.member(owner, &member.name)).collect(),
            None => unknown(format!("the type `{name}`")),
        }
    }

    /// An array's own type is kept by the patch, but that of a variable or a cast is not.
    pub(super) fn note_narrowing(&mut self, value: Value<'p>, to: Place<'p>) {
        if let (Value::Whole(whole), Base::Whole { bits, .. }) = (value, to.kind.base)
            && to.kind.is_narrow()
            && whole.bits > bits
            && self.memory.owner(to.cell).is_none()
            && !self.is_patch
        {
            self.narrowest = Some(bits);
        }
    }

    /// Returns what was stored.
    pub fn store(&mut self, place: Place<'p>, value: Value<'p>) -> Outcome<Value<'p>> {
        let Place { cell, kind } = place;
        self.budget = self.budget.checked_sub(1).ok_or(Stop::TooLong)?;
        let stored = match (value, kind.base) {
            (Value::Any, _) if self.is_strict() && kind.base != Base::Auto => {
                return unknown("a value whose type is unknown");
            }
            (Value::Any, _) => {
                self.memory.write(cell, None);
                return Ok(value);
            }
            (Value::Pointer(source), _) if kind.is_container => {
                Value::array(self.memory.copy(source.array, self.memory.stretch), kind)
            }
            (Value::Pointer(pointer), Base::Auto) => {
                let kind = Kind {
                    is_container: pointer.kind.is_container && kind.rank == 0,
                    ..pointer.kind
                };
                Value::Pointer(Pointer { kind, ..pointer })
            }
            (Value::Pointer(pointer), _) if kind.rank > 0 => {
                Value::Pointer(Pointer { kind, ..pointer })
            }
            (Value::Whole(_), _) if kind.rank > 0 => value,
            (_, Base::Auto) => value,
            (_, Base::Complex) if kind.rank == 0 => return self.store_complex(place, value),
            (Value::Structure(source), Base::Named(_)) if kind.rank == 0 => {
                for (to, from) in self.members(place)?.into_iter().zip(self.members(source)?) {
                    let value = self.read(from)?;
                    self.store(to, value)?;
                }
                return Ok(value);
            }
            (Value::Whole(_) | Value::Real(_), Base::Whole { .. } | Base::Real { .. })
                if kind.rank == 0 =>
            {
                if !self.memory.is_watched(cell) && self.memory.held(cell).is_none() {
                    self.memory.write(cell, Some(value));
                }
                // This settles the cell's type, and what an undoing puts back.
                self.memory.is_settling = true;
                let old = self.read(place);
                self.memory.is_settling = false;
                old?;
                value.converted(kind.base)
            }
            (_, Base::Named(name)) => return unknown(format!("the type `{name}`")),
            _ => return unknown("a conversion"),
        };
        self.memory.write(cell, Some(stored));
        Ok(stored)
    }
}

//! Calls: of the program's own functions, of the standard libraries, and of containers' methods.

use std::cmp::Ordering;

use super::arithmetic::order;
use super::run::DEEPEST;
use super::{Base, Fill, Key, Kind, Machine, Outcome, Place, Pointer, Scope, Stop, Value, unknown};
use crate::syntax::{Call, Expr, Function, Operator};

impl<'p> Machine<'p> {
    /// `written` is the whole expression.
    pub(super) fn call(&mut self, written: &'p Expr, call: &'p Call) -> Outcome<Value<'p>> {
        if let Some(place) = self.accessor(call)? {
            return self.read(place);
        }
        let (program, name, given) = (self.program, &*call.name, &call.arguments[..]);
        let held = self.local(name).copied();
        let id = program.function(name, given.len(), self.file).filter(|_| held.is_none());
        let is_own = id.is_some_and(|id| program.functions[id].0 + 1 < program.files.len());
        let known = match (&call.receiver, held) {
            (Some(receiver), _) => self.method(receiver, name, given)?,
            (_, Some(place)) => match self.read(place)? {
                Value::Lambda(index) => {
                    let (function, file, scope) = self.lambdas[index].clone();
                    Some(self.call_with(function, file, scope, given)?)
                }
                _ => None,
            },
            _ if is_own => None,
            _ => self.standard(written, name, given)?,
        };
        match (
            known,
            id.filter(|id| call.receiver.is_none() && !program.is_overloaded(*id, self.file)),
        ) {
            (Some(value), _) => Ok(value),
            (None, Some(id)) => {
                let (file, function) = &program.functions[id];
                self.call_with(function, *file, Scope::new(), given)
            }
            (None, None) => self.opaque(call),
        }
    }

    /// A function that is not known may fill whatever it is given a pointer to.
    fn opaque(&mut self, call: &'p Call) -> Outcome<Value<'p>> {
        let value = self.anything(|| format!("the call of `{}`", call.name))?;
        for argument in &call.arguments {
            match self.value(argument)? {
                Value::Pointer(Pointer { array, is_single: true, .. }) => {
                    self.memory.write(array, None)
                }
                Value::Pointer(pointer) => self.memory.refill(pointer.array, Fill::Drawn),
                _ => {}
            }
        }
        Ok(value)
    }

    fn call_with(
        &mut self,
        function: &'p Function,
        file: usize,
        mut scope: Scope<'p>,
        given: &'p [Expr],
    ) -> Outcome<Value<'p>> {
        if self.depth > DEEPEST {
            return unknown(format!("the recursion of `{}`", function.name));
        }
        self.depth += 1;
        let passed = function.parameters.iter().enumerate().try_for_each(|(index, parameter)| {
            let argument = given.get(index).or(parameter.value.as_ref());
            let source = self.place(argument.unwrap_or(&Expr::Unknown))?;
            scope.push((&parameter.name, self.passed(parameter, file, source)?));
            Ok(())
        });
        let value = passed.and_then(|()| self.run(function, file, scope));
        self.depth -= 1;
        value
    }

    /// Runs `function`, whose parameters are in `scope`.
    pub fn run(
        &mut self,
        function: &'p Function,
        file: usize,
        scope: Scope<'p>,
    ) -> Outcome<Value<'p>> {
        let kind = Kind::of(&function.result, self.program, file);
        let result =
            self.variable("", if self.is_deduced(kind) { Value::Any.kind() } else { kind });
        let outer = (
            std::mem::replace(&mut self.scope, scope),
            std::mem::replace(&mut self.file, file),
            self.result.replace(result),
        );
        let exit = self.block(&function.body);
        (self.scope, self.file, self.result) = outer;
        self.leaves_openly = false;
        exit.and_then(|_| self.read(result))
    }

    pub(super) fn size_of(&mut self, container: Value<'p>) -> Outcome<Place<'p>> {
        let Value::Pointer(pointer) = container else { return unknown("a container") };
        let kind = Kind::new(Base::of("size_t"), 0);
        Ok(Place { cell: self.memory.part(pointer.array, Key::SIZE), kind })
    }

    /// The element that `v.at(i)`, `v.front()` or `v.back()` names.
    pub(super) fn accessor(&mut self, call: &'p Call) -> Outcome<Option<Place<'p>>> {
        if let ("OFFLOAD_PART", [number, part]) = (&*call.name, &call.arguments[..]) {
            let (number, part) = (self.place(number)?, self.value(part)?);
            return Ok(Some(self.parts(number)[usize::from(part.number() != Some(0.0))]));
        }
        let (Some(receiver), "at" | "front" | "back") = (&call.receiver, &*call.name) else {
            return Ok(None);
        };
        let container = self.value(receiver)?;
        let index = match (&*call.name, &call.arguments[..]) {
            ("at", [index]) => self.value(index)?,
            ("front", []) => Value::whole(0),
            ("back", []) => {
                let size = self.size_of(container).and_then(|size| self.read(size))?;
                self.binary(receiver, Operator::Subtract, size, Value::whole(1))?
            }
            _ => return unknown(format!("the call of `{}`", call.name)),
        };
        self.element(container, index).map(Some)
    }

    /// What the arguments of a constructor, or of `assign`, make.
    pub(super) fn container(&mut self, given: &'p [Expr]) -> Outcome<Value<'p>> {
        let (size, fill) = match self.values(given)?[..] {
            [] => (Value::whole(0), Fill::Zero),
            [source @ Value::Pointer(_)] => return Ok(source),
            [size] => (size, Fill::Zero),
            [size @ Value::Whole(_), Value::Pointer(row)] => (size, Fill::Like(row.array)),
            [size @ Value::Whole(_), value @ (Value::Whole(_) | Value::Real(_))] => {
                let model = self.memory.fresh("", Fill::Zero);
                self.memory.write(model, Some(value));
                (size, Fill::Like(model))
            }
            _ => return self.anything(|| "a constructor".into()),
        };
        let container = self.allocate(fill);
        self.size_of(container).and_then(|place| self.store(place, size))?;
        Ok(container)
    }

    pub(super) fn values(&mut self, given: &'p [Expr]) -> Outcome<Vec<Value<'p>>> {
        given.iter().map(|argument| self.value(argument)).collect()
    }

    fn method(
        &mut self,
        receiver: &'p Expr,
        name: &str,
        given: &'p [Expr],
    ) -> Outcome<Option<Value<'p>>> {
        let place = self.place(receiver)?;
        if place.kind == Kind::new(Base::Complex, 0) {
            return self.complex_method(place, name, given);
        }
        let container @ Value::Pointer(pointer) = self.read(place)? else { return Ok(None) };
        let size_place = self.size_of(container)?;
        let size = self.read(size_place)?;
        let first = Value::Pointer(Pointer {
            kind: Kind { is_container: false, ..pointer.kind },
            ..pointer
        });
        let is_empty = size.number() == Some(0.0);
        Ok(Some(match (name, given) {
            ("size" | "length", []) => size,
            ("empty", []) => Value::whole(is_empty),
            ("data" | "begin" | "cbegin", []) => first,
            ("end" | "cend", []) => self.binary(receiver, Operator::Add, first, size)?,
            ("reserve", [count]) => self.value(count)?,
            ("resize", [count, ..]) if !is_empty => {
                let count = self.value(count)?;
                self.store(size_place, count)?
            }
            ("assign" | "resize" | "clear", _) => {
                let new = self.container(given)?;
                self.store(place, new)?
            }
            ("push_back" | "emplace_back", [item]) => {
                self.element(container, size).and_then(|last| self.initialise(last, item))?;
                let size = self.binary(receiver, Operator::Add, size, Value::whole(1))?;
                self.store(size_place, size)?
            }
            ("swap", [other]) => {
                let other = self.place(other)?;
                self.swap(place, other)?
            }
            _ => return Ok(None),
        }))
    }

    fn swap(&mut self, a: Place<'p>, b: Place<'p>) -> Outcome<Value<'p>> {
        let values = [self.read(a)?, self.read(b)?];
        if let Value::Structure(_) = values[0] {
            let kept = self.variable("", a.kind);
            self.store(kept, values[0])?;
            self.store(a, values[1])?;
            return self.store(b, Value::Structure(kept));
        }
        for (place, value) in [(a, values[1]), (b, values[0])] {
            match value {
                Value::Complex(..) => drop(self.store(place, value)?),
                _ => self.memory.write(place.cell, Some(value)),
            }
        }
        Ok(Value::whole(0))
    }

    fn standard(
        &mut self,
        written: &'p Expr,
        name: &'p str,
        given: &'p [Expr],
    ) -> Outcome<Option<Value<'p>>> {
        Ok(Some(match (name, given) {
            ("max", []) => Value::Real(f32::MAX.into()),
            ("infinity", []) => Value::Real(f64::INFINITY),
            (
                "min" | "fmin" | "fminf" | "MIN" | "max" | "fmax" | "fmaxf" | "MAX",
                [_, _] | [Expr::List(_)],
            ) => {
                let all = if let [Expr::List(items)] = given { items } else { given };
                let is_least = name.to_lowercase().contains("min");
                self.extreme(
                    written,
                    all,
                    if is_least { Ordering::Less } else { Ordering::Greater },
                )?
            }
            ("abs" | "fabs" | "fabsf" | "fabsl" | "labs" | "ABS", [only]) => {
                let mut value = self.value(only)?;
                // In C these take whole numbers.
                if name == "labs" || name == "abs" && self.program.files[self.file].is_c() {
                    value = value.converted(Base::LONG);
                }
                let is_negative = order(value, Value::whole(0))? == Some(Ordering::Less);
                self.cover(written, &[value], usize::from(is_negative), 2);
                let sign = Value::whole(if is_negative { -1 } else { 1 });
                self.binary(written, Operator::Multiply, value, sign)?
            }
            ("sqrt" | "sqrtf" | "sqrtl", [_]) | ("pow" | "powf" | "powl", [_, _]) => {
                match self.values(given)?.iter().map(|one| one.number()).collect::<Vec<_>>()[..] {
                    [Some(square)] => Value::Real(square.sqrt()),
                    [Some(base), Some(2.0)] => self.binary(
                        written,
                        Operator::Multiply,
                        Value::Real(base),
                        Value::Real(base),
                    )?,
                    [Some(base), Some(exponent)] => Value::Real(base.powf(exponent)),
                    _ => self.anything(|| format!("the call of `{name}`"))?,
                }
            }
            ("either" | "OFFLOAD_READ", [first, ..]) if self.is_patch => self.value(first)?,
            // A pattern says so of data that its adapters leave to the program.
            ("decline", []) if self.is_patch => {
                self.largest = f64::INFINITY;
                Value::whole(0)
            }
            // Numerical Recipes' own `free`.
            ("free_vector" | "free_dvector" | "free_ivector", [only, _, _]) => self.value(only)?,
            ("move", [only]) => self.value(only)?,
            ("swap", [a, b]) => {
                let (a, b) = (self.place(a)?, self.place(b)?);
                self.swap(a, b)?
            }
            ("malloc" | "aligned_alloc" | "alloca" | "calloc", _) => {
                self.values(given)?;
                self.allocate(if name == "calloc" { Fill::Zero } else { Fill::Drawn })
            }
            ("free", [only]) => match self.value(only)? {
                Value::Pointer(pointer) if self.memory.is_watched(pointer.array) => {
                    return Ok(None);
                }
                other => other,
            },
            ("assert", [condition]) if self.is_strict() => {
                let coverage = self.coverage.take();
                let holds = self.test(condition);
                self.coverage = coverage;
                if holds? { Value::whole(0) } else { return Err(Stop::Invalid) }
            }
            ("memset" | "memcpy" | "memmove", [_, _, _]) => self.fill_bytes(name, given)?,
            ("vector", _) => self.container(given)?,
            (_, [only]) if matches!(Base::of(name), Base::Whole { .. } | Base::Real { .. }) => {
                let place = self.variable("", Kind::new(Base::of(name), 0));
                self.initialise(place, only)?;
                self.read(place)?
            }
            _ => return self.mathematics(name, given),
        }))
    }

    fn extreme(&mut self, written: &Expr, all: &'p [Expr], wanted: Ordering) -> Outcome<Value<'p>> {
        let (values, mut best) = (self.values(all)?, 0);
        for (index, value) in values.iter().enumerate() {
            if order(*value, values[best])? == Some(wanted) {
                best = index;
            }
        }
        self.cover(written, &values, best, values.len());
        let is_real = values.iter().any(|value| matches!(value, Value::Real(_)));
        let value = values.get(best).ok_or(Stop::Invalid)?;
        Ok(if is_real { value.converted(Base::DOUBLE) } else { *value })
    }

    /// Works on whole elements, which the count of bytes must amount to.
    fn fill_bytes(&mut self, name: &str, given: &'p [Expr]) -> Outcome<Value<'p>> {
        let refusal = || unknown(format!("the bytes of `{name}`"));
        let [to @ Value::Pointer(target), from, Value::Whole(count)] = self.values(given)?[..]
        else {
            return refusal();
        };
        let has_bytes = matches!(target.kind.base, Base::Whole { bits: 8, .. });
        let is_alike = match from {
            Value::Pointer(source) => source.kind.base == target.kind.base,
            _ => from.number() == Some(0.0) || has_bytes,
        };
        if !is_alike || !count.is_bytes && !has_bytes || target.kind.rank > 1 {
            return refusal();
        }
        let mut values = Vec::new();
        for index in 0..count.value {
            self.budget = self.budget.checked_sub(1).ok_or(Stop::TooLong)?;
            let source = match from {
                Value::Pointer(_) => self.element(from, Value::whole(index))?,
                _ => Place { cell: self.memory.fresh("", Fill::Zero), kind: target.kind.element() },
            };
            values.push(if has_bytes && name == "memset" { from } else { self.read(source)? });
        }
        for (index, value) in values.into_iter().enumerate() {
            self.element(to, Value::whole(index as i64))
                .and_then(|place| self.store(place, value))?;
        }
        Ok(to)
    }
}

//! Statements and declarations.

use super::{Base, Kind, Machine, Outcome, Place, Stop, Value, unknown};
use crate::syntax::{Expr, Leave, Loop, Statement, Variable};

/// Of calls, and of constants that are defined by others.
pub const DEEPEST: usize = 12;

/// How a statement ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Next,
    Break,
    Continue,
    Return,
}

/// The constants of the standard headers.
fn standard(name: &str) -> Option<Value<'static>> {
    Some(Value::Real(match name {
        "INFINITY" | "HUGE_VAL" | "HUGE_VALF" | "HUGE_VALL" => f64::INFINITY,
        "FLT_MAX" | "MAXFLOAT" => f32::MAX.into(),
        "DBL_MAX" | "LDBL_MAX" => f64::MAX,
        "FLT_EPSILON" => f32::EPSILON.into(),
        "DBL_EPSILON" => f64::EPSILON,
        "M_PI" => std::f64::consts::PI,
        "M_SQRT2" => std::f64::consts::SQRT_2,
        "M_SQRT1_2" => std::f64::consts::FRAC_1_SQRT_2,
        "I" | "_Complex_I" => return Some(Value::Complex(0.0, 1.0)),
        "NAN" => f64::NAN,
        "INT_MAX" => return Some(Value::whole(i32::MAX)),
        _ => return None,
    }))
}

impl<'p> Machine<'p> {
    pub fn block(&mut self, statements: &'p [Statement]) -> Outcome<Exit> {
        let (names, mut exit) = (self.scope.len(), Ok(Exit::Next));
        for statement in statements {
            exit = self.statement(statement);
            if !matches!(exit, Ok(Exit::Next)) {
                break;
            }
        }
        self.scope.truncate(names);
        exit
    }

    pub fn statement(&mut self, statement: &'p Statement) -> Outcome<Exit> {
        match self.strictly(statement) {
            Err(Stop::Unknown(_)) if !self.is_strict() => Ok(match statement {
                Statement::Return(_) => Exit::Return,
                _ => Exit::Next,
            }),
            other => other,
        }
    }

    fn strictly(&mut self, statement: &'p Statement) -> Outcome<Exit> {
        match statement {
            Statement::Expr(expression) => drop(self.value(expression)?),
            Statement::Declare(variable) => self.declare(variable)?,
            Statement::Block(inner) => return self.block(inner),
            Statement::If(condition, then, otherwise) => {
                let leaves = |one: &Statement| {
                    matches!(one, Statement::Leave(Leave::Break) | Statement::Return(_))
                };
                self.is_testing_exit = then.iter().chain(otherwise).any(leaves);
                self.is_test_open = false;
                let (holds, is_open) = (self.test(condition), self.is_test_open);
                self.is_testing_exit = false;
                let exit = self.block(if holds? { then } else { otherwise })?;
                self.leaves_openly |= is_open && matches!(exit, Exit::Break | Exit::Return);
                return Ok(exit);
            }
            Statement::Loop(own) => return self.repeat(own, &mut Self::block),
            Statement::Return(value) => {
                if let Some((value, place)) = value.as_ref().zip(self.result) {
                    self.initialise(place, value)?;
                }
                return Ok(Exit::Return);
            }
            Statement::Leave(Leave::Break) => return Ok(Exit::Break),
            Statement::Leave(Leave::Continue) => return Ok(Exit::Continue),
            Statement::Leave(Leave::Jump) if self.is_strict() => return unknown("a jump"),
            Statement::Leave(Leave::Jump) => return Ok(Exit::Return),
            Statement::Label => {}
        }
        Ok(Exit::Next)
    }

    /// Runs the loop `own`, and leaves each run of its statements to `body`.
    pub fn repeat(
        &mut self,
        own: &'p Loop,
        body: &mut dyn FnMut(&mut Self, &'p [Statement]) -> Outcome<Exit>,
    ) -> Outcome<Exit> {
        let names = self.scope.len();
        let exit = self.iterate(own, body);
        self.scope.truncate(names);
        exit
    }

    fn iterate(
        &mut self,
        own: &'p Loop,
        body: &mut dyn FnMut(&mut Self, &'p [Statement]) -> Outcome<Exit>,
    ) -> Outcome<Exit> {
        own.start.iter().try_for_each(|start| self.statement(start).map(drop))?;
        let range = own.each.as_ref().map(|(_, range)| self.value(range)).transpose()?;
        let names = self.scope.len();
        for index in 0i64.. {
            self.budget = self.budget.checked_sub(1).ok_or(Stop::TooLong)?;
            if let Some(((variable, _), range)) = own.each.as_ref().zip(range) {
                let size = self.size_of(range)?;
                if self.read(size)?.number() <= Some(index as f64) {
                    break;
                }
                let element = self.element(range, Value::whole(index))?;
                let place = self.passed(variable, self.file, element)?;
                self.scope.truncate(names);
                self.scope.push((&variable.name, place));
            }
            if let Some(condition) = own.condition.as_ref().filter(|_| index > 0 || !own.tests_last)
                && !self.test(condition)?
            {
                break;
            }
            let is_skipped = self
                .only_iteration
                .as_ref()
                .is_some_and(|only| only.0 == own.bytes && only.1 != index);
            let exit = if is_skipped { Exit::Next } else { body(self, &own.body)? };
            if let Some(coverage) = &mut self.coverage {
                coverage.has_open_exit |= self.leaves_openly;
            }
            self.leaves_openly = false;
            match exit {
                Exit::Return => return Ok(Exit::Return),
                Exit::Break => break,
                Exit::Next | Exit::Continue => {}
            }
            own.step.iter().try_for_each(|step| self.value(step).map(drop))?;
        }
        Ok(Exit::Next)
    }

    /// The place of `variable`, which is declared in `file`, when it is given `source`.
    pub(super) fn passed(
        &mut self,
        variable: &'p Variable,
        file: usize,
        source: Place<'p>,
    ) -> Outcome<Place<'p>> {
        let kind = Kind::of(&variable.kind, self.program, file);
        let converts =
            variable.kind.is_const && kind.rank == 0 && matches!(kind.base, Base::Whole { .. });
        if variable.kind.is_reference && !converts {
            return Ok(source);
        }
        let value = self.read(source)?;
        let place =
            self.variable(&variable.name, if self.is_deduced(kind) { value.kind() } else { kind });
        self.note_narrowing(value, place);
        self.store(place, value)?;
        Ok(place)
    }

    /// Whether `kind` is `auto`, or looks like the parameter of a template.
    pub(super) fn is_deduced(&self, kind: Kind) -> bool {
        match kind.base {
            Base::Auto => kind.rank == 0,
            Base::Named(name) => {
                name.len() == 1
                    && self.depth > 0
                    && self.program.structure(name, self.file).is_none()
            }
            _ => false,
        }
    }

    fn declare(&mut self, variable: &'p Variable) -> Outcome<()> {
        let kind = Kind::of(&variable.kind, self.program, self.file);
        let is_deduced = variable.kind.is_reference || kind.base == Base::Auto && kind.rank == 0;
        let place = match &variable.value {
            _ if variable.is_static && (kind.rank == 0 || kind.is_container) => {
                self.lasting(std::ptr::from_ref(variable) as usize, variable)
            }
            Some(value) if is_deduced => {
                self.place(value).and_then(|source| self.passed(variable, self.file, source))
            }
            _ => {
                let place = self.variable(&variable.name, kind);
                self.scope.push((&variable.name, place));
                return self.start(place, variable);
            }
        };
        // Its name is known from here on, even if its value is not understood.
        let known = place.clone().unwrap_or_else(|_| self.variable(&variable.name, kind));
        self.scope.push((&variable.name, known));
        place.map(drop)
    }

    fn start(&mut self, place: Place<'p>, variable: &'p Variable) -> Outcome<()> {
        match (&variable.value, &variable.constructed[..]) {
            (Some(value), _) => self.initialise(place, value),
            (None, given) if place.kind.is_container => {
                let container = self.container(given)?;
                self.store(place, container).map(drop)
            }
            (None, []) => Ok(()),
            (None, given @ [_, _]) if place.kind == Kind::new(Base::Complex, 0) => {
                let values = self.values(given)?;
                self.store(place, super::complex::made(&values)?).map(drop)
            }
            (None, [only]) => self.initialise(place, only),
            (None, _) => {
                self.anything(|| format!("the constructor of `{}`", variable.name)).map(drop)
            }
        }
    }

    /// A variable that outlasts calls holds anything, unless it is a constant.
    fn lasting(&mut self, key: usize, variable: &'p Variable) -> Outcome<Place<'p>> {
        if let Some(place) = self.statics.get(&(key, &*variable.name)) {
            return Ok(*place);
        }
        let (stretch, coverage) = (std::mem::take(&mut self.memory.stretch), self.coverage.take());
        let was_patch = std::mem::take(&mut self.is_patch);
        let place =
            self.variable(&variable.name, Kind::of(&variable.kind, self.program, self.file));
        self.statics.insert((key, &variable.name), place);
        let is_table = matches!(variable.value, Some(Expr::List(_)));
        let is_constant = variable.kind.is_const && (place.kind.rank == 0 || is_table);
        self.depth += 1;
        let started =
            if is_constant && self.depth < DEEPEST { self.start(place, variable) } else { Ok(()) };
        self.depth -= 1;
        (self.memory.stretch, self.coverage, self.is_patch) = (stretch, coverage, was_patch);
        started.map(|()| place)
    }

    pub(super) fn named(&mut self, name: &'p str) -> Outcome<Place<'p>> {
        if let Some(place) = self.local(name) {
            return Ok(*place);
        }
        let (program, key) = (self.program, std::ptr::from_ref(self.program) as usize);
        if let Some(place) = self.statics.get(&(key, name)) {
            return Ok(*place);
        }
        let member = || program.member(name, self.file).map(|(member, _)| member);
        let (constant, declared) = (standard(name), program.variable(name, self.file));
        if let Some(variable) = declared {
            // What is in scope here must not hide what its initialiser names.
            let scope = std::mem::take(&mut self.scope);
            let place = self.lasting(key, variable);
            self.scope = scope;
            return place;
        }
        let kind = match (constant, member()) {
            (Some(value), _) => value.kind(),
            (_, Some(member)) => Kind::of(&member.kind, program, self.file),
            // A macro of a header that was not found is most often a size.
            _ if !name.contains(char::is_lowercase) => Value::whole(0).kind(),
            _ if self.is_strict() => return unknown(format!("the name `{name}`")),
            _ => return Ok(self.variable(name, Value::Any.kind())),
        };
        let stretch = std::mem::take(&mut self.memory.stretch);
        let place = self.variable(name, kind);
        match constant {
            Some(value @ Value::Complex(..)) => drop(self.store(place, value)?),
            _ => self.memory.write(place.cell, constant),
        }
        self.memory.stretch = stretch;
        self.statics.insert((key, name), place);
        Ok(place)
    }
}

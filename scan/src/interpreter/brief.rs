//! Names, numbers, operators and assignments, which are nearly all that a run evaluates.
//!
//! A [`Value`] is returned through memory, and reading back what was just written there stalls the
//! processor. So these expressions hand numbers to each other in two registers.

use std::num::NonZeroU32;

use super::{Machine, Outcome, Place, Stop, Value, Whole};
use crate::syntax::{Expr, Operator};

/// The smallest sizes reach written numbers up to this.
const LARGEST_STEP: f64 = 2.0;

/// A number, or a sign that the value lies in [`Machine::aside`].
#[derive(Clone, Copy)]
struct Brief {
    payload: u64,
    /// The flags below, and a whole number's bits in the lowest byte.
    form: NonZeroU32,
}

const ASIDE: NonZeroU32 = NonZeroU32::new(1 << 8).unwrap();
const REAL: NonZeroU32 = NonZeroU32::new(1 << 9).unwrap();
const WHOLE: NonZeroU32 = NonZeroU32::new(1 << 10).unwrap();
const SIGNED: u32 = 1 << 11;
const THRESHOLD: u32 = 1 << 12;
const BYTES: u32 = 1 << 13;

impl Brief {
    #[inline(always)]
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Real(real) => Some(Self { payload: real.to_bits(), form: REAL }),
            Value::Whole(whole) => Some(Self {
                payload: i64::try_from(whole.value).ok()?.cast_unsigned(),
                form: WHOLE
                    | u32::from(whole.bits)
                    | (u32::from(whole.is_signed) * SIGNED)
                    | (u32::from(whole.is_threshold) * THRESHOLD)
                    | (u32::from(whole.is_bytes) * BYTES),
            }),
            _ => None,
        }
    }

    fn is_whole(self) -> bool {
        self.form >= WHOLE
    }

    #[inline(always)]
    fn whole<'p>(self) -> Value<'p> {
        let form = self.form.get();
        Value::Whole(Whole {
            value: self.payload.cast_signed().into(),
            bits: form as u8,
            is_signed: form & SIGNED != 0,
            is_threshold: form & THRESHOLD != 0,
            is_bytes: form & BYTES != 0,
        })
    }

    #[inline(always)]
    fn real<'p>(self) -> Value<'p> {
        Value::Real(f64::from_bits(self.payload))
    }
}

/// Here `None` means that the run ends, for the reason in [`Machine::stop`].
impl<'p> Machine<'p> {
    #[inline(always)]
    pub fn value(&mut self, expression: &'p Expr) -> Outcome<Value<'p>> {
        match self.brief(expression) {
            Some(brief) => Ok(self.in_full(brief)),
            None => Err(std::mem::replace(&mut self.stop, Stop::Invalid)),
        }
    }

    fn brief(&mut self, expression: &'p Expr) -> Option<Brief> {
        self.spend()?;
        match expression {
            Expr::Whole(written) => {
                let number = if self.is_patch { *written } else { (self.resized)(*written) };
                let is_threshold = number.abs() > LARGEST_STEP;
                let is_short = number < i64::MAX as f64;
                let whole = if is_short { (number as i64).into() } else { number as i128 };
                self.briefly(Ok(Value::Whole(Whole { is_threshold, ..Whole::new(whole) })))
            }
            Expr::Real(number) => self.briefly(Ok(Value::Real(*number))),
            Expr::Name(name) => {
                let settled = self.local(name).and_then(|place| self.memory.settled(place));
                settled.and_then(Brief::of).or_else(|| self.look_up(expression))
            }
            Expr::Index(..) | Expr::Member(..) => self.look_up(expression),
            Expr::Binary(Operator::Both | Operator::Either, ..) => self.slowly(expression),
            Expr::Binary(operator, left, right) => self.operate(expression, *operator, left, right),
            Expr::Assign(None, _, source) if matches!(**source, Expr::List(_)) => {
                self.slowly(expression)
            }
            Expr::Assign(operator, target, source) => {
                self.assign(expression, *operator, target, source)
            }
            Expr::StepAfter(target, by) => self.step(expression, target, *by),
            _ => self.slowly(expression),
        }
    }

    #[inline(never)]
    fn slowly(&mut self, expression: &'p Expr) -> Option<Brief> {
        let outcome = self.work_out(expression);
        self.briefly(outcome)
    }

    #[inline(never)]
    fn look_up(&mut self, expression: &'p Expr) -> Option<Brief> {
        let place = self.locate(expression)?;
        self.fetch(&place)
    }

    #[inline(never)]
    fn operate(
        &mut self,
        written: &'p Expr,
        operator: Operator,
        left: &'p Expr,
        right: &'p Expr,
    ) -> Option<Brief> {
        let a = self.brief(left)?;
        if a.form == ASIDE {
            let outcome = self.operate_on(written, operator, self.aside, right);
            return self.briefly(outcome);
        }
        let b = self.brief(right)?;
        self.combine(written, operator, a, b)
    }

    #[inline(never)]
    fn assign(
        &mut self,
        written: &'p Expr,
        operator: Option<Operator>,
        target: &'p Expr,
        source: &'p Expr,
    ) -> Option<Brief> {
        let place = self.locate(target)?;
        let mut new = self.brief(source)?;
        if let Some(operator) = operator {
            new = if new.form == ASIDE {
                let amount = self.aside;
                let old = self.read(place);
                let outcome = old.and_then(|old| self.binary(written, operator, old, amount));
                self.briefly(outcome)?
            } else {
                let old = self.fetch(&place)?;
                self.combine(written, operator, old, new)?
            };
        }
        if place.kind.is_narrow() && !matches!(source, Expr::Whole(_)) {
            self.note_narrowing(self.in_full(new), place);
        }
        let stored = self.put(&place, new)?;
        if operator.is_some() { Some(stored) } else { self.fetch(&place) }
    }

    #[inline(never)]
    fn step(&mut self, written: &'p Expr, target: &'p Expr, by: f64) -> Option<Brief> {
        let place = self.locate(target)?;
        let (old, by) = (self.fetch(&place)?, Brief::of(&Value::whole(by as i64))?);
        if old.form == ASIDE {
            let old = self.aside;
            let new = self.binary(written, Operator::Add, old, by.whole());
            let outcome = new.and_then(|new| self.store(place, new)).map(|_| old);
            return self.briefly(outcome);
        }
        let new = self.combine(written, Operator::Add, old, by)?;
        self.put(&place, new).map(|_| old)
    }

    /// At most one of the two lies aside. Each arm is compiled for its own kind of number.
    #[inline(never)]
    fn combine(&mut self, written: &Expr, operator: Operator, a: Brief, b: Brief) -> Option<Brief> {
        if a.is_whole() && b.is_whole() {
            let outcome = self.binary_in_line(written, operator, a.whole(), b.whole());
            self.briefly(outcome)
        } else if a.form == REAL && b.form == REAL {
            let outcome = self.binary_in_line(written, operator, a.real(), b.real());
            self.briefly(outcome)
        } else {
            let outcome = self.binary(written, operator, self.in_full(a), self.in_full(b));
            self.briefly(outcome)
        }
    }

    #[inline(always)]
    fn locate(&mut self, expression: &'p Expr) -> Option<Place<'p>> {
        if let Expr::Name(name) = expression
            && let Some(place) = self.local(name)
        {
            return Some(*place);
        }
        let outcome = match expression {
            Expr::Index(array, index) => self.indexed(array, index),
            _ => self.place(expression),
        };
        outcome.map_err(|stop| self.stop = stop).ok()
    }

    #[inline(always)]
    fn fetch(&mut self, place: &Place<'p>) -> Option<Brief> {
        if let Some(brief) = self.memory.settled(place).and_then(Brief::of) {
            return Some(brief);
        }
        let outcome = self.read(*place);
        self.briefly(outcome)
    }

    /// Returns what was stored.
    #[inline(always)]
    fn put(&mut self, place: &Place<'p>, new: Brief) -> Option<Brief> {
        if new.form == ASIDE || place.kind.rank > 0 || self.memory.settled(place).is_none() {
            let outcome = self.store(*place, self.in_full(new));
            return self.briefly(outcome);
        }
        self.spend()?;
        let number = if new.is_whole() { new.whole() } else { new.real() };
        let stored = number.converted(place.kind.base);
        self.memory.write(place.cell, Some(stored));
        self.briefly(Ok(stored))
    }

    #[inline(always)]
    fn spend(&mut self) -> Option<()> {
        let Some(left) = self.budget.checked_sub(1) else {
            self.stop = Stop::TooLong;
            return None;
        };
        self.budget = left;
        Some(())
    }

    #[inline(always)]
    fn briefly(&mut self, outcome: Outcome<Value<'p>>) -> Option<Brief> {
        let value = outcome.map_err(|stop| self.stop = stop).ok()?;
        Brief::of(&value).or_else(|| {
            self.aside = value;
            Some(Brief { payload: 0, form: ASIDE })
        })
    }

    #[inline(always)]
    fn in_full(&self, brief: Brief) -> Value<'p> {
        match brief.form {
            ASIDE => self.aside,
            REAL => brief.real(),
            _ => brief.whole(),
        }
    }
}

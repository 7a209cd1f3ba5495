//! The complex numbers of C and of `std::complex`.

use super::{Base, Key, Kind, Machine, Outcome, Place, Value, unknown};
use crate::syntax::{Expr, Operator};

pub fn split(value: Value) -> Outcome<(f64, f64)> {
    match (value, value.number()) {
        (Value::Complex(re, im), _) => Ok((re, im)),
        (_, Some(re)) => Ok((re, 0.0)),
        _ => unknown("a complex number"),
    }
}

/// What a constructor makes of its arguments.
pub fn made<'p>(given: &[Value<'p>]) -> Outcome<Value<'p>> {
    match given {
        [] => Ok(Value::Complex(0.0, 0.0)),
        [only] => split(*only).map(|(re, im)| Value::Complex(re, im)),
        [re, im, ..] => Ok(Value::Complex(split(*re)?.0, split(*im)?.0)),
    }
}

pub fn binary<'p>(operator: Operator, left: Value<'p>, right: Value<'p>) -> Outcome<Value<'p>> {
    let ((a, b), (c, d)) = (split(left)?, split(right)?);
    let size = c * c + d * d;
    Ok(match operator {
        Operator::Add => Value::Complex(a + c, b + d),
        Operator::Subtract => Value::Complex(a - c, b - d),
        Operator::Multiply => Value::Complex(a * c - b * d, a * d + b * c),
        Operator::Divide => Value::Complex((a * c + b * d) / size, (b * c - a * d) / size),
        _ => return unknown("an operator on complex numbers"),
    })
}

impl<'p> Machine<'p> {
    pub(super) fn parts(&mut self, number: Place<'p>) -> [Place<'p>; 2] {
        let kind = Kind::new(Base::DOUBLE, 0);
        [0, 1].map(|part| Place { cell: self.memory.part(number.cell, Key::Part(part)), kind })
    }

    pub(super) fn read_complex(&mut self, place: Place<'p>) -> Outcome<Value<'p>> {
        let [re, im] = self.parts(place);
        made(&[self.read(re)?, self.read(im)?])
    }

    pub(super) fn store_complex(
        &mut self,
        place: Place<'p>,
        value: Value<'p>,
    ) -> Outcome<Value<'p>> {
        let ((re, im), parts) = (split(value)?, self.parts(place));
        self.store(parts[0], Value::Real(re))?;
        self.store(parts[1], Value::Real(im))?;
        Ok(Value::Complex(re, im))
    }

    pub(super) fn complex_method(
        &mut self,
        place: Place<'p>,
        name: &str,
        given: &'p [Expr],
    ) -> Outcome<Option<Value<'p>>> {
        let part = self.parts(place)[usize::from(name == "imag")];
        match (name, given) {
            ("real" | "imag", []) => self.read(part).map(Some),
            ("real" | "imag", [value]) => {
                self.initialise(part, value).map(|()| Some(Value::whole(0)))
            }
            _ => Ok(None),
        }
    }
}

//! The functions of `math.h` and `complex.h` that take no branch.

use super::complex::{made, split};
use super::{Base, Kind, Machine, Outcome, Value};
use crate::syntax::Expr;

fn of_a_real(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name.strip_suffix(['f', 'l']).filter(|_| name != "ceil").unwrap_or(name) {
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "log" => f64::ln,
        "log2" => f64::log2,
        "log10" => f64::log10,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "round" => f64::round,
        _ => return None,
    })
}

impl<'p> Machine<'p> {
    pub(super) fn mathematics(
        &mut self,
        name: &str,
        given: &'p [Expr],
    ) -> Outcome<Option<Value<'p>>> {
        let turned = |size: f64, angle: f64| Value::Complex(size * angle.cos(), size * angle.sin());
        let is_type = self.program.alias(name, self.file).is_some_and(|alias| {
            Kind::of(alias, self.program, self.file) == Kind::new(Base::Complex, 0)
        });
        if is_type || ["complex", "CMPLX", "CMPLXF"].contains(&name) {
            return made(&self.values(given)?).map(Some);
        }
        let mut parts = |at: usize| {
            self.value(&given[at])
                .and_then(|value| Ok((split(value)?, matches!(value, Value::Complex(..)))))
        };
        Ok(Some(match (name, given.len(), of_a_real(name)) {
            (_, 1, Some(function)) => Value::Real(function(parts(0)?.0.0)),
            ("exp" | "expf" | "cexp" | "cexpf", 1, _) => match parts(0)? {
                ((re, im), true) => turned(re.exp(), im),
                ((re, _), false) => Value::Real(re.exp()),
            },
            ("polar", 2, _) => turned(parts(0)?.0.0, parts(1)?.0.0),
            ("atan2" | "atan2f", 2, _) => Value::Real(parts(0)?.0.0.atan2(parts(1)?.0.0)),
            ("conj" | "conjf", 1, _) => parts(0).map(|((re, im), _)| Value::Complex(re, -im))?,
            ("creal" | "crealf" | "real", 1, _) => Value::Real(parts(0)?.0.0),
            ("cimag" | "cimagf" | "imag", 1, _) => Value::Real(parts(0)?.0.1),
            _ => return Ok(None),
        }))
    }
}

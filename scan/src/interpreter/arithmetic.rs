//! The binary operators.

use std::cmp::Ordering;

use super::{Machine, Outcome, Pointer, Stop, Value, Whole, unknown};
use crate::syntax::{Expr, Operator};

/// `None` if `operator` is no comparison.
pub fn compared(operator: Operator, order: Option<Ordering>) -> Option<bool> {
    Some(match operator {
        Operator::Less => order.is_some_and(Ordering::is_lt),
        Operator::AtMost => order.is_some_and(Ordering::is_le),
        Operator::Greater => order.is_some_and(Ordering::is_gt),
        Operator::AtLeast => order.is_some_and(Ordering::is_ge),
        Operator::Equal => order.is_some_and(Ordering::is_eq),
        Operator::Unequal => !order.is_some_and(Ordering::is_eq),
        _ => return None,
    })
}

/// Both in the type in which C works on them.
#[inline(always)]
fn promoted(a: Whole, b: Whole) -> (Whole, Whole) {
    let bits = a.bits.max(b.bits).max(32);
    let is_signed = [a, b].iter().all(|one| one.is_signed || one.bits < bits);
    (a.cut(bits, is_signed), b.cut(bits, is_signed))
}

#[inline(always)]
pub fn order(a: Value, b: Value) -> Outcome<Option<Ordering>> {
    Ok(match (a, b) {
        (Value::Whole(a), Value::Whole(b))
            if a.is_bytes != b.is_bytes && a.value != 0 && b.value != 0 =>
        {
            return unknown("a count of bytes");
        }
        (Value::Whole(a), Value::Whole(b)) => {
            let (a, b) = promoted(a, b);
            Some(a.value.cmp(&b.value))
        }
        (Value::Pointer(a), Value::Pointer(b)) if a.array == b.array => {
            Some(a.offset.cmp(&b.offset))
        }
        (Value::Pointer(_), Value::Whole(_)) | (Value::Whole(_), Value::Pointer(_)) => None,
        _ => match (a.number(), b.number()) {
            (Some(a), Some(b)) => a.partial_cmp(&b),
            _ => return Err(not_numbers(a, b)),
        },
    })
}

fn not_numbers(a: Value, b: Value) -> Stop {
    let named = [a, b].into_iter().find_map(|one| match one.kind().base {
        super::Base::Named(name) => Some(format!("the type `{name}`")),
        _ => None,
    });
    Stop::Unknown(named.unwrap_or_else(|| "an operator on what is no number".into()))
}

impl<'p> Machine<'p> {
    /// `written` is the whole expression.
    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        written: &Expr,
        operator: Operator,
        a: Value<'p>,
        b: Value<'p>,
    ) -> Outcome<Value<'p>> {
        self.binary_in_line(written, operator, a, b)
    }

    #[inline(always)]
    pub(super) fn binary_in_line(
        &mut self,
        written: &Expr,
        operator: Operator,
        a: Value<'p>,
        b: Value<'p>,
    ) -> Outcome<Value<'p>> {
        if matches!((a, b), (Value::Any, _) | (_, Value::Any)) {
            return self.anything(|| "a value whose type is unknown".into());
        } else if compared(operator, None).is_some() {
            let holds = compared(operator, order(a, b)?) == Some(true);
            let is_ignored = matches!(operator, Operator::Equal | Operator::Unequal)
                && self.ignores_zeros
                && b.number() == Some(0.0);
            if !is_ignored {
                self.cover(written, &[a, b], usize::from(holds), 2);
            }
            return Ok(Value::whole(holds));
        }
        let moved = |pointer: Pointer<'p>, by: i128| {
            let offset = pointer.offset.wrapping_add(by as i64);
            Ok(Value::Pointer(Pointer { offset, ..pointer }))
        };
        match (operator, a, b) {
            (_, Value::Whole(a), Value::Whole(b)) => self.on_wholes(written, operator, a, b),
            (_, Value::Complex(..), _) | (_, _, Value::Complex(..)) => {
                super::complex::binary(operator, a, b)
            }
            (Operator::Add, Value::Pointer(pointer), Value::Whole(by))
            | (Operator::Add, Value::Whole(by), Value::Pointer(pointer))
                if !by.is_bytes =>
            {
                moved(pointer, by.value)
            }
            (Operator::Subtract, Value::Pointer(pointer), Value::Whole(by)) if !by.is_bytes => {
                moved(pointer, -by.value)
            }
            (Operator::Subtract, Value::Pointer(a), Value::Pointer(b)) if a.array == b.array => {
                Ok(Value::Whole(Whole::new(a.offset.wrapping_sub(b.offset).into()).cut(64, true)))
            }
            _ => {
                let value = match (operator, a.number().zip(b.number())) {
                    (Operator::Add, Some((a, b))) => a + b,
                    (Operator::Subtract, Some((a, b))) => a - b,
                    (Operator::Multiply, Some((a, b))) => a * b,
                    (Operator::Divide, Some((a, b))) => a / b,
                    _ => return Err(not_numbers(a, b)),
                };
                if value.is_finite() {
                    self.largest = self.largest.max(value.abs());
                }
                Ok(Value::Real(value))
            }
        }
    }

    #[inline(always)]
    fn on_wholes(
        &mut self,
        written: &Expr,
        operator: Operator,
        a: Whole,
        b: Whole,
    ) -> Outcome<Value<'p>> {
        let is_shift = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let (a, b) = if is_shift { (promoted(a, a).0, b) } else { promoted(a, b) };
        let value = match operator {
            Operator::Add => Some(a.value + b.value),
            Operator::Subtract => Some(a.value - b.value),
            Operator::Multiply => Some(a.value.wrapping_mul(b.value)),
            Operator::Divide => a.value.checked_div(b.value),
            Operator::Remainder => a.value.checked_rem(b.value),
            _ if is_shift && !(0..64).contains(&b.value) => None,
            Operator::ShiftLeft => Some(a.value << b.value),
            Operator::ShiftRight => Some(a.value >> b.value),
            Operator::And => Some(a.value & b.value),
            Operator::Or => Some(a.value | b.value),
            _ => Some(a.value ^ b.value),
        };
        let value = value.ok_or(Stop::Invalid)?;
        // An index that wraps at a large number is a test in disguise.
        if matches!(operator, Operator::Remainder | Operator::And) && b.is_threshold {
            self.cover(written, &[Value::Whole(b)], usize::from(value == a.value), 1);
        }
        let is_bytes = if operator == Operator::Divide {
            a.is_bytes != b.is_bytes
        } else {
            a.is_bytes || b.is_bytes
        };
        let whole = Whole { value, is_threshold: a.is_threshold || b.is_threshold, is_bytes, ..a };
        Ok(Value::Whole(whole.cut(a.bits, a.is_signed)))
    }
}

//! Evaluates constant expressions by Verilog's rules for width and sign.
//!
//! An expression's shape is found from the leaves up, and is then pushed down to the operands
//! that depend on their context. So `4'd15 + 4'd1` is 0, and `4'd15 + 1` is 16.

use std::cmp::Ordering;

use num_bigint::BigInt;
use olympus_ir::Diagnostic;

use super::expression::{Expression, Form, not_constant};
use super::lex::{Kind, Token};
use super::scope::{Evaluated, Scope};
use super::value::{self, MAX_BITS, Shape, Value};

/// How a binary operator shapes its result.
enum Operator {
    /// Both operands take the result's shape.
    Arithmetic,
    /// Only the left one does.
    Shift,
    /// The result is one bit.
    Test,
}

impl Operator {
    fn of(token: &Token) -> Self {
        match token.text() {
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" => Self::Arithmetic,
            "<<" | ">>" | "<<<" | ">>>" | "**" => Self::Shift,
            _ => Self::Test,
        }
    }
}

impl<'t> Scope<'_, 't> {
    pub fn evaluate(&self, expression: &Expression<'t>) -> Evaluated {
        self.within(expression, self.shape(expression)?)
    }

    /// What a variable of shape `target` holds once `expression` is assigned to it.
    pub fn assigned(&self, expression: &Expression<'t>, target: Shape) -> Evaluated {
        let own = self.shape(expression)?;
        let value = self.within(expression, Shape { width: own.width.max(target.width), ..own })?;
        Ok(Value::new(value.number, target))
    }

    pub fn compare(&self, a: &Expression<'t>, b: &Expression<'t>) -> Result<Ordering, Diagnostic> {
        let shape = self.shape(a)?.join(self.shape(b)?);
        Ok(self.within(a, shape)?.number.cmp(&self.within(b, shape)?.number))
    }

    pub fn shape(&self, expression: &Expression<'t>) -> Result<Shape, Diagnostic> {
        let Expression { token, form } = expression;
        self.step(token, || match form {
            Form::Unary(operand) if matches!(token.text(), "+" | "-" | "~") => self.shape(operand),
            Form::Unary(_) => Ok(Shape::BIT),
            Form::Binary(operands) => match Operator::of(token) {
                Operator::Arithmetic => {
                    Ok(self.shape(&operands[0])?.join(self.shape(&operands[1])?))
                }
                Operator::Shift => self.shape(&operands[0]),
                Operator::Test => Ok(Shape::BIT),
            },
            Form::Conditional(parts) => Ok(self.shape(&parts[1])?.join(self.shape(&parts[2])?)),
            Form::Call(path, _) if path.name.kind != Kind::System => self.result_shape(*path),
            _ => Ok(self.standalone(expression)?.shape),
        })
    }

    /// The value of `expression` as part of one of `shape`.
    fn within(&self, expression: &Expression<'t>, shape: Shape) -> Evaluated {
        let Expression { token, form } = expression;
        self.step(token, || match form {
            Form::Unary(operand) => Ok(Value::new(self.unary(token, operand, shape)?, shape)),
            Form::Binary(operands) => Ok(Value::new(self.binary(token, operands, shape)?, shape)),
            Form::Conditional(parts) => {
                self.within(&parts[if self.evaluate(&parts[0])?.is_true() { 1 } else { 2 }], shape)
            }
            Form::Literal(_) if token.is("'1") => Ok(Value::new(-1, shape)),
            _ => Ok(self.standalone(expression)?.extended(shape)),
        })
    }

    /// The value of an expression that its context has no effect on.
    fn standalone(&self, expression: &Expression<'t>) -> Evaluated {
        let Expression { token, form } = expression;
        match form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Name(path, []) => self.value_of(*path),
            Form::Name(path, selectors) => self.selected(*path, selectors),
            Form::Call(path, arguments) if path.name.kind == Kind::System => {
                self.builtin(token, arguments)
            }
            Form::Call(path, arguments) => self.call(*path, arguments),
            Form::Bits(operand) => Ok(Value::new(self.bits_of(operand, token)?, Shape::INTEGER)),
            Form::Cast(target, value) => self.cast(target, value, token),
            Form::Concatenation(parts) => {
                concatenate(token, parts.iter().map(|part| self.evaluate(part)))
            }
            Form::Replication(parts) => {
                let count = usize::try_from(self.evaluate(&parts[0])?.number).unwrap_or(0);
                concatenate(token, std::iter::repeat_n(self.evaluate(&parts[1]), count))
            }
            Form::Unary(_) | Form::Binary(_) | Form::Conditional(_) => self.evaluate(expression),
        }
    }

    fn builtin(&self, name: &Token, arguments: &[Expression<'t>]) -> Evaluated {
        let unknown = || not_constant(name, "this function is not known");
        let [argument] = arguments else { return Err(unknown()) };
        let value = self.evaluate(argument)?;
        Ok(match name.text() {
            "$clog2" => Value::new((value.bits() - 1_u8).max(BigInt::ZERO).bits(), Shape::INTEGER),
            "$signed" => Value::new(value.number, Shape::signed(value.shape.width)),
            "$unsigned" => Value::new(value.number, Shape::unsigned(value.shape.width)),
            _ => return Err(unknown()),
        })
    }

    fn unary(
        &self,
        operator: &Token,
        operand: &Expression<'t>,
        shape: Shape,
    ) -> Result<BigInt, Diagnostic> {
        Ok(match operator.text() {
            "+" => self.within(operand, shape)?.number,
            "-" => -self.within(operand, shape)?.number,
            "~" => !self.within(operand, shape)?.number,
            reduction => {
                let value = self.evaluate(operand)?;
                let ones = value.bits().magnitude().count_ones();
                BigInt::from(match reduction {
                    "!" => ones == 0,
                    "|" => ones > 0,
                    "&" => ones == u64::from(value.shape.width),
                    _ => ones % 2 == 1,
                })
            }
        })
    }

    fn binary(
        &self,
        operator: &Token,
        [left, right]: &[Expression<'t>; 2],
        shape: Shape,
    ) -> Result<BigInt, Diagnostic> {
        match Operator::of(operator) {
            Operator::Arithmetic => {
                arithmetic(operator, self.within(left, shape)?.number, self.within(right, shape)?)
            }
            Operator::Shift => shift(operator, self.within(left, shape)?, &self.evaluate(right)?),
            Operator::Test => self.test(operator, left, right).map(BigInt::from),
        }
    }

    fn test(
        &self,
        operator: &Token,
        left: &Expression<'t>,
        right: &Expression<'t>,
    ) -> Result<bool, Diagnostic> {
        Ok(match operator.text() {
            "&&" => self.evaluate(left)?.is_true() && self.evaluate(right)?.is_true(),
            "||" => self.evaluate(left)?.is_true() || self.evaluate(right)?.is_true(),
            "<" => self.compare(left, right)?.is_lt(),
            "<=" => self.compare(left, right)?.is_le(),
            ">" => self.compare(left, right)?.is_gt(),
            ">=" => self.compare(left, right)?.is_ge(),
            "==" | "===" => self.compare(left, right)?.is_eq(),
            _ => self.compare(left, right)?.is_ne(),
        })
    }
}

fn arithmetic(operator: &Token, left: BigInt, right: Value) -> Result<BigInt, Diagnostic> {
    Ok(match operator.text() {
        "/" | "%" if !right.is_true() => {
            return Err(not_constant(operator, "this divides by zero"));
        }
        "/" => left / right.number,
        "%" => left % right.number,
        "+" => left + right.number,
        "-" => left - right.number,
        "*" => left * right.number,
        "&" => left & right.number,
        "|" => left | right.number,
        _ => left ^ right.number,
    })
}

fn shift(operator: &Token, left: Value, right: &Value) -> Result<BigInt, Diagnostic> {
    let width = left.shape.width;
    let distance = u32::try_from(right.bits()).map_or(width, |distance| distance.min(width));
    Ok(match operator.text() {
        "<<" | "<<<" => left.number << distance,
        ">>" => left.bits() >> distance,
        ">>>" => left.number >> distance,
        _ => match u16::try_from(&right.number) {
            Ok(exponent) if left.number.bits() * u64::from(exponent) <= MAX_BITS.into() => {
                left.number.pow(exponent.into())
            }
            _ => return Err(not_constant(operator, "the exponent is negative or too large")),
        },
    })
}

fn concatenate(brace: &Token, parts: impl Iterator<Item = Evaluated>) -> Evaluated {
    let bad_width = || not_constant(brace, format!("this is not 1 to {MAX_BITS} bits wide"));
    let (mut number, mut width) = (BigInt::ZERO, 0);
    for part in parts {
        let part = part?;
        width = value::width(width + part.shape.width).ok_or_else(bad_width)?;
        number = (number << part.shape.width) | part.bits();
    }
    Ok(Value::new(number, Shape::unsigned(value::width(width).ok_or_else(bad_width)?)))
}

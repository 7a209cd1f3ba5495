//! Runs constant functions, such as the hand-made `clog2` of Verilog-2001 code.

use std::ops::ControlFlow;

use olympus_ir::Diagnostic;

use super::cursor::{Path, split};
use super::declaration::{Class, Declaration};
use super::expression::{self, Expression, Form, not_constant};
use super::lex::Token;
use super::scope::{Evaluated, Scope};
use super::statement::{Block, Statement};
use super::value::{Shape, Value};

/// Breaks when the function has returned.
pub type Flow = Result<ControlFlow<()>, Diagnostic>;
pub const GO_ON: Flow = Ok(ControlFlow::Continue(()));
/// The operators that may stand before `=`.
const COMPOUND: [&str; 12] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<<<", ">>>"];

impl<'t> Scope<'_, 't> {
    pub fn result_shape(&self, path: Path<'t>) -> Result<Shape, Diagnostic> {
        let (home, function) = self.function(path)?;
        home.variable_shape(&function.result)
    }

    pub fn call(&self, path: Path<'t>, arguments: &[Expression<'t>]) -> Evaluated {
        let (home, function) = self.function(path)?;
        let scope = home.inner(&function.body);
        let result = function.result.name;
        scope.define(result, Ok(Value::new(0, self.result_shape(path)?)));
        let declarations = function.body.declarations.iter();
        let inputs: Vec<_> = declarations.filter(|d| matches!(d.class, Class::Port(_))).collect();
        if inputs.len() != arguments.len() {
            return Err(not_constant(path.name, format!("this takes {} arguments", inputs.len())));
        }
        for (input, argument) in inputs.into_iter().zip(arguments) {
            scope.define(input.name, Ok(self.assigned(argument, scope.variable_shape(input)?)?));
        }
        Frame { scope: &scope, result }
            .block(&function.body)
            .and_then(|_| scope.value_of(result.into()))
    }

    /// Runs `visit` for each turn of a loop with `header`.
    pub fn each_turn(
        &self,
        keyword: &'t Token,
        header: &'t [Token],
        mut visit: impl FnMut(&Scope<'_, 't>) -> Flow,
    ) -> Flow {
        let (start, test, step): (&[Token], _, &[Token]) = match split(header, ";")[..] {
            [test] if keyword.is("while") => (&[], test, &[]),
            [start, test, step] => (start, test, step),
            _ => return Err(not_constant(keyword, "this loop is not supported")),
        };
        self.update(start)?;
        while self.constant(test, keyword)?.is_true() {
            if visit(self)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.update(step)?;
        }
        GO_ON
    }

    fn update(&self, statement: &'t [Token]) -> Result<(), Diagnostic> {
        match statement {
            [] => Ok(()),
            [name, equals, value @ ..] if equals.is("=") => self.set(name, value),
            [kind, name, _, value @ ..] if Class::of(kind) == Some(Class::Variable) => {
                self.define(name, Ok(Value::new(0, Shape::INTEGER)));
                self.set(name, value)
            }
            [name, operator] | [operator, name] if operator.is("++") || operator.is("--") => {
                let Value { number, shape } = self.value_of(name.into())?;
                let change = if operator.is("++") { 1 } else { -1 };
                self.assign(name, Value::new(number + change, shape));
                Ok(())
            }
            [name, token, equals, value @ ..]
                if equals.is("=") && COMPOUND.contains(&token.text()) =>
            {
                let operands =
                    [expression::parse(&statement[..1], name)?, expression::parse(value, name)?];
                self.store(name, &Expression { token, form: Form::Binary(operands.into()) })
            }
            [first, ..] => Err(not_constant(first, "this statement is not supported")),
        }
    }

    fn set(&self, name: &'t Token, value: &'t [Token]) -> Result<(), Diagnostic> {
        self.store(name, &expression::parse(value, name)?)
    }

    fn store(&self, name: &'t Token, value: &Expression<'t>) -> Result<(), Diagnostic> {
        self.assign(name, self.assigned(value, self.value_of(name.into())?.shape)?);
        Ok(())
    }

    fn variable_shape(&self, variable: &Declaration<'t>) -> Result<Shape, Diagnostic> {
        Ok(self.declared_shape(variable)?.unwrap_or(Shape::BIT))
    }
}

/// A scope inside a running function.
struct Frame<'f, 't> {
    scope: &'f Scope<'f, 't>,
    /// The function's name, which holds its result.
    result: &'t Token,
}

impl<'t> Frame<'_, 't> {
    /// Runs `block` in this scope.
    fn block(&self, block: &Block<'t>) -> Flow {
        for variable in block.declarations.iter().filter(|d| d.class == Class::Variable) {
            let zero = Value::new(0, self.scope.variable_shape(variable)?);
            self.scope.define(variable.name, Ok(zero));
            if let Some(value) = variable.value {
                self.scope.set(variable.name, value)?;
            }
        }
        for statement in &block.statements {
            if self.statement(statement)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    }

    fn nested(&self, block: &Block<'t>) -> Flow {
        let frame = Frame { scope: &self.scope.inner(block), result: self.result };
        self.scope.step(self.result, || frame.block(block))
    }

    fn statement(&self, statement: &Statement<'t>) -> Flow {
        match statement {
            Statement::Block(block) => self.nested(block),
            Statement::Choice { subject, branches } => {
                for branch in branches {
                    if self.scope.takes(*subject, branch)? {
                        return self.nested(&branch.body);
                    }
                }
                GO_ON
            }
            Statement::Loop { keyword, header, body } => {
                self.scope.each_turn(keyword, header, |_| self.nested(body))
            }
            Statement::Simple([keyword, value @ ..]) if keyword.is("return") => {
                self.scope.set(self.result, value).map(ControlFlow::Break)
            }
            Statement::Simple(tokens) => self.scope.update(tokens).map(ControlFlow::Continue),
            Statement::Instance(_) | Statement::Load { .. } => {
                Err(not_constant(self.result, "this function is not constant"))
            }
        }
    }
}

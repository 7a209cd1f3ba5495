//! CFDlang. Every operator groups to the right, so a chain for which that matters is refused.

use std::collections::BTreeMap;

use olympus_ir::{Diagnostic, Span};

use super::contraction::{Group, Value};
use super::spelled;
use super::tokens::{Token, Tokens};
use super::variables::{MOST_AXES, Variable, Variables};
use crate::program::{Access, Operator, Role};

type Parse<T> = Result<T, Diagnostic>;

struct Parser<'p, 'a> {
    tokens: &'p mut Tokens<'a>,
    variables: &'p mut Variables,
    types: BTreeMap<&'a str, Vec<u64>>,
    /// The variable that the statement assigns.
    target: &'a str,
}

/// An expression, with the operator that joins it at the level that was asked for.
struct Chain {
    value: Value,
    /// With the ranks of its two operands.
    joint: Option<(char, [usize; 2])>,
}

pub fn parse(tokens: &mut Tokens, variables: &mut Variables) -> Parse<()> {
    let mut parser = Parser { tokens, variables, types: BTreeMap::new(), target: "" };
    while parser.declaration()? {}
    parser.variables.infers_roles = !parser.variables.has_roles();
    parser.elements()?;
    while parser.tokens.peek() != Token::End {
        parser.statement()?;
    }
    Ok(())
}

impl Parser<'_, '_> {
    /// Whether there was one.
    fn declaration(&mut self) -> Parse<bool> {
        let is_type = self.tokens.take(Token::Name("type"));
        if !is_type && !self.tokens.take(Token::Name("var")) {
            return Ok(false);
        }
        let (mut is_input, mut is_output) = (false, false);
        while let Token::Name(mark @ ("input" | "output")) = self.tokens.peek() {
            *(if mark == "input" { &mut is_input } else { &mut is_output }) = true;
            self.tokens.skip();
        }
        let (name, span) = self.tokens.name()?;
        self.tokens.expect(':')?;
        let shape = self.shape()?;
        if self.types.contains_key(name) || is_type && self.variables.find(name).is_some() {
            let error = Diagnostic::error("duplicate-name", format!("`{name}` is declared twice"));
            return Err(error.at(&span, "again here"));
        } else if is_type {
            self.types.insert(name, shape);
        } else {
            self.variables.declare(name, Variable { shape, is_input, is_output, span })?;
        }
        Ok(true)
    }

    fn shape(&mut self) -> Parse<Vec<u64>> {
        if !self.tokens.take_symbol('[') {
            let (name, span) = self.tokens.name()?;
            return self.types.get(name).cloned().ok_or_else(|| {
                Diagnostic::error("unknown-type", format!("there is no type `{name}`"))
                    .at(&span, "")
                    .help(format!("write a shape such as `[4 4]`, or `type {name} : [4 4]` above"))
            });
        }
        let mut shape = Vec::new();
        while !self.tokens.take_symbol(']') {
            shape.push(match self.tokens.peek() {
                Token::Number(_) => self.tokens.whole()?,
                Token::Name(_) => {
                    let (name, span) = self.tokens.name()?;
                    self.variables.size(name, &span)?
                }
                _ => {
                    let help =
                        "spaces separate the sizes; each is a number, or a name from `parameters`";
                    return Err(self.tokens.expected("a size or `]`").help(help));
                }
            });
        }
        Ok(shape)
    }

    /// `elem [u v] N first`. Each of its elements is a job, so their number and place do not matter.
    fn elements(&mut self) -> Parse<()> {
        if !self.tokens.take(Token::Name("elem")) {
            return Ok(());
        }
        self.tokens.expect('[')?;
        let mut names = Vec::new();
        while !self.tokens.take_symbol(']') {
            let (name, span) = self.tokens.name()?;
            self.variables.declared(name, &span)?;
            names.push(name);
        }
        self.tokens.whole()?;
        if !self.tokens.take(Token::Name("first")) && !self.tokens.take(Token::Name("last")) {
            return Err(self.tokens.expected("`first` or `last`"));
        }
        self.variables.share_all_but(&names);
        Ok(())
    }

    fn statement(&mut self) -> Parse<()> {
        if let Token::Name("var" | "type" | "elem") = self.tokens.peek() {
            let error = self.tokens.expected("a statement");
            return Err(error.help("the declarations come first, then `elem`, then the statements"));
        }
        let (name, start) = self.tokens.name()?;
        let shape = self.variables.declared(name, &start)?.shape.clone();
        self.tokens.expect('=')?;
        self.target = name;
        let value = self.expression()?.value;
        if let Token::Symbol(_) | Token::Number(_) = self.tokens.peek() {
            return Err(self.tokens.expected("an operator or the next statement"));
        } else if value.shape != shape {
            return Err(Diagnostic::error("shape-mismatch", format!("this does not fit `{name}`"))
                .at(&value.span, spelled(&value.shape))
                .at(&start, spelled(&shape)));
        }
        let span = self.tokens.since(&start);
        let array = self.variables.program.add(name, &shape, Role::Temporary, &start);
        let step = value.into_step(Access::plain(array, 0..shape.len()), span)?;
        self.variables.program.steps.push(step);
        self.variables.assign(name, array);
        Ok(())
    }

    /// Takes the next token if it is among `symbols`.
    fn operator(&mut self, symbols: &str) -> Option<(char, Span)> {
        let (Token::Symbol(symbol), span) = (self.tokens.peek(), self.tokens.here()) else {
            return None;
        };
        (symbols.contains(symbol) && self.tokens.take_symbol(symbol)).then_some((symbol, span))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.tokens.deepen()?;
        let result = parse(self);
        self.tokens.depth -= 1;
        result
    }

    fn expression(&mut self) -> Parse<Chain> {
        let left = self.term()?.value;
        let Some((symbol, _)) = self.operator("+-") else {
            return Ok(Chain { value: left, joint: None });
        };
        let right = self.nested(Self::expression)?;
        if symbol == '-' && right.joint.is_some() {
            return Err(regrouped(symbol, &right.value.span));
        }
        let operator = if symbol == '+' { Operator::Add } else { Operator::Subtract };
        let joint = Some((symbol, [left.shape.len(), right.value.shape.len()]));
        Ok(Chain { value: left.by_element(operator, right.value)?, joint })
    }

    fn term(&mut self) -> Parse<Chain> {
        let left = self.factor()?;
        let Some((symbol, _)) = self.operator("*/.") else {
            return Ok(Chain { value: left, joint: None });
        };
        let rank = left.shape.len();
        if symbol == '.' && self.is_at_groups() {
            let (groups, span) = self.groups("*/.#^")?;
            return Ok(Chain { value: left.contract(&groups, &span)?, joint: Some(('.', [0; 2])) });
        }
        let right = self.nested(Self::term)?;
        // Contracting first is CFDlang's usual way to write `D * (S . u)`.
        let is_harmless = matches!(
            (symbol, right.joint),
            (_, None)
                | ('*', _)
                | ('/', Some(('.', _)))
                | ('.', Some(('.', [(2..), _]) | ('*', [0, _]) | ('/', [_, 0])))
        );
        if !is_harmless {
            return Err(regrouped(symbol, &right.value.span));
        }
        let joint = Some((symbol, [rank, right.value.shape.len()]));
        let value = match symbol {
            '*' => left.by_element(Operator::Multiply, right.value)?,
            '/' => left.by_element(Operator::Divide, right.value)?,
            _ => left.inner(right.value)?,
        };
        Ok(Chain { value, joint })
    }

    fn factor(&mut self) -> Parse<Value> {
        let left = self.atom()?;
        match self.operator("#^") {
            None => Ok(left),
            Some(('#', _)) => left.outer(self.nested(Self::factor)?),
            Some(_) if self.is_at_groups() => {
                let (pairs, span) = self.groups("#^")?;
                left.transpose(&pairs, &span)
            }
            Some(_) => Err(self.tokens.expected("pairs of axes, such as `[[0 1]]`")),
        }
    }

    fn is_at_groups(&self) -> bool {
        let ahead = [0, 1, 2].map(|count| self.tokens.ahead(count));
        matches!(ahead, [Token::Symbol('['), Token::Symbol('['), Token::Number(_)])
    }

    /// Lists of axes. Any of the operators `binding` after them would take them for its operand.
    fn groups(&mut self, binding: &str) -> Parse<(Vec<Group>, Span)> {
        let (start, mut groups) = (self.tokens.here(), Vec::new());
        self.tokens.expect('[')?;
        while !self.tokens.take_symbol(']') {
            let (first, mut axes) = (self.tokens.here(), Vec::new());
            self.tokens.expect('[')?;
            while !self.tokens.take_symbol(']') {
                axes.push(self.tokens.whole()? as usize);
            }
            groups.push(Group { axes, span: self.tokens.since(&first) });
        }
        let span = self.tokens.since(&start);
        match self.operator(binding) {
            None => Ok((groups, span)),
            Some((symbol, place)) => {
                let message = format!("CFDlang would apply this `{symbol}` to the list of axes");
                Err(Diagnostic::error("needs-parentheses", message)
                    .at(&place, "")
                    .help("put what comes before it in parentheses"))
            }
        }
    }

    fn atom(&mut self) -> Parse<Value> {
        let start = self.tokens.here();
        if let Token::Number(_) = self.tokens.peek() {
            Ok(Value::number(self.tokens.real()?, start))
        } else if let Token::Name(name) = self.tokens.peek() {
            self.tokens.skip();
            let array = self.variables.read(name, &start)?;
            Ok(Value::array(array, &self.variables.program.arrays[array].shape, start))
        } else if self.tokens.take_symbol('(') {
            let mut value = self.nested(Self::expression)?.value;
            self.tokens.expect(')')?;
            value.span = self.tokens.since(&start);
            Ok(value)
        } else if self.tokens.take_symbol('[') {
            self.stack(&start)
        } else {
            let help = "CFDlang has no commas, and no minus before a single value";
            Err(self.tokens.expected("a name, a number, `(` or `[`").help(help))
        }
    }

    fn stack(&mut self, start: &Span) -> Parse<Value> {
        let mut rows = vec![self.nested(Self::expression)?.value];
        while !self.tokens.take_symbol(']') {
            rows.push(self.nested(Self::expression)?.value);
        }
        let (span, rank) = (self.tokens.since(start), rows[0].shape.len());
        if let Some(odd) = rows.iter().find(|row| row.shape != rows[0].shape) {
            return Err(Diagnostic::error("shape-mismatch", "the rows of a stack differ in shape")
                .at(&odd.span, spelled(&odd.shape))
                .at(&rows[0].span, spelled(&rows[0].shape)));
        } else if rank >= MOST_AXES {
            let message = format!("this has over {MOST_AXES} axes");
            return Err(Diagnostic::error("too-large", message).at(&span, ""));
        }
        let shape = [&[rows.len() as u64], &rows[0].shape[..]].concat();
        let program = &mut self.variables.program;
        let array = program.add(self.target, &shape, Role::Temporary, &span);
        for (row, value) in (0..).zip(rows) {
            let span = value.span.clone();
            program.steps.push(value.into_step(Access::row(array, row, rank), span)?);
        }
        Ok(Value::array(array, &shape, span))
    }
}

fn regrouped(symbol: char, operand: &Span) -> Diagnostic {
    Diagnostic::error("needs-parentheses", "CFDlang groups this chain to the right")
        .at(operand, format!("all of this would be the right side of the `{symbol}`"))
        .help("add parentheses, around this or around the first two operands")
}

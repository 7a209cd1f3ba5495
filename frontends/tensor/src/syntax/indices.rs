//! The statements of index notation, such as `y[i] = sum(k, A[i, k] * x[k])`.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::{Diagnostic, Span};

use super::declarations::{added, bracketed, declaration, size};
use super::extents::{Index, Use, settle};
use super::spelled;
use super::tokens::{Token, Tokens};
use super::variables::{Variable, Variables};
use crate::optimise::MOST_INDICES;
use crate::program::{Access, Axis, Boundary, Expr, Operator, Role, Step};

type Parse<T> = Result<T, Diagnostic>;

/// For each variable that is being assigned row by row, its array and the rows so far.
type Stacks<'a> = BTreeMap<&'a str, (usize, BTreeSet<u64>)>;

struct Statement<'p, 'a> {
    tokens: &'p mut Tokens<'a>,
    variables: &'p mut Variables,
    boundary: Option<Boundary>,
    indices: Vec<Index>,
    /// The indices that can be named here.
    scope: Vec<(&'a str, usize)>,
}

pub fn parse(tokens: &mut Tokens, variables: &mut Variables) -> Parse<()> {
    let (mut boundary, mut stacks) = (None, Stacks::new());
    while tokens.peek() != Token::End {
        if !declaration(tokens, variables, &mut boundary)? {
            let (indices, scope) = (Vec::new(), Vec::new());
            Statement { tokens, variables, boundary, indices, scope }.read(&mut stacks)?;
        }
    }
    let Some((name, (array, rows))) = stacks.pop_first() else { return Ok(()) };
    let missing = (0..).find(|row| !rows.contains(row)).unwrap_or_default();
    Err(Diagnostic::error("no-value", format!("row {missing} of `{name}` never gets a value"))
        .at(&variables.program.arrays[array].span, ""))
}

fn wrong_rank(name: &str, shape: &[u64], given: usize, span: &Span) -> Diagnostic {
    let message = format!("`{name}` has {} axes, and this gives {given}", shape.len());
    Diagnostic::error("shape-mismatch", message).at(span, format!("`{name}` is {}", spelled(shape)))
}

impl<'a> Statement<'_, 'a> {
    fn read(mut self, stacks: &mut Stacks<'a>) -> Parse<()> {
        let (name, start) = self.tokens.name()?;
        let row = self.target(name, &start)?;
        let (kept, place) = (self.indices.len(), self.tokens.since(&start));
        self.tokens.expect('=')?;
        self.tokens.depth = 0;
        let body = self.expression()?;
        if let Token::Symbol(_) | Token::Number(_) = self.tokens.peek() {
            return Err(self.tokens.expected("an operator or the next statement"));
        }
        let (extents, span) = (settle(&self.indices, self.boundary)?, self.tokens.since(&start));
        if self.variables.find(name).is_none() {
            let (shape, span) = (extents[..kept].to_vec(), start.clone());
            let variable = Variable { shape, is_input: false, is_output: false, span };
            self.variables.declare(name, variable)?;
        }
        let shape = self.variables.declared(name, &start)?.shape.clone();
        let program = &mut self.variables.program;
        let body = body.with_reads(|mut access| {
            for (axis, &size) in access.axes.iter_mut().zip(&program.arrays[access.array].shape) {
                let ends = axis.index.map(|index| [0, extents[index] - 1]);
                let leaves = ends.iter().flatten().any(|&end| axis.position(end, size).is_none());
                axis.boundary = self.boundary.filter(|_| leaves);
            }
            Expr::Read(access)
        });
        let mut new_array = || program.add(name, &shape, Role::Temporary, &place);
        let (target, is_whole) = match row {
            None => (Access::plain(new_array(), 0..kept), true),
            Some(row) => {
                let (array, rows) = stacks.entry(name).or_insert_with(|| (new_array(), [].into()));
                if row >= shape[0] || !rows.insert(row) {
                    let message = format!("`{name}` has no row {row} that is still to be assigned");
                    return Err(Diagnostic::error("bad-index", message).at(&place, spelled(&shape)));
                }
                (Access::row(*array, row, kept), rows.len() as u64 == shape[0])
            }
        };
        if is_whole {
            stacks.remove(name);
            self.variables.assign(name, target.array);
        }
        self.variables.program.steps.push(Step { target, extents, body, span });
        Ok(())
    }

    /// Reads the indices on the left, and gives the row if they start with a number.
    fn target(&mut self, name: &str, start: &Span) -> Parse<Option<u64>> {
        let (mut row, mut is_first) = (None, true);
        let names = bracketed(self.tokens, |tokens| {
            if std::mem::take(&mut is_first) && matches!(tokens.peek(), Token::Number(_)) {
                row = Some(tokens.whole()?);
                return Ok(None);
            }
            tokens.name().map(Some)
        })?;
        let (span, rank) = (self.tokens.since(start), names.len());
        let shape = match row {
            Some(_) => Some(self.variables.declared(name, start)?.shape.clone()),
            None => self.variables.find(name).map(|variable| variable.shape.clone()),
        };
        if let Some(shape) = shape.as_ref().filter(|shape| shape.len() != rank) {
            return Err(wrong_rank(name, shape, rank, &span));
        }
        for (axis, index) in names.into_iter().enumerate() {
            let Some((index, place)) = index else { continue };
            let number = self.bind(index, place)?;
            self.indices[number].declared =
                shape.as_ref().map(|shape| Use::new(name, shape, axis, 0, &span));
        }
        Ok(row)
    }

    fn bind(&mut self, name: &'a str, span: Span) -> Parse<usize> {
        if self.scope.iter().any(|(own, _)| *own == name) {
            let error = Diagnostic::error("bad-index", format!("`{name}` is an index already"));
            return Err(error.at(&span, "").help("choose another name"));
        } else if self.indices.len() == MOST_INDICES {
            let message = format!("this statement has over {MOST_INDICES} indices");
            return Err(Diagnostic::error("too-large", message).at(&span, "").help("split it"));
        }
        self.scope.push((name, self.indices.len()));
        self.indices.push(Index { name: name.into(), span, declared: None, reads: Vec::new() });
        Ok(self.indices.len() - 1)
    }

    fn expression(&mut self) -> Parse<Expr> {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], Self::term)
    }

    fn term(&mut self) -> Parse<Expr> {
        self.chain([('*', Operator::Multiply), ('/', Operator::Divide)], Self::atom)
    }

    /// Groups to the left.
    fn chain(
        &mut self,
        operators: [(char, Operator); 2],
        operand: fn(&mut Self) -> Parse<Expr>,
    ) -> Parse<Expr> {
        let (depth, mut left) = (self.tokens.depth, operand(self)?);
        while let Some((_, operator)) =
            operators.iter().find(|(own, _)| self.tokens.take_symbol(*own))
        {
            self.tokens.deepen()?;
            left = Expr::binary(*operator, left, operand(self)?);
        }
        self.tokens.depth = depth;
        Ok(left)
    }

    fn atom(&mut self) -> Parse<Expr> {
        let (token, is_call) = (self.tokens.peek(), self.tokens.ahead(1) == Token::Symbol('('));
        match token {
            Token::Number(_) => self.tokens.real().map(Expr::number),
            Token::Name("sum") if is_call => self.sum(),
            Token::Name(name) if is_call => {
                let error = Diagnostic::error("syntax", format!("there is no function `{name}`"));
                Err(error.at(&self.tokens.here(), "").help("only `sum`; an element is `x[i]`"))
            }
            Token::Name(_) => self.element(),
            Token::Symbol(symbol @ ('-' | '(')) => {
                self.tokens.deepen()?;
                self.tokens.skip();
                if symbol == '-' {
                    return Ok(Expr::Negate(self.atom()?.into()));
                }
                let inner = self.expression()?;
                self.tokens.expect(')').map(|()| inner)
            }
            _ => Err(self.tokens.expected("a name, a number or `(`")),
        }
    }

    fn sum(&mut self) -> Parse<Expr> {
        self.tokens.deepen()?;
        self.tokens.skip();
        self.tokens.skip();
        let (outside, mut indices) = (self.scope.len(), Vec::new());
        while let (Token::Name(_), Token::Symbol(',')) = (self.tokens.peek(), self.tokens.ahead(1))
        {
            let (name, span) = self.tokens.name()?;
            indices.push(self.bind(name, span)?);
            self.tokens.skip();
        }
        if indices.is_empty() {
            let error = self.tokens.expected("the indices to sum over");
            return Err(error.help("write it like `sum(k, A[i, k] * x[k])`"));
        }
        let term = self.expression()?;
        self.tokens.expect(')')?;
        self.scope.truncate(outside);
        Ok(Expr::Sum(indices, term.into()))
    }

    fn element(&mut self) -> Parse<Expr> {
        let (name, start) = self.tokens.name()?;
        if self.variables.find(name).is_none() && self.variables.has_size(name) {
            return Ok(Expr::number(self.variables.size(name, &start)? as f64));
        }
        let array = self.variables.read(name, &start)?;
        let Self { tokens, variables, scope, .. } = self;
        let axes = bracketed(tokens, |tokens| axis(tokens, variables, scope))?;
        let (shape, span) = (&variables.program.arrays[array].shape, tokens.since(&start));
        if axes.len() != shape.len() {
            return Err(wrong_rank(name, shape, axes.len(), &span));
        }
        for (place, axis) in axes.iter().enumerate() {
            if let Some(index) = axis.index {
                self.indices[index].reads.push(Use::new(name, shape, place, axis.offset, &span));
            } else if axis.position(0, shape[place]).is_none() {
                let message = format!("`{name}` has no position {} on axis {place}", axis.offset);
                return Err(Diagnostic::error("bad-index", message).at(&span, spelled(shape)));
            }
        }
        Ok(Expr::Read(Access { array, axes }))
    }
}

fn axis(tokens: &mut Tokens, variables: &mut Variables, scope: &[(&str, usize)]) -> Parse<Axis> {
    let find = |token| scope.iter().find(|(name, _)| Token::Name(name) == token);
    let mut rest = (1..).map(|count| tokens.ahead(count));
    let rest =
        rest.by_ref().take_while(|own| !matches!(own, Token::Symbol(',' | ']') | Token::End));
    if { rest }.any(|token| find(token).is_some()) {
        return Err(Diagnostic::error(
            "bad-index",
            "a position is one index, plus or minus a size",
        )
        .at(&tokens.here(), "")
        .help("write it like `i`, `i + 1` or `N - 1`"));
    }
    match (tokens.peek(), find(tokens.peek())) {
        (_, Some(&(_, index))) => {
            tokens.skip();
            Ok(Axis { index: Some(index), offset: added(tokens, variables)?, boundary: None })
        }
        (Token::Name(name), None) if !variables.has_size(name) => {
            Err(Diagnostic::error("bad-index", format!("`{name}` is no index here"))
                .at(&tokens.here(), "")
                .help(format!("put it on the left of the `=`, or write `sum({name}, ...)`")))
        }
        _ => size(tokens, variables).map(Axis::fixed),
    }
}

//! Parses constant expressions.

use olympus_ir::Diagnostic;

use super::cursor::{Cursor, Path, split};
use super::lex::{Kind, Token};
use super::limit_error;
use super::value::{self, Value};

/// Bounds the height of the tree, and so the recursion of all that walks it.
const MAX_HEIGHT: usize = 100;

/// Binary operators, the loosest first. All group from the left.
const PRECEDENCE: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!=", "===", "!=="],
    &["<", "<=", ">", ">="],
    &["<<", ">>", "<<<", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];

pub struct Expression<'t> {
    /// The operator, name or literal.
    pub token: &'t Token,
    pub form: Form<'t>,
}

pub enum Form<'t> {
    Literal(Value),
    /// With the members and indices that follow it.
    Name(Path<'t>, &'t [Token]),
    Call(Path<'t>, Vec<Expression<'t>>),
    /// `$bits` of an expression or a type.
    Bits(&'t [Token]),
    /// The type or the width before `'`, and the value.
    Cast(&'t [Token], Box<Expression<'t>>),
    Unary(Box<Expression<'t>>),
    Binary(Box<[Expression<'t>; 2]>),
    Conditional(Box<[Expression<'t>; 3]>),
    Concatenation(Vec<Expression<'t>>),
    /// The count, and what is repeated.
    Replication(Box<[Expression<'t>; 2]>),
}

/// Says that the value at `token` cannot be worked out.
pub fn not_constant(token: &Token, why: impl Into<String>) -> Diagnostic {
    Diagnostic::error("not-constant", "cannot work out this value")
        .at(&token.span, why)
        .help("write it with numbers, parameters, constant functions, `$clog2` and `$bits`")
}

/// Parses all of `tokens`, which belong to `owner`.
pub fn parse<'t>(tokens: &'t [Token], owner: &'t Token) -> Result<Expression<'t>, Diagnostic> {
    Parser { cursor: Cursor::new(tokens), last: owner }.whole(0)
}

struct Parser<'t> {
    cursor: Cursor<'t>,
    /// Where to point when the tokens run out.
    last: &'t Token,
}

type Parsed<'t> = Result<Expression<'t>, Diagnostic>;

impl<'t> Parser<'t> {
    fn whole(mut self, height: usize) -> Parsed<'t> {
        let expression = self.conditional(height)?;
        match self.cursor.peek() {
            Some(extra) => Err(not_constant(extra, "this form is not supported")),
            None => Ok(expression),
        }
    }

    fn inner(&self, tokens: &'t [Token], height: usize) -> Parsed<'t> {
        Self { cursor: Cursor::new(tokens), last: self.last }.whole(height + 1)
    }

    fn list(&self, tokens: &'t [Token], height: usize) -> Result<Vec<Expression<'t>>, Diagnostic> {
        split(tokens, ",").into_iter().map(|part| self.inner(part, height)).collect()
    }

    fn conditional(&mut self, height: usize) -> Parsed<'t> {
        let test = self.binary(0, height)?;
        let Some(token) = self.cursor.peek().filter(|_| self.cursor.eat("?")) else {
            return Ok(test);
        };
        let yes = self.conditional(height + 1)?;
        if !self.cursor.eat(":") {
            return Err(not_constant(token, "this has no `:`"));
        }
        let no = self.conditional(height + 1)?;
        Ok(Expression { token, form: Form::Conditional(Box::new([test, yes, no])) })
    }

    fn binary(&mut self, loosest: usize, mut height: usize) -> Parsed<'t> {
        let mut left = self.operand(height)?;
        while let Some(token) = self.cursor.peek() {
            let level = PRECEDENCE.iter().position(|level| level.contains(&token.text()));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            self.cursor.advance();
            (self.last, height) = (token, height + 1);
            let right = self.binary(level + 1, height)?;
            left = Expression { token, form: Form::Binary(Box::new([left, right])) };
        }
        Ok(left)
    }

    fn operand(&mut self, height: usize) -> Parsed<'t> {
        let token =
            self.cursor.peek().ok_or_else(|| not_constant(self.last, "a value is missing"))?;
        self.last = token;
        if height > MAX_HEIGHT {
            return Err(limit_error(token, format!("an expression nests over {MAX_HEIGHT} deep")));
        }
        if let Some(form) = self.cast(height)? {
            return Ok(Expression { token, form });
        }
        if let Some(inside) = self.cursor.group("(") {
            return self.inner(inside, height);
        }
        if let Some(inside) = self.cursor.group("{") {
            return Ok(Expression { token, form: self.braces(inside, height)? });
        }
        self.cursor.advance();
        let form = match token.kind {
            Kind::Word | Kind::Escaped | Kind::System => self.named(token, height)?,
            Kind::Symbol if ["+", "-", "!", "~", "&", "|", "^"].contains(&token.text()) => {
                Form::Unary(Box::new(self.operand(height + 1)?))
            }
            _ => match self.literal(token) {
                Some(value) => Form::Literal(value),
                None => return Err(not_constant(token, "this is no whole number")),
            },
        };
        Ok(Expression { token, form })
    }

    /// Reads `type'(value)` or `width'(value)`, if that is next.
    fn cast(&mut self, height: usize) -> Result<Option<Form<'t>>, Diagnostic> {
        let (all, mut ahead) = (self.cursor.rest(), self.cursor);
        if ahead.group("(").is_none() && ahead.path().is_none() {
            ahead.advance();
        }
        let target = &all[..all.len() - ahead.rest().len()];
        let Some(value) = ahead.eat("'").then(|| ahead.group("(")).flatten() else {
            return Ok(None);
        };
        self.cursor = ahead;
        Ok(Some(Form::Cast(target, self.inner(value, height)?.into())))
    }

    /// Reads the rest of a name or a call that starts with `first`.
    fn named(&mut self, first: &'t Token, height: usize) -> Result<Form<'t>, Diagnostic> {
        let inner = self.cursor.eat("::").then(|| self.cursor.name()).flatten();
        let path = inner.map_or(first.into(), |name| Path { package: Some(first), name });
        Ok(match self.cursor.group("(") {
            Some(operand) if first.is("$bits") => Form::Bits(operand),
            Some(arguments) => Form::Call(path, self.list(arguments, height)?),
            None => {
                let rest = self.cursor.rest();
                while self.cursor.group("[").is_some()
                    || self.cursor.eat(".") && self.cursor.name().is_some()
                {}
                Form::Name(path, &rest[..rest.len() - self.cursor.rest().len()])
            }
        })
    }

    fn braces(&self, inside: &'t [Token], height: usize) -> Result<Form<'t>, Diagnostic> {
        let mut cursor = Cursor::new(inside);
        let count = cursor.until(|token| token.is("{") || token.is(",") || token.is("?"));
        if count.is_empty() || !cursor.at("{") {
            return Ok(Form::Concatenation(self.list(inside, height)?));
        }
        let parts = [self.inner(count, height)?, self.inner(cursor.rest(), height)?];
        Ok(Form::Replication(Box::new(parts)))
    }

    fn literal(&mut self, token: &Token) -> Option<Value> {
        match token.kind {
            Kind::Text => Value::from_text(token.name()),
            Kind::Based => Value::from_based(None, token.text()),
            Kind::Number => {
                let decimal = Value::from_decimal(token.text())?;
                if self.cursor.peek().is_none_or(|next| next.kind != Kind::Based) {
                    return Some(decimal);
                }
                let size = value::width(decimal.number)?;
                Value::from_based(Some(size), self.cursor.advance()?.text())
            }
            _ => None,
        }
    }
}

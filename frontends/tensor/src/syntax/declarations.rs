//! The declarations of index notation, and its formulas for sizes.

use olympus_ir::Diagnostic;

use super::tokens::{Token, Tokens};
use super::variables::{Variable, Variables};
use crate::program::Boundary;

/// Far beyond any size, and far from overflowing.
const LARGEST: i64 = 1 << 40;

/// Reads a declaration, if one comes next. `boundary` holds for the statements that follow.
pub fn declaration(
    tokens: &mut Tokens,
    variables: &mut Variables,
    boundary: &mut Option<Boundary>,
) -> Result<bool, Diagnostic> {
    let (Token::Name(word), Token::Name(_)) = (tokens.peek(), tokens.ahead(1)) else {
        return Ok(false);
    };
    if !["input", "output", "inout", "temp", "size", "boundary"].contains(&word) {
        return Err(tokens.expected("`input`, `output`, `inout`, `temp`, `size` or `boundary`"));
    }
    tokens.skip();
    if word == "boundary" {
        *boundary = Some(match tokens.peek() {
            Token::Name("zero") => Boundary::Zero,
            Token::Name("wrap") => Boundary::Wrap,
            Token::Name("clamp") => Boundary::Clamp,
            _ => return Err(tokens.expected("`zero`, `wrap` or `clamp`")),
        });
        tokens.skip();
        return Ok(true);
    }
    loop {
        let (name, span) = tokens.name()?;
        if word == "size" {
            tokens.expect('=')?;
            let value = size(tokens, variables)?;
            variables.default_size(name, value);
        } else {
            let shape = bracketed(tokens, |tokens| size(tokens, variables))?;
            let [is_input, is_output] =
                ["input", "output"].map(|own| word == own || word == "inout");
            variables.declare(name, Variable { shape, is_input, is_output, span })?;
        }
        if !tokens.take_symbol(',') {
            return Ok(true);
        }
    }
}

/// The items of `[a, b]`, or none if no bracket comes next.
pub fn bracketed<'a, T>(
    tokens: &mut Tokens<'a>,
    mut item: impl FnMut(&mut Tokens<'a>) -> Result<T, Diagnostic>,
) -> Result<Vec<T>, Diagnostic> {
    let mut items = Vec::new();
    if tokens.take_symbol('[') {
        items.push(item(tokens)?);
        while !tokens.take_symbol(']') {
            if !tokens.take_symbol(',') {
                return Err(tokens.expected("`,` or `]`"));
            }
            items.push(item(tokens)?);
        }
    }
    Ok(items)
}

/// A formula that is not negative.
pub fn size(tokens: &mut Tokens, variables: &mut Variables) -> Result<u64, Diagnostic> {
    let start = tokens.here();
    let value = product(tokens, variables)? + added(tokens, variables)?;
    value.try_into().map_err(|_| {
        Diagnostic::error("bad-number", format!("this comes to {value}, which is negative"))
            .at(&tokens.since(&start), "")
    })
}

/// What `+ a - b` comes to, or 0 if no sign comes next.
pub fn added(tokens: &mut Tokens, variables: &mut Variables) -> Result<i64, Diagnostic> {
    let mut total = 0;
    while let Token::Symbol(sign @ ('+' | '-')) = tokens.peek() {
        tokens.skip();
        total += product(tokens, variables)? * if sign == '+' { 1 } else { -1 };
    }
    Ok(total.clamp(-LARGEST, LARGEST))
}

fn product(tokens: &mut Tokens, variables: &mut Variables) -> Result<i64, Diagnostic> {
    let mut total = 1_i64;
    loop {
        let factor = match tokens.peek() {
            Token::Name(_) => tokens.name().and_then(|(name, span)| variables.size(name, &span))?,
            _ => tokens.whole()?,
        };
        total = total.saturating_mul(factor as i64).min(LARGEST);
        if !tokens.take_symbol('*') {
            return Ok(total);
        }
    }
}

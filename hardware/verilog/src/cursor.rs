//! Steps through tokens, a bracketed group at a time.

use super::lex::{Kind, Token};

/// A name, which may say the package that it is in.
#[derive(Clone, Copy)]
pub struct Path<'t> {
    pub package: Option<&'t Token>,
    pub name: &'t Token,
}

impl<'t> From<&'t Token> for Path<'t> {
    fn from(name: &'t Token) -> Self {
        Self { package: None, name }
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    rest: &'t [Token],
}

impl<'t> Cursor<'t> {
    pub fn new(tokens: &'t [Token]) -> Self {
        Self { rest: tokens }
    }

    pub fn rest(self) -> &'t [Token] {
        self.rest
    }

    pub fn peek(self) -> Option<&'t Token> {
        self.rest.first()
    }

    pub fn at(self, text: &str) -> bool {
        self.peek().is_some_and(|token| token.is(text))
    }

    pub fn advance(&mut self) -> Option<&'t Token> {
        self.rest.split_off_first()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.at(text) && self.advance().is_some()
    }

    pub fn name(&mut self) -> Option<&'t Token> {
        self.peek().filter(|token| token.is_name()).and_then(|_| self.advance())
    }

    /// `name` or `package::name`.
    pub fn path(&mut self) -> Option<Path<'t>> {
        let first = self.name()?;
        if self.eat("::") {
            Some(Path { package: Some(first), name: self.name()? })
        } else {
            Some(first.into())
        }
    }

    /// The tokens inside the group that starts here with the bracket `open`.
    pub fn group(&mut self, open: &str) -> Option<&'t [Token]> {
        self.eat(open).then(|| {
            let inside = self.until(|token| nesting(token) < 0);
            self.advance();
            inside
        })
    }

    /// What stands in each of the square brackets that start here.
    pub fn dimensions(&mut self) -> Vec<&'t [Token]> {
        std::iter::from_fn(|| self.group("[")).collect()
    }

    /// The tokens before the first one outside brackets that `stop` accepts, or all that are left.
    pub fn until(&mut self, stop: impl Fn(&Token) -> bool) -> &'t [Token] {
        let mut open = 0;
        let length = self.rest.iter().position(|token| {
            let found = open == 0 && stop(token);
            open = (open + nesting(token)).max(0);
            found
        });
        let (before, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        before
    }

    /// The tokens before `end`, which is passed too.
    pub fn through(&mut self, end: &str) -> &'t [Token] {
        let before = self.until(|token| token.is(end));
        self.advance();
        before
    }
}

/// 1 for an opening bracket, -1 for a closing one.
pub fn nesting(token: &Token) -> isize {
    if token.kind != Kind::Symbol {
        return 0;
    }
    match token.text().as_bytes() {
        [b'(' | b'[' | b'{', ..] => 1,
        [b')' | b']' | b'}'] | b"*)" => -1,
        _ => 0,
    }
}

/// The parts of `tokens` between separators outside brackets.
pub fn split<'t>(tokens: &'t [Token], separator: &str) -> Vec<&'t [Token]> {
    let mut cursor = Cursor::new(tokens);
    std::iter::from_fn(|| cursor.peek().map(|_| cursor.through(separator))).collect()
}

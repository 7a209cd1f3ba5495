//! The words of both languages, and a cursor over them.

use std::ops::Range;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, Span};

/// Of the operators and brackets in one expression, so that no pass overflows its stack.
const DEEPEST: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cfdlang,
    Indices,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    Symbol(char),
    End,
}

pub struct Tokens<'a> {
    source: &'a Arc<Source>,
    all: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    pub depth: usize,
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

/// The length of the number, such as `1.5e-3`, that `text` starts with.
fn real_length(text: &str) -> usize {
    let plain = |text| leading(text, |own| own.is_ascii_alphanumeric() || own == '.');
    let (head, rest) = text.split_at(plain(text));
    let has_sign = head.ends_with(['e', 'E']) && rest.starts_with(['+', '-']);
    head.len() + if has_sign { 1 + plain(&rest[1..]) } else { 0 }
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Arc<Source>, language: Language) -> Result<Self, Diagnostic> {
        let is_cfdlang = language == Language::Cfdlang;
        let (mut all, mut at) = (Vec::new(), 0);
        while let Some(first) = source.text[at..].chars().next() {
            let rest = &source.text[at..];
            let error = |message: &str| {
                Diagnostic::error("syntax", message).at(&source.span(at..at + first.len_utf8()), "")
            };
            let (token, length) = if first.is_whitespace() {
                (None, first.len_utf8())
            } else if rest.starts_with(if is_cfdlang { "//" } else { "#" }) {
                (None, leading(rest, |own| own != '\n' && own != '\r'))
            } else if is_cfdlang && rest.starts_with("/*") {
                (None, rest[2..].find("*/").ok_or_else(|| error("this comment has no end"))? + 4)
            } else if first.is_ascii_alphabetic() || first == '_' {
                let length = leading(rest, |own| own.is_ascii_alphanumeric() || own == '_');
                (Some(Token::Name(&rest[..length])), length)
            } else if first.is_ascii_digit() || first == '.' && !is_cfdlang {
                let digits = leading(rest, |own| own.is_ascii_digit());
                let length = if is_cfdlang { digits } else { real_length(rest) };
                (Some(Token::Number(&rest[..length])), length)
            } else if first.is_ascii_punctuation() {
                (Some(Token::Symbol(first)), 1)
            } else if rest.contains('\0') {
                return Err(error("this is not UTF-8 text").help("save the file as UTF-8"));
            } else {
                return Err(error(&format!("{first:?} cannot stand outside a comment")));
            };
            all.extend(token.map(|token| (token, at..at + length)));
            at += length;
        }
        let end = all.last().map_or(0, |(_, last)| last.end);
        all.push((Token::End, end..end));
        Ok(Self { source, all, next: 0, depth: 0 })
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'a> {
        self.all.get(self.next + count).map_or(Token::End, |(token, _)| *token)
    }

    pub fn skip(&mut self) {
        self.next = (self.next + 1).min(self.all.len() - 1);
    }

    /// Where the next token is.
    pub fn here(&self) -> Span {
        self.source.span(self.all[self.next].1.clone())
    }

    /// From `start` through the last token that was taken.
    pub fn since(&self, start: &Span) -> Span {
        self.source.span(start.bytes.start..self.all[self.next.saturating_sub(1)].1.end)
    }

    /// Takes the next token if it is `token`.
    pub fn take(&mut self, token: Token) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.skip();
        }
        is_next
    }

    pub fn take_symbol(&mut self, symbol: char) -> bool {
        self.take(Token::Symbol(symbol))
    }

    pub fn expect(&mut self, symbol: char) -> Result<(), Diagnostic> {
        if self.take_symbol(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn name(&mut self) -> Result<(&'a str, Span), Diagnostic> {
        let (Token::Name(name), span) = (self.peek(), self.here()) else {
            return Err(self.expected("a name"));
        };
        self.skip();
        Ok((name, span))
    }

    pub fn whole(&mut self) -> Result<u64, Diagnostic> {
        let Token::Number(digits) = self.peek() else {
            return Err(self.expected("a whole number"));
        };
        let value = digits.parse::<u32>().map_err(|_| {
            Diagnostic::error("bad-number", "this is no whole number below 2^32")
                .at(&self.here(), "")
        })?;
        self.skip();
        Ok(value.into())
    }

    pub fn real(&mut self) -> Result<f64, Diagnostic> {
        let Token::Number(digits) = self.peek() else { return Err(self.expected("a number")) };
        let value =
            digits.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
                let error =
                    Diagnostic::error("bad-number", format!("`{digits}` is no finite number"));
                error
                    .at(&self.here(), "")
                    .help("write it like `2`, `0.5` or `1e-3`; a product has a `*`")
            })?;
        self.skip();
        Ok(value)
    }

    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.peek() {
            Token::Name(text) | Token::Number(text) => format!("`{text}`"),
            Token::Symbol(symbol) => format!("`{symbol}`"),
            Token::End => "the end of the file".into(),
        };
        Diagnostic::error("syntax", format!("expected {wanted}, and found {found}"))
            .at(&self.here(), "")
    }

    /// Counts one more level of the expression. The caller restores `depth`.
    pub fn deepen(&mut self) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth <= DEEPEST {
            return Ok(());
        }
        Err(Diagnostic::error("too-large", format!("this is over {DEEPEST} operators deep"))
            .at(&self.here(), "")
            .help("give a part of it a name, in a statement of its own"))
    }
}

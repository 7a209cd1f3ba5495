//! Splits Verilog text into tokens, each with the blanks and comments before it.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    /// `\name `, which is never a keyword.
    Escaped,
    /// `$name`.
    System,
    /// A backtick and a name.
    Directive,
    /// Decimal digits, or a real number.
    Number,
    /// `'hff` or `'0`; a size before it is a token of its own, since a macro may supply it.
    Based,
    Text,
    Symbol,
    /// A comment such as `// synthesis translate_off`, and its counterpart.
    TranslateOff,
    TranslateOn,
    /// Ends every file, and has no text.
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The first on its line, where a backslash joins two lines into one.
    pub starts_line: bool,
    /// The blanks and comments before it.
    pub gap: Span,
    /// Its text, if macros put that together.
    pub spelling: Option<Arc<str>>,
    /// The value of a `ram_style` in the attribute before it.
    pub ram_style: Option<Arc<Token>>,
}

impl Token {
    /// The token as written.
    pub fn text(&self) -> &str {
        self.spelling.as_deref().unwrap_or_else(|| &self.span.source.text[self.span.bytes.clone()])
    }

    pub fn gap_text(&self) -> &str {
        &self.gap.source.text[self.gap.bytes.clone()]
    }

    /// Makes one token of this and `next`, if they are one when nothing stands between them.
    pub fn join(&mut self, next: &Self) -> bool {
        let takes_more =
            matches!(self.kind, Kind::Word | Kind::Number | Kind::Based | Kind::Directive);
        let joins = takes_more && matches!(next.kind, Kind::Word | Kind::Number);
        if joins {
            self.spelling = Some([self.text(), next.text()].concat().into());
        }
        joins
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Escaped)
    }

    /// The identifier, directive or string, without the marks around it.
    pub fn name(&self) -> &str {
        let text = self.text();
        match self.kind {
            Kind::Escaped | Kind::Directive => &text[1..],
            Kind::Text => text[1..].strip_suffix('"').unwrap_or(&text[1..]),
            _ => text,
        }
    }
}

/// Longest first.
const OPERATORS: [&str; 20] = [
    "`\\`\"", "`\"", "<<<", ">>>", "===", "!==", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
    "**", "::", "++", "--", ".*", "``",
];

pub fn tokens(source: &Arc<Source>) -> Result<Vec<Token>, Diagnostic> {
    let text = source.text.as_str();
    let span = |bytes| Span { source: Arc::clone(source), bytes };
    let (mut tokens, mut at, mut gap, mut starts_line) = (Vec::new(), 0, 0, true);
    let mut end_of_attribute = None;
    loop {
        let rest = &text[at..];
        let unclosed = || {
            Diagnostic::error("verilog", "this comment or attribute is never closed")
                .at(&source.span(at..at + 2), "")
                .help("check that the file is complete")
        };
        let blank = blank_length(rest).ok_or_else(unclosed)?;
        let (kind, length) = match translation(&rest[..blank]) {
            Some(kind) => (kind, blank),
            None if blank > 0 => {
                starts_line |= rest.starts_with('\n');
                at += blank;
                continue;
            }
            None if rest.is_empty() => (Kind::End, 0),
            // `@(*)` is no attribute.
            None if rest.starts_with("(*") && !rest[2..].trim_start().starts_with(')') => {
                end_of_attribute = Some(at + attribute_length(rest).ok_or_else(unclosed)?);
                (Kind::Symbol, 2)
            }
            None if end_of_attribute == Some(at + 2) && rest.starts_with("*)") => (Kind::Symbol, 2),
            None => token_at(rest),
        };
        tokens.push(Token {
            kind,
            span: span(at..at + length),
            starts_line: starts_line || kind == Kind::End,
            gap: span(gap..at),
            spelling: None,
            ram_style: None,
        });
        if kind == Kind::End {
            return Ok(tokens);
        }
        (at, gap, starts_line) = (at + length, at + length, false);
    }
}

/// How much of the start of `text` means nothing; `None` if that never ends.
fn blank_length(text: &str) -> Option<usize> {
    Some(match text.as_bytes() {
        [b'\\', b'\n', ..] => 2,
        [b'\\', b'\r', b'\n', ..] => 3,
        [byte, ..] if byte.is_ascii_whitespace() => 1,
        [b'/', b'/', ..] => {
            let line = text.lines().next().unwrap_or(text);
            line.strip_suffix('\\').unwrap_or(line).len()
        }
        [b'/', b'*', ..] => text[2..].find("*/")? + 4,
        _ => 0,
    })
}

/// What the comment `text` says about synthesis, in the spelling of any tool.
fn translation(text: &str) -> Option<Kind> {
    const TOOLS: [&str; 9] = [
        "synthesis",
        "synopsys",
        "pragma",
        "xilinx",
        "altera",
        "cadence",
        "exemplar",
        "ambit",
        "rtl_synthesis",
    ];
    let inside = text.strip_prefix("//").or_else(|| text.strip_prefix("/*")?.strip_suffix("*/"))?;
    let inside = inside.to_lowercase();
    let mut words = inside.split_whitespace();
    words.next().filter(|first| TOOLS.contains(first))?;
    match words.collect::<Vec<_>>()[..] {
        ["translate_off" | "synthesis_off", ..]
        | ["translate" | "synthesis", "off", ..]
        | ["off"] => Some(Kind::TranslateOff),
        ["translate_on" | "synthesis_on", ..] | ["translate" | "synthesis", "on", ..] | ["on"] => {
            Some(Kind::TranslateOn)
        }
        _ => None,
    }
}

fn attribute_length(text: &str) -> Option<usize> {
    let mut at = 2;
    loop {
        match text.as_bytes().get(at..)? {
            [b'*', b')', ..] => return Some(at + 2),
            [b'"', ..] => at += string_length(&text[at..]),
            _ => at += 1,
        }
    }
}

fn token_at(text: &str) -> (Kind, usize) {
    match text.as_bytes() {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Word, run(text, 1, is_word_byte)),
        [b'$', ..] => (Kind::System, run(text, 1, is_word_byte)),
        [b'\\', ..] => (Kind::Escaped, run(text, 1, |byte| !byte.is_ascii_whitespace())),
        [b'`', next, ..] if is_word_byte(*next) => (Kind::Directive, run(text, 1, is_word_byte)),
        [b'0'..=b'9', ..] => (Kind::Number, run(text, 1, |b| is_word_byte(b) || b == b'.')),
        [b'\'', next, ..] if next.is_ascii_alphanumeric() => (Kind::Based, based_length(text)),
        [b'"', ..] => (Kind::Text, string_length(text)),
        [b'(' | b')' | b',' | b';' | b'[' | b']', ..] => (Kind::Symbol, 1),
        _ => {
            let operator = OPERATORS.iter().find(|operator| text.starts_with(**operator));
            let character = text.chars().next().map_or(1, char::len_utf8);
            (Kind::Symbol, operator.map_or(character, |operator| operator.len()))
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// Where the run of `wanted` bytes that starts at `from` ends.
fn run(text: &str, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    text.bytes().skip(from).position(|byte| !wanted(byte)).map_or(text.len(), |end| from + end)
}

fn based_length(text: &str) -> usize {
    let base = run(text, 1, |byte| matches!(byte, b's' | b'S'));
    match text.as_bytes().get(base).map(u8::to_ascii_lowercase) {
        Some(base_letter @ (b'b' | b'o' | b'd' | b'h')) => {
            let digits = run(text, base + 1, |byte| byte == b' ' || byte == b'\t');
            // In `W > 4'd3?a:b` the mark is an operator, and in `4'b1??0` a digit.
            run(text, digits, |byte| is_word_byte(byte) || (byte == b'?' && base_letter == b'b'))
        }
        _ => 2,
    }
}

/// A string that is not closed ends with its line, since it may stand in text that `ifdef` drops.
fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return at + 1,
            b'\n' => return at,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    text.len()
}

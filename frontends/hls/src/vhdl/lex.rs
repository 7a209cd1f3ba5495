//! The words of a VHDL file, as synthesis sees them.

use std::sync::Arc;

use olympus_ir::{Source, Span};

#[derive(Clone, Debug)]
pub struct Token {
    /// In lower case, as VHDL compares names.
    pub text: String,
    pub span: Span,
}

impl Token {
    pub fn as_written(&self) -> &str {
        &self.span.source.text[self.span.bytes.clone()]
    }
}

/// Whether `tokens` begin with `words`, where `_` stands for any.
pub fn starts(tokens: &[Token], words: &[&str]) -> bool {
    tokens.len() >= words.len()
        && tokens.iter().zip(words).all(|(token, word)| *word == "_" || token.text == *word)
}

pub fn tokens(source: &Arc<Source>) -> Vec<Token> {
    let (mut tokens, mut at, mut is_hidden) = (Vec::<Token>::new(), 0, false);
    let is_word = |character: char| character.is_alphanumeric() || "_#".contains(character);
    while let Some(first) = source.text[at..].chars().next() {
        let rest = &source.text[at..];
        let through = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |k| from + k + end.len())
        };
        // After a name or a bracket, a tick begins an attribute.
        let follows_name = source.text[..at].ends_with(|last| is_word(last) || last == ')');
        let length = match first {
            '-' if rest.starts_with("--") => through("\n", 2),
            '/' if rest.starts_with("/*") => through("*/", 2),
            '"' => through("\"", 1),
            '\'' if !follows_name && rest.as_bytes().get(2) == Some(&b'\'') => 3,
            _ if is_word(first) => rest.find(|own| !is_word(own)).unwrap_or(rest.len()),
            _ if ["<=", ":=", "=>", "**"].iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        let text = &rest[..length];
        if text.starts_with("--") {
            let pragma = text.split_whitespace().last().unwrap_or_default().to_lowercase();
            is_hidden = pragma == "translate_off" || is_hidden && pragma != "translate_on";
        } else if !is_hidden && !first.is_whitespace() && !text.starts_with("/*") {
            tokens.push(Token { text: text.to_lowercase(), span: source.span(at..at + length) });
        }
        at += length;
    }
    tokens
}

/// The pieces of `tokens` between those of `separators` that no bracket encloses.
pub fn split<'t>(tokens: &'t [Token], separators: &'t [&str]) -> impl Iterator<Item = &'t [Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0 && separators.contains(&token.text.as_str())
    })
}

/// What stands in the brackets that `tokens` begin with, and what follows them.
pub fn group(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth <= 0
    })?;
    (end > 0).then(|| (&tokens[1..end], &tokens[end + 1..]))
}

//! Tells the level of a reset whose name does not give it away, as Bambu's does not.

use super::Design;
use super::lex::Token;

impl Design {
    /// Whether `reset` is active low, if every `if` that tests it alone agrees.
    pub fn is_active_low(&self, reset: &str) -> Option<bool> {
        let tails =
            self.files.iter().flat_map(|file| (0..file.tokens.len()).map(|at| &file.tokens[at..]));
        let mut levels = tails.filter_map(|tokens| tests_for_low(tokens, reset));
        let first = levels.next()?;
        levels.all(|level| level == first).then_some(first)
    }
}

fn tests_for_low(tokens: &[Token], reset: &str) -> Option<bool> {
    let [keyword, _, condition @ ..] = tokens else { return None };
    if !keyword.is("if") {
        return None;
    }
    let words: Vec<&str> = condition.iter().map(Token::text).take_while(|&t| t != ")").collect();
    let (name, is_low) = match words[..] {
        [name] | [name, "==", "1"] | [name, "==", "1", "'b1"] => (name, false),
        ["!" | "~", name] | [name, "==", "0"] | [name, "==", "1", "'b0"] => (name, true),
        _ => return None,
    };
    (name == reset).then_some(is_low)
}

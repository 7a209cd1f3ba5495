//! The definition of a macro, and the tokens that a call of it stands for.

use super::cursor::{Cursor, split};
use super::lex::{Kind, Token};

pub struct Macro {
    /// Each with its default. `None` if the macro takes no list at all.
    parameters: Option<Vec<(String, Vec<Token>)>>,
    body: Vec<Token>,
}

impl Macro {
    /// `line` follows the macro's name.
    pub fn new(line: &[Token]) -> Self {
        let mut cursor = Cursor::new(line);
        let touches_name = cursor.peek().is_some_and(|token| token.gap.bytes.is_empty());
        let list = if touches_name { cursor.group("(") } else { None };
        let parameter = |tokens: &[Token]| {
            Some((tokens.first()?.name().to_owned(), tokens.get(2..).unwrap_or_default().to_vec()))
        };
        let parameters =
            list.map(|list| split(list, ",").into_iter().filter_map(parameter).collect());
        // A directive in the body ends with its line there.
        let unjoined =
            |token: &Token| Token { starts_line: token.gap_text().contains('\n'), ..token.clone() };
        Self { parameters, body: cursor.rest().iter().map(unjoined).collect() }
    }

    pub fn takes_arguments(&self) -> bool {
        self.parameters.is_some()
    }

    /// The body for the arguments in `list`, with nothing before it. It stops after `most` tokens.
    pub fn called_with(
        &self,
        list: &[Token],
        is_macro: impl Fn(&str) -> bool,
        most: usize,
    ) -> Vec<Token> {
        let (arguments, parameters) = (split(list, ","), self.parameters.as_deref().unwrap_or(&[]));
        let (mut tokens, mut pastes): (Vec<Token>, _) = (Vec::new(), true);
        // That of an empty argument still parts its neighbours.
        let mut open_gap = None;
        for written in &self.body {
            if tokens.len() > most {
                break;
            }
            let mut gap = written.gap.clone();
            if gap.bytes.is_empty() {
                gap = open_gap.take().unwrap_or(gap);
            }
            if tokens.is_empty() {
                gap.bytes.end = gap.bytes.start;
            }
            let stands_for = match parameters.iter().position(|(name, _)| written.is(name)) {
                _ if written.is("``") => &[],
                Some(index) => match arguments.get(index) {
                    Some(&given) if !given.is_empty() => given,
                    _ => &parameters[index].1,
                },
                None => std::slice::from_ref(written),
            };
            pastes = gap.bytes.is_empty() && (pastes || written.is("``"));
            let Some((first, rest)) = stands_for.split_first() else {
                open_gap = Some(gap);
                continue;
            };
            // A macro is expanded before anything is pasted to it.
            let last = tokens
                .last_mut()
                .filter(|last| last.kind != Kind::Directive || !is_macro(last.name()));
            if !(pastes && last.is_some_and(|last| last.join(first))) {
                tokens.push(Token { gap, starts_line: written.starts_line, ..first.clone() });
            }
            tokens.extend_from_slice(rest);
            (pastes, open_gap) = (false, None);
        }
        tokens
    }
}

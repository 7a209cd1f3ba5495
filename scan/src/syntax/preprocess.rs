//! Expands macros and picks one branch of each `#if`, since a kernel may hide in either.
//!
//! Of the build's own definitions, only those that the user names are known. An `#if` that depends
//! on others is a guess, and without `#else` it is read: a whole file often stands in one.

use super::Name;
use super::guesses::{Guess, Guesses};
use super::macros::Macros;
use super::tokens::{Kind, Token, spelled, tokens};

/// What macros may add to one file, in bytes.
const EXPANSION_BUDGET: usize = 4 << 20;

/// A file's text as the parser sees it.
#[derive(Debug, Default)]
pub struct Expanded {
    pub text: String,
    pub guesses: Guesses,
    /// Where stretches start: here, in the file, and whether they are copies of it.
    stretches: Vec<(usize, usize, bool)>,
}

impl Expanded {
    /// The offset in the file for one in the text, and whether it is outside every macro.
    pub fn origin(&self, offset: usize) -> (usize, bool) {
        let before = self.stretches.partition_point(|stretch| stretch.0 <= offset);
        match self.stretches[..before].last() {
            Some(&(here, there, true)) => (there + offset - here, true),
            Some(&(_, there, false)) => (there, false),
            None => (0, false),
        }
    }

    fn push(&mut self, text: &str, from: usize, is_copy: bool) {
        if !is_copy || self.origin(self.text.len()) != (from, true) {
            self.stretches.push((self.text.len(), from, is_copy));
        }
        self.text += text;
    }
}

/// Reads the header that is named, in quotes or not, and adds its macros.
pub type Include<'i> = dyn FnMut(&str, bool, &mut Macros) + 'i;

struct Branch {
    is_read: bool,
    one_was_read: bool,
    /// `None` while all builds agree on the branch.
    guess: Option<Guess>,
    /// If it is read although its condition does not hold: the macros that it is the first to define.
    assumed: Option<Vec<Name>>,
}

pub fn preprocess(text: &str, macros: &mut Macros, include: &mut Include) -> Expanded {
    let all = tokens(text);
    let alone = conditions_without_else(&all);
    let (mut expanded, mut budget) = (Expanded::default(), EXPANSION_BUDGET);
    let (mut branches, mut index) = (Vec::<Branch>::new(), 0);
    while let Some(token) = all.get(index) {
        let is_read = branches.last().is_none_or(|branch| branch.is_read);
        if let Some((word, line)) = directive(&all, index) {
            let is_condition = ["if", "ifdef", "ifndef", "elif"].contains(&word);
            let is_barred = (is_condition || word == "else") && starts_with_error(&all[index..]);
            let is_settled = is_barred
                || macros.decides(line, word.ends_with("if"))
                || word == "ifndef" && is_harmless_default(&all[index..], &spelled(line));
            let is_guess = is_condition && !is_settled;
            let guess = || is_guess.then(|| Guess::new(word, &spelled(line), expanded.text.len()));
            let is_true = |macros: &Macros| match word {
                "ifdef" => macros.is_defined(&spelled(line)),
                "ifndef" => !macros.is_defined(&spelled(line)),
                _ => macros.holds(line),
            };
            let holds = |macros: &Macros| match word {
                _ if is_barred => false,
                _ if is_guess && alone.binary_search(&index).is_ok() => {
                    // A default must not replace the program's own value, nor C++ enter a C file.
                    let is_default = word == "ifndef" && macros.has(&spelled(line));
                    !is_default && (macros.holds(line) || !spelled(line).contains("__cplusplus"))
                        || word == "ifdef" && macros.has(&spelled(line))
                }
                _ => word == "else" || is_true(macros),
            };
            match (word, branches.last_mut()) {
                ("if" | "ifdef" | "ifndef", _) => {
                    let taken = is_read && holds(macros);
                    let guess = guess().filter(|_| is_read);
                    branches.push(Branch {
                        is_read: taken,
                        one_was_read: taken || !is_read,
                        guess,
                        assumed: (taken && !is_true(macros)).then(Vec::new),
                    });
                }
                ("elif" | "else", Some(branch)) => {
                    if branch.guess.is_none() && !branch.one_was_read {
                        branch.guess = guess();
                    }
                    branch.is_read = !branch.one_was_read && holds(macros);
                    branch.one_was_read |= branch.is_read;
                }
                ("endif", _) => {
                    if let Some(Branch { guess, assumed, .. }) = branches.pop() {
                        guess.into_iter().for_each(|own| {
                            expanded.guesses.close(own, expanded.text.len(), macros)
                        });
                        macros.assumed.extend(assumed.into_iter().flatten());
                    }
                }
                ("define" | "undef", _) => {
                    if let Some(guess) = innermost_guess(&mut branches) {
                        guess.define(line, is_read, macros);
                    }
                    let name = line
                        .iter()
                        .find(|token| !token.is_blank())
                        .filter(|name| is_read && !macros.is_defined(name.text));
                    if let Some(assumed) =
                        branches.iter_mut().rev().find_map(|branch| branch.assumed.as_mut())
                    {
                        assumed.extend(name.map(|name| name.text.into()));
                    }
                    match word {
                        _ if !is_read => {}
                        "define" => macros.define(line),
                        _ => macros.undefine(&spelled(line)),
                    }
                }
                ("include", _) if is_read => {
                    let name = spelled(line);
                    let path = name.trim_matches(['"', '<', '>']);
                    include(path, name.starts_with('"'), macros);
                }
                _ => {}
            }
            index += all[index..].iter().take_while(|token| token.kind != Kind::LineEnd).count();
            continue;
        }
        if let Some(guess) = innermost_guess(&mut branches).filter(|_| !token.is_blank()) {
            guess.see(token, is_read);
        }
        let used = (is_read && token.kind == Kind::Word)
            .then(|| macros.expand(&all[index..], &mut budget))
            .flatten();
        let length = used.as_ref().map_or(1, |(_, length)| *length);
        for word in
            all[index..index + length].iter().filter(|one| is_read && one.kind == Kind::Word)
        {
            if let Some(name) = macros.guess_in(word.text) {
                expanded.guesses.use_macro(name, &expanded.text);
            }
        }
        match &used {
            Some((text, _)) => expanded.push(&format!("{text} "), token.at, false),
            None if !is_read => {}
            None if is_precision_of_complex(&all, index) => expanded.push(" ", token.at, false),
            None if token.text == "_Complex" => expanded.push("complex", token.at, false),
            None if token.kind == Kind::Space && !token.text.trim_ascii().is_empty() => {
                expanded.push(" ", token.at, false);
            }
            None => expanded.push(token.text, token.at, true),
        }
        index += length;
    }
    expanded
}

/// The grammars do not know `double complex`, so it is read as the type `complex`.
fn is_precision_of_complex(all: &[Token], index: usize) -> bool {
    let is_complex = |token: Option<&Token>| {
        token.is_some_and(|own| ["complex", "_Complex"].contains(&own.text))
    };
    ["float", "double"].contains(&all[index].text)
        && (is_complex(all[index + 1..].iter().find(|token| !token.is_blank()))
            || is_complex(all[..index].iter().rfind(|token| !token.is_blank())))
}

fn innermost_guess(branches: &mut [Branch]) -> Option<&mut Guess> {
    branches.iter_mut().rev().find_map(|branch| branch.guess.as_mut())
}

/// Whether `#ifndef name` guards a header, or stands in for what a standard header may lack.
fn is_harmless_default(all: &[Token], name: &str) -> bool {
    let Some(("define", line)) = next_directive(all) else { return false };
    spelled(line).strip_prefix(name).is_some_and(|body| {
        body.is_empty()
            || body.starts_with('(')
            || ["M_", "FLT_", "DBL_"].iter().any(|start| name.starts_with(start))
            || name.contains("_H") && body == " 1"
    })
}

/// The word and the rest of the line, if a directive starts at `index`.
fn directive<'a, 't>(all: &'a [Token<'t>], index: usize) -> Option<(&'t str, &'a [Token<'t>])> {
    if all[index].text != "#" {
        return None;
    }
    let before = all[..index].iter().rfind(|token| token.kind != Kind::Space);
    if before.is_some_and(|token| token.kind != Kind::LineEnd) {
        return None;
    }
    let line = all[index + 1..].split(|token| token.kind == Kind::LineEnd).next()?;
    let word = line.iter().position(|token| !token.is_blank());
    Some(word.map_or(("", line), |word| (line[word].text, &line[word + 1..])))
}

/// Whether the branch after this directive opens with `#error`, so that no build takes it.
fn starts_with_error(all: &[Token]) -> bool {
    next_directive(all).is_some_and(|(word, _)| word == "error")
}

/// The directive that follows the first line at once.
fn next_directive<'a, 't>(all: &'a [Token<'t>]) -> Option<(&'t str, &'a [Token<'t>])> {
    let line_end = all.iter().position(|token| token.kind == Kind::LineEnd).unwrap_or(all.len());
    let next = (line_end..all.len()).find(|index| !all[*index].is_blank());
    next.and_then(|index| directive(all, index))
}

/// The indices, in order, at which such an `#if` starts.
fn conditions_without_else(all: &[Token]) -> Vec<usize> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for index in 0..all.len() {
        match (directive(all, index).map(|(word, _)| word), open.last_mut()) {
            (Some("if" | "ifdef" | "ifndef"), _) => open.push(Some(index)),
            (Some("elif" | "else"), Some(start)) => *start = None,
            (Some("endif"), _) => found.extend(open.pop().flatten()),
            _ => {}
        }
    }
    found.sort_unstable();
    found
}

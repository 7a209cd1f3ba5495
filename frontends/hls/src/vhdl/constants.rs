//! The integer constants and the subtypes that the widths of ports depend on.

use std::cell::Cell;
use std::collections::HashMap;

use olympus_ir::Diagnostic;

use super::lex::{Token, group, split, starts};

const VECTORS: [&str; 5] =
    ["std_logic_vector", "std_ulogic_vector", "bit_vector", "signed", "unsigned"];
/// It ends a constant that refers to itself, and one that doubles its work at each step.
const MOST_STEPS: u32 = 400;

#[derive(Default)]
pub struct Scope<'t> {
    /// The value of each constant and generic, and the meaning of each subtype.
    definitions: HashMap<&'t str, &'t [Token]>,
    steps: Cell<u32>,
}

fn unreadable(token: &Token, why: &str) -> Diagnostic {
    Diagnostic::error("unreadable-port", "cannot work out the width of a port")
        .at(&token.span, why)
        .help("give the top plain `std_logic` and vector ports, whose bounds are arithmetic on constants; or wrap it in an entity that has such")
}

impl<'t> Scope<'t> {
    /// Takes note of `a, b : type := value`, or of `subtype a is type`.
    pub fn declare(&mut self, declaration: &'t [Token]) {
        if starts(declaration, &["subtype", "_", "is"]) {
            self.definitions.insert(&declaration[1].text, &declaration[3..]);
        } else if let Some(value) = split(declaration, &[":="]).nth(1) {
            let names = declaration.iter().take_while(|token| token.text != ":");
            self.definitions
                .extend(names.filter(|name| name.text != ",").map(|name| (&*name.text, value)));
        }
    }

    /// The bits of the type `tokens` of `port`.
    pub fn width(&self, port: &Token, mut tokens: &'t [Token]) -> Result<u32, Diagnostic> {
        self.steps.set(0);
        loop {
            let (name, rest) = self.selected(port, tokens)?;
            let bounds = group(rest).map(|(bounds, _)| bounds);
            match (name.text.as_str(), bounds) {
                ("std_logic" | "std_ulogic" | "bit", None) => return Ok(1),
                (vector, Some(bounds)) if VECTORS.contains(&vector) => {
                    let ends: Vec<_> = split(bounds, &["downto", "to"]).collect();
                    let [left, right] = ends[..] else {
                        return Err(unreadable(name, "this has no plain range"));
                    };
                    let (left_end, right_end) = (self.value(name, left)?, self.value(name, right)?);
                    let rises = bounds[left.len()].text == "to";
                    let span = if rises {
                        right_end.checked_sub(left_end)
                    } else {
                        left_end.checked_sub(right_end)
                    };
                    let width = span.and_then(|span| u32::try_from(span).ok()?.checked_add(1));
                    return width
                        .ok_or_else(|| unreadable(name, "this range is empty, or too long"));
                }
                (other, None) if self.definitions.contains_key(other) => {
                    tokens = self.definitions[other]
                }
                _ => {
                    return Err(unreadable(name, "this is neither a bit nor a vector with bounds"));
                }
            }
        }
    }

    /// The name that `tokens` begin with, less any library and package, and what follows it.
    fn selected(
        &self,
        place: &Token,
        mut tokens: &'t [Token],
    ) -> Result<(&'t Token, &'t [Token]), Diagnostic> {
        while starts(tokens, &["_", "."]) {
            tokens = &tokens[2..];
        }
        self.steps.set(self.steps.get() + 1);
        let found = tokens.split_first().filter(|_| self.steps.get() <= MOST_STEPS);
        found.ok_or_else(|| unreadable(place, "this is incomplete, or refers to itself"))
    }

    fn value(&self, place: &Token, tokens: &'t [Token]) -> Result<i64, Diagnostic> {
        let (first, rest) = self.selected(place, tokens)?;
        for operators in [&["+", "-"][..], &["*", "/", "mod", "rem"], &["**"]] {
            let right = split(tokens, operators).last().unwrap_or_default();
            let Some((operator, left)) = tokens[..tokens.len() - right.len()].split_last() else {
                continue;
            };
            let is_sign = left.is_empty() && operators[0] == "+";
            let (a, b) = (
                if is_sign { 0 } else { self.value(operator, left)? },
                self.value(operator, right)?,
            );
            let result = match operator.text.as_str() {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                "/" => a.checked_div(b),
                "rem" => a.checked_rem(b),
                "mod" => a.checked_rem_euclid(b).filter(|_| b > 0),
                _ => u32::try_from(b).ok().and_then(|power| a.checked_pow(power)),
            };
            return result.ok_or_else(|| unreadable(operator, "this has no whole result"));
        }
        match (group(tokens), self.definitions.get(&*first.text), rest) {
            (Some((inner, [])), ..) => self.value(first, inner),
            (_, Some(value), []) => self.value(first, value),
            _ => {
                let number = first.text.replace('_', "").parse().ok().filter(|_| rest.is_empty());
                number.ok_or_else(|| {
                    unreadable(first, "this is no number, and no constant with a value")
                })
            }
        }
    }
}

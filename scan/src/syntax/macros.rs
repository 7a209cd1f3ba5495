//! Macros, and the conditions of `#if`.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Name;
use super::tokens::{Kind, Token, arguments, spelled, tokens};

const DEEPEST: usize = 24;

#[derive(Debug)]
struct Macro {
    parameters: Option<Vec<String>>,
    body: String,
}

#[derive(Clone, Debug, Default)]
pub struct Macros {
    all: FxHashMap<Name, Arc<Macro>>,
    /// The names that a build may define in another way.
    pub guessed: FxHashSet<Name>,
    /// Those of branches that were read although their conditions do not hold. They expand, and turn
    /// no later `#if`, or one header would switch on every extension that a library knows.
    pub assumed: FxHashSet<Name>,
}

impl Macros {
    /// `line` is what follows `#define`.
    pub fn define(&mut self, line: &[Token]) {
        let Some(start) = line.iter().position(|token| !token.is_blank()) else { return };
        let (name, rest) = (line[start].text, &line[start + 1..]);
        let list = arguments(rest).filter(|_| rest[0].text == "(");
        let body = spelled(&rest[list.as_ref().map_or(0, |(_, length)| *length)..]);
        let parameters = list.map(|(names, _)| names.into_iter().map(spelled).collect());
        self.assumed.remove(name);
        self.all.insert(name.into(), Arc::new(Macro { parameters, body }));
    }

    pub fn undefine(&mut self, name: &str) {
        self.all.remove(name);
    }

    pub fn has(&self, name: &str) -> bool {
        self.all.contains_key(name)
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.has(name) && !self.assumed.contains(name)
    }

    pub fn absorb(&mut self, other: &Self) {
        let new = other.assumed.iter().filter(|name| !self.has(name));
        self.assumed.extend(new.cloned().collect::<Vec<_>>());
        self.all.extend(other.all.iter().map(|(name, body)| (name.clone(), body.clone())));
        self.guessed.extend(other.guessed.iter().cloned());
    }

    /// `name`, or a macro that it uses, if a build may define that in another way.
    pub fn guess_in(&self, name: &str) -> Option<&Name> {
        if self.guessed.is_empty() {
            return None;
        }
        let (mut open, mut seen) = (vec![name], FxHashSet::default());
        while let Some(name) = open.pop() {
            if let Some(guessed) = self.guessed.get(name) {
                return Some(guessed);
            }
            let body = self.all.get(name).map_or(Vec::new(), |found| tokens(&found.body));
            let used = body.into_iter().map(|token| token.text).filter(|word| self.has(word));
            open.extend(used.filter(|word| seen.insert(*word)));
        }
        None
    }

    /// Whether [`Self::holds`] judges `condition` as every build does.
    pub fn decides(&self, condition: &[Token], asks_for_value: bool) -> bool {
        let words: Vec<_> = condition.iter().filter(|token| !token.is_blank()).collect();
        let signs = spelled(condition).replace("&&", "").replace("||", "");
        if ["&", "|", "<<", ">>"].iter().any(|sign| signs.contains(sign)) {
            return false;
        }
        let follows = |at: usize, back: usize| at >= back && words[at - back].text == "defined";
        words.iter().enumerate().all(|(at, word)| match word.text {
            "defined" | "__cplusplus" | "!" | "&" | "|" | "<" | ">" | "=" => true,
            "(" => follows(at, 1),
            ")" => follows(at, 3),
            name if word.kind == Kind::Word => self.all.get(name).is_some_and(|found| {
                let is_tested = !asks_for_value || follows(at, 1) || follows(at, 2);
                !self.guessed.contains(name)
                    && !self.assumed.contains(name)
                    && (is_tested || found.body.parse::<i64>().is_ok())
            }),
            number => number.parse::<i64>().is_ok(),
        })
    }

    /// If `rest` starts with a use of a macro, its text and the count of its tokens. Each byte that
    /// is made comes off `budget`, and nothing is expanded once that is spent.
    pub fn expand(&self, rest: &[Token], budget: &mut usize) -> Option<(String, usize)> {
        self.expand_one(rest, &mut Vec::new(), budget)
    }

    fn expand_one<'m>(
        &'m self,
        rest: &[Token],
        active: &mut Vec<&'m str>,
        budget: &mut usize,
    ) -> Option<(String, usize)> {
        let (name, found) = self.all.get_key_value(rest[0].text)?;
        if active.contains(&&**name) || active.len() > DEEPEST || *budget == 0 {
            return None;
        }
        let (text, length) = match &found.parameters {
            None => (found.body.clone(), 0),
            Some(parameters) => {
                let (given, length) = arguments(&rest[1..])?;
                // An empty name counts towards the depth, and hides no macro.
                active.push("");
                let text = self.substitute(&found.body, parameters, &given, active, budget);
                active.pop();
                (text, length)
            }
        };
        *budget = budget.saturating_sub(text.len() + 1);
        active.push(name);
        let text = self.expand_all(&tokens(&text), active, budget);
        active.pop();
        Some((text, length + 1))
    }

    fn expand_all<'m>(
        &'m self,
        mut rest: &[Token],
        active: &mut Vec<&'m str>,
        budget: &mut usize,
    ) -> String {
        let mut text = String::new();
        while let Some(token) = rest.first() {
            let plain = || (if token.is_blank() { " " } else { token.text }.to_owned(), 1);
            let (part, length) = self.expand_one(rest, active, budget).unwrap_or_else(plain);
            text += &part;
            rest = &rest[length..];
        }
        text
    }

    fn substitute<'m>(
        &'m self,
        body: &str,
        parameters: &[String],
        given: &[&[Token]],
        active: &mut Vec<&'m str>,
        budget: &mut usize,
    ) -> String {
        let mut values: Vec<_> = given.iter().map(|g| self.expand_all(g, active, budget)).collect();
        if values.len() > parameters.len() {
            let spare = values.split_off(parameters.len() - 1);
            values.push(spare.join(","));
        }
        let (mut text, mut before) = (String::new(), "");
        for token in tokens(body) {
            let name = if token.text == "__VA_ARGS__" { "..." } else { token.text };
            let value = parameters.iter().zip(&values).find(|(parameter, _)| *parameter == name);
            match (token.text, value) {
                ("##", _) => text.truncate(text.trim_end().len()),
                ("#", _) => {}
                _ if token.is_blank() && before == "##" => {}
                (_, Some(_)) if before == "#" => text += "\"\"",
                (_, Some((_, value))) if text.len() < *budget => text += value.trim(),
                (other, _) => text += other,
            }
            before = if token.is_blank() { before } else { token.text };
        }
        text
    }

    /// Judges a condition as far as `defined`, `!`, `&&`, `||` and plain numbers go.
    pub fn holds(&self, condition: &[Token]) -> bool {
        let all = |part: &[Token]| part.split(|t| t.text == "&").all(|term| self.term_holds(term));
        condition.split(|token| token.text == "|").filter(|part| !part.is_empty()).any(all)
    }

    fn term_holds(&self, term: &[Token]) -> bool {
        let words: Vec<_> =
            term.iter().filter(|t| !t.is_blank() && !"()".contains(t.text)).collect();
        let number = |token: &Token| {
            let found = self
                .all
                .get(token.text)
                .filter(|_| token.kind == Kind::Word && self.is_defined(token.text));
            found.map_or(token.text, |found| &found.body).parse::<i64>().unwrap_or(0)
        };
        let negated = words.first().is_some_and(|first| first.text == "!");
        negated
            != match &words[usize::from(negated)..] {
                [] => true,
                [defined, name] if defined.text == "defined" => self.is_defined(name.text),
                [only] => number(only) != 0,
                [left, signs @ .., right] => {
                    let order = number(left).cmp(&number(right));
                    signs.iter().any(|sign| match sign.text {
                        "<" => order.is_lt(),
                        ">" => order.is_gt(),
                        "!" => order.is_ne(),
                        _ => order.is_eq() && signs[0].text != "!",
                    })
                }
            }
    }
}

//! Values as C again, in terms of what can be named at one site.

use rustc_hash::FxHashMap;

use super::values::{Class, Id, Node, Op, Origin, Values};
use super::{Named, Site};

/// In bytes. Shared parts are written out, so a value's text can grow very fast.
const LONGEST: usize = 2000;
const SIGNED: &str = "(long)";

#[derive(Clone, Debug, Default)]
pub struct Speller {
    texts: FxHashMap<Id, String>,
    /// The names in scope, which hide globals.
    visible: Vec<Named>,
}

/// Sums of constants carry rounding errors, which twelve digits hide.
pub fn real_number(value: f64) -> String {
    format!("{:?}", format!("{value:.11e}").parse().unwrap_or(value))
}

fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 { value.to_string() } else { real_number(value) }
}

/// Whether `text` has an operator outside all brackets.
fn is_compound(text: &str) -> bool {
    let mut depth = 0;
    text.starts_with('-')
        || text.chars().any(|sign| {
            depth += i32::from("([".contains(sign)) - i32::from(")]".contains(sign));
            sign == ' ' && depth == 0
        })
}

impl Speller {
    pub fn new(values: &Values, site: &Site) -> Self {
        let mut speller = Self::default();
        for named in site.names.iter().rev() {
            if speller.visible.iter().all(|inner| inner.name != named.name) {
                speller.visible.push(named.clone());
            }
        }
        for Named { name, place, value } in &speller.visible {
            // An unsigned variable would make a whole index unsigned, and no index negative.
            let is_plain =
                values.root_variable(*place).is_some_and(|own| &*own.kind.element == "int");
            let needs_cast =
                values.class(*place) == Class::Whole && values.rank(*place) == Some(0) && !is_plain;
            let text = if needs_cast { format!("{SIGNED}{name}") } else { name.to_string() };
            match values.terms(*value) {
                (terms, _) if terms.is_empty() => {}
                (terms, shift) if shift != 0.0 && terms.len() == 1 && terms[0].1 == 1.0 => {
                    if matches!(values.node(terms[0].0), Node::Counter(_) | Node::Call(..)) {
                        speller.texts.insert(terms[0].0, format!("{text} - ({})", number(shift)));
                    }
                }
                _ => drop(speller.texts.insert(*value, text)),
            }
        }
        speller
    }

    pub fn name(&mut self, id: Id, text: String) {
        self.texts.insert(id, text);
    }

    /// The name under which the variable that holds `place` is in scope.
    pub fn owner(&self, values: &Values, place: Id) -> Option<&str> {
        let root = values.root(place);
        self.visible
            .iter()
            .find(|named| named.place == root || named.value == root)
            .map(|named| &*named.name)
    }

    /// What `place` holds at the site.
    pub fn current(&self, values: &Values, place: Id) -> Option<String> {
        let named = self.visible.iter().find(|named| named.place == place);
        named.map(|named| named.name.to_string()).or_else(|| self.spell(values, place))
    }

    /// `place` as the left side of an assignment.
    pub fn target(&self, values: &Values, place: Id) -> Option<String> {
        let text = self.spell(values, place).filter(|text| !text.ends_with(')'))?;
        Some(text.trim_start_matches(SIGNED).to_owned())
    }

    /// The elements and members that `id` reads from memory, each as an lvalue.
    pub fn cells(&self, values: &Values, id: Id) -> Vec<(Id, String)> {
        let cells = values.places(id).into_iter().filter(|place| {
            values.root(*place) != *place
                && values.rank(*place) <= Some(0)
                && !self.texts.contains_key(place)
        });
        cells.filter_map(|place| Some((place, self.target(values, place)?))).collect()
    }

    pub fn operand(&self, values: &Values, id: Id) -> Option<String> {
        self.spell(values, id)
            .map(|text| if is_compound(&text) { format!("({text})") } else { text })
    }

    /// `None` if `id` depends on something that has no name at the site.
    pub fn spell(&self, values: &Values, id: Id) -> Option<String> {
        if let Some(text) = self.texts.get(&id) {
            return Some(text.clone());
        }
        let text = match values.node(id) {
            Node::Number { .. } | Node::Sum(..) => self.sum(values, id)?,
            Node::Apply(op, operands) => {
                let texts = operands.iter().map(|one| self.operand(values, *one));
                applied(*op, &texts.collect::<Option<Vec<_>>>()?)?
            }
            Node::Variable(_) => {
                let variable = values.root_variable(id)?;
                let is_hidden = self.visible.iter().any(|named| named.name == variable.name);
                (variable.origin == Origin::Global && !is_hidden)
                    .then(|| variable.name.to_string())?
            }
            Node::Element(array, index) => {
                format!("{}[{}]", self.operand(values, *array)?, self.spell(values, *index)?)
            }
            Node::Member(owner, name) => {
                let owner = self.spell(values, *owner)?;
                let is_whole = values.class(id) == Class::Whole && values.rank(id) == Some(0);
                let cast = if is_whole && values.is_fixed(id) { SIGNED } else { "" };
                format!("{cast}{owner}.{name}")
            }
            Node::Counter(_) | Node::Call(..) | Node::Lambda(_) => return None,
        };
        (text.len() <= LONGEST).then_some(text)
    }

    fn sum(&self, values: &Values, id: Id) -> Option<String> {
        let (terms, constant) = values.terms(id);
        let mut parts = Vec::new();
        for (term, times) in terms {
            let text = (term != id).then(|| self.operand(values, term))??;
            parts.push((
                times,
                if times.abs() == 1.0 { text } else { format!("{} * {text}", number(times.abs())) },
            ));
        }
        if constant != 0.0 || parts.is_empty() {
            parts.push((constant, number(constant.abs())));
        }
        parts.sort_by_key(|part| part.0 < 0.0);
        let signed = parts
            .iter()
            .map(|(times, text)| format!(" {} {text}", if *times < 0.0 { '-' } else { '+' }));
        let text: String = signed.collect();
        Some(text.strip_prefix(" + ").map_or_else(|| format!("-{}", &text[3..]), String::from))
    }
}

fn applied(op: Op, operands: &[String]) -> Option<String> {
    let sign = match (op, operands) {
        (Op::Reciprocal, [only]) => return Some(format!("1.0 / {only}")),
        (Op::Not, [only]) => return Some(format!("!{only}")),
        (Op::Root, [only]) => return Some(format!("sqrt({only})")),
        (Op::Abs, [only]) => return Some(format!("{only} < 0 ? -{only} : {only}")),
        (Op::Min, [a, b]) => return Some(format!("{a} < {b} ? {a} : {b}")),
        (Op::Max, [a, b]) => return Some(format!("{a} > {b} ? {a} : {b}")),
        (Op::Select, [test, a, b]) => return Some(format!("{test} ? {a} : {b}")),
        (Op::Product, _) => " * ",
        (Op::Quotient, _) => " / ",
        (Op::Remainder, _) => " % ",
        (Op::ShiftLeft, _) => " << ",
        (Op::ShiftRight, _) => " >> ",
        (Op::And, _) => " & ",
        (Op::Or, _) => " | ",
        (Op::Xor, _) => " ^ ",
        (Op::Less, _) => " < ",
        (Op::AtMost, _) => " <= ",
        (Op::Equal, _) => " == ",
        (Op::Both, _) => " && ",
        _ => return None,
    };
    Some(operands.join(sign))
}

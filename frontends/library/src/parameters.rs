//! From the `parameters:` of a system file to the values that a descriptor's formulas see.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use olympus_schema::limits::Limit;
use olympus_schema::names::check_distinct;
use olympus_schema::{Context, KernelEntry, Text, all};
use serde::de::IgnoredAny;

use super::descriptor::{Descriptor, Parameter, bad_formula};
use olympus_schema::formula::{self, Names, Value};

const ANY: [u64; 2] = [0, i32::MAX as u64];

/// Checks what the descriptor says of its parameters, whichever of them a system file sets.
pub fn check_declared(cx: &Context, descriptor: &Descriptor<IgnoredAny>) -> Option<()> {
    let declared = descriptor.parameters.iter().map(|parameter| &parameter.name);
    let is_distinct = check_distinct(cx, declared);
    let defaults = all(descriptor.parameters.iter().map(|parameter| {
        if parameter.range.is_some() && !parameter.choices.0.is_empty() {
            let error =
                Diagnostic::error("misplaced-key", "a parameter with `choices` has no `range`");
            return cx.fail(error.at(&cx.span(&parameter.name), "").help("keep one of the two"));
        }
        value(cx, parameter, &parameter.default)
    }));
    (is_distinct && defaults.is_some()).then_some(())
}

/// Every parameter and definition. `source` is the descriptor's text.
pub fn resolve(
    cx: &Context,
    entry: &KernelEntry,
    descriptor: &Descriptor<IgnoredAny>,
    source: &Arc<Source>,
) -> Option<Names> {
    let known = || descriptor.parameters.iter().map(|parameter| parameter.name.value.as_str());
    let unknown = entry.parameters.0.iter().filter(|(key, _)| !known().any(|k| k == key.value));
    let refusals = all(unknown.map(|(key, _)| {
        let message = format!("this kernel has no parameter `{}`", key.value);
        let error = Diagnostic::error("unknown-parameter", message).at(&cx.span(key), "");
        cx.fail::<()>(error.suggest(&key.value, known()))
    }));
    let values = all(descriptor.parameters.iter().map(|parameter| {
        let value = match given(entry, &parameter.name.value) {
            Some(text) => value(cx, parameter, text),
            None => cx.in_file(source.clone(), |cx| value(cx, parameter, &parameter.default)),
        };
        Some((parameter.name.value.clone(), value?))
    }));
    let mut names: Names = refusals.and(values)?.into_iter().collect();

    all(descriptor.requires.iter().map(|requirement| {
        if holds(cx, source, &requirement.that, &names)? {
            return Some(());
        }
        let mut error = Diagnostic::error("bad-parameters", &requirement.message);
        let mut values = Vec::new();
        for parameter in &descriptor.parameters {
            let name = &parameter.name.value;
            let mut words =
                requirement.that.value.split(|c: char| !c.is_alphanumeric() && c != '_');
            if words.any(|word| word == name) {
                let text = given(entry, name);
                error.labels.extend(text.map(|text| (cx.span(text), String::new())));
                values.push(format!("`{name}` is {}", text.unwrap_or(&parameter.default).value));
            }
        }
        if error.labels.is_empty() {
            error = error.at(&cx.span(&entry.name), "");
        }
        cx.fail(error.help(format!("change `parameters`; now {}", values.join(", "))))
    }))?;

    for (name, text) in &descriptor.definitions.0 {
        let text = text.as_ref().unwrap_or(name);
        let value = cx.in_file(source.clone(), |cx| evaluate(cx, text, &names))?;
        names.insert(name.value.clone(), value);
    }
    Some(names)
}

/// Whether a formula of the descriptor `source` is true.
pub fn holds(cx: &Context, source: &Arc<Source>, test: &Text, names: &Names) -> Option<bool> {
    let value = cx.in_file(source.clone(), |cx| evaluate(cx, test, names))?;
    let place = olympus_ir::yaml::span_of(source, test);
    Some(cx.recover(value.whole().map_err(|why| bad_formula(&place, why)))? != 0)
}

/// A board's value comes later in the list than the general one.
pub fn given<'e>(entry: &'e KernelEntry, name: &str) -> Option<&'e Text> {
    entry.parameters.0.iter().rfind(|(key, _)| key.value == name)?.1.as_ref()
}

pub fn evaluate(cx: &Context, text: &Text, names: &Names) -> Option<Value> {
    cx.recover(
        formula::evaluate(&text.value, names).map_err(|why| bad_formula(&cx.span(text), why)),
    )
}

fn value(cx: &Context, parameter: &Parameter, text: &Text) -> Option<Value> {
    if parameter.choices.0.is_empty() {
        let [least, most] = parameter.range.unwrap_or(ANY);
        let limit = Limit { key: parameter.name.value.as_str(), range: least..=most.min(ANY[1]) };
        return cx.whole(text, &limit).map(|value| Value::Whole(value as i64));
    }
    let choices = parameter.choices.0.iter().enumerate();
    let choices: Vec<_> = choices.map(|(index, (word, _))| (word.value.as_str(), index)).collect();
    let index = cx.choice(text, &choices)?;
    Some(parameter.choices.0[index].1.clone().unwrap_or(Value::Whole(index as i64)))
}

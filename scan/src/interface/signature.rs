//! The interface of a call of a known function, or of a function that is matched as a whole.

use std::collections::BTreeMap;

use super::{
    Differences, Interface, Passed, Region, Sink, buffer_element, extent_text, index_name, watched,
};
use crate::flow::Class;
use crate::pattern::{Argument, Form, Kernel, KnownCall};
use crate::syntax::{CallSite, Function, Program, SourceFile, Type, arguments, tokens};

/// Whether `name` fits `pattern`, in which `*` stands for any text.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == name,
        Some((start, rest)) => name.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|end| matches_pattern(rest, end)))
        }),
    }
}

/// `array` has one index for each dimension if it `is_nested`, and is otherwise flat.
fn pass(argument: &Argument, array: &str, is_nested: bool) -> Passed {
    let indices = (0..argument.extents.len()).map(index_name);
    let element = match &argument.extents[..] {
        [] => array.to_owned(),
        [_, width] if !is_nested => {
            format!("{array}[{} * {} + {}]", index_name(0), extent_text(width), index_name(1))
        }
        _ => indices.fold(array.to_owned(), |outer, index| format!("{outer}[{index}]")),
    };
    let (source, sink) = match (argument.extents.is_empty(), argument.is_const) {
        (true, _) => (Some(element), None),
        (_, true) => (Some(watched(&element)), None),
        _ => (
            None,
            Some(Sink { target: element, value: buffer_element(argument), reads: Vec::new() }),
        ),
    };
    Passed { argument: argument.clone(), source, sink }
}

fn interface(form: &Form, region: Region, passed: Vec<Passed>) -> Interface {
    let scalars = passed.iter().filter(|passed| passed.argument.extents.is_empty());
    let number = |passed: &Passed| passed.source.as_ref()?.trim_matches(['(', ')']).parse().ok();
    let sizes: BTreeMap<_, _> = scalars
        .filter_map(|passed| Some((passed.argument.name.clone(), number(passed)?)))
        .collect();
    Interface { sizes, ..Interface::new(form, region, passed) }
}

/// The region of a call whose name and arguments can be handed to the macro `wrapper`.
pub fn wrapped(file: &SourceFile, call: &CallSite, wrapper: &str) -> Option<Region> {
    let (name, _) = file.expanded.text[call.bytes.clone()].split_once('(')?;
    let list = file.written(&(call.bytes.start + name.len()..call.bytes.end))?;
    // The name itself may come from a macro without parameters.
    let start = file.expanded.origin(call.bytes.start).0;
    let is_word = |text: &str| {
        text.trim_end().chars().all(|sign| sign.is_ascii_alphanumeric() || "_:".contains(sign))
    };
    let all = tokens(&file.source.text[list.clone()]);
    let is_plain = is_word(name)
        && is_word(file.source.text.get(start..list.start)?)
        && all.iter().all(|token| token.text != "#");
    (is_plain && arguments(&all)?.0.len() == call.arguments.len())
        .then(|| Region::Wrapped { opening: start..list.start + 1, wrapper: wrapper.into() })
}

pub fn of_call(
    form: &Form,
    known: &KnownCall,
    file: &SourceFile,
    call: &CallSite,
    differences: &mut Differences,
) -> Option<Interface> {
    let text = &file.expanded.text;
    let mut given = BTreeMap::new();
    for (index, bytes) in call.arguments.iter().enumerate() {
        let argument = text[bytes.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        let assigns = ["==", "<=", ">=", "!="]
            .iter()
            .fold(argument.clone(), |rest, test| rest.replace(test, ""));
        if ["++", "--", "="].iter().any(|step| assigns.contains(step))
            || calls_a_function(&argument)
        {
            differences.refuse(format!("`{argument}` would be evaluated more than once"));
        }
        match known.arguments.get(index).map(|role| role.value.as_str()) {
            Some("_") => {
                differences.adapt(format!("the optional argument `{argument}` is dropped"))
            }
            Some(role) => drop(given.insert(role, format!("({argument})"))),
            None => {
                differences.confirm(format!("the argument `{argument}` is unknown, and is dropped"))
            }
        }
    }
    known.differs.iter().for_each(|how| differences.confirm(how));
    let mut passed = Vec::new();
    for argument in &form.arguments {
        match given.get(argument.name.as_str()) {
            Some(text) => passed.push(pass(argument, text, false)),
            None => differences.refuse(format!("the call has no argument for `{}`", argument.name)),
        }
    }
    let end = text[call.bytes.end..]
        .find(|sign: char| !sign.is_whitespace())
        .map_or(0, |gap| call.bytes.end + gap);
    let before = text[..call.bytes.start].trim_end();
    let is_statement = text[end..].starts_with(';')
        && (before.ends_with([';', '{', '}', ')']) && !before.ends_with("void)")
            || before.ends_with("else"));
    let region = match (is_statement, &form.result) {
        (true, _) => file.written(&(call.bytes.start..end + 1)).map(Region::Statement),
        (false, Some(_)) => file.written(&call.bytes).map(Region::Call),
        (false, None) => None,
    };
    if region.is_none() {
        differences.refuse("the call is in a macro, or its status is used");
    }
    Some(interface(form, region?, passed))
}

fn calls_a_function(argument: &str) -> bool {
    argument.match_indices('(').any(|(at, _)| {
        let before = argument[..at].trim_end();
        let is_pure = ["sizeof", ".size", ".data"].iter().any(|name| before.ends_with(name));
        before.ends_with(|last: char| last.is_alphanumeric() || last == '_') && !is_pure
    })
}

/// Pairs the parameters of `function` with the arguments of one of the kernel's forms, by name.
pub fn of_function<'k>(
    kernel: &'k Kernel,
    program: &Program,
    (file, function): &(usize, Function),
    differences: &mut Differences,
) -> Option<(&'k Form, Interface)> {
    let Some(whole) = &kernel.settings.whole else {
        differences.refuse("the library has no adapter for this form");
        return None;
    };
    let kinds: Vec<Type> = function
        .parameters
        .iter()
        .map(|parameter| program.resolved(&parameter.kind, *file))
        .collect();
    let pairing = |form: &'k Form| {
        let mut taken: Vec<usize> = Vec::new();
        for argument in &form.arguments {
            let suits = |index: &usize| {
                let (kind, is_array) = (&kinds[*index], !argument.extents.is_empty());
                let is_writable = !kind.is_const || !is_array || argument.is_const;
                !taken.contains(index)
                    && (kind.rank > 0) == is_array
                    && is_writable
                    && Class::of(&kind.element) == Class::Whole
            };
            let named = |pattern: &String| {
                (0..kinds.len()).filter(suits).find(|index| {
                    matches_pattern(pattern, &function.parameters[*index].name.to_lowercase())
                })
            };
            taken.push(whole.names.get(&argument.name)?.iter().find_map(named)?);
        }
        Some((form, taken))
    };
    let Some((form, taken)) =
        whole.forms.iter().filter_map(|name| kernel.form(&name.value)).find_map(pairing)
    else {
        differences.refuse("its parameters cannot be paired with the adapter's by their names");
        return None;
    };
    let name = |index: usize| &*function.parameters[index].name;
    let pairs: Vec<_> = form
        .arguments
        .iter()
        .zip(&taken)
        .map(|(argument, index)| format!("`{}` as {}", name(*index), argument.name))
        .collect();
    differences.confirm(format!(
        "the whole function is taken for `{}`, with {}",
        form.name,
        pairs.join(", ")
    ));
    for index in (0..kinds.len()).filter(|index| !taken.contains(index)) {
        match function.parameters[index].value {
            Some(_) => {
                differences.adapt(format!("the optional argument `{}` is dropped", name(index)))
            }
            None => differences.confirm(format!("the argument `{}` is dropped", name(index))),
        }
    }
    let Some(leaving) = success(function, differences) else {
        differences.refuse("what it returns on success is not a constant");
        return None;
    };
    let Some(bytes) = program.files[*file].written(&function.body_at) else {
        differences.refuse("its body is in a macro");
        return None;
    };
    let passed = form
        .arguments
        .iter()
        .zip(&taken)
        .map(|(argument, index)| pass(argument, name(*index), kinds[*index].rank > 1));
    Some((form, interface(form, Region::Body(bytes, leaving), passed.collect())))
}

/// The statement with which `function` ends.
fn success(function: &Function, differences: &mut Differences) -> Option<String> {
    use crate::syntax::{Expr, Statement};
    match function.body.last() {
        _ if &*function.result.element == "void" && function.result.rank == 0 => {
            Some("return;".into())
        }
        Some(Statement::Return(Some(Expr::Whole(status)))) => {
            differences.confirm(format!("it is taken to return {status} on success"));
            Some(format!("return {status};"))
        }
        _ => None,
    }
}

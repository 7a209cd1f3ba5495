//! The descriptor's `calls:`, which names what the driver's Python package offers of `calls.py`.

use std::collections::BTreeMap;
use std::sync::Arc;

use olympus_ir::Diagnostic;
use olympus_ir::system::Calls;
use olympus_netlist::names::is_identifier;
use olympus_schema::formula::{Names, Value};
use olympus_schema::{Context, KernelEntry, Text, all};

use super::{Opened, parameters};

const MODULE: &str = "calls.py";

/// `entry` is the system file's, and `cx` is in the descriptor.
pub fn read(
    cx: &Context,
    Opened { folder, descriptor, .. }: &Opened,
    entry: &KernelEntry,
    ip: &str,
    values: &Names,
) -> Option<Option<Arc<Calls>>> {
    let Some(first) = descriptor.calls.first() else { return Some(None) };
    let Some(file) = cx.recover(folder.file(MODULE, &cx.span(first)))? else {
        let error = Diagnostic::error("missing-file", format!("this kernel has no `{MODULE}`"));
        return cx.fail(error.at(&cx.span(first), "").help("put it beside the descriptor"));
    };
    let module = file.to_source().text.clone();
    let names = all(descriptor.calls.iter().map(|name| defined(cx, &module, name)))?;
    let (mut numbers, mut words, mut tables) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for parameter in &descriptor.parameters {
        let name = &parameter.name.value;
        if !parameter.choices.0.is_empty() {
            let word = parameters::given(entry, name).unwrap_or(&parameter.default);
            words.insert(name.clone(), word.value.clone());
        }
        match values.get(name) {
            Some(Value::Reals(table)) => tables.extend([(name.clone(), table.clone())]),
            Some(Value::Whole(number)) if !words.contains_key(name) => {
                numbers.insert(name.clone(), *number);
            }
            _ => {}
        }
    }
    Some(Some(Arc::new(Calls { ip: ip.to_owned(), module, names, numbers, words, tables })))
}

fn defined(cx: &Context, module: &str, name: &Text) -> Option<String> {
    let defines = |line: &str| {
        let rest = line.strip_prefix("def ").or(line.strip_prefix("class ")).unwrap_or(line);
        rest.strip_prefix(&name.value)
            .is_some_and(|after| after.trim_start().starts_with(['(', ':', '=']))
    };
    if is_identifier(&name.value) && module.lines().any(defines) {
        return Some(name.value.clone());
    }
    let error =
        Diagnostic::error("unknown-call", format!("`{MODULE}` defines no `{}`", name.value));
    cx.fail(error.at(&cx.span(name), "").help("name a function or a class of that file"))
}

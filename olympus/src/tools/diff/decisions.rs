//! The differences between two `plan.json`, by paths such as `kernels[fir].cores`.

use std::path::Path;

use olympus_ir::text::{grouped, rate};
use olympus_ir::{Diagnostic, Source};
use serde::Serialize;
use serde_json::{Map, Value};

/// The keys that name the items of a list, so that an item is compared with its namesake.
const NAMING_KEYS: [&str; 4] = ["name", "top", "buffer", "module"];

/// One side is null for what only the other plan has.
#[derive(Debug, Serialize)]
pub struct Change {
    path: String,
    old: Value,
    new: Value,
}

impl Change {
    pub fn row(&self) -> Vec<String> {
        let change = match (&self.old, &self.new) {
            (Value::Null, Value::Object(_)) => "added".to_owned(),
            (Value::Object(_), Value::Null) => "removed".to_owned(),
            (old, new) if shown(old) == shown(new) => format!("{old} -> {new}"),
            (old, new) => format!("{} -> {}", shown(old), shown(new)),
        };
        vec![self.path.clone(), change]
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => match (number.as_u64(), number.as_f64()) {
            (Some(whole), _) => grouped(whole),
            (_, Some(real)) if real >= 1000.0 => rate(real),
            (_, real) => ((1e3 * real.unwrap_or_default()).round() / 1e3).to_string(),
        },
        Value::Array(items) => {
            format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

pub fn read(folder: &Path) -> Result<Value, Diagnostic> {
    let refuse = |cause: String| {
        Diagnostic::error(
            "not-an-output-folder",
            format!("`{}` holds no plan: {cause}", folder.display()),
        )
        .help("name two folders that `olympus build` or `olympus mem -o` wrote")
    };
    let source = Source::read(&folder.join("plan.json")).map_err(|error| refuse(error.message))?;
    let plan: Map<String, Value> = serde_json::from_str(&source.text)
        .map_err(|error| refuse(format!("in `plan.json`, {error}")))?;
    Ok(plan.into())
}

pub fn between(old: &Value, new: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    compare("", old, new, &mut changes);
    // What was chosen comes before what follows from it.
    changes.sort_by_key(|change| match change.path.split_once(['.', '[']) {
        None => 0,
        Some(("kernels" | "units", _)) => 1,
        Some(_) => 2,
    });
    changes
}

fn compare(path: &str, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    let (Some(old_members), Some(new_members)) = (members(old), members(new)) else {
        changes.extend((old != new).then(|| Change {
            path: path.to_owned(),
            old: old.clone(),
            new: new.clone(),
        }));
        return;
    };
    let added = new_members.keys().filter(|key| !old_members.contains_key(*key));
    for key in old_members.keys().chain(added) {
        let [old, new] =
            [&old_members, &new_members].map(|side| side.get(key).unwrap_or(&Value::Null));
        compare(format!("{path}{key}").trim_start_matches('.'), old, new, changes);
    }
}

/// The parts of an object, or of a list of objects, by what each adds to a path.
fn members(value: &Value) -> Option<Map<String, Value>> {
    match value {
        Value::Object(fields) => {
            Some(fields.iter().map(|(key, field)| (format!(".{key}"), field.clone())).collect())
        }
        Value::Array(items) if items.iter().all(Value::is_object) => {
            let member = |(place, item): (usize, &Value)| {
                let name = NAMING_KEYS.iter().find_map(|key| item[key].as_str());
                (format!("[{}]", name.unwrap_or(&place.to_string())), item.clone())
            };
            Some(items.iter().enumerate().map(member).collect())
        }
        _ => None,
    }
}

//! The library kernels' own Python modules, and what tells them how this system built each kernel.

use olympus_ir::OutputFile;
use olympus_ir::system::Calls;
use serde_json::{Map, Value, json};

use super::description::SystemDescription;
use super::python::python_names;

/// What the package has besides.
const PACKAGE_NAMES: &str = "Device Error Path Status UnitStatus Variant calls runtime";

pub struct LibraryCalls<'a> {
    modules: Vec<(String, &'a Calls)>,
    pub imports: Vec<Import<'a>>,
    /// The first arguments of `Built`, for each kernel.
    pub kernels: Vec<String>,
}

pub struct Import<'a> {
    pub module: String,
    pub name: &'a str,
    /// Its name in the package.
    pub alias: String,
}

impl<'a> LibraryCalls<'a> {
    pub fn new(system: &'a SystemDescription) -> Self {
        let kernels = system.kernels.iter().filter_map(|kernel| Some((kernel.name, kernel.calls?)));
        let mut distinct: Vec<&Calls> = kernels.clone().map(|(_, calls)| calls).collect();
        distinct.sort_by_key(|calls| &calls.ip);
        distinct.dedup_by_key(|calls| calls.ip.clone());
        let plain = |calls: &&Calls| {
            format!("ip_{}", calls.ip.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
        };
        let stems: Vec<String> = distinct.iter().map(plain).collect();
        let stems = python_names(&stems.iter().map(String::as_str).collect::<Vec<_>>(), "");
        let modules: Vec<_> = stems.into_iter().zip(distinct).collect();

        let offered = modules.iter().flat_map(|(module, calls)| {
            calls.names.iter().map(move |name| (module.clone(), name.as_str()))
        });
        let names: Vec<&str> = offered.clone().map(|(_, name)| name).collect();
        let imports = (offered.zip(python_names(&names, PACKAGE_NAMES)))
            .map(|((module, name), alias)| Import { module, name, alias })
            .collect();
        Self { imports, kernels: kernels.map(arguments).collect(), modules }
    }

    pub fn files(&self) -> Vec<OutputFile> {
        let modules = (self.modules.iter()).map(|(stem, calls)| {
            OutputFile::new(format!("calls/{stem}.py"), calls.module.as_str())
        });
        let package = self.modules.first().map(|_| OutputFile::new("calls/__init__.py", ""));
        modules.chain(package).collect()
    }
}

/// JSON's strings, numbers, lists and objects are Python's too.
fn arguments((name, calls): (&str, &Calls)) -> String {
    let numbers = calls.numbers.iter().map(|(key, number)| (key.clone(), json!(number)));
    let words = calls.words.iter().map(|(key, word)| (key.clone(), json!(word)));
    let parameters = Value::Object(numbers.chain(words).collect::<Map<_, _>>());
    format!("{}, {}, {parameters}, {}", json!(name), json!(calls.ip), json!(calls.tables))
}

//! The Python package: the runtime, and a typed method for each kernel.

use askama::Template;
use olympus_ir::system::Role;
use olympus_ir::{ElementType, OutputFile};

use super::calls::LibraryCalls;
use super::description::{KernelDescription, SystemDescription};
use super::parameter::Parameter;
use super::{abi, embedded, render};

const KEYWORDS: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield";

/// What the package's annotations and method bodies refer to.
const GLOBALS: &str = "ArrayLike Call NDArray Resident Tuner float int np property self";
const DEVICE_MEMBERS: &str = "adaptive allocate close is_stateful kernels parameters \
    rejected_records run set_transfer start stream upload wait";
const BATCH_NAMES: &str = "jobs outputs units";

pub fn files(system: &SystemDescription) -> Vec<OutputFile> {
    let names: Vec<&str> = system.kernels.iter().map(|kernel| kernel.name).collect();
    let methods = python_names(&names, DEVICE_MEMBERS);
    let results: Vec<_> = methods.iter().map(|method| camel_case(method) + "Result").collect();
    let results = python_names(&results.iter().map(String::as_str).collect::<Vec<_>>(), "");
    let starters: Vec<_> = names.iter().map(|name| format!("start_{name}")).collect();
    let starters: Vec<_> = starters.iter().map(String::as_str).collect();
    let starters = python_names(&starters, &methods.join(" "));
    let kernels = (system.kernels.iter().zip(methods.into_iter().zip(starters)).zip(results))
        .map(|((kernel, method), result)| PythonKernel::new(kernel, method, result))
        .collect();
    let runtime = embedded("python/")
        .into_iter()
        .map(|file| OutputFile::new(file.path.trim_start_matches("python/"), file.contents));
    let calls = LibraryCalls::new(system);
    let mut own = calls.files();
    own.push(render("__init__.py", Package { system, kernels, calls }));
    own.push(OutputFile::new("py.typed", ""));
    let folder = format!("python/{}_host", system.name);
    runtime.chain([abi::file()]).chain(own).map(|file| file.under(&folder)).collect()
}

#[derive(Template)]
#[template(path = "package.py.in")]
struct Package<'a> {
    system: &'a SystemDescription<'a>,
    kernels: Vec<PythonKernel<'a>>,
    calls: LibraryCalls<'a>,
}

struct PythonKernel<'a> {
    name: &'a str,
    method: String,
    /// The method that does not wait.
    starter: String,
    /// The class of its results.
    result: String,
    parameters: Vec<(String, &'a Parameter)>,
}

impl<'a> PythonKernel<'a> {
    fn new(
        kernel: &'a KernelDescription,
        (method, starter): (String, String),
        result: String,
    ) -> Self {
        let names: Vec<&str> = kernel.parameters.iter().map(|it| it.name.as_str()).collect();
        let names = python_names(&names, &format!("{BATCH_NAMES} {result}"));
        let parameters = names.into_iter().zip(&kernel.parameters).collect();
        Self { name: kernel.name, method, starter, result, parameters }
    }

    /// Each beside whether it only starts the batch.
    fn methods(&self) -> [(&str, bool); 2] {
        [(&self.method, false), (&self.starter, true)]
    }
}

/// A user's names, with `_` added to those that Python or the package has a use for. A leading `_`
/// would make a name private, so it gets `x` before it.
pub fn python_names(names: &[&str], members: &str) -> Vec<String> {
    let lists = [KEYWORDS, GLOBALS, members];
    let is_reserved = |name: &str| lists.iter().any(|list| list.split(' ').any(|it| it == name));
    let mut chosen: Vec<String> = Vec::new();
    for &name in names {
        let mut spelling = if name.starts_with('_') { format!("x{name}") } else { name.to_owned() };
        while is_reserved(&spelling)
            || chosen.contains(&spelling)
            || (spelling != name && names.contains(&spelling.as_str()))
        {
            spelling.push('_');
        }
        chosen.push(spelling);
    }
    chosen
}

pub fn camel_case(name: &str) -> String {
    let words = name.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect()
}

impl Parameter {
    fn numpy_type(&self) -> String {
        match (self.number().kind, 8 * self.number().bytes()) {
            (_, 65..) => "uint64".into(),
            (ElementType::Uint, bits) => format!("uint{bits}"),
            (ElementType::Int, bits) => format!("int{bits}"),
            (ElementType::Float32 | ElementType::Float64, bits) => format!("float{bits}"),
        }
    }

    /// With the default, for what may be left out.
    fn python_annotation(&self) -> String {
        let number = if self.element.holds_reals() { "float" } else { "int" };
        match self.role {
            None if self.default.is_some() || self.counts_an_input => {
                format!("{number} | None = None")
            }
            None => number.into(),
            Some(Role::Out) => {
                format!("NDArray[np.{}] | Resident | None = None", self.numpy_type())
            }
            Some(_) => "ArrayLike | Resident".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_names_avoid_every_other_name() {
        let names = ["in", "in_", "jobs", "_a", "x_a", "S", "self"];
        let expected = ["in__", "in_", "jobs_", "x_a_", "x_a", "S", "self_"];
        assert_eq!(python_names(&names, BATCH_NAMES), expected);
    }
}

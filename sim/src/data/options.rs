//! The data options of a command, and the arrays and scalars that they name.

use std::str::FromStr;

use olympus_ir::system::{Interface, Role};
use olympus_ir::{Diagnostic, Diagnostics, Span, names};

/// `KERNEL.NAME=VALUE`.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub kernel: String,
    pub name: String,
    pub value: String,
}

impl Assignment {
    /// Whether it gives an argument that is named like a key.
    pub fn is_secret(&self) -> bool {
        names::is_secret(&self.name)
    }
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('=').and_then(|(target, value)| Some((target.split_once('.')?, value)));
        match parts {
            Some(((kernel, name), value)) if !value.is_empty() => {
                Ok(Self { kernel: kernel.into(), name: name.into(), value: value.into() })
            }
            _ => Err("expected the kernel's name, a dot, the argument's name, `=` and a value"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct DataOptions {
    pub jobs: Option<u64>,
    pub inputs: Vec<Assignment>,
    pub outputs: Vec<Assignment>,
    pub expects: Vec<Assignment>,
    pub scalars: Vec<Assignment>,
}

/// One of the options that take assignments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Input,
    Output,
    Expect,
    Set,
}

impl Flag {
    const ALL: [Self; 4] = [Self::Input, Self::Output, Self::Expect, Self::Set];

    fn spelling(self) -> &'static str {
        ["--input", "--output", "--expect", "--set"][self as usize]
    }

    /// The names in `kernel` that the option applies to.
    fn targets(self, kernel: &Interface) -> Vec<String> {
        let buffers = |applies: fn(Role) -> bool| {
            let buffers = kernel.host_buffers().into_iter();
            buffers.filter(|buffer| applies(buffer.role)).map(|buffer| buffer.name).collect()
        };
        match self {
            Self::Input => buffers(Role::is_loaded),
            Self::Output | Self::Expect => buffers(Role::is_stored),
            Self::Set => kernel.scalars.iter().map(|scalar| scalar.name.clone()).collect(),
        }
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::Input => "a `const`, `in` or `inout` array, or a scalar with `per: job`",
            Self::Output | Self::Expect => "an `out` or `inout` array",
            Self::Set => "a scalar",
        }
    }
}

impl DataOptions {
    fn assignments(&self, flag: Flag) -> &[Assignment] {
        [&self.inputs, &self.outputs, &self.expects, &self.scalars][flag as usize]
    }

    /// What `flag` gives to the argument `name` of `kernel`.
    pub(super) fn value(&self, flag: Flag, kernel: &Interface, name: &str) -> Option<&str> {
        let mut assignments = self.assignments(flag).iter();
        let found = assignments.find(|given| given.kernel == kernel.name && given.name == name);
        found.map(|given| given.value.as_str())
    }

    /// Reports each assignment that names nothing, the wrong kind of thing, or the same thing again.
    pub(super) fn check_names(&self, kernels: &[&Interface], diagnostics: &mut Diagnostics) {
        for flag in Flag::ALL {
            let assignments = self.assignments(flag);
            for (place, given) in assignments.iter().enumerate() {
                diagnostics.recover(check_name(flag, given, &assignments[..place], kernels));
            }
        }
    }
}

fn check_name(
    flag: Flag,
    given: &Assignment,
    earlier: &[Assignment],
    kernels: &[&Interface],
) -> Result<(), Diagnostic> {
    let Assignment { kernel: kernel_name, name, .. } = given;
    let option = format!("`{} {kernel_name}.{name}`", flag.spelling());
    let Some(kernel) = kernels.iter().find(|kernel| kernel.name == *kernel_name) else {
        let message = format!("{option}: there is no kernel `{kernel_name}`");
        let known = kernels.iter().map(|kernel| kernel.name.as_str());
        return Err(Diagnostic::error("unknown-kernel", message).suggest(kernel_name, known));
    };
    if earlier.iter().any(|other| other.kernel == *kernel_name && other.name == *name) {
        let message = format!("{option} is given twice");
        return Err(Diagnostic::error("repeated-option", message).help("remove one of them"));
    }
    let targets = flag.targets(kernel);
    if targets.contains(name) {
        return Ok(());
    }
    let Some(span) = declaration(kernel, name) else {
        let message = format!("{option}: `{kernel_name}` has no array or scalar `{name}`");
        let known = targets.iter().map(String::as_str);
        return Err(Diagnostic::error("unknown-argument", message).suggest(name, known));
    };
    let message = format!("{option} does not name {}", flag.purpose());
    let fix = match Flag::ALL.iter().find(|other| other.targets(kernel).contains(name)) {
        Some(other) => format!("`{}` applies to it", other.spelling()),
        None => "a temporary never leaves the chip; give it `role: out` to see it".into(),
    };
    Err(Diagnostic::error("wrong-argument", message).at(span, "declared here").help(fix))
}

fn declaration<'a>(kernel: &'a Interface, name: &str) -> Option<&'a Span> {
    let arrays = kernel.arrays.iter().map(|array| (&array.name, &array.span));
    let scalars = kernel.scalars.iter().map(|scalar| (&scalar.name, &scalar.span));
    let span = arrays.chain(scalars).find(|(declared, _)| *declared == name).map(|(_, span)| span);
    span.or_else(|| Some(&kernel.stream_of(name)?.span))
}

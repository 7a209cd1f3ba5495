//! A kernel's `scan.yaml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use olympus_ir::yaml::{self, Spanned};
use olympus_ir::{Diagnostic, Source};
use serde::Deserialize;

use super::Form;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The kernel's parameters that follow from an argument of the adapter.
    pub sizes: BTreeMap<String, Size>,
    pub parameters: BTreeMap<String, String>,
    /// For a parameter, each choice with the constants in the code that call for it.
    pub constants: BTreeMap<String, BTreeMap<String, Vec<u64>>>,
    pub forms: Vec<FormSettings>,
    pub weights: Option<Weights>,
    /// Kernels that this one is a special case of, or holds as a part.
    pub supersedes: Vec<String>,
    /// A function is this kernel if it, with those that it calls, has one mark of each list.
    pub marks: Vec<Vec<Mark>>,
    pub whole: Option<Whole>,
    pub calls: Vec<KnownCall>,
    /// Calls that say what a library's plan is for. They are wrapped wherever a call of `calls` is.
    pub plans: Vec<KnownCall>,
    pub behaviour: Option<Behaviour>,
    pub generators: Vec<Generator>,
}

/// Forms that are compared with what a function does when it runs, and not with its code.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub forms: Vec<Spanned<String>>,
    pub needs: Trait,
    /// What the function's whole numbers are set to, until it does what a form does.
    pub values: Spanned<Vec<u8>>,
    /// The sizes at which the patch is then tried, the cheapest first.
    pub sizes: Spanned<Vec<u8>>,
    /// The runs that may compute something else before a function is given up.
    pub patience: usize,
    /// For each scalar that is no size, its values in C. `size` is the product of the sizes.
    #[serde(default)]
    pub choices: BTreeMap<String, Vec<String>>,
    /// A scalar by which all results are multiplied, so that one run serves all its choices.
    pub factor: Option<String>,
    /// Outputs that a function need not have.
    #[serde(default)]
    pub optional: Vec<String>,
    /// Whether the adapters leave data to the program for which its tests for zero matter.
    #[serde(default)]
    pub declines_zeros: bool,
}

/// What a function's text must show, with its helpers, to be worth running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trait {
    /// Nested loops that add up products.
    Products,
    /// Three such loops, and a division.
    Elimination,
    /// Nested loops with sines and cosines, or with a product of complex numbers.
    Rotation,
}

/// Functions that return a random number.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    pub names: Vec<String>,
    pub form: Spanned<String>,
    /// For whole numbers from 0: how many there are, in C.
    pub count: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Size {
    /// The largest counts.
    pub of: Vec<Spanned<String>>,
    #[serde(default)]
    pub least: u64,
    pub most: Option<u64>,
    pub multiple: Option<std::num::NonZeroU64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormSettings {
    pub name: Spanned<String>,
    #[serde(default)]
    pub parameters: BTreeMap<String, String>,
    /// Whole numbers in this form are something else, such as a long multiplication.
    #[serde(default)]
    pub reals_only: bool,
    /// The form whose code gives this one's results, if this one leaves a part out.
    pub computes: Option<Spanned<String>>,
    /// An array that must keep earlier samples from one call or iteration to the next.
    pub delay_line: Option<String>,
    /// Whether its output is, for each iteration of its first loop, the one of its second that wins.
    #[serde(default)]
    pub is_search: bool,
}

/// Arrays of the forms whose values are built into the kernel.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub arrays: Vec<String>,
    /// `savgol_weights`, or a parameter whose choices are tables.
    pub from: String,
    /// Whether a loop is this kernel even if its weights are not known to be such.
    #[serde(default)]
    pub optional: bool,
    /// Parts of a function's name that vouch for weights that cannot be seen.
    #[serde(default)]
    pub words: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a number, the start of a table, or a part of a called name")]
pub enum Mark {
    Number(u64),
    Table(Vec<u64>),
    Word(String),
}

/// The adapter for a function that is matched as a whole, by the names of its parameters.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Whole {
    pub forms: Vec<Spanned<String>>,
    /// For an argument, the patterns of the names that programs give it.
    pub names: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownCall {
    /// Patterns with `*`.
    pub names: Vec<String>,
    pub form: Option<Spanned<String>>,
    /// The form's argument for each of the call's, or `_` for an optional one.
    #[serde(default)]
    pub arguments: Vec<Spanned<String>>,
    /// What the user must confirm. For a plan, why no target can run it.
    pub differs: Option<String>,
    pub differs_in_cpp: Option<String>,
    /// A macro of `calls.h` that takes the place of the call, instead of `arguments`.
    pub wrapper: Option<Spanned<String>>,
    /// Whether a program that defines the function may well hold a copy of the library.
    #[serde(default)]
    pub is_often_copied: bool,
}

/// The parameters of the macro `name`.
pub fn wrapper_parameters<'t>(wrappers: &'t str, name: &str) -> Option<Vec<&'t str>> {
    let (_, rest) = wrappers.split_once(&format!("#define {name}("))?;
    Some(rest.split_once(')')?.0.split(',').map(str::trim).collect())
}

impl Settings {
    /// Refuses a name that `reference.c` lacks.
    pub fn check(
        &self,
        source: &Arc<Source>,
        forms: &[Form],
        wrappers: &str,
    ) -> Result<(), Diagnostic> {
        let refuse =
            |message: String, span| Err(Diagnostic::error("bad-pattern", message).at(&span, ""));
        for name in self.calls.iter().chain(&self.plans).filter_map(|call| call.wrapper.as_ref()) {
            if wrapper_parameters(wrappers, &name.value).is_none() {
                return refuse(
                    format!("`calls.h` has no macro `{}`", name.value),
                    yaml::span_of(source, name),
                );
            }
        }
        for list in self.behaviour.iter().flat_map(|own| [&own.values, &own.sizes]) {
            if list.value.is_empty() {
                return refuse("this list needs a number".into(), yaml::span_of(source, list));
            }
        }
        let unknown = |name: &Spanned<String>, what: &str, known: Vec<&str>| {
            if known.contains(&name.value.as_str()) {
                return Ok(());
            }
            let error = Diagnostic::error(
                "bad-pattern",
                format!("`reference.c` has no {what} `{}`", name.value),
            );
            Err(error.at(&yaml::span_of(source, name), "").suggest(&name.value, known))
        };
        let named = (self.forms.iter().map(|form| &form.name))
            .chain(self.forms.iter().filter_map(|form| form.computes.as_ref()))
            .chain(self.behaviour.iter().flat_map(|behaviour| &behaviour.forms))
            .chain(self.generators.iter().map(|generator| &generator.form))
            .chain(self.whole.iter().flat_map(|whole| &whole.forms))
            .chain(self.calls.iter().filter_map(|call| call.form.as_ref()));
        for name in named {
            unknown(name, "function", forms.iter().map(|form| form.name.as_str()).collect())?;
        }
        let arguments = |only: Option<&str>| {
            let forms = forms.iter().filter(|form| only.is_none_or(|name| name == form.name));
            forms.flat_map(|form| &form.arguments).map(|argument| argument.name.as_str()).collect()
        };
        self.sizes
            .values()
            .flat_map(|size| &size.of)
            .try_for_each(|name| unknown(name, "argument", arguments(None)))?;
        for call in &self.calls {
            for argument in call.arguments.iter().filter(|argument| argument.value != "_") {
                unknown(
                    argument,
                    "argument",
                    arguments(call.form.as_ref().map(|form| form.value.as_str())),
                )?;
            }
        }
        Ok(())
    }
}

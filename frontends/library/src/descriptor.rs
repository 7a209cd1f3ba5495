//! A kernel's `kernel.yaml`.
//!
//! It is read twice: first for its parameters, and then, with each `$(formula)` replaced by its
//! value, for `core:`, which is an entry of a system file's `kernels:`.

use std::ops::Range;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, yaml};
use olympus_schema::{Context, Entries, KernelEntry, Text};
use serde::Deserialize;
use serde::de::IgnoredAny;

use olympus_schema::formula::{self, Names, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Descriptor<Core> {
    pub description: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    #[serde(default)]
    pub requires: Vec<Requirement>,
    /// Names for formulas that later ones use.
    #[serde(default, rename = "let")]
    pub definitions: Entries<Option<Text>>,
    /// The formula for each parameter of the top module.
    #[serde(default)]
    pub verilog: Entries<Option<Text>>,
    /// These three are the kernel's `Shapes`.
    #[serde(default)]
    pub exact_shapes: bool,
    #[serde(default)]
    pub series: Vec<Text>,
    pub chained_by: Option<Text>,
    /// What the driver's Python package offers of `calls.py`.
    #[serde(default)]
    pub calls: Vec<Text>,
    pub core: Core,
    pub instead: Option<Instead<Core>>,
}

/// Another core, for parameters that need other ports.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instead<Core> {
    pub when: Text,
    #[serde(default)]
    pub verilog: Entries<Option<Text>>,
    pub core: Core,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: Text,
    pub default: Text,
    pub range: Option<[u64; 2]>,
    /// Words, each with what it stands for in formulas.
    #[serde(default)]
    pub choices: Entries<Option<Value>>,
    #[serde(default)]
    pub about: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    pub that: Text,
    #[serde(rename = "else")]
    pub message: String,
}

/// All but the core. Its places hold in `source`. A `$(...)` outside the core becomes text that is
/// neither a number nor a formula, and so is refused.
pub fn outline(source: &Arc<Source>) -> Result<Descriptor<IgnoredAny>, Diagnostic> {
    yaml::parse(&substitute(source, |place| Ok(format!("${}", "_".repeat(place.len() - 1))))?)
}

/// The core for the parameters `names`, and the text in which its places hold.
pub fn core(
    source: &Arc<Source>,
    names: &Names,
    is_other: bool,
) -> Result<(KernelEntry, Arc<Source>), Diagnostic> {
    let filled = substitute(source, |place| {
        let text = &source.text[place.start + 1..place.end];
        let value = formula::evaluate(text, names).and_then(|value| value.whole());
        value.map(|value| value.to_string()).map_err(|why| bad_formula(&source.span(place), why))
    })?;
    let Descriptor { core, instead, .. } = yaml::parse::<Descriptor<KernelEntry>>(&filled)?;
    Ok((instead.filter(|_| is_other).map_or(core, |other| other.core), filled))
}

pub fn bad_formula(place: &olympus_ir::Span, why: String) -> Diagnostic {
    Diagnostic::error("bad-formula", "cannot work out this formula").at(place, why).help(
        "use whole numbers, parameters, C's operators, and if, min, max, ceil, clog2, pow2, sum or count",
    )
}

/// `source` with each `$(...)` outside a comment replaced by what `value` makes of its place.
fn substitute(
    source: &Arc<Source>,
    value: impl Fn(Range<usize>) -> Result<String, Diagnostic>,
) -> Result<Arc<Source>, Diagnostic> {
    let (mut text, mut at) = (String::new(), 0);
    for line in source.text.split_inclusive('\n') {
        let end = at + line.len();
        let comment = if line.starts_with('#') { Some(0) } else { line.find(" #") };
        let code_end = comment.map_or(end, |comment| at + comment);
        while let Some(start) = source.text[at..code_end].find("$(").map(|found| at + found) {
            let length = bracketed(&source.text[start..code_end]).ok_or_else(|| {
                bad_formula(&source.span(start..start + 2), "this line does not close it".into())
            })?;
            text += &source.text[at..start];
            at = start + length;
            text += &value(start..at)?;
        }
        text += &source.text[at..end];
        at = end;
    }
    Ok(Source::new(&source.name, &text))
}

/// The length of `text` through the bracket that closes its first.
fn bracketed(text: &str) -> Option<usize> {
    let mut depth = 0;
    let close = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    });
    close.map(|close| close + 1)
}

/// Keys in the `core:` of a library's descriptor that only a system file decides.
pub fn refuse_system_keys(cx: &Context, core: &KernelEntry) {
    let texts = [
        ("ip", core.ip.as_ref()),
        ("parameters", core.parameters.0.first().map(|(name, _)| name)),
        ("replicas", core.replicas.as_ref()),
        ("dispatch", core.dispatch.as_ref()),
        ("key", core.key.as_ref().and_then(|key| key.value.first())),
        ("gather", core.gather.as_ref()),
        ("at_end", core.at_end.as_ref()),
    ];
    for (key, text) in texts
        .into_iter()
        .chain(core.planner_keys())
        .chain(core.models())
        .chain(core.generator_keys())
        .filter_map(|(key, text)| Some((key, text?)))
    {
        let why = "only the system file that uses this kernel can set it";
        cx.refuse_ineffective(key, &cx.span(text), why, "move it there");
    }
}

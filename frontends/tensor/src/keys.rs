//! What a kernel's entry in the system file says to this front end.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::system::Model;
use olympus_schema::limits::{HEIGHT, Limit};
use olympus_schema::{Context, KernelEntry, all};

use crate::design::{Design, MOST_LANES};
use crate::format::Format;
use crate::program::Role;
use crate::syntax::Parsed;

const MULTIPLIERS: Limit<u64> = Limit { key: "multipliers", range: 1..=4 * MOST_LANES };
const TILE_BYTES: Limit<u64> = Limit { key: "tile_bytes", range: 1..=1 << 26 };
/// Stands before the name of a size in a model's settings.
const SIZE: &str = "size ";

#[derive(Debug)]
pub struct Keys {
    pub format: Format,
    pub sizes: BTreeMap<String, u64>,
    pub multipliers: Option<u64>,
    pub tile_bytes: Option<u64>,
}

impl Keys {
    pub fn read(cx: &Context, entry: &KernelEntry) -> Option<Self> {
        let format = entry.kind.as_ref().map_or(Some(Format::Float64), |text| {
            cx.recover(Format::parse(&text.value).map_err(|error| error.at(&cx.span(text), "")))
        });
        let sizes = all(entry.parameters.0.iter().map(|(name, value)| {
            let limit = Limit { key: name.value.as_str(), range: 0..=*HEIGHT.range.end() };
            Some((name.value.clone(), cx.whole(value.as_ref().unwrap_or(name), &limit)?))
        }));
        let [multipliers, tile_bytes] =
            [(&entry.multipliers, MULTIPLIERS), (&entry.tile_bytes, TILE_BYTES)].map(
                |(text, limit)| {
                    text.as_ref().map_or(Some(None), |text| cx.whole(text, &limit).map(Some))
                },
            );
        let (format, sizes) = (format?, sizes?.into_iter().collect());
        Some(Self { format, sizes, multipliers: multipliers?, tile_bytes: tile_bytes? })
    }

    /// What the interpreter needs of them.
    pub fn settings(&self) -> BTreeMap<String, String> {
        let sizes =
            self.sizes.iter().map(|(name, size)| (format!("{SIZE}{name}"), size.to_string()));
        let fixed = [("type", self.format.name()), (Model::STATELESS, String::new())];
        sizes.chain(fixed.map(|(key, value)| (key.to_owned(), value))).collect()
    }

    pub fn from_settings(settings: &BTreeMap<String, String>) -> Result<Self, Diagnostic> {
        let size = |(key, value): (&String, &String)| {
            Some((key.strip_prefix(SIZE)?.to_owned(), value.parse().ok()?))
        };
        let format = Format::parse(settings.get("type").map_or("", String::as_str))?;
        Ok(Self {
            format,
            sizes: settings.iter().filter_map(size).collect(),
            multipliers: None,
            tile_bytes: None,
        })
    }
}

/// Marks the constants, and checks that the program has all that the entry names.
pub fn apply(
    cx: &Context,
    entry: &KernelEntry,
    Parsed { program, sizes }: &mut Parsed,
) -> Option<()> {
    let unknown_sizes = entry.parameters.0.iter().filter(|(name, _)| !sizes.contains(&name.value));
    let refusals = unknown_sizes.map(|(name, _)| {
        let message = format!("the program has no size `{}`", name.value);
        let error = Diagnostic::error("unknown-parameter", message).at(&cx.span(name), "");
        cx.fail(error.suggest(&name.value, sizes.iter().map(String::as_str)))
    });
    let constants = entry.constants.iter().map(|name| {
        let (span, name) = (cx.span(name), name.value.as_str());
        let having = |roles: [Role; 2]| {
            program.arrays.iter().position(|own| own.name == name && roles.contains(&own.role))
        };
        if let Some(output) = having([Role::Output; 2]) {
            let error = Diagnostic::error("wrong-role", format!("`{name}` cannot be a constant"));
            return cx
                .fail(error.at(&span, "").at(&program.arrays[output].span, "it is an output"));
        }
        let Some(input) = having([Role::Input, Role::Constant]) else {
            let inputs = program.arrays.iter().filter(|own| own.role == Role::Input);
            let error = Diagnostic::error("unknown-array", format!("there is no input `{name}`"));
            return cx.fail(error.at(&span, "").suggest(name, inputs.map(|own| own.name.as_str())));
        };
        program.arrays[input].role = Role::Constant;
        Some(())
    });
    all(refusals.chain(constants)).map(drop)
}

/// `smallest` is the first of the cores that were found.
pub fn check_design(cx: &Context, entry: &KernelEntry, smallest: Option<&Design>) -> Option<()> {
    let Some(first) = smallest else {
        return cx.fail(
            Diagnostic::error("too-large", "every core for this program has too many memories")
                .at(&cx.span(&entry.name), "")
                .help("split it into several kernels"),
        );
    };
    if let Some(text) = entry.multipliers.as_ref().filter(|_| first.multipliers() == 0) {
        let why = "the program multiplies nothing";
        cx.refuse_ineffective("multipliers", &cx.span(text), why, "remove it");
    }
    Some(())
}

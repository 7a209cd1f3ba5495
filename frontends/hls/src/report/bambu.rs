//! Bambu's `bambu_results_<n>.xml`. Without a synthesis run it has cycles alone.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Resource, Resources, Source};
use roxmltree::Node;

use super::{Entry, Report, start_of};
use crate::period::period_ns;
use crate::xml;

pub fn parse(source: &Arc<Source>, root: Node) -> Result<Report, Diagnostic> {
    let value = |tag: &str| {
        let node = xml::find(root, tag)?;
        Some(Entry { value: node.attribute("value")?, span: source.span(node.range()) })
    };
    let option = |name: &str| bambu_option(root.attribute("bambu_args")?, name);
    let mut resources = None;
    for resource in Resource::ALL {
        let tag = match resource {
            Resource::Lut => "SLICE_LUTS",
            Resource::Ff => "REGISTERS",
            Resource::Dsp => "DSPS",
            // Bambu's script for Vivado counts a RAMB36 twice, as we do.
            Resource::Bram18 => "BRAMS",
            Resource::Uram => "URAMS",
        };
        if let Some(entry) = value(tag) {
            resources.get_or_insert_with(Resources::default)[resource] = entry.count()?;
        }
    }
    let span = start_of(source, root);
    Ok(Report {
        omits_dsps: false,
        module: option("--top-fname").map(|top| Entry { value: top.to_owned(), span }),
        part: option("--device-name").or_else(|| option("--device")).map(str::to_owned),
        target_clock_ns: option("--clock-period").and_then(period_ns),
        resources,
        latency: value("CYCLES").map(|cycles| cycles.latency()).transpose()?,
        interval: None,
    })
}

/// The value of the option `name` in a command line of Bambu's.
pub fn bambu_option<'a>(command: &'a str, name: &str) -> Option<&'a str> {
    let mut words = command.split(|c: char| c.is_whitespace() || c == '=');
    words.find(|word| *word == name)?;
    words.find(|word| !word.is_empty())
}

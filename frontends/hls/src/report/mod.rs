//! What tools report of a core's size and speed. The format is told from the contents.

mod bambu;
mod banner;
mod c_types;
mod component;
mod csynth_text;
mod csynth_xml;
mod datatypes;
mod utilization;

use std::sync::Arc;

use olympus_ir::{Diagnostic, Resource, Resources, Source, Span};
use roxmltree::Node;

pub use self::banner::Banner;
pub use self::c_types::CType;
pub use self::component::Component;
pub(crate) use self::component::parameter;
use crate::xml;

pub use crate::table::Entry;

/// Each format gives some of these.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The module that the report is about; each one in a core has its own.
    pub module: Option<Entry<String>>,
    pub part: Option<String>,
    pub target_clock_ns: Option<f64>,
    pub resources: Option<Resources>,
    /// The count of DSPs in `resources` is not to be trusted.
    pub omits_dsps: bool,
    /// Cycles at worst; the value is `None` where the tool could not bound them.
    pub latency: Option<Entry<Option<u64>>>,
    /// The cycles from one call to the next at worst, where the tool could bound them.
    pub interval: Option<u64>,
}

impl Report {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        if !source.text.trim_start().starts_with('<') {
            if let Some(banner) = Banner::find(&source.text).filter(|own| own.resources.is_some()) {
                return Ok(Self::of_banner(source, banner));
            }
            return match csynth_text::module(source) {
                Some(module) => csynth_text::parse(source, module),
                None => utilization::parse(source),
            };
        }
        let document = xml::parse(source)?;
        let root = document.root_element();
        match root.tag_name().name() {
            "profile" => csynth_xml::parse(source, root),
            "bambu_results" => bambu::parse(source, root),
            "component" => Component::read(source, root).map(|component| component.report),
            other => Err(unreadable(&start_of(source, root), &format!("its root is `{other}`"))),
        }
    }

    fn of_banner(source: &Arc<Source>, banner: Banner) -> Self {
        let start = source.text.find("CORE_GENERATION_INFO").unwrap_or(0);
        let span = source.span(start..start);
        Self {
            omits_dsps: banner.omits_dsps(),
            module: banner.top.map(|value| Entry { value, span: span.clone() }),
            part: banner.part,
            target_clock_ns: banner.clock_ns,
            resources: banner.resources,
            latency: Some(Entry { value: banner.latency, span }),
            interval: banner.interval,
        }
    }

    /// The latency, if it can be planned with. Tools have reported 0 for tops that run for long.
    pub fn usable_latency(&self) -> Option<u64> {
        self.latency.as_ref()?.value.filter(|&cycles| cycles > 0)
    }

    /// The interval, if it lets calls overlap. That of any other core only restates its latency.
    pub fn short_interval(&self) -> Option<u64> {
        let latency = self.usable_latency()?;
        self.interval.filter(|interval| (1..latency).contains(interval))
    }
}

impl Entry<&str> {
    fn to_owned(&self) -> Entry<String> {
        Entry { value: self.value.to_owned(), span: self.span.clone() }
    }

    /// Tables add a share in brackets, and write `-` for none.
    fn count(&self) -> Result<u64, Diagnostic> {
        let number = self.value.split('(').next().unwrap_or_default().trim();
        let bad = |_| unreadable(&self.span, &format!("`{}` is no count", self.value));
        if number == "-" { Ok(0) } else { number.parse().map_err(bad) }
    }

    pub(crate) fn latency(&self) -> Result<Entry<Option<u64>>, Diagnostic> {
        let unknown = matches!(self.value, "undef" | "?" | "-1" | "-" | "x");
        let value = if unknown { None } else { Some(self.count()?) };
        Ok(Entry { value, span: self.span.clone() })
    }
}

/// The text of the element at `path`.
pub(crate) fn element<'a>(
    source: &Arc<Source>,
    parent: Node<'a, 'a>,
    path: &str,
) -> Option<Entry<&'a str>> {
    let node = xml::find(parent, path)?;
    Some(Entry { value: node.text().unwrap_or("").trim(), span: source.span(node.range()) })
}

pub(crate) fn start_of(source: &Arc<Source>, node: Node) -> Span {
    source.span(node.range().start..node.range().start)
}

/// Sums up what `find` has under the names that Vivado HLS and Vitis HLS give to resources.
fn hls_resources<'a>(
    find: impl Fn(&str) -> Option<Entry<&'a str>>,
) -> Result<Resources, Diagnostic> {
    let mut resources = Resources::default();
    for resource in Resource::ALL {
        let names: &[&str] = match resource {
            Resource::Lut => &["LUT"],
            Resource::Ff => &["FF"],
            Resource::Dsp => &["DSP", "DSP48E"],
            Resource::Bram18 => &["BRAM_18K", "BRAM"],
            Resource::Uram => &["URAM"],
        };
        if let Some(entry) = names.iter().find_map(|name| find(name)) {
            resources[resource] = entry.count()?;
        }
    }
    Ok(resources)
}

fn unreadable(span: &Span, why: &str) -> Diagnostic {
    Diagnostic::error("bad-report", format!("cannot read this as a report: {why}"))
        .at(span, "")
        .help(
            "name `syn/report/<top>_csynth.xml` or its `.rpt`, `component.xml`, Bambu's results \
             or Vivado's utilization report; or give `resources` and `latency` instead",
        )
}

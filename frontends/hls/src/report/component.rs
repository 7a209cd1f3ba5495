//! An IP-XACT `component.xml`, of the 2009, 2014 or 2022 edition.

use std::path::Path;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use olympus_schema::tree;
use roxmltree::Node;

use super::{CType, datatypes};
use crate::period::period_ns;
use crate::report::{Entry, Report, element, start_of};
use crate::xml::{self, all, text};

#[derive(Clone, Debug)]
pub struct Component {
    pub top: String,
    /// What is synthesised, in order, relative to the component's file: the Verilog with its
    /// headers, or the VHDL of a core that has no Verilog.
    pub sources: Vec<String>,
    /// The `bram` interfaces, each by its name less `_PORTA`, with its depth in words.
    pub depths: Vec<(String, u64)>,
    /// The interfaces that carry plain numbers, each with their type and their bits.
    pub elements: Vec<(String, CType)>,
    pub report: Report,
}

/// One way to implement the component.
struct View<'a> {
    module: Option<Entry<&'a str>>,
    file_sets: Vec<&'a str>,
    is_for_synthesis: bool,
}

impl Component {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        Self::read(source, xml::parse(source)?.root_element())
    }

    pub(crate) fn read<'a>(source: &Arc<Source>, root: Node<'a, 'a>) -> Result<Self, Diagnostic> {
        let name = element(source, root, "name").filter(|_| root.tag_name().name() == "component");
        let name = name.ok_or_else(|| {
            Diagnostic::error("bad-component", "this is no IP-XACT component")
                .at(&start_of(source, root), "")
                .help("name the `component.xml` of a packaged core")
        })?;
        let mut views = views(source, root);
        views.sort_by_key(|view| !view.is_for_synthesis);
        let in_language = |endings: &[&str]| {
            let of_view = |view: &View<'a>| {
                (view.module.clone(), files(root, endings, |set| view.file_sets.contains(&set)))
            };
            let anywhere = (None, files(root, endings, |_| true));
            views.iter().map(of_view).chain([anywhere]).find(|(_, sources)| !sources.is_empty())
        };
        let (module, sources) = (in_language(&["v", "sv", "vh", "svh"])
            .filter(|(_, own)| own.iter().any(|file| !file.ends_with('h'))))
        .or_else(|| in_language(&["vhd", "vhdl"]))
        .unwrap_or_default();
        let Entry { value: top, span } = module.unwrap_or(name);
        let figure = |name| element(source, parameter(root, name)?, "value");
        let report = Report {
            module: Some(Entry { value: top.to_owned(), span }),
            target_clock_ns: figure("clk_period").and_then(|period| period_ns(period.value)),
            latency: figure("latency").map(|cycles| cycles.latency()).transpose()?,
            interval: figure("II").and_then(|cycles| cycles.value.parse().ok()),
            ..Report::default()
        };
        let interfaces = all(root, "busInterfaces/busInterface");
        let depths = interfaces.iter().copied().filter_map(depth).collect();
        let elements = interfaces.into_iter().filter_map(|interface| {
            let metadata = text(parameter(interface, "LAYERED_METADATA")?, "value")?;
            Some((text(interface, "name")?.to_owned(), datatypes::element(metadata)?))
        });
        Ok(Self { top: top.to_owned(), sources, depths, elements: elements.collect(), report })
    }
}

fn views<'a>(source: &Arc<Source>, root: Node<'a, 'a>) -> Vec<View<'a>> {
    let paths = ["model/views/view", "model/instantiations/componentInstantiation"];
    let view = |node| View {
        module: ["modelName", "moduleName"].iter().find_map(|tag| element(source, node, tag)),
        file_sets: all(node, "fileSetRef/localName").iter().filter_map(Node::text).collect(),
        is_for_synthesis: text(node, "name").is_some_and(|name| name.contains("synth")),
    };
    paths.iter().flat_map(|path| all(root, path)).map(view).collect()
}

fn files(root: Node, endings: &[&str], is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let sets = all(root, "fileSets/fileSet").into_iter();
    let files = sets.filter(|&set| text(set, "name").is_some_and(&is_wanted));
    let names = files.flat_map(|set| all(set, "file")).filter_map(|file| text(file, "name"));
    // `hdl/ip` has what Vivado made for its own IP, which it makes again.
    let is_own =
        |name: &&str| tree::has_extension(Path::new(name), endings) && !name.starts_with("hdl/ip/");
    names.filter(is_own).map(str::to_owned).collect()
}

pub(crate) fn parameter<'a>(owner: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    all(owner, "parameters/parameter").into_iter().find(|&node| text(node, "name") == Some(name))
}

/// `MEM_SIZE` counts bytes, and `MEM_WIDTH` bits.
fn depth(interface: Node) -> Option<(String, u64)> {
    let number = |name| text(parameter(interface, name)?, "value")?.parse::<u64>().ok();
    let words = number("MEM_SIZE")?.checked_div(number("MEM_WIDTH")?.div_ceil(8))?;
    // Vitis HLS gives one word where it does not know.
    Some((text(interface, "name")?.strip_suffix("_PORTA")?.to_owned(), words)).filter(|_| words > 1)
}

//! The C arguments that the summary reports of Vitis HLS list, and the `kernel.xml` of a `.xo`.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use roxmltree::Node;

use super::Flow;
use crate::table::tables;
use crate::xml;

/// The name of the function's result among its arguments.
pub const RETURN: &str = "return";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CArgument {
    pub name: String,
    pub flow: Option<Flow>,
    pub c_type: String,
    /// Of one element in C, padding included.
    pub bits: Option<u32>,
    /// The ports, buses and registers that carry it.
    pub hardware: Vec<String>,
    /// The elements behind a pointer, by the `depth` of its pragma.
    pub depth: Option<u64>,
}

impl CArgument {
    pub fn carries(&self, signal: &str) -> bool {
        self.hardware.iter().any(|own| own == signal)
    }
}

/// Empty for the reports of Vivado HLS.
pub fn c_arguments(report: &Arc<Source>) -> Result<Vec<CArgument>, Diagnostic> {
    let document = xml::parse(report)?;
    let nodes = |path| xml::all(document.root_element(), path).into_iter();
    let depth = |name: &str| {
        nodes("PragmaReport/Pragma").find_map(|pragma| {
            let options = pragma.attribute("options")?.replace(" = ", "=");
            let value = |key| options.split_whitespace().find_map(|word| word.strip_prefix(key));
            let applies = options.contains("m_axi") && value("port=") == Some(name);
            value("depth=").filter(|_| applies)?.parse().ok().filter(|&depth| depth > 0)
        })
    };
    let named = nodes("Args/Arg").filter_map(|node| {
        let name = node.attribute("ArgName")?;
        Some(CArgument { depth: depth(name), ..argument(name, node) })
    });
    Ok(named.chain(nodes("ReturnValue").map(|node| argument(RETURN, node))).collect())
}

/// Those of the kernel `top` in a `kernel.xml`, which has only types and ports.
pub fn kernel_arguments(file: &Arc<Source>, top: &str) -> Result<Vec<CArgument>, Diagnostic> {
    let document = xml::parse(file)?;
    let kernels = xml::all(document.root_element(), "kernel").into_iter();
    let own = kernels.filter(|kernel| kernel.attribute("name") == Some(top));
    let argument = |node: Node| {
        let (c_type, port) = (node.attribute("type")?, node.attribute("port")?);
        // Global and constant memory.
        let is_pointer = matches!(node.attribute("addressQualifier")?, "1" | "2");
        let bundle = port.to_lowercase().trim_start_matches("m_axi_").to_owned();
        Some(CArgument {
            name: node.attribute("name")?.to_owned(),
            flow: (c_type.contains("const") || !is_pointer).then_some(Flow::Read),
            c_type: c_type.to_owned(),
            bits: None,
            hardware: vec![if is_pointer { format!("m_axi_{bundle}") } else { bundle }],
            depth: None,
        })
    };
    Ok(own.flat_map(|kernel| xml::all(kernel, "args/arg")).filter_map(argument).collect())
}

/// Those in the table of `csynth.rpt`, which has only directions and types.
pub fn listed_arguments(report: &str) -> Vec<CArgument> {
    let is_wanted = |rows: &Vec<Vec<&str>>| rows[0] == ["Argument", "Direction", "Datatype"];
    let rows = tables(report).into_iter().map(|table| table.0).find(is_wanted).unwrap_or_default();
    let argument = |row: &Vec<&str>| {
        let [name, direction, c_type] = row[..] else { return None };
        let (name, c_type) = (name.to_owned(), c_type.to_owned());
        Some(CArgument {
            name,
            flow: flow(direction),
            c_type,
            bits: None,
            hardware: Vec::new(),
            depth: None,
        })
    };
    rows.iter().skip(1).filter_map(argument).collect()
}

fn flow(direction: &str) -> Option<Flow> {
    match direction {
        "in" => Some(Flow::Read),
        "out" => Some(Flow::Written),
        "inout" => Some(Flow::Both),
        _ => None,
    }
}

fn argument(name: &str, node: Node) -> CArgument {
    let references = xml::all(node, "hwRefs/hwRef").into_iter();
    let names = references.filter_map(|own| {
        own.attribute("name").filter(|name| !name.is_empty()).or(own.attribute("interface"))
    });
    CArgument {
        name: name.to_owned(),
        flow: node.attribute("direction").and_then(flow),
        c_type: node.attribute("srcType").unwrap_or_default().to_owned(),
        bits: node.attribute("srcSize").and_then(|bits| bits.parse().ok()),
        hardware: names.map(str::to_owned).collect(),
        depth: None,
    }
}

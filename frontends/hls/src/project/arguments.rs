//! The C arguments that the summary reports of Vitis HLS list, and the meaning of C types.

use std::sync::Arc;

use olympus_ir::{Diagnostic, ElementType, Source};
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
    let named =
        nodes("Args/Arg").filter_map(|node| Some(argument(node.attribute("ArgName")?, node)));
    Ok(named.chain(nodes("ReturnValue").map(|node| argument(RETURN, node))).collect())
}

/// Those in the table of `csynth.rpt`, which has only directions and types.
pub fn listed_arguments(report: &str) -> Vec<CArgument> {
    let is_wanted = |rows: &Vec<Vec<&str>>| rows[0] == ["Argument", "Direction", "Datatype"];
    let rows = tables(report).into_iter().map(|table| table.0).find(is_wanted).unwrap_or_default();
    let argument = |row: &Vec<&str>| {
        let [name, direction, c_type] = row[..] else { return None };
        let (name, c_type) = (name.to_owned(), c_type.to_owned());
        Some(CArgument { name, flow: flow(direction), c_type, bits: None, hardware: Vec::new() })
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
    let names = references.filter_map(|own| own.attribute("name").or(own.attribute("interface")));
    CArgument {
        name: name.to_owned(),
        flow: node.attribute("direction").and_then(flow),
        c_type: node.attribute("srcType").unwrap_or_default().to_owned(),
        bits: node.attribute("srcSize").and_then(|bits| bits.parse().ok()),
        hardware: names.map(str::to_owned).collect(),
    }
}

/// The words of `c_type`, from the one that names its elements.
fn words(c_type: &str) -> impl Iterator<Item = &str> {
    const WRAPPERS: [&str; 7] = ["hls", "std", "stream", "axis", "const", "volatile", ""];
    let words = c_type.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !WRAPPERS.contains(word))
}

/// The bits of an element, where `c_type` spells them out, as `ap_int<12>` and `int12` do.
pub fn element_bits(c_type: &str) -> Option<u32> {
    element_type(c_type)?;
    let mut words = words(c_type);
    let first = words.next()?;
    match first.starts_with("ap_") {
        true => words.next()?.parse().ok(),
        false => first.trim_end_matches("_t").trim_start_matches(char::is_alphabetic).parse().ok(),
    }
}

/// How the host sees the elements of `c_type`, if they are plain numbers. Fixed point is its bits.
pub fn element_type(c_type: &str) -> Option<ElementType> {
    let mut words = words(c_type);
    let first = words.next()?;
    let stem = first.trim_end_matches("_t").trim_end_matches(|c: char| c.is_ascii_digit());
    match stem {
        "float" => Some(ElementType::Float32),
        "double" => Some(ElementType::Float64),
        "unsigned" | "uint" | "bool" | "ap_uint" | "ap_ufixed" | "ap_axiu" => {
            Some(ElementType::Uint)
        }
        "long" | "short" | "int" | "char" if words.any(|word| word == "unsigned") => {
            Some(ElementType::Uint)
        }
        "signed" | "char" | "short" | "int" | "long" | "ap_int" | "ap_fixed" | "ap_axis" => {
            Some(ElementType::Int)
        }
        _ => None,
    }
}

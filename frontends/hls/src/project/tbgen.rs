//! `.autopilot/db/<top>.tbgen.tcl`, from which Vivado HLS and Vitis HLS make their test benches.
//!
//! It alone has the depths of arrays. It is read as text, with its lists of JSON, and never run.

use std::collections::HashMap;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use serde_json::Value;

use super::Flow;

/// An argument as the hardware has it: each part of a partitioned array is one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RtlArgument {
    pub name: String,
    /// For a pointer, what happens to the memory behind it.
    pub flow: Option<Flow>,
    /// The words of a memory, or of an array that passes through a FIFO.
    pub depth: Option<u64>,
    /// The `m_axi` bundle of a pointer.
    pub bundle: Option<String>,
    /// Each access is a transfer of its own, as with an `hls::stream`.
    pub is_volatile: bool,
    /// Vitis HLS gives it only for `float` and `double`.
    pub c_type: Option<String>,
    /// Vivado HLS alone gives the rest.
    pub c_name: Option<String>,
    /// For each dimension of the C array, the indices that this argument holds.
    pub indices: Vec<Indices>,
    /// The bits of an element behind a pointer.
    pub pointee_bits: Option<u32>,
    /// Each word holds several elements of one array.
    pub is_reshaped: bool,
    /// The C types of the fields of a struct, from the lowest bits.
    pub fields: Vec<String>,
}

/// Every `step`-th index from `low` through `up`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Indices {
    pub low: u64,
    pub up: u64,
    pub step: u64,
}

impl Indices {
    fn read(range: &Value) -> Option<Self> {
        let [low, up, step] = ["low", "up", "step"]
            .map(|key| range[key].as_u64().filter(|&own| own <= u32::MAX.into()));
        let (low, step) = (low?, step?);
        // A single value has no step, and its `up` may be anything.
        let up = if step == 0 { low } else { up? };
        (low <= up).then_some(Self { low, up, step: step.max(1) })
    }

    pub fn count(self) -> u64 {
        (self.up - self.low) / self.step + 1
    }
}

#[derive(Clone, Debug, Default)]
pub struct TestBench {
    pub arguments: Vec<RtlArgument>,
    /// The global and `static` variables that the core both reads and writes. Releases before
    /// 2016 do not tell.
    pub state: Option<Vec<String>>,
}

impl RtlArgument {
    /// Takes the type in a list of the model's, where `int` stands for any bits at all.
    fn note_type(&mut self, c_type: &str) {
        if self.c_type.is_none() && ["float", "double"].contains(&c_type) {
            self.c_type = Some(c_type.to_owned());
        }
    }
}

impl TestBench {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let text = &source.text;
        let list = json_list(text, "C_modelArgMapList").ok_or_else(|| {
            Diagnostic::error("bad-tbgen", format!("`{}` has no list of arguments", source.name))
                .help("check that the file is complete, and as the tool wrote it")
        })?;
        let mut arguments: Vec<RtlArgument> = list.iter().filter_map(argument).collect();
        let places: HashMap<String, usize> =
            arguments.iter().map(|argument| argument.name.clone()).zip(0..).collect();
        for line in text.lines().filter(|line| line.contains(" regular ")) {
            let words: Vec<&str> =
                line.split([' ', '\t', '{', '}']).filter(|w| !w.is_empty()).collect();
            if let [name, c_type, _, "regular", ..] = words[..]
                && let Some(&place) = places.get(name)
            {
                arguments[place].is_volatile = words.contains(&"volatile");
                arguments[place].note_type(c_type);
            }
            if let [name, _, _, "regular", "array" | "bram", depth, ..] = words[..]
                && let Some(&place) = places.get(name)
            {
                arguments[place].depth = depth.parse().ok();
            }
        }
        let result = text
            .split_once("set C_modelType {")
            .and_then(|(_, rest)| rest.split_whitespace().next());
        if let Some((&place, c_type)) = places.get("ap_return").zip(result) {
            arguments[place].note_type(c_type);
        }
        for master in list.iter().filter(|entry| entry["interface"] == "axi_master") {
            for element in c_elements(master) {
                let register = element["offset"]["port_name"].as_str();
                if let Some(&place) = register.and_then(|name| places.get(name)) {
                    arguments[place].flow = flow(element);
                    arguments[place].c_type = element["cData"].as_str().map(str::to_owned);
                    let top = element["bit_use"]["up"]
                        .as_u64()
                        .filter(|_| element["bit_use"]["low"] == 0);
                    arguments[place].pointee_bits = top
                        .and_then(|top| u32::try_from(top).ok()?.checked_add(1))
                        .filter(|bits| *bits >= 8 && bits.is_power_of_two());
                    arguments[place].bundle = master["Name"].as_str().map(str::to_owned);
                }
            }
        }
        let modules = json_list(text, "RtlHierarchyInfo").unwrap_or_default();
        let used = modules.first().map(|top| items(&top["Port"])).unwrap_or_default();
        // A `static` stream joins the processes of one call.
        let changed =
            used.iter().filter(|port| port["Direction"] == "IO" && port["Type"] != "Fifo");
        let names = changed.filter_map(|port| port["Name"].as_str());
        let state = names.filter(|name| !places.contains_key(*name)).map(str::to_owned).collect();
        Ok(Self { arguments, state: (!modules.is_empty()).then_some(state) })
    }
}

/// The list in `set <variable> {[...]}`.
fn json_list(text: &str, variable: &str) -> Option<Vec<Value>> {
    let (_, rest) = text.split_once(&format!("set {variable} {{"))?;
    serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn c_elements(entry: &Value) -> impl Iterator<Item = &Value> {
    items(&entry["bitSlice"]).iter().flat_map(|slice| items(&slice["cElement"]))
}

fn flow(entry: &Value) -> Option<Flow> {
    match entry["direction"].as_str()? {
        "READONLY" => Some(Flow::Read),
        "WRITEONLY" => Some(Flow::Written),
        "READWRITE" => Some(Flow::Both),
        _ => None,
    }
}

fn argument(entry: &Value) -> Option<RtlArgument> {
    let elements: Vec<&Value> = c_elements(entry).collect();
    let slices = items(&entry["bitSlice"]).len();
    // Several are the fields of a struct, or the elements of a reshaped array.
    let element = if let [only] = elements[..] { only } else { &Value::Null };
    let is_of_first = |own: &&Value| own["cName"] == elements[0]["cName"];
    let indices: Option<Vec<_>> = items(&element["cArray"]).iter().map(Indices::read).collect();
    let indices = indices.unwrap_or_default();
    let c_type = |element: &Value| element["cData"].as_str().map(str::to_owned);
    Some(RtlArgument {
        name: entry["Name"].as_str()?.to_owned(),
        flow: flow(entry),
        c_name: element["cName"]
            .as_str()
            .and_then(|name| name.split('.').next())
            .map(str::to_owned),
        depth: (indices.iter())
            .try_fold(1_u64, |all, own| all.checked_mul(own.count()))
            .filter(|&all| all > 1),
        c_type: c_type(element),
        indices,
        is_reshaped: slices > 1 && elements.len() > 1 && elements.iter().all(is_of_first),
        fields: elements.iter().map(|own| c_type(own).unwrap_or_default()).collect(),
        ..RtlArgument::default()
    })
}

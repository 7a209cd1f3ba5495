//! The arguments that are single values: inputs, outputs, and pairs `x_i` and `x_o`.

use std::collections::HashMap;

use olympus_ir::system::{Role, Value, ValuePins, ValuePort};
use olympus_ir::{Diagnostic, Span};
use olympus_verilog::Direction;

use super::ports::pin;
use crate::interface::Interface;

/// It has an input, an output or both.
#[derive(Clone)]
pub struct CoreValue {
    pub name: String,
    /// Where the core declares it.
    pub span: Span,
    pub width: u32,
    pub input: Option<ValuePort>,
    pub output: Option<ValuePort>,
}

impl CoreValue {
    pub fn new(interface: &Interface) -> Result<Self, Diagnostic> {
        let malformed = |span: &Span, why: &str| {
            Diagnostic::error("bad-handshake", format!("`{}` {why}", interface.name))
                .at(span, "")
                .help("a handshake is a 1-bit `_ap_vld` beside the data, an `_ap_ack` against it, or both")
        };
        let data = interface.signal("");
        let data = data.ok_or_else(|| malformed(&interface.first().span, "has no data"))?;
        let flag = |suffixes: [&str; 2], goes_with_data: bool| {
            let Some(port) = suffixes.iter().find_map(|suffix| interface.signal(suffix)) else {
                return Ok(None);
            };
            if port.width > 1 || (port.direction == data.direction) != goes_with_data {
                return Err(malformed(&port.span, "has a malformed handshake"));
            }
            Ok(Some(port.name.clone()))
        };
        let (valid, acknowledge) =
            (flag(["_ap_vld", "_vld"], true)?, flag(["_ap_ack", "_ack"], false)?);
        let port = Some(ValuePort::Pins(ValuePins { data: pin(data), valid, acknowledge }));
        let (input, output) =
            if data.direction == Direction::Input { (port, None) } else { (None, port) };
        let name = return_name(&data.name).unwrap_or(data.name.clone());
        Ok(Self { name, span: data.span.clone(), width: data.width, input, output })
    }

    pub fn role(&self) -> Role {
        match (&self.input, &self.output) {
            (_, None) => Role::In,
            (None, Some(_)) => Role::Out,
            (Some(_), Some(_)) => Role::Inout,
        }
    }

    /// Whether it is on pins, with a valid, an acknowledge or both.
    pub fn has_handshake(&self) -> bool {
        let mut pins = self.input.iter().chain(&self.output).filter_map(ValuePort::pins);
        pins.any(|pins| pins.valid.is_some() || pins.acknowledge.is_some())
    }

    pub fn is_always_written(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !output.has_valid())
    }

    pub fn to_part(&self, part: usize) -> Value {
        Value { part, input: self.input.clone(), output: self.output.clone() }
    }
}

/// What the host calls a return value: `return`, or `return_0` and so on for a struct's fields.
pub fn return_name(port: &str) -> Option<String> {
    let field = port.strip_prefix("ap_return").or((port == "return_port").then_some(""))?;
    Some(format!("return{field}"))
}

/// Makes one value `x` of an input `x_i` and an output `x_o`, unless the user names either.
pub fn join_pairs(mut values: Vec<CoreValue>, is_listed: impl Fn(&str) -> bool) -> Vec<CoreValue> {
    let mut outputs: HashMap<String, CoreValue> = (values.iter())
        .filter(|value| value.role() == Role::Out && !is_listed(&value.name))
        .filter_map(|value| Some((value.name.strip_suffix("_o")?.to_owned(), value.clone())))
        .collect();
    let mut joined = Vec::new();
    for value in values.iter_mut().filter(|v| v.role() == Role::In && !is_listed(&v.name)) {
        let Some(stem) = value.name.strip_suffix("_i").map(str::to_owned) else { continue };
        if let Some(other) = outputs.remove(&stem).filter(|other| other.width == value.width) {
            (value.name, value.output) = (stem, other.output);
            joined.push(other.name);
        }
    }
    values.retain(|value| value.role() != Role::Out || !joined.contains(&value.name));
    values
}

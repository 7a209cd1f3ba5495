//! What can be said of a model without a system file.

use std::path::Path;

use super::names;
use crate::file::{self, Model, external};
use crate::graph::{Graph, Kind, Port};
use crate::parse::{self, Sizes};
use crate::quantise::calibration;
use crate::quantise::inputs::{self, InputType};
use crate::refusal::{Result, shown};

#[derive(Debug)]
pub struct Outline {
    pub inputs: Vec<OutlinedPort>,
    pub outputs: Vec<OutlinedPort>,
    /// The named sizes of its inputs, but for the batch.
    pub parameters: Sizes,
    pub needs_calibration: bool,
    /// If it does not quantise one of its inputs, the `input_type` that this gets by default.
    pub default_input_type: Option<String>,
}

#[derive(Debug)]
pub struct OutlinedPort {
    /// In the model.
    pub name: String,
    pub array: String,
    /// As NumPy names it.
    pub element: String,
    /// Of one sample.
    pub shape: Vec<usize>,
}

fn open(contents: &[u8], folder: &Path) -> Result<Model> {
    let mut model = file::decode(contents)?;
    external::load(&mut model, folder).map(|()| model)
}

/// Of the model that lies in `folder`, if it can be built. `shapes` may give those of its inputs.
pub fn outline(contents: &[u8], folder: &Path, shapes: &[(String, Vec<i64>)]) -> Result<Outline> {
    let model = open(contents, folder)?;
    let parameters = parse::sizes_for(&model, shapes)?;
    let graph = parse::graph(&model, &parameters)?;
    let lowered = crate::lower::lower(
        &inputs::quantised(&graph, "int8".parse().expect("it is a type")),
        false,
    );
    let needs_calibration = match lowered {
        Err(error)
            if error.code == "not-quantised" || !calibration::has_quantised_weights(&graph) =>
        {
            true
        }
        other => other.map(|_| false)?,
    };
    let ports = graph.inputs.iter().chain(&graph.outputs).zip(names::of_ports(&graph));
    let mut inputs: Vec<_> = ports.map(|(port, array)| outlined(&graph, port, array)).collect();
    let outputs = inputs.split_off(graph.inputs.len());
    let default_input_type =
        inputs::unquantised(&graph).first().map(|_| InputType::DEFAULT.to_string());
    Ok(Outline { inputs, outputs, parameters, needs_calibration, default_input_type })
}

fn outlined(graph: &Graph, port: &Port, array: String) -> OutlinedPort {
    let element = match port.kind {
        Kind::Float => "float32".into(),
        Kind::Integer { bits, is_signed } => {
            format!("{}int{bits}", if is_signed { "" } else { "u" })
        }
    };
    OutlinedPort {
        name: shown(&port.name),
        array,
        element,
        shape: graph.nodes[port.node].sample().to_vec(),
    }
}

/// The shape and the numbers of each output, by the interpreter, of a model whose inputs are all stored.
pub fn evaluate(contents: &[u8], folder: &Path) -> Result<Vec<(Vec<usize>, Vec<f64>)>> {
    let outputs = parse::constant_outputs(&open(contents, folder)?)?;
    Ok(outputs.into_iter().map(|output| (output.shape, output.values)).collect())
}

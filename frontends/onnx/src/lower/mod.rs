//! From a graph of real numbers to layers of codes.
//!
//! Reshaping and element-wise operators make no layer: they change a [`Value`]'s account of its
//! stream. Only a layer that needs the codes of their result makes hardware for them, so a batch
//! normalisation, an activation and a quantiser become one list of thresholds.

mod affine;
mod ends;
mod fit;
mod rounds;
mod sums;
mod value;

use std::rc::Rc;

use olympus_ir::Diagnostic;

use self::value::{Place, Value};
use crate::graph::{Graph, Node, Operation, Step};
use crate::layers::{Function, Layer, Network};
use crate::refusal::{Result, too_large, unsupported};

const MOST_LAYERS: usize = 1000;
/// A float64 holds every code exactly.
const MOST_CODE: u64 = (1 << 53) - 1;

#[derive(Debug)]
pub struct Lowered {
    pub network: Network,
    /// For each output that is converted to float32 by arithmetic, how far that may be off before
    /// it is rounded.
    pub slack: Vec<Option<f64>>,
}

#[derive(Default)]
struct Lowering {
    layers: Vec<Layer>,
    /// The node that is being lowered.
    origin: String,
    /// It takes no short cut that the same graph with other weights would seldom allow.
    is_general: bool,
}

pub fn lower(graph: &Graph, is_general: bool) -> Result<Lowered> {
    let (mut lowering, mut values) = (Lowering { is_general, ..Lowering::default() }, Vec::new());
    for (place, node) in graph.nodes.iter().enumerate() {
        lowering.origin = node.origin.to_string();
        let value = match graph.inputs.iter().find(|input| input.node == place) {
            Some(input) => lowering.input(input, node.elements()),
            None => lowering.node(node, &graph.nodes[node.operands[0]].shape, &values),
        };
        values.push(value.map_err(|error| node.origin.blame(error))?);
        if lowering.layers.len() > MOST_LAYERS {
            return Err(too_large("layers", MOST_LAYERS));
        }
    }
    let outputs = graph.outputs.iter().map(|output| {
        let origin = &graph.nodes[output.node].origin;
        lowering.origin = origin.to_string();
        lowering.output(output, &values[output.node]).map_err(|error| origin.blame(error))
    });
    let slack = outputs.collect::<Result<_>>()?;
    Ok(Lowered { network: Network { layers: lowering.layers, is_loaded: false }, slack })
}

impl Lowering {
    /// `shape` is that of its first operand.
    fn node(&mut self, node: &Node, shape: &[usize], values: &[Value]) -> Result<Value> {
        const MOST_CLASSES: usize = 1 << 16;
        const MOST_STEPS: usize = 256;
        let (first, row) = (&values[node.operands[0]], shape.last().copied().unwrap_or(1));
        match &node.operation {
            Operation::Input | Operation::Reshape => Ok(first.clone()),
            Operation::Map(steps) if steps.values.len().max(first.chains.len()) > MOST_CLASSES => {
                Err(too_large("constants in an element-wise operator", MOST_CLASSES))
            }
            Operation::Map(_) if first.steps().len() >= MOST_STEPS => {
                Err(too_large("element-wise steps in a row", MOST_STEPS))
            }
            Operation::Map(steps) if matches!(steps.values[0], Step::Round { .. }) => {
                Ok(Value { quantiser: Some(node.origin.clone()), ..first.mapped(steps, shape) })
            }
            Operation::Map(steps) => Ok(first.mapped(steps, shape)),
            Operation::Transpose(order) => Ok(first.transposed(shape, order)),
            Operation::Convolution(layer) => self.convolution(first, layer),
            Operation::MaxPool(window) => self.max_pool(first, *window),
            Operation::SumPool(window) => self.sum_pool(first, *window),
            Operation::Add => self.add(first, &values[node.operands[1]]),
            Operation::Softmax => self.softmax(first, row),
            Operation::ArgMax { takes_last } => self.arg_max(first, row, *takes_last),
        }
    }

    /// The layer with this function, which is added unless there is one.
    fn push(&mut self, function: Function, operands: &[usize], count: usize, most: u64) -> usize {
        let (origin, operands) = (self.origin.clone(), operands.to_vec());
        let layer = Layer { origin, function, operands, count, most };
        let is_same = |other: &Layer| {
            (&other.operands, other.most) == (&layer.operands, most)
                && other.function == layer.function
        };
        self.layers.iter().position(is_same).unwrap_or_else(|| {
            self.layers.push(layer);
            self.layers.len() - 1
        })
    }

    /// One that gives a code for each code of `operand`.
    fn push_map(&mut self, function: Function, operand: usize, most: u64) -> usize {
        self.push(function, &[operand], self.layers[operand].count, most)
    }

    /// Whether what the codes of `layer` stand for must not decide which layers follow.
    fn is_open(&self, layer: usize) -> bool {
        self.is_general && matches!(self.layers[layer].function, Function::Dot(_))
    }

    fn most(&self, value: &Value) -> u64 {
        self.layers[value.layer].most
    }

    /// `value` in a stream whose order is the tensor's.
    fn in_order(&mut self, value: &Value) -> Result<Value> {
        self.arranged(value, &Vec::from_iter(0..value.places.len() as u32))
    }

    /// `value` with each element at its one of `positions`.
    fn arranged(&mut self, value: &Value, positions: &[u32]) -> Result<Value> {
        let count = positions.len();
        let mut sources = vec![0; count];
        for (place, &position) in value.places.iter().zip(positions) {
            sources[position as usize] = place.position as usize;
        }
        if sources.is_sorted() {
            return Ok(value.clone());
        }
        let columns = sources[1].max(1);
        let rows = sources.iter().position(|&source| source == 1).unwrap_or(0).max(1);
        let size = rows * columns;
        let source = |at: usize| at / size * size + at % rows * columns + at % size / rows;
        if !count.is_multiple_of(size) || (0..count).any(|at| sources[at] != source(at)) {
            return Err(unsupported("its input is in an order that no one transposition mends")
                .help("transpose only between the channels and the other axes"));
        }
        let layer =
            self.push_map(Function::Transpose { rows, columns }, value.layer, self.most(value));
        let places = value.places.iter().zip(positions);
        let places: Rc<[Place]> = places.map(|(it, &position)| Place { position, ..*it }).collect();
        Ok(Value { layer, places, ..value.clone() })
    }
}

/// `span` as the greatest code of a layer.
fn checked_span(span: i128) -> Result<u64> {
    u64::try_from(span).ok().filter(|&most| most <= MOST_CODE).ok_or_else(|| {
        Diagnostic::error("not-quantised", "its sums need more than 53 bits")
            .help("quantise what it reads to fewer bits, or give `input_type` or `calibration`")
    })
}

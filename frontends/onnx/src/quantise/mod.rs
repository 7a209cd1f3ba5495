//! Adds the quantisers that a model lacks. They become nodes of the graph, so the interpreter and
//! the hardware are given the same network.

pub mod calibration;
pub mod inputs;
pub mod samples;

use std::rc::Rc;

use crate::graph::{Graph, Node, Operation, Origin, Rounding, Step, Tensor};

/// The operator that such nodes claim.
const ADDED: &str = "the quantiser of";

/// To the nearest multiple of `scale`, from `low` to `high` times it.
fn nearest(scale: f32, low: f64, high: f64) -> [Step; 3] {
    let scale = f64::from(scale).into();
    [Step::Divide(scale), Step::round(Rounding::HalfEven, low, high), Step::Multiply(scale)]
}

/// The node that has `operand` after `steps`.
fn append(graph: &mut Graph, operand: usize, steps: [Step; 3]) -> usize {
    let Node { origin, shape, .. } = graph.nodes[operand].clone();
    let origin = Rc::new(Origin { name: origin.name.clone(), operator: ADDED.into() });
    steps.into_iter().fold(operand, |operand, step| {
        let (origin, operation) = (origin.clone(), Operation::Map(Tensor::scalar(step)));
        graph.push(Node { origin, operation, operands: vec![operand], shape: shape.clone() })
    })
}

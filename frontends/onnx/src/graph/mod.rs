//! A model in the few operations that all of its operators come down to, for one sample.

mod run;
mod step;
pub mod tensor;
mod window;

use std::fmt;
use std::rc::Rc;

use olympus_ir::Diagnostic;

pub use self::step::{Real, Rounding, Step};
pub use self::tensor::{Kind, Tensor};
pub use self::window::{Slide, Window};

/// Each node comes after its operands.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub kind: Kind,
    pub node: usize,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub origin: Rc<Origin>,
    pub operation: Operation,
    pub operands: Vec<usize>,
    pub shape: Vec<usize>,
}

/// The node of the model that something was made for.
#[derive(Debug)]
pub struct Origin {
    pub name: String,
    pub operator: String,
}

#[derive(Clone, Debug)]
pub enum Operation {
    Input,
    /// The steps broadcast to the node's shape.
    Map(Tensor<Step>),
    Reshape,
    /// The operand's axes in their new order.
    Transpose(Vec<usize>),
    Convolution(Rc<Convolution>),
    MaxPool(Window),
    SumPool(Window),
    /// Of two tensors of one shape.
    Add,
    /// Along the last axis, like the next.
    Softmax,
    ArgMax {
        takes_last: bool,
    },
}

/// A dense layer is one whose window is a single pixel.
#[derive(Clone, Debug)]
pub struct Convolution {
    pub window: Window,
    pub groups: usize,
    /// By output channel, tap, and channel of the group.
    pub weights: Vec<f64>,
    pub bias: Vec<f64>,
}

impl Convolution {
    /// The weights of each output channel.
    pub fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.weights.chunks(self.weights.len() / self.bias.len())
    }

    pub fn is_quantised(&self) -> bool {
        self.rows().all(|row| crate::grid::unit_of(row).is_some())
    }

    /// The input channel of the weight at `place` in the row of `output`.
    pub fn channel(&self, output: usize, place: usize) -> usize {
        let own = self.window.channels / self.groups;
        output / (self.bias.len() / self.groups) * own + place % own
    }
}

impl Node {
    pub fn elements(&self) -> usize {
        self.shape.iter().product()
    }

    /// Its shape without the batch.
    pub fn sample(&self) -> &[usize] {
        self.shape.strip_prefix(&[1]).unwrap_or(&self.shape)
    }
}

impl Graph {
    /// A graph with what `visit` adds for each node. That gets the node with its operands
    /// renumbered, and returns the one that takes its place.
    pub fn rebuilt(&self, mut visit: impl FnMut(&mut Self, usize, Node) -> usize) -> Self {
        let (mut graph, mut places) = (Self::default(), Vec::new());
        let mut inputs = self.inputs.clone();
        for (place, node) in self.nodes.iter().enumerate() {
            for (old, new) in self.inputs.iter().zip(&mut inputs) {
                if old.node == place {
                    new.node = graph.nodes.len();
                }
            }
            let operands = node.operands.iter().map(|&operand| places[operand]).collect();
            places.push(visit(&mut graph, place, Node { operands, ..node.clone() }));
        }
        let outputs = self.outputs.iter().map(|it| Port { node: places[it.node], ..it.clone() });
        Self { inputs, outputs: outputs.collect(), ..graph }
    }

    pub fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// For each node, whether an output depends on it.
    pub fn needed(&self) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        self.outputs.iter().for_each(|output| needed[output.node] = true);
        for (place, node) in self.nodes.iter().enumerate().rev() {
            node.operands.iter().for_each(|&operand| needed[operand] |= needed[place]);
        }
        needed
    }
}

impl Origin {
    /// `error`, as one of this node.
    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        let name = format!("{self}: ");
        Diagnostic { message: name.clone() + error.message.trim_start_matches(&name), ..error }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} `{}`", self.operator, self.name)
    }
}

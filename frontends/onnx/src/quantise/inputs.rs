//! The number format of a float input that the model computes with as it is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{append, nearest};
use crate::graph::{Graph, Kind, Operation, Port, Rounding, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputType {
    Bipolar,
    Fixed { bits: u32, whole_bits: i32, is_signed: bool },
}

impl InputType {
    /// As fine as float32 itself is from 2 upwards.
    pub const DEFAULT: Self = Self::Fixed { bits: 32, whole_bits: 10, is_signed: true };

    fn steps(self) -> [Step; 3] {
        let Self::Fixed { bits, whole_bits, is_signed } = self else {
            let sign = Step::round(Rounding::Sign, 0.0, 1.0);
            return [sign, Step::Multiply(2.0.into()), Step::Add((-1.0).into())];
        };
        let [low, high] = Kind::Integer { bits, is_signed }.range();
        nearest(2f32.powi(whole_bits - bits as i32), low, high)
    }

    /// Of the numbers that it only rounds.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Bipolar => [f64::NEG_INFINITY, f64::INFINITY],
            Self::Fixed { bits, whole_bits, is_signed } => {
                let unit = 2f64.powi(whole_bits - bits as i32);
                let [low, high] = Kind::Integer { bits, is_signed }.range();
                [(low - 0.5) * unit, (high + 1.0) * unit]
            }
        }
    }
}

impl fmt::Display for InputType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bipolar => write!(out, "bipolar"),
            Self::Fixed { bits, whole_bits, is_signed } => {
                write!(out, "{}fixed<{bits},{whole_bits}>", if is_signed { "" } else { "u" })
            }
        }
    }
}

impl FromStr for InputType {
    type Err = ();

    /// In the words of QONNX's data types.
    fn from_str(text: &str) -> Result<Self, ()> {
        let text = text.to_lowercase().replace(' ', "");
        if text == "bipolar" {
            return Ok(Self::Bipolar);
        }
        let (rest, is_signed) = text.strip_prefix('u').map_or((&*text, true), |rest| (rest, false));
        let fixed =
            rest.strip_prefix("fixed<").and_then(|it| it.strip_suffix('>')?.split_once(','));
        let (bits, whole) = fixed.or(rest.strip_prefix("int").map(|bits| (bits, bits))).ok_or(())?;
        match (bits.parse(), whole.parse()) {
            (Ok(bits @ 1..=32), Ok(whole_bits @ -64..=64)) => {
                Ok(Self::Fixed { bits, whole_bits, is_signed })
            }
            _ => Err(()),
        }
    }
}

/// The float inputs that reach a layer or an output before any quantiser.
pub fn unquantised(graph: &Graph) -> Vec<&Port> {
    let mut is_needed_raw = vec![false; graph.nodes.len()];
    graph.outputs.iter().for_each(|output| is_needed_raw[output.node] = true);
    for (place, node) in graph.nodes.iter().enumerate().rev() {
        let needs_raw = match &node.operation {
            Operation::Map(steps) if matches!(steps.values[0], Step::Round { .. }) => false,
            Operation::Map(_) | Operation::Reshape | Operation::Transpose(_) => {
                is_needed_raw[place]
            }
            _ => true,
        };
        node.operands.iter().for_each(|&operand| is_needed_raw[operand] |= needs_raw);
    }
    let inputs = graph.inputs.iter();
    inputs.filter(|input| input.kind == Kind::Float && is_needed_raw[input.node]).collect()
}

/// `graph` with those inputs rounded to `kind`.
pub fn quantised(graph: &Graph, kind: InputType) -> Graph {
    let raw = unquantised(graph);
    graph.rebuilt(|graph, place, node| {
        let own = graph.push(node);
        if raw.iter().any(|input| input.node == place) {
            append(graph, own, kind.steps())
        } else {
            own
        }
    })
}

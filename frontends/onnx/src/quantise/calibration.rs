//! Quantises a float model after training.
//!
//! What a layer reads gets one scale and a zero point, which cover all that the samples gave it.
//! Weights get a scale for each output channel. Biases stay as they are, since they end up in
//! thresholds.

use std::collections::BTreeMap;
use std::fmt;

use super::{ADDED, append, nearest};
use crate::graph::{Convolution, Graph, Kind, Node, Operation, Real, Step};

/// Samples beyond this many multiplications are left out, which keeps `build` quick.
const WORK: usize = 200_000_000;
const FEWEST_SAMPLES: usize = 16;

/// The least and the greatest value of each node.
pub type Ranges = Vec<[f32; 2]>;

/// For each sample, the numbers of each input.
pub type Samples<'a> = Vec<Vec<&'a [f64]>>;

/// As many samples as `build` can afford, spread evenly over those in `inputs`.
pub fn chosen<'a>(graph: &Graph, inputs: &'a [Vec<f64>]) -> Samples<'a> {
    let sizes: Vec<usize> = graph.inputs.iter().map(|it| graph.nodes[it.node].elements()).collect();
    let given = inputs.iter().zip(&sizes).map(|(all, size)| all.len() / size).min().unwrap_or(0);
    let work = graph.nodes.iter().map(|node| match &node.operation {
        Operation::Convolution(layer) => layer.window.places() * layer.weights.len(),
        _ => 8 * node.elements(),
    });
    let count = (WORK / work.sum::<usize>()).max(FEWEST_SAMPLES).min(given);
    let sample = |at: usize| {
        inputs.iter().zip(&sizes).map(|(all, size)| &all[at * size..][..*size]).collect()
    };
    (0..count).map(|number| sample(number * given / count)).collect()
}

/// The ranges, and the outputs for each sample.
fn observe(graph: &Graph, samples: &Samples) -> (Ranges, Vec<Vec<Vec<Real>>>) {
    let mut ranges = vec![[0.0f32; 2]; graph.nodes.len()];
    let outputs = samples.iter().map(|sample| {
        let values = graph.run(sample);
        for (range, numbers) in ranges.iter_mut().zip(&values) {
            for number in numbers.iter().filter(|number| number.single.is_finite()) {
                *range = [range[0].min(number.single), range[1].max(number.single)];
            }
        }
        graph.outputs.iter().map(|output| values[output.node].clone()).collect()
    });
    let outputs = outputs.collect();
    (ranges, outputs)
}

/// The ranges to give [`quantised`], and what each output then loses.
pub fn calibrate(graph: &Graph, samples: &Samples, bits: u32) -> (Ranges, Vec<Loss>) {
    let (ranges, before) = observe(graph, samples);
    let (_, after) = observe(&quantised(graph, &ranges, bits), samples);
    let losses = graph.outputs.iter().enumerate().map(|(at, output)| {
        let pairs = before.iter().zip(&after).map(|(old, new)| (&*old[at], &*new[at]));
        Loss::between(pairs, output.kind)
    });
    (ranges, losses.collect())
}

/// Whether `node` holds whole multiples of a scale.
fn is_coded(graph: &Graph, place: usize) -> bool {
    let Node { operation, origin, operands, .. } = &graph.nodes[place];
    let operator = origin.operator.as_str();
    match operation {
        Operation::Input => {
            graph.inputs.iter().any(|it| it.node == place && it.kind != Kind::Float)
        }
        Operation::Reshape | Operation::Transpose(_) | Operation::MaxPool(_) => {
            is_coded(graph, operands[0])
        }
        Operation::Map(_) => {
            operator == ADDED
                || operator.starts_with('Q')
                || operator.to_lowercase().contains("quant")
        }
        _ => false,
    }
}

/// Whether the node is a leaky ReLU that ends the network, and so has no layer to quantise it.
fn leaks_at_the_end(graph: &Graph, place: usize) -> bool {
    let ends =
        |node: &Node| matches!(node.operation, Operation::Softmax | Operation::ArgMax { .. });
    let Operation::Map(steps) = &graph.nodes[place].operation else { return false };
    matches!(steps.values[0], Step::Leak(_))
        && graph.nodes.iter().filter(|node| node.operands.contains(&place)).all(ends)
}

pub fn quantised(graph: &Graph, ranges: &Ranges, bits: u32) -> Graph {
    let covering = |[least, most]: [f32; 2]| {
        let top = 2f32.powi(bits as i32) - 1.0;
        let scale = ((most - least) / top).max(f32::MIN_POSITIVE);
        let low = f64::from((least / scale).round());
        nearest(scale, low, low + f64::from(top))
    };
    let mut added = BTreeMap::new();
    graph.rebuilt(|new, place, mut node| {
        use Operation::{Add, MaxPool, SumPool};
        if let Operation::Convolution(layer) = &mut node.operation {
            *layer = with_rounded_weights(layer, bits).into();
        } else if !matches!(node.operation, Add | MaxPool(_) | SumPool(_)) {
            let own = new.push(node);
            let is_last = leaks_at_the_end(graph, place);
            return if is_last { append(new, own, covering(ranges[place])) } else { own };
        }
        for (operand, &old) in node.operands.iter_mut().zip(&graph.nodes[place].operands) {
            if !is_coded(new, *operand) && !is_coded(graph, old) {
                let quantiser = || append(new, *operand, covering(ranges[old]));
                *operand = *added.entry(old).or_insert_with(quantiser);
            }
        }
        new.push(node)
    })
}

pub fn has_quantised_weights(graph: &Graph) -> bool {
    let is_float =
        |node: &Node| matches!(&node.operation, Operation::Convolution(it) if !it.is_quantised());
    !graph.nodes.iter().any(is_float)
}

fn with_rounded_weights(layer: &Convolution, bits: u32) -> Convolution {
    if layer.is_quantised() {
        return layer.clone();
    }
    let top = 2f64.powi(bits as i32 - 1) - 1.0;
    let weights = layer.rows().flat_map(|row| {
        let greatest = row.iter().fold(0.0, |most, weight| weight.abs().max(most));
        let scale = f64::from(((greatest / top) as f32).max(f32::MIN_POSITIVE));
        row.iter().map(move |weight| (weight / scale).round_ties_even() * scale)
    });
    Convolution { weights: weights.collect(), ..layer.clone() }
}

/// How an output of the quantised model differs from that of the given one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    samples: usize,
    /// Those whose greatest element, or whose indices, stay the same.
    agreeing: usize,
    squared_error: f64,
    squared_size: f64,
    worst: f64,
    is_index: bool,
    has_classes: bool,
}

impl Loss {
    fn between<'a>(pairs: impl Iterator<Item = (&'a [Real], &'a [Real])>, kind: Kind) -> Self {
        let mut loss = Self { is_index: kind == Kind::INDEX, ..Self::default() };
        let class =
            |row: &[Real]| Operation::ArgMax { takes_last: false }.apply(&[row], &[row.len()]);
        for (old, new) in pairs {
            loss.samples += 1;
            loss.has_classes = old.len() > 1;
            loss.agreeing +=
                usize::from(if loss.is_index { old == new } else { class(old) == class(new) });
            for (old, new) in old.iter().zip(new) {
                loss.squared_error += (old.exact - new.exact).powi(2);
                loss.squared_size += old.exact.powi(2);
                loss.worst = loss.worst.max((old.exact - new.exact).abs());
            }
        }
        loss
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { samples, agreeing, worst, .. } = self;
        if self.is_index {
            return write!(out, "stays the same in {agreeing} of {samples} samples");
        }
        let error = 100.0 * (self.squared_error / self.squared_size.max(f64::MIN_POSITIVE)).sqrt();
        write!(out, "is off by {error:.2} % (RMS) and at most {worst:.2e} on {samples} samples")?;
        match self.has_classes {
            true => write!(out, ", and has the same greatest element in {agreeing}"),
            false => Ok(()),
        }
    }
}

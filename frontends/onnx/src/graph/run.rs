//! The interpreter. It knows nothing of codes, thresholds or streams.

use super::tensor::{broadcast, transposed};
use super::{Convolution, Graph, Operation, Real, Window};

/// A sum this small beside its terms is what float64 leaves of a zero.
const RESIDUE: f64 = 1e-13;

impl Graph {
    /// The value of every node, for one sample of each input.
    pub fn run(&self, inputs: &[&[f64]]) -> Vec<Vec<Real>> {
        let mut values = vec![Vec::new(); self.nodes.len()];
        for (port, numbers) in self.inputs.iter().zip(inputs) {
            let ordered = |&number: &f64| if number.is_nan() { f64::NEG_INFINITY } else { number };
            values[port.node] = numbers.iter().map(ordered).map(Real::from).collect();
        }
        for place in 0..self.nodes.len() {
            if !self.nodes[place].operands.is_empty() {
                values[place] = self.evaluate(place, &values);
            }
        }
        values
    }

    /// The node at `place`, from the `values` of those before it.
    pub fn evaluate(&self, place: usize, values: &[Vec<Real>]) -> Vec<Real> {
        let node = &self.nodes[place];
        let operands: Vec<&[Real]> = node.operands.iter().map(|&it| &*values[it]).collect();
        node.operation.apply(&operands, &self.nodes[node.operands[0]].shape)
    }
}

impl Operation {
    /// `shape` is that of the first operand.
    pub fn apply(&self, operands: &[&[Real]], shape: &[usize]) -> Vec<Real> {
        let (first, row) = (operands[0], shape.last().copied().unwrap_or(1));
        match self {
            Self::Input | Self::Reshape => first.to_vec(),
            Self::Map(steps) if steps.values.len() == 1 => {
                first.iter().map(|&number| steps.values[0].apply(number)).collect()
            }
            Self::Map(steps) => {
                let own = broadcast(&steps.shape, shape).into_iter().zip(first);
                own.map(|(step, &number)| steps.values[step].apply(number)).collect()
            }
            Self::Transpose(order) => {
                transposed(shape, order).into_iter().map(|place| first[place]).collect()
            }
            Self::Convolution(layer) => convolve(layer, first),
            Self::MaxPool(window) => pool(*window, first, |taps| Real {
                exact: taps.iter().map(|tap| tap.exact).fold(f64::NEG_INFINITY, f64::max),
                single: taps.iter().map(|tap| tap.single).fold(f32::NEG_INFINITY, f32::max),
            }),
            Self::SumPool(window) => {
                pool(*window, first, |taps| sum(taps.iter().map(|it| it.exact)))
            }
            Self::Add => {
                first.iter().zip(operands[1]).map(|(a, b)| sum([a.exact, b.exact])).collect()
            }
            Self::Softmax => first.chunks(row).flat_map(softmax).collect(),
            Self::ArgMax { takes_last } => {
                first.chunks(row).map(|row| (arg_max(row, *takes_last) as f64).into()).collect()
            }
        }
    }
}

fn sum(terms: impl IntoIterator<Item = f64>) -> Real {
    let add = |(total, size): (f64, f64), term: f64| (total + term, size + term.abs());
    let (total, size) = terms.into_iter().fold((0.0, 0.0), add);
    settled(total, size)
}

/// The `total` of terms whose magnitudes add up to `size`.
fn settled(total: f64, size: f64) -> Real {
    if total.abs() < RESIDUE * size { Real::default() } else { total.into() }
}

/// Nearly all of the time is spent here, and a plain loop is fast even where nothing is optimised.
fn weighted_sum(weights: &[f64], numbers: &[f64], bias: f64) -> Real {
    let (mut total, mut size, mut left) = (bias, bias.abs(), numbers.len());
    while left > 0 {
        left -= 1;
        let term = weights[left] * numbers[left];
        total += term;
        size += if term < 0.0 { -term } else { term };
    }
    settled(total, size)
}

fn convolve(layer: &Convolution, images: &[Real]) -> Vec<Real> {
    let Convolution { window, groups, weights, bias } = layer;
    let (channels, outputs) = (window.channels / groups, bias.len() / groups);
    let (mut results, mut patch) = (Vec::new(), vec![0.0; window.taps() * channels]);
    for image in images.chunks(window.elements()) {
        for (place, group) in pairs(window.places(), *groups) {
            for (own, pixel) in patch.chunks_mut(channels).zip(window.pixels(place)) {
                for (channel, number) in own.iter_mut().enumerate() {
                    *number = pixel.map_or(0.0, |at| image[at + group * channels + channel].exact);
                }
            }
            for output in group * outputs..(group + 1) * outputs {
                results.push(weighted_sum(&weights[output * patch.len()..], &patch, bias[output]));
            }
        }
    }
    results
}

fn pool(window: Window, images: &[Real], combine: impl Fn(&[Real]) -> Real) -> Vec<Real> {
    let (mut results, mut taps) = (Vec::new(), Vec::new());
    for image in images.chunks(window.elements()) {
        for (place, channel) in pairs(window.places(), window.channels) {
            taps.clear();
            taps.extend(window.pixels(place).flatten().map(|pixel| image[pixel + channel]));
            results.push(combine(&taps));
        }
    }
    results
}

fn pairs(outer: usize, inner: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..outer * inner).map(move |both| (both / inner, both % inner))
}

fn softmax(row: &[Real]) -> Vec<Real> {
    let greatest = row.iter().map(|it| it.exact).fold(f64::NEG_INFINITY, f64::max);
    let powers: Vec<f64> = row.iter().map(|it| (it.exact - greatest).exp()).collect();
    let total: f64 = powers.iter().sum();
    powers.iter().map(|power| (power / total).into()).collect()
}

fn arg_max(row: &[Real], takes_last: bool) -> usize {
    (1..row.len()).fold(0, |best, place| {
        let (number, greatest) = (row[place].single, row[best].single);
        if number > greatest || takes_last && number == greatest { place } else { best }
    })
}

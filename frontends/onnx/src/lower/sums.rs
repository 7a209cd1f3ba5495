//! Layers with a window: convolutions, dense layers and pooling.

use super::affine::{Precision, unquantised};
use super::fit::Fit;
use super::value::{Chain, Value};
use super::{Lowering, checked_span};
use crate::graph::{Convolution, Step, Window};
use crate::grid;
use crate::layers::{Dot, Function, Line, bits_for, signed_bits};
use crate::refusal::Result;

/// The scale of each row of weights. Rows share one where that widens no weight, since their
/// channels may then share thresholds.
fn units(weights: &[f64], length: usize, may_share: bool) -> Option<Vec<f64>> {
    let own: Vec<f64> = weights.chunks(length).map(grid::unit_of).collect::<Option<_>>()?;
    let bits = |units: &[f64]| {
        let rows = weights.chunks(length).zip(units);
        let counts =
            rows.flat_map(|(row, unit)| row.iter().map(move |it| (it / unit).abs().round()));
        bits_for(counts.fold(0.0, f64::max) as u64)
    };
    let shared = grid::unit_of(weights).map(|unit| vec![unit; own.len()]);
    Some(shared.filter(|shared| may_share && bits(shared) <= bits(&own) + 1).unwrap_or(own))
}

impl Lowering {
    /// A straight value in order, whose lines depend on the channel alone, and its code for padding.
    fn windowed(
        &mut self,
        value: &Value,
        window: Window,
        precision: Precision,
    ) -> Result<(Value, u64)> {
        let value = self.straight(value, precision)?;
        let mut value = self.in_order(&value)?;
        if value.by_channel(window.channels).is_none() {
            value = self.uniform(&value, precision)?;
        }
        if window.is_padded() { self.with_zero(&value) } else { Ok((value, 0)) }
    }

    pub(super) fn convolution(&mut self, value: &Value, layer: &Convolution) -> Result<Value> {
        if !layer.is_quantised() {
            return Err(unquantised("its weights are"));
        } else if layer.groups > 1
            || layer.window.elements() > layer.window.channels
            || layer.window.taps() > 1
        {
            return self.weighted_sums(value, layer);
        }
        // A dense layer takes its input in any order, if its weights are in the same.
        let mut elements: Vec<usize> = (0..value.places.len()).collect();
        elements.sort_by_key(|&element| value.places[element].position);
        let weights =
            layer.rows().flat_map(|row| elements.iter().map(|&element| row[element])).collect();
        let places = elements.iter().map(|&element| value.places[element]).collect();
        self.weighted_sums(
            &Value { places, ..value.clone() },
            &Convolution { weights, ..layer.clone() },
        )
    }

    fn weighted_sums(&mut self, value: &Value, layer: &Convolution) -> Result<Value> {
        let (window, length) = (layer.window, layer.weights.len() / layer.bias.len());
        let (value, pad) = self.windowed(value, window, Precision::Exact)?;
        let lines = value.by_channel(window.channels).expect("that is how it was made");
        let line = |at: usize| lines[layer.channel(at / length, at % length)];
        let scaled: Vec<f64> =
            layer.weights.iter().enumerate().map(|(at, it)| it * line(at).scale).collect();
        let units = units(&scaled, length, !self.is_general).ok_or_else(|| {
            unquantised(
                "its input has a scale for each channel, so their products with the weights are",
            )
        })?;
        let weights: Vec<i32> = scaled
            .iter()
            .enumerate()
            .map(|(at, it)| (it / units[at / length]).round() as i32)
            .collect();

        // What each sum of codes lacks: a count of units, and a rest. A rest that is divided by the
        // unit and multiplied again would not be the same number, and would tip exact ties.
        let parts = layer.bias.iter().enumerate().map(|(output, &bias)| {
            (output * length..(output + 1) * length).fold([0.0, bias], |[count, rest], at| {
                match grid::multiple(2.0 * line(at).offset, line(at).scale) {
                    Some(halves) => [count + f64::from(weights[at]) * halves / 2.0, rest],
                    None => [count, rest + layer.weights[at] * line(at).offset],
                }
            })
        });
        let parts: Vec<[f64; 2]> = parts.collect();
        let lacking = parts.iter().zip(&units).map(|([count, rest], unit)| count + rest / unit);
        let lacking: Vec<f64> = lacking.collect();
        let most = self.most(&value);
        let reach = weights.chunks(length).map(|row| {
            Line { factors: row.iter().map(|&it| it.into()).collect(), bias: 0 }
                .reach(&vec![most; length])
        });
        let reach: Vec<[i128; 2]> = reach.collect();

        // If whole numbers make the channels alike, they go into the sums.
        let wholes: Option<Vec<f64>> =
            lacking.iter().map(|it| grid::multiple(it - lacking[0], 1.0)).collect();
        let wholes = wholes.filter(|all| !self.is_general && all.iter().all(|it| it.abs() < 1e15));
        let is_alike = wholes.is_some() && units.iter().all(|&unit| unit == units[0]);
        let bias: Vec<i128> = match wholes.filter(|_| is_alike) {
            Some(wholes) => {
                let lows = wholes.iter().zip(&reach).map(|(&whole, [low, _])| whole as i128 + low);
                let least = lows.min().unwrap_or(0);
                wholes.into_iter().map(|whole| whole as i128 - least).collect()
            }
            None => reach.iter().map(|[low, _]| -low).collect(),
        };
        let span = bias.iter().zip(&reach).map(|(bias, [_, high])| bias + high).max().unwrap_or(0);
        let chains =
            (0..bias.len()).map(|output| if is_alike { 0 } else { output }).map(|output| {
                let ([count, rest], unit) = (parts[output], units[output]);
                Chain::line(unit, (count - bias[output] as f64) * unit + rest)
            });
        let (chains, count) = (chains.collect(), window.places() * bias.len());
        let bias = bias.into_iter().map(|bias| bias as i64).collect();
        let weight_bits = match weights.iter().all(|weight| weight.abs() == 1) {
            true => 1,
            false => signed_bits(weights.iter().map(|&it| it.into())).max(2),
        };
        let dot = Dot { window, groups: layer.groups, weights, weight_bits, bias, pad };
        let layer = self.push(Function::Dot(dot), &[value.layer], count, checked_span(span)?);
        Ok(Value::in_order(layer, count, chains))
    }

    pub(super) fn sum_pool(&mut self, value: &Value, window: Window) -> Result<Value> {
        let (value, pad) = self.windowed(value, window, Precision::Fine)?;
        let lines = value.by_channel(window.channels).expect("that is how it was made");
        let chains =
            lines.iter().map(|line| Chain::line(line.scale, line.offset * window.taps() as f64));
        let most = checked_span(i128::from(self.most(&value)) * window.taps() as i128)?;
        let count = window.places() * window.channels;
        let layer =
            self.push(Function::Pool { window, is_max: false, pad }, &[value.layer], count, most);
        Ok(Value::in_order(layer, count, chains.collect()))
    }

    /// The greatest code stands for the greatest number, so the chains pass through.
    pub(super) fn max_pool(&mut self, value: &Value, window: Window) -> Result<Value> {
        let value = self.rounded(value)?;
        let mut value = self.in_order(&value)?;
        if value.is_float || value.by_channel(window.channels).is_none() {
            value = self.straight(&value, Precision::Fine)?;
            value = self.uniform(&value, Precision::Fine)?;
        }
        let value = self.rising(value);
        let chains = value.by_channel(window.channels).expect("that is how it was made");
        let (count, most) = (window.places() * window.channels, self.most(&value));
        let layer =
            self.push(Function::Pool { window, is_max: true, pad: 0 }, &[value.layer], count, most);
        Ok(Value::in_order(layer, count, chains.into_iter().cloned().collect()))
    }

    /// `value` with the codes of falling chains turned round.
    fn rising(&mut self, mut value: Value) -> Value {
        let most = self.most(&value);
        let lines = value.chains.iter_mut().map(|chain| {
            let turns = chain.steps.iter().filter(
                |step| matches!(step, Step::Multiply(it) | Step::Divide(it) if it.exact < 0.0),
            );
            if (turns.count() % 2 == 1) == (chain.scale < 0.0) {
                return Line { factors: vec![1], bias: 0 };
            }
            (chain.scale, chain.offset) = (-chain.scale, chain.offset + most as f64 * chain.scale);
            Line { factors: vec![-1], bias: most.into() }
        });
        let fit = Fit { lines: lines.collect(), shift: 0, tie: None, most, base: 0, unit: 1.0 };
        Value { layer: self.push_fit(&fit, &[value.layer], &value.classes()), ..value }
    }
}

//! The host's tensors at both ends, and the operators that only an output follows.

use std::f64::consts::LOG2_E;

use super::Lowering;
use super::affine::{FINE_BITS, Precision};
use super::fit::{Grid, Slopes};
use super::value::{Chain, Value};
use crate::graph::{self, Kind, Step};
use crate::layers::{Classed, Function, LOGIT_FRACTION_BITS, Port, bits_for, mask};
use crate::refusal::{Result, unsupported};

/// A table of floats up to this size costs no more than computing them.
const SMALL_TABLE: u64 = 2048;
const LARGEST_TABLE: u64 = 1 << 17;
const FLOAT: u64 = u32::MAX as u64;

fn port(port: &graph::Port) -> Port {
    Port { name: port.name.clone(), kind: Some(port.kind) }
}

impl Lowering {
    pub(super) fn input(&mut self, input: &graph::Port, count: usize) -> Result<Value> {
        let (bits, [least, _]) = (input.kind.bits(), input.kind.range());
        if !(8..=32).contains(&bits) {
            return Err(unsupported(format!(
                "it has integers of {bits} bits, and not of 8, 16 or 32"
            )));
        }
        let layer = self.push(Function::Input(port(input)), &[], count, mask(bits));
        let value = |layer, least| Value::in_order(layer, count, vec![Chain::line(1.0, least)]);
        Ok(match input.kind {
            Kind::Float => Value { is_float: true, ..value(layer, 0.0) },
            Kind::Integer { is_signed: false, .. } => value(layer, 0.0),
            _ => value(self.push_map(Function::Offset(-least as u64), layer, mask(bits)), least),
        })
    }

    /// Returns its entry of `Lowered::slack`.
    pub(super) fn output(&mut self, output: &graph::Port, value: &Value) -> Result<Option<f64>> {
        let value = self.rounded(value)?;
        let value = self.in_order(&value)?;
        let (layer, slack) = match output.kind {
            Kind::Float if value.is_float && value.steps().is_empty() => (value.layer, None),
            Kind::Float => self.floats(&value)?,
            Kind::Integer { bits: ..8, .. } => {
                return Err(unsupported("it is an output of 4 bits"));
            }
            kind => (self.integers(&value, kind)?, None),
        };
        self.push_map(Function::Output(port(output)), layer, mask(output.kind.bits()));
        Ok(slack)
    }

    fn integers(&mut self, value: &Value, kind: Kind) -> Result<usize> {
        let value = self.straight(value, Precision::Exact)?;
        let grid = Grid { bounds: Some(kind.range()), ..Grid::exact(1.0) };
        let value = self.regridded(&value, 0, &value.lines(), grid)?;
        let (base, most) = (value.chains[0].offset as i64 as u64, mask(kind.bits()));
        Ok(self.push_map(Function::Offset(base & most), value.layer, most))
    }

    fn floats(&mut self, value: &Value) -> Result<(usize, Option<f64>)> {
        let most = self.most(value);
        let entries = (most + 1).saturating_mul(value.chains.len() as u64);
        let leaks = value.steps().iter().any(|step| matches!(step, Step::Leak(_)));
        let is_small = entries <= SMALL_TABLE && !self.is_open(value.layer);
        if is_small || leaks && entries <= LARGEST_TABLE {
            let table = |chain: &Chain| {
                (0..=most).map(|code| chain.at(code as f64).single.to_bits()).collect()
            };
            let tables = Classed::new(value.chains.iter().map(table).collect(), &value.classes());
            return Ok((self.push_map(Function::Table(tables), value.layer, FLOAT), None));
        }
        let sizes = value.chains.iter().flat_map(|chain| {
            let [slope, offset] = chain.straightened().unwrap_or_default();
            [offset.abs(), (slope * most as f64 + offset).abs()]
        });
        let size = sizes.fold(0.0, f64::max);
        let clips = value.steps().iter().filter(|step| matches!(step, Step::Clip { .. })).count();
        let slack = size * (1 + clips) as f64 * (3.0 - f64::from(FINE_BITS)).exp2();

        let value = self.straight(value, Precision::Fine)?;
        let (lines, most) = (value.lines(), self.most(&value));
        // A line that stays at zero stretches the codes to it.
        let lines = [lines, vec![Slopes::from([0.0; 2])]].concat();
        let mut fit = Grid::fine(&lines, &[most], FINE_BITS).fit(&lines, &[most])?;
        fit.lines.pop();
        let exponent = fit.unit.log2().round() as i32;
        if !(-200..128 - bits_for(fit.most) as i32).contains(&exponent) {
            return Err(unsupported("its results are beyond the range of float32"));
        }
        let layer = self.push_fit(&fit, &[value.layer], &value.classes());
        let function = Function::ToFloat { zero: -fit.base as u64, exponent };
        Ok((self.push_map(function, layer, FLOAT), Some(slack)))
    }

    pub(super) fn softmax(&mut self, value: &Value, length: usize) -> Result<Value> {
        let value = self.straight(value, Precision::Fine)?;
        let value = self.in_order(&value)?;
        let unit = f64::from(LOGIT_FRACTION_BITS).exp2().recip() / LOG2_E;
        let bounds = Some([f64::NEG_INFINITY, f64::INFINITY]);
        let grid = Grid { shift: bits_for(self.most(&value)), bounds, ..Grid::exact(unit) };
        let logits = self.regridded(&value, 0, &value.lines(), grid)?;
        let layer = self.push_map(Function::Softmax { length }, logits.layer, FLOAT);
        Ok(Value {
            is_float: true,
            ..Value::in_order(layer, value.places.len(), vec![Chain::line(1.0, 0.0)])
        })
    }

    pub(super) fn arg_max(
        &mut self,
        value: &Value,
        length: usize,
        takes_last: bool,
    ) -> Result<Value> {
        let value = self.straight(value, Precision::Fine)?;
        let mut value = self.in_order(&value)?;
        if !matches!(&value.chains[..], [line] if line.scale > 0.0) {
            value = self.uniform(&value, Precision::Fine)?;
        }
        let count = value.places.len() / length;
        let layer = self.push(
            Function::ArgMax { length, takes_last },
            &[value.layer],
            count,
            length as u64 - 1,
        );
        Ok(Value::in_order(layer, count, vec![Chain::line(1.0, 0.0)]))
    }
}

//! Room in a network's hardware for the numbers of other models with the same graph.

use std::hash::Hash;

use olympus_ir::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::layers::{
    Classed, Function, Layer, Linear, Network, Thresholds, bits_for, mask, signed_bits,
};
use crate::refusal::{Result, too_large};

/// Another model's scales may differ by two to this power.
const SPARE_BITS: u32 = 3;
/// The bits below the point depend on the factors' lowest bits too.
const SPARE_SHIFT: u32 = 6;
const WEIGHT_BITS: [u32; 6] = [1, 2, 4, 8, 12, 18];
const MOST_CODE_BITS: u32 = 53;
const MOST_SUM_BITS: u32 = 127;
const MOST_TABLE_ROWS: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame(Vec<Room>);

/// What one layer allows for. What it has no use for is zero.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Room {
    code_bits: u32,
    /// Of a weight, or of a line's factor.
    factor_bits: u32,
    sum_bits: u32,
    shift: u32,
    /// So many codes in a row have the same item, and there are so many such runs before they repeat.
    run: usize,
    period: usize,
}

pub fn misfit(what: impl Into<String>) -> Diagnostic {
    Diagnostic::error("other-model", what)
        .help("it needs the graph, the types and about the scales of the kernel's own model")
}

/// The bits of a factor and of a sum, with `shift` bits below the point.
fn line_bits(linear: &Linear, mosts: &[u64], shift: u32) -> [u32; 2] {
    let lines = &linear.lines.items;
    let factors = lines.iter().flat_map(|line| line.factors.iter().copied());
    let sums = lines.iter().flat_map(|line| line.reach(mosts));
    [signed_bits(factors), signed_bits(sums)].map(|bits| bits + shift - linear.shift)
}

fn operand_mosts(network: &Network, layer: &Layer) -> Vec<u64> {
    layer.operands.iter().map(|&own| network.layers[own].most).collect()
}

impl Frame {
    pub fn around(network: &Network) -> Self {
        let mut rooms: Vec<Room> = Vec::new();
        for layer in &network.layers {
            let operand = layer.operands.first().map_or(0, |&own| rooms[own].code_bits);
            let plain = Room { code_bits: layer.bits(), ..Room::default() };
            let classed = |run, pattern: &[u32]| Room { run, period: pattern.len(), ..plain };
            let of_sums =
                |terms: usize, bits: u32| (bits + bits_for(terms as u64)).min(MOST_CODE_BITS);
            rooms.push(match &layer.function {
                Function::Dot(dot) => {
                    let fitting = WEIGHT_BITS.into_iter().find(|&own| own >= dot.weight_bits);
                    let factor_bits = fitting.unwrap_or(dot.weight_bits);
                    let code_bits = of_sums(dot.row_length(), operand + factor_bits - 1);
                    Room { code_bits, factor_bits, ..plain }
                }
                Function::Pool { window, is_max: false, .. } => {
                    Room { code_bits: of_sums(window.taps(), operand), ..plain }
                }
                Function::Pool { .. } | Function::Transpose { .. } => {
                    Room { code_bits: operand, ..plain }
                }
                Function::Thresholds(own) => classed(own.run, &own.pattern),
                Function::Table(own) => classed(own.run, &own.pattern),
                Function::Linear(linear) => {
                    let code_bits = (layer.bits() + SPARE_BITS).min(MOST_CODE_BITS);
                    let shift = linear.shift + SPARE_SHIFT;
                    let [factor_bits, sum_bits] =
                        line_bits(linear, &operand_mosts(network, layer), shift)
                            .map(|bits| (bits + 2 * SPARE_BITS).min(MOST_SUM_BITS));
                    let sum_bits = sum_bits.max(shift + code_bits + 1);
                    let turns = classed(linear.lines.run, &linear.lines.pattern);
                    Room { code_bits, factor_bits, sum_bits, shift, ..turns }
                }
                _ => plain,
            });
        }
        Self(rooms)
    }

    /// `network` with the widths of this frame, if it fits.
    pub fn fill(&self, network: &Network) -> Result<Network> {
        if network.layers.len() != self.0.len() {
            return Err(misfit("it needs other layers than the hardware has"));
        }
        let layers = network.layers.iter().zip(&self.0).map(|(layer, room)| {
            let operand_bits = layer.operands.first().map_or(0, |&own| self.0[own].code_bits);
            let function = room.function(layer, &operand_mosts(network, layer), operand_bits);
            let function =
                function.filter(|_| layer.bits() <= room.code_bits).ok_or_else(|| {
                    misfit(format!("the hardware has no room for the numbers of {}", layer.origin))
                })?;
            if matches!(function, Function::Table(_))
                && room.period << operand_bits > MOST_TABLE_ROWS
            {
                return Err(too_large("rows in a loaded table", MOST_TABLE_ROWS));
            }
            Ok(Layer { function, most: mask(room.code_bits), ..layer.clone() })
        });
        Ok(Network { layers: layers.collect::<Result<_>>()?, is_loaded: true })
    }
}

impl Room {
    fn function(&self, layer: &Layer, mosts: &[u64], operand_bits: u32) -> Option<Function> {
        let mut function = layer.function.clone();
        match &mut function {
            Function::Dot(dot) => {
                dot.weight_bits = Some(self.factor_bits).filter(|&own| own >= dot.weight_bits)?;
            }
            Function::Thresholds(classed) => {
                *classed = self.reclassed(classed, layer.count)?;
                classed.items.iter_mut().for_each(|item| self.lengthen(item, operand_bits));
            }
            Function::Table(classed) => *classed = self.reclassed(classed, layer.count)?,
            Function::Linear(linear) => {
                let added = self.shift.checked_sub(linear.shift)?;
                let [factor_bits, sum_bits] = line_bits(linear, mosts, self.shift);
                (factor_bits <= self.factor_bits && sum_bits <= self.sum_bits).then_some(())?;
                linear.lines = self.reclassed(&linear.lines, layer.count)?;
                // A tie that shows as all ones must go on doing so.
                let below = if linear.tie == Some(true) { (1 << added) - 1 } else { 0 };
                for line in &mut linear.lines.items {
                    line.factors.iter_mut().for_each(|factor| *factor <<= added);
                    line.bias = line.bias << added | below;
                }
                linear.shift = self.shift;
                linear.loaded_bits = Some([self.factor_bits, self.sum_bits]);
            }
            _ => {}
        }
        Some(function)
    }

    /// With an item of its own for each run, even where two are equal.
    fn reclassed<T: Clone + Eq + Hash>(
        &self,
        old: &Classed<T>,
        count: usize,
    ) -> Option<Classed<T>> {
        let Self { run, period, .. } = *self;
        let class = |code: usize| old.pattern[code / old.run % old.pattern.len()] as usize;
        let fits =
            period > 0 && (0..count).all(|code| class(code) == class(code / run % period * run));
        let items = (0..period).map(|turn| old.items[class(turn * run)].clone());
        fits.then(|| Classed { items: items.collect(), run, pattern: (0..period as u32).collect() })
    }

    /// Adds bounds that every code reaches, or none, so that the results stay.
    fn lengthen(&self, Thresholds { bounds, is_falling }: &mut Thresholds, operand_bits: u32) {
        let missing = (mask(self.code_bits) as usize).saturating_sub(bounds.len());
        match is_falling {
            true => drop(bounds.splice(0..0, vec![0; missing])),
            false => bounds.extend(vec![1 << operand_bits; missing]),
        }
    }
}

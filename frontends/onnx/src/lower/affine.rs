//! Gives a layer that adds its operands the codes that it can add: ones on a straight line.

use olympus_ir::Diagnostic;

use super::Lowering;
use super::fit::{Grid, Slopes};
use super::value::{Chain, Value};
use crate::graph::Step;
use crate::grid;
use crate::layers::{Function, distinct};
use crate::refusal::{Result, unsupported};

/// Of the greatest value, where no grid is exact. The error is then far below float32's.
pub const FINE_BITS: u32 = 38;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// The codes go on to multipliers, so they must stay few.
    Exact,
    Fine,
}

pub fn unquantised(what: &str) -> Diagnostic {
    Diagnostic::error("not-quantised", format!("{what} not quantised"))
        .help("export a quantised model, or give the kernel `calibration: samples.npy`")
}

/// A grid that `lines` and the numbers `also` lie on, and that is not much finer than the slopes.
fn exact_grid(lines: &[Slopes], also: &[f64]) -> Option<Grid> {
    let slopes: Vec<f64> = lines.iter().flat_map(|line| line.slopes.clone()).collect();
    let unit = grid::unit_of(&slopes)?;
    let offsets = || lines.iter().map(|line| line.offset).chain(also.iter().copied());
    let mut units = (0..=16).map(|halvings| unit / f64::from(1 << halvings));
    units.find(|&unit| offsets().all(|it| grid::multiple(it, unit).is_some())).map(Grid::exact)
}

fn grid_for(lines: &[Slopes], also: &[f64], mosts: &[u64], precision: Precision) -> Result<Grid> {
    match (exact_grid(lines, also), precision) {
        (Some(grid), _) => Ok(grid),
        (None, Precision::Fine) => Ok(Grid::fine(lines, mosts, FINE_BITS)),
        (None, Precision::Exact) => Err(unquantised("what it reads is")),
    }
}

impl Value {
    /// Of chains that have no steps.
    pub fn lines(&self) -> Vec<Slopes> {
        self.chains.iter().map(|chain| Slopes::from([chain.scale, chain.offset])).collect()
    }
}

impl Lowering {
    /// `value` with no steps in its chains.
    pub(super) fn straight(&mut self, value: &Value, precision: Precision) -> Result<Value> {
        let value = self.rounded(value)?;
        if value.is_float {
            return Err(unsupported("only a quantiser or the output may follow a softmax"));
        }
        let clip = value.steps().iter().position(|step| matches!(step, Step::Clip { .. }));
        let steps = clip.unwrap_or(value.steps().len());
        let lines = value.chains.iter().map(|chain| chain.head(steps).straightened());
        let lines: Vec<_> =
            lines.collect::<Option<_>>().ok_or_else(|| unquantised("a leaky ReLU before it is"))?;
        let Some(&Step::Clip { low, high }) = value.steps().get(steps) else {
            let chains = lines.into_iter().map(|[slope, offset]| Chain::line(slope, offset));
            return Ok(Value { chains: chains.collect(), ..value }.merged());
        };
        let (lines, mosts) =
            (Vec::from_iter(lines.into_iter().map(Slopes::from)), [self.most(&value)]);
        let bounds = [low, high].map(f64::from);
        let finite: Vec<f64> = bounds.into_iter().filter(|bound| bound.abs() < 1e38).collect();
        let grid = grid_for(&lines, &finite, &mosts, precision)?;
        let bounds = Some(bounds.map(|bound| (bound / grid.unit).round()));
        let clipped = self.regridded(&value, steps + 1, &lines, Grid { bounds, ..grid })?;
        self.straight(&clipped, precision)
    }

    /// `value` on `grid`, where `lines` stand for its first `steps`.
    pub(super) fn regridded(
        &mut self,
        value: &Value,
        steps: usize,
        lines: &[Slopes],
        grid: Grid,
    ) -> Result<Value> {
        let fit = grid.fit(lines, &[self.most(value)])?;
        let layer = self.push_fit(&fit, &[value.layer], &value.classes());
        Ok(value.after(steps, layer, &Chain::line(fit.unit, fit.base as f64 * fit.unit)))
    }

    /// A straight `value` with one rising line for all of its codes, on which zero has a place.
    pub(super) fn uniform(&mut self, value: &Value, precision: Precision) -> Result<Value> {
        let grid = grid_for(&value.lines(), &[], &[self.most(value)], precision)?;
        self.regridded(value, 0, &value.lines(), grid)
    }

    /// A straight `value` that has a code for zero, and that code.
    pub(super) fn with_zero(&mut self, value: &Value) -> Result<(Value, u64)> {
        let most = self.most(value);
        let zeros = value
            .chains
            .iter()
            .map(|it| grid::multiple(-it.offset, it.scale).map(|zero| zero as i128));
        if let [Some(zero)] = distinct(zeros).0[..]
            && (0..=most.into()).contains(&zero)
        {
            return Ok((value.clone(), zero as u64));
        }
        // A line that stays at zero stretches the codes to it.
        let lines = [value.lines(), vec![Slopes::from([0.0; 2])]].concat();
        let mut fit = grid_for(&lines, &[], &[most], Precision::Exact)?.fit(&lines, &[most])?;
        fit.lines.pop();
        let mut layer = self.push_fit(&fit, &[value.layer], &value.classes());
        if self.layers[layer].most < fit.most {
            layer = self.push_map(Function::Offset(0), layer, fit.most);
        }
        let line = Chain::line(fit.unit, fit.base as f64 * fit.unit);
        Ok((value.after(0, layer, &line), -fit.base as u64))
    }

    pub(super) fn add(&mut self, first: &Value, second: &Value) -> Result<Value> {
        let (first, second) =
            (self.straight(first, Precision::Fine)?, self.straight(second, Precision::Fine)?);
        // The earlier one is usually the narrow skip, which is the cheaper to reorder.
        let (first, second) =
            if first.layer >= second.layer { (first, second) } else { (second, first) };
        let positions: Vec<u32> = first.places.iter().map(|place| place.position).collect();
        let second = self.arranged(&second, &positions)?;
        let (pairs, classes) = distinct(first.classes().into_iter().zip(second.classes()));
        let lines = pairs.into_iter().map(|(one, other)| {
            let (one, other) = (&first.chains[one as usize], &second.chains[other as usize]);
            Slopes { slopes: vec![one.scale, other.scale], offset: one.offset + other.offset }
        });
        let (lines, mosts) = (Vec::from_iter(lines), [self.most(&first), self.most(&second)]);
        let fit = grid_for(&lines, &[], &mosts, Precision::Fine)?.fit(&lines, &mosts)?;
        let layer = self.push_fit(&fit, &[first.layer, second.layer], &classes);
        Ok(first.after(0, layer, &Chain::line(fit.unit, fit.base as f64 * fit.unit)))
    }
}

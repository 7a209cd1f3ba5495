//! The ways to do several iterations of a step in one cycle.

use crate::names::may_be_split;
use crate::program::{Access, Program, Step, positions, product};

/// Of one step.
pub const MOST_LANES: u64 = 1024;
const MOST_UNROLLED_INDICES: usize = 4;
const MOST_CHOICES: usize = 3000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unroll {
    /// For each index, the neighbouring values that are done at once. Each divides its extent.
    pub factors: Vec<u64>,
    /// The results that are worked on at once, and the terms of each.
    pub outputs: u64,
    pub terms: u64,
    /// The cycles for each result, and for all.
    pub sum_cycles: u64,
    pub cycles: u64,
    kept: usize,
}

impl Unroll {
    pub fn new(step: &Step, factors: Vec<u64>) -> Self {
        let counts: Vec<u64> =
            step.extents.iter().zip(&factors).map(|(all, by)| all / by).collect();
        let kept = step.kept();
        let (outputs, terms) = (product(&factors[..kept]), product(&factors[kept..]));
        let (sum_cycles, cycles) = (product(&counts[kept..]), product(&counts));
        Self { factors, outputs, terms, sum_cycles, cycles, kept }
    }

    pub fn none(step: &Step) -> Self {
        Self::new(step, vec![1; step.extents.len()])
    }

    /// Those for `step`, the fewest lanes first, and of those the fewest outputs. An index with an offset is never unrolled.
    pub fn choices(program: &Program, step: &Step) -> Vec<Self> {
        let mut is_free = vec![true; step.extents.len()];
        for access in step.body.reads().chain([&step.target]) {
            let may_split = may_be_split(program, access.array);
            for (axis, &size) in access.axes.iter().zip(&program.arrays[access.array].shape) {
                if let Some(index) = axis.index {
                    is_free[index] &= may_split && axis.covers(size, &step.extents);
                }
            }
        }
        let mut all = vec![vec![1; step.extents.len()]];
        for (index, &extent) in step.extents.iter().enumerate().rev().filter(|(at, _)| is_free[*at])
        {
            let known = all.len();
            for factor in (2..=extent.min(MOST_LANES)).filter(|&own| extent.is_multiple_of(own)) {
                for place in 0..known {
                    let unrolled = all[place].iter().filter(|&&own| own > 1).count();
                    let fits = factor * product(&all[place]) <= MOST_LANES;
                    if fits && unrolled < MOST_UNROLLED_INDICES && all.len() < MOST_CHOICES {
                        let mut factors = all[place].clone();
                        factors[index] = factor;
                        all.push(factors);
                    }
                }
            }
        }
        let mut choices: Vec<Self> =
            all.into_iter().map(|factors| Self::new(step, factors)).collect();
        choices.sort_by_key(|own| (own.lanes(), own.outputs));
        choices
    }

    pub fn lanes(&self) -> u64 {
        self.outputs * self.terms
    }

    /// The bits that a running sum needs above those of one cycle's.
    pub fn growth(&self) -> u32 {
        self.sum_cycles.next_power_of_two().ilog2()
    }

    /// For each axis of `access`, the neighbouring positions that one cycle touches.
    pub fn across(&self, access: &Access) -> Vec<u64> {
        access.axes.iter().map(|axis| axis.index.map_or(1, |index| self.factors[index])).collect()
    }

    /// For each axis of `access`, which of those positions a lane has. Lanes count terms fastest.
    pub fn within(&self, access: &Access, lane: u64) -> Vec<u64> {
        let values = positions(lane, &self.factors);
        access.axes.iter().map(|axis| axis.index.map_or(0, |index| values[index])).collect()
    }

    /// The lane that has these positions of a step's own target.
    pub fn output_at(&self, target: &Access, within: &[u64]) -> u64 {
        let own = &within[target.axes.len() - self.kept..];
        own.iter().zip(&self.factors).fold(0, |outer, (position, factor)| outer * factor + position)
    }
}

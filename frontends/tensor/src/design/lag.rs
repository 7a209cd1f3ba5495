//! How far a step that reads an array has to stay behind the one that writes it.
//!
//! The iteration in which an element is written is a sum with a term for each axis, and the one in
//! which it is read has a term for each index. So each index can be looked at by itself.

use std::ops::RangeInclusive;

use super::Design;
use super::banks::common_multiple;
use crate::program::{Access, Axis, Boundary, strides};

impl Design {
    /// The cycles from one value of each index of `step` to the next.
    fn paces(&self, step: usize) -> Vec<u64> {
        let (extents, factors) =
            (&self.program.steps[step].extents, &self.stages[step].unroll.factors);
        strides(&extents.iter().zip(factors).map(|(all, by)| all / by).collect::<Vec<_>>())
    }

    /// Over all that `read` of the step `reader` takes from `writer`, the iteration that finishes an
    /// element less the one that reads it. `None` if it takes nothing.
    pub(super) fn lead(
        &self,
        writer: usize,
        reader: usize,
        read: &Access,
    ) -> Option<RangeInclusive<i64>> {
        let (target, shape) =
            (&self.program.steps[writer].target, &self.program.arrays[read.array].shape);
        if let ([row, ..], [wanted, ..]) = (&target.axes[..], &read.axes[..])
            && (row.index, wanted.index) == (None, None)
            && row.offset != wanted.offset
        {
            return None;
        }
        let (unroll, paces) = (&self.stages[writer].unroll, self.paces(writer));
        let written = |axis: usize, value: u64| {
            // Where a read gives zero, any element may stand in.
            let position = read.axes[axis].position(value, shape[axis]).unwrap_or_else(|| {
                let nearest = Axis { boundary: Some(Boundary::Clamp), ..read.axes[axis] };
                nearest.position(value, shape[axis]).unwrap_or(0)
            });
            target.axes[axis].index.map_or(0, |own| position / unroll.factors[own] * paces[own])
                as i64
        };
        let axes_of = |index| (0..shape.len()).filter(move |&axis| read.axes[axis].index == index);
        let fixed =
            axes_of(None).map(|axis| written(axis, 0)).sum::<i64>() + unroll.sum_cycles as i64 - 1;
        let (mut least, mut most, across) = (fixed, fixed, unroll.across(target));
        for (index, pace) in self.paces(reader).into_iter().enumerate() {
            let extent = self.program.steps[reader].extents[index];
            let factor = self.stages[reader].unroll.factors[index];
            // Between the edges of the array, the difference is a line plus what repeats so often.
            let period =
                axes_of(Some(index)).map(|axis| across[axis]).fold(factor, common_multiple);
            let edges = axes_of(Some(index)).flat_map(|axis| {
                let (size, offset) = (shape[axis] as i64, read.axes[axis].offset);
                let (first, last) = ((-offset).rem_euclid(size), extent as i64 - 1);
                [-offset, size - offset, first, last - (last - first).rem_euclid(size)]
            });
            let values =
                edges.chain([0, extent as i64]).map(|edge| edge.clamp(0, extent as i64) as u64);
            let mut edges: Vec<u64> = values.collect();
            edges.sort_unstable();
            edges.dedup();
            let near = |edge: u64| edge.saturating_sub(period + 1)..extent.min(edge + period + 1);
            let differences = edges.into_iter().flat_map(near).map(|value| {
                let own: i64 = axes_of(Some(index)).map(|axis| written(axis, value)).sum();
                own - (value / factor * pace) as i64
            });
            let ends = differences
                .fold((i64::MAX, i64::MIN), |(low, high), own| (low.min(own), high.max(own)));
            (least, most) = (least + ends.0, most + ends.1);
        }
        Some(least..=most)
    }
}

//! Which of a kernel's designs are fast enough to be offered to the planner.

use crate::Target;
use crate::clock::Model;
use crate::cost::MemoryPair;
use crate::size::Size;

/// For each of `pairs`, and within that for each of `sizes`, whether such a unit reaches the first of
/// the target's `wanted_mhz` that any of them reaches. If none does, all count as doing so.
pub fn in_time(pairs: &[&MemoryPair], sizes: &[Size], target: Target) -> Vec<Vec<bool>> {
    let Some(model) = Model::of(target.board) else {
        return vec![vec![true; sizes.len()]; pairs.len()];
    };
    let clocks = pairs.iter().map(|pair| {
        let paths = model.paths_of(pair);
        sizes.iter().map(|&size| f64::from(paths.mhz(size))).collect()
    });
    let clocks: Vec<Vec<f64>> = clocks.collect();
    let best = clocks.iter().flatten().copied().fold(0.0, f64::max);
    let least = target.wanted_mhz.iter().copied().find(|&wanted| wanted <= best).unwrap_or(0.0);
    clocks.iter().map(|of_pair| of_pair.iter().map(|&mhz| mhz >= least).collect()).collect()
}

//! Which of a kernel's designs are fast enough to be offered to the planner.

use crate::Target;
use crate::clock::Model;
use crate::cost::MemoryPair;
use crate::size::Size;

/// For each of `pairs`, and within that for each of `sizes`, whether there is such a unit, and it reaches
/// the first of the target's `wanted_shares` that any of them reaches. If none does, all count as doing so.
pub fn in_time(pairs: &[&MemoryPair], sizes: &[Size], target: Target) -> Vec<Vec<bool>> {
    let Some(model) = Model::of(target.board) else {
        let suited = |pair: &&MemoryPair| sizes.iter().map(|&size| pair.suits(size)).collect();
        return pairs.iter().map(suited).collect();
    };
    let clocks = pairs.iter().map(|pair| {
        let paths = model.paths_of(pair);
        let mhz = |&size| if pair.suits(size) { f64::from(paths.mhz(size)) } else { f64::MIN };
        sizes.iter().map(mhz).collect()
    });
    let clocks: Vec<Vec<f64>> = clocks.collect();
    let best = clocks.iter().flatten().copied().fold(0.0, f64::max);
    let mut wanted = target.wanted_shares.iter().map(|share| share * target.clocks.unit_mhz);
    let least = wanted.find(|&wanted| wanted <= best).unwrap_or(0.0);
    clocks.iter().map(|of_pair| of_pair.iter().map(|&mhz| mhz >= least).collect()).collect()
}

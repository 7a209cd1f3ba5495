//! The partition that follows from the indices which `tbgen.tcl` lists for each part.

use std::collections::BTreeSet;

use olympus_hls::project::{Indices, Split, SplitKind};

/// The splits of an array whose parts hold `parts`, if those follow a pattern.
pub fn splits(parts: &[&[Indices]]) -> Option<Vec<Split>> {
    let rank = parts[0].len();
    if rank == 0 || parts.iter().any(|part| part.len() != rank) {
        return None;
    }
    let shares =
        |axis: usize| Vec::from_iter(parts.iter().map(|part| part[axis]).collect::<BTreeSet<_>>());
    let split = (0..rank).map(shares).zip(1..).filter(|(shares, _)| shares.len() > 1);
    split
        .map(|(shares, dimension)| {
            let factor = Some(shares.len() as u64);
            Some(Split {
                array: String::new(),
                kind: kind(&shares)?,
                dimension,
                factor,
                reshapes: false,
            })
        })
        .collect()
}

/// `shares` are in rising order.
fn kind(shares: &[Indices]) -> Option<SplitKind> {
    let (first, parts) = (shares[0], shares.len() as u64);
    let start_every = |step: u64| shares.iter().zip(0..).all(|(own, at)| own.low == at * step);
    let all_step = |step: u64| shares.iter().all(|own| own.count() == 1 || own.step == step);
    if start_every(1) && shares.iter().all(|own| own.count() == 1) {
        Some(SplitKind::Complete)
    } else if start_every(first.count()) && all_step(1) {
        Some(SplitKind::Block)
    } else {
        (start_every(1) && all_step(parts)).then_some(SplitKind::Cyclic)
    }
}

//! Dropping the candidates that another one beats in every respect.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::problem::{Candidate, Problem};

/// Leaves each kernel its [`unbeaten`] candidates.
pub fn prune(problem: &mut Problem) {
    let all: Vec<_> =
        problem.kernels.iter_mut().map(|k| std::mem::take(&mut k.candidates)).collect();
    let kept: Vec<_> = all.into_par_iter().map(|all| unbeaten(problem, all)).collect();
    problem.kernels.iter_mut().zip(kept).for_each(|(demand, kept)| demand.candidates = kept);
}

/// Those of one kernel's `candidates` that can be part of a best answer, fastest first.
pub fn unbeaten(problem: &Problem, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let prices = problem.area_prices();
    // A candidate then comes after all those that beat it. Positive floats sort as their bits do.
    candidates.sort_by_cached_key(|c| (Reverse(c.rate.to_bits()), prices.of(c).to_bits()));
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        let channels = problem.memories[candidate.memory].slr_of_channel.len();
        let are_shared = channels < problem.masters as usize;
        // Those kept last are the nearest in speed, and so the likeliest to be smaller.
        if !kept.iter().rev().any(|faster| takes_no_more(faster, &candidate, are_shared)) {
            kept.push(candidate);
        }
    }
    kept
}

/// Where masters share channels, it also matters how a unit's traffic is split among its masters.
fn takes_no_more(a: &Candidate, b: &Candidate, channels_are_shared: bool) -> bool {
    a.memory == b.memory
        && a.masters() <= b.masters()
        && a.master_wires <= b.master_wires
        && a.cost.fits_in(&b.cost)
        && if channels_are_shared {
            a.master_bytes == b.master_bytes
        } else {
            a.bytes_per_job() <= b.bytes_per_job()
        }
}

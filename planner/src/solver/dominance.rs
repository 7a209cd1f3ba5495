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
fn unbeaten(problem: &Problem, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let prices = problem.area_prices();
    // A candidate then comes after all those that beat it. Positive floats sort as their bits do.
    candidates.sort_by_cached_key(|c| (Reverse(c.rate.to_bits()), prices.of(c).to_bits()));
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        // Those kept last are the nearest in speed, and so the likeliest to be smaller.
        if !kept.iter().rev().any(|faster| takes_no_more(problem, faster, &candidate)) {
            kept.push(candidate);
        }
    }
    kept
}

/// Gives a kernel's candidates their rates in `all`, which is by `id`, and appends those that only
/// a slowed one had beaten. The others keep their places, so that earlier answers still name them.
pub fn slow_down(problem: &mut Problem, kernel: usize, mut all: Vec<Candidate>) {
    let mut known = std::mem::take(&mut problem.kernels[kernel].candidates);
    let mut slowed = Vec::new();
    for candidate in known.iter_mut().filter(|known| all[known.id].rate != known.rate) {
        slowed.push((candidate.clone(), all[candidate.id].rate));
        candidate.rate = all[candidate.id].rate;
    }
    let beats = |a: &Candidate, b: &Candidate| a.rate >= b.rate && takes_no_more(problem, a, b);
    all.retain(|other| slowed.iter().any(|(old, now)| other.rate > *now && beats(old, other)));
    let mut freed = unbeaten(problem, all);
    freed.retain(|other| !known.iter().any(|candidate| beats(candidate, other)));
    known.extend(freed);
    problem.kernels[kernel].candidates = known;
}

/// Where masters share channels, it also matters how a unit's traffic is split among its masters.
fn takes_no_more(problem: &Problem, a: &Candidate, b: &Candidate) -> bool {
    a.memory == b.memory
        && a.masters() <= b.masters()
        && a.master_wires <= b.master_wires
        && a.cost.fits_in(&b.cost)
        && if problem.memories[a.memory].slr_of_channel.len() < problem.masters as usize {
            a.master_bytes == b.master_bytes
        } else {
            a.bytes_per_job() <= b.bytes_per_job()
        }
}

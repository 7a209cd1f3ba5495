//! Keeping an answer's rate after some of its designs have turned out slower.
//!
//! A design that misses its formula by a little mostly has a slightly larger sibling that does not.
//! Trying that one costs far less than a new search, and leaves the other kernels alone.

use super::answer::Answer;
use super::problem::{Choice, Problem, ROUNDING};
use super::room::Room;

/// How many siblings are tried, from the smallest, before one is taken not to fit.
const MOST_SIBLINGS: usize = 64;

/// `old` with siblings in place of the designs that `problem` has made too slow for its rate.
pub fn repair(problem: &Problem, old: &Answer) -> Option<Answer> {
    let (rate, prices) = (old.rate() * (1.0 - ROUNDING), problem.area_prices());
    let slowed = old.at_rates_of(problem);
    let mut room = Room::holding(problem, old.units.iter().copied())?;
    for kernel in (0..problem.kernels.len()).filter(|&kernel| slowed.kernel_rates[kernel] < rate) {
        let candidates = &problem.kernels[kernel].candidates;
        for design in old.designs_of(kernel) {
            let is_own = |unit: &Choice| (unit.kernel, unit.candidate) == (kernel, design);
            let own = old.units.iter().zip(&old.unit_rates).filter(|(unit, _)| is_own(unit));
            let busiest = own.map(|(_, &rate)| rate).fold(0.0, f64::max);
            let (needed, slow) = (busiest * rate / old.kernel_rates[kernel], &candidates[design]);
            if slow.rate >= needed {
                continue;
            }
            let siblings = candidates.iter().enumerate().filter(|(_, other)| {
                other.rate >= needed
                    && other.memory == slow.memory
                    && other.masters() <= slow.masters()
            });
            let mut siblings: Vec<_> = siblings.map(|(at, other)| (prices.of(other), at)).collect();
            siblings.sort_by(|a, b| a.0.total_cmp(&b.0));
            room = siblings.iter().take(MOST_SIBLINGS).find_map(|&(_, candidate)| {
                let swap = |u: &Choice| if is_own(u) { Choice { candidate, ..*u } } else { *u };
                let units = room.units.iter().map(swap);
                Room::holding(problem, units.clone()).or_else(|| {
                    Room::spreading(problem, units.map(|u| (u.kernel, u.candidate)).collect())
                })
            })?;
        }
    }
    Some(Answer::new(problem, room)).filter(|repaired| repaired.rate() >= rate)
}

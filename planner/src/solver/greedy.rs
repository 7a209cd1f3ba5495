//! A good answer without the integer program, with one design for each kernel.
//!
//! It bisects on the rate. For a given rate, each kernel in turn takes its cheapest units that
//! still fit. If one finds none, what is scarce is made dearer and all choose again. For a single
//! kernel with a channel for each master, this finds the best answer that has one design.

use olympus_ir::{Resource, Resources};

use super::answer::Answer;
use super::problem::{Prices, Problem, ROUNDING, TOLERANCE};
use super::room::{Need, Room};

const ATTEMPTS: u32 = 6;
/// By how much the units must be oversized after shared channels have held them back.
const HEADROOM_STEP: f64 = 1.2;

pub fn fastest(problem: &Problem) -> Option<Answer> {
    Some(improve(problem, reach(problem, 0.0)?, out_of_reach(problem), TOLERANCE / 10.0))
}

/// A rate that no answer has.
pub fn out_of_reach(problem: &Problem) -> f64 {
    2.0 * problem.unit_rate() * f64::from(problem.masters)
}

/// Looks for an answer between `best` and `too_fast`, until its rate is known to the share `precision`.
pub fn improve(problem: &Problem, mut best: Answer, mut too_fast: f64, precision: f64) -> Answer {
    while too_fast > best.rate() * (1.0 + precision) {
        let rate = (best.rate() * too_fast).sqrt();
        match reach(problem, rate) {
            Some(answer) => best = answer,
            None => too_fast = rate,
        }
    }
    best
}

/// An answer in which every kernel makes `rate` jobs a second.
pub fn reach(problem: &Problem, rate: f64) -> Option<Answer> {
    let mut order: Vec<usize> = (0..problem.kernels.len()).collect();
    order.sort_by_key(|&kernel| problem.kernels[kernel].slr.is_none());
    let mut prices = problem.area_prices();
    let mut headroom = 1.0;
    for attempt in 1..=ATTEMPTS {
        let need =
            |kernel: usize| Need { kernel, rate, units: problem.kernels[kernel].units, headroom };
        let mut room = Room::empty(problem);
        if let Some(failed) = order.iter().position(|&k| room.meet(need(k), &prices).is_none()) {
            let needs = order.iter().map(|&kernel| need(kernel));
            prices = raise_scarce(problem, needs, prices, f64::from(1 << (2 * attempt)))?;
            order[..=failed].rotate_right(1);
            continue;
        }
        let answer = Answer::new(problem, room);
        if answer.rate() >= rate * (1.0 - ROUNDING) {
            return Some(answer);
        }
        headroom *= HEADROOM_STEP;
    }
    None
}

/// Adds up to `weight` to the price of the whole of each resource, by how much the kernels would
/// want of it if each were alone. Fails if one of them does not fit even then.
fn raise_scarce(
    problem: &Problem,
    needs: impl Iterator<Item = Need>,
    mut prices: Prices,
    weight: f64,
) -> Option<Prices> {
    let empty = Room::empty(problem);
    let (mut wanted, mut masters) = (Resources::default(), 0);
    for need in needs {
        let (index, count) = empty.cheapest(need, &prices)?;
        let candidate = &problem.kernels[need.kernel].candidates[index];
        wanted += candidate.cost * count.into();
        masters += candidate.masters() * count;
    }
    let raise = |wanted: u64, total: u64| {
        let total = total.max(1) as f64;
        let share = (wanted as f64 / total).min(2.0);
        weight * share * share * share / total
    };
    let total = problem.total();
    for resource in Resource::ALL {
        prices.resources[resource] += raise(wanted[resource], total[resource]);
    }
    prices.master += raise(masters.into(), problem.masters.into());
    Some(prices)
}

//! What keeps an answer from being faster.

use olympus_ir::Resource;
use olympus_ir::plan::Limit;

use super::answer::Answer;
use super::greedy;
use super::problem::{Problem, TOLERANCE};
use super::room::Room;

/// A smaller gain than this does not make something the limit.
const LEAST_GAIN: f64 = 0.02;

/// The limit whose doubling gains most. If no single one gains, it is the pins of the slowest
/// kernel, or else the limit that is nearest to being reached.
pub fn limit(problem: &Problem, answer: &Answer) -> Limit {
    let mut limits = shares_used(problem, answer);
    limits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut best = (None, answer.rate());
    for &(limit, _) in &limits {
        let doubled = doubled(problem, limit);
        let too_fast = greedy::out_of_reach(&doubled);
        let rate = greedy::improve(&doubled, answer.clone(), too_fast, LEAST_GAIN / 2.0).rate();
        if rate > best.1 * (1.0 + LEAST_GAIN) {
            best = (Some(limit), rate);
        }
    }
    let is_pinned = (problem.kernels.iter().zip(&answer.kernel_rates))
        .any(|(demand, &rate)| demand.units.is_some() && rate <= answer.rate() * (1.0 + TOLERANCE));
    best.0.unwrap_or(if is_pinned { Limit::Pinned } else { limits[0].0 })
}

fn doubled(problem: &Problem, limit: Limit) -> Problem {
    let mut problem = problem.clone();
    match limit {
        Limit::Resource(resource) => problem.budgets.iter_mut().for_each(|slr| slr[resource] *= 2),
        Limit::Ports => problem.masters *= 2,
        Limit::Bandwidth => problem.memories.iter_mut().for_each(|memory| {
            memory.channel_bandwidth *= 2.0;
            memory.total_bandwidth *= 2.0;
        }),
        Limit::Crossings => problem.crossing_wires *= 2,
        Limit::Pinned | Limit::Target | Limit::HostLink | Limit::Capacity | Limit::Network => {}
    }
    problem
}

/// How much of each limit `answer` uses, where that is most.
fn shares_used(problem: &Problem, answer: &Answer) -> Vec<(Limit, f64)> {
    let room = Room::holding(problem, answer.units.iter().copied()).expect("an answer fits");
    let mut loads = vec![0.0; problem.memories.len()];
    for (unit, rate) in answer.units.iter().zip(&answer.unit_rates) {
        let candidate = problem.candidate(unit);
        let total = problem.memories[candidate.memory].total_bandwidth;
        loads[candidate.memory] += rate * candidate.bytes_per_job() / total;
    }
    let resources = Resource::ALL.map(|resource| {
        let shares = (0..problem.budgets.len()).map(|slr| room.share_used(slr, resource));
        (Limit::Resource(resource), shares.fold(0.0, f64::max))
    });
    let fewest_wires = room.wires_left.iter().copied().fold(problem.crossing_wires, u64::min);
    let others = [
        (Limit::Bandwidth, loads.into_iter().fold(0.0, f64::max) + TOLERANCE),
        (Limit::Ports, 1.0 - f64::from(room.masters_left) / f64::from(problem.masters)),
        (Limit::Crossings, 1.0 - (fewest_wires + 1) as f64 / (problem.crossing_wires + 1) as f64),
    ];
    resources.into_iter().chain(others).collect()
}

//! A rate that no answer exceeds, by whole units against one resource at a time.
//!
//! The integer program's own bound comes from fractions of units, and is weak when a few large
//! cores fill an SLR. This one is exact whenever a single resource decides.

use olympus_ir::Resource;

use super::problem::{Candidate, Demand, Problem};

/// Beyond this many steps the units are so small that fractions bound them as well.
const MOST_STEPS: usize = 2000;

pub fn upper_bound(problem: &Problem) -> f64 {
    let alone = |demand: &Demand| {
        let budgets = &problem.budgets[problem.slrs_for(demand)];
        let mut in_slr = vec![f64::INFINITY; budgets.len()];
        for resource in Resource::ALL {
            let largest = budgets.iter().map(|budget| budget[resource]).max().unwrap_or(0);
            let Some(steps) = best_rates(demand, |c| c.cost[resource], largest) else { continue };
            for (rate, budget) in in_slr.iter_mut().zip(budgets) {
                *rate = rate.min(rate_at(&steps, budget[resource]));
            }
        }
        in_slr.iter().sum()
    };
    problem.kernels.iter().map(alone).fold(by_masters(problem), f64::min)
}

/// The rate of the slowest kernel when it is given each further master, until none is left.
fn by_masters(problem: &Problem) -> f64 {
    let masters = u64::from(problem.masters);
    let steps_of = |demand| best_rates(demand, |candidate| candidate.masters().into(), masters);
    let Some(steps) = problem.kernels.iter().map(steps_of).collect::<Option<Vec<_>>>() else {
        return problem.unit_rate() * f64::from(problem.masters);
    };
    let slowest = |given: &[u64]| {
        let rates = steps.iter().zip(given).map(|(steps, &given)| rate_at(steps, given));
        rates.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("a kernel")
    };
    let mut given = vec![0; steps.len()];
    for _ in 0..masters {
        let (kernel, _) = slowest(&given);
        given[kernel] += 1;
    }
    slowest(&given).1
}

/// An amount of a resource, and the best rate that it buys.
type Step = (u64, f64);

fn rate_at(steps: &[Step], amount: u64) -> f64 {
    steps[steps.partition_point(|step| step.0 <= amount) - 1].1
}

/// Every amount up to `budget` at which the best rate rises: an unbounded knapsack.
fn best_rates(demand: &Demand, cost: impl Fn(&Candidate) -> u64, budget: u64) -> Option<Vec<Step>> {
    let mut units: Vec<Step> = demand.candidates.iter().map(|c| (cost(c), c.rate)).collect();
    units.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    if units.first()?.0 == 0 {
        return None;
    }
    let mut steps = vec![(0, 0.0)];
    for unit in units.into_iter().filter(|unit| unit.0 <= budget) {
        if unit.1 > rate_at(&steps, unit.0) {
            steps = with_copies_of(unit, &steps, budget)?;
        }
    }
    Some(steps)
}

/// Merges `earlier` with the result itself shifted by one `unit`, and so by any number of them.
fn with_copies_of(unit: Step, earlier: &[Step], budget: u64) -> Option<Vec<Step>> {
    let mut steps = vec![earlier[0]];
    let (mut kept, mut extended) = (1, 0);
    while steps.len() <= MOST_STEPS {
        let shifted = steps.get(extended).map(|step| (step.0 + unit.0, step.1 + unit.1));
        let next = match (earlier.get(kept), shifted.filter(|step| step.0 <= budget)) {
            (Some(&old), new) if new.is_none_or(|new| (old.0, -old.1) <= (new.0, -new.1)) => {
                kept += 1;
                old
            }
            (_, Some(new)) => {
                extended += 1;
                new
            }
            (_, None) => return Some(steps),
        };
        if next.1 > steps[steps.len() - 1].1 {
            steps.push(next);
        }
    }
    None
}

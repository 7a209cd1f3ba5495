//! The Pareto front of rate against area: the smallest answer for each of a ladder of rates.

use rayon::prelude::*;

use super::problem::{Problem, TOLERANCE};
use super::{Solution, solve};

/// Rates are tried at this many equal steps, and at as many equal ratios near the slow end.
const STEPS: u32 = 12;

/// From the smallest answer to the fastest, unless nothing fits.
pub fn front(problem: &Problem) -> Option<Vec<Solution>> {
    let smallest_at = |rate: f64| solve(&Problem { enough: Some(rate), ..problem.clone() });
    let fastest = solve(problem)?;
    let slowest_unit = problem.kernels.iter().flat_map(|demand| &demand.candidates).map(|c| c.rate);
    let smallest = smallest_at(slowest_unit.fold(f64::MAX, f64::min) / f64::from(problem.masters));
    let top = problem.useful(fastest.answer.rate());
    let bottom = smallest.as_ref().map_or(top, |smallest| smallest.answer.rate().min(top));
    // Square roots are rounded alike on every machine, which powers are not.
    let ratio = (top / bottom).sqrt().sqrt().sqrt().sqrt();
    let by_ratio = std::iter::successors(Some(bottom * ratio), |rate| Some(rate * ratio));
    let by_step =
        (1..STEPS).map(|step| bottom + (top - bottom) * f64::from(step) / f64::from(STEPS));
    let rates: Vec<f64> = by_ratio.take(STEPS as usize).chain(by_step).collect();

    let mut found: Vec<Solution> = rates.into_par_iter().filter_map(smallest_at).collect();
    found.retain(|solution| solution.answer.rate() < top);
    found.extend(smallest.into_iter().chain([fastest]));
    found.sort_by(|a, b| a.answer.area.total_cmp(&b.answer.area));
    let mut reached = 0.0;
    found.retain(|solution| {
        let rate = problem.useful(solution.answer.rate());
        let is_faster = rate > reached * (1.0 + TOLERANCE);
        reached = rate.max(reached);
        is_faster
    });
    Some(found)
}

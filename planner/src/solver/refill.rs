//! Speeding up an answer by mixing designs: take some of the slowest kernel's units out, and fill
//! the hole with whichever design makes most of it.

use super::answer::Answer;
use super::problem::{Choice, Problem, TOLERANCE};
use super::room::Room;

const MOST_STEPS: usize = 12;

/// Each answer on the way up from `start`; the early ones have fewer designs.
pub fn climb(problem: &Problem, start: &Answer) -> Vec<Answer> {
    let steps = std::iter::successors(step(problem, start), |answer| step(problem, answer));
    steps.take(MOST_STEPS).collect()
}

fn step(problem: &Problem, answer: &Answer) -> Option<Answer> {
    let kernel = answer.kernel_rates.iter().position(|&rate| rate == answer.rate())?;
    let mut own: Vec<Choice> =
        answer.units.iter().copied().filter(|u| u.kernel == kernel).collect();
    own.dedup();
    let without = |is_removed: &dyn Fn(usize, &Choice) -> bool| -> Vec<Choice> {
        let kept =
            answer.units.iter().enumerate().filter(|(index, unit)| !is_removed(*index, unit));
        kept.map(|(_, unit)| *unit).collect()
    };
    let mut remainders = vec![answer.units.clone()];
    for slr in 0..problem.budgets.len() {
        remainders.push(without(&|_, unit| unit.kernel == kernel && unit.slr == slr));
    }
    for choice in own {
        let first = answer.units.partition_point(|unit| *unit < choice);
        remainders.push(without(&|index, _| index == first));
        remainders.push(without(&|_, unit| *unit == choice));
    }
    remainders.sort_unstable();
    remainders.dedup();
    let filled = remainders.into_iter().filter_map(|kept| fill(problem, kept, kernel));
    filled
        .filter(|next| next.kernel_rates[kernel] > answer.rate() * (1.0 + TOLERANCE))
        .filter(|next| next.rate() >= answer.rate())
        .max_by(|a, b| a.kernel_rates[kernel].total_cmp(&b.kernel_rates[kernel]))
}

/// `kept`, and as many equal units of `kernel` as add the most speed.
fn fill(problem: &Problem, kept: Vec<Choice>, kernel: usize) -> Option<Answer> {
    let demand = &problem.kernels[kernel];
    let present = kept.iter().filter(|unit| unit.kernel == kernel).count() as u32;
    let missing = demand.units.map(|units| units - present);
    let mut room = Room::holding(problem, kept)?;
    let prices = problem.area_prices();
    let fills = demand.candidates.iter().enumerate().filter_map(|(index, candidate)| {
        let capacity = room.capacity(kernel, candidate);
        let count = missing.unwrap_or(capacity);
        let copies = f64::from(count);
        let worth = (copies * candidate.rate, -copies * prices.of(candidate));
        (1..=capacity).contains(&count).then_some((index, count, worth))
    });
    let (index, count, _) = fills.reduce(|best, next| if next.2 > best.2 { next } else { best })?;
    (0..count).try_for_each(|_| room.place(kernel, index))?;
    Some(Answer::new(problem, room))
}

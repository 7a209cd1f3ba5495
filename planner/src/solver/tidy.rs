//! Making an answer easier to build: fewer designs, less area, evenly full SLRs and short wires.

use olympus_ir::plan::Channel;

use super::answer::Answer;
use super::problem::{Choice, Problem, ROUNDING};
use super::room::{Need, Room};

/// Replaces two designs of a kernel by one, for as long as that is an improvement.
pub fn merge_designs(problem: &Problem, mut best: Answer) -> Answer {
    for kernel in 0..problem.kernels.len() {
        while let Some(better) = merge_once(problem, &best, kernel) {
            best = better;
        }
    }
    best
}

fn merge_once(problem: &Problem, answer: &Answer, kernel: usize) -> Option<Answer> {
    let designs = answer.designs_of(kernel);
    let pairs = (0..designs.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let groups: Vec<Vec<usize>> = pairs.map(|(a, b)| vec![designs[a], designs[b]]).collect();
    let all = (designs.len() > 2).then_some(&designs);
    let rates = [0.0, 0.25, 0.5, 1.0]
        .map(|paid| problem.useful(answer.rate()) * (1.0 - paid * problem.design_price));
    let merged = rates.into_iter().flat_map(|rate| {
        let groups = all.into_iter().chain(&groups);
        groups.filter_map(move |group| replace(problem, answer, kernel, group, rate))
    });
    merged.into_iter().find(|merged| {
        merged.designs_of(kernel).len() < designs.len() && merged.beats(answer, problem)
    })
}

/// `answer` with the units of `designs` replaced by equal ones that keep `kernel` at `rate`.
fn replace(
    problem: &Problem,
    answer: &Answer,
    kernel: usize,
    designs: &[usize],
    rate: f64,
) -> Option<Answer> {
    let is_kept = |unit: &Choice| unit.kernel != kernel || !designs.contains(&unit.candidate);
    let mut room = Room::holding(problem, answer.units.iter().copied().filter(is_kept))?;
    let kept = room.units.iter().filter(|unit| unit.kernel == kernel);
    let kept: Vec<f64> = kept.map(|unit| problem.candidate(unit).rate).collect();
    let need = Need {
        kernel,
        rate: (rate - kept.iter().sum::<f64>()).max(0.0),
        units: problem.kernels[kernel].units.map(|units| units - kept.len() as u32),
        headroom: 1.0,
    };
    room.meet(need, &problem.area_prices())?;
    Some(Answer::new(problem, room))
}

/// Tries other numbers of units for each of `kernels`. The integer program takes shared channels
/// to balance perfectly, so it misses that one unit for each channel needs no spare speed.
pub fn recount_units(problem: &Problem, mut best: Answer, kernels: &[usize]) -> Answer {
    let (rate, prices) =
        (problem.useful(best.rate()) * (1.0 - ROUNDING / 2.0), problem.area_prices());
    for &kernel in kernels {
        let others: Vec<Choice> =
            best.units.iter().copied().filter(|u| u.kernel != kernel).collect();
        let most = 2 * (best.units.len() - others.len()) as u32 + 2;
        let without = Room::holding(problem, others).expect("part of an answer fits");
        for count in problem.kernels[kernel].units.map_or(1..=most, |pinned| pinned..=pinned) {
            let mut room = without.clone();
            let need = Need { kernel, rate, units: Some(count), headroom: 1.0 };
            let found = room.meet(need, &prices).map(|()| Answer::new(problem, room));
            best = found.filter(|found| found.beats(&best, problem)).unwrap_or(best);
        }
    }
    best
}

/// The same units spread over the SLRs if they fit that way too, and then beside their channels.
pub fn place(problem: &Problem, answer: Answer) -> Answer {
    let units = answer.units.iter().map(|unit| (unit.kernel, unit.candidate));
    let spread = Room::spreading(problem, units.collect()).map(|room| Answer::new(problem, room));
    let answer = spread.filter(|spread| !answer.beats(spread, problem)).unwrap_or(answer);
    std::iter::successors(Some(answer), |answer| nearer(problem, answer)).last().expect("the first")
}

/// `answer` with fewer crossings, by moving units to the SLRs of their channels. A unit in an SLR
/// that has no channel of its memory stays, or else all would crowd around the HBM.
fn nearer(problem: &Problem, answer: &Answer) -> Option<Answer> {
    let mut units = answer.units.clone();
    for (index, channels) in answer.channels.iter().enumerate() {
        let unit = units[index];
        if !problem.boundaries_crossed(problem.candidate(&unit).memory, unit.slr).is_empty() {
            continue;
        }
        let fits_in = |slr: usize| {
            let mut moved = units.clone();
            moved[index].slr = slr;
            Room::holding(problem, moved).is_some()
        };
        let here = crossings(problem, unit.slr, channels);
        let slrs = problem.slrs_for(&problem.kernels[unit.kernel]);
        let options = slrs.map(|slr| (crossings(problem, slr, channels), slr));
        let best = options.filter(|&(there, slr)| there < here && fits_in(slr)).min();
        units[index].slr = best.map_or(unit.slr, |(_, slr)| slr);
    }
    (units != answer.units).then_some(())?;
    let moved = Answer::new(problem, Room::holding(problem, units)?);
    let in_all = |answer: &Answer| -> usize {
        let units = answer.units.iter().zip(&answer.channels);
        units.map(|(unit, channels)| crossings(problem, unit.slr, channels)).sum()
    };
    (in_all(&moved) < in_all(answer) && !answer.beats(&moved, problem)).then_some(moved)
}

/// The boundaries that masters in `slr` cross on their ways to `channels`.
fn crossings(problem: &Problem, slr: usize, channels: &[Channel]) -> usize {
    let end = |it: &Channel| problem.memories[it.memory].slr_of_channel[it.index as usize];
    channels.iter().map(|channel| slr.abs_diff(end(channel))).sum()
}

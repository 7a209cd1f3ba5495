//! How many units of which candidates go where: the fastest answer, and then the smallest.
//!
//! A greedy search gives a first answer, and local changes improve each one that is found. Several
//! kernels then compete for the card in a [`market`]. The integer program is asked for a faster
//! answer among a shortlist of candidates, then among all, where finding none is a proof, and last
//! for a smaller one as fast. Every search stops on a count of work, and what it returns is checked
//! by [`Room`] and evaluated by [`Answer`].

mod answer;
mod bound;
mod cover;
mod dominance;
mod front;
mod greedy;
mod limit;
mod market;
mod problem;
mod program;
mod refill;
mod repair;
mod room;
mod shortlist;
#[cfg(test)]
mod tests;
mod tidy;
mod traffic;

use olympus_ir::plan::Limit;

pub use self::answer::Answer;
pub use self::dominance::{prune, slow_down};
pub use self::front::front;
use self::problem::TOLERANCE;
pub use self::problem::{Candidate, Demand, Memory, Problem};
use self::program::{Goal, Relaxation};
pub use self::room::Room;

/// Branch-and-bound nodes times variables, for one search.
const SHORTLIST_WORK: u64 = 300_000;
const PROOF_WORK: u64 = 300_000;
/// Among more candidates than this, that work proves no more than fractions of units do.
const MOST_TO_PROVE: usize = 400;
const REVISION_PRECISION: f64 = 1e-3;

#[derive(Debug)]
pub struct Solution {
    pub answer: Answer,
    bound: Bound,
    /// The other answers that were found, for when this one turns out slower.
    others: Vec<Answer>,
    /// The answers of the solutions that this one revises.
    earlier: Vec<Answer>,
}

/// What is proved.
#[derive(Clone, Copy, Debug)]
enum Bound {
    /// No answer is faster.
    Rate(f64),
    /// The answer was fast enough, and none such is smaller.
    Area(f64),
}

impl Solution {
    /// It is proved that no answer is faster by more than this share, or, if this one is fast
    /// enough, that none such is smaller by more. Zero for an optimal one.
    pub fn gap(&self) -> f64 {
        let gap = match self.bound {
            Bound::Rate(rate) => rate / self.answer.rate() - 1.0,
            Bound::Area(area) => 1.0 - area / self.answer.area,
        };
        if gap > 2.0 * TOLERANCE { gap } else { 0.0 }
    }

    pub fn limit(&self, problem: &Problem) -> Limit {
        match self.bound {
            Bound::Rate(_) => limit::limit(problem, &self.answer),
            Bound::Area(_) => Limit::Target,
        }
    }

    /// The best of this answer and the earlier ones, after some candidates have turned out slower.
    pub fn at_rates_of(self, problem: &Problem) -> Self {
        let earlier = self.earlier.iter().map(|answer| answer.at_rates_of(problem));
        let answer = best_of(problem, self.answer.at_rates_of(problem), earlier);
        let bound = match problem.enough {
            Some(enough)
                if problem.is_enough(self.answer.rate()) && !problem.is_enough(answer.rate()) =>
            {
                Bound::Rate(enough)
            }
            _ => self.bound,
        };
        Self { answer, bound, ..self }
    }

    /// Regains the rate that slower candidates have lost, by small changes, and says whether it did.
    /// A new search is better where the area counts, and is quick enough for a single kernel.
    pub fn repair(&mut self, problem: &Problem) -> bool {
        let is_worthwhile = problem.enough.is_none() && problem.kernels.len() > 1;
        let repaired = is_worthwhile.then(|| repair::repair(problem, &self.answer));
        let Some(repaired) = repaired.flatten() else { return false };
        let is_changed = |&k: &usize| repaired.designs_of(k) != self.answer.designs_of(k);
        let changed: Vec<usize> = (0..problem.kernels.len()).filter(is_changed).collect();
        let tidied = tidy::place(problem, tidy::recount_units(problem, repaired, &changed));
        let slowed = std::mem::replace(&mut self.answer, tidied).at_rates_of(problem);
        if self.earlier.last().is_none_or(|last| slowed.beats(&last.at_rates_of(problem), problem))
        {
            self.earlier.push(slowed);
        }
        true
    }

    /// Solves `problem`, which is this solution's with some candidates slower and some appended.
    /// A bound on the rate then still holds, which saves the integer program.
    pub fn revised(self, problem: &Problem) -> Option<Self> {
        let (Bound::Rate(bound), None) = (self.bound, problem.enough) else {
            return solve(problem);
        };
        let Self { answer, others, mut earlier, .. } = self;
        earlier.push(answer);
        let known = others.iter().chain(&earlier).map(|answer| answer.at_rates_of(problem));
        let mut search = Search { problem, answers: known.collect() };
        let bound = bound.min(bound::upper_bound(problem));
        // With one design for each kernel, even a slightly slower answer may be the best.
        let start = greedy::reach(problem, 0.9 * search.rate());
        search.keep(start.map(|start| greedy::improve(problem, start, bound, REVISION_PRECISION)));
        let bound = search.in_market(bound);
        let revised = search.conclude(Bound::Rate(bound))?;
        Some(Self { others, earlier, ..revised })
    }
}

/// Solves `problem`, unless no way is found to fit every kernel.
pub fn solve(problem: &Problem) -> Option<Solution> {
    let mut search = Search { problem, answers: Vec::new() };
    search.answers.extend(problem.enough.and_then(|rate| greedy::reach(problem, rate)));
    let most_rate = if search.answers.is_empty() { search.speed_up() } else { f64::INFINITY };
    search.among_shortlist(search.smaller()?);
    if !problem.is_enough(search.rate()) {
        return search.conclude(Bound::Rate(most_rate));
    }
    let (prices, area) = (problem.area_prices(), search.fastest()?.area);
    let is_smaller =
        |kernel: usize, index: usize| prices.of(&problem.kernels[kernel].candidates[index]) < area;
    let least_area = search.run(search.smaller()?, PROOF_WORK, is_smaller);
    search.conclude(Bound::Area(least_area))
}

fn best_of(problem: &Problem, first: Answer, rest: impl Iterator<Item = Answer>) -> Answer {
    rest.fold(first, |best, next| if next.beats(&best, problem) { next } else { best })
}

struct Search<'a> {
    problem: &'a Problem,
    /// All are kept, since a slower one may have fewer designs.
    answers: Vec<Answer>,
}

impl Search<'_> {
    /// Finds the fastest answer that it can, and returns a rate that none exceeds.
    fn speed_up(&mut self) -> f64 {
        self.keep(greedy::fastest(self.problem));
        let mut bound = self.in_market(self.problem.useful(bound::upper_bound(self.problem)));
        if !self.has_reached(bound) {
            bound = bound.min(self.among_shortlist(self.faster()));
        }
        let candidates: usize = self.problem.kernels.iter().map(|k| k.candidates.len()).sum();
        let is_too_large = candidates > MOST_TO_PROVE && !self.answers.is_empty();
        if self.has_reached(bound) || is_too_large {
            return bound;
        }
        bound.min(self.run(self.faster(), PROOF_WORK, |_, _| true))
    }

    /// Keeps what the market finds, and lowers `bound` to what it proves. It knows no SLRs, so a
    /// single kernel is better served by the other searches.
    fn in_market(&mut self, bound: f64) -> f64 {
        if self.problem.kernels.len() == 1 || self.answers.is_empty() || self.has_reached(bound) {
            return bound;
        }
        let (found, bound) = market::tighten(self.problem, self.rate(), bound);
        self.keep(found);
        bound
    }

    /// The best of the answers, tidied.
    fn conclude(self, bound: Bound) -> Option<Solution> {
        let Self { problem, answers } = self;
        let mut merged = answers.iter().map(|answer| tidy::merge_designs(problem, answer.clone()));
        let best = best_of(problem, merged.next()?, merged);
        let kernels = Vec::from_iter(0..problem.kernels.len());
        let answer = tidy::place(problem, tidy::recount_units(problem, best, &kernels));
        Some(Solution { answer, bound, others: answers, earlier: Vec::new() })
    }

    /// The smallest of the fastest answers.
    fn fastest(&self) -> Option<&Answer> {
        let rate = |answer: &Answer| self.problem.useful(answer.rate());
        self.answers
            .iter()
            .max_by(|a, b| rate(a).total_cmp(&rate(b)).then(b.area.total_cmp(&a.area)))
    }

    fn rate(&self) -> f64 {
        self.fastest().map_or(0.0, Answer::rate)
    }

    fn has_reached(&self, bound: f64) -> bool {
        self.rate() * (1.0 + TOLERANCE) >= bound
    }

    /// Keeps `found`, and the faster answers that lie near it.
    fn keep(&mut self, found: Option<Answer>) {
        let slow = found.as_ref().filter(|answer| !self.problem.is_enough(answer.rate()));
        let nearby = slow.map(|answer| refill::climb(self.problem, answer));
        self.answers.extend(found.into_iter().chain(nearby.into_iter().flatten()));
    }

    fn faster(&self) -> Goal {
        Goal::Fastest { rate: self.rate() * (1.0 + TOLERANCE) }
    }

    fn smaller(&self) -> Option<Goal> {
        self.fastest().map(|fastest| Goal::Smallest {
            rate: self.problem.useful(fastest.rate() * (1.0 - TOLERANCE / 10.0)),
            area: fastest.area * (1.0 - TOLERANCE),
        })
    }

    /// Returns the rate or area that not even fractions of units beat, among all candidates.
    fn among_shortlist(&mut self, goal: Goal) -> f64 {
        let Relaxation { reduced_costs, bound } = program::relax(self.problem, goal);
        let listed = shortlist::shortlist(self.problem, reduced_costs, &self.answers);
        self.run(goal, SHORTLIST_WORK, |kernel, candidate| listed[kernel].contains(&candidate));
        bound
    }

    /// Keeps what the integer program finds, and returns the rate or area that it proves unbeatable.
    fn run(&mut self, goal: Goal, work: u64, is_allowed: impl Fn(usize, usize) -> bool) -> f64 {
        let outcome = program::search(self.problem, goal, work, is_allowed);
        let room = outcome.units.and_then(|units| Room::holding(self.problem, units));
        self.keep(room.map(|room| Answer::new(self.problem, room)));
        outcome.bound
    }
}

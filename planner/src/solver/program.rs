//! The integer program.
//!
//! An integer counts the units of each candidate in each SLR. Rows bound each SLR's resources, the
//! masters, the wires between SLRs and each memory's bandwidth,
//! and hold every kernel to one common rate. A candidate's
//! own rate already respects its channels; masters that must share one are taken to balance
//! perfectly. So no real answer beats the program's optimum, which makes it a proof.

use std::iter::repeat_n;

use good_lp::{
    Constraint, Expression, ProblemVariables, SolverModel, Variable, VariableDefinition, variable,
};
use microlp::{SolveOptions, SolveOutcome};
use olympus_ir::Resource;

use super::problem::{Candidate, Choice, Problem};

/// A node of the search costs about as much as this many variables, besides its own.
const NODE_OVERHEAD: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// The highest rate, of at least this.
    Fastest { rate: f64 },
    /// The least area, of at most this, at this rate.
    Smallest { rate: f64, area: f64 },
}

#[derive(Debug)]
pub struct Outcome {
    /// The best units found, if any meet the goal.
    pub units: Option<Vec<Choice>>,
    /// No answer that meets the goal is better than this rate or area. If none meets the goal, it
    /// is the goal's own.
    pub bound: f64,
}

/// Searches among the candidates for which `is_allowed(kernel, candidate)` holds. `work` bounds
/// the branch-and-bound nodes times the variables.
pub fn search(
    problem: &Problem,
    goal: Goal,
    work: u64,
    is_allowed: impl Fn(usize, usize) -> bool,
) -> Outcome {
    let mut program = Program::new(problem, variable().integer(), is_allowed);
    (0..problem.kernels.len()).for_each(|kernel| program.count_cores(kernel));
    let choices: Vec<Choice> = program.counts.iter().map(|(choice, _)| *choice).collect();
    let Bounds { asked, unproved, scale } = program.bounds(goal);
    let outcome = match program.solve(goal, work) {
        Ok(outcome) => outcome,
        Err(microlp::Error::Infeasible) => return Outcome { units: None, bound: asked },
        // In numerical trouble nothing is found and nothing is proved.
        Err(_) => return Outcome { units: None, bound: unproved },
    };
    let bound = outcome.stats().best_bound.map_or(unproved, |bound| bound * scale);
    let units = outcome.into_solution().ok().map(|solution| {
        let counts = choices.into_iter().zip(solution.iter());
        counts.flat_map(|(choice, (_, count))| repeat_n(choice, count.round() as usize)).collect()
    });
    Outcome { units, bound }
}

/// The best answer that is made of fractions of units.
pub struct Relaxation {
    /// How much one unit of each choice would worsen it. Empty if none meets the goal.
    pub reduced_costs: Vec<(Choice, f64)>,
    /// As in [`Outcome`].
    pub bound: f64,
}

pub fn relax(problem: &Problem, goal: Goal) -> Relaxation {
    let program = Program::new(problem, variable(), |_, _| true);
    let choices: Vec<Choice> = program.counts.iter().map(|(choice, _)| *choice).collect();
    let Bounds { asked, unproved, scale } = program.bounds(goal);
    match program.solve(goal, 0) {
        Ok(SolveOutcome::Solution(solution)) => {
            let costs = solution.iter().filter_map(|(count, _)| solution.reduced_cost(count));
            let reduced_costs = choices.into_iter().zip(costs).collect();
            Relaxation { reduced_costs, bound: solution.objective() * scale }
        }
        Err(microlp::Error::Infeasible) => Relaxation { reduced_costs: Vec::new(), bound: asked },
        _ => Relaxation { reduced_costs: Vec::new(), bound: unproved },
    }
}

/// What a program's ending says of the rate or the area.
struct Bounds {
    /// When nothing meets the goal.
    asked: f64,
    /// When nothing is known.
    unproved: f64,
    /// Otherwise, the objective times this.
    scale: f64,
}

struct Program<'a> {
    problem: &'a Problem,
    variables: ProblemVariables,
    /// These are the first variables, in order.
    counts: Vec<(Choice, Variable)>,
    rows: Vec<Constraint>,
    /// Rates are multiples of this, which keeps the coefficients near 1.
    rate_unit: f64,
}

impl<'a> Program<'a> {
    fn new(
        problem: &'a Problem,
        count: VariableDefinition,
        is_allowed: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let mut variables = ProblemVariables::new();
        let mut counts = Vec::new();
        for (kernel, demand) in problem.kernels.iter().enumerate() {
            let allowed = demand.candidates.iter().enumerate().filter(|c| is_allowed(kernel, c.0));
            for (index, candidate) in allowed {
                let by_masters = u64::from(problem.masters / candidate.masters());
                for slr in problem.slrs_for(demand) {
                    let most = candidate.copies_in(&problem.budgets[slr]).min(by_masters);
                    if most > 0 {
                        let count = variables.add(count.clone().min(0).max(most as f64));
                        counts.push((Choice { kernel, candidate: index, slr }, count));
                    }
                }
            }
        }
        let rate_unit = problem.useful(problem.unit_rate());
        Self { problem, variables, counts, rows: Vec::new(), rate_unit }
    }

    fn bounds(&self, goal: Goal) -> Bounds {
        match goal {
            Goal::Fastest { rate } => {
                Bounds { asked: rate, unproved: f64::INFINITY, scale: -self.rate_unit }
            }
            Goal::Smallest { area, .. } => Bounds { asked: area, unproved: 0.0, scale: area },
        }
    }

    fn add(&mut self, definition: VariableDefinition) -> Variable {
        self.variables.add(definition)
    }

    fn candidates(&self, filter: impl Fn(&Choice) -> bool) -> impl Iterator<Item = &Candidate> {
        let choices = self.counts.iter().map(|(choice, _)| choice);
        choices.filter(move |choice| filter(choice)).map(|choice| self.problem.candidate(choice))
    }

    /// The sum of `amount` over the units that pass `filter`.
    fn sum(
        &self,
        filter: impl Fn(&Choice) -> bool,
        amount: impl Fn(&Candidate) -> f64,
    ) -> Expression {
        let mut sum = Expression::default();
        for (choice, count) in self.counts.iter().filter(|(choice, _)| filter(choice)) {
            sum.add_mul(amount(self.problem.candidate(choice)), *count);
        }
        sum
    }

    fn limit_resources(&mut self) {
        for (slr, budget) in self.problem.budgets.iter().enumerate() {
            for resource in Resource::ALL {
                let used = self.sum(|unit| unit.slr == slr, |c| c.cost[resource] as f64);
                self.rows.push(used.leq(budget[resource] as f64));
            }
        }
        let masters = self.sum(|_| true, |candidate| candidate.masters().into());
        self.rows.push(masters.leq(self.problem.masters));
        let problem = self.problem;
        let widest = self.candidates(|_| true).map(|candidate| candidate.master_wires).max();
        if widest.unwrap_or(0) * u64::from(problem.masters) <= problem.crossing_wires {
            return;
        }
        for boundary in 0..problem.budgets.len() - 1 {
            let crosses = |unit: &Choice| {
                let memory = problem.candidate(unit).memory;
                problem.boundaries_crossed(memory, unit.slr).contains(&boundary)
            };
            let wires = self.sum(crosses, |candidate| candidate.wires() as f64);
            self.rows.push(wires.leq(problem.crossing_wires as f64));
        }
    }

    fn count_units(&mut self, kernel: usize) {
        let units = self.sum(|unit| unit.kernel == kernel, |_| 1.0);
        let pinned = self.problem.kernels[kernel].units;
        self.rows.push(pinned.map_or(units.clone().geq(1), |count| units.eq(count)));
    }

    /// Says that an SLR holds a whole number of the kernel's cores. That excludes no answer, but
    /// one branch on it does the work of hundreds on candidates that differ little.
    fn count_cores(&mut self, kernel: usize) {
        for slr in self.problem.slrs_for(&self.problem.kernels[kernel]) {
            let here = |unit: &Choice| unit.kernel == kernel && unit.slr == slr;
            let budget = self.problem.budgets[slr];
            let most_by = |resource: Resource| {
                let each = self
                    .candidates(here)
                    .map(|c| (budget[resource] * u64::from(c.cores)).checked_div(c.cost[resource]));
                each.map(|most| most.map_or(f64::INFINITY, |most| most as f64)).fold(0.0, f64::max)
            };
            let most = Resource::ALL.map(most_by).into_iter().fold(f64::INFINITY, f64::min);
            let cores = self.add(variable().integer().min(0).max(most));
            self.rows.push(self.sum(here, |candidate| candidate.cores.into()).eq(cores));
        }
    }

    /// Each kernel makes `rate` jobs a second, over memories that can carry them.
    fn require_rate(&mut self, rate: Variable) {
        let (problem, rate_unit) = (self.problem, self.rate_unit);
        let mut loads = vec![Expression::default(); problem.memories.len()];
        for kernel in 0..problem.kernels.len() {
            let mut made = Expression::default();
            for (memory, load) in loads.iter_mut().enumerate() {
                let here = |u: &Choice| u.kernel == kernel && problem.candidate(u).memory == memory;
                let bytes = self.candidates(here).map(Candidate::bytes_per_job).reduce(f64::min);
                let Some(bytes) = bytes else { continue };
                let jobs = self.add(variable().min(0));
                let useful = |candidate: &Candidate| problem.useful(candidate.rate) / rate_unit;
                self.rows.push(self.sum(here, useful).geq(jobs));
                load.add_mul(bytes * rate_unit / problem.memories[memory].total_bandwidth, jobs);
                made += jobs;
            }
            self.rows.push(made.geq(rate));
        }
        self.rows.extend(loads.into_iter().map(|load| load.leq(1)));
    }

    fn solve(mut self, goal: Goal, work: u64) -> Result<SolveOutcome, microlp::Error> {
        let (Goal::Fastest { rate: least } | Goal::Smallest { rate: least, .. }) = goal;
        let rate = self.add(variable().min(least / self.rate_unit));
        self.limit_resources();
        (0..self.problem.kernels.len()).for_each(|kernel| self.count_units(kernel));
        self.require_rate(rate);
        let minimised = match goal {
            Goal::Fastest { .. } => -rate,
            Goal::Smallest { area: most, .. } => {
                let prices = self.problem.area_prices();
                let area = self.sum(|_| true, |candidate| prices.of(candidate) / most);
                self.rows.push(area.clone().leq(1));
                area
            }
        };
        // good_lp can only limit the time, which would make the plan depend on the machine.
        let mut options = SolveOptions::default();
        options.node_limit = Some((work / (self.variables.len() as u64 + NODE_OVERHEAD)).max(1));
        let model = self.variables.minimise(minimised).using(good_lp::microlp).with_all(self.rows);
        model.as_inner().solve_with(options)
    }
}

//! The search among the candidate designs of all kernels.
//!
//! The solver chooses by the speeds that formulas give. A chosen design is then rehearsed, and if
//! that finds it slower, the solver repairs its answer or chooses again.

use std::collections::BTreeSet;

use olympus_ir::plan::{Limit, Plan, SizedKernel, UnitDesign};
use olympus_ir::system::System;
use olympus_ir::{Diagnostic, Diagnostics};
use rayon::prelude::*;

use super::demand::Demands;
use super::setting::Setting;
use super::solver::{self, Problem, Solution};
use super::{assemble, capacity, clock, id, pose, refusal};

/// How often to solve at most, as rehearsals find designs slower.
const QUICK_ROUNDS: u32 = 16;
const SLOW_ROUNDS: u32 = 3;
/// How often to repair an answer instead, which costs little more than the rehearsal.
const MOST_REPAIRS: u32 = 48;

pub struct Search<'a> {
    system: &'a System<SizedKernel>,
    setting: &'a Setting,
    /// A list for each kernel.
    designs: Vec<Vec<UnitDesign>>,
    /// Each as a kernel and a place in its list.
    rehearsed: BTreeSet<(usize, usize)>,
    demands: Demands,
    problem: Problem,
}

impl<'a> Search<'a> {
    pub fn new(system: &'a System<SizedKernel>, setting: &'a Setting) -> Result<Self, Diagnostics> {
        let Setting { board, clock_mhz, .. } = setting;
        let candidates = system.kernels.par_iter().map(|kernel| {
            refusal::check_pins(kernel, board)?;
            olympus_unit::candidates(kernel, setting.target(system, kernel))
        });
        let mut errors = Diagnostics::default();
        let candidates: Vec<_> = candidates.collect();
        let designs: Vec<_> = candidates.into_iter().filter_map(|c| errors.recover(c)).collect();
        errors.into_result()?;

        let demands = Demands::new(system, board, *clock_mhz, &designs)?;
        let mut problem = pose::problem(system, board, *clock_mhz, &designs, &demands);
        solver::prune(&mut problem);
        Ok(Self { system, setting, designs, rehearsed: BTreeSet::new(), demands, problem })
    }

    /// The best plan, with the reason to refuse it if it misses a target.
    pub fn best(mut self) -> Result<(Plan, Option<Diagnostic>), Diagnostics> {
        let solve = |problem: &Problem, mut earlier: Vec<Solution>| match earlier.pop() {
            Some(earlier) => Some(vec![earlier.revised(problem)?]),
            None => Some(vec![solver::solve(problem)?]),
        };
        // Only where the host's link is the limit does a round cost much and promise nothing.
        let rounds = if self.demands.host_limit.is_some() && !self.demands.has_targets {
            SLOW_ROUNDS
        } else {
            QUICK_ROUNDS
        };
        let mut solution = self.settle(rounds, solve)?.remove(0);
        let mut plan = self.plan(&solution);
        // The solver knows no sizes. With fewer masters, fewer units share a channel.
        let rate_bound = solution.answer.rate() * (1.0 + solution.gap());
        while let Err(overfull) = capacity::check(&plan) {
            self.problem.masters = solution.answer.channels.iter().flatten().count() as u32 - 1;
            solution = self.settle(rounds, solve).map_err(|_| overfull)?.remove(0);
            plan = self.plan(&solution);
            if !self.problem.is_enough(solution.answer.rate()) {
                plan.gap = plan.gap.max(rate_bound / solution.answer.rate() - 1.0);
                plan.kernels.iter_mut().for_each(|kernel| kernel.limited_by = Limit::Capacity);
            }
        }
        let is_missed = self.demands.has_targets && !self.problem.is_enough(solution.answer.rate());
        let missed = is_missed.then(|| self.demands.missed_target(&plan));
        Ok((plan, missed))
    }

    pub fn front(mut self) -> Result<Vec<Plan>, Diagnostics> {
        self.demands.has_targets = false;
        self.problem.enough = self.demands.host_limit;
        let front = self.settle(SLOW_ROUNDS, |problem, _| solver::front(problem))?;
        let mut plans: Vec<_> = front.iter().map(|solution| self.plan(solution)).collect();
        capacity::check(&plans[0])?;
        plans.retain(|plan| capacity::check(plan).is_ok());
        Ok(plans)
    }

    /// Solves until every chosen design is as fast as it was taken to be, or the rounds run out.
    /// Either way the rates of the answer are the rehearsed ones.
    fn settle(
        &mut self,
        rounds: u32,
        solve: impl Fn(&Problem, Vec<Solution>) -> Option<Vec<Solution>>,
    ) -> Result<Vec<Solution>, Diagnostics> {
        let (mut solutions, mut repairs) = (Vec::new(), 0..MOST_REPAIRS);
        for _ in 0..rounds {
            solutions = solve(&self.problem, solutions).ok_or_else(|| {
                refusal::does_not_fit(self.system, &self.setting.board, &self.problem)
            })?;
            loop {
                let slowed = self.slow_down(&solutions);
                if slowed.is_empty() {
                    return Ok(solutions);
                }
                slowed.into_iter().for_each(|kernel| self.pose_again(kernel));
                let [only] = &mut solutions[..] else { break };
                if repairs.next().is_none() || !only.repair(&self.problem) {
                    break;
                }
            }
        }
        Ok(solutions.into_iter().map(|old| old.at_rates_of(&self.problem)).collect())
    }

    fn pose_again(&mut self, kernel: usize) {
        let (Setting { board, clock_mhz, .. }, designs) = (self.setting, &self.designs[kernel]);
        let demand = pose::demand(self.system, kernel, board, *clock_mhz, designs, &self.demands);
        solver::slow_down(&mut self.problem, kernel, demand.candidates);
    }

    /// Corrects the chosen designs that a rehearsal finds slower, and returns their kernels.
    fn slow_down(&mut self, solutions: &[Solution]) -> BTreeSet<usize> {
        /// A rehearsal's own unevenness stays below this.
        const NOTICEABLE: f64 = 1.015;
        let units = solutions.iter().flat_map(|solution| &solution.answer.units);
        let chosen: BTreeSet<_> = units.map(|u| (u.kernel, self.problem.candidate(u).id)).collect();
        let paces = (&chosen - &self.rehearsed).into_par_iter().map(|(kernel, id)| {
            let (core, design) = (&self.system.kernels[kernel], &self.designs[kernel][id]);
            let pace = olympus_unit::rehearsed_pace(
                &self.setting.board,
                self.setting.clock_mhz,
                core,
                design,
            );
            let slower = pace.filter(|&pace| pace > NOTICEABLE * design.timing.cycles_per_job);
            (kernel, design.clone(), slower)
        });
        let paces: Vec<_> = paces.collect();
        for (kernel, rehearsed, slower) in &paces {
            let designs = self.designs[*kernel].iter_mut().enumerate();
            for (id, twin) in
                designs.filter(|(_, design)| olympus_unit::moves_alike(design, rehearsed))
            {
                twin.timing.cycles_per_job = slower.unwrap_or(twin.timing.cycles_per_job);
                self.rehearsed.insert((*kernel, id));
            }
        }
        paces.into_iter().filter_map(|(kernel, _, slower)| slower.and(Some(kernel))).collect()
    }

    fn plan(&self, solution: &Solution) -> Plan {
        let limit = match solution.limit(&self.problem) {
            Limit::Target if !self.demands.has_targets && self.is_at_host_limit(solution) => {
                Limit::HostLink
            }
            limit => limit,
        };
        let mut kernels = assemble::kernel_plans(
            &self.system.kernels,
            &self.problem,
            solution,
            &self.designs,
            limit,
        );
        self.demands.restore_rates(&mut kernels);
        let platform = olympus_platforms::of(&self.setting.board);
        platform.name_units(&self.system.kernels, &mut kernels);
        let mut plan = Plan {
            system: self.system.clone(),
            board: self.setting.board.clone(),
            clock_mhz: self.setting.clock_mhz,
            slowest_path: None,
            second_clock: None,
            sharing: self.setting.sharing,
            id: 0,
            // No system is faster than the link, whatever its size.
            gap: if limit == Limit::HostLink { 0.0 } else { solution.gap() },
            kernels,
            top: None,
            scope: Default::default(),
        };
        clock::estimate(&mut plan);
        plan.top = platform.outline(&plan);
        id::identify(&mut plan);
        plan
    }

    fn is_at_host_limit(&self, solution: &Solution) -> bool {
        self.demands.host_limit.is_some() && self.problem.is_enough(solution.answer.rate())
    }
}

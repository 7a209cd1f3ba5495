//! From the cycles that a step may take to a whole core.

use olympus_ip_library::figures::arithmetic::Dot;

use super::banks::{self, Banks};
use super::cost::{area, bank_area};
use super::search::Space;
use super::{Datapath, Design, Engine, Schedule, Stage, Unroll, copies};
use crate::program::{Access, Boundary, Program, Step, product};

/// In a core, since each costs the planner time.
const MOST_BANKS: u64 = 2048;

impl Space {
    /// The core for single calls in which no step takes over `cycles`, unless it is on the engine.
    pub fn within(&self, cycles: u64, engine: Option<[u64; 2]>) -> Option<Design> {
        let (mut program, mut unrolls) = (self.program.clone(), self.unrolls(cycles, engine));
        copies::for_banks(&mut program, &mut unrolls);
        self.assembled(program, unrolls, engine)
    }

    /// The core with just these steps, each as fast as its choices allow.
    pub fn as_it_stands(&self) -> Option<Design> {
        self.assembled(self.program.clone(), self.unrolls(0, None), None)
    }

    fn assembled(
        &self,
        program: Program,
        unrolls: Vec<Unroll>,
        engine: Option<[u64; 2]>,
    ) -> Option<Design> {
        let shares = |step: &Step| {
            let known = self.program.steps.iter().position(|own| own.target == step.target)?;
            self.paths[known].nodes.iter().position(|node| node.is_shared)
        };
        let mut banks = banks::least(&program);
        let stages = program.steps.iter().zip(unrolls).map(|(step, unroll)| {
            banks::widen(&mut banks, step, &unroll);
            let mut path = Datapath::of(step);
            shares(step).into_iter().for_each(|node| path.nodes[node].is_shared = true);
            Stage { unroll, path }
        });
        let mut stages: Vec<Stage> = stages.collect();
        banks::join_replaced(&mut banks, &program);
        if banks.iter().map(|own| product(own) - 1).fold(0, u64::saturating_add) > MOST_BANKS {
            return None;
        }
        let engine = engine.map(|[outputs, terms]| {
            let users = stages.iter().filter(|stage| stage.path.shared().is_some());
            let growth = users.map(|stage| stage.unroll.growth()).max().unwrap_or(0);
            let dot = Dot { width: self.format.bits(), terms, products: terms, negated: 0, growth };
            Engine { outputs, dot }
        });
        for (step, Stage { unroll, path }) in program.steps.iter().zip(&mut stages) {
            path.time((self.format, unroll, engine), |read| {
                banks::ways(&banks[read.array], step, unroll, read) > 1
                    || read.axes.iter().any(|axis| axis.boundary == Some(Boundary::Zero))
            });
        }
        let (format, schedule) = (self.format, Schedule::default());
        let mut design = Design { program, format, stages, banks, engine, schedule };
        design.schedule_serially();
        Some(design)
    }

    /// The heaviest step chooses first, and the others suit their banks to it. Then each thinks again.
    fn unrolls(&self, cycles: u64, engine: Option<[u64; 2]>) -> Vec<Unroll> {
        let mut order: Vec<usize> = (0..self.paths.len()).collect();
        order.sort_by_key(|&step| std::cmp::Reverse(self.choices[step][0].cycles));
        let mut chosen: Vec<&Unroll> = self.choices.iter().map(|all| &all[0]).collect();
        for &step in order.iter().chain(&order) {
            let shape = engine.filter(|_| self.paths[step].shared().is_some());
            let lanes =
                shape.map_or(self.enough(step, cycles), |own| self.fastest_on(step, own)).lanes();
            let fits = |own: &&Unroll| {
                own.lanes() == lanes
                    && shape.is_none_or(|[most, terms]| own.outputs <= most && own.terms <= terms)
            };
            let options: Vec<&Unroll> = self.choices[step].iter().filter(fits).collect();
            if let [only] = options[..] {
                chosen[step] = only;
                continue;
            }
            let mut banks = banks::least(&self.program);
            for other in
                (0..chosen.len()).filter(|&other| other != step && chosen[other].lanes() > 1)
            {
                banks::widen(&mut banks, &self.program.steps[other], chosen[other]);
            }
            let best = options.into_iter().min_by_key(|own| self.price(step, own, &banks, cycles));
            chosen[step] = best.unwrap_or(chosen[step]);
        }
        chosen.into_iter().cloned().collect()
    }

    /// In LUTs, beside the `banks` that the other steps need.
    fn price(&self, step: usize, unroll: &Unroll, banks: &Banks, cycles: u64) -> u64 {
        let (width, path) = (u64::from(self.format.bits()), &self.paths[step]);
        let of_access = |access: &Access| {
            let (own, array) = (unroll.across(access), &self.program.arrays[access.array]);
            let is_copied = copies::is_small(&self.program, access.array, cycles);
            let all = product(&if is_copied {
                own.clone()
            } else {
                banks::serving(&banks[access.array], &own)
            });
            all.saturating_mul(bank_area(product(&array.shape) / all, width))
                + (all - product(&own)) * width / 3
        };
        let accesses = path.reads.iter().chain([&self.program.steps[step].target]);
        area(path.cost(self.format, unroll)) + accesses.map(of_access).sum::<u64>()
    }
}

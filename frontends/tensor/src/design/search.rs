//! The search for good cores.
//!
//! In one kind, each step has arithmetic of its own, and is unrolled just enough to take no longer
//! than a common number of cycles. In the other, the steps take turns on one engine.

use olympus_ip_library::figures::arithmetic::Dot;
use olympus_schema::limits::{ARRAYS, HEIGHT};

use super::banks::{self, Banks};
use super::cost::{area, bank_area};
use super::{Datapath, Design, Engine, Schedule, Stage, Unroll, copies};
use crate::format::Format;
use crate::optimise::{Fusion, fuse};
use crate::program::{Access, Boundary, Program, product};

/// The planner gets the best core below each of these areas, in LUTs.
const SIZES: [u64; 4] = [12_000, 40_000, 130_000, 400_000];
/// A larger core is offered only if it does this much more for its area.
const WORTH_OFFERING: f64 = 1.03;
/// Cores whose paces differ by less than this are equally fast.
const SAME_PACE: f64 = 1.005;
/// In a core, since each costs the planner time.
const MOST_BANKS: u64 = 2048;
const MOST_UNASKED_LANES: u64 = 256;
const ENGINES_TRIED: usize = 12;

/// A program, with what each step can become.
struct Space {
    program: Program,
    format: Format,
    paths: Vec<Datapath>,
    choices: Vec<Vec<Unroll>>,
}

/// The fastest core with at most `multipliers`, or else cores of several sizes, the smallest first.
pub fn offers(program: &Program, format: Format, multipliers: Option<u64>) -> Vec<Design> {
    let space = |fusion, shares: bool| {
        let mut program = program.clone();
        fuse(&mut program, fusion);
        copies::keep_old_values(&mut program);
        let mut space = Space::new(program, format);
        space
            .paths
            .iter_mut()
            .filter(|_| shares)
            .for_each(|path| path.share(fusion == Fusion::Copies));
        space
    };
    let mut designs = space(Fusion::Full, false).side_by_side(multipliers);
    for fusion in [Fusion::Full, Fusion::Copies] {
        designs.extend(space(fusion, true).in_turns(multipliers));
    }
    let mut rated: Vec<(u64, Design)> = designs.into_iter().map(|own| (own.area(), own)).collect();
    rated.sort_by_key(|(area, _)| *area);
    if let Some(most) = multipliers {
        rated.retain(|(_, design)| design.multipliers() <= most);
        let best = rated.iter().map(|(_, design)| design.schedule.interval).min().unwrap_or(0);
        let is_fast = |design: &Design| design.schedule.interval as f64 <= SAME_PACE * best as f64;
        return rated.into_iter().map(|(_, design)| design).find(is_fast).into_iter().collect();
    }
    let waste = |(area, design): &(u64, Design)| *area as f64 * design.pace() as f64;
    let mut offered: Vec<&(u64, Design)> = rated.first().into_iter().collect();
    for size in SIZES.into_iter().chain([u64::MAX]) {
        let size = size.min(SIZES[SIZES.len() - 1].max(2 * rated.first().map_or(0, |own| own.0)));
        let best =
            rated.iter().filter(|own| own.0 <= size).min_by(|a, b| waste(a).total_cmp(&waste(b)));
        offered.extend(
            best.filter(|own| WORTH_OFFERING * waste(own) < waste(offered[offered.len() - 1])),
        );
    }
    offered.into_iter().map(|(_, design)| design.clone()).collect()
}

impl Space {
    fn new(program: Program, format: Format) -> Self {
        let paths = program.steps.iter().map(Datapath::of).collect();
        let choices = program.steps.iter().map(|step| Unroll::choices(&program, step)).collect();
        Self { program, format, paths, choices }
    }

    /// The step with the most iterations, among those that `count`.
    fn heaviest(&self, counts: impl Fn(&Datapath) -> bool) -> Option<usize> {
        let steps = (0..self.paths.len()).rev().filter(|&step| counts(&self.paths[step]));
        steps.max_by_key(|&step| self.choices[step][0].cycles)
    }

    /// The fewest lanes with which `step` takes at most `cycles`, or else its fastest.
    fn enough(&self, step: usize, cycles: u64) -> &Unroll {
        let choices = &self.choices[step];
        choices.iter().find(|own| own.cycles <= cycles).unwrap_or(&choices[choices.len() - 1])
    }

    /// Cores in which every step has its own arithmetic.
    fn side_by_side(&self, multipliers: Option<u64>) -> Vec<Design> {
        let steps = 0..self.paths.len();
        let floor = steps.clone().map(|step| self.enough(step, 0).cycles).max().unwrap_or(1);
        let mut paces: Vec<u64> =
            self.choices.iter().flatten().map(|own| own.cycles.max(floor)).collect();
        paces.sort_unstable();
        paces.dedup();
        let total = |cycles: u64, of: &dyn Fn(usize, &Unroll) -> u64| -> u64 {
            steps.clone().map(|step| of(step, self.enough(step, cycles))).sum()
        };
        if let Some(most) = multipliers {
            let needed =
                |step: usize, unroll: &Unroll| self.paths[step].multipliers(self.format, unroll);
            paces.drain(..paces.partition_point(|&cycles| total(cycles, &needed) > most));
            paces.truncate(4);
        } else {
            let allowed = MOST_UNASKED_LANES + steps.len() as u64;
            paces.retain(|&cycles| total(cycles, &|_, unroll| unroll.lanes()) <= allowed);
            // Of those within a fifth of each other, the one that wastes the least.
            let waste = |cycles: u64| cycles * total(cycles, &|_, unroll| unroll.lanes());
            let band = |cycles: u64| (cycles as f64).log(1.2) as u32;
            let bands = paces.chunk_by(|&a, &b| band(a) == band(b));
            paces = bands
                .filter_map(|band| band.iter().copied().min_by_key(|&own| waste(own)))
                .collect();
        }
        let mut designs = Vec::new();
        for cycles in paces {
            let Some(mut design) = self.within(cycles, None) else { continue };
            let copied =
                copies::for_overlap(&design, cycles).map(|own| Self::new(own, self.format));
            if let Some(mut other) = copied.and_then(|space| space.within(cycles, None)) {
                other.overlap_calls();
                designs.extend(Some(other).filter(|own| own.schedule.overlaps()));
            }
            design.overlap_calls();
            designs.push(design);
        }
        designs.retain(Design::is_within_limits);
        designs
    }

    /// Cores whose steps share an engine.
    fn in_turns(&self, multipliers: Option<u64>) -> Vec<Design> {
        let users: Vec<usize> =
            (0..self.paths.len()).filter(|&at| self.paths[at].shared().is_some()).collect();
        let Some(heaviest) = self.heaviest(|path| path.shared().is_some()) else {
            return Vec::new();
        };
        if users.len() < 2 {
            return Vec::new();
        }
        let mut shapes: Vec<[u64; 2]> =
            self.choices[heaviest].iter().map(|own| [own.outputs, own.terms]).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let most = multipliers.unwrap_or(MOST_UNASKED_LANES);
        let rated = shapes
            .into_iter()
            .filter(|[outputs, terms]| outputs * terms <= most)
            .filter_map(|shape| {
                let fastest = |step: usize| self.fastest_on(step, shape);
                let others = (0..self.paths.len()).map(|step| {
                    let own = if users.contains(&step) {
                        fastest(step)
                    } else {
                        self.enough(step, fastest(heaviest).cycles)
                    };
                    self.paths[step].multipliers(self.format, own)
                });
                let all = shape[0] * shape[1] + others.sum::<u64>();
                (all <= most)
                    .then(|| (users.iter().map(|&step| fastest(step).cycles).sum::<u64>(), shape))
            });
        let mut rated: Vec<(u64, [u64; 2])> = rated.collect();
        if multipliers.is_some() {
            rated.sort_by_key(|&(cycles, [outputs, terms])| (cycles, outputs * terms, outputs));
            rated.truncate(ENGINES_TRIED);
        } else {
            // For each power of two, the engine that wastes the least. Each output has to be rounded.
            let band = |[outputs, terms]: [u64; 2]| (outputs * terms).ilog2();
            rated.sort_by_key(|&(cycles, shape)| (band(shape), cycles * shape[0] * (shape[1] + 1)));
            rated.dedup_by_key(|(_, shape)| band(*shape));
        }
        let design = |(_, shape)| self.within(self.fastest_on(heaviest, shape).cycles, Some(shape));
        rated.into_iter().filter_map(design).filter(Design::is_within_limits).collect()
    }

    fn fastest_on(&self, step: usize, [outputs, terms]: [u64; 2]) -> &Unroll {
        let choices = &self.choices[step];
        let small = choices[..choices.partition_point(|own| own.lanes() <= outputs * terms)].iter();
        { small }.rfind(|own| own.outputs <= outputs && own.terms <= terms).unwrap_or(&choices[0])
    }

    /// The core for single calls in which no step takes over `cycles`, unless it is on the engine.
    fn within(&self, cycles: u64, engine: Option<[u64; 2]>) -> Option<Design> {
        let (mut program, mut unrolls) = (self.program.clone(), self.unrolls(cycles, engine));
        let shares = |step: &crate::program::Step| {
            let known = self.program.steps.iter().position(|own| own.target == step.target)?;
            Some(self.paths[known].nodes.iter().position(|node| node.is_shared)?)
        };
        copies::for_banks(&mut program, &mut unrolls);
        let mut banks = banks::least(&program);
        let stages = program.steps.iter().zip(unrolls).map(|(step, unroll)| {
            banks::widen(&mut banks, step, &unroll);
            let mut path = Datapath::of(step);
            shares(step).into_iter().for_each(|node| path.nodes[node].is_shared = true);
            Stage { unroll, path }
        });
        let mut stages: Vec<Stage> = stages.collect();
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

impl Design {
    fn is_within_limits(&self) -> bool {
        let height =
            |array: usize| self.schedule.slots[array] * product(&self.program.arrays[array].shape);
        self.live_arrays().count() <= ARRAYS
            && self.live_arrays().all(|own| HEIGHT.range.contains(&height(own)))
    }
}

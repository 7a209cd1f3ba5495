//! The search for good cores.
//!
//! In one kind, each step has arithmetic of its own, and is unrolled just enough to take no longer
//! than a common number of cycles. In the other, the steps take turns on one engine.

use olympus_schema::limits::{ARRAYS, HEIGHT};

use super::{Datapath, Design, Unroll, copies};
use crate::format::Format;
use crate::optimise::{Fusion, fuse};
use crate::program::{Program, product};

const MOST_UNASKED_LANES: u64 = 256;
const PACES_TRIED: usize = 4;
const ENGINES_TRIED: usize = 12;

/// A program, with what each step can become.
#[derive(Clone)]
pub struct Space {
    pub program: Program,
    pub format: Format,
    pub paths: Vec<Datapath>,
    pub choices: Vec<Vec<Unroll>>,
}

impl Space {
    pub fn of(program: &Program, format: Format, fusion: Fusion) -> Self {
        Self::new(Self::fused(program, fusion), format)
    }

    pub fn fused(program: &Program, fusion: Fusion) -> Program {
        let mut program = program.clone();
        fuse(&mut program, fusion);
        copies::keep_old_values(&mut program);
        program
    }

    /// See [`Datapath::share`].
    pub fn with_engine(mut self, takes_products: bool) -> Self {
        self.paths.iter_mut().for_each(|path| path.share(takes_products));
        self
    }

    pub fn new(program: Program, format: Format) -> Self {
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
    pub fn enough(&self, step: usize, cycles: u64) -> &Unroll {
        let choices = &self.choices[step];
        choices.iter().find(|own| own.cycles <= cycles).unwrap_or(&choices[choices.len() - 1])
    }

    /// Cores in which every step has its own arithmetic.
    pub fn side_by_side(&self, multipliers: Option<u64>) -> Vec<Design> {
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
            let affordable = paces.into_iter().filter(|&cycles| total(cycles, &needed) <= most);
            paces = affordable.take(PACES_TRIED).collect();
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
    pub fn in_turns(&self, multipliers: Option<u64>) -> Vec<Design> {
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

    pub fn fastest_on(&self, step: usize, [outputs, terms]: [u64; 2]) -> &Unroll {
        let choices = &self.choices[step];
        let small = choices[..choices.partition_point(|own| own.lanes() <= outputs * terms)].iter();
        { small }.rfind(|own| own.outputs <= outputs && own.terms <= terms).unwrap_or(&choices[0])
    }
}

impl Design {
    pub(super) fn is_within_limits(&self) -> bool {
        let height =
            |array: usize| self.schedule.slots[array] * product(&self.program.arrays[array].shape);
        self.program.live_arrays().count() <= ARRAYS
            && self.program.live_arrays().all(|own| HEIGHT.range.contains(&height(own)))
    }
}

//! What a core takes. Its DSPs are exact, and the rest is an estimate.

use olympus_ip_library::figures::arithmetic::{
    Dot, fixed_divide, fixed_dot, real_divide, real_dot,
};
use olympus_ip_library::figures::stream::select;
use olympus_ir::{Resources, index_bits};

use super::{Datapath, Design, Operation, Stage, Unroll, banks};
use crate::format::Format;
use crate::program::{Role, product};

/// A chip has about so many LUTs for each DSP, and for each block of RAM.
const LUTS_BY_A_DSP: u64 = 125;
const LUTS_BY_A_BLOCK: u64 = 200;
/// A share of the DMA and the registers of a unit.
const LUTS_AROUND_A_CORE: u64 = 2500;
/// Of the widest bus.
const BUS_BITS: u64 = 512;

/// `resources` as one figure, in LUTs.
pub fn area(resources: Resources) -> u64 {
    resources.lut + LUTS_BY_A_DSP * resources.dsp
}

/// Of one bank, in LUTs.
pub fn bank_area(height: u64, width: u64) -> u64 {
    let in_blocks = (height * width).div_ceil(16_384).max(width.div_ceil(36)) * LUTS_BY_A_BLOCK;
    in_blocks.min(height.div_ceil(32) * width * 3 / 5) + width
}

fn dot_cost(format: Format, dot: Dot) -> Resources {
    if let Format::Fixed(_) = format { fixed_dot::cost(dot) } else { real_dot::cost(dot) }
}

/// Synthesis makes shift registers of all but the shortest.
fn delay_cost(width: u64, cycles: u64) -> Resources {
    match cycles {
        0..=2 => Resources::logic(0, width * cycles),
        _ => Resources::logic(width * cycles.div_ceil(32), 0),
    }
}

impl Datapath {
    /// Of its own arithmetic.
    pub fn cost(&self, format: Format, unroll: &Unroll) -> Resources {
        let own = self.nodes.iter().filter(|node| !node.is_shared).map(|node| {
            let one = match (&node.operation, format) {
                (Operation::Divide(_), Format::Fixed(fixed)) => fixed_divide::cost(fixed.bits),
                (Operation::Divide(_), _) => real_divide::cost(format.bits()),
                _ => node.dot(format, unroll).map(|dot| dot_cost(format, dot)).unwrap_or_default(),
            };
            one * node.copies(unroll)
        });
        own.sum()
    }
}

impl Design {
    pub fn multipliers(&self) -> u64 {
        let own = self.stages.iter().map(|own| own.path.multipliers(self.format, &own.unroll));
        own.sum::<u64>() + self.engine.map_or(0, |engine| engine.outputs * engine.dot.terms)
    }

    /// In one job.
    pub fn multiplications(&self) -> u64 {
        (0..self.stages.len()).map(|step| self.multiplications_in(step)).sum()
    }

    pub(super) fn multiplications_in(&self, step: usize) -> u64 {
        let Stage { unroll, path } = &self.stages[step];
        let nodes = path.nodes.iter().filter_map(|node| {
            let is_each_cycle = node.is_in_sum || matches!(node.operation, Operation::Sum(_));
            let uses = unroll.cycles / if is_each_cycle { 1 } else { unroll.sum_cycles };
            Some(node.dot(self.format, unroll)?.products * node.copies(unroll) * uses)
        });
        nodes.sum()
    }

    /// Without its memories.
    pub fn resources(&self) -> Resources {
        self.resources_addressing(|_| true)
    }

    /// As `resources`, if its loops address only the arrays that are `on_chip`.
    pub fn resources_addressing(&self, on_chip: impl Fn(usize) -> bool) -> Resources {
        let width = u64::from(self.format.bits());
        let engine = self.engine.map(|engine| {
            let users = self.stages.iter().filter(|stage| stage.path.shared().is_some()).count();
            let choice = Resources::logic(select::luts(users as u32), 1) * (2 * width);
            (dot_cost(self.format, engine.dot) + choice * engine.dot.terms) * engine.outputs
        });
        let stages = (0..self.stages.len()).map(|step| self.stage_cost(step, &on_chip));
        stages.chain(engine).sum::<Resources>() + Resources::logic(30, 30)
    }

    fn stage_cost(&self, place: usize, on_chip: impl Fn(usize) -> bool) -> Resources {
        let (step, Stage { unroll, path }) = (&self.program.steps[place], &self.stages[place]);
        let (width, mut cost) = (u64::from(self.format.bits()), path.cost(self.format, unroll));
        let counter = |bits: u64| Resources::logic(bits / 2 + 2, bits + 1);
        let counts = step.extents.iter().zip(&unroll.factors).map(|(all, by)| all / by);
        cost += counts.chain([unroll.cycles]).map(|count| counter(index_bits(count).into())).sum();
        let address_bits = |array: usize| {
            let elements = self.schedule.slots[array] * product(&self.program.arrays[array].shape);
            u64::from(index_bits(elements / product(&self.banks[array])))
        };
        for access in path.reads.iter().chain([&step.target]).filter(|own| on_chip(own.array)) {
            let bits = address_bits(access.array);
            cost += Resources::logic(bits, bits) * (access.indices().count() as u64).max(1);
        }
        let (target, ready) = (step.target.array, path.result().ready);
        let enables = banks::ways(&self.banks[target], step, unroll, &step.target);
        if on_chip(target) {
            cost += delay_cost(address_bits(target), ready);
            cost += Resources::logic(enables, enables + ready);
        }
        for (place, node) in path.nodes.iter().enumerate() {
            let lanes = match node.operation {
                Operation::Number(_) => 0,
                Operation::Read(read) => {
                    let read = &path.reads[read];
                    let (lanes, ways) = (
                        product(&unroll.across(read)),
                        banks::ways(&self.banks[read.array], step, unroll, read),
                    );
                    let choice =
                        Resources::logic(select::luts(ways as u32), node.ready - node.enters);
                    cost += choice * (width * lanes);
                    lanes
                }
                _ => node.copies(unroll),
            };
            let user = path.nodes.iter().find(|user| user.operands().contains(&place));
            cost += delay_cost(width * lanes, user.map_or(0, |user| user.enters - node.ready));
        }
        cost
    }

    /// With its memories and its share of a unit, in LUTs.
    pub(super) fn area(&self) -> u64 {
        let memories = self.program.live_arrays().map(|array| {
            let (own, banks) = (&self.program.arrays[array], product(&self.banks[array]));
            let sets = match own.role {
                Role::Input => 2,
                Role::Output => 2 + self.schedule.latency / self.schedule.interval,
                Role::Constant | Role::Temporary => 1,
            };
            let height = self.schedule.slots[array] * product(&own.shape) / banks;
            let ports = self.read_ports(array).len().max(1) as u64;
            sets * ports * banks * bank_area(height, self.format.bits().into())
        });
        area(self.resources()) + memories.sum::<u64>() + LUTS_AROUND_A_CORE
    }

    /// The cycles from job to job, if a DMA can move only what lies in neighbouring banks at once.
    pub(super) fn pace(&self) -> u64 {
        let most_lanes = BUS_BITS / u64::from(self.format.bits().next_power_of_two());
        let moved = self.program.arrays.iter().zip(&self.banks);
        let moved = moved.filter(|(array, _)| matches!(array.role, Role::Input | Role::Output));
        let transfers = moved.map(|(array, banks)| {
            let together = match banks.iter().rposition(|&count| count > 1) {
                Some(axis) if axis + 1 == banks.len() => banks[axis],
                Some(axis) => product(&array.shape[axis + 1..]),
                None => most_lanes,
            };
            product(&array.shape).div_ceil(most_lanes.min(1 << together.trailing_zeros()))
        });
        transfers.fold(self.schedule.interval, u64::max)
    }
}

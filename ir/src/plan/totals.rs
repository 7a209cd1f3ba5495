//! Sums over a plan's units, for the summary and the JSON.

use std::iter::Sum;

use serde::Serialize;

use super::{KernelPlan, Plan, UnitDesign};
use crate::{Resource, Resources};

/// The sum of `amount` over every unit of a kernel.
pub fn over_units<T: Sum>(kernel: &KernelPlan, amount: impl Fn(&UnitDesign) -> T) -> T {
    kernel.units.iter().map(|unit| amount(&kernel.designs[unit.design])).sum()
}

pub fn masters(plan: &Plan) -> usize {
    plan.kernels.iter().map(|kernel| over_units(kernel, |design| design.masters.len())).sum()
}

/// The traffic on this one of the board's memories when every unit runs.
pub fn gb_per_s(plan: &Plan, memory: usize) -> f64 {
    let units = plan.kernels.iter().flat_map(|kernel| {
        kernel.units.iter().map(|unit| (unit.jobs_per_second, &kernel.designs[unit.design]))
    });
    units
        .filter(|(_, design)| design.memory == memory)
        .fold(0.0, |sum, (rate, design)| sum + rate * design.timing.bytes_per_job.real() / 1e9)
}

/// What the arrays take on the chip, apart from the cores' own memories and the FIFOs.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MemoryTotals {
    pub used: Resources,
    pub unshared: Resources,
    pub lower_bound_bram18: u64,
}

impl MemoryTotals {
    pub fn of_design(design: &UnitDesign) -> Self {
        let each =
            || design.bank_plans().into_iter().map(|(_, banks, count)| (banks, u64::from(count)));
        Self {
            used: each().map(|(banks, count)| banks.resources * count).sum(),
            unshared: design.memories.unshared,
            lower_bound_bram18: each().map(|(banks, count)| banks.lower_bound_bram18 * count).sum(),
        }
    }

    pub fn of(kernel: &KernelPlan) -> Self {
        Self {
            used: over_units(kernel, |design| Self::of_design(design).used),
            unshared: over_units(kernel, |design| design.memories.unshared),
            lower_bound_bram18: over_units(kernel, |d| Self::of_design(d).lower_bound_bram18),
        }
    }
}

/// The jobs a second of the slowest kernel, each divided by its weight.
pub fn rate(plan: &Plan) -> f64 {
    let weighted =
        plan.kernels().map(|(k, plan)| plan.jobs_per_second / k.pins.weight.unwrap_or(1.0));
    weighted.fold(f64::MAX, f64::min)
}

/// The mean of the shares that the plan takes of each resource that may be used.
pub fn area(plan: &Plan) -> f64 {
    let (used, usable) = (plan.used(), plan.system.budgets(&plan.board));
    let usable: Resources = usable.into_iter().sum();
    let present = Resource::ALL.into_iter().filter(|&resource| usable[resource] > 0);
    let shares: Vec<f64> = present.map(|r| used[r] as f64 / usable[r] as f64).collect();
    shares.iter().sum::<f64>() / shares.len() as f64
}

//! A design with its blocks allocated, and cut into units.

use std::collections::BTreeSet;

use olympus_ir::memory::{BankPlan, CompatibilityGraph, MemoryProblem, Technology};
use olympus_ir::{Diagnostics, Resources};
use olympus_mnemosyne::{Options, allocate};

use crate::{Design, Form};

/// File systems allow 255 bytes, and Verilator hashes a module's name from 128.
const MAX_UNIT_NAME_BYTES: usize = 116;

#[derive(Clone, Debug)]
pub struct Subsystem {
    pub design: Design,
    pub units: Vec<Unit>,
    /// No plan that uses block RAM alone takes fewer.
    pub lower_bound_bram18: u64,
    pub optimal: bool,
}

/// Arrays that share blocks with each other, and with no other array.
#[derive(Clone, Debug)]
pub struct Unit {
    pub name: String,
    /// The module inside, which holds the blocks.
    pub banks_name: String,
    /// The place in the design of each of the plan's arrays.
    pub arrays: Vec<usize>,
    pub plan: BankPlan,
}

impl Subsystem {
    pub fn plan(
        design: Design,
        technology: &Technology,
        options: &Options,
    ) -> Result<Self, Diagnostics> {
        let (parts, lower_bound_bram18, optimal) = if design.form == Form::Memlist {
            let plans = allocate_each(&design.problem, technology, options)?;
            let bound = plans.iter().map(|plan| plan.lower_bound_bram18).sum();
            let optimal = plans.iter().all(|plan| plan.optimal);
            ((0..).map(|array| vec![array]).zip(plans).collect(), bound, optimal)
        } else {
            let plan = allocate(&design.problem, technology, options)?;
            (olympus_mnemosyne::parts(&plan), plan.lower_bound_bram18, plan.optimal)
        };
        let units = name_units(&design, parts);
        Ok(Self { design, units, lower_bound_bram18, optimal })
    }

    /// The RAM blocks exactly, and an estimate of the logic around them.
    pub fn resources(&self) -> Resources {
        self.units.iter().map(|unit| unit.plan.resources).sum()
    }

    /// The LUTs that are used as memory.
    pub fn lutram(&self) -> u64 {
        self.units.iter().map(|unit| unit.plan.lutram).sum()
    }

    /// The summed area of the macros.
    pub fn area(&self) -> f64 {
        self.units.iter().fold(0.0, |area, unit| area + unit.plan.area())
    }
}

fn allocate_each(
    problem: &MemoryProblem,
    technology: &Technology,
    options: &Options,
) -> Result<Vec<BankPlan>, Diagnostics> {
    let (mut plans, mut errors) = (Vec::new(), Diagnostics::default());
    for array in &problem.arrays {
        let alone =
            MemoryProblem { arrays: vec![array.clone()], graph: CompatibilityGraph::default() };
        plans.extend(errors.recover(allocate(&alone, technology, options)));
    }
    // What is wrong with the technology is found once for each array.
    errors.0.dedup_by(|a, b| a.message == b.message);
    errors.into_result().map(|_| plans)
}

fn name_units(design: &Design, parts: Vec<(Vec<usize>, BankPlan)>) -> Vec<Unit> {
    // Modules name files too, and some file systems ignore case.
    let mut taken = BTreeSet::from([design.top().to_lowercase()]);
    let mut claim = |wanted: String| {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    let names: Vec<String> =
        parts.iter().map(|(arrays, _)| claim(unit_name(design, arrays))).collect();
    let unit = |((arrays, plan), name): ((Vec<usize>, BankPlan), String)| Unit {
        banks_name: claim(format!("{name}_banks")),
        name,
        arrays,
        plan,
    };
    parts.into_iter().zip(names).map(unit).collect()
}

fn unit_name(design: &Design, arrays: &[usize]) -> String {
    if matches!(design.form, Form::Batch | Form::Memlist) {
        return design.problem.arrays[arrays[0]].name.clone();
    }
    let members: Vec<String> = arrays.iter().map(|&array| design.full_name(array)).collect();
    let name = format!("plm_unit_{}", members.join("_"));
    if name.len() <= MAX_UNIT_NAME_BYTES || members.len() == 1 {
        return name;
    }
    format!("plm_unit_{}_and_{}_more", members[0], members.len() - 1)
}

//! The ways to hold a core's arrays in RAM, among which the planner trades.

use crate::holder::Holder;
use std::sync::Arc;

use olympus_ir::board::Board;
use olympus_ir::memory::{BankPlan, MemoryProblem, RamKind, Technology};
use olympus_ir::system::{CoreSpec, Goal, Role};
use olympus_ir::{Diagnostic, Diagnostics, Resources};
use olympus_mnemosyne::{Options, Prices, allocate};

use super::adapter_cost::AdapterCost;
use super::cost::{self, LinkWidths, MemoryPair};
use super::memories::{Temporaries, lanes_by_array, problems};

/// `options` with each mix of the board's kinds of RAM that the planner trades among.
pub fn ram_choices(
    options: Options,
    goal: &Goal,
    board: &Board,
) -> Result<Vec<Options>, Diagnostic> {
    use RamKind::{Block, Lut, Ultra};
    let is_usable = |kind: &&RamKind| {
        goal.rams.as_ref().is_none_or(|rams| rams.value.contains(kind))
            && (**kind != Ultra || board.slrs.iter().any(|slr| slr.uram > 0))
    };
    let mut choices: Vec<Options> = Vec::new();
    for (kinds, prices) in [
        (&[Block][..], Prices::BALANCED),
        (&[Block, Lut], Prices::BALANCED),
        (&[Block, Lut, Ultra], Prices::CHEAP_ULTRA),
    ] {
        let kinds: Vec<RamKind> = kinds.iter().filter(is_usable).copied().collect();
        if !kinds.is_empty() && choices.iter().all(|known| known.kinds != kinds) {
            choices.push(Options { kinds, prices, ..options.clone() });
        }
    }
    match &goal.rams {
        Some(rams) if choices.is_empty() => {
            let message = format!("the board `{}` has none of these kinds of RAM", board.name);
            Err(Diagnostic::error("no-ram", message).at(&rams.span, "").help("add `bram`"))
        }
        _ => Ok(choices),
    }
}

/// Ways to hold the arrays of `kernel` that differ in what they take.
pub fn variants(
    kernel: &CoreSpec,
    lanes: &[u32],
    technology: &Technology,
    choices: &[Options],
) -> Result<Vec<MemoryPair>, Diagnostics> {
    // The temporaries of a stateful core may be its state, which must not move from set to set.
    // Nor can those that several calls use at once.
    let can_overlay = choices[0].sharing
        && !kernel.stateful
        && kernel.overlap.is_none()
        && kernel.arrays.iter().any(|array| array.role == Role::Temp);
    let owners = [Temporaries::PerCore, Temporaries::PerSet];
    let adapters = AdapterCost::new(kernel, lanes_by_array(kernel, lanes));
    let mut pairs = Vec::new();
    for &temporaries in &owners[..1 + usize::from(can_overlay)] {
        let plans = |problem: &MemoryProblem| bank_plans(problem, technology, choices);
        let [set_plans, core_plans, input_plans] =
            problems(kernel, lanes, temporaries).each_ref().map(plans);
        let (core_plans, inputs) = (core_plans?, input_sets(kernel, lanes, input_plans?));
        for (per_set, unshared_set) in set_plans? {
            let link = LinkWidths::new(kernel, Holder::Set, &per_set);
            let choices = core_plans
                .iter()
                .flat_map(|core| inputs.iter().map(|inputs| (core.clone(), inputs.clone())));
            pairs.extend(choices.map(|((per_core, unshared_core), inputs)| MemoryPair {
                core: cost::watched_core(kernel, &per_core),
                per_set: per_set.clone(),
                per_core,
                unshared_set,
                unshared_core,
                link,
                adapters,
                inputs,
            }));
        }
    }
    Ok(pairs)
}

/// An input set on each of `plans`, or only `None` if calls do not overlap.
fn input_sets(
    kernel: &CoreSpec,
    lanes: &[u32],
    plans: Vec<(Arc<BankPlan>, Resources)>,
) -> Vec<Option<Box<MemoryPair>>> {
    let adapters = AdapterCost::of_sets(kernel, Holder::InputSet, lanes_by_array(kernel, lanes));
    let set = |(per_set, unshared_set): (Arc<BankPlan>, _)| {
        let link = LinkWidths::new(kernel, Holder::InputSet, &per_set);
        kernel.overlap.map(|_| {
            Box::new(MemoryPair { per_set, unshared_set, link, adapters, ..MemoryPair::default() })
        })
    };
    plans.into_iter().map(set).collect()
}

/// Plans for `problem` on different kinds of RAM, each beside what it would take unshared.
fn bank_plans(
    problem: &MemoryProblem,
    technology: &Technology,
    choices: &[Options],
) -> Result<Vec<(Arc<BankPlan>, Resources)>, Diagnostics> {
    let mut plans: Vec<(Arc<BankPlan>, Resources)> = Vec::new();
    for options in choices {
        let plan = allocate(problem, technology, options)?;
        if plans.iter().all(|(known, _)| known.resources != plan.resources) {
            let unshared =
                allocate(problem, technology, &Options { sharing: false, ..options.clone() })?;
            plans.push((Arc::new(plan), unshared.resources));
        }
    }
    Ok(plans)
}

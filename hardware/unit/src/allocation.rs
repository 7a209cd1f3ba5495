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
use super::ranges;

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
        let (set_plans, mut sets) = (set_plans?, Vec::new());
        let all_blocks: Vec<_> = set_plans.iter().map(|own| ranges::blocks(&own.plan)).collect();
        for (Allocated { plan, unshared, options }, own) in set_plans.into_iter().zip(&all_blocks) {
            let is_leanest = !all_blocks.iter().any(|other| other != own && other.fits_in(own));
            if temporaries == Temporaries::PerCore && is_leanest {
                for (ranges, rest) in ranges::choices(kernel, &plan, technology, options)? {
                    let unshared = unshared_cost(&rest.problem, technology, options)?;
                    sets.push((rest, unshared, Some(ranges)));
                }
            }
            sets.push((plan, unshared, None));
        }
        for (per_set, unshared_set, ranges) in sets {
            let link = LinkWidths::new(kernel, Holder::Set, &per_set);
            let choices =
                core_plans.iter().flat_map(|core| inputs.iter().map(move |inputs| (core, inputs)));
            pairs.extend(choices.map(|(core, inputs)| MemoryPair {
                core: cost::watched_core(kernel, &core.plan),
                per_set: per_set.clone(),
                per_core: core.plan.clone(),
                unshared_set,
                unshared_core: core.unshared,
                link,
                adapters,
                inputs: inputs.clone(),
                ranges: ranges.clone(),
            }));
        }
    }
    Ok(pairs)
}

/// An input set on each of `plans`, or only `None` if calls do not overlap.
fn input_sets(
    kernel: &CoreSpec,
    lanes: &[u32],
    plans: Vec<Allocated>,
) -> Vec<Option<Box<MemoryPair>>> {
    let adapters = AdapterCost::of_sets(kernel, Holder::InputSet, lanes_by_array(kernel, lanes));
    let set = |Allocated { plan: per_set, unshared: unshared_set, .. }| {
        let link = LinkWidths::new(kernel, Holder::InputSet, &per_set);
        kernel.overlap.map(|_| {
            Box::new(MemoryPair { per_set, unshared_set, link, adapters, ..MemoryPair::default() })
        })
    };
    plans.into_iter().map(set).collect()
}

/// A plan, with what it would take unshared, and the options that gave it.
struct Allocated<'a> {
    plan: Arc<BankPlan>,
    unshared: Resources,
    options: &'a Options,
}

/// Plans for `problem` on different kinds of RAM.
fn bank_plans<'a>(
    problem: &MemoryProblem,
    technology: &Technology,
    choices: &'a [Options],
) -> Result<Vec<Allocated<'a>>, Diagnostics> {
    let mut plans: Vec<Allocated> = Vec::new();
    for options in choices {
        let plan = allocate(problem, technology, options)?;
        if plans.iter().all(|known| known.plan.resources != plan.resources) {
            let unshared = unshared_cost(problem, technology, options)?;
            plans.push(Allocated { plan: Arc::new(plan), unshared, options });
        }
    }
    Ok(plans)
}

fn unshared_cost(
    problem: &MemoryProblem,
    technology: &Technology,
    options: &Options,
) -> Result<Resources, Diagnostics> {
    Ok(allocate(problem, technology, &Options { sharing: false, ..options.clone() })?.resources)
}

//! The choice among the cores that a front end offers for one kernel.
//!
//! Each is planned in full, since its worth depends on its memories and its DMA as much as on itself.
//! With several such kernels, one changes at a time.

use olympus_ir::Diagnostics;
use olympus_ir::plan::{Plan, totals};
use olympus_ir::system::{CoreSpec, Kernel, System};
use rayon::prelude::*;

use super::bounds::{check_memories, highest_rate};
use super::setting::Setting;

type Planned = Result<Plan, Diagnostics>;

/// Plans whose rates differ by less than this are equally fast.
const SAME_RATE: f64 = 1.002;

fn offered(kernel: &Kernel) -> usize {
    match kernel {
        Kernel::Core(spec) => 1 + spec.alternatives.len(),
        Kernel::Graph(_) => 1,
    }
}

/// `system` with the core that `choice` numbers for each kernel, or its last.
fn with_cores(system: &System, choice: &[usize]) -> System {
    let kernels = system.kernels.iter().zip(choice).map(|(kernel, &number)| match kernel {
        Kernel::Core(spec) => {
            let chosen = spec.alternatives.iter().take(number).next_back().unwrap_or(spec);
            Kernel::Core(CoreSpec { alternatives: Vec::new(), ..chosen.clone() }.into())
        }
        graph => graph.clone(),
    });
    system.with_kernels(kernels.collect())
}

/// The best that `plan` makes of any of the cores.
pub fn best(
    system: &System,
    setting: &Setting,
    plan: impl Fn(&System) -> Planned + Sync,
) -> Planned {
    let plan = |system: &System| check_memories(system, setting).and_then(|()| plan(system));
    let counts: Vec<usize> = system.kernels.iter().map(offered).collect();
    let open: Vec<usize> = (0..counts.len()).filter(|&kernel| counts[kernel] > 1).collect();
    let best_of = |mut choices: Vec<Vec<usize>>, known: (Vec<usize>, Planned)| {
        if let Some(rate) =
            known.1.as_ref().ok().filter(|own| !own.meets_target()).map(totals::rate)
        {
            choices
                .retain(|own| SAME_RATE * highest_rate(&with_cores(system, own), setting) > rate);
        }
        let trials = choices.into_par_iter().map(|own| (plan(&with_cores(system, &own)), own));
        let trials: Vec<_> = trials.map(|(planned, choice)| (choice, planned)).collect();
        trials.into_iter().fold(known, |old, new| if is_better(&new.1, &old.1) { new } else { old })
    };
    let Some(most) = counts.iter().copied().max().filter(|&most| most > 1) else {
        return plan(system);
    };
    let alike =
        |number: usize| counts.iter().map(|count| number.min(count - 1)).collect::<Vec<_>>();
    // The last are the largest, and mostly the best, which spares the plans of many others.
    let mut best = (alike(most), plan(&with_cores(system, &alike(most))));
    best = best_of((0..most - 1).rev().map(alike).collect(), best);
    for &kernel in open.iter().filter(|_| open.len() > 1) {
        let others = (0..counts[kernel]).filter(|&number| number != best.0[kernel]);
        let changed = |number| [&best.0[..kernel], &[number], &best.0[kernel + 1..]].concat();
        best = best_of(others.map(changed).collect(), best);
    }
    best.1
}

fn is_better(new: &Planned, old: &Planned) -> bool {
    let (new, old) = match (new, old) {
        (Ok(new), Ok(old)) => (new, old),
        // The fastest core tells most about a missed target, and the smallest about a lack of room.
        (Err(_), Err(old)) => return old.0.iter().all(|own| own.code != "target-missed"),
        _ => return new.is_ok(),
    };
    let gain = totals::rate(new) / totals::rate(old);
    let is_as_fast = new.meets_target() || (1.0 / SAME_RATE..SAME_RATE).contains(&gain);
    if is_as_fast { totals::area(new) < totals::area(old) } else { gain > 1.0 }
}

/// What `front` gives for all of the cores, less the plans that are larger and no faster than another.
pub fn front(
    system: &System,
    setting: &Setting,
    front: impl Fn(&System) -> Result<Vec<Plan>, Diagnostics>,
) -> Result<Vec<Plan>, Diagnostics> {
    let front = |system: &System| check_memories(system, setting).and_then(|()| front(system));
    let Some(most) = system.kernels.iter().map(offered).max().filter(|&most| most > 1) else {
        return front(system);
    };
    let front_of = |number| front(&with_cores(system, &vec![number; system.kernels.len()]));
    let (first, others) = (front_of(0), (1..most).filter_map(|number| front_of(number).ok()));
    let mut plans: Vec<Plan> = first.iter().cloned().chain(others).flatten().collect();
    plans.sort_by(|a, b| totals::area(a).total_cmp(&totals::area(b)));
    plans.dedup_by(|larger, kept| totals::rate(larger) <= totals::rate(kept));
    if plans.is_empty() { first } else { Ok(plans) }
}

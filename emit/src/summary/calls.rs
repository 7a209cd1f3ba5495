//! What a plan makes of the intervals of its cores.

use olympus_ir::plan::{KernelPlan, Plan, SizedKernel};
use olympus_ir::system::CoreSpec;
use olympus_ir::text::{counted, grouped};

/// A line for each core whose interval is shorter than its latency.
pub fn lines<'a>(kernel: &'a SizedKernel, planned: &'a KernelPlan) -> impl Iterator<Item = String> {
    kernel.cores().into_iter().filter_map(move |spec| {
        let every = match spec.core.short_interval()?.get() {
            1 => "cycle".to_owned(),
            cycles => counted(cycles, "cycle"),
        };
        Some(match spec.unused_interval() {
            Some(why) => {
                format!("`{}` has one at a time, and not one every {every}: {why}", spec.name)
            }
            None => {
                let latency = grouped(spec.core.latency.get());
                let line = format!(
                    "overlap: a core can start one every {every}, and each takes {latency}"
                );
                line + &short_of_sets(spec, planned).unwrap_or_default()
            }
        })
    })
}

/// Says so if some unit has too few buffer sets for that.
fn short_of_sets(spec: &CoreSpec, planned: &KernelPlan) -> Option<String> {
    let each = (spec.core.latency.get() + 1).div_ceil(spec.overlap?.get());
    let why = match spec.pins.buffer_sets {
        Some(_) => "are pinned",
        None => "are all that the planner could use",
    };
    planned.designs.iter().find_map(|design| {
        let (live, sets) = (u64::from(design.cores) * each, design.buffer_sets);
        (u64::from(sets) < live)
            .then(|| format!("; that needs over {live} `buffer_sets`, and {sets} {why}"))
    })
}

/// What "Optimal" rests on, if some core could be faster than it is run.
pub fn proviso(plan: &Plan) -> &'static str {
    let mut cores = plan.system.kernels.iter().flat_map(SizedKernel::cores);
    match cores.any(|spec| spec.unused_interval().is_some()) {
        true => " for one call at a time (see `calls` above)",
        false => "",
    }
}

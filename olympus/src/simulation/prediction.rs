//! The cycles that a simulated unit should have taken.

use olympus_ir::Cycles;
use olympus_ir::plan::{Plan, SizedKernel};
use olympus_ir::system::GRAIN;
use olympus_ir::timeline::UnitResult;
use olympus_sim::KernelVerdict;
use olympus_sim::system::Batch;

/// `plan` is sized for `batch`, which is that of the kernel at `place`.
///
/// No file gives the latency of a core for any length, so for such a one the bare core's is taken.
pub fn cycles(
    plan: &Plan,
    place: usize,
    batch: &Batch,
    verdict: &KernelVerdict,
    unit: &UnitResult,
) -> u64 {
    let predict = |plan: &Plan, jobs| {
        let design = &plan.kernels[place].designs[unit.design];
        olympus_unit::predicted_cycles(
            plan,
            &plan.system.kernels[place],
            design,
            jobs,
            &unit.addresses,
        )
        .get()
    };
    let kernel = &plan.system.kernels[place];
    let Some(latency) = verdict.measured_latency.filter(|_| kernel.has_lengths() && unit.jobs > 0)
    else {
        return predict(plan, unit.jobs);
    };
    let with_latency = |mut plan: Plan, cycles: u64| {
        if let SizedKernel::Core(spec) = &mut plan.system.kernels[place] {
            spec.core.latency = Cycles(cycles);
        }
        plan
    };
    let Some(count) =
        kernel.count_among(&batch.scalars).filter(|&count| batch.jobs == 1 && count >= 2 * GRAIN)
    else {
        return predict(&with_latency(plan.clone(), latency), unit.jobs);
    };
    // The call was cut, and each of the unit's jobs was a run of its own.
    let rate = |unit: &UnitResult| plan.kernels[place].units[unit.unit].jobs_per_second;
    let all: f64 = verdict
        .result
        .iter()
        .flat_map(|result| &result.units)
        .filter(|unit| unit.jobs > 0)
        .map(rate)
        .sum();
    let share = rate(unit) / all / unit.jobs as f64;
    let piece = plan
        .clone()
        .sized_for(place, &kernel.with_count(&batch.scalars, (count as f64 * share) as i64));
    piece.map_or(0, |piece| {
        unit.jobs * predict(&with_latency(piece, (latency as f64 * share) as u64), 1)
    })
}

//! Whether the units that share a memory channel each have room there for a job.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::plan::{Channel, Plan};
use olympus_ir::{Bytes, Diagnostic};
use olympus_unit::{Footprint, PAGE_BYTES};

/// Kernels may take turns, but the driver runs all units of one at once, and gives each an equal
/// share of what is free.
pub fn check(plan: &Plan) -> Result<(), Diagnostic> {
    let mut lasting = BTreeMap::<Channel, u64>::new();
    let mut users = BTreeMap::<(usize, Channel), Vec<Footprint>>::new();
    for (place, (kernel, planned)) in plan.kernels().enumerate() {
        for unit in &planned.units {
            let transfers = &planned.designs[unit.design].transfers;
            for channel in BTreeSet::from_iter(unit.channels.iter().copied()) {
                let own = Footprint::new(kernel, kernel.state_bytes(), transfers, |at| {
                    unit.channels[at] == channel
                });
                *lasting.entry(channel).or_default() += own.lasting_pages;
                users.entry((place, channel)).or_default().push(own);
            }
        }
    }
    for (&(kernel, channel), units) in &users {
        let jobs = || units.iter().map(Footprint::job_pages).filter(|&pages| pages > 0);
        let constants: u64 = units.iter().map(|unit| unit.constant_pages).sum();
        let pages =
            lasting[&channel] + constants + jobs().count() as u64 * jobs().max().unwrap_or(0);
        let (needed, memory) = (Bytes(PAGE_BYTES) * pages, &plan.board.memories[channel.memory]);
        if needed > memory.bytes_per_channel {
            let kernel = &plan.system.kernels[kernel];
            let message = format!(
                "the units that share {}[{}] need {needed} bytes to run `{}`, and it holds {}",
                memory.name, channel.index, kernel.name, memory.bytes_per_channel,
            );
            let span = kernel.pins.units.as_ref().map_or(&kernel.span, |pin| &pin.span);
            let label = format!("{} of its units have a job there at once", units.len());
            return Err(Diagnostic::error("job-too-large", message)
                .at(span, label)
                .help("ask for fewer `units`, make the jobs smaller, or choose a larger board"));
        }
    }
    Ok(())
}

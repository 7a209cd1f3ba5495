//! Buffer sets as address ranges of one RAM beside each core.
//!
//! The core has one port and the DMA the other, so no crossbar lies in the core's way, and a short
//! array fills its blocks better. The DMA's rows of all sets lie in turn.

use std::sync::Arc;

use olympus_ir::memory::{Access, BankPlan, MemoryArray, MemoryProblem, Technology};
use olympus_ir::system::{Array, CoreSpec, Role};
use olympus_ir::{Diagnostics, Resources};
use olympus_mnemosyne::{Options, allocate};

use crate::memories::{self, core_ports};

/// The sets of one core. Their number is some bits of an address.
const COUNTS: [u32; 2] = [2, 4];

/// The arrays of one core's sets that lie in ranges.
#[derive(Clone, Debug)]
pub struct Ranges {
    pub count: u32,
    pub plan: Arc<BankPlan>,
}

/// Whether one port of the core and one of the DMA are all that `array` has.
pub fn can_be_ranged(kernel: &CoreSpec, array: &Array) -> bool {
    let wanted = match array.role {
        Role::In => Access::Read,
        Role::Out if !array.is_zeroed() => Access::Write,
        _ => return false,
    };
    let is_plain = array.mapping.is_none() && !array.layout.is_partitioned() && !array.is_direct();
    let is_called = kernel.overlap.is_none() && !kernel.in_graph;
    is_called && is_plain && core_ports(array).map(|(_, port)| port.access).eq([wanted])
}

/// The elements that the DMA moves at once.
pub fn lanes(memory: &MemoryArray) -> u32 {
    memory.ports.iter().map(|port| port.lanes).max().unwrap_or(1)
}

/// One set's `memory` for `count` sets.
fn for_sets(mut memory: MemoryArray, count: u32) -> MemoryArray {
    memory.height = memory.height.next_multiple_of(lanes(&memory).into()) * u64::from(count);
    memory.concurrent = vec![(0..memory.ports.len()).collect()];
    memory.ports.iter_mut().for_each(|port| port.ends_holds = false);
    // The two ports are never in the same set.
    memory.guarantees.old_data = false;
    memory
}

pub fn blocks(plan: &BankPlan) -> Resources {
    Resources { lut: 0, ff: 0, ..plan.resources }
}

/// The ways to use ranges for a set whose plan `whole` takes blocks, if they take no more
/// blocks. Each comes with the plan for the rest of a set.
pub fn choices(
    kernel: &CoreSpec,
    whole: &BankPlan,
    technology: &Technology,
    options: &Options,
) -> Result<Vec<(Ranges, Arc<BankPlan>)>, Diagnostics> {
    let is_ranged = |memory: &MemoryArray| {
        kernel.arrays.iter().any(|own| own.name == memory.name && can_be_ranged(kernel, own))
    };
    let (ranged, rest) = memories::split(&whole.problem, is_ranged);
    if ranged.is_empty() || blocks(whole) == Resources::default() {
        return Ok(Vec::new());
    }
    let (rest, mut found) = (Arc::new(allocate(&rest, technology, options)?), Vec::new());
    for count in COUNTS {
        let arrays = ranged.iter().map(|own| for_sets(own.clone(), count)).collect();
        let plan = allocate(&MemoryProblem { arrays, ..Default::default() }, technology, options)?;
        if (blocks(&plan) + blocks(&rest) * count.into()).fits_in(&(blocks(whole) * count.into())) {
            found.push((Ranges { count, plan: Arc::new(plan) }, rest.clone()));
        }
    }
    Ok(found)
}

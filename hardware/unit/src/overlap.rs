//! The sizes and the cost of a unit whose calls overlap.
//!
//! A core cannot be made to wait, so a call starts only once its outputs have a place. The unit needs
//! as many buffer sets as calls are live or being stored, but input sets only until `ap_ready`.

use olympus_ip_library::figures::overlap::{call_ends, read_hold, result_queue, tally_guard};
use olympus_ip_library::figures::stream::{fifo, select};
use olympus_ip_library::figures::unit::{scheduler, walker};
use olympus_ir::system::{CoreSpec, Role};
use olympus_ir::{Bits, Cycles, Resources};

use crate::flow::Mover;
use crate::holder::Holder;
use crate::size::Size;

/// Calls of one core. Beyond these, the planner takes more cores.
const MOST_CALLS: u64 = 4096;
/// Buffer sets with memories, among all of which a storer has to choose.
const MOST_SETS: u32 = 64;
/// A set spends up to this many intervals on being cleared, stored and kept waiting by the bus.
const SPARE_SETS: u32 = 3;

/// The sizes with `cores` cores that are worth a try.
pub fn sizes(kernel: &CoreSpec, Cycles(interval): Cycles, cores: u32) -> Vec<Size> {
    let intervals = |cycles: Cycles| cycles.get().div_ceil(interval).min(MOST_CALLS) as u32;
    let live = intervals(kernel.core.latency + scheduler::ROUND);
    let buffer_sets: Vec<u32> = match &kernel.pins.buffer_sets {
        Some(pin) => vec![pin.value],
        None if Holder::Set.is_used(kernel) => {
            let most = (MOST_SETS / cores).min(live + SPARE_SETS);
            up_to(most.max(1)).map(|each| each * cores).collect()
        }
        // Room for a core that takes a little longer is free, unless it deepens the queues.
        None => {
            let needed = live + SPARE_SETS;
            vec![(needed + needed / 4).min(fifo::holding(needed.into()) as u32) * cores]
        }
    };
    // Loading may take an interval too.
    let most_inputs =
        intervals(Cycles(2 * interval - 1) + scheduler::LOAD_TO_START + scheduler::GAP);
    let fewest_inputs = if Holder::InputSet.is_used(kernel) { 1 } else { most_inputs };
    let mut sizes = Vec::new();
    for buffer_sets in buffer_sets.into_iter().filter(|&sets| sets >= cores) {
        let inputs = up_to(most_inputs).filter(|&each| each >= fewest_inputs);
        let inputs = inputs.map(|each| (each * cores).min(buffer_sets));
        sizes.extend(inputs.map(|input_sets| Size { cores, buffer_sets, input_sets }));
    }
    sizes.dedup();
    sizes
}

/// The last few counts up to `most`, and ever fewer of the smaller ones.
fn up_to(most: u32) -> impl Iterator<Item = u32> {
    (1..=most)
        .filter(move |&count| count + SPARE_SETS >= most || count >> count.trailing_zeros() <= 3)
}

/// The entries of each result queue.
pub fn queue_depth(size: Size) -> u64 {
    fifo::holding(size.calls().into())
}

/// What holds the read data and watches the streams of one core.
pub fn adapter_cost(kernel: &CoreSpec) -> Resources {
    let in_sets = Holder::Set.arrays(kernel).chain(Holder::InputSet.arrays(kernel));
    let holds = in_sets.map(|array| {
        let readers = array.ports.iter().filter(|port| port.read_data.is_some());
        read_hold::cost(Bits(array.element.width)) * readers.count() as u64
    });
    let watched = kernel.streams.iter().filter(|stream| stream.role == Role::In || !stream.counted);
    holds.chain(watched.map(|stream| tally_guard::cost(stream.height))).sum()
}

/// What follows the calls to their ends, and the queues with their storers.
pub fn ends_cost(movers: &[Mover<'_>], size: Size) -> Resources {
    let has_sets = movers.iter().any(|mover| mover.flow.holder == Holder::Set);
    let ends = call_ends::cost(size.calls(), if has_sets { size.reach(Holder::Set) } else { 1 });
    let queues = movers.iter().filter(|mover| mover.flow.holder == Holder::Queue).map(|mover| {
        let (buffer, row_bits) = (&mover.flow.buffer, Bits(mover.row_bits()));
        let bits = Bits(buffer.element.width) * buffer.elements as u32;
        result_queue::cost(bits, (mover.rows(), row_bits), queue_depth(size)) * size.cores.into()
            + walker::cost(size.cores)
            + Resources::logic(u64::from(row_bits) * select::luts(size.cores), size.cores.into())
    });
    ends * size.cores.into() + queues.sum()
}

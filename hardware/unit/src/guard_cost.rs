//! What the guards of one core take. RAM blocks are exact, and the rest is an estimate.

use olympus_ip_library::figures::guard::{below, bounds, fill_guard, first_breach, length_guard};
use olympus_ir::system::{Array, CoreSpec, MemoryPort};
use olympus_ir::{Bits, Resources};

pub fn of_core(kernel: &CoreSpec) -> Resources {
    let lengths = kernel
        .streams_of_fixed_length()
        .filter(|_| kernel.overlap.is_none())
        .map(|stream| length_guard::cost(stream.height));
    let pulses = first_breach::cost(kernel.guards().len() as u64);
    kernel.arrays.iter().map(of_array).chain(lengths).sum::<Resources>() + pulses
}

fn of_array(array: &Array) -> Resources {
    let bound = |port: &MemoryPort| below::cost(Bits(port.address.width));
    let bounds = array.ports.iter().filter(|port| array.can_overrun(port)).map(bound);
    let parts = array.ports.chunk_by(|a, b| a.part == b.part).filter(|_| array.must_be_filled());
    let fills = parts.map(|ports| {
        let writers = ports.iter().filter(|port| port.write.is_some()).count() as u64;
        fill_guard::cost(array.layout.height(ports[0].part), writers)
    });
    let pointers = bounds::COST * array.buses().len() as u64 * u64::from(!array.is_direct());
    let word = u64::from(array.element.width);
    let handovers = Resources::logic(2 + word / 3, 1 + word) * array.is_handed_over().into();
    bounds.chain(fills).sum::<Resources>() + pointers + handovers
}

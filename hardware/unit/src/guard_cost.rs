//! What the guards of one core take. RAM blocks are exact, and the rest is an estimate.

use olympus_ir::system::{Array, CoreSpec, MemoryPort};
use olympus_ir::{Resources, index_bits};

use super::cost::{counter, select_luts};

const BITS_IN_A_LUT: u64 = 64;
const BITS_IN_A_BLOCK: u64 = 16_384;
/// Beyond this, the bits of a `full` memory go into block RAM.
const MOST_MEMORY_LUTS: u64 = 128;

/// Each writer has a bank, which every writer reads.
fn memory_luts(height: u64, writers: u64) -> u64 {
    height.div_ceil(BITS_IN_A_LUT) * writers * writers
}

/// Where `olympus_fill_guard` keeps its bit for each word.
pub fn has_bits_in_block(height: u64, writers: u64) -> bool {
    memory_luts(height, writers) > MOST_MEMORY_LUTS
}

pub fn of_core(kernel: &CoreSpec) -> Resources {
    let lengths = kernel.streams_of_fixed_length().map(|stream| counter(stream.height));
    let lengths = lengths.map(|counter| counter + Resources::logic(8, 4));
    let pulses = Resources::logic(2, 1) * kernel.guards().len() as u64;
    kernel.arrays.iter().map(of_array).chain(lengths).sum::<Resources>() + pulses
}

fn of_array(array: &Array) -> Resources {
    let bound = |port: &MemoryPort| Resources::logic(port.address.width.div_ceil(5).into(), 0);
    let bounds = array.ports.iter().filter(|port| array.can_overrun(port)).map(bound);
    let parts = array.ports.chunk_by(|a, b| a.part == b.part).filter(|_| array.must_be_filled());
    let fills = parts.map(|ports| {
        let writers = ports.iter().filter(|port| port.write.is_some()).count() as u64;
        fill_guard(array.layout.height(ports[0].part), writers)
    });
    let pointers = Resources::logic(25, 0) * array.buses().len() as u64;
    let word = u64::from(array.element.width);
    let handovers = Resources::logic(2 + word / 3, 1 + word) * array.is_handed_over().into();
    bounds.chain(fills).sum::<Resources>() + pointers + handovers
}

fn fill_guard(height: u64, writers: u64) -> Resources {
    let bits = u64::from(index_bits(height));
    let memory = if has_bits_in_block(height, writers) {
        Resources { bram18: height.div_ceil(BITS_IN_A_BLOCK), ..Resources::default() }
    } else {
        let reads = select_luts(height.div_ceil(4 * BITS_IN_A_LUT) as u32) * writers * writers;
        Resources::logic(memory_luts(height, writers) + 2 * reads, 0)
    };
    memory + Resources::logic(10 + (1 + writers) * bits, 9 + (1 + writers) * bits + 3 * writers)
}

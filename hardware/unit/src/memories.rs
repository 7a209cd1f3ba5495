//! What a unit asks of the memory allocator.

use crate::holder::Holder;
use std::collections::BTreeMap;

use olympus_ir::board::Board;
use olympus_ir::memory::{
    Access, ArrayPort, BankPlan, CompatibilityGraph, Guarantees, MemoryArray, MemoryProblem,
};
use olympus_ir::system::{
    Array, Bus, BusProtocol, Core, CoreSpec, MemoryPort, ReadDuringWrite, Role, Space,
};
use olympus_ir::{Diagnostic, Resources};

use super::call_steps;
use super::parts::Walk;

/// The port through which the DMA loads or clears an array.
pub const LOAD_PORT: &str = "load";
pub const STORE_PORT: &str = "store";

/// The ports through which a bus reads and writes an array.
pub const READ_PORT: &str = "read";
pub const WRITE_PORT: &str = "write";

/// The port of one channel of Bambu's bus.
pub fn channel_port(channel: u32) -> String {
    format!("channel{channel}")
}

pub fn is_dma_port(port: &ArrayPort) -> bool {
    [LOAD_PORT, STORE_PORT].contains(&port.name.as_str())
}

/// Each memory of a core that can hold its state, with a port by which the core writes it.
pub fn holding_state<'a>(
    kernel: &CoreSpec,
    per_core: &'a BankPlan,
) -> Vec<(&'a MemoryArray, &'a ArrayPort)> {
    let own = per_core.problem.arrays.iter().filter(|_| kernel.stateful);
    let writes = |port: &&ArrayPort| port.access.writes() && !is_dma_port(port);
    own.filter_map(|memory| Some((memory, memory.ports.iter().find(writes)?))).collect()
}

/// Who owns the temporaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temporaries {
    /// One copy for each core, which pays when there are many more sets than cores.
    PerCore,
    /// One copy for each set, where they can overlay inputs and outputs.
    PerSet,
}

/// The ports of `array` that reach its memory, each with the name and access that it has there.
///
/// A constant keeps only the reading side of a port: a write to it is an error that `sim` reports.
pub fn core_ports(array: &Array) -> impl Iterator<Item = (&MemoryPort, ArrayPort)> {
    let of_parts = array.ports.chunk_by(|a, b| a.part == b.part);
    of_parts.flat_map(|ports| ports.iter().enumerate()).filter_map(|(number, pins)| {
        let access = match array.role {
            Role::Const => pins.access().reads().then_some(Access::Read)?,
            _ => pins.access(),
        };
        let by_bytes = access.writes() && pins.write.as_ref().is_some_and(|w| w.enable.width > 1);
        let port = ArrayPort::new(format!("p{number}"), access);
        let blanks = access.reads() && array.can_overrun(pins);
        let (mask_bits, holds_data) = (by_bytes.then_some(8), pins.reads.needs_hold());
        Some((pins, ArrayPort { mask_bits, holds_data, blanks, ..port }))
    })
}

/// One memory for each part of `array` that is no single value.
pub fn memory_arrays(core: &Core, array: &Array, lanes: u32) -> Vec<MemoryArray> {
    let guarantees = |old_data| Guarantees { old_data, last_write_wins: true, bounds: false };
    if let Some(mapping) = &array.mapping {
        let ports = bus_ports(core, array, &mapping.space);
        // A slave's memory is copied in before a call and out after it.
        let can_meet = matches!(mapping.space, Space::Pointer { .. }) && ports.len() > 1;
        let memory = MemoryArray::new(&array.name, array.mapped_words(), mapping.word_bits, ports);
        let memory = MemoryArray { guarantees: guarantees(can_meet), ..memory };
        return vec![with_dma_ports(memory, array, lanes)];
    }
    let mut parts: BTreeMap<usize, Vec<ArrayPort>> =
        array.ports.iter().map(|pins| (pins.part, Vec::new())).collect();
    for (pins, port) in core_ports(array) {
        parts.entry(pins.part).or_default().push(port);
    }
    if parts.is_empty() {
        return Vec::new();
    }
    let lanes = Walk::of(array, lanes).part_lanes;
    let old_data =
        array.ports.iter().any(|port| port.reads.during_write != ReadDuringWrite::Unused);
    let memory = |(part, ports)| {
        let (name, height) = (array.part_name(part), array.layout.height(part));
        let memory = MemoryArray::new(name, height, array.element.width, ports);
        with_dma_ports(MemoryArray { guarantees: guarantees(old_data), ..memory }, array, lanes)
    };
    parts.into_iter().map(memory).collect()
}

/// What the core's buses see of each array that is in external memory.
pub fn external(kernel: &CoreSpec) -> Vec<MemoryArray> {
    kernel.external_arrays().flat_map(|array| memory_arrays(&kernel.core, array, 1)).collect()
}

/// The ports by which buses reach an array that lies in `space`.
fn bus_ports(core: &Core, array: &Array, space: &Space) -> Vec<ArrayPort> {
    let is_writable = array.role != Role::Const;
    let (reads, writes) = match space {
        Space::Slave(_) => (call_steps::is_copied_in(array), array.role.is_stored()),
        Space::Pointer { buses, .. } => {
            let can = |access: fn(&Bus) -> bool| buses.iter().any(|&bus| access(&core.buses[bus]));
            (can(Bus::reads), can(Bus::writes) && is_writable)
        }
    };
    let is_pointer = matches!(space, Space::Pointer { .. });
    let port = |name: String, access: Access| ArrayPort {
        holds_data: !is_pointer,
        mask_bits: (is_pointer && access.writes()).then_some(8),
        ..ArrayPort::new(name, access)
    };
    if let Space::Pointer { buses, .. } = space
        && let BusProtocol::Bambu { channels } = core.buses[buses[0]].protocol
    {
        let access = if is_writable { Access::ReadWrite } else { Access::Read };
        return (0..channels).map(|channel| port(channel_port(channel), access)).collect();
    }
    let ports = [(reads, READ_PORT, Access::Read), (writes, WRITE_PORT, Access::Write)];
    ports
        .into_iter()
        .filter(|port| port.0)
        .map(|(_, name, access)| port(name.into(), access))
        .collect()
}

/// The DMA moves `lanes` elements at a time, which may be a fraction of the memory's word.
fn with_dma_ports(mut memory: MemoryArray, array: &Array, lanes: u32) -> MemoryArray {
    let row_bits = lanes * array.element.width;
    memory.span = Some(array.span.clone());
    let dma_ports = [
        (array.role.is_loaded() || array.is_zeroed(), LOAD_PORT, Access::Write),
        (array.role.is_stored(), STORE_PORT, Access::Read),
    ];
    for (_, name, access) in dma_ports.into_iter().filter(|&(needed, ..)| needed) {
        // The scheduler gives a set to one party at a time, so a DMA port is alone in its array.
        memory.concurrent.push(vec![memory.ports.len()]);
        memory.ports.push(ArrayPort {
            lanes: row_bits.div_ceil(memory.width),
            mask_bits: (row_bits < memory.width && access.writes()).then_some(8),
            holds_data: false,
            ends_holds: true,
            ..ArrayPort::new(name, access)
        });
    }
    memory
}

/// What `resources` hold if all of them serve as memory.
pub fn memory_bytes(resources: &Resources) -> u64 {
    resources.bram18 * 2304 + resources.uram * 36_864 + resources.lut * 8
}

/// Refuses at once the array of a pointer that is larger than all the RAM of any SLR. A core that
/// was written for external memory can easily have one.
pub fn check_pointers_fit(kernel: &CoreSpec, board: &Board) -> Result<(), Diagnostic> {
    let room = board.slrs.iter().map(memory_bytes).max().unwrap_or(0);
    let too_large = |array: &&Array| {
        !array.is_direct()
            && !kernel.is_external(array)
            && (array.mapping.is_some() || array.role.is_loaded())
            && array.height * u64::from(array.element.width) / 8 > room
    };
    let Some(array) = kernel.arrays.iter().find(too_large) else { return Ok(()) };
    let message = format!("`{}` does not fit on `{}`", array.name, board.name);
    Err(Diagnostic::error("does-not-fit", message)
        .at(&array.span, format!("{} bytes, and an SLR holds at most {room}", array.bytes()))
        .help(kernel.objection_to_direct(array).map_or(
            "split the work into smaller jobs".into(),
            |(why, help)| {
                format!("it cannot stay in the card's memory either, since {why}; {help}")
            },
        )))
}

/// `lanes` has an entry for each host buffer.
pub fn lanes_by_array(kernel: &CoreSpec, lanes: &[u32]) -> impl Fn(&Array) -> u32 {
    let buffers = kernel.host_buffers();
    move |array| {
        buffers.iter().position(|own| own.name == array.name).map_or(1, |index| lanes[index])
    }
}

/// The problems of a buffer set, a core and an input set, when host buffers move `lanes` at a time.
pub fn problems(kernel: &CoreSpec, lanes: &[u32], temporaries: Temporaries) -> [MemoryProblem; 3] {
    let lanes_of = lanes_by_array(kernel, lanes);
    let on_chip = (0..kernel.arrays.len()).filter(|&at| !kernel.is_external(&kernel.arrays[at]));
    let holder_of = |array: &Array| match (array.role, temporaries) {
        (Role::Temp, Temporaries::PerSet) => Holder::Set,
        _ => Holder::of(kernel, array),
    };
    [Holder::Set, Holder::Core, Holder::InputSet].map(|holder| {
        let members: Vec<usize> =
            on_chip.clone().filter(|&index| holder_of(&kernel.arrays[index]) == holder).collect();
        let memories_of = |&index: &usize| {
            let array = &kernel.arrays[index];
            let compartment =
                kernel.compartments.get(&array.name).copied().unwrap_or_default() as u8;
            memory_arrays(&kernel.core, array, lanes_of(array))
                .into_iter()
                .map(move |memory| (index, MemoryArray { compartment, ..memory }))
        };
        let (owners, arrays): (Vec<usize>, _) = members.iter().flat_map(memories_of).unzip();
        MemoryProblem { arrays, graph: graph_of_parts(&kernel.compatibility, &owners) }
    })
}

/// The memories of `problem` that are `taken`, and the problem of the others.
pub fn split(
    problem: &MemoryProblem,
    taken: impl Fn(&MemoryArray) -> bool,
) -> (Vec<MemoryArray>, MemoryProblem) {
    let (taken, kept): (Vec<usize>, Vec<usize>) =
        (0..problem.arrays.len()).partition(|&at| taken(&problem.arrays[at]));
    let [taken, arrays] =
        [&taken, &kept].map(|places| places.iter().map(|&at| problem.arrays[at].clone()).collect());
    (taken, MemoryProblem { arrays, graph: graph_of_parts(&problem.graph, &kept) })
}

/// The graph among memories that each hold a part of the array `owners[i]`, which are in order.
fn graph_of_parts(graph: &CompatibilityGraph, owners: &[usize]) -> CompatibilityGraph {
    let parts = |array| {
        owners.partition_point(|&owner| owner < array)..owners.partition_point(|&o| o <= array)
    };
    let edges = graph
        .edges()
        .flat_map(|(a, b, kind)| parts(a).flat_map(move |a| parts(b).map(move |b| (a, b, kind))));
    edges.collect()
}

//! The way from an operator to its arrays in external memory.
//!
//! Inside `<top>_core` such an array looks like a RAM that can stall. Its pins lead up through the
//! replica to the unit's top module, where an `olympus_external_state` puts them on the first master.

use olympus_ir::index_bits;
use olympus_ir::memory::{ArrayPort, MemoryArray, PortSignal};
use olympus_ir::registers::{ArgumentKind, STATUS_BYTES};
use olympus_ir::system::{CoreSpec, Graph};
use olympus_netlist::{Direction, Expr, Instance, Module, Parameter};

use super::Top;
use super::bus::{Channel, write_progress};
use super::control::Control;
use super::movers::Movers;
use super::storage::Nets;
use crate::memories;

struct Pin {
    /// As a port of `<top>_core` and of the replica.
    name: String,
    on_block: String,
    width: u32,
    direction: Direction,
}

pub(super) fn stall_name(memory: &MemoryArray, port: &ArrayPort) -> String {
    format!("{}_{}_stalled", memory.name, port.name)
}

fn pins(memory: &MemoryArray) -> Vec<Pin> {
    let mut pins = Vec::new();
    for port in &memory.ports {
        let mut add = |name, part, width, direction| {
            pins.push(Pin { name, on_block: format!("{}_{part}", port.name), width, direction });
        };
        for signal in port.signals() {
            let (part, direction) = match signal {
                PortSignal::Enable | PortSignal::WriteEnable => ("enable", Direction::Output),
                PortSignal::Address => ("row", Direction::Output),
                PortSignal::WriteData => ("word", Direction::Output),
                PortSignal::WriteMask => ("mask", Direction::Output),
                PortSignal::ReadData => ("word", Direction::Input),
                PortSignal::Blank => unreachable!("only a memory port has it"),
            };
            add(
                memory.signal_name(port, signal),
                part,
                memory.signal_width(port, signal),
                direction,
            );
        }
        add(stall_name(memory, port), "stalled", 1, Direction::Input);
    }
    pins
}

/// Gives `<top>_core`, or a replica, the pins of the kernel's external arrays.
pub(super) fn declare_ports(kernel: &CoreSpec, module: &mut Module) -> Nets {
    let mut nets = Nets::new();
    for memory in memories::external(kernel) {
        module.port_group(format!("{}, in external memory", memory.name));
        for Pin { name, width, direction, .. } in pins(&memory) {
            nets.insert(name.clone(), module.port(direction, name, width));
        }
    }
    nets
}

/// Connects `replica`, which is called `name`, to the nets that [`build`] has declared.
pub(super) fn connect_replica(kernel: &CoreSpec, name: &str, replica: Instance) -> Instance {
    memories::external(kernel).iter().flat_map(pins).fold(replica, |replica, pin| {
        replica.connect(&pin.name, &Expr::net(format!("{name}_{}", pin.name), pin.width))
    })
}

/// Builds a block for each external array of each replica.
pub(super) fn build(top: &mut Top<'_>, control: &Control, graph: &Graph, movers: &mut Movers) {
    let mut offset = u64::from(STATUS_BYTES);
    for node in &graph.nodes {
        let arrays = node.kernel.external_arrays().zip(memories::external(&node.kernel));
        for (array, memory) in arrays {
            top.module.section(format!("{}.{}, in external memory", node.kernel.name, array.name));
            // Where no buffer is read, nothing else takes this limit.
            top.module.leave_unused(control.limits.prefetch.clone());
            for number in 0..node.replicas {
                let replica = format!("{}{number}", node.kernel.name);
                place(top, control, movers, &replica, &memory, offset);
                offset += array.copy_bytes();
            }
        }
    }
}

fn place(
    top: &mut Top<'_>,
    control: &Control,
    movers: &mut Movers,
    replica: &str,
    memory: &MemoryArray,
    offset: u64,
) {
    let (master, name) = (&top.context.design.masters[0], format!("{replica}_{}", memory.name));
    let mut block = (top.block("olympus_external_state", format!("u_{name}"), &control.clear))
        .parameter("BUS_BITS", master.data_bits)
        .parameter("WIDTH", memory.width)
        .parameter("ROWS", memory.height)
        .parameter("ROW_BITS", index_bits(memory.height))
        .parameter_as("OFFSET", Parameter::Bits(Expr::literal(64, offset)))
        .connect("running", &control.running)
        .connect("base", control.argument(ArgumentKind::Status));
    for (pin, net) in write_progress(top, master) {
        block = block.connect(pin, &net);
    }
    for pin in pins(memory) {
        let net = top.module.wire(format!("{replica}_{}", pin.name), pin.width);
        block = block.connect(pin.on_block, &net);
    }
    let fetch = Channel::for_reading(&mut top.module, &format!("{name}_fetch"), 0, master);
    let store = Channel::for_writing(&mut top.module, &format!("{name}_store"), 0, master);
    top.module.instantiate(store.connect_as(fetch.connect_as(block, "fetch_"), "store_"));
    movers.reads.push(fetch);
    movers.writes.push(store);
}

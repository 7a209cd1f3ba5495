//! `<top>_set`: the memories and scalars of one job.

use std::collections::BTreeMap;

use olympus_ir::memory::PortSignal;
use olympus_ir::system::ScalarScope;
use olympus_netlist::{Direction, Expr, Module};

use super::Context;
use super::link::Link;
use super::storage::Storage;
use crate::flow::{self, Motion, Mover};
use crate::memories::{LOAD_PORT, STORE_PORT, travels_with_job};

/// A port through which a mover reaches `<top>_set` or `<top>_core`.
pub struct MoverPort {
    pub signal: PortSignal,
    /// The same as on the memory module behind it.
    pub name: String,
    pub width: u32,
}

pub fn mover_ports(mover: &Mover<'_>) -> [MoverPort; 3] {
    let (port, data) = match mover.flow.motion {
        Motion::Store => (STORE_PORT, PortSignal::ReadData),
        _ => (LOAD_PORT, PortSignal::WriteData),
    };
    let address_bits = olympus_ir::index_bits(mover.rows());
    [(PortSignal::Enable, 1), (PortSignal::Address, address_bits), (data, mover.row_bits())].map(
        |(signal, width)| {
            let name = format!("{}_{port}_{}", mover.flow.buffer.name, signal.suffix());
            MoverPort { signal, name, width }
        },
    )
}

/// Adds the ports of the movers that `belongs` picks, and returns them by name.
pub(super) fn declare_mover_ports(
    context: Context<'_>,
    module: &mut Module,
    belongs: impl Fn(Motion) -> bool,
) -> BTreeMap<String, Expr> {
    let movers = flow::movers(context.flows, &context.design.transfers, &context.design.masters);
    let mut nets = BTreeMap::new();
    for mover in movers.iter().filter(|mover| belongs(mover.flow.motion)) {
        let (name, lanes) = (&mover.flow.buffer.name, mover.transfer.lanes);
        module.port_group(format!("The DMA's side of {name}: rows of {lanes} element(s)"));
        for port in mover_ports(mover) {
            let is_output = port.signal == PortSignal::ReadData;
            let direction = if is_output { Direction::Output } else { Direction::Input };
            nets.insert(port.name.clone(), module.port(direction, port.name, port.width));
        }
    }
    nets
}

pub(super) fn module(context: Context<'_>, link: &Link) -> Module {
    let purpose = "One buffer set: all that belongs to one job. The scheduler gives it to the \
                   loaders,\nto one core and to the storers in turn, so their ports never clash.";
    let mut module = Module::new(context.module_name("set"), context.header(purpose));
    module.input("clk", 1);
    module.input("clear", 1);
    module.port_group("From and to the core that is running on this set");
    link.declare_ports(&mut module, Direction::Input);
    let mut nets = declare_mover_ports(context, &mut module, Motion::uses_set);
    nets.extend(link.spread(&mut module, Direction::Input));

    let mut storage = Storage::new(&mut module, &mut nets);
    for array in context.kernel.arrays.iter().filter(|array| travels_with_job(array)) {
        storage.hold(array);
    }
    for scalar in context.kernel.scalars_per(ScalarScope::Job) {
        storage.hold_value(&scalar.name, scalar.element.width);
    }
    storage.hold_memories(context.module_name("set_plm"), &context.design.memories.per_set);
    module
}

//! `<top>_set`: the memories and scalars of one job.

use crate::holder::Holder;
use std::collections::BTreeMap;

use olympus_ir::memory::PortSignal;
use olympus_ir::system::ScalarScope;
use olympus_netlist::{Direction, Expr, Module};

use super::Context;
use super::link::Link;
use super::storage::Storage;
use crate::flow::{self, Motion, Mover};
use crate::memories::{LOAD_PORT, STORE_PORT};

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

/// Adds the ports of the movers that end in `holder`, and returns them by name.
pub(super) fn declare_mover_ports(
    context: Context<'_>,
    module: &mut Module,
    holder: Holder,
) -> BTreeMap<String, Expr> {
    let movers = flow::movers(context.flows, &context.design.transfers, &context.design.masters);
    let mut nets = BTreeMap::new();
    let is_ranged = |mover: &Mover| context.design.memories.is_ranged(&mover.flow.buffer.name);
    for mover in movers.iter().filter(|mover| mover.flow.ends_in(holder) && !is_ranged(mover)) {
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
    let Link { holder, .. } = *link;
    let purpose = match (holder, context.kernel.overlap) {
        (Holder::InputSet, _) => "One input set: the inputs of one call, until `ap_ready`.",
        (_, Some(_)) => "One buffer set: the outputs of one call, until they are stored.",
        _ => {
            "One buffer set: all that belongs to one job. The scheduler gives it to the \
                   loaders,\nto one core and to the storers in turn, so their ports never clash."
        }
    };
    let (banks, part) = context.banks(holder);
    let mut module = Module::new(context.module_name(part), context.header(purpose));
    module.input("clk", 1);
    module.input("clear", 1);
    module.port_group("From and to the core that is running on this set");
    link.declare_ports(&mut module, Direction::Input);
    let mut nets = declare_mover_ports(context, &mut module, holder);
    nets.extend(link.spread(&mut module, Direction::Input));

    let mut storage = Storage::new(&mut module, &mut nets);
    for array in holder.arrays(context.kernel) {
        storage.hold(array);
    }
    for scalar in context
        .kernel
        .scalars_per(ScalarScope::Job)
        .filter(|_| holder == Holder::of_job_scalars(context.kernel))
    {
        storage.hold_value(&scalar.name, scalar.element.width);
    }
    storage.hold_memories(context.module_name(&format!("{part}_plm")), "u_memories", banks);
    module
}

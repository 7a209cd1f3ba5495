//! The arrays whose buffer sets are address ranges of a RAM in `<top>_core`.

use olympus_ir::memory::{MemoryArray, PortSignal};
use olympus_ir::system::CoreSpec;
use olympus_netlist::{Direction, Expr, Instance, Module};

use super::movers::Movers;
use super::set::mover_ports;
use super::storage::Nets;
use super::{Context, Top};
use crate::flow;
use crate::memories::{is_dma_port, memory_arrays};
use crate::ranges::lanes;

/// The input of `<top>_core` with a bit for each of its sets, which is high while it runs on that.
const USES: &str = "uses";

impl Context<'_> {
    pub(super) fn has_ranges(&self) -> bool {
        super::is_built(&self.design.memories.ranges)
    }

    fn sets_of_a_core(&self) -> u32 {
        self.design.buffer_sets / self.design.cores
    }

    /// The bits of a mover's `enable` for the sets of `core`.
    pub(super) fn enables_of(&self, enable: &Expr, core: u32) -> Expr {
        Expr::concat(
            (0..self.sets_of_a_core()).map(|turn| enable.bit(core + turn * self.design.cores)),
        )
    }
}

/// Each such array as the core sees it, which is in one set.
pub(super) fn in_one_set(context: Context<'_>, kernel: &CoreSpec) -> Vec<MemoryArray> {
    let ranged = kernel.arrays.iter().filter(|own| context.design.memories.is_ranged(&own.name));
    ranged.flat_map(|array| memory_arrays(&kernel.core, array, 1)).collect()
}

pub(super) fn declare_ports(context: Context<'_>, module: &mut Module, nets: &mut Nets) {
    if !context.has_ranges() {
        return;
    }
    let (design, sets) = (context.design, context.sets_of_a_core());
    module.port_group(
        "The sets whose arrays lie here: the one in use, and the DMA's side of each array",
    );
    module.input(USES, sets);
    let movers = flow::movers(context.flows, &design.transfers, &design.masters);
    let ranged = movers.iter().filter(|own| design.memories.is_ranged(&own.flow.buffer.name));
    for port in ranged.flat_map(mover_ports) {
        let (direction, width) = match port.signal {
            PortSignal::Enable => (Direction::Input, sets),
            PortSignal::ReadData => (Direction::Output, port.width),
            _ => (Direction::Input, port.width),
        };
        nets.insert(port.name.clone(), module.port(direction, port.name, width));
    }
}

/// Puts the number of a set into each address of `nets`.
pub(super) fn address_sets(context: Context<'_>, module: &mut Module, nets: &mut Nets) {
    let uses = Expr::net(USES, context.sets_of_a_core());
    for memory in &context.design.memories.ranges.problem.arrays {
        module.section(format!("The sets of {} take turns, row by row", memory.name));
        for port in &memory.ports {
            let [enable, address] =
                [PortSignal::Enable, PortSignal::Address].map(|own| memory.signal_name(port, own));
            let (asks, within) = (nets[&enable].clone(), nets[&address].clone());
            let (sets, asks) = match is_dma_port(port) {
                true => (asks.clone(), asks.any()),
                false => (uses.clone(), asks & uses.clone().any()),
            };
            let low = (lanes(memory) / port.lanes).ilog2();
            let width = memory.signal_width(port, PortSignal::Address);
            let high = width - low - sets.width().ilog2();
            module.leave_unused(within.clone());
            let within = within.resized(low + high + 1);
            let part = |from, bits| (bits > 0).then(|| within.slice(from, bits));
            let parts = [part(0, low), Some(number_of(&sets)), part(low, high)];
            let placed = Expr::concat(parts.into_iter().flatten());
            nets.insert(address.clone(), module.define(format!("{address}_in_set"), placed));
            nets.insert(enable.clone(), module.define(format!("{enable}_in_set"), asks));
        }
    }
}

/// The place of the bit that is high in `one_hot`.
fn number_of(one_hot: &Expr) -> Expr {
    Expr::concat((0..one_hot.width().ilog2()).map(|bit| {
        let places = (0..one_hot.width()).filter(|place| place >> bit & 1 == 1);
        places.fold(Expr::zeros(1), |any, place| any | one_hot.bit(place))
    }))
}

/// Connects the core that has this `number` and these `uses`.
pub(super) fn join(
    top: &Top<'_>,
    instance: Instance,
    movers: &Movers,
    (number, uses): (u32, &Expr),
) -> Instance {
    if !top.context.has_ranges() {
        return instance;
    }
    let mut instance = instance.connect(USES, uses);
    for (mover, side) in movers.with_sides(top.context) {
        let is_ranged = top.context.design.memories.is_ranged(&mover.flow.buffer.name);
        for port in mover_ports(&mover).into_iter().filter(|_| is_ranged) {
            let net = match port.signal {
                PortSignal::Enable => top.context.enables_of(&side.enable, number),
                _ => side.net(&port, number),
            };
            instance = instance.connect(port.name, &net);
        }
    }
    instance
}

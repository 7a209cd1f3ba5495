//! What `<top>_core` has only if its calls overlap.

use olympus_ip_library::figures::stream::fifo;
use olympus_ir::memory::PortSignal;
use olympus_ir::system::{Array, Breach, Mark, Role, Stream};
use olympus_netlist::{Expr, Instance};

use super::Context;
use super::core::Wiring;
use super::link::{result_field, write_field};
use super::set::mover_ports;
use super::streams::{flag, pin_net};
use crate::holder::Holder;
use crate::{flow, overlap};

impl Wiring {
    /// What a port reads, once it has had `fresh` a cycle after its `enable`.
    pub fn hold_read_data(&mut self, name: &str, enable: &Expr, fresh: &Expr) -> Expr {
        let held = self.module.wire(format!("{name}_held"), fresh.width());
        let block = Instance::new("olympus_read_hold", format!("u_{name}_hold"))
            .parameter("WIDTH", fresh.width())
            .connect("clk", &self.clock)
            .connect("enable", enable)
            .connect("fresh", fresh)
            .connect("held", &held);
        self.module.instantiate(block);
        held
    }

    /// A late access can hide behind the next call's start, but not after the last. The enable `pin`
    /// tells nothing if it is high even while the core is idle.
    pub fn watch_late_access(&mut self, array: &Array, pin: &str, enable: &Expr) {
        let restless = self.module.register(format!("{pin}_when_idle_q"), 1, None);
        self.module.update(&self.clock, Some(!self.call.busy.clone()), &restless, enable.clone());
        let is_late = enable.clone() & !self.call.start.clone() & !restless;
        self.report(&array.name, Breach::AfterReady, is_late);
    }

    /// Holds `stream` to its height in each call.
    pub fn watch_tally(&mut self, stream: &Stream) {
        let (pins, is_output) = (&stream.pins, stream.role == Role::Out);
        let has_element = pins.mark(Mark::Keep).map(|pin| pin_net(pin).any());
        let taken = has_element
            .into_iter()
            .fold(flag(&pins.valid) & flag(&pins.ready), |taken, has| taken & has);
        let wrong = self.module.wire(format!("{}_out_of_step", stream.name), 1);
        let block = Instance::new("olympus_tally_guard", format!("u_{}_guard", stream.name))
            .parameter("HEIGHT", stream.height)
            .parameter("OUTPUT", is_output)
            .connect("clk", &self.clock)
            .connect("rst", &Expr::net("clear", 1))
            // A core with a FIFO port offers nothing while it is refused.
            .connect("offered", &(flag(&pins.valid) | !flag(&pins.ready)))
            .connect("taken", &taken)
            .connect("busy", &self.call.busy)
            .connect("done", &(self.call.busy.clone() & self.call.done.clone()))
            .connect("wrong", &wrong);
        self.module.instantiate(block);
        let breach = if is_output { Breach::WrongLength } else { Breach::Unread };
        self.report_at_any_time(&stream.name, breach, wrong);
    }

    /// Puts a queue between each output of single values and its storer.
    pub(super) fn queue_results(&mut self, context: Context<'_>) {
        let Context { kernel, design, flows, .. } = context;
        let movers = flow::movers(flows, &design.transfers, &design.masters);
        let storers = movers.iter().filter(|mover| mover.flow.holder == Holder::Queue);
        let depth = overlap::queue_depth(context.size());
        for (array, storer) in Holder::Queue.arrays(kernel).zip(storers) {
            self.module.section(format!("The queue of {}", array.name));
            let mut parts: Vec<usize> = array.values.iter().map(|value| value.part).collect();
            parts.sort_by_key(|&part| array.layout.element(part, 0));
            let all = |field: fn(&str) -> String| {
                Expr::concat(
                    parts.iter().map(|&part| self.nets[&field(&array.part_name(part))].clone()),
                )
            };
            let mut block =
                Instance::new("olympus_result_queue", format!("u_{}_queue", array.name))
                    .parameter("WIDTH", array.element.width)
                    .parameter("HEIGHT", array.height)
                    .parameter("LANES", storer.transfer.lanes)
                    .parameter("DEPTH", depth)
                    .parameter("BLOCK", fifo::is_block(depth))
                    .connect("clk", &self.clock)
                    .connect("rst", &Expr::net("clear", 1))
                    .connect("writes", &all(write_field))
                    .connect("results", &all(result_field))
                    .connect("done", &(self.call.busy.clone() & self.call.done.clone()));
            for port in mover_ports(storer) {
                let pin = match port.signal {
                    PortSignal::Enable => "enable",
                    PortSignal::Address => "row",
                    _ => "data",
                };
                block = block.connect(pin, &self.nets[&port.name]);
            }
            self.module.instantiate(block);
        }
    }
}

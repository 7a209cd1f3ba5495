//! The sharing monitors of a core: one for each memory of each array that has an edge.

use std::collections::BTreeMap;

use olympus_ir::memory::{Access, ArrayPort, Compatibility, MemoryArray, PortSignal};
use olympus_ir::registers::SUSPECT_BITS;
use olympus_ir::system::{Array, CoreSpec, MemoryPort};
use olympus_netlist::{Expr, Instance};

use super::core::Wiring;
use crate::memories::core_ports;

/// What the core asks of one memory, its ports side by side.
struct Requests<'m> {
    memory: &'m MemoryArray,
    reads: Expr,
    writes: Expr,
    addresses: Expr,
}

impl Wiring {
    /// Adds the output `suspects`, as the status record has it.
    pub fn monitor(&mut self, kernel: &CoreSpec, memories: &BTreeMap<&str, &MemoryArray>) {
        let monitored = kernel.monitored();
        if monitored.is_empty() {
            return;
        }
        self.module.port_group("The arrays with an edge that may be false");
        let suspects = self.module.output("suspects", SUSPECT_BITS);
        self.module.section("Sharing monitors");
        let requests: BTreeMap<usize, Vec<Requests>> = (monitored.iter())
            .map(|&array| (array, self.requests(&kernel.arrays[array], memories)))
            .collect();
        let mut bits = vec![Vec::new(); SUSPECT_BITS as usize];
        for (number, (&place, parts)) in requests.iter().enumerate() {
            let array = &kernel.arrays[place];
            let any_across = |kind, signal: fn(&Requests) -> Expr| {
                let others = requests.iter().filter(|&(&other, _)| {
                    kernel.compatibility.between(place, other) == Some(kind)
                });
                any(others.flat_map(|(_, parts)| parts).map(signal).collect())
            };
            for Requests { memory, reads, writes, addresses } in parts {
                let suspect = self.module.wire(format!("{}_suspect", memory.name), 1);
                let instance =
                    Instance::new("olympus_sharing_monitor", format!("u_{}_monitor", memory.name))
                        .parameter("PORTS", reads.width())
                        .parameter("ADDR_BITS", addresses.width() / reads.width())
                        .parameter("HEIGHT", memory.height)
                        .parameter("FILLED", u32::from(array.role.is_loaded() || array.is_zeroed()))
                        .parameter("STORED", u32::from(array.role.is_stored()))
                        .connect("clk", &self.clock)
                        .connect("rst", &Expr::net("clear", 1))
                        .connect("busy", &self.call.busy)
                        .connect("done", &self.call.done)
                        .connect("reads", reads)
                        .connect("writes", writes)
                        .connect("addr", addresses)
                        .connect(
                            "overlay_writes",
                            &any_across(Compatibility::Words, |other| other.writes.clone()),
                        )
                        .connect(
                            "rival_reads",
                            &any_across(Compatibility::Ports, |other| other.reads.clone()),
                        )
                        .connect(
                            "rival_writes",
                            &any_across(Compatibility::Ports, |other| other.writes.clone()),
                        )
                        .connect("suspect", &suspect);
                self.module.instantiate(instance);
                bits[number % SUSPECT_BITS as usize].push(suspect);
            }
        }
        self.module.assign(&suspects, Expr::concat(bits.into_iter().map(any)));
    }

    fn requests<'m>(
        &mut self,
        array: &Array,
        memories: &BTreeMap<&str, &'m MemoryArray>,
    ) -> Vec<Requests<'m>> {
        let ports: Vec<_> = core_ports(array).collect();
        let of_part = |ports: &[(&MemoryPort, ArrayPort)]| {
            let memory = memories[array.part_name(ports[0].0.part).as_str()];
            let (mut reads, mut writes, mut addresses) = (Vec::new(), Vec::new(), Vec::new());
            for (_, port) in ports {
                let sides = self.sides(memory, port);
                let is_write = match port.access {
                    Access::Read => Expr::zeros(1),
                    Access::Write => Expr::ones(1),
                    Access::ReadWrite => sides[&PortSignal::WriteEnable].clone(),
                };
                reads.push(sides[&PortSignal::Enable].clone() & !is_write.clone());
                writes.push(sides[&PortSignal::Enable].clone() & is_write);
                addresses.push(sides[&PortSignal::Address].clone());
            }
            let mut define = |what, all| {
                self.module.define(format!("{}_{what}", memory.name), Expr::concat(all))
            };
            let (reads, writes) = (define("seen_reads", reads), define("seen_writes", writes));
            Requests { memory, reads, writes, addresses: Expr::concat(addresses) }
        };
        ports.chunk_by(|a, b| a.0.part == b.0.part).map(of_part).collect()
    }
}

fn any(signals: Vec<Expr>) -> Expr {
    if signals.is_empty() { Expr::zeros(1) } else { Expr::concat(signals).any() }
}

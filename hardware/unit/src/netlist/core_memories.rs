//! The `ap_memory` and `bram` ports of a core.

use crate::holder::Holder;
use olympus_ir::system::CoreSpec;
use std::collections::BTreeMap;

use olympus_ir::memory::{Access, ArrayPort, MemoryArray, PortSignal};
use olympus_ir::system::{Array, Breach, MemoryPort, Role};
use olympus_netlist::Expr;

use super::core::{Memories, Wiring};
use crate::memories::core_ports;

impl Wiring {
    pub fn connect_memories(&mut self, kernel: &CoreSpec, array: &Array, memories: &Memories) {
        if array.ports.is_empty() || array.is_paged() {
            return;
        }
        self.module.section(format!("{}: {} x {}", array.name, array.height, array.element.width));
        let is_constant = array.role == Role::Const;
        for (pins, port) in core_ports(array) {
            self.connect_port(
                kernel,
                array,
                memories[array.part_name(pins.part).as_str()],
                pins,
                &port,
            );
        }
        for pins in array.ports.iter().filter(|pins| is_constant && pins.read_data.is_none()) {
            let enable = self.tap(&pins.enable, 1);
            self.refuse_writes(array, pins, &enable);
            self.ignore(&pins.address.name, pins.address.width);
        }
    }

    fn refuse_writes(&mut self, constant: &Array, pins: &MemoryPort, enable: &Expr) {
        let Some(write) = &pins.write else { return };
        let lanes = self.tap(&write.enable.name, write.enable.width);
        self.ignore(&write.data, constant.element.width);
        self.report(&constant.name, Breach::ConstantWritten, enable.clone() & lanes.any());
    }

    /// The memory's side of each signal of `port`.
    pub fn sides(&mut self, memory: &MemoryArray, port: &ArrayPort) -> BTreeMap<PortSignal, Expr> {
        let side = |signal| {
            (signal, self.net(memory.signal_name(port, signal), memory.signal_width(port, signal)))
        };
        port.signals().into_iter().map(side).collect()
    }

    pub fn sides_by_name(
        &mut self,
        memory: &MemoryArray,
        name: &str,
    ) -> BTreeMap<PortSignal, Expr> {
        let port = memory.ports.iter().find(|port| port.name == name);
        self.sides(memory, port.expect("the memory was planned with this port"))
    }

    fn connect_port(
        &mut self,
        kernel: &CoreSpec,
        array: &Array,
        memory: &MemoryArray,
        pins: &MemoryPort,
        port: &ArrayPort,
    ) {
        let sides = self.sides(memory, port);
        let asks = self.tap(&pins.enable, 1);
        if kernel.watches_late_access(array) {
            self.watch_late_access(array, &pins.enable, &asks);
        }
        let mut enable = asks.clone();
        if array.role == Role::Const {
            self.refuse_writes(array, pins, &enable);
            // An idle core must keep off its constants while they are being loaded.
            enable = enable & self.call.busy.clone();
        }
        let is_within = self.connect_address(array, pins, &sides[&PortSignal::Address]);
        if let Some((blank, is_within)) = sides.get(&PortSignal::Blank).zip(is_within.clone()) {
            self.module.assign(blank, enable.clone() & !is_within);
        }
        if let Some(read_data) = &pins.read_data {
            let mut word = sides[&PortSignal::ReadData].clone();
            if kernel.overlap.is_some() && Holder::of(kernel, array) != Holder::Core {
                word = self.hold_read_data(read_data, &asks, &word);
            }
            let word = self.by_read_rules(array, memory, (pins, port), &asks, word);
            self.connect(read_data, &word);
        }
        if let Some(write) = pins.write.as_ref().filter(|_| port.access.writes()) {
            self.connect(&write.data, &sides[&PortSignal::WriteData]);
            let lanes = self.tap(&write.enable.name, write.enable.width);
            if let Some(mask) = sides.get(&PortSignal::WriteMask) {
                self.module.assign(mask, lanes.clone());
            }
            if let Some(is_within) = &is_within {
                let strays = enable.clone() & lanes.clone().any() & !is_within.clone();
                self.report(&array.name, Breach::WriteBeyond, strays);
            }
            match port.access {
                Access::Write => enable = enable & lanes.any(),
                _ => self.module.assign(&sides[&PortSignal::WriteEnable], lanes.any()),
            }
        }
        let enable = is_within.into_iter().fold(enable, |enable, is_within| enable & is_within);
        self.module.assign(&sides[&PortSignal::Enable], enable);
    }

    /// Returns whether the address lies in the array, unless every one does.
    fn connect_address(&mut self, array: &Array, pins: &MemoryPort, row: &Expr) -> Option<Expr> {
        let (pin, shift) = (&pins.address, pins.address_shift);
        let word = if pin.width == row.width() {
            self.connect(&pin.name, row);
            row.clone()
        } else {
            let whole = self.tap(&pin.name, pin.width);
            self.module.assign(row, whole.slice(shift, row.width()));
            self.module.leave_unused(whole.clone());
            whole.slice(shift, pin.width - shift)
        };
        array.can_overrun(pins).then(|| self.is_within(array, pins, &word))
    }
}

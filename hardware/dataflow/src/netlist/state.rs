//! The writes of registers and memories.

use olympus_ip_library::figures::dataflow::state_table;
use olympus_netlist::{Expr, Instance, Parameter};

use super::{Builder, CLOCK};
use crate::node::{Net, bits_of, mask};
use crate::stage::{Memory, State};

impl Builder<'_> {
    pub(super) fn writes(&mut self) {
        let flow = &self.stage.flow;
        let mut reads = std::collections::BTreeMap::<usize, Vec<Net>>::new();
        for net in flow.nets().filter(|&net| self.signals.contains_key(&(net, self.step_of(net)))) {
            if let Some(state) = flow.op(net).state() {
                reads.entry(state).or_default().push(net);
            }
        }
        for (number, reads) in reads {
            let state = &self.stage.states[&number];
            self.module.section(format!(
                "{}, as line {} changes it",
                state.name,
                state.span.line()
            ));
            match state.memory {
                Some(memory) => self.memory(state, memory, &reads),
                None => self.variable(state.writes[0], reads[0]),
            }
            self.clock_registers();
        }
    }

    /// Whether the step of `write` has an item for which it happens.
    fn happens(&mut self, write: Net) -> Expr {
        let step = self.step_of(write);
        self.control.item(step) & self.signal(self.stage.flow.operands(write)[0], step)
    }

    fn variable(&mut self, write: Net, read: Net) {
        let (register, step) = (self.signal(read, self.step_of(read)), self.step_of(write));
        let enable = self.control.advance(step + 1) & self.happens(write);
        let value = self.sized(self.stage.flow.operands(write)[1], step, register.width());
        self.module.update(&Expr::net(CLOCK, 1), Some(enable), &register, value);
    }

    /// A copy for each read. The writes lie in different steps, and never happen in the same cycle.
    fn memory(&mut self, state: &State, Memory { depth, initial, .. }: Memory, reads: &[Net]) {
        let flow = &self.stage.flow;
        let (width, address_bits) = (flow.width(reads[0]), bits_of((depth - 1).into()));
        let each = state.writes.iter().map(|&write| {
            let (operands, step) = (flow.operands(write), self.step_of(write));
            let address = self.sized(operands[1], step, address_bits);
            [self.happens(write), address, self.sized(operands[2], step, width)]
        });
        let merged = each.reduce(|[happened, address, value], [happens, other, new]| {
            let choose = |own, before| happens.clone().select(own, before);
            [happened | happens.clone(), choose(other, address), choose(new, value)]
        });
        let nothing = [1, address_bits, width].map(Expr::zeros);
        let pins =
            ["write", "write_address", "write_data"].into_iter().zip(merged.unwrap_or(nothing));
        let pins: Vec<_> = pins
            .map(|(pin, value)| (pin, self.module.define(format!("{}_{pin}", state.name), value)))
            .collect();
        for &read in reads {
            let step = self.step_of(read);
            let table = Instance::new("olympus_state_table", format!("u_{}", state.name))
                .parameter("WIDTH", width)
                .parameter("DEPTH", depth)
                .parameter("BLOCK", state_table::is_block(width, depth))
                .parameter_as(
                    "INITIAL",
                    Parameter::Bits(Expr::literal(width, initial & mask(width))),
                )
                .connect("clk", &Expr::net(CLOCK, 1))
                .connect("advance", &self.control.advance(step))
                .connect("read_address", &self.address(read, depth))
                .connect("read_data", &self.signal(read, step))
                .connect("wiping", &self.control.wiping)
                .connect("wipe_address", &self.control.wipe_address.slice(0, address_bits));
            self.module
                .instantiate(pins.iter().fold(table, |it, (pin, net)| it.connect(*pin, net)));
        }
    }
}

//! The Verilog of each operation.

use olympus_netlist::{Expr, Sign};

use super::{Builder, table_pin};
use crate::node::{Net, Op, bits_of};
use crate::schedule::latency;

impl Builder<'_> {
    /// `net` in its own step.
    pub(super) fn operation(&mut self, net: Net) -> Expr {
        let (flow, step) = (&self.stage.flow, self.step_of(net));
        let (width, (name, is_nameless)) = (flow.width(net), self.names[net.place()].clone());
        match flow.op(net) {
            Op::Input { port, low } => {
                self.register(format!("{name}_s0"), 0, self.sources[&port].slice(low, width))
            }
            Op::Scalar { setting, low } => self.scalars[&setting].slice(low, width),
            Op::Word { setting, index, low } => {
                let table = &self.stage.settings[&setting];
                Expr::net(table_pin(table, "word", index), table.element.width).slice(low, width)
            }
            Op::Lookup { setting, low } => self.lookup(net, setting).slice(low, width),
            Op::Rom(rom) => self.rom(net, rom),
            Op::Active(phase) => self.control.phase(phase),
            Op::Index(_) => self.control.index.resized(width),
            Op::Register(_) => self.module.register(format!("{name}_q"), width, None),
            Op::Load { .. } => self.module.wire(name, width),
            _ => {
                let value = self.arithmetic(net, step);
                let value = self.bits(net, value, 0, width);
                let is_plain = value.can_be_sliced() && flow.node(net).name.is_none();
                if is_nameless || is_plain { value } else { self.module.define(name, value) }
            }
        }
    }

    /// It may be wider or narrower than `net`.
    fn arithmetic(&mut self, net: Net, step: u32) -> Expr {
        let flow = &self.stage.flow;
        let (op, operands, width) = (flow.op(net), flow.operands(net), flow.width(net));
        let widths: Vec<u32> = operands.iter().map(|&own| flow.width(own)).collect();
        let widest = widths.iter().copied().max().unwrap_or(width);
        let sizes = match op {
            Op::Place(low) => vec![width - low],
            Op::Not | Op::And | Op::Or | Op::Xor | Op::Add | Op::Subtract => vec![width; 2],
            Op::Select => vec![1, width, width],
            Op::Equal | Op::Less => vec![widest; 2],
            Op::SignExtend(bits) | Op::SignedLess(bits) => vec![bits; 2],
            Op::SignedProduct(left, right) => vec![left, right],
            Op::ShiftLeft => vec![width, widths[1]],
            Op::SignedShiftRight(bits) => vec![bits, widths[1]],
            _ => widths,
        };
        let sized = operands.iter().zip(sizes).map(|(&own, size)| self.sized(own, step, size));
        let values: Vec<Expr> = sized.collect();
        let (a, b) = (values[0].clone(), values[values.len() - 1].clone());
        match op {
            Op::Bounded(_) => a,
            Op::Slice(low) => self.bits(operands[0], a, low, width),
            Op::Place(low) => Expr::concat([Expr::zeros(low), a]),
            Op::SignExtend(_) => self.named(operands[0], a).extended(width, Sign::Signed),
            Op::Not => !a,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Add => a.plus(b),
            Op::Subtract => a.minus(b),
            Op::Product | Op::SignedProduct(..) => {
                let sign = if op == Op::Product { Sign::Unsigned } else { Sign::Signed };
                let name = format!("{}_whole", self.names[net.place()].0);
                self.module.multiply(name, [a, b], sign)
            }
            Op::Equal => a.equals(b),
            Op::Less => a.less_than(b),
            Op::SignedLess(_) => a.signed_less_than(b),
            Op::ShiftLeft => a.shifted_left(b),
            Op::ShiftRight => a.shifted_right(b, Sign::Unsigned),
            Op::SignedShiftRight(_) => a.shifted_right(b, Sign::Signed),
            Op::Select => a.select(values[1].clone(), b),
            _ => unreachable!("{op:?} is gone before a stage is scheduled"),
        }
    }

    /// The address of the read `net`, as early as its RAM needs it.
    pub(super) fn address(&mut self, net: Net, depth: u64) -> Expr {
        let step = self.step_of(net) - latency(self.stage, net).map_or(0, |time| time.step);
        self.sized(self.stage.flow.operands(net)[0], step, bits_of((depth - 1).into()))
    }

    fn lookup(&mut self, net: Net, setting: usize) -> Expr {
        let (table, address) = (&self.stage.settings[&setting], self.stage.flow.operands(net)[0]);
        let ports = &self.tables[&setting].ports;
        let port = ports.iter().position(|own| own.0 == address).expect("each address has a port");
        let pin = |word, width| Expr::net(table_pin(table, word, port as u64), width);
        if ports[port].1 == net {
            let address = self.address(net, table.height.unwrap_or(1));
            self.module.assign(&pin("address", address.width()), address);
            self.module.assign(&pin("ce", 1), self.control.advance(self.step_of(net)));
        }
        pin("q", table.element.width)
    }

    fn rom(&mut self, net: Net, rom: usize) -> Expr {
        let (words, width) = (&self.stage.roms[&rom], self.stage.flow.width(net));
        let (name, depth) = (self.names[net.place()].0.clone(), words.len().next_power_of_two());
        let contents =
            (0..depth).map(|at| words.get(at).map_or(0, |word| word & crate::mask(width)));
        let memory = self.module.memory(
            format!("{name}_rom"),
            width,
            depth as u64,
            contents.map(Into::into),
        );
        let word = memory.word(self.address(net, depth as u64));
        match latency(self.stage, net) {
            Some(_) => self.register(name, self.step_of(net), word),
            None => self.module.define(name, word),
        }
    }
}

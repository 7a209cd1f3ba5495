//! A scheduled stage as a Verilog module.
//!
//! ```text
//! inputs -> sequencer -> step 0 -> step 1 -> ... -> last step -> a serialiser for each output
//! ```
//!
//! All steps advance together, whenever every output has room.

mod control;
mod names;
mod operations;
mod ports;
mod state;

use std::collections::BTreeMap;

use olympus_netlist::{Expr, Instance, Module};
use rustc_hash::FxHashMap;

use self::control::Control;
pub(crate) use self::names::live;
pub(crate) use self::ports::{CLOCK, RESET, Table, table_pin, tables};
use crate::node::{Net, Op};
use crate::schedule::Schedule;
use crate::stage::Stage;

struct Builder<'a> {
    stage: &'a Stage,
    schedule: &'a Schedule,
    module: Module,
    control: Control,
    /// For each net, its name, and whether it is written out where it is used.
    names: Vec<(String, bool)>,
    /// Whether each net keeps its value for a whole run.
    is_steady: Vec<bool>,
    /// Each net in each step in which it has been needed so far.
    signals: FxHashMap<(Net, u32), Expr>,
    /// What an item takes from each input, and each scalar.
    sources: BTreeMap<usize, Expr>,
    scalars: BTreeMap<usize, Expr>,
    tables: BTreeMap<usize, Table>,
    /// Registers that are still to be driven, each with its step and its value.
    updates: Vec<(u32, Expr, Expr)>,
}

/// With `has_blanks`, an element that gives no result gives a transfer with TKEEP low.
pub(crate) fn module(
    mut module: Module,
    stage: &Stage,
    schedule: &Schedule,
    has_blanks: bool,
) -> Module {
    let (flow, tables) = (&stage.flow, tables(stage));
    let scalars = ports::declare(&mut module, stage, &tables, has_blanks);
    let (control, sources) = Control::build(&mut module, stage, schedule);
    let mut is_steady: Vec<bool> = Vec::new();
    for net in flow.nets() {
        let is_set = matches!(flow.op(net), Op::Scalar { .. } | Op::Word { .. });
        let is_pure = flow.op(net).evaluate([0; 3]).is_some();
        is_steady.push(
            is_set || (is_pure && flow.operands(net).iter().all(|own| is_steady[own.place()])),
        );
    }
    let (names, signals) = (names::of(stage), FxHashMap::default());
    let mut builder = Builder {
        stage,
        schedule,
        module,
        control,
        names,
        is_steady,
        signals,
        sources,
        scalars,
        tables,
        updates: Vec::new(),
    };
    builder.steps();
    builder.interlock();
    builder.outputs(has_blanks);
    builder.clock_registers();
    builder.module
}

fn block(kind: &str, name: &str, reset: &Expr) -> Instance {
    let instance = Instance::new(format!("olympus_{kind}"), format!("u_{name}"));
    instance.connect("clk", &Expr::net(CLOCK, 1)).connect("rst", reset)
}

impl Builder<'_> {
    fn step_of(&self, net: Net) -> u32 {
        self.schedule.times[net.place()].step
    }

    fn steps(&mut self) {
        let flow = &self.stage.flow;
        let mut steps = vec![Vec::new(); self.schedule.last as usize + 1];
        for net in flow.nets() {
            if let Some(step) = steps.get_mut(self.step_of(net) as usize) {
                step.push(net);
            }
        }
        let live = names::live(self.stage);
        for (nets, step) in steps.iter().zip(0..) {
            self.module.section(format!("Step {step}"));
            self.control.enter(&mut self.module, step);
            let nets = nets.iter().copied().filter(|net| live[net.place()]);
            for net in nets.clone() {
                if !flow.op(net).is_write() {
                    flow.operands(net).iter().for_each(|&own| self.carry(own, net));
                }
            }
            nets.filter(|&net| !flow.op(net).is_write())
                .for_each(|net| drop(self.signal(net, step)));
            self.clock_registers();
        }
        self.writes();
    }

    /// Declares the registers that bring `operand` to `user`, so that they head the step.
    fn carry(&mut self, operand: Net, user: Net) {
        let step = self.step_of(user);
        if self.step_of(operand) < step && crate::schedule::latency(self.stage, user).is_none() {
            self.signal(operand, step);
        }
    }

    /// `net` as it is in `step`.
    fn signal(&mut self, net: Net, step: u32) -> Expr {
        let (flow, own) = (&self.stage.flow, self.step_of(net));
        let step = match flow.op(net) {
            Op::Constant(value) => return Expr::literal(flow.width(net), value),
            _ if self.is_steady[net.place()] => {
                step.min(self.schedule.times[net.place()].step_in_register())
            }
            _ => step,
        };
        if let Some(signal) = self.signals.get(&(net, step)) {
            return signal.clone();
        }
        let signal = if step == own {
            self.operation(net)
        } else {
            let before = self.signal(net, step - 1);
            self.register(format!("{}_s{step}", self.names[net.place()].0), step, before)
        };
        self.signals.insert((net, step), signal.clone());
        signal
    }

    /// A register at the head of `step`.
    fn register(&mut self, name: String, step: u32, value: Expr) -> Expr {
        let register = self.module.register(name, value.width(), None);
        self.updates.push((step, register.clone(), value));
        register
    }

    /// Drives the registers that have been declared, all in one paragraph.
    fn clock_registers(&mut self) {
        for (step, register, value) in std::mem::take(&mut self.updates) {
            self.module.update(
                &Expr::net(CLOCK, 1),
                Some(self.control.advance(step)),
                &register,
                value,
            );
        }
    }

    /// Some bits of `value`, which is the signal of `net`. Verilog selects bits only of a name.
    fn bits(&mut self, net: Net, value: Expr, low: u32, width: u32) -> Expr {
        let kept = width.min(value.width() - low);
        if kept == value.width() {
            return value.resized(width);
        }
        let named = self.named(net, value);
        self.module.leave_unused(named.clone());
        named.slice(low, kept).resized(width)
    }

    fn named(&mut self, net: Net, value: Expr) -> Expr {
        if value.can_be_sliced() {
            value
        } else {
            self.module.define(&self.names[net.place()].0, value)
        }
    }

    /// `net` in `step`, in exactly `width` bits.
    fn sized(&mut self, net: Net, step: u32, width: u32) -> Expr {
        if let Some(value) = self.stage.flow.value(net) {
            return Expr::literal(width, value & crate::mask(width));
        }
        let signal = self.signal(net, step);
        self.bits(net, signal, 0, width)
    }
}

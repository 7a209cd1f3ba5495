//! The scalars of a core, and the parts of arrays that it treats as scalars.

use olympus_ir::system::{Breach, CoreSpec, Role, ValuePort};
use olympus_netlist::Expr;

use super::core::Wiring;
use super::link::{result_field, scalar_field, value_field, write_field};

impl Wiring {
    pub fn connect_values(&mut self, kernel: &CoreSpec) {
        for scalar in &kernel.scalars {
            self.give(&scalar.port, &self.nets[&scalar_field(scalar)].clone());
        }
        for array in &kernel.arrays {
            for value in &array.values {
                let (name, width) = (array.part_name(value.part), array.element.width);
                if let Some(input) = &value.input {
                    let net = self.net(value_field(&name), width);
                    self.give(input, &net);
                }
                let Some(output) = &value.output else { continue };
                let (valid, data) = self.take(output);
                if array.role == Role::Const {
                    if output.has_valid() {
                        self.report(&array.name, Breach::ConstantWritten, valid.clone());
                    }
                    self.module.leave_unused(Expr::concat([valid, data]));
                    continue;
                }
                if array.is_handed_over() {
                    self.watch_handovers(&array.name, &valid, &data);
                }
                for (field, value) in [(write_field(&name), valid), (result_field(&name), data)] {
                    let net = self.net(field, value.width());
                    self.module.assign(&net, value);
                }
            }
        }
    }

    /// Only one word of a job is kept, so another must not go unnoticed.
    fn watch_handovers(&mut self, name: &str, valid: &Expr, data: &Expr) {
        let has_given = self.module.register(format!("{name}_has_given_q"), 1, None);
        let given = self.module.register(format!("{name}_given_q"), data.width(), None);
        let goes_on = self.call.busy.clone() & !self.call.done.clone();
        self.module.update(
            &self.clock,
            None,
            &has_given,
            goes_on & (has_given.clone() | valid.clone()),
        );
        self.module.update(&self.clock, Some(valid.clone()), &given, data.clone());
        self.report(
            name,
            Breach::SeveralWords,
            has_given & valid.clone() & !given.equals(data.clone()),
        );
    }

    /// Hands the core `value`, which holds for as long as the job has its inputs.
    pub fn give(&mut self, port: &ValuePort, value: &Expr) {
        let port = match port {
            ValuePort::Pins(pins) => pins,
            ValuePort::Register(register) => return self.give_register(register, value),
        };
        self.connect(&port.data.name, value);
        match (&port.valid, &port.acknowledge) {
            (None, None) => {}
            (None, Some(acknowledge)) => self.ignore(acknowledge, 1),
            (Some(valid), None) => self.connect(valid, &self.intake.busy.clone()),
            (Some(valid), Some(acknowledge)) => {
                let offer = (self.block("olympus_offer", format!("u_offer_{}", port.data.name)))
                    .connect("busy", &self.intake.busy)
                    .connect("done", &self.intake.done);
                let offer = (offer.connect("valid", &self.tap(valid, 1)))
                    .connect("acknowledge", &self.tap(acknowledge, 1));
                self.module.instantiate(offer);
            }
        }
    }

    /// When the core gives a value, and what that is.
    fn take(&mut self, port: &ValuePort) -> (Expr, Expr) {
        let port = match port {
            ValuePort::Pins(pins) => pins,
            ValuePort::Register(register) => return self.take_register(register),
        };
        if let Some(acknowledge) = &port.acknowledge {
            self.connect(acknowledge, &Expr::ones(1));
        }
        let valid = port.valid.as_ref().map(|valid| self.tap(valid, 1));
        // A value may stay valid after `done`, while a reset changes it.
        let valid = valid.map(|valid| valid & self.call.busy.clone());
        (valid.unwrap_or(self.finishes.clone()), self.tap(&port.data.name, port.data.width))
    }
}

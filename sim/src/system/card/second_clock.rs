//! The slower clock of a top module. It rises with so many of the bus's edges as its rate allows.

use olympus_ir::plan::{Plan, SECOND_CLOCK};
use verilator_sys::{Instance, Model, Port};

#[derive(Debug)]
pub struct SecondClock {
    pin: Port,
    /// The share of its period that a cycle of the bus takes, and the share that has passed.
    step: f64,
    phase: f64,
}

impl SecondClock {
    pub fn of(plan: &Plan, model: &Model) -> Option<Self> {
        let step = plan.second_clock.as_ref()?.mhz / plan.clock_mhz;
        Some(Self { pin: model.port(SECOND_CLOCK).ok()?, step, phase: 0.0 })
    }

    /// Goes with an edge of the bus's clock.
    #[inline]
    pub fn follow(&mut self, top: &mut Instance, rises: bool) {
        if rises {
            self.phase = self.phase.fract() + self.step;
        }
        top.set_bit(self.pin, rises && self.phase >= 1.0);
    }
}

//! Clock, reset and the handshake that starts a core.

use olympus_ir::system::{self, Core};
use verilator_sys::{Error, Instance, Model, Port};

const RESET_CYCLES: u32 = 8;
/// Vitis HLS can put up to three registers in a core's reset.
const SETTLE_CYCLES: u32 = 4;

#[derive(Clone, Debug)]
pub struct Control {
    clock: Option<Port>,
    /// With the level at which it is active.
    reset: Option<(Port, bool)>,
    clock_enable: Option<Port>,
    start: Option<Port>,
    /// Without it, start is a pulse.
    ready: Option<Port>,
    done: Option<Port>,
    resume: Option<Port>,
    /// Start stays high through the cycle of ready: a pulse can be missed, and more starts again.
    starting: bool,
    /// Done has been seen, and `ap_continue` answers it in the next cycle.
    resuming: bool,
    /// The processor has read that the core is done.
    finishing: bool,
    /// Calls overlap, so `ap_continue` is always high, and done does not end a start.
    pub overlaps: bool,
}

impl Control {
    pub fn connect(core: &Core, model: &Model) -> Result<Self, Error> {
        let optional = |pin: Option<&str>| pin.map(|pin| model.port(pin)).transpose();
        let (start, ready, done) = match core.control {
            system::Control::Bambu => (Some("start_port"), None, Some("done_port")),
            system::Control::Free | system::Control::Registers { .. } => (None, None, None),
            _ => (Some("ap_start"), Some("ap_ready"), Some("ap_done")),
        };
        let reset =
            core.reset.as_ref().map(|reset| Ok((model.port(&reset.pin)?, !reset.active_low)));
        Ok(Self {
            clock: optional(core.clock.as_deref())?,
            reset: reset.transpose()?,
            clock_enable: optional(core.clock_enable.as_deref())?,
            start: optional(start)?,
            ready: optional(ready)?,
            done: optional(done)?,
            resume: optional((core.control == system::Control::Chain).then_some("ap_continue"))?,
            starting: false,
            resuming: false,
            finishing: false,
            overlaps: false,
        })
    }

    pub fn reset(&mut self, core: &mut Instance) -> Result<(), Error> {
        drive(core, self.clock_enable, true);
        let Some((reset, level)) = self.reset else { return Ok(()) };
        for (asserted, cycles) in [(true, RESET_CYCLES), (false, SETTLE_CYCLES)] {
            core.set(reset, (asserted == level).into());
            for _ in 0..cycles {
                self.settle(core)?;
                self.clock(core)?;
            }
        }
        Ok(())
    }

    pub fn start(&mut self) {
        self.starting = true;
    }

    /// Whether the last start is yet to be answered by ready.
    pub fn is_starting(&self) -> bool {
        self.starting
    }

    /// Makes the next cycle the last of a call whose end no pin shows.
    pub fn finish(&mut self) {
        self.finishing = true;
    }

    /// The first half of a cycle, after which the outputs can be sampled. Returns whether the call
    /// is done in it.
    pub fn settle(&mut self, core: &mut Instance) -> Result<bool, Error> {
        drive(core, self.start, self.starting);
        drive(core, self.resume, self.resuming || self.overlaps);
        drive(core, self.clock, false);
        core.eval()?;
        let done = self.done.is_some_and(|done| core.is_high(done)) && !self.resuming
            || std::mem::take(&mut self.finishing);
        self.resuming = done && self.resume.is_some() && !self.overlaps;
        self.starting &=
            self.ready.is_some_and(|ready| !core.is_high(ready)) && (!done || self.overlaps);
        Ok(done)
    }

    /// The rising edge that ends a cycle.
    pub fn clock(&self, core: &mut Instance) -> Result<(), Error> {
        crate::progress::count_cycle();
        drive(core, self.clock, true);
        core.eval()
    }
}

fn drive(core: &mut Instance, pin: Option<Port>, level: bool) {
    if let Some(pin) = pin {
        core.set(pin, level.into());
    }
}

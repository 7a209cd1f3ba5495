//! How a unit's interrupt reaches the host on each shell, and the rules for that.

use olympus_ir::plan::shell::{INTERRUPT_HANDLE, Interrupt, PENDING, PENDING_NET, WATCHED};
use olympus_ir::registers::{CONTROL, GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS};
use verilator_sys::{Error, Instance, Model, Port};

use super::{Card, DONE, IDLE, START};
use crate::system::axi::Violation;
use crate::system::shell::Stop;

/// OC-Accel's bridge takes at least this long to acknowledge an interrupt.
const ACKNOWLEDGE_CYCLES: u32 = 4;

#[derive(Debug)]
pub enum Delivery {
    /// Alveo: the top is one unit, and its pin is that unit's.
    Direct,
    /// Zynq: one level for all watched units.
    Level { pin: Port, is_high: bool },
    /// OC-Accel: a pulse with a handle, which the framework acknowledges.
    Pulse(Handshake),
}

#[derive(Debug)]
pub struct Handshake {
    pulse: Port,
    source: Port,
    acknowledge: Port,
    /// The cycles until the last pulse is acknowledged.
    countdown: Option<u32>,
    /// The handle of a pulse that the host has not yet been given.
    received: Option<u64>,
}

impl Delivery {
    /// For the top module of a shell that has one.
    pub fn of_top(kind: Interrupt, model: &Model) -> Result<Self, Error> {
        let pin = model.port("interrupt")?;
        if kind == Interrupt::Level {
            return Ok(Self::Level { pin, is_high: false });
        }
        let (source, acknowledge) = (model.port("interrupt_src")?, model.port("interrupt_ack")?);
        let (countdown, received) = (None, None);
        Ok(Self::Pulse(Handshake { pulse: pin, source, acknowledge, countdown, received }))
    }

    /// The port of the model that shows each unit's own interrupt.
    pub fn port_of_units(&self) -> &'static str {
        if matches!(self, Self::Direct) { "interrupt" } else { PENDING_NET }
    }

    /// What the shell adds to a register's address: OC-Accel names the process in bits 30 to 22.
    pub fn process_bits(&self) -> u32 {
        if matches!(self, Self::Pulse(_)) { 0x155 << 22 } else { 0 }
    }

    /// Watches the pins after a clock edge.
    #[inline]
    pub fn follow(&mut self, top: &mut Instance) -> Result<(), Violation> {
        match self {
            Self::Direct => {}
            Self::Level { pin, is_high } => *is_high = top.is_high(*pin),
            Self::Pulse(handshake) => handshake.follow(top)?,
        }
        Ok(())
    }
}

impl Handshake {
    fn follow(&mut self, top: &mut Instance) -> Result<(), Violation> {
        if top.is_high(self.pulse) {
            if self.countdown.is_some() {
                return Err(Violation::Delivery("is high before the last was acknowledged"));
            }
            (self.countdown, self.received) =
                (Some(ACKNOWLEDGE_CYCLES), Some(top.get(self.source)));
        }
        top.set(self.acknowledge, (self.countdown == Some(0)).into());
        self.countdown = self.countdown.and_then(|cycles| cycles.checked_sub(1));
        Ok(())
    }
}

impl Card {
    /// Waits for a unit as a host of its shell does, which is through the top's own interrupt.
    pub(super) fn wait_through_top(&mut self, at: usize) -> Result<(), Stop> {
        let top = self.units[at].place.top;
        if !matches!(self.tops[top].delivery, Delivery::Direct) {
            self.write_top(at, WATCHED, 1 << self.units[at].place.number)?;
        }
        match self.tops[top].delivery {
            Delivery::Direct => self.wait(at),
            Delivery::Level { .. } => {
                self.check_level(at)?;
                self.wait(at)?;
                self.check_level(at)
            }
            Delivery::Pulse(_) => self.run_action(at),
        }
    }

    /// With one unit watched, the pin is its bit of the pending register, a little later.
    fn check_level(&mut self, at: usize) -> Result<(), Stop> {
        let was_high = self.interrupts(at);
        let place = self.units[at].place.clone();
        let pending = self.read_top(at, PENDING)? >> place.number & 1 == 1;
        let pin = matches!(self.tops[place.top].delivery, Delivery::Level { is_high: true, .. });
        let holds = was_high != self.interrupts(at) || [pending, pin] == [was_high; 2];
        self.require(at, holds, "does not follow that of the watched unit")
    }

    /// The accesses of `snap_action_assign_irq`, `snap_action_start` and `snap_action_completed`.
    fn run_action(&mut self, at: usize) -> Result<(), Stop> {
        let handle = self.noise.word();
        for (offset, value) in [
            (INTERRUPT_HANDLE + 4, (handle >> 32) as u32),
            (INTERRUPT_HANDLE, handle as u32),
            (INTERRUPT_ENABLE, 1),
            (GLOBAL_INTERRUPT_ENABLE, 1),
            (CONTROL, START),
        ] {
            self.write_top(at, offset, value)?;
        }
        let is_early = |card: &mut Self| card.handshake(at).received.is_some();
        let idle = self.read_top(at, CONTROL)? & IDLE != 0;
        let holds = !(idle || is_early(self)) || self.interrupts(at);
        self.require(at, holds, "or its idle bit came before the watched unit was done")?;
        self.wait(at)?;
        // These reads also give the pulse the time to come.
        let done = idle || self.read_top(at, CONTROL)? & (DONE | IDLE) == DONE | IDLE;
        let status = self.read_top(at, INTERRUPT_STATUS)?;
        let holds = done && status == 1 && self.handshake(at).received.take() == Some(handle);
        self.require(at, holds, "did not come with the handle, the status bit and done")?;
        [(INTERRUPT_STATUS, 1), (INTERRUPT_ENABLE, 0), (GLOBAL_INTERRUPT_ENABLE, 0)]
            .into_iter()
            .try_for_each(|(offset, value)| self.write_top(at, offset, value))
    }

    fn handshake(&mut self, at: usize) -> &mut Handshake {
        match &mut self.tops[self.units[at].place.top].delivery {
            Delivery::Pulse(handshake) => handshake,
            _ => unreachable!("only an action is run as one"),
        }
    }

    fn require(&self, at: usize, holds: bool, otherwise: &'static str) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(self.broken(at, Violation::Delivery(otherwise))) }
    }
}

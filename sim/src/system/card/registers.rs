//! The host's access to a unit's registers. Watching it tells the shell where a run starts and
//! ends, and what the interrupt must do.

use olympus_ir::registers::{
    ADDRESS_BITS, CONTROL, GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS,
};

use super::{AUTO_RESTART, Card, DONE, IDLE, START, STOP};
use crate::system::axi::{RegisterAccess, Violation};
use crate::system::shell::Stop;

/// How long a register may take to answer.
const RESPONSE_CYCLES: u64 = 1000;

impl Card {
    pub(super) fn write_register(
        &mut self,
        at: usize,
        offset: u32,
        value: u32,
    ) -> Result<(), Stop> {
        let is_idle = self.units[at].current_run().is_none();
        let starts = offset == CONTROL && value & START != 0 && is_idle;
        if starts {
            self.begin_run(at, value);
        }
        let is_interrupt_register =
            [GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS].contains(&offset);
        let stops = offset == CONTROL && value & STOP != 0;
        if let Some(run) = self.units[at].run.as_mut().filter(|_| is_interrupt_register || stops) {
            run.ends_with_interrupt = false;
            run.owes_done &= !stops;
        }
        self.access(at, RegisterAccess { offset, value: Some(value) })?;
        let unit = &mut self.units[at];
        unit.written.insert(offset, value);
        match &mut unit.run {
            Some(run) if starts && run.ended_at.is_none() => {
                run.started_at = self.tops[unit.place.top].control.written_at
            }
            Some(run) if run.ended_at.is_none() => {}
            _ if is_interrupt_register => self.check_interrupt_level(at)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn read_register(&mut self, at: usize, offset: u32) -> Result<u32, Stop> {
        // Only a read that begins after the interrupt is bound to see done.
        let owed_done = self.units[at].run.is_some_and(|run| run.owes_done);
        let word = self.access(at, RegisterAccess { offset, value: None })?;
        if offset == CONTROL {
            self.follow_control(at, word, owed_done)?;
        }
        Ok(word)
    }

    fn follow_control(&mut self, at: usize, word: u32, owed_done: bool) -> Result<(), Stop> {
        if owed_done && word & DONE == 0 {
            return Err(self.broken(at, Violation::InterruptWithoutDone));
        }
        let finished = word & (START | IDLE | AUTO_RESTART) == IDLE;
        if finished && self.units[at].current_run().is_some() {
            // This also gives an interrupt that follows done the time to rise.
            self.check_interrupt_level(at)?;
            match self.units[at].current_run().map(|run| run.ends_with_interrupt) {
                Some(true) => Err(Violation::DoneWithoutInterrupt),
                Some(false) => self.end_run(at, self.now, false),
                None => Ok(()),
            }
            .map_err(|violation| self.broken(at, violation))?;
        }
        if let Some(run) = self.units[at].run.as_mut().filter(|_| word & DONE != 0) {
            run.owes_done = false;
        }
        Ok(())
    }

    /// The interrupt of a unit at rest is high exactly when it is enabled and has a cause.
    fn check_interrupt_level(&mut self, at: usize) -> Result<(), Stop> {
        let enabled = self.read_register(at, GLOBAL_INTERRUPT_ENABLE)?;
        let status = self.read_register(at, INTERRUPT_STATUS)?;
        let high = self.interrupts(at);
        if high == (enabled != 0 && status != 0) {
            return Ok(());
        }
        Err(self.broken(at, Violation::InterruptLevel { high, enabled, status }))
    }

    /// Writes one of the own registers of the unit's top.
    pub(super) fn write_top(&mut self, at: usize, offset: u32, value: u32) -> Result<(), Stop> {
        self.access_top(at, RegisterAccess { offset, value: Some(value) }).map(|_| ())
    }

    pub(super) fn read_top(&mut self, at: usize, offset: u32) -> Result<u32, Stop> {
        self.access_top(at, RegisterAccess { offset, value: None })
    }

    /// An access by a host that finds the windows itself, as the back ends of the boards do.
    pub(super) fn access_by_address(
        &mut self,
        address: u32,
        value: Option<u32>,
    ) -> Result<u32, Stop> {
        let offset = address % (1 << ADDRESS_BITS);
        let owner = self.units.iter().position(|unit| unit.place.window == address - offset);
        match (owner, value) {
            _ if self.units[0].place.window == 0 => {
                Err(Stop::Refused("each unit of this card has its own control port".into()))
            }
            (Some(at), Some(value)) => self.write_register(at, offset, value).map(|()| value),
            (Some(at), None) => self.read_register(at, offset),
            (None, _) if address == offset => self.access_top(0, RegisterAccess { offset, value }),
            (None, _) => Err(Stop::Refused(format!("no simulated unit has {address:#x}"))),
        }
    }

    fn access(&mut self, at: usize, access: RegisterAccess) -> Result<u32, Stop> {
        if access.offset >> ADDRESS_BITS != 0 || !access.offset.is_multiple_of(4) {
            return Err(Stop::Refused(format!("there is no register at {:#x}", access.offset)));
        }
        let offset = self.units[at].place.window + access.offset;
        self.access_top(at, RegisterAccess { offset, ..access })
    }

    fn access_top(&mut self, at: usize, access: RegisterAccess) -> Result<u32, Stop> {
        let top = self.units[at].place.top;
        let process = self.tops[top].delivery.process_bits();
        self.tops[top].control.begin(RegisterAccess { offset: process | access.offset, ..access });
        for _ in 0..self.with_stalls(RESPONSE_CYCLES * self.units[at].spec.slowness) {
            self.tick()?;
            if let Some(word) = self.tops[top].control.take_result() {
                return Ok(word);
            }
        }
        Err(self.broken(at, Violation::MissingResponse { access: access.to_string() }))
    }
}

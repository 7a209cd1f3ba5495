//! What the shell knows of one unit's runs, from watching the host's accesses and the interrupt.

use std::collections::BTreeMap;

use olympus_ir::registers::{GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE};

use super::{AUTO_RESTART, Card, UnitSpec};
use crate::system::axi::{Grants, MemoryPort, Violation};

#[derive(Debug)]
pub struct Unit {
    pub spec: UnitSpec,
    pub place: Place,
    /// The last word that the host wrote to each register.
    pub written: BTreeMap<u32, u32>,
    /// The run that is going on, or else the last one.
    pub run: Option<Run>,
    /// From the start write to done, summed over the finished runs that had jobs.
    pub cycles: u64,
    pub grants: Grants,
}

/// Where a unit is on the card.
#[derive(Clone, Debug)]
pub struct Place {
    /// Its top's place in `Card::tops`.
    pub top: usize,
    /// Its bit among that top's interrupts.
    pub number: u32,
    /// Where its registers start on that top's control port.
    pub window: u32,
    /// For each of its masters, a place in that top's `ports`.
    pub ports: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub jobs: u64,
    pub started_at: u64,
    pub ended_at: Option<u64>,
    /// The host has set the unit up so that the interrupt rises when this run ends, and not before.
    pub ends_with_interrupt: bool,
    /// The interrupt has ended the run, and the host has not yet seen done.
    pub owes_done: bool,
}

impl Unit {
    pub fn new(spec: UnitSpec, place: Place) -> Self {
        let (written, grants) = Default::default();
        Self { spec, place, written, run: None, cycles: 0, grants }
    }

    #[inline]
    pub fn current_run(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.ended_at.is_none())
    }
}

/// `at` is always a unit's place in `units`.
impl Card {
    #[inline]
    pub(super) fn interrupts(&self, at: usize) -> bool {
        let place = &self.units[at].place;
        self.tops[place.top].unit_interrupts() >> place.number & 1 == 1
    }

    /// The memory ports behind the unit's masters, which it may share with other units.
    pub(super) fn ports_of(&self, at: usize) -> impl Iterator<Item = &MemoryPort> {
        let place = &self.units[at].place;
        place.ports.iter().map(|&port| &self.tops[place.top].ports[port])
    }

    /// Opens the buffers to the unit, just before the host writes `control` to start it.
    pub(super) fn begin_run(&mut self, at: usize, control: u32) {
        let was_high = self.interrupts(at);
        let unit = &mut self.units[at];
        let register = |offset| unit.written.get(&offset).copied().unwrap_or(0);
        unit.grants = unit.spec.grants(register);
        let enabled =
            register(GLOBAL_INTERRUPT_ENABLE) & 1 == 1 && register(INTERRUPT_ENABLE) & 3 == 1;
        unit.run = Some(Run {
            jobs: unit.spec.jobs(register),
            started_at: self.now,
            ended_at: None,
            ends_with_interrupt: enabled && !was_high && control & AUTO_RESTART == 0,
            owes_done: false,
        });
        let top = &mut self.tops[unit.place.top];
        let earlier = if top.running_units > 0 { top.traffic_limit } else { top.bytes_moved() };
        // An operator may go to its state any number of times.
        let most = if unit.spec.state_bytes > 0 || !unit.spec.direct.is_empty() {
            u64::MAX
        } else {
            unit.grants.most_traffic()
        };
        top.traffic_limit = earlier.saturating_add(most);
        self.gather_grants(at);
    }

    /// Closes the buffers again. Nothing may be left on a bus that no other unit is using.
    pub(super) fn end_run(
        &mut self,
        at: usize,
        now: u64,
        by_interrupt: bool,
    ) -> Result<(), Violation> {
        let top = &self.tops[self.units[at].place.top];
        if let Some(unfinished) = top.ports.iter().flat_map(MemoryPort::waits).next()
            && top.running_units == 1
        {
            return Err(Violation::OutstandingAtDone { unfinished });
        }
        let unit = &mut self.units[at];
        unit.grants = Grants::default();
        if let Some(run) = &mut unit.run {
            (run.ended_at, run.owes_done) = (Some(now), by_interrupt);
            unit.cycles += if run.jobs > 0 { now - run.started_at } else { 0 };
        }
        self.gather_grants(at);
        Ok(())
    }

    /// Tells the unit's top what its units are doing now.
    fn gather_grants(&mut self, at: usize) {
        let top = self.units[at].place.top;
        let running = || {
            self.units.iter().filter(|unit| unit.place.top == top && unit.current_run().is_some())
        };
        self.tops[top].running_units = running().count();
        self.tops[top].grants = Grants(running().flat_map(|unit| unit.grants.0.clone()).collect());
    }
}

//! A card whose host reaches the registers and the memory itself: Alveo, Zynq or OC-Accel.
//!
//! Each Verilated top has a control port and memory ports. On Alveo every unit is a top; the other
//! shells have one top for all units.

mod assemble;
mod interrupt;
mod registers;
mod second_clock;
mod spec;
#[cfg(test)]
mod tests;
mod top;
mod transfers;
mod unit;
mod watchdog;

use std::fmt::Display;

use olympus_host::protocol::{Hangup, Port, Reply, Request, UnitId};
use olympus_ir::board::ExternalMemory;
use olympus_ir::registers::ArgumentKind;

pub use self::spec::UnitSpec;
pub use self::top::Fault;
use self::top::Top;
use self::unit::Unit;
use super::Options;
use super::axi::BusError;
use super::memory::Memory;
use super::noise::Noise;
use super::shell::{Shell, Stop};

// The bits of the control register.
const START: u32 = 1;
const DONE: u32 = 1 << 1;
const IDLE: u32 = 1 << 2;
const AUTO_RESTART: u32 = 1 << 7;
const STOP: u32 = 1 << 8;

/// Its time advances only while the host reaches a register or waits.
#[derive(Debug)]
pub struct Card {
    tops: Vec<Top>,
    units: Vec<Unit>,
    kinds: Vec<ExternalMemory>,
    memory: Memory,
    /// The next cycle to simulate.
    now: u64,
    stall: f64,
    max_cycles: Option<u64>,
    hangup: Hangup,
    noise: Noise,
}

impl Card {
    /// A card without units.
    fn new(kinds: &[ExternalMemory], clock_mhz: f64, options: &Options) -> Self {
        let mut noise = Noise::new(options.seed, options.stall);
        Self {
            tops: Vec::new(),
            units: Vec::new(),
            kinds: kinds.to_vec(),
            memory: Memory::new(kinds, clock_mhz, &mut noise),
            now: 0,
            stall: options.stall,
            max_cycles: options.max_cycles,
            hangup: options.hangup.cloned().unwrap_or_default(),
            noise,
        }
    }

    #[inline]
    fn tick(&mut self) -> Result<(), Stop> {
        for at in 0..self.tops.len() {
            let top = &mut self.tops[at];
            if top.needs_clock() {
                top.tick(&mut self.memory, self.now).map_err(|fault| self.top_broken(at, fault))?;
            }
        }
        for at in 0..self.units.len() {
            let awaited = self.units[at].current_run().is_some_and(|run| run.ends_with_interrupt);
            if awaited && self.interrupts(at) {
                self.end_run(at, self.now + 1, true).map_err(|fault| self.broken(at, fault))?;
            }
        }
        self.now += 1;
        crate::progress::count_cycle();
        Ok(())
    }

    /// Blames the top's unit if only one can be meant.
    #[cold]
    fn top_broken(&self, top: usize, fault: impl Display) -> Stop {
        let mut suspects: Vec<usize> =
            (0..self.units.len()).filter(|&at| self.units[at].place.top == top).collect();
        if suspects.len() > 1 {
            suspects.retain(|&at| self.units[at].current_run().is_some());
        }
        match suspects[..] {
            [at] => self.broken(at, fault),
            _ => Stop::Broken(format!("`{}`, cycle {}: {fault}", self.tops[top].name, self.now)),
        }
    }

    #[cold]
    fn broken(&self, at: usize, fault: impl Display) -> Stop {
        let unit = &self.units[at];
        let when = match unit.run {
            Some(run) => format!("cycle {} of its run", self.now - run.started_at),
            None => "before its first run".into(),
        };
        Stop::Broken(format!("`{}`, {when}: {fault}", unit.spec.name))
    }

    /// So many cycles without pauses, stretched by the pauses.
    fn with_stalls(&self, cycles: u64) -> u64 {
        (cycles as f64 / (1.0 - self.stall)) as u64
    }

    /// The unit's place in `units`.
    fn find(&self, id: UnitId) -> Result<usize, Stop> {
        self.units.iter().position(|unit| unit.spec.id == id).ok_or_else(|| Stop::not_simulated(id))
    }
}

impl Shell for Card {
    fn answer(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::Open => {
                return Ok(Reply::Units(self.units.iter().map(|unit| unit.spec.id).collect()));
            }
            Request::Allocate { port, bytes } => {
                return self.allocate(port, bytes).map(Reply::Address);
            }
            Request::Read { port, address, bytes } => {
                return self.copy_out(port, address, bytes).map(Reply::Data);
            }
            Request::ReadRegister { unit: UnitId::TOP, offset } => {
                return self.access_by_address(offset, None).map(Reply::Word);
            }
            Request::WriteRegister { unit: UnitId::TOP, offset, value } => {
                self.access_by_address(offset, Some(value))?;
            }
            Request::ReadRegister { unit, offset } => {
                return self.read_register(self.find(unit)?, offset).map(Reply::Word);
            }
            Request::Free { address, .. } => self.free(address)?,
            Request::Copy { port, address, source, bytes } => {
                self.copy(port, address, source, bytes)?
            }
            Request::Write { port, address, data } => self.copy_in(port, address, &data)?,
            Request::WriteRegister { unit, offset, value } => {
                self.write_register(self.find(unit)?, offset, value)?;
            }
            Request::Wait { unit } => self.wait_through_top(self.find(unit)?)?,
            Request::Send { .. } | Request::Receive { .. } | Request::Clock => {
                return Err(Stop::Refused("this board has no network: rebuild the program".into()));
            }
            Request::Close => {}
        }
        Ok(Reply::Done)
    }

    fn inject(&mut self, port: Port, error: BusError) -> Result<(), Stop> {
        self.port(port).map(|port| port.inject(error))
    }

    fn expect_latency(&mut self, kernel: usize, cycles: u64) {
        for unit in self.units.iter_mut().filter(|unit| unit.spec.id.kernel == kernel) {
            unit.spec.core_latency = unit.spec.core_latency.max(cycles);
        }
    }

    fn notes(&self, unit: UnitId) -> String {
        self.find(unit).map(|at| self.tops[self.units[at].place.top].notes()).unwrap_or_default()
    }

    fn buffer_addresses(&self, unit: UnitId) -> Vec<u64> {
        let Ok(at) = self.find(unit) else { return Vec::new() };
        let (written, arguments) = (&self.units[at].written, &self.units[at].spec.arguments);
        let pointers = arguments.iter().filter(|it| matches!(it.kind, ArgumentKind::Buffer(_)));
        pointers.map(|pointer| written.get(&pointer.offset).map_or(0, |&low| low.into())).collect()
    }

    fn take_cycles(&mut self, unit: UnitId) -> u64 {
        self.find(unit).map_or(0, |at| std::mem::take(&mut self.units[at].cycles))
    }
}

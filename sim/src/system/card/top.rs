//! A Verilated top module with a model on each of its ports: an Alveo unit, or a shell's top.

use verilator_sys::{Instance, Model, Port};

use super::interrupt::Delivery;
use super::second_clock::SecondClock;
use crate::system::axi::{ControlPort, Grants, Link, MemoryPort, Violation};
use crate::system::memory::Memory;
use crate::system::noise::Noise;

const RESET_CYCLES: u32 = 16;
/// A unit may register its reset, so its outputs need this long to follow.
const RESET_SETTLING_CYCLES: u32 = 2;

/// Why a top cannot be simulated any further.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Bus(#[from] Violation),
    #[error(transparent)]
    Verilog(#[from] verilator_sys::Error),
}

#[derive(Debug)]
pub struct Top {
    pub name: String,
    pub control: ControlPort,
    pub ports: Vec<MemoryPort>,
    pub delivery: Delivery,
    /// Those of all its running units.
    pub grants: Grants,
    pub running_units: usize,
    /// The bytes moved over all ports beyond which its units can only be repeating themselves.
    pub traffic_limit: u64,
    pub second_clock: Option<SecondClock>,
    instance: Instance,
    clock: Port,
    reset_n: Port,
    /// One bit for each unit.
    unit_interrupts: Port,
}

impl Top {
    pub fn new(
        name: String,
        (model, instance): (&Model, Instance),
        (control, links): (&str, Vec<Link>),
        delivery: Delivery,
        noise: &mut Noise,
    ) -> Result<Self, verilator_sys::Error> {
        let ports = links.into_iter().map(|link| MemoryPort::new(model, link, noise));
        Ok(Self {
            name,
            ports: ports.collect::<Result<_, _>>()?,
            control: ControlPort::new(model, control, noise)?,
            unit_interrupts: model.port(delivery.port_of_units())?,
            delivery,
            grants: Grants::default(),
            running_units: 0,
            traffic_limit: 0,
            second_clock: None,
            instance,
            clock: model.port("ap_clk")?,
            reset_n: model.port("ap_rst_n")?,
        })
    }

    pub fn reset(&mut self) -> Result<(), Fault> {
        self.instance.set(self.reset_n, 0);
        for cycle in 0..RESET_CYCLES {
            self.set_clock(false)?;
            if cycle >= RESET_SETTLING_CYCLES {
                self.control.check_in_reset(&self.instance)?;
                self.ports.iter().try_for_each(|port| port.check_in_reset(&self.instance))?;
            }
            self.set_clock(true)?;
        }
        self.instance.set(self.reset_n, 1);
        Ok(())
    }

    /// Simulates cycle `now`.
    #[inline]
    pub fn tick(&mut self, memory: &mut Memory, now: u64) -> Result<(), Fault> {
        self.control.drive(&mut self.instance);
        for port in &mut self.ports {
            port.drive(&mut self.instance, memory, now);
        }
        self.set_clock(false)?;
        self.control.sample(&self.instance, now)?;
        for port in &mut self.ports {
            port.sample(&self.instance, &self.grants, memory, now)?;
        }
        self.set_clock(true)?;
        Ok(self.delivery.follow(&mut self.instance)?)
    }

    #[inline]
    fn set_clock(&mut self, high: bool) -> Result<(), verilator_sys::Error> {
        self.instance.set_bit(self.clock, high);
        if let Some(second) = &mut self.second_clock {
            second.follow(&mut self.instance, high);
        }
        self.instance.eval()
    }

    /// One bit for each unit.
    #[inline]
    pub fn unit_interrupts(&self) -> u64 {
        self.instance.get(self.unit_interrupts)
    }

    pub fn notes(&self) -> String {
        self.instance.notes()
    }

    pub fn bytes_moved(&self) -> u64 {
        self.ports.iter().map(MemoryPort::bytes_moved).sum()
    }

    /// An idle top that the host leaves alone has nothing to do, so it is not clocked.
    #[inline]
    pub fn needs_clock(&self) -> bool {
        self.running_units > 0 || self.control.is_busy()
    }
}

//! How the units lie behind a shell that takes one top module for them all.
//!
//! The control port is cut into windows of one unit's register map each. Window 0 is the top's own,
//! and the units follow in the plan's order. Masters on one channel share one memory port.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

use olympus_netlist::Port;

use super::{BusInterface, Channel, Plan, Unit, UnitDesign};
use crate::{OutputFile, registers};

/// Each unit has a bit in [`WATCHED`] and [`PENDING`].
pub const MOST_UNITS: u32 = 32;

/// Read-only: [`IDENTITY_VALUE`]. OC-Accel calls this the action type.
pub const IDENTITY: u32 = 0x10;
/// "OL", in the range of action types that OC-Accel leaves free.
pub const IDENTITY_VALUE: u32 = 0x4f4c;
/// Read-only. OC-Accel calls this the action version.
pub const PLAN_ID: u32 = 0x14;
/// The two words that an acknowledged interrupt carries to the host.
pub const INTERRUPT_HANDLE: u32 = 0x18;
/// The units whose interrupts reach the shell, from bit 0; all of them after a reset.
pub const WATCHED: u32 = 0x30;
/// Read-only: the units whose interrupts are high.
pub const PENDING: u32 = 0x34;

/// The net of the top module that [`PENDING`] reads.
pub const PENDING_NET: &str = "unit_interrupts";
/// The bursts that a memory port with several masters has in flight, in each direction.
pub const MERGED_OUTSTANDING: u32 = 32;

/// A unit with its place in the top module.
#[derive(Clone, Copy, Debug)]
pub struct Seat<'a> {
    /// Its place among all units, which is its bit in [`WATCHED`] and [`PENDING`].
    pub number: u32,
    /// Its kernel's place in `Plan::kernels`.
    pub kernel: usize,
    /// Its place in `KernelPlan::units`.
    pub index: usize,
    pub unit: &'a Unit,
    pub design: &'a UnitDesign,
}

impl Seat<'_> {
    /// Where its registers start on the top's control port.
    pub fn window(&self) -> u32 {
        (self.number + 1) << registers::ADDRESS_BITS
    }

    /// The Verilog macro that leaves the unit out, so that a simulation need not compile it.
    pub fn omitting_macro(&self) -> String {
        format!("OLYMPUS_WITHOUT_UNIT_{}", self.number)
    }
}

/// The outside of the module that holds all units.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ShellTop {
    pub name: String,
    /// None if it is reached over a network.
    pub buses: Vec<BusInterface>,
    /// The ports beside those.
    pub plain_ports: Vec<Port>,
    pub interrupt: Interrupt,
    /// Verilog for a simulation alone, in the place of any source at the same path.
    pub stand_ins: Vec<OutputFile>,
}

/// How a top module tells the host that units are done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interrupt {
    /// `interrupt` is high while that of any watched unit is.
    #[default]
    Level,
    /// Once all watched units are done, `interrupt` pulses with [`INTERRUPT_HANDLE`] on
    /// `interrupt_src`, and waits for `interrupt_ack`.
    Acknowledged,
}

impl Plan {
    /// The modules that are handed to the vendor's flow.
    pub fn tops(&self) -> Vec<String> {
        let units = || self.designs().map(|(_, design)| design.top.clone()).collect();
        self.top.as_ref().map_or_else(units, |top| vec![top.name.clone()])
    }

    /// The units of all kernels, in order.
    pub fn seats(&self) -> Vec<Seat<'_>> {
        let mut seats = Vec::new();
        for (kernel, planned) in self.kernels.iter().enumerate() {
            for (index, unit) in planned.units.iter().enumerate() {
                let (number, design) = (seats.len() as u32, &planned.designs[unit.design]);
                seats.push(Seat { number, kernel, index, unit, design });
            }
        }
        seats
    }

    /// The address bits that tell all windows apart.
    pub fn control_address_bits(&self) -> u32 {
        registers::ADDRESS_BITS + (self.seats().len() + 1).next_power_of_two().ilog2()
    }

    /// The channels that some master leads to, in order.
    pub fn channels(&self) -> Vec<Channel> {
        let units = self.kernels.iter().flat_map(|kernel| &kernel.units);
        let used: BTreeSet<Channel> = units.flat_map(|unit| unit.channels.clone()).collect();
        used.into_iter().collect()
    }
}

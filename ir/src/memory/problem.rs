//! Arrays with their ports: the input of the memory allocator.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::CompatibilityGraph;
use crate::{Span, index_bits};

/// Arrays that one generated module must hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MemoryProblem {
    pub arrays: Vec<MemoryArray>,
    pub graph: CompatibilityGraph,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemoryArray {
    pub name: String,
    pub span: Option<Span>,
    /// Words.
    pub height: u64,
    /// Bits in a word.
    pub width: u32,
    pub ports: Vec<ArrayPort>,
    /// The sets of ports that can be enabled in one cycle. Ports in no common set never are.
    pub concurrent: Vec<Vec<usize>>,
    /// Ports whose addresses are known to be neighbours. A port is in at most one group.
    pub linear: Vec<LinearGroup>,
    /// The words at power-up, from address 0; those beyond the list are zero.
    pub initial: Option<Vec<BigUint>>,
    /// Arrays of different compartments never lie in one block, whatever the graph says.
    pub compartment: u8,
    pub guarantees: Guarantees,
}

/// What an array defines that RAM alone may not. Each can cost logic, or rule out some RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guarantees {
    /// A word that is read while it is written gives its old data, also to the port that writes
    /// it. A user's macro gives what it gives.
    pub old_data: bool,
    /// Of the one-word ports that write a bit in the same cycle, the last wins.
    pub last_write_wins: bool,
    /// A write beyond the array is dropped, and a read there gives zero.
    pub bounds: bool,
}

/// One-word ports that walk together: in a cycle, the `k`th has address `base + k`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinearGroup {
    pub ports: Vec<usize>,
    /// Whether `base` is always a multiple of the number of ports, which saves the crossbar.
    pub aligned: bool,
}

impl MemoryArray {
    pub fn new(name: impl Into<String>, height: u64, width: u32, ports: Vec<ArrayPort>) -> Self {
        let concurrent = vec![(0..ports.len()).collect()];
        let (name, linear) = (name.into(), Vec::new());
        Self {
            name,
            span: None,
            height,
            width,
            ports,
            concurrent,
            linear,
            initial: None,
            compartment: 0,
            guarantees: Guarantees::default(),
        }
    }

    /// Whether two different ports can be enabled in one cycle.
    pub fn are_concurrent(&self, a: usize, b: usize) -> bool {
        a != b && self.concurrent.iter().any(|set| set.contains(&a) && set.contains(&b))
    }

    /// The linear group of `port`, and its place there.
    pub fn linear_place(&self, port: usize) -> Option<(&LinearGroup, usize)> {
        let place = |group: &LinearGroup| group.ports.iter().position(|&member| member == port);
        self.linear.iter().find_map(|group| Some((group, place(group)?)))
    }

    /// Whether two ports can want the same one of `banks` cyclic banks in one cycle.
    pub fn can_collide(&self, a: usize, b: usize, banks: u32) -> bool {
        let apart = match (self.linear_place(a), self.linear_place(b)) {
            (Some((group, i)), Some((other, j))) if group == other => {
                !i.abs_diff(j).is_multiple_of(banks as usize)
            }
            _ => false,
        };
        self.are_concurrent(a, b) && !apart
    }

    /// Whether `port` can ever address `bank` of `banks` cyclic banks.
    pub fn reaches(&self, port: usize, bank: u32, banks: u32) -> bool {
        match self.linear_place(port) {
            Some((group, place)) if group.aligned && group.ports.len().is_power_of_two() => {
                let period = group.ports.len().min(banks as usize);
                place % period == bank as usize % period
            }
            _ => true,
        }
    }

    pub fn is_read(&self) -> bool {
        self.ports.iter().any(|port| port.access.reads())
    }

    pub fn is_written(&self) -> bool {
        self.ports.iter().any(|port| port.access.writes())
    }

    /// Whether two different ports can be at one word in one cycle.
    pub fn can_meet(&self, a: usize, b: usize) -> bool {
        let group = |port| self.linear_place(port).map(|(group, _)| group);
        self.are_concurrent(a, b) && (group(a).is_none() || group(a) != group(b))
    }

    /// Whether read data can come from a word that is written in the same cycle.
    pub fn is_read_while_written(&self) -> bool {
        let those = |wanted: fn(Access) -> bool| {
            (0..self.ports.len()).filter(move |&port| wanted(self.ports[port].access))
        };
        those(Access::reads).any(|a| those(Access::writes).any(|b| a == b || self.can_meet(a, b)))
    }

    /// Whether its RAM must define a read of a word that is being written.
    pub fn needs_old_data(&self) -> bool {
        self.guarantees.old_data && self.is_read_while_written()
    }

    /// The name of one of `port`'s signals on the generated module.
    pub fn signal_name(&self, port: &ArrayPort, signal: PortSignal) -> String {
        format!("{}_{}_{}", self.name, port.name, signal.suffix())
    }

    pub fn signal_width(&self, port: &ArrayPort, signal: PortSignal) -> u32 {
        match signal {
            PortSignal::Enable | PortSignal::WriteEnable | PortSignal::Blank => 1,
            PortSignal::Address => index_bits(self.height.div_ceil(port.lanes.into())),
            PortSignal::WriteData | PortSignal::ReadData => self.width * port.lanes,
            PortSignal::WriteMask => self.width.div_ceil(port.mask_bits.unwrap_or(self.width)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Access {
    #[serde(rename = "r")]
    Read,
    #[serde(rename = "w")]
    Write,
    #[serde(rename = "rw")]
    ReadWrite,
}

impl Access {
    pub fn reads(self) -> bool {
        self != Self::Write
    }

    pub fn writes(self) -> bool {
        self != Self::Read
    }
}

/// One way into an array.
///
/// Read data arrives one cycle after the enable. A read of an array that is not live returns
/// anything and disturbs nobody, and so does one beyond an array without `Guarantees::bounds`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArrayPort {
    pub name: String,
    pub access: Access,
    /// Words moved at once, a power of two. Address `r` then names words `r * lanes` and up, the
    /// first in the lowest bits. Lanes beyond the array are written harmlessly and read as anything.
    pub lanes: u32,
    /// Whether read data must stay until this port's next access, and not just for one cycle.
    pub holds_data: bool,
    /// Whether an access here may drop the data that other ports of the memory hold, as a DMA's
    /// may when it only runs between jobs.
    pub ends_holds: bool,
    /// For a one-word port with a write mask: the data bits that each mask bit covers.
    pub mask_bits: Option<u32>,
    /// Whether it has [`PortSignal::Blank`], which a user's macro cannot serve.
    pub blanks: bool,
}

impl ArrayPort {
    /// A one-word port that behaves as HLS cores expect.
    pub fn new(name: impl Into<String>, access: Access) -> Self {
        let name = name.into();
        Self {
            name,
            access,
            lanes: 1,
            holds_data: true,
            ends_holds: false,
            mask_bits: None,
            blanks: false,
        }
    }

    /// The signals that the port has, in the order of the generated module.
    pub fn signals(&self) -> Vec<PortSignal> {
        let writes = self.access.writes();
        let signals = [
            (PortSignal::Enable, true),
            (PortSignal::WriteEnable, self.access == Access::ReadWrite),
            (PortSignal::Address, true),
            (PortSignal::WriteData, writes),
            (PortSignal::WriteMask, writes && self.mask_bits.is_some()),
            (PortSignal::ReadData, self.access.reads()),
            (PortSignal::Blank, self.blanks),
        ];
        signals.into_iter().filter_map(|(signal, present)| present.then_some(signal)).collect()
    }
}

/// A write port writes whenever it is enabled; only a read/write port has a write enable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PortSignal {
    Enable,
    WriteEnable,
    Address,
    WriteData,
    /// A set bit lets its part of the word be written.
    WriteMask,
    ReadData,
    /// In place of an access, it makes the read data zero until the next.
    Blank,
}

impl PortSignal {
    pub fn suffix(self) -> &'static str {
        ["en", "we", "addr", "wdata", "wmask", "rdata", "blank"][self as usize]
    }
}

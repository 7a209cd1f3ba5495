//! The buses of a core: masters that follow its pointers, and slaves that hold its registers.
//!
//! A pointer's array is on the chip like any other, unless it is direct or an operator's state.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use super::{Pin, ValuePort};

/// The pins of a bus that carry something, by their standard names, such as `ARADDR`.
pub type Signals = BTreeMap<String, Pin>;

/// A master.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bus {
    pub name: String,
    pub protocol: BusProtocol,
    /// Of one channel, like `data_bits`.
    pub address_bits: u32,
    /// A power of two, from 8 to 1024.
    pub data_bits: u32,
    pub signals: Signals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BusProtocol {
    Axi,
    /// AXI4, except that the addressed byte always travels in the lowest lane.
    BambuAxi,
    /// Bambu's own bus, with its channels side by side in each pin.
    Bambu {
        channels: u32,
    },
    /// No pins of the core: the unit reads for the memory ports of an array, and stalls the core meanwhile.
    Pager,
}

impl Bus {
    pub fn reads(&self) -> bool {
        self.protocol == BusProtocol::Pager
            || self.signals.contains_key("ARVALID")
            || self.signals.contains_key("Mout_oe_ram")
    }

    pub fn writes(&self) -> bool {
        self.signals.contains_key("AWVALID") || self.signals.contains_key("Mout_we_ram")
    }
}

/// A 32-bit AXI4-Lite slave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slave {
    pub name: String,
    pub signals: Signals,
}

/// A value in consecutive words of a slave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Register {
    /// Its place in `Core::slaves`.
    pub slave: usize,
    pub offset: u64,
    pub width: u32,
    /// The offset of the word whose bit 0 is its `ap_vld`.
    pub valid: Option<u64>,
}

/// An array that lies at byte addresses, as it does in the host's memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mapping {
    pub base: u64,
    /// Of the bus, and so of the memory that holds the array.
    pub word_bits: u32,
    pub space: Space,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Space {
    /// The core fetches it through some of `Core::buses`, which all have one protocol and width.
    Pointer {
        buses: Vec<usize>,
        /// Tells the core `base`. Without it, that is zero.
        port: Option<ValuePort>,
        /// Of the lower half of an address. No other array has one with the same bits above these.
        /// In a `base` of 64 bits, the top 16 set the array apart too.
        window_bits: u32,
    },
    /// It is copied to and from a memory in this one of `Core::slaves`.
    Slave(usize),
}

/// The lower half of an address, within which all windows differ.
pub const DECODED_BITS: u32 = 32;

//! The ports of a unit's top module, from which Verilog, IP-XACT and the models are all made.

use olympus_netlist::Direction::{self, Input, Output};
use serde::{Deserialize, Serialize};

use super::{SECOND_CLOCK, UnitDesign};
use crate::{Bits, registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BusKind {
    Clock,
    /// No port is synchronous to it.
    SecondClock,
    /// Active low and synchronous.
    Reset,
    /// Active high, a level.
    Interrupt,
    /// The AXI4-Lite slave.
    Control,
    /// This one of `UnitDesign::masters`; on a shell's top, of `Plan::channels`.
    Master(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BusInterface {
    pub name: String,
    pub kind: BusKind,
    pub signals: Vec<BusSignal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BusSignal {
    /// The standard's name, such as `ARADDR`.
    pub logical: String,
    /// The port of the top module.
    pub port: String,
    pub direction: Direction,
    pub width: u32,
}

/// A channel's prefix, the direction of its payload, and the payload's fields with their widths.
type AxiChannel<'a> = (&'a str, Direction, &'a [(&'a str, u32)]);

impl BusInterface {
    fn single(name: &str, kind: BusKind, logical: &str, direction: Direction) -> Self {
        let signal = BusSignal { logical: logical.into(), port: name.into(), direction, width: 1 };
        Self { name: name.into(), kind, signals: vec![signal] }
    }

    fn axi(name: &str, kind: BusKind, channels: &[AxiChannel]) -> Self {
        let mut signals = Vec::new();
        for &(channel, forward, payload) in channels {
            let handshake = [("VALID", 1, forward), ("READY", 1, forward.reversed())];
            let payload = payload.iter().map(|&(field, width)| (field, width, forward));
            signals.extend(handshake.into_iter().chain(payload).map(
                |(field, width, direction)| {
                    let logical = format!("{channel}{field}");
                    BusSignal { port: format!("{name}_{logical}"), logical, direction, width }
                },
            ));
        }
        Self { name: name.into(), kind, signals }
    }

    /// `ap_clk`, `ap_rst_n` and `interrupt`.
    pub fn clock_reset_interrupt() -> [Self; 3] {
        [
            Self::single("ap_clk", BusKind::Clock, "CLK", Input),
            Self::single("ap_rst_n", BusKind::Reset, "RST", Input),
            Self::single("interrupt", BusKind::Interrupt, "INTERRUPT", Output),
        ]
    }

    pub fn second_clock() -> Self {
        Self::single(SECOND_CLOCK, BusKind::SecondClock, "CLK", Input)
    }

    /// An AXI4-Lite slave.
    pub fn control(name: &str, address_bits: u32) -> Self {
        let address = [("ADDR", address_bits)];
        let channels = [
            ("AW", Input, &address[..]),
            ("W", Input, &[("DATA", 32), ("STRB", 4)]),
            ("B", Output, &[("RESP", 2)]),
            ("AR", Input, &address),
            ("R", Output, &[("DATA", 32), ("RESP", 2)]),
        ];
        Self::axi(name, BusKind::Control, &channels)
    }

    /// An AXI4 master with addresses of 64 bits.
    pub fn master(name: &str, index: usize, Bits(bits): Bits) -> Self {
        let channels = [
            ("AW", Output, &BURST_FIELDS[..]),
            ("W", Output, &[("DATA", bits), ("STRB", bits / 8), ("LAST", 1)]),
            ("B", Input, &[("ID", 1), ("RESP", 2)]),
            ("AR", Output, &BURST_FIELDS),
            ("R", Input, &[("ID", 1), ("DATA", bits), ("RESP", 2), ("LAST", 1)]),
        ];
        Self::axi(name, BusKind::Master(index), &channels)
    }
}

impl UnitDesign {
    /// Every port of the top module, by interface, in declaration order.
    pub fn interfaces(&self) -> Vec<BusInterface> {
        let control = BusInterface::control("s_axi_control", registers::ADDRESS_BITS);
        let masters = (self.masters.iter().enumerate())
            .map(|(index, master)| BusInterface::master(&master.name, index, master.data_bits));
        let single = BusInterface::clock_reset_interrupt().into_iter();
        let single = single.chain(self.has_second_clock.then(BusInterface::second_clock));
        single.chain([control]).chain(masters).collect()
    }
}

/// `LOCK` has AXI3's two bits, as in the kernels that Vitis itself writes.
const BURST_FIELDS: [(&str, u32); 10] = [
    ("ID", 1),
    ("ADDR", 64),
    ("LEN", 8),
    ("SIZE", 3),
    ("BURST", 2),
    ("LOCK", 2),
    ("CACHE", 4),
    ("PROT", 3),
    ("QOS", 4),
    ("REGION", 4),
];

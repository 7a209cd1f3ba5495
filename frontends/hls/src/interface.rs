//! Groups the ports of a core into interfaces.
//!
//! An argument's name may itself look like a suffix (`d_i_0_q0`), so names are matched from the
//! right, and a group counts only if all its required signals are there in the right direction.

use std::collections::HashMap;
use std::fmt;

use olympus_verilog::Direction::{self, Input, Output};
use olympus_verilog::Port;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The clock, the reset and the block-level handshake.
    Control,
    BambuControl,
    BambuBus,
    /// One numbered port of an array.
    Memory,
    Bram,
    Fifo,
    AxiStream,
    AxiSlave,
    AxiMaster,
    /// A scalar with `_ap_vld` or `_ap_ack`.
    Handshake,
    Return,
    ScalarInput,
    ScalarOutput,
    Bidirectional,
}

impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Control => "block-level control",
            Self::BambuControl => "Bambu's start and done control",
            Self::BambuBus => "Bambu's memory bus",
            Self::Memory => "an `ap_memory` port",
            Self::Bram => "a `bram` port",
            Self::Fifo => "an `ap_fifo` port",
            Self::AxiStream => "an AXI4-Stream (`axis`) port",
            Self::AxiSlave => "an `s_axilite` port",
            Self::AxiMaster => "an `m_axi` port",
            Self::Handshake => "a scalar with a handshake (`ap_vld`, `ap_ack` or `ap_hs`)",
            Self::Return => "a return value",
            Self::ScalarInput => "a scalar input",
            Self::ScalarOutput => "a scalar output",
            Self::Bidirectional => "an `inout` pin",
        })
    }
}

/// The ports that carry one argument by one protocol.
#[derive(Clone, Debug)]
pub struct Interface<'p> {
    pub protocol: Protocol,
    /// What the ports' names start with.
    pub name: &'p str,
    /// At least one, each with its suffix less any port number, such as `_ce`.
    pub signals: Vec<(&'static str, &'p Port)>,
}

impl<'p> Interface<'p> {
    pub fn signal(&self, suffix: &str) -> Option<&'p Port> {
        self.signals.iter().find(|(own, _)| *own == suffix).map(|&(_, port)| port)
    }

    /// The port that identifies the interface.
    pub fn first(&self) -> &'p Port {
        self.signals[0].1
    }
}

/// The suffixes of a protocol. Those of AXI may also be in lower case.
struct Pattern {
    protocol: Protocol,
    required: &'static [(&'static str, Direction)],
    /// Separated by spaces.
    optional: &'static str,
}

const AXI: &str = "_AWVALID _AWREADY _AWADDR _AWID _AWLEN _AWSIZE _AWBURST _AWLOCK _AWCACHE \
    _AWPROT _AWQOS _AWREGION _AWUSER _WVALID _WREADY _WDATA _WSTRB _WLAST _WID _WUSER _BVALID \
    _BREADY _BRESP _BID _BUSER _ARREADY _ARADDR _ARID _ARLEN _ARSIZE _ARBURST _ARLOCK _ARCACHE \
    _ARPROT _ARQOS _ARREGION _ARUSER _RVALID _RREADY _RDATA _RLAST _RID _RUSER _RRESP";
const AXI_STREAM: &str = "_TDATA _TREADY _TKEEP _TSTRB _TLAST _TUSER _TID _TDEST";
const BRAM: &str =
    "_WEN_A _Din_A _Dout_A _Clk_A _Rst_A _Addr_B _EN_B _WEN_B _Din_B _Dout_B _Clk_B _Rst_B";
const BAMBU_BUS: &str = "Mout_we_ram Mout_addr_ram Mout_Wdata_ram Mout_data_ram_size M_Rdata_ram \
    M_DataRdy Min_oe_ram Min_we_ram Min_addr_ram Min_Wdata_ram Min_data_ram_size \
    Mout_back_pressure S_oe_ram";

const fn pattern(
    protocol: Protocol,
    required: &'static [(&'static str, Direction)],
    optional: &'static str,
) -> Pattern {
    Pattern { protocol, required, optional }
}

/// An earlier pattern has the first claim on a port.
const PATTERNS: &[Pattern] = &[
    pattern(Protocol::Memory, &[("_address", Output), ("_ce", Output)], "_we _d _q"),
    pattern(Protocol::Bram, &[("_Addr_A", Output), ("_EN_A", Output)], BRAM),
    pattern(Protocol::AxiMaster, &[("_ARVALID", Output)], AXI),
    pattern(Protocol::AxiMaster, &[("_AWVALID", Output)], AXI),
    pattern(Protocol::AxiSlave, &[("_ARVALID", Input)], AXI),
    pattern(Protocol::AxiSlave, &[("_AWVALID", Input)], AXI),
    pattern(Protocol::AxiStream, &[("_TVALID", Input)], AXI_STREAM),
    pattern(Protocol::AxiStream, &[("_TVALID", Output)], AXI_STREAM),
    pattern(
        Protocol::Fifo,
        &[("_dout", Input), ("_empty_n", Input)],
        "_read _num_data_valid _fifo_cap",
    ),
    pattern(
        Protocol::Fifo,
        &[("_din", Output), ("_write", Output)],
        "_full_n _num_data_valid _fifo_cap",
    ),
    pattern(Protocol::Handshake, &[("_ap_vld", Input), ("", Input)], "_ap_ack"),
    pattern(Protocol::Handshake, &[("_ap_vld", Output), ("", Output)], "_ap_ack"),
    pattern(Protocol::Handshake, &[("_ap_ack", Output), ("", Input)], ""),
    pattern(Protocol::Handshake, &[("_ap_ack", Input), ("", Output)], ""),
    pattern(Protocol::Handshake, &[("_ap_vld", Input)], "_ap_ack"),
    pattern(Protocol::BambuBus, &[("Mout_oe_ram", Output)], BAMBU_BUS),
    pattern(
        Protocol::BambuControl,
        &[("start_port", Input), ("done_port", Output)],
        "clock reset cache_reset",
    ),
];

/// Bambu's handshakes. In another core these are as likely to be the names of plain scalars.
const BAMBU_PATTERNS: &[Pattern] = &[
    pattern(Protocol::Handshake, &[("_vld", Input), ("", Input)], "_ack"),
    pattern(Protocol::Handshake, &[("_vld", Output), ("", Output)], "_ack"),
    pattern(Protocol::Handshake, &[("_ack", Output), ("", Input)], ""),
    pattern(Protocol::Handshake, &[("_ack", Input), ("", Output)], ""),
];

/// Puts each port in exactly one interface. They come in the order of their first ports.
pub fn group(ports: &[Port]) -> Vec<Interface<'_>> {
    let mut free: HashMap<&str, &Port> = ports.iter().map(|port| (&*port.name, port)).collect();
    let mut interfaces = Vec::new();
    let bambu = if free.contains_key("start_port") { BAMBU_PATTERNS } else { &[] };
    for pattern in PATTERNS.iter().chain(bambu) {
        interfaces.extend(ports.iter().filter_map(|port| pattern.claim(port, &mut free)));
    }
    if let Some(slave) = interfaces.iter_mut().find(|i| i.protocol == Protocol::AxiSlave) {
        slave.signals.extend(free.remove("interrupt").map(|port| ("interrupt", port)));
    }
    interfaces.extend(free.into_values().map(single));
    interfaces.sort_by_key(|interface| std::ptr::from_ref(interface.first()));
    interfaces
}

/// The protocol to which a port that stands alone belongs by its name, if the name is telling.
pub fn suggested_by(name: &str) -> Option<&'static str> {
    const TELLING: [(&str, &str); 7] = [
        ("ap_memory", "_address0 _address1 _ce0 _ce1 _we0 _we1"),
        ("bram", "_Addr_A _EN_A _WEN_A _Din_A _Dout_A _Addr_B _EN_B _WEN_B _Din_B _Dout_B"),
        ("ap_bus", "_req_din _req_full_n _req_write _rsp_empty_n _rsp_read"),
        ("ap_fifo", "_empty_n _full_n"),
        ("axis", "_TDATA _TREADY _TLAST"),
        ("AXI", "_ARADDR _ARREADY _AWADDR _AWREADY _RVALID _RREADY _WVALID _WREADY _BVALID"),
        ("handshake", "_ap_vld _ap_ack"),
    ];
    let name = name.to_lowercase();
    let ends_in_one =
        |suffixes: &str| suffixes.split(' ').any(|end| name.ends_with(&end.to_lowercase()));
    TELLING.iter().find(|(_, suffixes)| ends_in_one(suffixes)).map(|&(protocol, _)| protocol)
}

fn single(port: &Port) -> Interface<'_> {
    let protocol = match port.direction {
        Direction::Inout => Protocol::Bidirectional,
        Output if port.name.starts_with("ap_return") || port.name == "return_port" => {
            Protocol::Return
        }
        _ if port.name.starts_with("ap_") => Protocol::Control,
        Input => Protocol::ScalarInput,
        Output => Protocol::ScalarOutput,
    };
    Interface { protocol, name: &port.name, signals: vec![("", port)] }
}

impl Pattern {
    /// Takes from `free` the interface whose first required signal is `port`, if there is one.
    fn claim<'p>(
        &self,
        port: &'p Port,
        free: &mut HashMap<&'p str, &'p Port>,
    ) -> Option<Interface<'p>> {
        let (name, number, lower_case) = self.split(&port.name)?;
        let spell = |suffix: &str| {
            let suffix = if lower_case { suffix.to_lowercase() } else { suffix.to_owned() };
            format!("{name}{suffix}{number}")
        };
        let is_there = |&(suffix, direction): &(&str, Direction)| {
            free.get(spell(suffix).as_str()).is_some_and(|port| port.direction == direction)
        };
        if !self.required.iter().all(is_there) {
            return None;
        }
        let required = self.required.iter().map(|&(suffix, _)| suffix);
        let signals = (required.chain(self.optional.split_whitespace()))
            .filter_map(|suffix| Some((suffix, free.remove(spell(suffix).as_str())?)));
        let name = if name.is_empty() { &port.name } else { name };
        Some(Interface { protocol: self.protocol, name, signals: signals.collect() })
    }

    /// What precedes and what follows the first required suffix, and whether its case was lowered.
    fn split<'p>(&self, port: &'p str) -> Option<(&'p str, &'p str, bool)> {
        let (stem, number) = match self.protocol {
            Protocol::Memory => port.split_at(port.trim_end_matches(char::is_numeric).len()),
            _ => (port, ""),
        };
        let suffix = self.required[0].0;
        let (name, written) = stem.split_at_checked(stem.len().checked_sub(suffix.len())?)?;
        written.eq_ignore_ascii_case(suffix).then_some((name, number, written != suffix))
    }
}

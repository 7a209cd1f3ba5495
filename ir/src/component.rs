//! A module as other tools see it: its interfaces, registers and files.
//!
//! IP-XACT and the packaging scripts are both written from this, so they cannot disagree.

use olympus_netlist::Port;

use crate::plan::BusSignal;
use crate::{Bits, Words};

pub const VENDOR: &str = "olympus";
pub const LIBRARY: &str = "generated";
pub const VERSION: &str = "1.0";

/// Below `rtl/`, for a module that has the second clock.
pub const CROSSING_CONSTRAINTS: &str = "crossings.xdc";

/// A module whose buses and reset are all synchronous to one clock.
#[derive(Clone, Debug)]
pub struct Component {
    /// The name of the top module.
    pub name: String,
    pub description: String,
    pub interfaces: Vec<Interface>,
    /// The ports that belong to no interface.
    pub plain_ports: Vec<Port>,
    /// The top module's file comes last.
    pub files: Vec<ComponentFile>,
    /// What the files instantiate, and only the vendor's tools can make.
    pub vendor_ip: Vec<crate::system::FloatIp>,
    /// Whether it keeps Vitis's contract for RTL kernels.
    pub is_vitis_kernel: bool,
}

impl Component {
    /// Vendor, library, name and version: the identity of a packaged module.
    pub fn vlnv(&self) -> String {
        format!("{VENDOR}:{LIBRARY}:{}:{VERSION}", self.name)
    }

    /// The interfaces that carry data, as opposed to single signals.
    pub fn buses(&self) -> impl Iterator<Item = &Interface> {
        self.interfaces.iter().filter(|interface| {
            matches!(interface.protocol, Protocol::AxiLiteSlave(_) | Protocol::AxiMaster(_))
        })
    }

    /// Each slave beside its registers.
    pub fn register_maps(&self) -> impl Iterator<Item = (&Interface, &RegisterMap)> {
        self.interfaces.iter().filter_map(|interface| match &interface.protocol {
            Protocol::AxiLiteSlave(map) => Some((interface, map)),
            _ => None,
        })
    }

    pub fn clock(&self) -> Option<&Interface> {
        self.interfaces.iter().find(|interface| matches!(interface.protocol, Protocol::Clock))
    }

    pub fn second_clock(&self) -> Option<&Interface> {
        self.interfaces.iter().find(|interface| matches!(interface.protocol, Protocol::SecondClock))
    }

    pub fn reset(&self) -> Option<&Interface> {
        self.interfaces.iter().find(|interface| matches!(interface.protocol, Protocol::ResetLow))
    }
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: String,
    pub protocol: Protocol,
    pub signals: Vec<BusSignal>,
}

#[derive(Clone, Debug)]
pub enum Protocol {
    Clock,
    /// For logic inside, behind crossings.
    SecondClock,
    /// A reset that is active low.
    ResetLow,
    /// A level that is active high.
    Interrupt,
    /// High for one cycle.
    InterruptPulse,
    AxiLiteSlave(RegisterMap),
    AxiMaster(AxiMaster),
}

/// An AXI4 master that issues full-width bursts.
#[derive(Clone, Copy, Debug)]
pub struct AxiMaster {
    pub address_bits: Bits,
    pub data_bits: Bits,
    pub burst_beats: Words,
    pub outstanding: u32,
}

impl AxiMaster {
    /// What the ports do not show, by the names of Vivado's bus parameters.
    pub fn burst_parameters(&self) -> [(&'static str, u32); 4] {
        [
            ("SUPPORTS_NARROW_BURST", 0),
            ("MAX_BURST_LENGTH", self.burst_beats.get()),
            ("NUM_READ_OUTSTANDING", self.outstanding),
            ("NUM_WRITE_OUTSTANDING", self.outstanding),
        ]
    }
}

#[derive(Clone, Debug)]
pub struct RegisterMap {
    pub address_bits: u32,
    /// The room that the registers take; a power of two.
    pub bytes: u64,
    /// In order of offset, each with a name of its own.
    pub registers: Vec<Register>,
}

impl RegisterMap {
    pub const DATA_BITS: u32 = 32;
}

#[derive(Clone, Debug)]
pub struct Register {
    pub name: String,
    pub description: String,
    pub offset: u32,
    /// A whole number of bus words, the lowest first.
    pub bits: u32,
    pub fields: Vec<Field>,
    /// For a pointer, the name of the master whose memory it points into.
    pub master: Option<String>,
}

impl Register {
    pub fn is_readable(&self) -> bool {
        self.fields.iter().any(|field| field.access != FieldAccess::WriteOnly)
    }

    pub fn is_writable(&self) -> bool {
        self.fields.iter().any(|field| field.access.is_writable())
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub lowest_bit: u32,
    pub bits: u32,
    pub access: FieldAccess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldAccess {
    ReadWrite,
    ReadOnly,
    WriteOnly,
    ClearedByRead,
    SetByOne,
    ToggledByOne,
}

impl FieldAccess {
    pub fn is_writable(self) -> bool {
        !matches!(self, Self::ReadOnly | Self::ClearedByRead)
    }
}

#[derive(Clone, Debug)]
pub struct ComponentFile {
    /// Relative to the output's `rtl/`.
    pub path: String,
    pub kind: FileKind,
}

impl ComponentFile {
    /// A file to compile, in the language that its extension gives.
    pub fn source(path: String) -> Self {
        Self { kind: FileKind::of_source(&path), path }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Verilog,
    SystemVerilog,
    Vhdl,
    Vhdl2008,
    /// What `$readmemh` loads.
    Data,
    /// Timing constraints for Vivado, in terms of the module's own ports.
    Constraints,
}

/// No usual ending tells VHDL-2008 from the older editions.
pub const VHDL_2008_ENDING: &str = ".08.vhd";

/// Whether the sources of `core` are VHDL.
pub fn is_vhdl(core: &crate::system::Core) -> bool {
    core.sources.iter().any(|file| FileKind::of_source(&file.path).is_vhdl())
}

impl FileKind {
    /// The language of a file in the output folder.
    pub fn of_source(path: &str) -> Self {
        let endings = [
            (".sv", Self::SystemVerilog),
            (VHDL_2008_ENDING, Self::Vhdl2008),
            (".vhd", Self::Vhdl),
        ];
        endings
            .into_iter()
            .find(|(end, _)| path.ends_with(end))
            .map_or(Self::Verilog, |(_, kind)| kind)
    }

    pub fn is_vhdl(self) -> bool {
        matches!(self, Self::Vhdl | Self::Vhdl2008)
    }
}

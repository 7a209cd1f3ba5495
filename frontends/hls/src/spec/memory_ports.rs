//! The `ap_memory` or `bram` ports of one memory, less what the core provably never uses.
//!
//! Dataflow tops show all ten signals of every array and tie the unused ones off. Taking those at
//! face value would cost RAM ports, and would hide a wrong role.

use olympus_ir::system::{MemoryPort, ReadRules, WritePins};
use olympus_ir::{Diagnostic, Span};
use olympus_verilog::{Direction, Port};

use super::ports::pin;
use crate::interface::{Interface, Protocol};

pub struct ArrayPorts<'p> {
    /// At least one.
    pub ports: Vec<MemoryPort>,
    /// Of the data.
    pub width: u32,
    /// The narrowest address, unless it has a fixed width, as that of a `bram` port has.
    pub fitted_address: Option<&'p Port>,
    /// Where the core declares the array.
    pub span: Span,
    /// The pins that are left out of `ports`.
    pub spare: Vec<&'p Port>,
}

#[derive(Clone, Copy)]
struct Pins<'p> {
    address: &'p Port,
    enable: &'p Port,
    /// The write enable and the data.
    write: Option<(&'p Port, &'p Port)>,
    read: Option<&'p Port>,
    counts_bytes: bool,
}

/// The suffixes of a port: address, enable, write enable, write data and read data.
type Suffixes = [&'static str; 5];

const AP_MEMORY: [Suffixes; 1] = [["_address", "_ce", "_we", "_d", "_q"]];
const BRAM: [Suffixes; 2] = [
    ["_Addr_A", "_EN_A", "_WEN_A", "_Din_A", "_Dout_A"],
    ["_Addr_B", "_EN_B", "_WEN_B", "_Din_B", "_Dout_B"],
];

impl<'p> ArrayPorts<'p> {
    /// `interfaces` is not empty.
    pub fn new(interfaces: &[Interface<'p>], part: usize) -> Result<Self, Diagnostic> {
        let mut declared = Vec::new();
        for interface in interfaces {
            let ports = if interface.protocol == Protocol::Bram { &BRAM[..] } else { &AP_MEMORY };
            for suffixes in ports {
                declared.extend(Pins::new(interface, suffixes)?);
            }
        }
        let data: Vec<&Port> = declared.iter().flat_map(|pins| pins.data()).collect();
        if let Some(odd) = data.iter().find(|port| port.width != data[0].width) {
            return Err(malformed(odd, &format!("is not as wide as `{}`", data[0].name)));
        }
        let mut used: Vec<Pins> = declared.iter().filter_map(|pins| pins.in_use()).collect();
        if used.is_empty() {
            used.push(declared[0]);
        }
        used.sort_by_key(|pins| (pins.address.name.len(), &pins.address.name));
        let is_used =
            |port: &&Port| used.iter().flat_map(|pins| pins.all()).any(|p| p.name == port.name);
        let addresses = used.iter().filter(|pins| !pins.counts_bytes).map(|pins| pins.address);
        let signals = interfaces.iter().flat_map(|interface| &interface.signals);
        Ok(Self {
            ports: used.iter().map(|pins| pins.to_port(part, data[0].width)).collect(),
            width: data[0].width,
            fitted_address: addresses.min_by_key(|port| port.width),
            span: declared[0].address.span.clone(),
            spare: signals.map(|&(_, port)| port).filter(|port| !is_used(port)).collect(),
        })
    }
}

impl<'p> Pins<'p> {
    /// The port with `suffixes`, if the interface has it.
    fn new(interface: &Interface<'p>, suffixes: &Suffixes) -> Result<Option<Self>, Diagnostic> {
        let [address, enable, write_enable, data, read] = suffixes.map(|s| interface.signal(s));
        let Some(address) = address else { return Ok(None) };
        let outputs = [Some(address), enable, write_enable, data].into_iter().flatten();
        let mut facing = (outputs.map(|port| (port, Direction::Output)))
            .chain(read.map(|port| (port, Direction::Input)));
        if let Some((port, _)) = facing.find(|(port, direction)| port.direction != *direction) {
            return Err(malformed(port, "has the wrong direction"));
        }
        let enable = enable.ok_or_else(|| malformed(address, "has no enable"))?;
        if enable.width > 1 {
            return Err(malformed(enable, "is wider than one bit"));
        }
        let write = match (write_enable, data) {
            (Some(enable), Some(data)) if enable.width > 1 && 8 * enable.width != data.width => {
                return Err(malformed(enable, "has neither one bit nor one for each byte"));
            }
            (Some(enable), Some(data)) => Some((enable, data)),
            (Some(enable), None) => return Err(malformed(enable, "has no write data")),
            (None, Some(data)) => return Err(malformed(data, "has no write enable")),
            (None, None) if read.is_none() => return Err(malformed(address, "has no data")),
            (None, None) => None,
        };
        let counts_bytes = interface.protocol == Protocol::Bram;
        let pins = Self { address, enable, write, read, counts_bytes };
        let is_odd = |data: &&Port| data.width < 8 || !data.width.is_power_of_two();
        match pins.data().find(is_odd).filter(|_| counts_bytes) {
            Some(data) => Err(malformed(data, "is not 1, 2, 4 or another power of two of bytes")),
            None => Ok(Some(pins)),
        }
    }

    /// What is left without the idle halves; `None` if that is nothing.
    fn in_use(self) -> Option<Self> {
        let write = self.write.filter(|(enable, _)| !enable.idle);
        // A port that does not write keeps its read data, used or not.
        let read = self.read.filter(|data| !data.idle || write.is_none());
        let does_something = !self.enable.idle && (write.is_some() || read.is_some());
        does_something.then_some(Self { write, read, ..self })
    }

    fn data(self) -> impl Iterator<Item = &'p Port> {
        self.write.map(|(_, data)| data).into_iter().chain(self.read)
    }

    fn all(self) -> impl Iterator<Item = &'p Port> {
        let write_enable = self.write.map(|(enable, _)| enable);
        [self.address, self.enable].into_iter().chain(write_enable).chain(self.data())
    }

    fn to_port(self, part: usize, width: u32) -> MemoryPort {
        let name = |port: &Port| port.name.clone();
        MemoryPort {
            part,
            address: pin(self.address),
            address_shift: if self.counts_bytes { (width / 8).ilog2() } else { 0 },
            enable: name(self.enable),
            write: self.write.map(|(we, data)| WritePins { enable: pin(we), data: name(data) }),
            read_data: self.read.map(name),
            reads: ReadRules::default(),
        }
    }
}

fn malformed(port: &Port, why: &str) -> Diagnostic {
    Diagnostic::error("bad-memory-port", format!("`{}` {why}", port.name)).at(&port.span, "").help(
        "a memory port has the outputs `_address0` and `_ce0`, with the outputs `_we0` and `_d0`, \
         the input `_q0`, or all three",
    )
}

//! The bus ports of a core: AXI masters, Bambu's memory bus, and `s_axilite` slaves.

use olympus_ir::system::{Bus, BusProtocol, Register, Signals, Slave, ValuePort};
use olympus_ir::{Diagnostic, Span};
use olympus_schema::unsupported;
use olympus_verilog::{Direction, Port};

use super::ports::pin;
use super::values::{CoreValue, return_name};
use crate::interface::{Interface, Protocol};
use crate::registers::{MemoryRegion, RegisterMap};

/// Pins that are there together or not at all, by whether the master or the slave drives them.
struct Group {
    forward: &'static str,
    back: &'static str,
    optional_forward: &'static str,
    optional_back: &'static str,
}

const READS: Group = Group {
    forward: "ARVALID ARADDR RREADY",
    back: "ARREADY RVALID RDATA",
    optional_forward: "ARLEN ARSIZE ARBURST ARID",
    optional_back: "RLAST RID",
};
const WRITES: Group = Group {
    forward: "AWVALID AWADDR WVALID WDATA BREADY",
    back: "AWREADY WREADY BVALID",
    optional_forward: "AWLEN AWSIZE AWBURST AWID WSTRB",
    optional_back: "BID",
};
const LITE: Group = Group {
    forward: "ARVALID ARADDR RREADY AWVALID AWADDR WVALID WDATA BREADY",
    back: "ARREADY RVALID RDATA AWREADY WREADY BVALID",
    optional_forward: "WSTRB",
    optional_back: "",
};
const BAMBU: Group = Group {
    forward: "Mout_oe_ram Mout_we_ram Mout_addr_ram Mout_Wdata_ram Mout_data_ram_size",
    back: "M_Rdata_ram M_DataRdy",
    optional_forward: "",
    optional_back: "",
};

#[derive(Default)]
pub struct CoreBuses<'p> {
    /// Each with the place where the core declares it.
    pub masters: Vec<(Bus, Span)>,
    pub slaves: Vec<Slave>,
    /// The slave whose word 0 starts the core.
    pub control: Option<usize>,
    /// The registers of all slaves.
    pub values: Vec<CoreValue>,
    /// Each with its slave.
    pub memories: Vec<(usize, &'p MemoryRegion)>,
    /// Pins that nothing here needs, such as responses, which are always OKAY.
    pub spare: Vec<&'p Port>,
}

fn malformed(interface: &Interface, why: &str) -> Diagnostic {
    Diagnostic::error("bad-bus", format!("`{}` {why}", interface.name))
        .at(&interface.first().span, "")
        .help("a bus must have the pins and widths that HLS tools give it")
}

impl Group {
    /// Adds the group's pins to `signals`. The core drives the forward ones if it is the master.
    fn take(&self, interface: &Interface, signals: &mut Signals) -> Result<(), Diagnostic> {
        let is_master = interface.protocol != Protocol::AxiSlave;
        let lists = [
            (self.forward, is_master, true),
            (self.back, !is_master, true),
            (self.optional_forward, is_master, false),
            (self.optional_back, !is_master, false),
        ];
        for (names, is_output, is_required) in lists {
            for name in names.split_whitespace() {
                let port = interface.signal(name).or_else(|| interface.signal(&format!("_{name}")));
                let is_flag = ["VALID", "READY", "LAST"].iter().any(|end| name.ends_with(end));
                match port {
                    Some(port) if (port.direction == Direction::Output) != is_output => {
                        return Err(malformed(interface, &format!("has `{name}` the wrong way")));
                    }
                    Some(port) if is_flag && port.width > 1 => {
                        return Err(malformed(interface, &format!("has a wide `{name}`")));
                    }
                    Some(port) => drop(signals.insert(name.into(), pin(port))),
                    None if is_required => {
                        return Err(malformed(interface, &format!("has no `{name}`")));
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// The one width that all of `names` have, where they are there.
fn common_width(signals: &Signals, names: &[&str]) -> Option<u32> {
    let mut widths = names.iter().filter_map(|name| Some(signals.get(*name)?.width));
    let first = widths.next()?;
    widths.all(|width| width == first).then_some(first)
}

impl<'p> CoreBuses<'p> {
    fn keep_spare(&mut self, interface: &Interface<'p>, signals: &Signals) {
        let ports = interface.signals.iter().map(|&(_, port)| port);
        self.spare.extend(ports.filter(|port| signals.values().all(|pin| pin.name != port.name)));
    }

    pub fn add_master(
        &mut self,
        interface: &Interface<'p>,
        is_bambu: bool,
    ) -> Result<(), Diagnostic> {
        let mut signals = Signals::new();
        let (protocol, widths);
        if interface.protocol == Protocol::BambuBus {
            if let Some(port) = interface.signal("S_oe_ram") {
                let error = unsupported("a Bambu core with a slave memory port", &port.span);
                return Err(error.help("make it without `--expose-globals`"));
            }
            BAMBU.take(interface, &mut signals)?;
            let channels = common_width(&signals, &["Mout_oe_ram", "Mout_we_ram", "M_DataRdy"]);
            let each = |names: &[&str]| {
                let (width, channels) = common_width(&signals, names).zip(channels)?;
                width.is_multiple_of(channels).then_some(width / channels)
            };
            protocol = BusProtocol::Bambu { channels: channels.unwrap_or(1) };
            widths = each(&["Mout_data_ram_size"])
                .and(each(&["Mout_addr_ram"]).zip(each(&["Mout_Wdata_ram", "M_Rdata_ram"])));
        } else {
            for (group, valid) in [(READS, "_ARVALID"), (WRITES, "_AWVALID")] {
                if interface.signal(valid).is_some() {
                    group.take(interface, &mut signals)?;
                }
            }
            protocol = if is_bambu { BusProtocol::BambuAxi } else { BusProtocol::Axi };
            widths = common_width(&signals, &["ARADDR", "AWADDR"])
                .zip(common_width(&signals, &["RDATA", "WDATA"]));
        }
        let is_usual =
            |&(_, data): &(u32, u32)| data.is_power_of_two() && (8..=1024).contains(&data);
        let (address_bits, data_bits) = widths
            .filter(is_usual)
            .ok_or_else(|| malformed(interface, "has pins of unusual or differing widths"))?;
        self.keep_spare(interface, &signals);
        let name = if interface.protocol == Protocol::BambuBus { "Mout" } else { interface.name };
        let bus = Bus { name: name.to_owned(), protocol, address_bits, data_bits, signals };
        self.masters.push((bus, interface.first().span.clone()));
        Ok(())
    }

    pub fn add_slave(
        &mut self,
        interface: &Interface<'p>,
        maps: &'p [RegisterMap],
        is_only_slave: bool,
    ) -> Result<(), Diagnostic> {
        let mut signals = Signals::new();
        LITE.take(interface, &mut signals)?;
        if common_width(&signals, &["RDATA", "WDATA"]) != Some(32) {
            return Err(malformed(interface, "is not 32 bits wide"));
        }
        let ending = format!("_{}_s_axi", interface.name.trim_start_matches("s_axi_"));
        let named = maps.iter().filter(|map| map.module.ends_with(&ending));
        let map = named.min_by_key(|map| map.module.len());
        let map = map.or(maps.first().filter(|_| is_only_slave && maps.len() == 1));
        let map = map.ok_or_else(|| {
            let message = format!("cannot find the registers of `{}`", interface.name);
            Diagnostic::error("no-register-map", message).at(&interface.first().span, "").help(format!(
                "list the file of the module `*{ending}` in `sources` as the HLS tool wrote it, \
                 with the table of addresses in its comments"
            ))
        })?;
        let slave = self.slaves.len();
        for value in &map.values {
            if value.has_acknowledge && !value.is_input {
                let error = unsupported("an output register with `ap_ack`", &value.span);
                return Err(error.help("give the argument `mode=ap_vld`, which is the default"));
            }
            let (offset, width, valid) = (value.offset, value.width, value.valid);
            let port = Some(ValuePort::Register(Register { slave, offset, width, valid }));
            let (input, output) = if value.is_input { (port, None) } else { (None, port) };
            let name = return_name(&value.name).unwrap_or(value.name.clone());
            self.values.push(CoreValue { name, span: value.span.clone(), width, input, output });
        }
        self.memories.extend(map.memories.iter().map(|memory| (slave, memory)));
        self.control = self.control.or(map.has_control.then_some(slave));
        self.keep_spare(interface, &signals);
        self.slaves.push(Slave { name: interface.name.to_owned(), signals });
        Ok(())
    }
}

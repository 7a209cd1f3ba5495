//! The masters of a core, served from the arrays that its pointers point to.
//!
//! Each half of an AXI master and each channel of Bambu's bus is a user of one port of those arrays.

use olympus_ir::memory::PortSignal;
use olympus_ir::system::{Bus, BusProtocol, CoreSpec, DECODED_BITS};
use olympus_netlist::{Expr, Instance};

use super::core::{Memories, Wiring, any_of};
use super::core_windows::User;
use crate::memories::{READ_PORT, WRITE_PORT, channel_port};

/// The bits of an address that the guards look at.
fn address_bits(bus: &Bus) -> u32 {
    if bus.address_bits > DECODED_BITS { 2 * DECODED_BITS } else { DECODED_BITS }
}

impl Wiring {
    pub fn connect_buses(&mut self, kernel: &CoreSpec, memories: &Memories) {
        let mut users = Vec::new();
        for (number, bus) in
            kernel.core.buses.iter().enumerate().filter(|&(bus, _)| !kernel.is_direct_bus(bus))
        {
            self.module.section(format!("The master {}", bus.name));
            if let BusProtocol::Bambu { channels } = bus.protocol {
                users.extend(self.bambu_channels(number, bus, channels));
            } else {
                users.extend(bus.reads().then(|| self.axi_reader(number, bus)));
                users.extend(bus.writes().then(|| self.axi_writer(number, bus)));
            }
        }
        for array in &kernel.arrays {
            if let Some((port, base)) = array.pointer() {
                self.give(port, &Expr::literal(port.width(), base));
            }
            if !array.is_direct() {
                self.open_windows(array, memories, &mut users);
            }
        }
        for user in users {
            self.report_lost(kernel, &user);
            // The bus may have no array that it can write, or none at all.
            let driven = user.writes.into_iter().map(|(_, net)| net);
            self.module.leave_unused(Expr::concat(driven.chain([user.request, user.address])));
            for (wire, terms) in [user.granted, user.blocked, user.word].into_iter().flatten() {
                self.module.assign(&wire, any_of(terms, wire.width()));
            }
        }
    }

    /// A wire on the port `name` of `instance`.
    pub fn expose(&mut self, instance: &mut Instance, name: &str, width: u32) -> Expr {
        let wire = self.module.wire(format!("{}_{name}", &instance.name["u_".len()..]), width);
        instance.connections.push((name.to_owned(), wire.clone()));
        wire
    }

    /// `width` bits of an output of the core, or `default` if the bus lacks it.
    fn listen(&mut self, bus: &Bus, name: &str, width: u32, default: Expr) -> Expr {
        let Some(pin) = bus.signals.get(name) else { return default };
        let wire = self.tap(&pin.name, pin.width);
        if pin.width > width {
            self.module.leave_unused(wire.slice(width, pin.width - width));
        }
        wire.resized(width)
    }

    /// The block that serves one half of an AXI master from the chip.
    fn axi_half(&self, bus: &Bus, half: &str) -> Instance {
        (self.block(&format!("olympus_axi_{half}"), format!("u_{}_{half}", bus.name)))
            .parameter("ADDR_BITS", address_bits(bus))
            .parameter("DATA_BITS", bus.data_bits)
            .parameter("LOW_LANES", bus.protocol == BusProtocol::BambuAxi)
    }

    /// Joins `block` to the read half of `bus`.
    pub fn join_reads(&mut self, block: Instance, bus: &Bus, address_bits: u32) -> Instance {
        let others = [("RVALID", 1), ("RREADY", 1), ("RDATA", bus.data_bits), ("RLAST", 1)];
        self.join_half(block, bus, ("AR", address_bits), &others)
    }

    pub fn join_writes(&mut self, block: Instance, bus: &Bus, address_bits: u32) -> Instance {
        let (bits, bytes) = (bus.data_bits, bus.data_bits / 8);
        let others = [
            ("WVALID", 1),
            ("WREADY", 1),
            ("WDATA", bits),
            ("WSTRB", bytes),
            ("BVALID", 1),
            ("BREADY", 1),
        ];
        self.join_half(block, bus, ("AW", address_bits), &others)
    }

    fn join_half(
        &mut self,
        block: Instance,
        bus: &Bus,
        (channel, address_bits): (&str, u32),
        others: &[(&str, u32)],
    ) -> Instance {
        let id_bits = bus.signals.get(&*format!("{channel}ID")).map_or(1, |pin| pin.width);
        let mut instance = block.parameter("ID_BITS", id_bits);
        let address_channel = [
            ("VALID", 1),
            ("READY", 1),
            ("ADDR", address_bits),
            ("LEN", 8),
            ("SIZE", 3),
            ("BURST", 2),
            ("ID", id_bits),
        ]
        .map(|(field, width)| (format!("{channel}{field}"), width));
        let answer_id = (if channel == "AR" { "RID" } else { "BID" }, id_bits);
        let others =
            others.iter().chain([&answer_id]).map(|&(name, width)| (name.to_owned(), width));
        for (name, width) in address_channel.into_iter().chain(others) {
            let is_answer = name.starts_with(['R', 'B']) != name.ends_with("READY");
            if is_answer {
                let wire = self.expose(&mut instance, &name.to_lowercase(), width);
                if let Some(pin) = bus.signals.get(&*name) {
                    self.connect(&pin.name, &wire.resized(pin.width));
                }
                if bus.signals.get(&*name).is_none_or(|pin| pin.width < width) {
                    self.module.leave_unused(wire);
                }
                continue;
            }
            let default = match &name[2..] {
                "SIZE" => Expr::literal(width, (bus.data_bits / 8).ilog2()),
                "BURST" => Expr::literal(width, 1_u8),
                _ if name == "WSTRB" => Expr::ones(width),
                _ => Expr::zeros(width),
            };
            instance =
                instance.connect(name.to_lowercase(), &self.listen(bus, &name, width, default));
        }
        instance
    }

    fn axi_user(
        &mut self,
        instance: &mut Instance,
        (number, bus): (usize, &Bus),
        port: &str,
    ) -> User {
        let request = self.expose(instance, "request", 1);
        let address = self.expose(instance, "address", address_bits(bus));
        let blocked = Some((self.expose(instance, "blocked", 1), Vec::new()));
        User { blocked, ..User::new(number, port, request, address) }
    }

    fn axi_reader(&mut self, number: usize, bus: &Bus) -> User {
        let mut instance = self.join_reads(self.axi_half(bus, "reader"), bus, address_bits(bus));
        let mut user = self.axi_user(&mut instance, (number, bus), READ_PORT);
        user.word = Some((self.expose(&mut instance, "word", bus.data_bits), Vec::new()));
        self.module.instantiate(instance);
        user
    }

    fn axi_writer(&mut self, number: usize, bus: &Bus) -> User {
        let (bits, bytes) = (bus.data_bits, bus.data_bits / 8);
        let mut instance = self.join_writes(self.axi_half(bus, "writer"), bus, address_bits(bus));
        let mut user = self.axi_user(&mut instance, (number, bus), WRITE_PORT);
        user.writes = vec![
            (PortSignal::WriteData, self.expose(&mut instance, "word", bits)),
            (PortSignal::WriteMask, self.expose(&mut instance, "mask", bytes)),
        ];
        self.module.instantiate(instance);
        user
    }

    fn bambu_channels(&mut self, number: usize, bus: &Bus, channels: u32) -> Vec<User> {
        let pins =
            bus.signals.iter().map(|(name, pin)| (name.as_str(), self.tap(&pin.name, pin.width)));
        let pins: std::collections::BTreeMap<&str, Expr> = pins.collect();
        self.module.leave_unused(Expr::concat(
            ["Mout_addr_ram", "Mout_data_ram_size"].map(|name| pins[name].clone()),
        ));
        let serve = |channel: u32| {
            let share = |name: &str| {
                let width = pins[name].width() / channels;
                pins[name].slice(channel * width, width)
            };
            let (read, write) = (share("Mout_oe_ram"), share("Mout_we_ram"));
            let address = share("Mout_addr_ram").resized(address_bits(bus));
            let mut instance = (self.block("olympus_bambu_channel", format!("u_channel{channel}")))
                .parameter("DATA_BITS", bus.data_bits)
                .connect("read", &read)
                .connect("write", &write)
                .connect("low_address", &address.resized(7))
                .connect("size_bits", &share("Mout_data_ram_size").resized(11))
                .connect("write_data", &share("Mout_Wdata_ram"))
                .connect("read_data", &share("M_Rdata_ram"))
                .connect("data_ready", &share("M_DataRdy"));
            let mut user = User::new(number, &channel_port(channel), read | write.clone(), address);
            user.writes = vec![
                (PortSignal::WriteEnable, write),
                (PortSignal::WriteData, self.expose(&mut instance, "write_word", bus.data_bits)),
                (PortSignal::WriteMask, self.expose(&mut instance, "mask", bus.data_bits / 8)),
            ];
            user.granted = Some((self.expose(&mut instance, "hit", 1), Vec::new()));
            user.word = Some((self.expose(&mut instance, "read_word", bus.data_bits), Vec::new()));
            self.module.instantiate(instance);
            user
        };
        (0..channels).map(serve).collect()
    }
}

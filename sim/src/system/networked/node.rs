//! One FPGA: a Verilated Role between its memory and its UDP streams.

use olympus_ir::plan::shell::PENDING_NET;
use olympus_ir::plan::{Channel, Plan};
use verilator_sys::{Design, Error, Instance, Model, Port};

use super::network::Datagram;
use super::udp::UdpPort;
use crate::system::axi::{Grant, Grants, Link, MemoryPort};
use crate::system::card::Fault;
use crate::system::memory::{CheckBits, Memory};
use crate::system::noise::Noise;
use crate::system::{BuiltSystem, Options, models};

const RESET_CYCLES: u32 = 16;

/// The model of each node's Role.
pub fn compile(system: BuiltSystem, options: &Options) -> Result<Vec<Model>, Error> {
    models::each_fpga(system, options, |_, node, options| compile_node(node, options))
}

fn compile_node(system: BuiltSystem, options: &Options) -> Result<Model, Error> {
    let design = models::of_shell_top(system, options)?;
    Model::compile(&Design { top: "olympus_role_harness".into(), ..design }, system.cache)
}

#[derive(Debug)]
pub struct Node {
    pub rank: u8,
    pub port: MemoryPort,
    /// The address and the value of a register write that ended in the last cycle.
    pub written: Option<(u32, u32)>,
    udp: UdpPort,
    memory: Memory,
    /// The host allocates, out of the model's sight, so the Role may touch all of the memory.
    grants: Grants,
    top: Instance,
    entropy: (Port, Noise),
    clock: Port,
    reset: Port,
    interrupts: Port,
    write_probes: [Port; 3],
}

impl Node {
    pub fn new(
        plan: &Plan,
        (model, mut top): (&Model, Instance),
        rank: u8,
        noise: &mut Noise,
    ) -> Result<Self, Error> {
        let (kind, channel) = (&plan.board.memories[0], Channel { memory: 0, index: 0 });
        let mut memory = Memory::new(&plan.board.memories, plan.clock_mhz, noise);
        memory.check_bits = Some(CheckBits::default());
        let bytes = memory.banks.allocate_whole(channel);
        let link = Link {
            name: "Mp1".into(),
            word_bytes: u64::from(kind.port_bits[0] / 8),
            max_burst_beats: kind.max_burst_beats.into(),
            channel,
            route: memory.bandwidth.route(channel),
        };
        top.set(model.port("rank")?, rank.into());
        let all = Grant {
            name: "the node's memory".into(),
            bytes,
            readable: true,
            writable: true,
            line_bytes: 1,
        };
        Ok(Self {
            rank,
            port: MemoryPort::new(model, link, noise)?,
            written: None,
            udp: UdpPort::new(model, noise)?,
            memory,
            grants: Grants(vec![all]),
            top,
            entropy: (model.port("entropy")?, noise.fork()),
            clock: model.port("clk")?,
            reset: model.port("rst")?,
            interrupts: model.port(PENDING_NET)?,
            write_probes: [
                model.port("written")?,
                model.port("written_address")?,
                model.port("written_value")?,
            ],
        })
    }

    pub fn notes(&self) -> String {
        self.top.notes()
    }

    pub fn reset(&mut self) -> Result<(), Error> {
        self.top.set(self.reset, 1);
        for _ in 0..RESET_CYCLES {
            self.set_clock(false)?;
            self.set_clock(true)?;
        }
        self.top.set(self.reset, 0);
        Ok(())
    }

    pub fn arrive(&mut self, datagram: Datagram, is_probe: bool) {
        self.udp.arrive(&self.top, datagram, is_probe);
    }

    /// Simulates cycle `now`, and gives the datagram that leaves in it.
    #[inline]
    pub fn tick(&mut self, now: u64, line_has_room: bool) -> Result<Option<Datagram>, Fault> {
        self.top.set(self.entropy.0, self.entropy.1.word() >> 32);
        self.udp.drive(&mut self.top, line_has_room);
        self.port.drive(&mut self.top, &mut self.memory, now);
        self.set_clock(false)?;
        let sent = self.udp.sample(&self.top, self.rank)?;
        self.port.sample(&self.top, &self.grants, &mut self.memory, now)?;
        let [written, address, value] = self.write_probes.map(|port| self.top.get(port) as u32);
        self.written = (written == 1).then_some((address, value));
        self.set_clock(true)?;
        Ok(sent)
    }

    /// Whether the interrupt of the unit in this seat is high.
    #[inline]
    pub fn interrupts(&self, seat: u32) -> bool {
        self.top.get(self.interrupts) >> seat & 1 == 1
    }

    #[inline]
    fn set_clock(&mut self, high: bool) -> Result<(), Error> {
        self.top.set(self.clock, high.into());
        self.top.eval()
    }
}

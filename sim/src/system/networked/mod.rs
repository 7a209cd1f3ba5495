//! cloudFPGA nodes on a network. The driver sends the same datagrams as to real ones.

mod capture;
mod network;
mod node;
mod tamper;
mod udp;
mod unit;
mod watchdog;

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use olympus_host::protocol::{Hangup, Port, Reply, Request, UnitId};
use olympus_ir::network::BRIDGE_PORT;
use olympus_ir::plan::cluster::{Link, LinkEnd};

use self::capture::Capture;
use self::network::{Address, Datagram, Network};
use self::node::Node;
pub use self::node::compile;
use self::tamper::Tamperer;
use self::unit::Unit;
use super::noise::Noise;
use super::shell::{Shell, Stop};
use super::{BuiltSystem, BusError, Error, LinkResult, Options, models};

/// Nothing may count on a rank or on the host's port, so none is the obvious one.
const FIRST_RANK: u8 = 3;
const HOST: Address = Address { rank: 61, port: 40_000 };
/// The model's own address, from which it asks a unit what it waits for.
const PROBE: Address = Address { rank: 62, port: 40_001 };
/// The shell holds a Role back once about two datagrams wait for the line.
const MOST_BACKLOG_CYCLES: u64 = 300;

/// How the network behaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct NetworkOptions<'a> {
    /// The probability that a datagram is lost; and again that it is repeated, and that it is late.
    pub loss: f64,
    /// The probability that a frame of a protected link is altered, cut short or followed by an old one.
    pub tamper: f64,
    /// A node, and the cycle in which it dies.
    pub death: Option<(usize, u64)>,
    /// Where to write every datagram, as pcap.
    pub capture: Option<&'a Path>,
}

/// Its time advances only while the host waits for a datagram or for a unit.
#[derive(Debug)]
pub struct Cluster {
    nodes: Vec<Node>,
    units: Vec<Unit>,
    links: Vec<Link>,
    network: Network,
    tamperer: Tamperer,
    capture: Option<Capture>,
    clock_mhz: f64,
    death: Option<(usize, u64)>,
    to_host: VecDeque<Datagram>,
    to_probe: Option<Datagram>,
    /// The next cycle to simulate.
    now: u64,
    stall: f64,
    max_cycles: Option<u64>,
    hangup: Hangup,
}

impl Cluster {
    pub fn new(system: BuiltSystem, options: &Options) -> Result<Self, Error> {
        let (plan, mut noise) = (system.plan, Noise::new(options.seed, options.stall));
        let mut nodes = Vec::new();
        for ((name, own), model) in plan.fpgas().into_iter().zip(compile(system, options)?) {
            let top = match options.waves {
                None => model.instance(),
                Some(file) if nodes.is_empty() => model.instance_with_waves(file),
                Some(file) => model.instance_with_waves(&models::waves_of(file, &name)),
            };
            let mut node =
                Node::new(own, (&model, top?), FIRST_RANK + nodes.len() as u8, &mut noise)?;
            node.reset()?;
            nodes.push(node);
        }
        let units = plan.kernels.iter().enumerate().flat_map(|(kernel, planned)| {
            options
                .units
                .of(planned)
                .into_iter()
                .map(move |unit| Unit::new(plan, UnitId { kernel, unit }))
        });
        let NetworkOptions { loss, tamper, death, capture } = options.network;
        let protected = plan.links().iter().filter(|link| link.is_protected());
        let capture = capture.map(Capture::create).transpose();
        Ok(Self {
            nodes,
            units: units.collect(),
            links: plan.links().to_vec(),
            network: Network::new(noise.word(), loss),
            tamperer: Tamperer::new(noise.word(), tamper, protected.map(receiver_of)),
            clock_mhz: system.plan.clock_mhz,
            capture: capture
                .map_err(|error| Error::Setup(format!("cannot write the capture: {error}")))?,
            death,
            to_host: VecDeque::new(),
            to_probe: None,
            now: 0,
            stall: options.stall,
            max_cycles: options.max_cycles,
            hangup: options.hangup.cloned().unwrap_or_default(),
        })
    }

    fn tick(&mut self) -> Result<(), Stop> {
        if self.hangup.has_happened() {
            return Err(Stop::Refused("the host has gone".into()));
        }
        let now = self.now;
        while let Some(datagram) = self.network.next_arrival(now) {
            match self.nodes.iter_mut().find(|node| node.rank == datagram.to.rank) {
                Some(node) => node.arrive(datagram, false),
                None if datagram.to == HOST => self.to_host.push_back(datagram),
                None => {}
            }
        }
        for number in 0..self.nodes.len() {
            if self.is_dead(number) {
                continue;
            }
            let node = &mut self.nodes[number];
            let has_room = self.network.backlog(node.rank, now) < MOST_BACKLOG_CYCLES;
            let broken = |fault| Stop::Broken(format!("node {number}, cycle {now}: {fault}"));
            match node.tick(now, has_room).map_err(broken)? {
                Some(datagram) if datagram.to == PROBE => self.to_probe = Some(datagram),
                Some(datagram) => self.send(datagram)?,
                None => {}
            }
        }
        self.units.iter_mut().for_each(|unit| unit.follow(&self.nodes, now));
        self.now += 1;
        crate::progress::count_cycle();
        Ok(())
    }

    #[inline]
    fn is_dead(&self, node: usize) -> bool {
        self.death.is_some_and(|(dead, cycle)| dead == node && self.now >= cycle)
    }

    fn send(&mut self, mut datagram: Datagram) -> Result<(), Stop> {
        if let Some(capture) = &mut self.capture {
            let unwritten = |error| Stop::Broken(format!("cannot write the capture: {error}"));
            let time = Duration::from_nanos((self.now as f64 * 1e3 / self.clock_mhz) as u64);
            capture.record(&datagram, time).map_err(unwritten)?;
        }
        let replayed = self.tamperer.meddle(&mut datagram);
        [datagram].into_iter().chain(replayed).for_each(|each| self.network.send(each, self.now));
        Ok(())
    }

    fn link_result(&mut self, link: &Link) -> Result<LinkResult, Stop> {
        let [sender, receiver] = link.ends;
        let tampered = self.tamperer.records.get(&receiver_of(link)).cloned().unwrap_or_default();
        let mut count =
            |end: LinkEnd, offset| self.peek(end.node, end.registers() + offset).map(u64::from);
        Ok(LinkResult {
            name: link.name.clone(),
            frames: count(receiver, 0x08)?,
            timeouts: count(sender, 0x0c)?,
            repeated: count(receiver, 0x0c)?,
            rejected: count(receiver, 0x10)?,
            altered: tampered.altered,
            replayed: tampered.replayed,
        })
    }

    fn bridge_of(&self, node: usize) -> Result<Address, Stop> {
        let found = self.nodes.get(node).ok_or_else(|| format!("there is no node {node}"));
        Ok(Address { rank: found.map_err(Stop::Refused)?.rank, port: BRIDGE_PORT })
    }

    fn now_us(&self) -> u64 {
        (self.now as f64 / self.clock_mhz) as u64
    }

    fn receive(&mut self, until_us: u64) -> Result<Reply, Stop> {
        while self.to_host.is_empty() && self.now_us() < until_us {
            self.tick()?;
        }
        let got = self.to_host.pop_front();
        let (rank, data) = got.map_or((FIRST_RANK, Vec::new()), |got| (got.from.rank, got.bytes));
        Ok(Reply::Datagram { node: usize::from(rank - FIRST_RANK), data })
    }

    fn find(&self, id: UnitId) -> Result<usize, Stop> {
        let found = self.units.iter().position(|unit| unit.id == id);
        found.ok_or_else(|| Stop::not_simulated(id))
    }
}

fn receiver_of(link: &Link) -> Address {
    Address { rank: FIRST_RANK + link.ends[1].node as u8, port: link.ends[1].port() }
}

impl Shell for Cluster {
    fn answer(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::Open => Ok(Reply::Units(self.units.iter().map(|unit| unit.id).collect())),
            Request::Send { node, data } => {
                let datagram = Datagram { from: HOST, to: self.bridge_of(node)?, bytes: data };
                self.send(datagram).map(|()| Reply::Done)
            }
            Request::Receive { until_us } => self.receive(until_us),
            Request::Clock => Ok(Reply::Microseconds(self.now_us())),
            Request::Wait { unit } => self.wait(self.find(unit)?).map(|()| Reply::Done),
            Request::Close => Ok(Reply::Done),
            _ => Err(Stop::Refused("this board takes only datagrams: rebuild the program".into())),
        }
    }

    fn inject(&mut self, port: Port, error: BusError) -> Result<(), Stop> {
        let node = self.units[self.find(port.unit)?].parts[0].node;
        self.nodes[node].port.inject(error);
        Ok(())
    }

    fn expect_latency(&mut self, kernel: usize, cycles: u64) {
        let units = self.units.iter_mut().filter(|unit| unit.id.kernel == kernel);
        for part in units.flat_map(|unit| &mut unit.parts) {
            part.spec.core_latency = part.spec.core_latency.max(cycles);
        }
    }

    fn notes(&self, unit: UnitId) -> String {
        self.find(unit)
            .map(|at| self.nodes[self.units[at].parts[0].node].notes())
            .unwrap_or_default()
    }

    fn links(&mut self, kernel: usize) -> Vec<LinkResult> {
        let links = self.links.clone().into_iter().filter(|link| link.kernel == kernel);
        links.filter_map(|link| self.link_result(&link).ok()).collect()
    }

    fn take_cycles(&mut self, unit: UnitId) -> u64 {
        self.find(unit).map_or(0, |at| std::mem::take(&mut self.units[at].cycles))
    }
}

//! An ideal AXI4 slave: always ready, with any number of bursts in flight, and in order.

use std::collections::{BTreeMap, VecDeque};

use olympus_ir::system::{Bus, BusProtocol};
use verilator_sys::{Error, Instance, Model, Port};

use super::address_space::Transfer;
use crate::bare::AccessKind;

const FIXED: u64 = 0;
const INCR: u64 = 1;

/// The pins of a bus, by their standard names. One that is absent is low, and driven in vain.
#[derive(Clone, Debug)]
pub struct BusPins(BTreeMap<String, Port>);

impl BusPins {
    pub fn connect(signals: &olympus_ir::system::Signals, model: &Model) -> Result<Self, Error> {
        let pins = signals.iter().map(|(name, pin)| Ok((name.clone(), model.port(&pin.name)?)));
        pins.collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, core: &Instance, name: &str) -> Option<u64> {
        self.0.get(name).map(|&pin| core.get(pin))
    }

    pub fn is_high(&self, core: &Instance, name: &str) -> bool {
        self.get(core, name) == Some(1)
    }

    pub fn bytes<'c>(&self, core: &'c Instance, name: &str) -> Option<&'c [u8]> {
        self.0.get(name).map(|&pin| core.bytes(pin))
    }

    pub fn set(&self, core: &mut Instance, name: &str, value: u64) {
        self.set_bytes(core, name, &value.to_le_bytes());
    }

    pub fn set_bytes(&self, core: &mut Instance, name: &str, value: &[u8]) {
        if let Some(&pin) = self.0.get(name) {
            core.set_bytes(pin, value);
        }
    }
}

#[derive(Clone, Debug)]
struct Burst {
    address: u64,
    beats: u64,
    beat_bytes: u64,
    is_fixed: bool,
    id: u64,
}

#[derive(Clone, Debug)]
pub struct AxiSlave {
    pins: BusPins,
    bus_bytes: u64,
    /// The addressed byte travels in the lowest lane.
    has_low_lanes: bool,
    reads: VecDeque<Burst>,
    writes: VecDeque<Burst>,
    /// Write data with its strobes, which may come before its address.
    beats: VecDeque<(Vec<u8>, Vec<bool>)>,
    /// The ID of the read beat on offer, and whether it is the last.
    offered: Option<(u64, bool)>,
    responses: VecDeque<u64>,
}

impl AxiSlave {
    pub fn new(bus: &Bus, pins: BusPins) -> Self {
        Self {
            pins,
            bus_bytes: (bus.data_bits / 8).into(),
            has_low_lanes: bus.protocol == BusProtocol::BambuAxi,
            reads: VecDeque::new(),
            writes: VecDeque::new(),
            beats: VecDeque::new(),
            offered: None,
            responses: VecDeque::new(),
        }
    }

    /// The transfers of this cycle, or what is wrong with the core's request.
    pub fn sample(&mut self, core: &Instance) -> Result<Vec<Transfer>, String> {
        let mut transfers = Vec::new();
        if self.pins.is_high(core, "RREADY") {
            self.offered = None;
        }
        if self.pins.is_high(core, "BREADY") {
            self.responses.pop_front();
        }
        if self.offered.is_none()
            && let Some((address, burst)) = next_beat(&mut self.reads)
        {
            self.offered = Some((burst.id, burst.beats == 0));
            let start = self.first_lane(address);
            let lanes = self.bus_bytes - start % self.bus_bytes;
            transfers.push(Transfer::read(start, address - start, vec![true; lanes as usize]));
        }
        if !self.writes.is_empty()
            && let Some((data, enabled)) = self.beats.pop_front()
            && let Some((address, burst)) = next_beat(&mut self.writes)
        {
            self.responses.extend((burst.beats == 0).then_some(burst.id));
            let skipped = address - self.first_lane(address);
            let address = address - skipped;
            transfers.push(Transfer { address, skipped, kind: AccessKind::Write, data, enabled });
        }
        let read =
            self.request(core, ["ARVALID", "ARADDR", "ARLEN", "ARSIZE", "ARBURST", "ARID"])?;
        let write =
            self.request(core, ["AWVALID", "AWADDR", "AWLEN", "AWSIZE", "AWBURST", "AWID"])?;
        self.reads.extend(read);
        self.writes.extend(write);
        if let Some(data) =
            self.pins.bytes(core, "WDATA").filter(|_| self.pins.is_high(core, "WVALID"))
        {
            let strobes = self.pins.bytes(core, "WSTRB");
            let is_set = |at: usize| {
                strobes.is_none_or(|s| s.get(at / 8).is_some_and(|s| s >> (at % 8) & 1 == 1))
            };
            self.beats.push_back((data.to_vec(), (0..data.len()).map(is_set).collect()));
        }
        Ok(transfers)
    }

    /// The address of the byte in the lowest lane.
    fn first_lane(&self, address: u64) -> u64 {
        if self.has_low_lanes { address } else { address - address % self.bus_bytes }
    }

    fn request(&self, core: &Instance, names: [&str; 6]) -> Result<Option<Burst>, String> {
        if !self.pins.is_high(core, names[0]) {
            return Ok(None);
        }
        let [_, address, length, size, kind, id] = names.map(|name| self.pins.get(core, name));
        if !matches!(kind, None | Some(FIXED | INCR)) {
            return Err("a burst that is neither FIXED nor INCR".into());
        }
        Ok(Some(Burst {
            address: address.unwrap_or(0),
            beats: length.unwrap_or(0) % 256 + 1,
            beat_bytes: size.map_or(self.bus_bytes, |size| 1 << (size % 8)),
            is_fixed: kind == Some(FIXED),
            id: id.unwrap_or(0),
        }))
    }

    /// Answers after the clock's edge, when the `transfers` have been carried out.
    pub fn drive(&self, core: &mut Instance, transfers: &[Transfer]) {
        for read in transfers.iter().filter(|transfer| transfer.kind == AccessKind::Read) {
            self.pins.set_bytes(core, "RDATA", &read.data);
        }
        let (id, last) = self.offered.unwrap_or_default();
        let response = self.responses.front();
        let levels = [
            ("ARREADY", 1),
            ("AWREADY", 1),
            ("WREADY", 1),
            ("RVALID", self.offered.is_some().into()),
            ("RID", id),
            ("RLAST", last.into()),
            ("BVALID", response.is_some().into()),
            ("BID", response.copied().unwrap_or(0)),
        ];
        levels.into_iter().for_each(|(name, level)| self.pins.set(core, name, level));
    }
}

/// The address of the next beat, and what is then left of its burst.
fn next_beat(bursts: &mut VecDeque<Burst>) -> Option<(u64, Burst)> {
    let mut burst = bursts.pop_front()?;
    let address = burst.address;
    if !burst.is_fixed {
        burst.address = (address - address % burst.beat_bytes).wrapping_add(burst.beat_bytes);
    }
    burst.beats -= 1;
    if burst.beats > 0 {
        bursts.push_front(burst.clone());
    }
    Some((address, burst))
}

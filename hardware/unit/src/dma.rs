//! The choices for a unit's DMA: lanes, masters, bus width, bursts and FIFOs.

use olympus_ip_library::figures::dma::pack;
use olympus_ip_library::figures::stream::fifo;
use olympus_ir::board::{Board, ExternalMemory};
use olympus_ir::plan::{Master, Transfer};
use olympus_ir::system::{Clocks, HostBuffer, Interface, Protection, Role};
use olympus_ir::{Bits, Bytes, Cycles, Words};

use super::flow::BLOCK_BITS;
use super::footprint::fullest_channel;
use super::parts::widest_lanes;
use super::timing::ChannelSpeed;
use super::workload::{MOST_CORES, Workload};

const OUTSTANDING_BURSTS: u32 = 32;
const MOST_LANES: u32 = 64;
const MOST_MASTERS: u32 = 4;
/// Traffic below this share of the largest buffer's.
const NOT_WORTH_A_MASTER: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dma {
    /// A place in `Board::memories`.
    pub memory: usize,
    pub masters: Vec<Master>,
    pub transfers: Vec<Transfer>,
}

/// The buffers of one kernel on one board.
pub struct Chooser<'a> {
    work: Workload<'a>,
    board: &'a Board,
    clocks: Clocks,
    buffers: Vec<Buffer>,
}

/// A host buffer as it lies on the card.
struct Buffer {
    host: HostBuffer,
    slot_bits: Bits,
    is_protected: bool,
    is_direct: bool,
    /// How often it crosses the bus for each job.
    trips: u64,
    /// The first buffer that it must share a master with.
    leader: usize,
}

impl Buffer {
    fn job_bytes(&self) -> u64 {
        (self.host.elements * u64::from(self.slot_bits)).div_ceil(8)
    }

    /// The bytes that cross the bus for each job.
    fn traffic(&self) -> u64 {
        self.trips * self.job_bytes()
    }
}

/// The fewest elements that fill whole bytes, as a row of the gearbox must.
fn fewest_lanes(Bits(slot_bits): Bits) -> u32 {
    8 >> slot_bits.trailing_zeros().min(3)
}

/// The bits that an element of `buffer` takes on the card: under `layout: dense`, the fewest for
/// which a row still fits the bus.
fn slot_bits(kernel: &Interface, buffer: &HostBuffer, bus_bits: Bits) -> Bits {
    let padded = Bits(8 * buffer.element.bytes());
    let array = kernel.arrays.iter().find(|array| array.name == buffer.name);
    let is_packed = kernel.pins.dense && buffer.role != Role::Const;
    let Some(array) =
        array.filter(|array| is_packed && array.values.is_empty() && !array.is_direct())
    else {
        return padded;
    };
    let is_movable = |&bits: &Bits| match fewest_lanes(bits) {
        1 => true,
        lanes => {
            bits * lanes <= bus_bits
                && u64::from(lanes) <= buffer.elements
                && widest_lanes(array, lanes) == lanes
        }
    };
    (buffer.element.width..padded.get()).map(Bits).find(is_movable).unwrap_or(padded)
}

fn widest_port(memory: &ExternalMemory) -> Bits {
    *memory.port_bits.last().expect("a memory has a port")
}

impl<'a> Chooser<'a> {
    pub fn new(work: Workload<'a>, board: &'a Board, clocks: Clocks) -> Self {
        let kernel = work.kernel;
        let bus_bits = board.memories.iter().map(widest_port).min().expect("a board has a memory");
        let buffer = |(host, leader): (HostBuffer, usize)| {
            let is_protected = kernel.protection(&host.name) != Protection::None;
            let word_bits = if is_protected { bus_bits.min(BLOCK_BITS) } else { bus_bits };
            let (is_direct, trips) = (kernel.is_direct(&host.name), kernel.trips(&host));
            Buffer {
                slot_bits: slot_bits(kernel, &host, word_bits),
                is_protected,
                is_direct,
                trips,
                leader,
                host,
            }
        };
        let buffers = kernel
            .host_buffers()
            .into_iter()
            .zip(crate::direct::leaders(kernel))
            .map(buffer)
            .collect();
        Self { work, board, clocks, buffers }
    }

    fn most_cores(&self) -> u64 {
        let planned =
            if self.work.kernel.stateful || self.work.direct.is_some() { 1 } else { MOST_CORES };
        self.work.kernel.pins.cores.as_ref().map_or(planned, |pin| pin.value).into()
    }

    /// Lanes for each host buffer, from the fewest up to the widest that can matter.
    ///
    /// Each choice halves the time that the longest transfer takes, and widens only those that
    /// need it.
    pub fn lane_choices(&self) -> Vec<Vec<u32>> {
        let each_job =
            self.buffers.iter().filter(|buffer| buffer.traffic() > 0 && !buffer.is_direct);
        let mut rows = each_job.map(|buffer| buffer.host.elements).max().unwrap_or(1);
        // A unit of the most cores hides a transfer this short behind their work.
        let negligible = (self.work.interval().get() / (4 * self.most_cores())).max(1);
        let mut choices = Vec::new();
        loop {
            choices.push(self.buffers.iter().map(|buffer| self.lanes(buffer, rows)).collect());
            if rows <= negligible {
                choices.dedup();
                return choices;
            }
            rows = rows.div_ceil(2);
        }
    }

    /// The lanes that move `buffer` in `rows` cycles, or in as few as can be.
    fn lanes(&self, Buffer { host, slot_bits, is_protected, .. }: &Buffer, rows: u64) -> u32 {
        let array = self.work.kernel.arrays.iter().find(|array| array.name == host.name);
        let Some(array) = array.filter(|array| host.role != Role::Const && !array.is_direct())
        else {
            return self.work.kernel.lanes_of(&host.name);
        };
        let word_bits = |memory| {
            widest_port(memory).min(if *is_protected { BLOCK_BITS } else { Bits(u32::MAX) })
        };
        let widest = self.board.memories.iter().map(word_bits).fold(*slot_bits, Bits::max);
        let fitting = MOST_LANES.min(1 << (widest.get() / slot_bits.get()).ilog2());
        let wanted = host.elements.div_ceil(rows).next_power_of_two().min(fitting.into());
        // At one job a cycle, single values must move together even if their number is odd.
        let is_free = self.work.kernel.overlap.is_some() && array.is_all_values();
        let lanes = if is_free { wanted as u32 } else { widest_lanes(array, wanted as u32) };
        lanes.max(fewest_lanes(*slot_bits))
    }

    /// Every DMA that can feed `lanes`, on every kind of memory that the board has.
    pub fn variants(&self, lanes: &[u32]) -> Vec<Dma> {
        let rows = self.buffers.iter().zip(lanes).filter(|&(_, &lanes)| lanes > 1);
        let widest_row =
            rows.map(|(buffer, lanes)| buffer.slot_bits * *lanes).max().unwrap_or_default();
        let mut variants = Vec::new();
        for (index, memory) in self.board.memories.iter().enumerate() {
            let speed = ChannelSpeed::new(memory, self.clocks);
            // No file tells how often a cache misses, and each miss is a whole line.
            let is_cached =
                self.buffers.iter().any(|own| own.is_direct && own.host.role == Role::Const);
            // The latency of a generated core counts on the widest port.
            let is_widest = is_cached || !self.work.kernel.known_trips.is_empty();
            let least = if is_widest { widest_row.max(widest_port(memory)) } else { widest_row };
            for &data_bits in memory.port_bits.iter().filter(|&&bits| bits >= least) {
                let master = self.master(memory, data_bits);
                // Two narrow masters cost more than one twice as wide.
                // That does not hold for a core's own, which each have a width and a pace of their own.
                let may_be_many = data_bits == widest_port(memory) || self.work.direct.is_some();
                let most = if may_be_many { memory.channels } else { 1 };
                let masters = self.masters_worth_having(lanes, &master, speed).min(most);
                let depths = [fifo::USUAL_DEPTH, 64, fifo::DEEPEST_IN_LUTS, fifo::BLOCK_DEPTH];
                let mut choices = depths.map(|d| self.transfers(lanes, &master, d, speed)).to_vec();
                choices.dedup();
                for transfers in choices {
                    let spread = |count| self.spread(index, &master, transfers.clone(), count);
                    variants.extend((1..=masters.max(1)).map(spread));
                    // A job that overfills these may yet fit more channels.
                    if !variants.last().is_some_and(|dma| self.has_room(dma)) {
                        let most = memory.channels.min(self.board.max_masters);
                        let more = masters.max(1) + 1..=most.min(self.groups().len() as u32);
                        variants.extend(more.map(spread).find(|dma| self.has_room(dma)));
                    }
                }
            }
        }
        variants
    }

    /// Whether each master's channel holds its part of one job.
    pub fn has_room(&self, dma: &Dma) -> bool {
        fullest_channel(self.work, &dma.transfers)
            <= self.board.memories[dma.memory].bytes_per_channel
    }

    /// The transfers on as many masters as the board's largest channels allow.
    pub fn widest_spread(&self, lanes: &[u32]) -> Vec<Transfer> {
        let Dma { memory, masters, transfers } = self.variants(lanes).remove(0);
        let largest = self.board.memories.iter().max_by_key(|memory| memory.bytes_per_channel);
        let count = largest.map_or(1, |memory| memory.channels.min(self.board.max_masters));
        self.spread(memory, &masters[0], transfers, count).transfers
    }

    fn master(&self, memory: &ExternalMemory, data_bits: Bits) -> Master {
        const USUAL_BURST: u64 = 16;
        /// Those of a core pass whole up to this length.
        const DIRECT_BURST: u64 = 64;
        let bytes = data_bits.bytes();
        let efficient = memory.efficient_burst_bytes.count_of(bytes).next_power_of_two();
        let longest = 1 << u64::from(memory.max_burst_beats).min(4096 / bytes.get()).ilog2();
        let usual = if self.work.direct.is_some() { DIRECT_BURST } else { USUAL_BURST };
        let burst_beats = Words(efficient.max(usual).min(longest) as u32);
        let pinned = self.work.kernel.pins.slr.as_ref().map(|pin| pin.value as usize);
        let mut slrs = pinned.map_or(0..self.board.slrs.len(), |slr| slr..slr + 1);
        let pipelined = slrs.any(|slr| memory.slr_of_channel.iter().any(|&other| other != slr));
        let outstanding = OUTSTANDING_BURSTS;
        Master { name: String::new(), data_bits, burst_beats, outstanding, pipelined }
    }

    /// How many channels it takes before the gearboxes or the cores, and not the bus, set the pace.
    fn masters_worth_having(&self, lanes: &[u32], master: &Master, speed: ChannelSpeed) -> u32 {
        let moved = self
            .buffers
            .iter()
            .zip(lanes)
            .filter(|(buffer, _)| buffer.traffic() > 0 && !buffer.is_direct);
        let rows = moved.map(|(buffer, &lanes)| buffer.host.elements.div_ceil(lanes.into()));
        let pace =
            rows.fold(self.work.interval().get() / self.most_cores(), u64::max).max(1) as f64;
        let traffic = || self.groups().into_iter().map(|(_, traffic)| traffic);
        let (all, largest) = (traffic().sum::<u64>() as f64, traffic().fold(1, u64::max) as f64);
        let needed = all / speed.bytes_per_cycle.min(master.data_bytes().real()) / pace;
        // A buffer has one master, so the largest keeps one channel as busy as any can be.
        let useful = needed.min(all / largest - NOT_WORTH_A_MASTER).ceil() as u32;
        useful.min(MOST_MASTERS).min(self.board.max_masters)
    }

    /// The buffers that share a master in any case: the place of the first, and the traffic of all.
    fn groups(&self) -> Vec<(usize, u64)> {
        let mut groups = std::collections::BTreeMap::<usize, u64>::new();
        self.buffers.iter().for_each(|own| *groups.entry(own.leader).or_default() += own.traffic());
        groups.into_iter().collect()
    }

    /// `transfers` on `count` masters. The busiest choose first, and take the idlest master.
    fn spread(
        &self,
        memory: usize,
        master: &Master,
        mut transfers: Vec<Transfer>,
        count: u32,
    ) -> Dma {
        let mut groups = self.groups();
        groups.sort_by_key(|&(_, traffic)| std::cmp::Reverse(traffic));
        let mut loads = vec![0; count as usize];
        for (leader, traffic) in groups {
            let idlest = (0..loads.len()).min_by_key(|&master| loads[master]).expect("a master");
            loads[idlest] += traffic;
            let own =
                self.buffers.iter().zip(&mut transfers).filter(|(own, _)| own.leader == leader);
            own.for_each(|(_, transfer)| transfer.master = idlest);
        }
        let named = |index| Master { name: format!("m_axi_gmem{index}"), ..master.clone() };
        Dma { memory, masters: (0..count).map(named).collect(), transfers }
    }

    /// The transfers on one master, when the FIFO of the largest input is `depth` deep.
    fn transfers(
        &self,
        lanes: &[u32],
        master: &Master,
        depth: u64,
        speed: ChannelSpeed,
    ) -> Vec<Transfer> {
        let is_input = |buffer: &Buffer| matches!(buffer.host.role, Role::In | Role::Inout);
        let largest = self.buffers.iter().filter(|b| is_input(b)).map(Buffer::job_bytes).max();
        // Beyond the round trip to the memory, more depth buys no speed.
        let useful = depth.min(2 * (speed.read_latency as u64 + u64::from(master.burst_beats)));
        let transfer = |(buffer, &lanes): (&Buffer, &u32)| {
            let mut wanted = master.burst_beats * 2;
            if buffer.is_direct {
                // The core was made for a memory that takes all its requests, so a whole round trip must fit.
                let trip = speed.read_latency
                    + olympus_ip_library::figures::direct::direct_reader::LATENCY.real();
                let in_flight = Words((trip / speed.cycles_per_beat(master).max(1.0)) as u32)
                    + master.burst_beats;
                // It seldom reads its outputs, and then no more than a burst at a time.
                wanted = if buffer.host.role.is_loaded() || buffer.trips > 1 {
                    wanted.max(in_flight)
                } else {
                    master.burst_beats
                };
            } else if let Some(largest) = largest.filter(|_| is_input(buffer)) {
                wanted = wanted
                    .max(Words((useful * buffer.job_bytes()).div_ceil(largest.max(1)) as u32));
            }
            if buffer.host.role.is_stored() && !buffer.is_direct {
                let widest = if buffer.is_protected { BLOCK_BITS } else { buffer.slot_bits };
                let pieces = widest.count_of(master.data_bits);
                wanted = wanted.max(master.burst_beats + pack::slack(pieces, Cycles(0)) * 2);
            }
            let fifo_beats = Words(fifo::holding(wanted.into()).min(fifo::BLOCK_DEPTH) as u32);
            let (slot_bits, job_bytes) = (buffer.slot_bits, Bytes(buffer.job_bytes()));
            Transfer { master: 0, lanes, fifo_beats, slot_bits, job_bytes }
        };
        self.buffers.iter().zip(lanes).map(transfer).collect()
    }
}

//! The path of each host buffer in the top module: DMA channel, gearbox and walker.

mod records;

use crate::holder::Holder;
use std::collections::BTreeMap;

use olympus_ir::memory::PortSignal;
use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::{BATCH_HEADER, BLOCK_BYTES, Repeat};
use olympus_ir::{Bytes, Cycles, ElementType, index_bits};
use olympus_netlist::{Direction, Expr, Instance};

use self::records::Opened;
use super::bus::Channel;
use super::control::Control;
use super::member::port_name;
use super::set::MoverPort;
use super::streams::StreamSide;
use super::vault::Lane;
use super::wire::Wire;
use super::{Context, Top};
use crate::flow::{self, Motion, Mover};
use crate::waits::WaitKind;

/// A mover's side of the memories that it serves.
pub struct MemorySide {
    /// One bit for each buffer set, or one for all cores.
    pub enable: Expr,
    pub row: Expr,
    /// What it writes, or the read data of every RAM side by side.
    pub data: Expr,
}

/// What the movers offer to the rest of the unit.
#[derive(Default)]
pub struct Movers {
    /// One for each flow that is not streamed.
    pub memory_sides: Vec<MemorySide>,
    /// By the names of their buffers.
    pub stream_sides: BTreeMap<String, StreamSide>,
    pub reads: Vec<Channel>,
    pub writes: Vec<Channel>,
    /// Of the protected flows, which is the order of their keys.
    pub lanes: Vec<Lane>,
    /// A pulse from each mover as it finishes its part of a set.
    pub loaded: Vec<Expr>,
    pub stored: Vec<Expr>,
    /// Where calls overlap, the pulse that hands the next input set to the loaders.
    pub released: Option<Expr>,
    pub constants_pending: Vec<Expr>,
    /// Each output has gone to its write port to the last byte.
    pub written: Vec<Expr>,
    /// The ports of `<top>_core` that serve its direct arrays and its lengths, with their nets.
    pub direct: Vec<(String, Expr)>,
}

impl MemorySide {
    /// What goes to `port` of the set or the core that has this `number`.
    pub fn net(&self, port: &MoverPort, number: u32) -> Expr {
        match port.signal {
            PortSignal::Enable => self.enable.bit(number),
            PortSignal::Address => self.row.clone(),
            PortSignal::ReadData => self.data.slice(number * port.width, port.width),
            _ => self.data.clone(),
        }
    }
}

impl Movers {
    /// Those that end in memories.
    pub(super) fn with_sides<'a>(&self, context: Context<'a>) -> Vec<(Mover<'a>, &MemorySide)> {
        let all = flow::movers(context.flows, &context.design.transfers, &context.design.masters);
        let motion = |mover: &Mover| mover.flow.motion;
        let own =
            all.into_iter().filter(|own| !motion(own).is_streamed() && !motion(own).is_direct());
        own.zip(&self.memory_sides).collect()
    }
}

struct Walker {
    has_set: Expr,
    finished: Expr,
    enable: Expr,
    row: Expr,
}

/// The wires from `olympus_pack` to what takes its words.
#[derive(Clone)]
struct Words {
    room: Expr,
    valid: Expr,
    data: Expr,
    end: Expr,
    end_strobes: Expr,
}

impl Words {
    fn connect(&self, instance: Instance, side: &str) -> Instance {
        let Self { room, valid, data, end, end_strobes } = self;
        let pins = [
            ("room", room),
            ("valid", valid),
            ("data", data),
            ("end", end),
            ("end_strobes", end_strobes),
        ];
        pins.into_iter().fold(instance, |it, (pin, net)| it.connect(format!("{side}_{pin}"), net))
    }
}

/// Builds one mover.
struct Builder<'a, 'top> {
    top: &'a mut Top<'top>,
    control: &'a Control,
    movers: &'a mut Movers,
    mover: Mover<'a>,
    /// Its place in the list of flows.
    number: usize,
    /// The start of the names of its nets, such as `u_load`.
    prefix: String,
}

pub(super) fn build(top: &mut Top<'_>, control: &Control) -> Movers {
    let released = top.context.kernel.overlap.map(|_| top.module.wire("inputs_released", 1));
    let mut movers = Movers { released, ..Movers::default() };
    let (flows, design) = (top.context.flows, top.context.design);
    for (number, mover) in flow::movers(flows, &design.transfers, &design.masters)
        .into_iter()
        .enumerate()
        .filter(|(_, mover)| !mover.flow.motion.is_direct())
    {
        let (name, motion) = (&mover.flow.buffer.name, mover.flow.motion);
        top.module.section(format!("{motion:?} {name}"));
        let prefix = format!("{name}_{}", format!("{motion:?}").to_lowercase());
        let polling = control.for_polling().filter(|_| name == BATCH_HEADER);
        let control = polling.as_ref().unwrap_or(control);
        let mut builder = Builder { top, control, movers: &mut movers, mover, number, prefix };
        match motion {
            Motion::Broadcast | Motion::Load => builder.load(),
            Motion::Clear => builder.clear(),
            Motion::Store => builder.store(),
            Motion::Feed => builder.feed(),
            Motion::Drain => builder.drain(),
            Motion::Fetch | Motion::Put => {}
        }
    }
    movers
}

impl Builder<'_, '_> {
    fn wire(&mut self, name: &str, width: u32) -> Expr {
        self.top.module.wire(format!("{}_{name}", self.prefix), width)
    }

    fn block(&self, module: &str, name: &str) -> Instance {
        self.top.block(module, format!("u_{}_{name}", self.prefix), &self.control.clear)
    }

    fn words(&mut self, prefix: &str, bits: u32) -> Words {
        let mut wire = |name, width| self.wire(&format!("{prefix}{name}"), width);
        Words {
            room: wire("room", 1),
            valid: wire("word_valid", 1),
            data: wire("word", bits),
            end: wire("end", 1),
            end_strobes: wire("end_strobes", bits / 8),
        }
    }

    fn sets(&self) -> u32 {
        match self.mover.flow.motion {
            Motion::Broadcast => 1,
            _ => self.top.context.size().count(self.mover.flow.holder),
        }
    }

    /// A queue to the next member of a pipeline takes its rows at once.
    fn store_groups(&self) -> u32 {
        let flow = self.mover.flow;
        match self.top.ends.contains_key(&port_name(&flow.buffer.name, Direction::Output)) {
            true => 1,
            false => self.mover.store_groups(self.top.context.design),
        }
    }

    fn lateness(&self) -> Cycles {
        self.mover.lateness(self.top.context.design)
    }

    fn declare_walker(&mut self) -> Walker {
        Walker {
            has_set: self.wire("has_set", 1),
            finished: self.wire("finished", 1),
            enable: self.wire("enable", self.sets()),
            row: self.wire("row", index_bits(self.mover.rows())),
        }
    }

    fn walk(&mut self, walker: &Walker, go: &Expr) {
        let (granted, owned) = match self.mover.flow.motion {
            Motion::Broadcast => (&Expr::zeros(1), 1),
            Motion::Load => {
                (self.movers.released.as_ref().unwrap_or(&self.control.freed), self.sets())
            }
            Motion::Clear => (&self.control.freed, self.sets()),
            _ => (&self.control.computed, 0),
        };
        let mut instance = (self.block("olympus_walker", "walker"))
            .parameter("SETS", self.sets())
            .parameter("OWNED", owned)
            .parameter("ROWS", self.mover.rows())
            .connect("granted", granted)
            .connect("finished", &walker.finished)
            .connect("has_set", &walker.has_set)
            .connect("go", go)
            .connect("enable", &walker.enable)
            .connect("row", &walker.row);
        if self.mover.flow.holder == Holder::Queue {
            instance = instance.parameter("AHEAD", self.top.context.design.buffer_sets);
        }
        self.top.module.instantiate(instance);
        match self.mover.flow.motion {
            Motion::Broadcast => {
                self.movers.constants_pending.push(walker.has_set.clone());
                self.top.module.leave_unused(walker.finished.clone());
            }
            Motion::Load | Motion::Clear => self.movers.loaded.push(walker.finished.clone()),
            _ => self.movers.stored.push(walker.finished.clone()),
        }
    }

    fn dma_channel(&self, module: &str, reset: &Expr) -> Instance {
        let Mover { flow, transfer, master } = self.mover;
        (self.top.block(module, format!("u_{}_channel", self.prefix), reset))
            .parameter("BUS_BITS", master.data_bits)
            .parameter("BURST_BEATS", master.burst_beats)
            .parameter("FIFO_BEATS", transfer.fifo_beats)
            .parameter("FIFO_BLOCK", self.mover.has_block_fifo())
            .connect("base", self.control.argument(ArgumentKind::Buffer(flow.index)))
            .connect("most_len", &self.control.limits.len)
            .connect("running", &self.control.running)
    }

    fn gearbox(&self, module: &str) -> Instance {
        let buffer = &self.mover.flow.buffer;
        (self.block(module, "gearbox"))
            .parameter("BUS_BITS", self.mover.word_bits())
            .parameter("WIDTH", buffer.element.width)
            .parameter("SLOT_BITS", self.mover.transfer.slot_bits)
            .parameter("LANES", self.mover.transfer.lanes)
            .parameter("HEIGHT", if self.mover.flow.has_length { 1 } else { buffer.elements })
    }

    /// The read channel and gearbox. Returns whether the channel is busy, and a row's valid and data.
    fn read(&mut self, ready: &Expr) -> (Expr, Expr, Expr) {
        let Mover { flow, transfer, master } = self.mover;
        if let Some(end) = self.top.ends.get(&port_name(&flow.buffer.name, Direction::Input)) {
            self.top.module.assign(&end.ready, ready.clone());
            return (Expr::ones(1), end.valid.clone(), end.data.clone());
        }
        let channel =
            Channel::for_reading(&mut self.top.module, &self.prefix, transfer.master, master);
        let (busy, word_valid) = (self.wire("busy", 1), self.wire("word_valid", 1));
        let (word_ready, word) =
            (self.wire("word_ready", 1), self.wire("word", master.data_bits.get()));
        let (valid, data) = (self.wire("valid", 1), self.wire("data", self.mover.row_bits()));

        let jobs = match flow.buffer.repeat() {
            Repeat::Once => &Expr::ones(1),
            Repeat::EachJob => self.control.argument(ArgumentKind::Jobs),
        };
        let words = Wire { valid: word_valid, ready: word_ready, data: word };
        let opened = flow.is_protected().then(|| self.open(jobs, &words));
        // The channel of a protected buffer reads blocks as if they were jobs.
        let (reset, job_bytes, jobs, text) = match &opened {
            Some(Opened { sized, blocks, text }) => {
                (self.control.clear.clone() | !sized.clone(), Bytes(BLOCK_BYTES), blocks, text)
            }
            // So does that of a stream with a length read its elements.
            None if flow.has_length => (
                self.control.clear.clone(),
                transfer.slot_bits.bytes(),
                self.control.argument(ArgumentKind::RunLength(flow.index)),
                &words,
            ),
            None => (self.control.clear.clone(), transfer.job_bytes, jobs, &words),
        };
        let reader = (self.dma_channel("olympus_read_channel", &reset))
            .parameter("JOB_BYTES", job_bytes)
            .parameter("JOBS_BITS", jobs.width())
            .connect("jobs", jobs)
            .connect("most_prefetch", &self.control.limits.prefetch)
            .connect("busy", &busy);
        self.top.module.instantiate(words.connect(channel.connect(reader), "out"));
        let gearbox = (text.connect(self.gearbox("olympus_unpack"), "in"))
            .connect("out_valid", &valid)
            .connect("out_ready", ready)
            .connect("out_data", &data);
        self.top.module.instantiate(gearbox);
        self.movers.reads.push(channel);
        (busy, valid, data)
    }

    fn feed(&mut self) {
        let ready = self.wire("ready", 1);
        let (busy, valid, data) = self.read(&ready);
        self.top
            .waits
            .insert(WaitKind::LoadData(self.number), busy & ready.clone() & !valid.clone());
        let mut side = StreamSide { valid, ready, data, end: None };
        if let Some(poll) =
            self.control.poll.as_ref().filter(|_| self.mover.flow.buffer.name == BATCH_HEADER)
        {
            self.top
                .module
                .assign(&poll.valid, std::mem::replace(&mut side.valid, poll.accepted.clone()));
            // A header stays until the ring has seen that its batch is ready.
            let (gearbox_ready, taken) = (side.ready, self.wire("taken", 1));
            self.top.module.assign(&gearbox_ready, taken.clone() & poll.accepted.clone());
            side.ready = taken;
            self.top.module.assign(&poll.flags, side.data.slice(30, 2));
        }
        self.movers.stream_sides.insert(self.mover.flow.buffer.name.clone(), side);
    }

    fn load(&mut self) {
        let walker = self.declare_walker();
        let (busy, valid, data) = self.read(&walker.has_set);
        self.walk(&walker, &valid);

        let starved = busy.clone() & walker.has_set.clone() & !valid.clone();
        self.top.waits.insert(WaitKind::LoadData(self.number), starved);
        self.top.waits.insert(WaitKind::LoadSet(self.number), busy & valid & !walker.has_set);
        self.movers.memory_sides.push(MemorySide { enable: walker.enable, row: walker.row, data });
    }

    fn clear(&mut self) {
        let walker = self.declare_walker();
        self.walk(&walker, &self.control.running.clone());
        self.top.module.leave_unused(walker.has_set);
        let data = Expr::zeros(self.mover.row_bits());
        self.movers.memory_sides.push(MemorySide { enable: walker.enable, row: walker.row, data });
    }

    fn store(&mut self) {
        let (context, walker) = (self.top.context, self.declare_walker());
        let of_core = |core| context.enables_of(&walker.enable, core).any();
        let enable = match context.design.memories.is_ranged(&self.mover.flow.buffer.name) {
            true => Expr::concat((0..context.design.cores).map(of_core)),
            false => walker.enable.clone(),
        };
        let (sets, row_bits) = (enable.width(), self.mover.row_bits());
        let (set_data, data) =
            (self.wire("set_data", sets * row_bits), self.wire("data", row_bits));
        let ready = self.wire("ready", 1);

        self.walk(&walker, &ready);
        let select = Instance::new("olympus_row_select", format!("u_{}_select", self.prefix))
            .parameter("SETS", sets)
            .parameter("GROUPS", self.store_groups())
            .parameter("WIDTH", row_bits)
            .connect("clk", &self.top.clock)
            .connect("enable", &enable)
            .connect("rows", &set_data)
            .connect("chosen", &data);
        self.top.module.instantiate(select);
        self.write(&walker.has_set, &ready, &data, &self.control.all_jobs_finished);
        self.movers.memory_sides.push(MemorySide {
            enable: walker.enable,
            row: walker.row,
            data: set_data,
        });
    }

    fn drain(&mut self) {
        let (valid, ready, end) =
            (self.wire("valid", 1), self.wire("ready", 1), self.wire("over", 1));
        let data = self.wire("data", self.mover.row_bits());
        let late = self.top.module.register(format!("{}_data_q", self.prefix), data.width(), None);
        self.top.module.update(&self.top.clock, None, &late, data.clone());
        self.write(&valid, &ready, &late, &end);
        let name = &self.mover.flow.buffer.name;
        // The lengths of a stream wait for nothing but the stream.
        self.top.waits.insert(WaitKind::CoreStream(self.number), Expr::zeros(1));
        self.movers
            .stream_sides
            .insert(name.clone(), StreamSide { valid, ready, data, end: Some(end) });
    }

    /// The gearbox and write channel. `data` follows the handshake as a RAM's does.
    fn write(&mut self, valid: &Expr, ready: &Expr, data: &Expr, over: &Expr) {
        let Mover { flow, transfer, master } = self.mover;
        if let Some(end) = self.top.ends.get(&port_name(&flow.buffer.name, Direction::Output)) {
            let read = Wire { valid: valid.clone(), ready: ready.clone(), data: data.clone() };
            let queue = self.block("olympus_read_queue", "queue").parameter("WIDTH", data.width());
            self.top.module.instantiate(end.connect(read.connect(queue, "in"), "out"));
            return self.top.module.leave_unused(over.clone());
        }
        let (words, written) = (self.words("", master.data_bits.get()), self.wire("written", 1));
        let channel =
            Channel::for_writing(&mut self.top.module, &self.prefix, transfer.master, master);
        let text = if flow.is_protected() { self.seal(&words) } else { words.clone() };
        let gearbox = (self.gearbox("olympus_pack"))
            .parameter("SIGNED", flow.buffer.element.kind == ElementType::Int)
            .parameter("LATE", self.lateness().get())
            .connect("in_valid", valid)
            .connect("in_ready", ready)
            .connect("in_data", data)
            .connect("in_end", over);
        self.top.module.instantiate(text.connect(gearbox, "out"));
        let writer = (self.dma_channel("olympus_write_channel", &self.control.clear))
            .parameter("SLACK", self.mover.store_slack(self.top.context.design))
            .connect("finished", &written);
        self.top.module.instantiate(channel.connect(words.connect(writer, "in")));

        self.top.waits.insert(WaitKind::StoreRoom(self.number), valid.clone() & !text.room);
        self.movers.written.push(written);
        self.movers.writes.push(channel);
    }
}

//! The fabric that a unit's own logic takes: the sum of its blocks.

use crate::direct::Route;
use crate::holder::Holder;
use crate::size::Size;
use olympus_ir::plan::Memories;
use std::sync::Arc;

use olympus_ip_library::figures::dma::{
    Shifter, pack, read_channel, read_port, row_select, unpack, write_channel, write_port,
};
use olympus_ip_library::figures::memory::sharing_monitor;
use olympus_ip_library::figures::stream::{fifo, row_counter, select, stream_drain, stream_feed};
use olympus_ip_library::figures::unit::{self, core_slot, walker, wiper};
use olympus_ir::memory::{BankPlan, PortSignal};
use olympus_ir::plan::Master;
use olympus_ir::registers::{self, Argument, ArgumentKind};
use olympus_ir::system::{Clocks, CoreSpec, ScalarScope};
use olympus_ir::{Bits, Bytes, Resources, index_bits};

use super::adapter_cost::AdapterCost;
use super::flow::{Motion, Mover};
use super::memories::{holding_state, is_dma_port};
use super::ranges::Ranges;
use super::second_clock;
use super::workload::Workload;

fn mover_cost(mover: &Mover<'_>) -> Resources {
    let Mover { flow, transfer, master } = mover;
    let queue = |width| fifo::cost(width, transfer.fifo_beats, mover.has_block_fifo());
    let ((row, job), rows) = (mover.cut(), row_counter::cost(mover.rows()));
    let shifter = Shifter::new(mover.word_bits().bytes(), row, job);
    let reader = |jobs_bits: u32| {
        let count = Bits(jobs_bits + index_bits(transfer.job_bytes.get()));
        read_channel::cost(count) + queue(master.data_bits) + unpack::cost(shifter, mover.pieces())
    };
    rows + match flow.motion {
        Motion::Fetch | Motion::Put => return Resources::default(),
        Motion::Clear => Resources::default(),
        Motion::Broadcast => reader(0),
        Motion::Load => reader(32) + rows,
        Motion::Feed => reader(32),
        Motion::Store | Motion::Drain => {
            let gearbox = pack::cost(shifter, Bits(mover.row_bits()), mover.pieces());
            write_channel::COST + queue(master.data_bits + Bits(1)) + gearbox + rows
        }
    }
}

fn master_cost(master: &Master, readers: u32, writers: u32, clocks: Clocks) -> Resources {
    let Master { data_bits, outstanding, pipelined, .. } = *master;
    let [to_read, to_write] = second_clock::master_cost(data_bits, clocks);
    let reading = read_port::cost(data_bits, readers, outstanding, pipelined) + to_read;
    let writing = write_port::cost(data_bits, writers, outstanding, pipelined) + to_write;
    reading * u64::from(readers > 0) + writing * u64::from(writers > 0)
}

/// The part of a unit's cost that does not depend on its numbers of cores and sets.
pub fn data_path(
    work: Workload,
    movers: &[Mover<'_>],
    routes: &[Route],
    masters: &[Master],
    clocks: Clocks,
) -> Resources {
    let readable = |argument: &Argument| !matches!(argument.kind, ArgumentKind::Key(_));
    let arguments = registers::arguments(work.kernel).into_iter().filter(readable);
    let control = unit::registers::cost(arguments.map(|own| Bytes(own.bytes.into())).sum());
    let ports = masters.iter().enumerate().map(|(index, master)| {
        let count = |wanted: fn(Motion) -> bool| {
            movers.iter().filter(|m| m.transfer.master == index && wanted(m.flow.motion)).count()
                as u32
        };
        let own = || routes.iter().filter(|route| route.master == index);
        let readers =
            count(Motion::reads_host) + own().filter(|route| route.bus.reads()).count() as u32;
        let writers =
            count(Motion::writes_host) + own().filter(|route| route.writes()).count() as u32;
        master_cost(master, readers, writers + u32::from(index == 0), clocks)
    });
    let streams = movers.iter().map(|mover| port_cost(work, mover));
    control
        + second_clock::control_cost(clocks)
        + super::records::cost(movers)
        + routes.iter().map(|route| route.cost(masters)).sum()
        + streams.sum()
        + ports.sum()
        + movers.iter().map(mover_cost).sum()
}

/// The bits between a core and a buffer set.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkWidths {
    request: u64,
    response: u64,
    job_scalars: u64,
}

impl LinkWidths {
    pub fn new(kernel: &CoreSpec, holder: Holder, per_set: &BankPlan) -> Self {
        let scalars = kernel
            .scalars_per(ScalarScope::Job)
            .filter(|_| holder == Holder::of_job_scalars(kernel));
        let job_scalars = scalars.map(|scalar| u64::from(scalar.element.width)).sum();
        let mut widths = Self { request: 0, response: job_scalars, job_scalars };
        for array in &per_set.problem.arrays {
            for port in array.ports.iter().filter(|port| !is_dma_port(port)) {
                for signal in port.signals() {
                    let bits = u64::from(array.signal_width(port, signal));
                    match signal {
                        PortSignal::ReadData => widths.response += bits,
                        _ => widths.request += bits,
                    }
                }
            }
        }
        widths
    }
}

/// The sharing monitors of one core.
fn monitors(kernel: &CoreSpec) -> Resources {
    let arrays = kernel.monitored().into_iter().map(|array| &kernel.arrays[array]);
    let parts = arrays.flat_map(|array| {
        array.ports.chunk_by(|a, b| a.part == b.part).map(|ports| {
            sharing_monitor::cost(array.layout.height(ports[0].part), ports.len() as u64)
        })
    });
    parts.sum()
}

/// What sets the state of one core back to zero.
fn wipers(kernel: &CoreSpec, per_core: &BankPlan) -> Resources {
    let each = holding_state(kernel, per_core)
        .into_iter()
        .map(|(memory, _)| wiper::cost(Bits(memory.width), memory.height));
    each.sum()
}

pub fn watched_core(kernel: &CoreSpec, per_core: &BankPlan) -> Resources {
    kernel.core.resources + monitors(kernel) + wipers(kernel, per_core)
}

/// The cores and sets with their memories, scheduler and multiplexers.
pub fn replicated(movers: &[Mover<'_>], memories: &MemoryPair, size: Size) -> Resources {
    let cores = (memories.core
        + memories.per_core.resources
        + memories.ranged()
        + memories.adapters.per_core)
        * size.cores.into();
    let slots = |holder| core_slot::cost(size.reach(holder)) * size.cores.into();
    let Some(inputs) = &memories.inputs else {
        return cores + slots(Holder::Set) + sets(movers, memories, Holder::Set, size);
    };
    let has_sets = movers.iter().any(|mover| mover.flow.holder == Holder::Set);
    let outputs = has_sets.then(|| sets(movers, memories, Holder::Set, size));
    cores
        + slots(Holder::InputSet)
        + sets(movers, inputs, Holder::InputSet, size)
        + outputs.unwrap_or_default()
        + crate::overlap::ends_cost(movers, size)
}

/// The sets of one kind, with their crossbar and their walkers.
fn sets(movers: &[Mover<'_>], memories: &MemoryPair, holder: Holder, size: Size) -> Resources {
    let (cores, sets, reach) = (size.cores, size.count(holder), size.reach(holder));
    let (link, adapters) = (memories.link, memories.adapters);
    let per_core =
        Resources::logic((link.response + adapters.response_bits) * select::luts(reach), 0);
    let per_set = memories.per_set.resources
        + Resources::logic(
            (link.request + adapters.request_bits) * select::luts(cores * reach / sets) + 4,
            link.job_scalars,
        )
        + adapters.per_set;
    let walkers = movers.iter().filter(|m| m.flow.holder == holder).map(|mover| {
        let ranges = memories.ranges.as_ref().map(|own| &*own.plan);
        let (rams, groups) = mover.sources(size, &memories.per_set, ranges);
        let select = row_select::cost(rams, groups, Bits(mover.row_bits()));
        walker::cost(sets) + select * u64::from(mover.flow.motion == Motion::Store)
    });
    per_core * cores.into() + per_set * sets.into() + walkers.sum()
}

/// The memories of one buffer set and of one core.
#[derive(Clone, Debug, Default)]
pub struct MemoryPair {
    /// The core itself, with what watches and wipes these memories.
    pub core: Resources,
    pub per_set: Arc<BankPlan>,
    pub per_core: Arc<BankPlan>,
    pub unshared_set: Resources,
    pub unshared_core: Resources,
    pub link: LinkWidths,
    pub adapters: AdapterCost,
    /// Where calls overlap, the same for an input set, without a core.
    pub inputs: Option<Box<MemoryPair>>,
    /// What is not in `per_set`, if that is anything.
    pub ranges: Option<Ranges>,
}

impl MemoryPair {
    pub fn suits(&self, size: Size) -> bool {
        self.ranges.as_ref().is_none_or(|own| own.count * size.cores == size.buffer_sets)
    }

    fn ranged(&self) -> Resources {
        self.ranges.as_ref().map(|own| own.plan.resources).unwrap_or_default()
    }

    pub fn to_memories(&self, size: Size) -> Memories {
        let inputs = self.inputs.as_deref().cloned().unwrap_or_default();
        Memories {
            per_set: self.per_set.clone(),
            per_core: self.per_core.clone(),
            per_input_set: inputs.per_set,
            ranges: self.ranges.as_ref().map(|own| own.plan.clone()).unwrap_or_default(),
            unshared: self.unshared_set * size.buffer_sets.into()
                + (self.unshared_core + self.ranged()) * size.cores.into()
                + inputs.unshared_set * size.input_sets.into(),
        }
    }
}

/// The feed or the drain between a mover's gearbox and the core.
pub fn port_cost(work: Workload, mover: &Mover<'_>) -> Resources {
    let name = &mover.flow.buffer.name;
    let Some(stream) = work.kernel.streams.iter().find(|stream| stream.name == *name) else {
        return Resources::default();
    };
    let (width, lanes) = (Bits(stream.element.width), mover.transfer.lanes);
    match mover.flow.motion {
        Motion::Feed => stream_feed::cost(width * lanes, stream.packet, work.is_flushed),
        _ if lanes > 1 => olympus_ip_library::figures::stream::wide_drain::cost(width, lanes),
        _ => stream_drain::cost(width, stream.height, stream.counted),
    }
}

//! The fabric that a unit's own logic takes, block by block.
//!
//! RAM blocks are exact. LUTs and flip-flops are estimates, fitted to Yosys's `synth_xilinx`.

use olympus_ir::memory::{BankPlan, PortSignal};
use olympus_ir::plan::Master;
use olympus_ir::registers::{self, Argument, ArgumentKind};
use olympus_ir::system::{CoreSpec, ScalarScope};
use olympus_ir::{Resources, index_bits};

use super::flow::{Motion, Mover};
use super::memories::{MemoryPair, holding_state, is_dma_port};
use super::workload::Workload;

/// LUTs for each bit of a multiplexer: one for four choices, and wide multiplexers above those.
pub fn select_luts(choices: u32) -> u64 {
    match choices {
        0 | 1 => 0,
        _ => u64::from(choices.div_ceil(4) + (choices - 1) / 16),
    }
}

pub fn fifo(width: u64, depth: u32, is_block: bool) -> Resources {
    let pointers = Resources::logic(20, 3 * u64::from(depth.ilog2()) + 2);
    let ram = match depth {
        _ if is_block => {
            // A block is 36, 18, 9, 4, 2 or 1 bits wide, and twice as deep at each step.
            let shapes = [36, 18, 9, 4, 2, 1].into_iter().zip(0..);
            let blocks = shapes
                .map(|(bits, step)| width.div_ceil(bits) * u64::from(depth.div_ceil(512 << step)));
            Resources { bram18: blocks.min().unwrap_or(0), ..Resources::default() }
        }
        // Eight LUTs hold 32 x 14 or 64 x 7 bits.
        ..=32 => Resources::logic(8 * width.div_ceil(14), width),
        _ => Resources::logic(
            8 * width.div_ceil(7) * u64::from(depth / 64) + width * select_luts(depth / 64),
            width,
        ),
    };
    pointers + ram
}

pub fn counter(states: u64) -> Resources {
    let bits = u64::from(index_bits(states));
    if states > 1 { Resources::logic(2 + bits / 2, bits + 1) } else { Resources::default() }
}

fn tokens(most: u32) -> Resources {
    let bits = u64::from(index_bits(u64::from(most) + 1));
    Resources::logic(bits + 3, bits + 1)
}

/// The sizes that shape a slicer or a splicer.
struct Shifter {
    bus_bits: u64,
    row_bits: u64,
    grain_bits: u64,
}

impl Shifter {
    fn of(mover: &Mover<'_>) -> Self {
        let bus = u64::from(mover.word_bits() / 8);
        let (row, job) = mover.cut();
        let grain = 1 << (bus | row | job).trailing_zeros();
        Self { bus_bits: 8 * bus, row_bits: 8 * row, grain_bits: 8 * grain }
    }

    fn grains(&self) -> u64 {
        self.bus_bits / self.grain_bits
    }

    fn slicer(&self) -> Resources {
        let mut luts = 0;
        // A LUT makes two halvings of the shift, the coarsest first.
        let mut places = self.grains();
        while places > 1 {
            places = (places / 4).max(1);
            luts += self.row_bits + (places - 1) * self.grain_bits;
        }
        let ffs = self.bus_bits - self.grain_bits + self.row_bits;
        if self.grains() > 1 { Resources::logic(luts + 10, ffs) } else { Resources::default() }
    }

    fn splicer(&self) -> Resources {
        let ring_bits = self.row_bits.next_power_of_two();
        let rotation = ring_bits * u64::from((ring_bits / self.grain_bits).ilog2().div_ceil(2));
        let wrapped = self.row_bits - self.grain_bits;
        let own =
            Resources::logic(rotation + wrapped + 2 * self.grains() + 10, self.bus_bits + wrapped);
        if self.grains() > 1 { own } else { Resources::default() }
    }
}

fn mover_cost(mover: &Mover<'_>) -> Resources {
    let bus_bits = u64::from(mover.master.data_bits);
    let queue = |width| fifo(width, mover.transfer.fifo_beats, mover.has_block_fifo());
    let (shifter, rows) = (Shifter::of(mover), counter(mover.rows()));
    let pieces = u64::from(mover.pieces());
    let length_bits = u64::from(index_bits(mover.transfer.job_bytes));
    let reader = |count_bits: u64| {
        let gather = Resources::logic(0, (pieces - 1) * u64::from(mover.word_bits()));
        Resources::logic(90 + 2 * count_bits, 75 + 3 * count_bits)
            + queue(bus_bits)
            + shifter.slicer()
            + gather
    };
    rows + match mover.flow.motion {
        Motion::Clear => Resources::default(),
        Motion::Broadcast => reader(length_bits),
        Motion::Load => reader(32 + length_bits) + rows,
        Motion::Feed => reader(32 + length_bits),
        Motion::Store | Motion::Drain => {
            let row_bits = u64::from(mover.row_bits());
            let row = Resources::logic(if pieces > 1 { row_bits } else { 0 }, row_bits);
            Resources::logic(100, 75) + queue(bus_bits + 1) + shifter.splicer() + row + rows
        }
    }
}

fn master_cost(master: &Master, readers: u32, writers: u32) -> Resources {
    let half = |channels: u32| {
        let order = fifo(u64::from(channels) + 8, master.outstanding, false);
        Resources::logic(64 * select_luts(channels) + 6 * u64::from(channels) + 15, 80) + order
    };
    let write_data = u64::from(master.data_bits + master.data_bytes()) * select_luts(writers);
    let (bus_bits, slices) = (u64::from(master.data_bits), u64::from(master.pipelined));
    let read_slice = Resources::logic(0, bus_bits + 3) * slices;
    // A choice between two writers leaves room in its LUT for the slice's own multiplexer.
    let slice_luts = if writers == 2 { 0 } else { bus_bits + 8 };
    let write_slice = Resources::logic(slice_luts, 2 * bus_bits + 16) * slices;
    (half(readers) + read_slice) * u64::from(readers > 0)
        + (half(writers) + write_slice + Resources::logic(write_data + 10, 8))
            * u64::from(writers > 0)
}

/// The part of a unit's cost that does not depend on its numbers of cores and sets.
pub fn data_path(work: Workload, movers: &[Mover<'_>], masters: &[Master]) -> Resources {
    let readable = |argument: &Argument| !matches!(argument.kind, ArgumentKind::Key(_));
    let argument_bits: u64 = registers::arguments(work.kernel)
        .into_iter()
        .filter(readable)
        .map(|a| 8 * u64::from(a.bytes))
        .sum();
    let control = Resources::logic(500 + argument_bits * 2 / 5, 440 + argument_bits);
    let ports = masters.iter().enumerate().map(|(index, master)| {
        let count = |wanted: fn(Motion) -> bool| {
            movers.iter().filter(|m| m.transfer.master == index && wanted(m.flow.motion)).count()
                as u32
        };
        let writers = count(Motion::writes_host) + u32::from(index == 0);
        master_cost(master, count(Motion::reads_host), writers)
    });
    let streams = movers.iter().map(|mover| super::streams::port_cost(work, mover));
    control
        + super::records::cost(movers)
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
    pub fn new(kernel: &CoreSpec, per_set: &BankPlan) -> Self {
        let scalars = kernel.scalars_per(ScalarScope::Job);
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
            let bits = u64::from(index_bits(array.layout.height(ports[0].part)));
            let per_port = Resources::logic(2 * bits + 4, bits + 2);
            Resources::logic(bits + 6, bits + 9) + per_port * ports.len() as u64
        })
    });
    parts.sum()
}

/// What sets the state of one core back to zero.
fn wipers(kernel: &CoreSpec, per_core: &BankPlan) -> Resources {
    let each = holding_state(kernel, per_core).into_iter().map(|(memory, _)| {
        let muxes = u64::from(memory.width + index_bits(memory.height));
        counter(memory.height) + Resources::logic(muxes + 8, 6)
    });
    each.sum()
}

pub fn watched_core(kernel: &CoreSpec, per_core: &BankPlan) -> Resources {
    kernel.core.resources + monitors(kernel) + wipers(kernel, per_core)
}

/// The cores and sets with their memories, scheduler and multiplexers.
pub fn replicated(
    movers: &[Mover<'_>],
    memories: &MemoryPair,
    (cores, sets): (u32, u32),
) -> Resources {
    let (reach, link, adapters) = (super::reach(cores, sets), memories.link, memories.adapters);
    let slot = tokens(reach) * 2 + Resources::logic(6, 4 + 2 * u64::from(reach));
    let per_core = memories.core
        + memories.per_core.resources
        + slot
        + Resources::logic((link.response + adapters.response_bits) * select_luts(reach), 0)
        + adapters.per_core;
    let per_set = memories.per_set.resources
        + Resources::logic(
            (link.request + adapters.request_bits) * select_luts(cores * reach / sets) + 4,
            link.job_scalars,
        )
        + adapters.per_set;
    let walkers = movers.iter().filter(|m| m.flow.motion.uses_set()).map(|mover| {
        let walker = tokens(sets) * 2 + Resources::logic(sets.into(), sets.into());
        let select = Resources::logic(u64::from(mover.row_bits()) * select_luts(sets), sets.into());
        walker + select * u64::from(mover.flow.motion == Motion::Store)
    });
    per_core * cores.into() + per_set * sets.into() + walkers.sum()
}

//! One replica of a kernel in a pipeline: a unit with one core, whose movers end in connections.

use crate::in_time::in_time;
use crate::size::Size;
use olympus_ip_library::figures::pipeline::{external_state, read_queue};
use olympus_ip_library::figures::stream::row_counter;
use olympus_ip_library::figures::unit::scheduler;
use olympus_ir::board::Board;
use olympus_ir::plan::{Timing, UnitDesign};
use olympus_ir::system::CoreSpec;
use olympus_ir::{Bits, Bytes, Diagnostics, Resource, Resources};
use olympus_mnemosyne::{Effort, Options};

use super::cost::{self, MemoryPair};
use super::flow::{self, Motion};
use super::timing::ChannelSpeed;
use super::workload::Workload;
use super::{Target, allocation, dma, memories, streams};

/// One is worked on while the other is emptied and filled.
const SETS: u32 = 2;

/// A line of external state is as wide as the widest bus.
fn cache_cost(word: Bits, board: &Board) -> Resources {
    let ports = board.memories.iter().flat_map(|memory| memory.port_bits.iter().copied());
    external_state::cost(ports.fold(word, Bits::max), word)
}

pub fn member_design(
    top: String,
    kernel: &CoreSpec,
    target: Target,
) -> Result<UnitDesign, Diagnostics> {
    let Target { goal, board, clocks, sharing, .. } = target;
    let technology = olympus_boards::technology(&board.technology)?;
    let (flows, lanes) = (flow::flows(kernel), vec![1; kernel.host_buffers().len()]);
    let work = Workload::of_core(kernel);
    let dma = dma::Chooser::new(work, board, clocks).variants(&lanes).remove(0);
    let movers = flow::movers(&flows, &dma.transfers, &dma.masters);
    let buffer_sets = if kernel.core.runs_freely() { 1 } else { SETS };

    let size = Size::serial(1, buffer_sets);
    let ends = movers.iter().map(|mover| {
        let queue =
            read_queue::cost(Bits(mover.row_bits())) * mover.flow.motion.writes_host().into();
        row_counter::cost(mover.rows()) + queue + cost::port_cost(work, mover)
    });
    let caches =
        memories::external(kernel).into_iter().map(|memory| cache_cost(Bits(memory.width), board));
    let ends: Resources = ends.chain(caches).sum();
    let cost_of = |pair: &MemoryPair| ends + cost::replicated(&movers, pair, size);
    let share = |cost: Resources| {
        Resource::ALL.map(|r| (cost[r] << 20) / board.slrs[0][r].max(1)).iter().sum::<u64>()
    };
    let mut allocator = Options { sharing, effort: Effort::Quick, ..Options::default() };
    if let Some(cap) = &goal.max_mux_levels {
        // The choice between the two sets takes one level.
        allocator.max_mux_levels = cap.value - 1;
    }
    let allocator = allocation::ram_choices(allocator, goal, board)?;
    let pairs = allocation::variants(kernel, &lanes, &technology, &allocator)?;
    // An operator has no sets, so its temporaries are the core's, as in the first pair.
    let usable = pairs
        .iter()
        .filter(|pair| !kernel.core.runs_freely() || pair.per_set.problem.arrays.is_empty());
    let usable: Vec<_> = usable.collect();
    let timely = usable.iter().zip(in_time(&usable, &[size], target));
    let pair = timely
        .filter_map(|(&pair, is_in_time)| is_in_time[0].then_some(pair))
        .min_by_key(|pair| share(cost_of(pair)))
        .expect("some pair has the temporaries in the core");

    let longest = |wanted: fn(Motion) -> bool| {
        movers
            .iter()
            .filter(|mover| wanted(mover.flow.motion))
            .map(flow::Mover::rows)
            .max()
            .unwrap_or(0)
    };
    let (load, store) = (longest(Motion::fills_set), longest(|motion| motion == Motion::Store));
    // An element is taken to miss once in each external array, and to wait for the write before.
    let speed = ChannelSpeed::new(&board.memories[dma.memory], clocks);
    let miss = (speed.read_latency + speed.write_latency) as u64 + external_state::MISS.get();
    let misses = miss * kernel.external_arrays().count() as u64;
    // A core without a start signal overlaps its jobs by itself.
    let interval = kernel.core.short_interval().filter(|_| kernel.core.runs_freely());
    let call = ((interval.unwrap_or(kernel.core.latency) + streams::Tail::of(kernel).cycles())
        .get()
        + misses
        + u64::from(!kernel.core.runs_freely()))
    .max(longest(Motion::is_streamed));
    let round =
        if kernel.core.runs_freely() { 0 } else { load + call + store + scheduler::ROUND.get() };
    let cycles_per_job = (call.max(load).max(store) as f64).max(round as f64 / f64::from(SETS));
    Ok(UnitDesign {
        top,
        cores: 1,
        buffer_sets,
        memory: dma.memory,
        input_sets: 0,
        memories: pair.to_memories(size),
        waits: Vec::new(),
        cost: cost_of(pair),
        timing: Timing { cycles_per_job, bytes_per_job: Bytes(0) },
        cache_lines: 0,
        has_second_clock: false,
        masters: dma.masters,
        transfers: dma.transfers,
    })
}

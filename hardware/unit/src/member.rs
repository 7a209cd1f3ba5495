//! One replica of a kernel in a pipeline: a unit with one core, whose movers end in connections.

use olympus_ir::board::Board;
use olympus_ir::plan::{Memories, Timing, UnitDesign};
use olympus_ir::system::CoreSpec;
use olympus_ir::{Diagnostics, Resource, Resources};
use olympus_mnemosyne::{Effort, Options};

use super::flow::{self, Motion};
use super::timing::ChannelSpeed;
use super::workload::Workload;
use super::{Target, cost, dma, memories, streams};

/// One is worked on while the other is emptied and filled.
const SETS: u32 = 2;
/// The cycles in which a set changes hands, on its way round.
const HAND_OVERS: u64 = 8;
/// The cycles that a write and a read of external state spend in the unit.
const MISS_OVERHEAD: u64 = 8;

/// An allowance for `olympus_external_state` with its share of the master, on the widest bus.
fn cache_cost(word_bits: u32, board: &Board) -> Resources {
    let ports = board.memories.iter().flat_map(|memory| memory.port_bits.iter().copied());
    let (line, word) = (u64::from(ports.fold(word_bits, u32::max)), u64::from(word_bits));
    Resources::logic(300 + 2 * line, 150 + line + 2 * word)
}

pub fn member_design(
    top: String,
    kernel: &CoreSpec,
    Target { goal, board, clock_mhz, sharing, .. }: Target,
) -> Result<UnitDesign, Diagnostics> {
    let technology = olympus_boards::technology(&board.technology)?;
    let (flows, lanes) = (flow::flows(kernel), vec![1; kernel.host_buffers().len()]);
    let work = Workload::of_core(kernel);
    let dma = dma::Chooser::new(work, board, clock_mhz).variants(&lanes).remove(0);
    let movers = flow::movers(&flows, &dma.transfers, &dma.masters);
    let buffer_sets = if kernel.core.runs_freely() { 1 } else { SETS };

    let ends = movers.iter().map(|mover| {
        let queue =
            cost::fifo(mover.row_bits().into(), 8, false) * mover.flow.motion.writes_host().into();
        cost::counter(mover.rows()) + queue + streams::port_cost(work, mover)
    });
    let caches =
        memories::external(kernel).into_iter().map(|memory| cache_cost(memory.width, board));
    let ends: Resources = ends.chain(caches).sum();
    let cost_of =
        |pair: &memories::MemoryPair| ends + cost::replicated(&movers, pair, (1, buffer_sets));
    let share = |cost: Resources| {
        Resource::ALL.map(|r| (cost[r] << 20) / board.slrs[0][r].max(1)).iter().sum::<u64>()
    };
    let mut allocator = Options { sharing, effort: Effort::Quick, ..Options::default() };
    if let Some(cap) = &goal.max_mux_levels {
        // The choice between the two sets takes one level.
        allocator.max_mux_levels = cap.value - 1;
    }
    let allocator = memories::ram_choices(allocator, goal, board)?;
    let pairs = memories::variants(kernel, &lanes, &technology, &allocator)?;
    // An operator has no sets, so its temporaries are the core's, as in the first pair.
    let usable = pairs
        .iter()
        .filter(|pair| !kernel.core.runs_freely() || pair.per_set.problem.arrays.is_empty());
    let pair = usable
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
    let speed = ChannelSpeed::new(&board.memories[dma.memory], clock_mhz);
    let miss = (speed.read_latency + speed.write_latency) as u64 + MISS_OVERHEAD;
    let misses = miss * kernel.external_arrays().count() as u64;
    let call = (kernel.core.latency
        + streams::Tail::of(kernel).cycles()
        + misses
        + u64::from(!kernel.core.runs_freely()))
    .max(longest(Motion::is_streamed));
    let round = if kernel.core.runs_freely() { 0 } else { load + call + store + HAND_OVERS };
    let cycles_per_job = (call.max(load).max(store) as f64).max(round as f64 / f64::from(SETS));
    Ok(UnitDesign {
        top,
        cores: 1,
        buffer_sets,
        memory: dma.memory,
        memories: Memories {
            per_set: pair.per_set.clone(),
            per_core: pair.per_core.clone(),
            unshared: pair.unshared_set * buffer_sets.into() + pair.unshared_core,
        },
        waits: Vec::new(),
        cost: cost_of(pair),
        timing: Timing { cycles_per_job, bytes_per_job: 0 },
        masters: dma.masters,
        transfers: dma.transfers,
    })
}

//! The units worth considering for a kernel.
//!
//! A candidate is a choice of DMA lanes, of memory plan, of bus, and of k and m. Only the lanes
//! change what the memory allocator is asked, so it runs a few times and the rest is arithmetic.
//! Among candidates with equal k and m, one that is no faster and no smaller than another is dropped.
//! So is one that misses the clock, unless all do.

use crate::direct;
use crate::holder::Holder;
use crate::in_time::in_time;
use crate::overlap;
use crate::size::Size;
use olympus_ir::plan::{SizedKernel, Timing, UnitDesign};
use olympus_ir::system::{CoreSpec, Graph, Interface, Pinned};
use olympus_ir::{Diagnostic, Diagnostics, Resources};
use olympus_mnemosyne::{Effort, Options};
use rayon::prelude::*;

use super::cost::{self, MemoryPair};
use super::dma::{Chooser, Dma};
use super::timing::{ChannelSpeed, Stages};
use super::workload::{MOST_CORES, Workload};
use super::{Target, allocation, flow, footprint, memories, waits};

const MOST_REACH: u32 = 4;

struct Candidate<'a> {
    dma: &'a Dma,
    memories: &'a MemoryPair,
    cost: Resources,
    timing: Timing,
}

impl Candidate<'_> {
    /// Overlapping calls can need every cycle of a port, and only a rehearsal shows whether they get
    /// it. So with `keeps_wider` more or wider masters stay in reserve.
    fn dominates(&self, other: &Self, keeps_wider: bool) -> bool {
        let width = |candidate: &Self| {
            candidate.dma.masters[0].data_bits * candidate.dma.masters.len() as u32
        };
        (!keeps_wider || width(self) >= width(other))
            && self.timing.cycles_per_job <= other.timing.cycles_per_job
            && self.cost.fits_in(&other.cost)
            && self.dma.memory == other.dma.memory
            && self.dma.masters.len() <= other.dma.masters.len()
    }
}

/// Designs for `kernel` that honour its pins. All are named `<system>_<kernel>`.
pub fn candidates(kernel: &SizedKernel, target: Target) -> Result<Vec<UnitDesign>, Diagnostics> {
    let work = Workload::of(kernel);
    match kernel {
        SizedKernel::Core(spec) => of_core(spec, work, target),
        SizedKernel::Pipeline(pipeline) => without_sets(work, pipeline.cost, target),
    }
}

/// What each unit that could hold `graph` takes on the board, apart from its nodes and FIFOs.
pub fn cost_around(graph: &Graph, target: Target) -> Result<Vec<Resources>, Diagnostics> {
    let designs = without_sets(Workload::of_buffers(graph), Resources::default(), target)?;
    Ok(designs.iter().map(|design| design.cost_on(target.board)).collect())
}

fn of_core(
    spec: &CoreSpec,
    work: Workload,
    target: Target,
) -> Result<Vec<UnitDesign>, Diagnostics> {
    let Target { goal, board, sharing, .. } = target;
    let technology = olympus_boards::technology(&board.technology)?;
    memories::check_pointers_fit(spec, board)?;
    let mut sizes = sizes(spec)?;
    let mut allocator = Options { sharing, effort: Effort::Quick, ..Options::default() };
    if let Some(cap) = &goal.max_mux_levels {
        allocator.max_mux_levels = keep_shallow(&mut sizes, spec, cap)?;
    }
    let allocator = allocation::ram_choices(allocator, goal, board)?;
    unbeaten(work, &sizes, target, |lanes| {
        allocation::variants(spec, lanes, &technology, &allocator)
    })
}

fn without_sets(
    work: Workload,
    cost: Resources,
    target: Target,
) -> Result<Vec<UnitDesign>, Diagnostics> {
    unbeaten(work, &[Size::serial(1, 1)], target, |_| {
        Ok(vec![MemoryPair { core: cost, ..MemoryPair::default() }])
    })
}

/// `pairs_for` gives the ways to hold the arrays when each host buffer moves so many lanes.
fn unbeaten(
    work: Workload,
    sizes: &[Size],
    target: Target,
    pairs_for: impl Fn(&[u32]) -> Result<Vec<MemoryPair>, Diagnostics> + Sync,
) -> Result<Vec<UnitDesign>, Diagnostics> {
    let Target { system, board, clocks, .. } = target;
    let (flows, chooser) = (flow::flows(work.kernel), Chooser::new(work, board, clocks));
    let choices = chooser.lane_choices().into_par_iter().map(|lanes| {
        let mut dmas = chooser.variants(&lanes);
        dmas.retain(|dma| chooser.has_room(dma));
        pairs_for(&lanes).map(|pairs| (dmas, pairs))
    });
    // In two steps, so that the error is always the first.
    let mut choices = choices.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    choices.retain(|(dmas, _)| !dmas.is_empty());
    if choices.is_empty() {
        let transfers = chooser.widest_spread(&chooser.lane_choices()[0]);
        return Err(footprint::too_large(work, &transfers, board).into());
    }

    let keeps_wider = work.kernel.overlap.is_some();
    let cache_lines = work.direct.map_or(0, |spec| direct::cache_lines(spec, board));
    let mut fronts: Vec<Vec<Candidate<'_>>> = sizes.iter().map(|_| Vec::new()).collect();
    let all_pairs: Vec<_> = choices.iter().flat_map(|(_, pairs)| pairs).collect();
    let mut verdicts = in_time(&all_pairs, sizes, target).into_iter();
    let choices = choices
        .iter()
        .map(|(dmas, pairs)| (dmas, pairs.iter().zip(verdicts.by_ref()).collect::<Vec<_>>()));
    let choices: Vec<_> = choices.collect();
    for (dma, pairs) in
        choices.iter().flat_map(|(dmas, pairs)| dmas.iter().map(move |d| (d, pairs)))
    {
        let movers = flow::movers(&flows, &dma.transfers, &dma.masters);
        let speed = ChannelSpeed::new(&board.memories[dma.memory], clocks);
        let stages = Stages::new(work, &movers, speed);
        let routes = work.direct.map(|spec| direct::routes(spec, &dma.transfers, cache_lines));
        let data_path =
            cost::data_path(work, &movers, &routes.unwrap_or_default(), &dma.masters, clocks);
        for (place, (&size, front)) in sizes.iter().zip(&mut fronts).enumerate() {
            let timing = stages.timing(size);
            for &(memories, _) in pairs.iter().filter(|(_, is_in_time)| is_in_time[place]) {
                let cost = data_path + cost::replicated(&movers, memories, size);
                let candidate = Candidate { dma, memories, cost, timing };
                if !front.iter().any(|known| known.dominates(&candidate, keeps_wider)) {
                    front.retain(|known| !candidate.dominates(known, keeps_wider));
                    front.push(candidate);
                }
            }
        }
    }

    let top = format!("{system}_{}", work.kernel.name);
    let sized =
        sizes.iter().zip(&fronts).flat_map(|(&size, front)| front.iter().map(move |c| (size, c)));
    Ok(sized
        .map(|(size, candidate)| UnitDesign {
            cache_lines,
            has_second_clock: clocks.differ(),
            ..candidate.to_design(&top, size)
        })
        .collect())
}

/// `candidate` with its `waits`, which take too long to word for the thousands that are not chosen.
pub fn chosen(kernel: &Interface, candidate: &UnitDesign) -> UnitDesign {
    UnitDesign { waits: waits::describe(&flow::flows(kernel), candidate), ..candidate.clone() }
}

impl Candidate<'_> {
    fn to_design(&self, top: &str, size: Size) -> UnitDesign {
        let Size { cores, buffer_sets, input_sets } = size;
        UnitDesign {
            top: top.to_owned(),
            cores,
            buffer_sets,
            memory: self.dma.memory,
            masters: self.dma.masters.clone(),
            transfers: self.dma.transfers.clone(),
            input_sets,
            memories: self.memories.to_memories(size),
            waits: Vec::new(),
            cost: self.cost,
            timing: self.timing,
            cache_lines: 0,
            has_second_clock: false,
        }
    }
}

/// The sizes that the kernel's pins allow.
fn sizes(kernel: &CoreSpec) -> Result<Vec<Size>, Diagnostic> {
    if kernel.core.runs_freely() {
        return Ok(vec![Size::serial(1, 1)]);
    }
    let pins = &kernel.pins;
    let cores = match &pins.cores {
        Some(pin) => pin.value..=pin.value,
        None if kernel.stateful || !kernel.streams.is_empty() || kernel.has_lengths() => 1..=1,
        None => 1..=MOST_CORES,
    };
    let all = cores.flat_map(|k| match kernel.overlap {
        Some(interval) => overlap::sizes(kernel, interval, k),
        None => {
            let sets =
                pins.buffer_sets.as_ref().map_or(k..=k * MOST_REACH, |pin| pin.value..=pin.value);
            sets.filter(|&m| m >= k).map(|m| Size::serial(k, m)).collect()
        }
    });
    // Overlapping calls need more sets, so there a core only has to keep to its own.
    let most_reach = |size: &Size| kernel.overlap.map_or(MOST_REACH, |_| size.calls());
    let (near, far): (Vec<_>, Vec<_>) =
        all.partition(|size| size.reach(Holder::Set) <= most_reach(size));
    match &pins.buffer_sets {
        Some(pin) if near.is_empty() && far.is_empty() => Err(Diagnostic::error(
            "too-few-sets",
            "a unit needs a buffer set for each of its cores",
        )
        .at(&pin.span, "fewer than `cores`")
        .help("raise `buffer_sets`, or lower `cores`")),
        _ => Ok(if near.is_empty() { far } else { near }),
    }
}

/// Drops the sizes whose crossbar leaves the memories no LUT level under `cap`, and returns the
/// levels that every other one leaves them.
fn keep_shallow(sizes: &mut Vec<Size>, kernel: &CoreSpec, cap: &Pinned) -> Result<u32, Diagnostic> {
    // A LUT chooses among four.
    let has_sets = kernel.overlap.is_none() || Holder::Set.is_used(kernel);
    let has_inputs = Holder::InputSet.is_used(kernel);
    let levels = |size: &Size| {
        let kinds = [(has_sets, Holder::Set), (has_inputs, Holder::InputSet)];
        let reach = kinds.map(|(has, holder)| if has { size.reach(holder) } else { 1 });
        reach[0].max(reach[1]).next_power_of_two().ilog2().div_ceil(2)
    };
    sizes.retain(|size| levels(size) < cap.value);
    let deepest = sizes.iter().map(levels).max().ok_or_else(|| {
        let message =
            format!("the pinned cores and sets of `{}` need deeper multiplexers", kernel.name);
        Diagnostic::error("conflicting-pins", message)
            .at(&cap.span, "")
            .help("raise this, or give `buffer_sets` the same count as `cores`")
    })?;
    Ok(cap.value - deepest)
}

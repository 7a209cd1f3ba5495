//! The speed of a chosen design: rehearsed where that is affordable, and otherwise by formula.

use crate::size::Size;
use olympus_ip_library::figures::network::link;
use olympus_ip_library::figures::unit::run_control;
use olympus_ir::Cycles;
use olympus_ir::board::Board;
use olympus_ir::plan::cluster::Link;
use olympus_ir::plan::{Plan, SizedKernel, UnitDesign};

use super::flow::{self, Motion, Mover};
use super::rehearsal::Rehearsal;
use super::second_clock;
use super::timing::{self, ChannelSpeed};
use super::workload::Workload;

/// Cycles of one mover. Jobs too long for these are long enough for the formulas to be right.
const WORK_FOR_A_PACE: u64 = 300_000;
const WORK_FOR_A_RUN: u64 = 3_000_000;

/// A rehearsal knows no records, and streams only where calls overlap.
fn can_rehearse(kernel: &SizedKernel, movers: &[Mover<'_>]) -> bool {
    let any = |wanted: fn(Motion) -> bool| movers.iter().any(|mover| wanted(mover.flow.motion));
    !movers.iter().any(|mover| mover.flow.is_protected())
        && !any(Motion::is_direct)
        && any(Motion::writes_host)
        && (kernel.overlap.is_some() || any(Motion::fills_set) && !any(Motion::is_streamed))
}

/// The cycles of the bus from the start write to done, for `jobs` jobs on one unit whose host buffers
/// start at `addresses`, which decide where its bursts end.
pub fn predicted_cycles(
    plan: &Plan,
    kernel: &SizedKernel,
    design: &UnitDesign,
    jobs: u64,
    addresses: &[u64],
) -> Cycles {
    let clocks = plan.clocks(kernel);
    let own = own_cycles(plan, kernel, design, jobs, addresses).real();
    Cycles(((own + second_clock::round_trip(clocks)) * clocks.ratio()).round() as u64)
}

fn own_cycles(
    plan: &Plan,
    kernel: &SizedKernel,
    design: &UnitDesign,
    jobs: u64,
    addresses: &[u64],
) -> Cycles {
    let speed = ChannelSpeed::new(&plan.board.memories[design.memory], plan.clocks(kernel));
    let flows = flow::flows(kernel);
    let movers = flow::movers(&flows, &design.transfers, &design.masters);
    if let (Some(cluster), SizedKernel::Pipeline(pipeline), 1..) = (plan.cluster(), kernel, jobs) {
        if plan.cards().is_some() {
            // The host's copies take no simulated time, so this is the time of the slowest stage.
            let place = plan.system.kernels.iter().position(|own| own.name == kernel.name);
            let stages = place.iter().flat_map(|&place| &cluster.segments[place][0]).map(|stage| {
                let card = &cluster.nodes[stage.node];
                let design = &card.kernels[stage.kernel].designs[0];
                predicted_cycles(card, &card.system.kernels[stage.kernel], design, jobs, &[])
            });
            return stages.max().unwrap_or_default();
        }
        let is_own = |link: &&Link| plan.system.kernels[link.kernel].name == kernel.name;
        let links = link::LATENCY * cluster.links.iter().filter(is_own).count() as u64;
        let empty = timing::run_cycles(Workload::of(kernel), design, &movers, speed, 0);
        let steady = (jobs as f64 * design.timing.cycles_per_job).round() as u64;
        return empty + pipeline.fill + links + Cycles(steady);
    }
    let written = (jobs > 0 && can_rehearse(kernel, &movers)).then(|| {
        Rehearsal::new(design, &movers, speed, kernel, jobs, addresses)
            .written_at(&mut { WORK_FOR_A_RUN })
    });
    let Some(written) = written.flatten() else {
        return timing::run_cycles(Workload::of(kernel), design, &movers, speed, jobs);
    };
    let master = &design.masters[0];
    let beats = f64::from(run_control::STATUS_RECORD.count_of(master.data_bits));
    let record = (beats * speed.cycles_per_beat(master).max(1.0)) as u64;
    let registers =
        run_control::OVERHEAD + run_control::PIPELINED_OVERHEAD * u64::from(master.pipelined);
    Cycles(written + 2 * speed.write_latency as u64 + record) + registers
}

/// Whether two designs of one kernel differ only in their RAM, which has no bearing on their pace.
pub fn moves_alike(a: &UnitDesign, b: &UnitDesign) -> bool {
    (Size::of(a), a.memory, &a.masters, &a.transfers)
        == (Size::of(b), b.memory, &b.masters, &b.transfers)
}

/// The cycles between jobs in the steady state, unless the formulas must be trusted.
pub fn rehearsed_pace(
    board: &Board,
    bus_mhz: f64,
    kernel: &SizedKernel,
    design: &UnitDesign,
) -> Option<f64> {
    const FEWEST_JOBS: u64 = 24;
    let speed = ChannelSpeed::new(&board.memories[design.memory], kernel.pins.clocks(bus_mhz));
    let flows = flow::flows(kernel);
    let movers = flow::movers(&flows, &design.transfers, &design.masters);
    can_rehearse(kernel, &movers).then_some(())?;
    // Long enough to fill and empty every FIFO a few times, in whole rounds of cores and sets.
    let each_job = movers.iter().filter(|mover| mover.flow.motion != Motion::Broadcast);
    let in_fifo = each_job.map(|mover| (mover.transfer.fifo_beats.real() / mover.beats()) as u64);
    let round = u64::from(design.cores * super::reach(design.cores, design.buffer_sets));
    let jobs = (3 * in_fifo.max()?).clamp(FEWEST_JOBS, 4096).next_multiple_of(round);
    let mut rehearsal = Rehearsal::new(design, &movers, speed, kernel, 4 * jobs, &[]);
    let mut work = WORK_FOR_A_PACE;
    let warm = rehearsal.stored_at(jobs as usize, &mut work)?;
    let end = rehearsal.stored_at(3 * jobs as usize, &mut work)?;
    Some((end - warm) as f64 / (2 * jobs) as f64)
}

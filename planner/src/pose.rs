//! Restating a system, a board and the candidate designs as the solver's problem.

use olympus_ir::board::{Board, ExternalMemory};
use olympus_ir::plan::{SizedKernel, UnitDesign};
use olympus_ir::system::{HostBuffer, Repeat, Role, System};

use super::demand::Demands;
use super::solver::{Candidate, Demand, Memory, Problem};

/// Each design costs the user a synthesis and a simulation build, so it must add this much speed.
const DESIGN_PRICE: f64 = 0.01;

/// `designs` has a list for each kernel; a candidate's `id` is its place there.
pub fn problem(
    system: &System<SizedKernel>,
    board: &Board,
    clock_mhz: f64,
    designs: &[Vec<UnitDesign>],
    demands: &Demands,
) -> Problem {
    let demand =
        |kernel: usize| demand(system, kernel, board, clock_mhz, &designs[kernel], demands);
    Problem {
        budgets: system.budgets(board),
        masters: board.max_masters,
        memories: board.memories.iter().map(memory).collect(),
        kernels: (0..designs.len()).map(demand).collect(),
        crossing_wires: board.crossing_wires.unwrap_or(u32::MAX).into(),
        enough: demands.enough(),
        design_price: DESIGN_PRICE,
    }
}

fn memory(memory: &ExternalMemory) -> Memory {
    let all_channels = memory.channel_gb_per_s * f64::from(memory.channels);
    Memory {
        slr_of_channel: memory.slr_of_channel.clone(),
        channel_bandwidth: 1e9 * memory.channel_gb_per_s,
        total_bandwidth: 1e9 * memory.total_gb_per_s.min(all_channels),
    }
}

/// The kernel at this place in `system`, with its `designs`.
pub fn demand(
    system: &System<SizedKernel>,
    kernel: usize,
    board: &Board,
    clock_mhz: f64,
    designs: &[UnitDesign],
    demands: &Demands,
) -> Demand {
    let (kernel, jobs) = (&system.kernels[kernel], demands.scales[kernel]);
    // Streamed data passes through the card's memory twice: for the host, and for the unit.
    let passes = if demands.host_limit.is_some() { 2.0 } else { 1.0 };
    let (buffers, hertz) = (kernel.host_buffers(), 1e6 * kernel.pins.clocks(clock_mhz).unit_mhz);
    let candidates = designs.iter().enumerate().map(|(id, design)| {
        let mut master_bytes = master_bytes(kernel, &buffers, design);
        if design.has_second_clock && !board.shell.uses_vitis {
            let per_cycle = 1e9 * board.memories[design.memory].channel_gb_per_s / hertz;
            let held = master_bytes.iter_mut().zip(busy_cycles(&buffers, design));
            held.for_each(|(bytes, cycles)| *bytes = bytes.max(cycles * per_cycle));
        }
        master_bytes.iter_mut().for_each(|bytes| *bytes *= jobs * passes);
        let busiest = master_bytes.iter().copied().fold(0.0, f64::max);
        let by_channel = 1e9 * board.memories[design.memory].channel_gb_per_s / busiest;
        let rate = by_channel.min(hertz / (jobs * design.timing.cycles_per_job));
        let cost = design.cost_on(board);
        let (cores, memory, master_wires) =
            (design.cores, design.memory, design.masters[0].wires().into());
        Candidate { id, cores, cost, rate, memory, master_bytes, master_wires }
    });
    let pins = &kernel.pins;
    Demand {
        candidates: candidates.collect(),
        units: if kernel.stateful { Some(1) } else { pins.units.as_ref().map(|pin| pin.value) },
        slr: pins.slr.as_ref().map(|pin| pin.value as usize),
    }
}

/// What each master of `design` reads and writes for one job.
fn master_bytes(kernel: &SizedKernel, buffers: &[HostBuffer], design: &UnitDesign) -> Vec<f64> {
    let mut bytes = vec![0.0; design.masters.len()];
    for (buffer, transfer) in buffers.iter().zip(&design.transfers) {
        bytes[transfer.master] += (transfer.job_bytes * kernel.trips(buffer)).real();
    }
    bytes
}

/// The cycles of a job for which the busier half of each master moves words. Where units share a
/// port, no other gets past the burst of a slow one.
fn busy_cycles(buffers: &[HostBuffer], design: &UnitDesign) -> impl Iterator<Item = f64> {
    design.masters.iter().enumerate().map(move |(at, master)| {
        let bytes = |moves: fn(Role) -> bool| {
            let own = buffers.iter().zip(&design.transfers).filter(|(buffer, transfer)| {
                transfer.master == at && buffer.repeat() == Repeat::EachJob && moves(buffer.role)
            });
            own.map(|(_, transfer)| transfer.job_bytes.real()).sum::<f64>()
        };
        bytes(Role::is_loaded).max(bytes(Role::is_stored)) / master.data_bytes().real()
    })
}

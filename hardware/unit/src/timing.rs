//! How fast a unit runs.
//!
//! A job passes three stages: loading, computing and storing. Each mover has a pace that it can keep
//! up job after job, set by its gearbox, its FIFO and the bus. A lone job moves faster than that,
//! because the FIFOs fill and drain while no set is being served. The steady state is the slowest
//! of the paces and of the loop that a buffer set goes round; a run adds filling and draining.

use crate::size::Size;
use olympus_ip_library::figures::direct::{direct_reader, direct_writer, line_cache};
use olympus_ip_library::figures::dma::{read_channel, run_length};
use olympus_ip_library::figures::unit::{run_control, scheduler};
use olympus_ir::board::ExternalMemory;
use olympus_ir::plan::{Master, Timing, UnitDesign};
use olympus_ir::system::Clocks;
use olympus_ir::system::Role;
use olympus_ir::{Bytes, Cycles};

use super::flow::{Motion, Mover};
use super::workload::Workload;
use super::{records, second_clock};

/// One channel of external memory, in cycles of the unit's clock.
#[derive(Clone, Copy, Debug)]
pub struct ChannelSpeed {
    pub bytes_per_cycle: f64,
    pub read_latency: f64,
    pub write_latency: f64,
    pub efficient_burst_bytes: Bytes,
}

impl ChannelSpeed {
    pub fn new(memory: &ExternalMemory, clocks: Clocks) -> Self {
        let crossing = second_clock::round_trip(clocks);
        let cycles = |ns: f64| (ns * clocks.unit_mhz / 1e3 + crossing).ceil();
        Self {
            bytes_per_cycle: memory.channel_gb_per_s * 1e3 / clocks.unit_mhz,
            read_latency: cycles(memory.read_latency_ns),
            write_latency: cycles(memory.write_latency_ns),
            efficient_burst_bytes: memory.efficient_burst_bytes,
        }
    }

    /// The cycles for which one bus word occupies the channel; less than one on a narrow bus.
    pub fn cycles_per_beat(&self, master: &Master) -> f64 {
        master.data_bytes().real() / self.bytes_per_cycle
    }
}

/// One group of movers working on one job, in cycles.
#[derive(Clone, Copy, Debug, Default)]
struct Stage {
    /// Job after job.
    pace: f64,
    /// For a lone job, with the FIFOs' help.
    alone: f64,
}

/// What sets the pace of a design whose calls overlap.
#[derive(Clone, Copy, Debug)]
struct Overlap {
    /// The core's, or longer if its streams cannot keep up.
    interval: f64,
    /// The parts of `Stages::load` that fill an input set and a buffer set.
    input: Stage,
    clear: Stage,
}

/// The stages of one design, which do not depend on its numbers of cores and sets.
#[derive(Clone, Copy, Debug)]
pub struct Stages {
    load: Stage,
    store: Stage,
    constants: Stage,
    /// Cycles for each job on the busiest channel or in the cipher, reads and writes together.
    channel_pace: f64,
    /// The core's, or longer if its streams cannot keep up.
    latency: f64,
    free_running: bool,
    overlap: Option<Overlap>,
    bytes_per_job: Bytes,
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

/// The sum of `value` over the movers of the master for which it is largest.
fn on_busiest_master(movers: &[Mover<'_>], value: impl Fn(&Mover<'_>) -> f64) -> f64 {
    let mut sums = Vec::new();
    for mover in movers.iter().filter(|mover| mover.flow.motion != Motion::Clear) {
        sums.resize(sums.len().max(mover.transfer.master + 1), 0.0);
        sums[mover.transfer.master] += value(mover);
    }
    largest(sums)
}

fn stage(movers: &[Mover<'_>], speed: ChannelSpeed) -> Stage {
    let beat_time = |mover: &Mover<'_>| speed.cycles_per_beat(mover.master).max(1.0);
    let beyond_fifo = |mover: &Mover<'_>| mover.beats() - mover.transfer.fifo_beats.real();
    let refill = |mover: &Mover<'_>| {
        speed.read_latency + read_channel::TURNAROUND.real() + burst_time(mover, speed)
    };
    let gearbox = largest(movers.iter().map(|mover| mover.cycles().real()));
    let mut stage = Stage {
        pace: gearbox.max(on_busiest_master(movers, |m| m.beats() * beat_time(m))),
        alone: gearbox.max(on_busiest_master(movers, |m| beyond_fifo(m).max(0.0) * beat_time(m))),
    };
    // A reader moves at most a FIFO of data in each round trip to the memory.
    for mover in movers.iter().filter(|mover| mover.flow.motion.reads_host()) {
        let fills = mover.beats() / mover.transfer.fifo_beats.real();
        stage.pace = stage.pace.max(fills * refill(mover));
        if fills > 1.0 {
            stage.alone = stage.alone.max(fills.floor() * refill(mover));
        }
    }
    stage
}

/// The cycles of a `call` that fetches and puts for itself. It keeps to the pace of its masters, and
/// waits once for its first word and once for the answer to its last.
fn direct_call(
    call: f64,
    channel_pace: f64,
    [fetches, puts]: &[Vec<Mover<'_>>; 2],
    speed: ChannelSpeed,
) -> f64 {
    if fetches.is_empty() && puts.is_empty() {
        return call;
    }
    let trip = speed.read_latency + direct_reader::LATENCY.real();
    let refills = fetches.iter().map(|mover| {
        let ahead = (mover.transfer.fifo_beats - mover.master.burst_beats / 2).real();
        mover.beats() / ahead * trip
    });
    let paces = [stage(fetches, speed).pace, stage(puts, speed).pace, channel_pace, call];
    let last_burst = largest(
        puts.iter()
            .map(|mover| mover.beats().min(16.0) * speed.cycles_per_beat(mover.master).max(1.0)),
    );
    largest(refills.chain(paces))
        + trip * f64::from(!fetches.is_empty())
        + (last_burst + speed.write_latency + direct_writer::LATENCY.real())
            * f64::from(!puts.is_empty())
}

/// The protected buffers take turns at the cipher, and each holds it while it waits for the memory.
fn cipher_pace(movers: &[Mover<'_>], speed: ChannelSpeed) -> f64 {
    let turns = movers.iter().filter(|mover| mover.flow.is_protected()).map(|mover| {
        let per_beat = speed.cycles_per_beat(mover.master).max(1.0);
        let refill = speed.read_latency
            + read_channel::TURNAROUND.real()
            + mover.master.burst_beats.real() * per_beat;
        let waiting = if mover.flow.motion.reads_host() {
            refill / mover.transfer.fifo_beats.real()
        } else {
            0.0
        };
        records::cipher_cycles(mover.transfer.job_bytes).max(mover.beats() * per_beat.max(waiting))
    });
    turns.sum()
}

/// The cycles in which a mover gets through one burst.
fn burst_time(mover: &Mover<'_>, speed: ChannelSpeed) -> f64 {
    let per_beat =
        largest([mover.cycles().real() / mover.beats(), speed.cycles_per_beat(mover.master), 1.0]);
    mover.master.burst_beats.real() * per_beat
}

impl Stages {
    pub fn new(work: Workload, movers: &[Mover<'_>], speed: ChannelSpeed) -> Self {
        let group = |belongs: fn(Motion) -> bool| -> Vec<Mover<'_>> {
            // A constant that is streamed into a pipeline still moves once.
            let motion = |mover: &Mover<'_>| {
                if mover.flow.buffer.role == Role::Const && !mover.flow.motion.is_direct() {
                    Motion::Broadcast
                } else {
                    mover.flow.motion
                }
            };
            movers.iter().filter(|mover| belongs(motion(mover))).copied().collect()
        };
        let each_job = group(|motion| !matches!(motion, Motion::Broadcast | Motion::Clear));
        let streams =
            [group(|motion| motion == Motion::Feed), group(|motion| motion == Motion::Drain)];
        let streams = largest(streams.iter().map(|movers| stage(movers, speed).pace));
        let overlap = work.kernel.overlap.map(|interval| Overlap {
            interval: interval.real().max(streams),
            input: stage(&group(|motion| motion == Motion::Load), speed),
            clear: stage(&group(|motion| motion == Motion::Clear), speed),
        });
        let call = ((work.latency + work.call_overhead).real() - f64::from(work.runs_freely))
            .max(streams - 1.0);
        let channel_pace =
            on_busiest_master(&each_job, |m| m.beats() * speed.cycles_per_beat(m.master));
        let direct =
            [group(|motion| motion == Motion::Fetch), group(|motion| motion == Motion::Put)];
        Self {
            overlap,
            load: stage(&group(Motion::fills_set), speed),
            store: stage(&group(|motion| motion == Motion::Store), speed),
            constants: stage(&group(|motion| motion == Motion::Broadcast), speed),
            channel_pace: channel_pace.max(cipher_pace(&each_job, speed)),
            latency: direct_call(call, channel_pace, &direct, speed),
            free_running: work.runs_freely,
            bytes_per_job: each_job.iter().map(Mover::moved_bytes).sum(),
        }
    }

    /// The cycles for which a job keeps its core from the next, and for which it fills its buffer set.
    fn occupation(&self) -> (f64, f64) {
        self.overlap
            .map_or((self.latency + 1.0, self.load.alone), |own| (own.interval, own.clear.alone))
    }

    pub fn timing(&self, size: Size) -> Timing {
        let (interval, fill) = self.occupation();
        let set_loop = fill + self.latency + self.store.alone + scheduler::ROUND.real();
        let input_pace = |own: Overlap| {
            let round = (scheduler::LOAD_TO_START + scheduler::GAP).real();
            (own.input.alone + interval - 1.0 + round) / f64::from(size.input_sets)
        };
        let cycles_per_job = largest([
            interval / f64::from(size.cores),
            if self.free_running { 0.0 } else { set_loop / f64::from(size.buffer_sets) },
            self.overlap.map_or(0.0, input_pace),
            self.load.pace,
            self.store.pace,
            self.channel_pace,
            1.0,
        ]);
        Timing { cycles_per_job, bytes_per_job: self.bytes_per_job }
    }

    /// The cycle in which the last of `jobs` jobs leaves its set, when data first arrives at 0.
    fn last_store(&self, size: Size, jobs: usize) -> f64 {
        if self.free_running {
            return self.constants.pace
                + jobs as f64 * (self.latency + 1.0)
                + scheduler::LOAD_TO_START.real();
        }
        let [mut core_free, mut free_at, mut input_free] =
            [size.cores, size.buffer_sets, size.input_sets.max(1)]
                .map(|count| vec![0.0; count as usize]);
        let (mut loaded, mut stored) = (self.constants.pace.min(self.load.pace), 0.0);
        let (interval, fill) = self.occupation();
        for job in 0..jobs {
            let [core, set, input] = [&core_free, &free_at, &input_free].map(|all| job % all.len());
            let filled = self.overlap.map_or(0.0, |own| input_free[input] + own.input.alone);
            loaded = largest([loaded + self.load.pace, free_at[set] + fill, filled]);
            let ready = loaded.max(self.constants.pace) + scheduler::LOAD_TO_START.real();
            let start = ready.max(core_free[core]);
            core_free[core] = start + interval;
            input_free[input] = start + interval - 1.0 + scheduler::GAP.real();
            let storing = start + self.latency + scheduler::GAP.real();
            stored = f64::max(stored + self.store.pace, storing + self.store.alone);
            free_at[set] = stored + scheduler::GAP.real();
        }
        stored
    }
}

/// The cycles from the start write to done, for `jobs` jobs on one unit, by the formulas alone.
pub fn run_cycles(
    workload: Workload,
    design: &UnitDesign,
    movers: &[Mover<'_>],
    speed: ChannelSpeed,
    jobs: u64,
) -> Cycles {
    /// By this many jobs the steady state is long reached.
    const JOBS_STEPPED: u64 = 4096;
    let stages = Stages::new(workload, movers, speed);
    let status = run_control::FROM_LAST_ROW.real() + speed.write_latency;
    if jobs == 0 {
        return Cycles(status as u64);
    }
    let readers = movers.iter().filter(|mover| mover.flow.motion.reads_host());
    let trip = speed.read_latency + read_channel::TURNAROUND.real();
    let first_data =
        largest(readers.map(|mover| run_length::latency(mover.transfer.job_bytes).real() + trip));
    // A run that reads nothing starts as soon as one whose length needs no multiplying.
    let first_data = first_data.max(run_length::latency(Bytes(1)).real());
    let writers = movers.iter().filter(|mover| mover.flow.motion.writes_host());
    let last_burst = largest(writers.map(|mover| {
        let beats = (mover.beats() * jobs as f64).min(mover.master.burst_beats.real());
        beats * speed.cycles_per_beat(mover.master).max(1.0) + speed.write_latency
    }));
    let stepped = jobs.min(JOBS_STEPPED);
    // The design's own pace is for the lengths that were assumed.
    let has_lengths = movers.iter().any(|mover| mover.flow.has_length);
    let timing = if has_lengths { stages.timing(Size::of(design)) } else { design.timing };
    let work = stages.last_store(Size::of(design), stepped as usize)
        + (jobs - stepped) as f64 * timing.cycles_per_job;
    let waiting: f64 = movers.iter().map(|mover| records::delay(mover, jobs)).sum();
    let work = (work + waiting).max(jobs as f64 * stages.channel_pace)
        + (workload.fill + line_cache::sweep(design.cache_lines)).real();
    Cycles((run_control::TO_FIRST_READ.real() + first_data + work + last_burst + status).round()
        as u64)
}

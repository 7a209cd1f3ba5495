//! What a bare core is seen to do with its arrays, and the sharing that this would allow.
//!
//! One run records the core's accesses, whatever the arrays' declared roles. Further runs garble
//! what an array held before the call, to tell reads that matter from needless ones. The graph then
//! follows from the record and the roles. It describes the data that was simulated, and no other.

mod chart;
mod trace;

use olympus_ir::Diagnostic;
use olympus_ir::memory::{Compatibility, CompatibilityGraph};
use olympus_ir::system::{Array, Role};

pub use self::chart::Activity;
use self::chart::Chart;
use self::trace::{Trace, Usage, Words};
use crate::bare::{Access, AccessKind, BareCore, Moment, Observer, Run};
use crate::system::Batch;

#[derive(Clone, Debug)]
pub struct Profile {
    pub jobs: u64,
    /// Of the longest job.
    pub latency: u64,
    /// The mean cycles between calls that are started as soon as can be, or why the results then
    /// change. `None` if there was one job, or no pins tell when the core is ready.
    pub interval: Result<Option<u64>, Diagnostic>,
    /// For each of `Interface::arrays`.
    pub arrays: Vec<Observed>,
    pub graph: CompatibilityGraph,
}

#[derive(Clone, Debug)]
pub struct Observed {
    /// `None` if the core never touched it. A constant looks like an input.
    pub role: Option<Role>,
    /// One more than the highest word that was accessed inside the array.
    pub height: u64,
    /// The same, less the reads at the top whose data changed no output.
    pub needed_height: u64,
    pub reads_beyond: bool,
    /// Every job wrote every word below `height`.
    pub full: bool,
    /// Its accesses differed between jobs.
    pub depends_on_data: bool,
    /// Over all jobs, in equal steps of time.
    pub activity: Vec<Activity>,
}

/// Profiles the core on `batches`. The arrays at `open_roles` count with the roles that are seen.
pub fn profile(
    core: &BareCore,
    batches: &[Batch],
    open_roles: &[usize],
    max_cycles: u64,
) -> Result<Profile, Diagnostic> {
    let arrays = &core.kernel().arrays;
    let mut trace = Trace::new(arrays);
    let mut runs = Vec::new();
    for batch in batches {
        runs.push(core.run(batch, max_cycles, &mut trace)?);
        trace.end_job();
    }
    let latency = runs.iter().map(|run| run.latency).max().unwrap_or(0);
    let reruns = Reruns { core, batches, runs, max_cycles: latency.saturating_mul(10).max(1000) };
    let mut observed: Vec<Observed> = (trace.usage.iter().enumerate())
        .map(|(array, usage)| Observed::new(usage, reruns.needed_words(array, usage)))
        .collect();
    let lives: Vec<Life> = (arrays.iter().zip(&observed).enumerate())
        .map(|(place, (array, seen))| Life::of(array, seen, open_roles.contains(&place)))
        .collect();
    let role = |(place, array): (usize, &Array)| {
        observed[place].role.filter(|_| open_roles.contains(&place)).unwrap_or(array.role)
    };
    let roles: Vec<Role> = arrays.iter().enumerate().map(role).collect();
    let interval = match core.kernel().core.shows_each_call() {
        true => core.interval(&batches[0], &roles, &reruns.runs[0]),
        false => Ok(None),
    };
    let mut chart = Chart::new(arrays, &lives, latency);
    for batch in batches {
        core.run(batch, max_cycles, &mut chart)?;
    }
    observed.iter_mut().zip(chart.rows).for_each(|(seen, row)| seen.activity = row);

    let banked = (0..arrays.len()).filter(|&array| !arrays[array].ports.is_empty());
    let pairs =
        banked.clone().flat_map(|a| banked.clone().filter(move |&b| a < b).map(move |b| (a, b)));
    let graph = pairs.filter_map(|(a, b)| Some((a, b, edge(&trace, &lives, a, b)?))).collect();
    Ok(Profile {
        jobs: batches.iter().map(|batch| batch.jobs).sum(),
        latency,
        interval,
        arrays: observed,
        graph,
    })
}

impl Observed {
    /// `needed_words` is how many of the words from before the call the outputs depend on.
    fn new(usage: &Usage, needed_words: u64) -> Self {
        let role = match (usage.written_height > 0, usage.initial_height > 0) {
            (false, false) => None,
            (false, true) => Some(Role::In),
            (true, _) if needed_words > 0 => Some(Role::Inout),
            (true, _) if usage.leaves_unread => Some(Role::Out),
            (true, _) => Some(Role::Temp),
        };
        Self {
            role,
            height: usage.written_height.max(usage.initial_height),
            needed_height: usage.written_height.max(needed_words),
            reads_beyond: usage.reads_beyond,
            full: usage.written_height > 0 && usage.fewest_written == usage.written_height,
            depends_on_data: usage.varies,
            activity: Vec::new(),
        }
    }
}

/// What the DMA adds to an array's life.
#[derive(Clone, Copy, Debug)]
struct Life {
    filled: bool,
    stored: bool,
    constant: bool,
}

impl Life {
    /// An output that is seen to be full counts as such; `build` says so if it is not declared.
    fn of(array: &Array, seen: &Observed, role_is_open: bool) -> Self {
        let role = seen.role.filter(|_| role_is_open).unwrap_or(array.role);
        let relies_on_zeros = !seen.full || seen.role == Some(Role::Inout);
        Self {
            filled: role.is_loaded() || role == Role::Out && relies_on_zeros,
            stored: role.is_stored(),
            constant: role == Role::Const,
        }
    }
}

fn edge(trace: &Trace, lives: &[Life], a: usize, b: usize) -> Option<Compatibility> {
    if lives[a].filled && lives[b].filled || lives[a].stored && lives[b].stored {
        return None;
    }
    let is_disturbed = |own: usize, other: usize| {
        let (Life { filled, stored, constant }, seen) = (lives[own], trace.pairs[own][other]);
        constant
            || filled && stored
            || seen.writes_over_own
            || filled && seen.writes_over_initial
            || stored && seen.writes_over_final
    };
    if !is_disturbed(a, b) && !is_disturbed(b, a) {
        Some(Compatibility::Words)
    } else {
        (!trace.pairs[a][b].contends).then_some(Compatibility::Ports)
    }
}

struct Reruns<'a> {
    core: &'a BareCore<'a>,
    batches: &'a [Batch],
    runs: Vec<Run>,
    /// Garbled data can send a core into an endless loop.
    max_cycles: u64,
}

impl Reruns<'_> {
    /// The lowest word from which on the contents of `array` before the call change no output.
    fn needed_words(&self, array: usize, usage: &Usage) -> u64 {
        let (mut low, mut high) = (0, usage.initial_height);
        // As a rule all are needed, which one run shows.
        let mut probe = high.saturating_sub(1);
        while low < high {
            if self.matters(array, probe) {
                low = probe + 1;
            } else {
                high = probe;
            }
            probe = if low == 0 { 0 } else { low.midpoint(high) };
        }
        high
    }

    fn matters(&self, array: usize, from: u64) -> bool {
        self.batches.iter().zip(&self.runs).any(|(batch, run)| {
            let words = Words::new(self.core.kernel().arrays[array].height);
            let mut garbler = Garbler { array, from, words, job: 0 };
            let again = self.core.run(batch, self.max_cycles, &mut garbler);
            !again.is_ok_and(|again| again.outputs == run.outputs)
        })
    }
}

/// Garbles the core's reads of words that it has not written, from one address on.
struct Garbler {
    array: usize,
    from: u64,
    words: Words,
    job: u64,
}

impl Observer for Garbler {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        if std::mem::replace(&mut self.job, at.job) != at.job {
            self.words.clear();
        }
        let Some(cycle) = trace::cycle(at) else { return };
        for kind in [AccessKind::Read, AccessKind::Write] {
            for access in accesses.iter_mut().filter(|a| a.array == self.array && a.kind == kind) {
                if kind == AccessKind::Write {
                    self.words.write(access.address, cycle);
                } else if self.words.contains(access.address) && access.address >= self.from {
                    access.poisoned = self.words.written(access.address).is_none();
                }
            }
        }
    }
}

//! The run that a system is compared with, and the reruns that tell what its outputs depend on.

use super::elementwise::Call;
use olympus_ir::system::GRAIN;
use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::diagnostic::Severity;

use super::bench::Bench;
use super::collision::Collisions;
use super::ports::Poison;
use super::sharing::{Edge, SharingChecker, Suspect};
use super::undefined::{Overreads, UndefinedReads, UnwrittenReads};
use super::{BareCore, Job, Observer, Run, StateSearch, kept_state, read_rules};
use crate::system::Batch;

#[derive(Debug)]
pub struct Reference<'a> {
    core: &'a BareCore<'a>,
    batch: &'a Batch,
    sharing: bool,
    suspects: BTreeMap<Edge, Suspect>,
    collisions: Collisions<'a>,
    overreads: Overreads<'a>,
    unwritten: UnwrittenReads,
    pub run: Run,
}

impl<'a> Reference<'a> {
    /// Runs `batch`, watching the kernel's graph if `sharing` is on.
    ///
    /// The default for `max_cycles` is generous, since a wrong declared latency must fail nothing.
    pub fn new(
        core: &'a BareCore<'a>,
        batch: &'a Batch,
        sharing: bool,
        max_cycles: Option<u64>,
    ) -> Result<Self, Diagnostic> {
        let buffers = core.kernel.host_buffers().into_iter();
        let unplanned: u64 = buffers
            .filter(|own| core.kernel.length_of(&own.name).is_some())
            .map(|own| own.elements)
            .sum();
        let generous =
            core.kernel.core.latency.get().saturating_mul(20).max(10_000_000) + 1000 * unplanned;
        let mut observers = (
            sharing.then(|| SharingChecker::new(core.kernel)),
            (Collisions::new(core.kernel, &[]), Overreads::new(core.kernel)),
        );
        let mut unwritten = UnwrittenReads::new(core.kernel);
        let max_cycles = max_cycles.unwrap_or(generous);
        let run = core.run(batch, max_cycles, &mut (&mut observers, &mut unwritten))?;
        let (checker, (collisions, overreads)) = observers;
        let suspects = checker.map(|checker| checker.suspects).unwrap_or_default();
        Ok(Self { core, batch, sharing, suspects, collisions, overreads, unwritten, run })
    }

    /// An error for each false edge, and warnings of what changed no output.
    pub fn findings(&self) -> Vec<Diagnostic> {
        let (kernel, false_edges) = (self.core.kernel, self.false_edges());
        let edges = self.suspects.iter().map(|(edge, suspect)| {
            let severity =
                if false_edges.contains(edge) { Severity::Error } else { Severity::Warning };
            suspect.report(kernel, severity)
        });
        // The card may well give the same for such reads, so a mismatch need not show them.
        let undefined = self.overreads.arrays.union(&self.unwritten.arrays).filter_map(|&array| {
            let note = self.changed_by(|| UndefinedReads::new(kernel, array))?.note(kernel)?;
            Some(Diagnostic { severity: Severity::Error, ..note })
        });
        let mut open = read_rules::collisions(self, kernel, &self.collisions);
        open.extend(read_rules::stages(self, kernel));
        open.extend(read_rules::holds(self, kernel));
        edges.chain(undefined).chain(open).chain(self.run.warnings.clone()).collect()
    }

    /// See [`Call::check`].
    pub fn check_elementwise(&self) -> Result<(), Diagnostic> {
        let call = Call::first_of(self.core, self.batch);
        call.map_or(Ok(()), |call| call.check(&self.run.outputs, self.rerun_cycles()))
    }

    fn false_edges(&self) -> Vec<Edge> {
        let matter = |edges: &[Edge]| {
            let checker = || SharingChecker::poisoning(self.core.kernel, edges);
            !edges.is_empty() && self.changed_by(checker).is_some()
        };
        let all: Vec<Edge> = self.suspects.keys().copied().collect();
        if !matter(&all) {
            return Vec::new();
        }
        let alone: Vec<Edge> = all.iter().copied().filter(|&edge| matter(&[edge])).collect();
        if alone.is_empty() { all } else { alone }
    }

    /// What in the core or its graph can explain a system whose outputs differ from this run's.
    pub fn explain_mismatch(&self) -> Vec<Diagnostic> {
        let kernel = self.core.kernel;
        let mut causes: Vec<Diagnostic> = (0..kernel.arrays.len())
            .filter_map(|array| {
                self.changed_by(|| UndefinedReads::new(kernel, array))?.note(kernel)
            })
            .collect();
        if causes.is_empty() && self.every_suspect().next().is_none() {
            causes = read_rules::reads_of_writes(self, kernel, self.sharing);
        }
        // An array that carries data from job to job would look like state, too.
        if causes.is_empty() {
            causes.extend(self.kept_state().or_else(|| self.search().timing_matters(self.jobs())));
        }
        causes.extend(self.every_suspect().map(|suspect| suspect.report(kernel, Severity::Error)));
        causes
    }

    /// Once outputs differ, even a needless read is a likely cause: it can take a shared port.
    fn every_suspect(&self) -> impl Iterator<Item = Suspect> {
        let mut checker = SharingChecker::counting_undefined_reads(self.core.kernel);
        let ran =
            self.sharing && self.core.run(self.batch, self.rerun_cycles(), &mut checker).is_ok();
        checker.suspects.into_values().filter(move |_| ran)
    }

    /// A job that gives another result from power-up.
    fn kept_state(&self) -> Option<Diagnostic> {
        let kernel = self.core.kernel;
        let differs_alone = |&job: &u64| {
            self.bench().is_none_or(|mut bench| !self.repeats(&mut bench, job, &mut ()))
        };
        let job = (1..self.batch.jobs).take_while(|_| !kernel.stateful).find(differs_alone)?;
        let shown = format!("job {job} gives another result after a power-up");
        Some(Diagnostic { severity: Severity::Note, ..kept_state(kernel, None, &shown, false) })
    }

    /// The whole search for state. `is_made_up` says that the batch is random.
    pub fn any_state(&self, is_made_up: bool) -> Option<Diagnostic> {
        let Some(long) =
            Call::first_of(self.core, self.batch).filter(|call| call.count > 2 * GRAIN)
        else {
            return self.search().any_state(self.jobs(), is_made_up);
        };
        // The search repeats a job many times, and a piece of this one is a job like any other.
        let (piece, batch) = long.piece(0, GRAIN).ok()?;
        Reference::new(&self.core.resized(&piece), &batch, false, None).ok()?.any_state(is_made_up)
    }

    /// A search that costs two jobs: the last from power-up, and then the first.
    pub fn plain_state(&self) -> Option<Diagnostic> {
        self.search().order_matters(self.jobs().take(1).chain(self.jobs().next_back()))
    }

    fn search(&self) -> StateSearch<'a> {
        let latency = self.run.latency + self.run.register_cycles;
        StateSearch::new(self.core, false, latency, self.rerun_cycles())
    }

    fn jobs(&self) -> impl DoubleEndedIterator<Item = Job> + ExactSizeIterator + Clone {
        let (buffers, count) = (self.core.kernel.host_buffers(), self.batch.jobs as usize);
        (0..count).map(move |job| {
            let own =
                |all: &Vec<u8>| all[job * (all.len() / count)..][..all.len() / count].to_vec();
            let outputs = self.run.outputs.iter().map(own).collect();
            Job { batch: self.batch.job(&buffers, job as u64), outputs }
        })
    }

    /// The observer whose poison changes an output, or makes the core fail, if any does.
    fn changed_by<T: Observer>(&self, observer: impl Fn() -> T) -> Option<T> {
        self.changed_on(|_| {}, observer)
    }

    /// The same on a bench that `prepare` has altered.
    pub(super) fn changed_on<T: Observer>(
        &self,
        prepare: impl Fn(&mut Bench),
        observer: impl Fn() -> T,
    ) -> Option<T> {
        Poison::both().into_iter().find_map(|poison| {
            let (mut bench, mut observer) = (self.bench()?, observer());
            bench.poison = poison;
            prepare(&mut bench);
            let same = (0..self.batch.jobs).all(|job| self.repeats(&mut bench, job, &mut observer));
            (!same).then_some(observer)
        })
    }

    /// Whether `job` gives on `bench` what it gave in this run.
    fn repeats(&self, bench: &mut Bench, job: u64, observer: &mut impl Observer) -> bool {
        bench.run(self.batch, job..job + 1, observer).is_ok_and(|again| {
            let mut outputs = again.outputs.iter().zip(&self.run.outputs);
            outputs.all(|(again, all)| all[job as usize * again.len()..].starts_with(again))
        })
    }

    fn bench(&self) -> Option<Bench<'a>> {
        Bench::new(self.core, self.rerun_cycles(), None).ok()
    }

    /// Poison can send a core into an endless loop.
    fn rerun_cycles(&self) -> u64 {
        (self.run.latency + self.run.register_cycles).saturating_mul(10).max(100_000)
    }
}

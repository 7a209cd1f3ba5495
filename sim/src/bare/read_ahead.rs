//! Keeps what a job leaves of its input out of the next job's reference.
//!
//! A register slice takes elements before the core wants them, and no pin shows which of those are
//! used. The unit clears them with a reset. The reference must not, as that would also hide state.
//! So a second core, the scout, finds the fewest elements with which each job gives the same result,
//! and the reference is offered no more than those. A `stateful` core has no such reset, and fails
//! if it leaves any.

use olympus_ir::Diagnostic;

use super::bench::Bench;
use super::ports::Queue;
use super::{BareCore, Run, stream_faults};
use crate::system::Batch;

/// A job that has all that it needs takes no longer than one that has more, but for this.
const SLACK: u64 = 8;
/// How many times longer than the scout the reference may take, since its streams can be made to wait.
const PATIENCE: u64 = 64;

/// What a job is offered until it has overstayed; then it gets the rest.
#[derive(Clone, Debug)]
pub struct Rations {
    /// The elements for each stream, without limit for one that takes nothing ahead.
    pub elements: Vec<u64>,
    pub cycles: u64,
}

pub struct Scout<'a>(Bench<'a>);

impl<'a> Scout<'a> {
    /// `None` unless the core on `bench` may be left with input inside.
    pub fn of(
        bare: &'a BareCore<'a>,
        bench: &Bench,
        max_cycles: u64,
    ) -> Result<Option<Box<Self>>, Diagnostic> {
        let kernel = bare.kernel;
        let is_exposed =
            kernel.stateful && !kernel.core.runs_freely() && bench.takes_ahead.contains(&true);
        let scout = || Ok(Box::new(Self(Bench::unscouted(bare, max_cycles, None)?)));
        (kernel.may_hold_leftovers() || is_exposed).then(scout).transpose()
    }

    /// `None` if the job fails, as the reference will then report.
    pub fn rations(&mut self, batch: &Batch, job: u64) -> Option<Rations> {
        let outputs = self.attempt(batch, job, None)?.outputs;
        let elements = self.0.ports.streams.iter().map(Queue::given).collect();
        let mut rations = Rations { elements, cycles: self.0.cycles() + SLACK };
        for stream in 0..rations.elements.len() {
            let taken = rations.elements[stream];
            let is_tried = !self.0.kernel.stateful || self.0.takes_ahead[stream];
            let (mut least, mut enough) = (if is_tried { 0 } else { taken }, taken);
            // Most jobs use all that they take, so the first try is one element less.
            let mut tried = taken.saturating_sub(1);
            while least < enough {
                rations.elements[stream] = tried;
                let run = self.attempt(batch, job, Some(rations.clone()))?;
                // State may outlast the reset, and then no two attempts give the same.
                let is_same = self.0.kernel.stateful || run.outputs == outputs;
                match is_same && self.0.cycles() <= rations.cycles {
                    true => enough = tried,
                    false => least = tried + 1,
                }
                tried = least.midpoint(enough);
            }
            rations.elements[stream] = if enough < taken { enough } else { u64::MAX };
        }
        Some(rations)
    }

    fn attempt(&mut self, batch: &Batch, job: u64, rations: Option<Rations>) -> Option<Run> {
        let Bench { ports, core, .. } = &mut self.0;
        ports.control.reset(core).ok()?;
        self.0.rations = rations;
        self.0.run(batch, job..job + 1, &mut ()).ok()
    }
}

impl Bench<'_> {
    /// Fills the queues for `job`.
    pub(super) fn offer(&mut self, batch: &Batch, job: u64) {
        if let Some(scout) = &mut self.scout {
            let found = scout.rations(batch, job);
            self.rations = found.map(|own| Rations { cycles: own.cycles * PATIENCE, ..own });
            self.scout.take_if(|_| self.rations.is_none());
        }
        for (place, queue) in self.ports.streams.iter_mut().enumerate() {
            queue.fill(batch, job..job + 1);
            queue.ration = self.rations.as_ref().map_or(u64::MAX, |own| own.elements[place]);
        }
    }

    /// Gives a job that has overstayed the rest of its input.
    pub(super) fn relent(&mut self) {
        if self.rations.as_ref().is_some_and(|rations| rations.cycles == self.cycles()) {
            self.ports.streams.iter_mut().for_each(|queue| queue.ration = u64::MAX);
        }
    }

    /// After a call: a core that no reset clears must have needed all that it would take.
    pub(super) fn check_leftovers(&self, job: u64) -> Result<(), Diagnostic> {
        let rationed = self.ports.streams.iter().find(|queue| queue.ration < u64::MAX);
        let fault = rationed.filter(|_| self.kernel.stateful && self.scout.is_some());
        fault.map_or(Ok(()), |queue| Err(stream_faults::left_inside(queue.stream, job)))
    }
}

//! What can be seen of a core's memory traffic.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The DMA fills the inputs and zeroes the outputs that are not `full`.
    Load,
    /// This cycle of the core, where 0 is the first with `ap_start` high.
    Cycle(u64),
    /// The DMA reads the outputs.
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub job: u64,
    pub phase: Phase,
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let job = self.job;
        match self.phase {
            Phase::Load => write!(formatter, "before cycle 0 of job {job}, while it is loaded"),
            Phase::Cycle(cycle) => write!(formatter, "in cycle {cycle} of job {job}"),
            Phase::Store => {
                write!(formatter, "after the last cycle of job {job}, while it is stored")
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Its place in `Interface::arrays`.
    pub array: usize,
    /// Its place in `Array::ports`, or any number for a single value or a bus; `None` for the DMA.
    pub port: Option<usize>,
    pub kind: AccessKind,
    /// In the whole array, however that is partitioned. That of a read may lie beyond the array.
    pub address: u64,
    /// Set by an observer to garble the word that is read or written.
    pub poisoned: bool,
}

pub trait Observer {
    /// Sees accesses that happen together, before they take effect: those of one cycle of the
    /// core, or one word of the DMA. Constants are loaded anew for each job.
    fn observe(&mut self, at: Moment, accesses: &mut [Access]);
}

impl Observer for () {
    fn observe(&mut self, _: Moment, _: &mut [Access]) {}
}

impl<T: Observer> Observer for &mut T {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        T::observe(self, at, accesses);
    }
}

impl<T: Observer> Observer for Option<T> {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        if let Some(observer) = self {
            observer.observe(at, accesses);
        }
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        self.0.observe(at, accesses);
        self.1.observe(at, accesses);
    }
}

/// The pairs among `accesses`, by their places.
pub fn pairs(accesses: &[Access]) -> impl Iterator<Item = (usize, usize)> + use<> {
    (0..accesses.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
}

/// When each word was written in the present job, in steps that count the calls of `observe`.
#[derive(Clone, Debug)]
pub struct WriteTimes {
    written: Vec<Vec<u64>>,
    job: Option<u64>,
    job_start: u64,
    pub now: u64,
}

impl WriteTimes {
    pub fn new(heights: impl Iterator<Item = u64>) -> Self {
        let written = heights.map(|height| vec![0; height as usize]).collect();
        Self { written, job: None, job_start: 0, now: 0 }
    }

    /// Begins a step.
    pub fn advance(&mut self, at: Moment) {
        self.now += 1;
        if self.job.replace(at.job) != Some(at.job) {
            self.job_start = self.now;
        }
    }

    /// Ends a step.
    pub fn record(&mut self, accesses: &[Access]) {
        for write in accesses.iter().filter(|access| access.kind == AccessKind::Write) {
            self.written[write.array][write.address as usize] = self.now;
        }
    }

    pub fn is_in_range(&self, access: &Access) -> bool {
        access.address < self.written[access.array].len() as u64
    }

    /// The step that last wrote the accessed word, if it was one of this job.
    pub fn written(&self, access: &Access) -> Option<u64> {
        let step = *self.written[access.array].get(access.address as usize)?;
        (step >= self.job_start).then_some(step)
    }
}

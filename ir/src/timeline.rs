//! What a unit did in a simulation, and when.

use std::ops::Range;

/// The work of one unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitResult {
    /// Its place in `KernelPlan::units`.
    pub unit: usize,
    /// Its place in `KernelPlan::designs`.
    pub design: usize,
    pub jobs: u64,
    /// From the start write to done, summed over the runs that had jobs.
    pub cycles: u64,
    /// Where each host buffer lay in the last run, if the shell's model can tell.
    pub addresses: Vec<u64>,
    pub timeline: Timeline,
}

/// The start of a unit's first run with jobs. Times are cycles from the start of that run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timeline {
    /// One for each scheduler. Cores that run freely have none, and times then count from reset.
    pub schedules: Vec<Schedule>,
    pub traffic: Vec<Traffic>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    pub cores: usize,
    pub buffer_sets: usize,
    /// The first few rounds of the buffer sets.
    pub jobs: Vec<Job>,
}

/// A job loads from when it has a buffer set and the loaders, and stores from when it has the storers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub load: Range<u64>,
    pub compute: Range<u64>,
    pub store: Range<u64>,
}

/// The beats on all masters in a stretch of time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traffic {
    pub cycles: Range<u64>,
    pub reads: u64,
    pub writes: u64,
}

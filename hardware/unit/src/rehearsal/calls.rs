//! The scheduler and the cores: when each call starts, has taken its inputs, and is done.

use olympus_ip_library::figures::unit::scheduler;
use olympus_ir::Cycles;
use olympus_ir::plan::SizedKernel;

/// Each list has a cycle for every job that has come so far.
#[derive(Default)]
pub struct Calls {
    cores: usize,
    latency: u64,
    /// From one start to the next on the same core.
    interval: u64,
    /// When it could start, if its core were free.
    pub dispatched: Vec<u64>,
    taken: Vec<u64>,
    pub done: Vec<u64>,
    /// From when the loaders have its input set back.
    pub released: Vec<u64>,
    /// From when the storers may take it.
    pub storable: Vec<u64>,
}

impl Calls {
    pub fn new(kernel: &SizedKernel, cores: u32) -> Self {
        let Cycles(latency) = kernel.job_cycles();
        let interval = kernel.overlap.map_or(latency + 1, Cycles::get);
        Self { cores: cores as usize, latency, interval, ..Self::default() }
    }

    /// The cycle in which `job` starts, if that is known yet.
    pub fn start(&self, job: usize) -> Option<u64> {
        let before = job.checked_sub(self.cores);
        let core_is_free = before.map_or(Some(0), |before| Some(self.taken.get(before)? + 1))?;
        Some(core_is_free.max(*self.dispatched.get(job)?))
    }

    /// Lets the next call take its inputs, whose streams gave it their last in cycle `fed`.
    pub fn take_inputs(&mut self, fed: u64) -> Option<()> {
        let taken = fed.max(self.start(self.taken.len())? + self.interval - 1);
        let done = taken + self.latency + 1 - self.interval;
        self.taken.push(taken);
        self.done.push(done);
        for (cycles, end) in [(&mut self.released, taken), (&mut self.storable, done)] {
            let in_order = cycles.last().map_or(0, |before| before + 1);
            cycles.push(in_order.max(end + scheduler::HAND_OVER.get()));
        }
        Some(())
    }
}

//! The bench of a core without a start signal: all jobs flow through it with no gap.
//!
//! The unit feeds zeros after the last job, to push out what a pipeline still holds. Here they come
//! only once the core has gone quiet. If it needed them, it runs again with ones in their place,
//! which must change nothing.

use std::ops::Range;
use std::path::Path;

use olympus_ir::Diagnostic;
use verilator_sys::Instance;

use super::ports::{Ports, Queue};
use super::{BareCore, Run, fault, stream_faults};
use crate::system::Batch;

/// Beyond the declared latency, the cycles without a transfer after which a core counts as quiet.
const QUIET_CYCLES: u64 = 200;

/// Runs `jobs` of `batch` from power-up.
pub fn run(
    bare: &BareCore,
    batch: &Batch,
    jobs: Range<u64>,
    max_cycles: u64,
    waves: Option<&Path>,
) -> Result<Run, Diagnostic> {
    let with =
        |filler, waves| Flow::new(bare, batch, jobs.clone(), waves)?.run(batch, filler, max_cycles);
    let (run, needed_filler) = with(0, waves)?;
    if needed_filler && !with(0xff, None).is_ok_and(|(other, _)| other.outputs == run.outputs) {
        return Err(stream_faults::needs_filler(bare.kernel));
    }
    Ok(run)
}

struct Flow<'a> {
    bare: &'a BareCore<'a>,
    core: Instance,
    ports: Ports<'a>,
    jobs: Range<u64>,
}

impl<'a> Flow<'a> {
    fn new(
        bare: &'a BareCore,
        batch: &Batch,
        jobs: Range<u64>,
        waves: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let stopped = |error| fault::stopped(bare.kernel, None, &error);
        let core = waves
            .map_or_else(|| bare.model.instance(), |file| bare.model.instance_with_waves(file));
        let (mut core, mut ports) = (core.map_err(stopped)?, bare.ports.clone());
        // The core may read its scalars as soon as the reset ends.
        ports.scalars.iter_mut().for_each(|scalar| scalar.begin(&mut core, batch, jobs.start));
        ports.control.reset(&mut core).map_err(stopped)?;
        ports.streams.iter_mut().for_each(|queue| queue.fill(batch, jobs.clone()));
        Ok(Self { bare, core, ports, jobs })
    }

    /// The result, and whether `filler` was fed.
    fn run(
        mut self,
        batch: &Batch,
        filler: u8,
        max_cycles: u64,
    ) -> Result<(Run, bool), Diagnostic> {
        let (kernel, count) = (self.bare.kernel, self.jobs.end - self.jobs.start);
        let patience = kernel.core.latency.get().saturating_add(QUIET_CYCLES).min(max_cycles / 2);
        let (mut finished, mut in_job, mut quiet, mut filling) = (0, 0, 0, false);
        let mut intervals = Vec::new();
        while finished < count {
            quiet = if self.cycle()? { 0 } else { quiet + 1 };
            in_job += 1;
            let queues = &mut self.ports.streams;
            let has_surplus =
                |queue: &Queue| !filling && !queue.is_input() && queue.jobs_moved() > count;
            if let Some(queue) = queues.iter().find(|queue| queue.overflows() || has_surplus(queue))
            {
                if queue.stream.counted && !queue.overflows() {
                    return Err(stream_faults::too_many_packets(queue.stream));
                }
                let job = queue.jobs_moved().min(count - 1);
                return Err(stream_faults::too_long(queue.stream, self.jobs.start + job));
            }
            if quiet > patience && kernel.is_flushed() && queues.iter().any(Queue::can_be_flushed) {
                queues.iter_mut().for_each(|queue| queue.flush_with(filler));
                (in_job, filling) = (in_job - quiet.min(in_job), true);
            }
            let moved = queues.iter().map(Queue::jobs_moved).min().unwrap_or(count);
            if moved > finished {
                intervals.push(std::mem::take(&mut in_job));
                finished = moved;
            } else if in_job > max_cycles {
                let timeout = fault::timeout(kernel, self.jobs.start + finished, max_cycles);
                return Err(stream_faults::with_progress(timeout, kernel, queues));
            }
        }
        // The first job also fills the pipeline, and a flushed last one has waited.
        let steady = intervals
            .get(1..intervals.len().saturating_sub(filling.into()))
            .filter(|rest| !rest.is_empty());
        let latency = steady.unwrap_or(&intervals).iter().copied().max().unwrap_or(0);
        let mut run = Run::empty(batch);
        run.latency = latency;
        for queue in self.ports.streams.iter().filter(|queue| !queue.is_input()) {
            queue.store(&mut run.outputs, self.jobs.clone())?;
        }
        Ok((run, filling))
    }

    /// Whether anything moved.
    fn cycle(&mut self) -> Result<bool, Diagnostic> {
        let stopped = |error| fault::stopped(self.bare.kernel, None, &error);
        Queue::drive_all(&self.ports.streams, &mut self.core);
        self.ports.control.settle(&mut self.core).map_err(stopped)?;
        let moved = Queue::sample_all(&mut self.ports.streams, &self.core);
        self.ports.control.clock(&mut self.core).map_err(stopped)?;
        Ok(moved)
    }
}

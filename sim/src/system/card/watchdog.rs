//! Waiting for a unit, and saying who waits for what when it will not finish.
//!
//! Progress is bus traffic, or a job started or finished. The second matters when many small jobs
//! fit in one burst; it costs register reads, so it is looked at only when the bus has been quiet.

use olympus_ir::registers::{CONTROL, STATUS_WINDOW, StatusWord, WAIT_WINDOW};

use super::{Card, UnitSpec};
use crate::system::axi::MemoryPort;
use crate::system::shell::Stop;

/// A unit may be quiet for this many times what a job should take.
const QUIET_JOBS: u64 = 4;
/// And for this long besides, which covers any latency of the bus.
const QUIET_BUS_CYCLES: u64 = 10_000;

impl Card {
    /// Runs the card until the unit's interrupt is high.
    pub(super) fn wait(&mut self, at: usize) -> Result<(), Stop> {
        let Some(run) = self.units[at].run else { return self.expect_interrupt(at) };
        let deadline = run.started_at.saturating_add(self.max_cycles.unwrap_or(u64::MAX));
        // A core may work from its cache, for a time that grows with lengths that no plan knows.
        let unplanned = if self.units[at].spec.direct.is_empty() {
            0
        } else {
            self.units[at].grants.most_traffic()
        };
        let patience = self.units[at]
            .spec
            .patience(self.stall)
            .saturating_add(unplanned.saturating_mul(QUIET_JOBS * self.units[at].spec.slowness));
        let (mut traffic, mut jobs) = (self.traffic(at), None);
        while self.run_until(at, deadline.min(self.now.saturating_add(patience)))? {
            if self.now >= deadline {
                break;
            }
            if std::mem::replace(&mut traffic, self.traffic(at)) == traffic {
                let counts = self.job_counts(at)?;
                if jobs.replace(counts) == Some(counts) {
                    // A unit that is done but does not say so has broken a rule instead.
                    self.read_register(at, CONTROL)?;
                    self.expect_running(at)?;
                    return Err(
                        self.stalled(at, &format!("made no progress for {patience} cycles"))?
                    );
                }
            }
        }
        let unit = &self.units[at];
        match unit.run.and_then(|run| run.ended_at) {
            Some(end) if end <= deadline => self.expect_interrupt(at),
            None if self.interrupts(at) => Ok(()),
            _ => {
                let limit = deadline - run.started_at;
                Err(self
                    .stalled(at, &format!("did not finish within the limit of {limit} cycles"))?)
            }
        }
    }

    /// Whether cycle `end` came while the unit was still running without an interrupt.
    fn run_until(&mut self, at: usize, end: u64) -> Result<bool, Stop> {
        while self.units[at].current_run().is_some() && !self.interrupts(at) {
            if self.now >= end {
                return Ok(true);
            }
            if self.hangup.has_happened() {
                return Err(Stop::Refused("the host has gone".into()));
            }
            self.tick()?;
        }
        Ok(false)
    }

    fn expect_interrupt(&self, at: usize) -> Result<(), Stop> {
        if self.interrupts(at) { Ok(()) } else { self.expect_running(at) }
    }

    fn expect_running(&self, at: usize) -> Result<(), Stop> {
        let unit = &self.units[at];
        unit.current_run().map(|_| ()).ok_or_else(|| {
            Stop::Stalled(format!(
                "the host waits for the interrupt of `{}`, which is idle",
                unit.spec.name
            ))
        })
    }

    /// Traffic beyond what the buffers explain is no progress.
    fn traffic(&self, at: usize) -> u64 {
        let top = &self.tops[self.units[at].place.top];
        top.bytes_moved().min(top.traffic_limit)
    }

    /// The jobs started and finished.
    fn job_counts(&mut self, at: usize) -> Result<[u32; 2], Stop> {
        let mut read =
            |word: StatusWord| self.read_register(at, STATUS_WINDOW + word.byte_offset());
        Ok([read(StatusWord::JobsStarted)?, read(StatusWord::JobsFinished)?])
    }

    fn stalled(&mut self, at: usize, what_happened: &str) -> Result<Stop, Stop> {
        let bus_waits = self.ports_of(at).flat_map(MemoryPort::waits).collect();
        let (spec, run) = (self.units[at].spec.clone(), self.units[at].run);
        let jobs = run.map_or(0, |run| run.jobs);
        spec.stalled(what_happened, jobs, bus_waits, |offset| self.read_register(at, offset))
    }
}

impl UnitSpec {
    /// The cycles for which the unit may show no progress, when channels pause with `stall`.
    pub fn patience(&self, stall: f64) -> u64 {
        let elements: u64 = self.buffers.iter().map(|(buffer, _)| buffer.elements).sum();
        let job = self.core_latency.saturating_add(elements + self.wiped_elements);
        let bus = (QUIET_BUS_CYCLES as f64 / (1.0 - stall)) as u64;
        job.saturating_mul(QUIET_JOBS).saturating_add(bus).saturating_mul(self.slowness)
    }

    /// Joins what the unit's registers say, which `read` gives, to what its shell waits for.
    pub fn stalled(
        &self,
        what_happened: &str,
        jobs: u64,
        shell_waits: Vec<String>,
        mut read: impl FnMut(u32) -> Result<u32, Stop>,
    ) -> Result<Stop, Stop> {
        let started = read(STATUS_WINDOW + StatusWord::JobsStarted.byte_offset())?;
        let finished = read(STATUS_WINDOW + StatusWord::JobsFinished.byte_offset())?;
        let name = &self.name;
        let mut lines = vec![format!(
            "`{name}` {what_happened}; of {jobs} jobs, {started} have started and {finished} have finished"
        )];
        for (word, waits) in (0..).zip(self.waits.chunks(32)) {
            let bits = read(WAIT_WINDOW + 4 * word)?;
            let holding = waits.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            lines.extend(holding.map(|(_, wait)| format!("{} waits for {}", wait.who, wait.what)));
        }
        lines.extend(shell_waits);
        Ok(Stop::Stalled(lines.join("\n  ")))
    }
}

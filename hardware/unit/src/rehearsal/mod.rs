//! A run of one unit, followed cycle by cycle in counts alone.
//!
//! The formulas of `timing` rank thousands of designs, but cannot see how movers get in each
//! other's way. This follows the handshakes of the library blocks, for the few designs that are
//! chosen. Cycle 0 is the first in which the unit runs.

mod calls;
mod channel;
mod gearbox;
mod port;

use self::calls::Calls;
use crate::holder::Holder;
use olympus_ip_library::figures::unit::scheduler;
use olympus_ir::plan::SizedKernel;
use olympus_ir::plan::UnitDesign;

use self::channel::Channel;
use self::gearbox::Gearbox;
use self::port::Port;
use super::flow::{Motion, Mover};
use super::timing::ChannelSpeed;

/// One mover on its way through the buffer sets.
struct Walker {
    motion: Motion,
    holder: Holder,
    rows: u64,
    row: u64,
    /// The cycle of the last row of each job so far.
    finished: Vec<u64>,
    gearbox: Gearbox,
    /// None for a mover that only clears.
    channel: Option<Channel>,
}

pub struct Rehearsal {
    walkers: Vec<Walker>,
    ports: Vec<Port>,
    calls: Calls,
    sets: usize,
    /// Zero unless calls overlap.
    input_sets: usize,
    jobs: usize,
    now: u64,
}

impl Rehearsal {
    /// `addresses` says where each host buffer starts; one that is not listed starts a page.
    pub fn new(
        design: &UnitDesign,
        movers: &[Mover<'_>],
        speed: ChannelSpeed,
        kernel: &SizedKernel,
        jobs: u64,
        addresses: &[u64],
    ) -> Self {
        let walker = |mover: &Mover<'_>| {
            let motion = mover.flow.motion;
            let address = addresses.get(mover.flow.index).copied().unwrap_or(0);
            let jobs = if motion == Motion::Broadcast { 1 } else { jobs };
            let channel =
                (motion != Motion::Clear).then(|| Channel::new(mover, design, jobs, address));
            let (rows, gearbox) = (mover.rows(), Gearbox::new(mover, design));
            Walker {
                motion,
                holder: mover.flow.holder,
                rows,
                row: 0,
                finished: Vec::new(),
                gearbox,
                channel,
            }
        };
        Self {
            walkers: movers.iter().map(walker).collect(),
            ports: design.masters.iter().map(|master| Port::new(master, speed)).collect(),
            calls: Calls::new(kernel, design.cores),
            sets: design.buffer_sets as usize,
            input_sets: design.input_sets as usize,
            jobs: jobs as usize,
            now: 0,
        }
    }

    /// The cycle in which `job` has left its set, unless that takes more than `work` steps.
    pub fn stored_at(&mut self, job: usize, work: &mut u64) -> Option<u64> {
        self.run_until(work, |run| run.last_row(job, Motion::writes_host))
    }

    /// The cycle of the last write's last word, unless that takes more than `work` steps.
    pub fn written_at(&mut self, work: &mut u64) -> Option<u64> {
        self.run_until(work, |run| {
            let mut channels = run.walkers.iter().filter_map(|walker| walker.channel.as_ref());
            channels.all(Channel::is_finished).then_some(run.now)
        })
    }

    fn run_until(&mut self, work: &mut u64, result: impl Fn(&Self) -> Option<u64>) -> Option<u64> {
        loop {
            if let Some(cycle) = result(self) {
                return Some(cycle);
            }
            *work = work.checked_sub(self.walkers.len() as u64)?;
            self.step();
        }
    }

    /// When the last of these movers finished `job`, if all have.
    fn last_row(&self, job: usize, belongs: impl Fn(Motion) -> bool) -> Option<u64> {
        let mut walkers = self.walkers.iter().filter(|walker| belongs(walker.motion));
        walkers.try_fold(0, |latest, walker| Some(latest.max(*walker.finished.get(job)?)))
    }

    /// The cycle from which a mover has the set for its next job, if that is known yet.
    fn has_set_from(&self, walker: &Walker) -> Option<u64> {
        let job = walker.finished.len();
        match walker.motion {
            Motion::Broadcast => (job == 0).then_some(0),
            _ if job == self.jobs => None,
            Motion::Store => self.calls.storable.get(job).copied(),
            Motion::Feed => self.calls.start(job),
            // A core is taken to write a stream in its last cycles.
            Motion::Drain => Some((self.calls.done.get(job)? + 2).saturating_sub(walker.rows)),
            _ if walker.holder == Holder::InputSet => job
                .checked_sub(self.input_sets)
                .map_or(Some(0), |before| self.calls.released.get(before).copied()),
            _ if job < self.sets => Some(0),
            _ => Some(
                self.last_row(job - self.sets, Motion::writes_host)? + scheduler::HAND_OVER.get(),
            ),
        }
    }

    fn dispatch_next_job(&mut self) -> Option<()> {
        let job = self.calls.dispatched.len();
        let mut loaded = self.last_row(job, Motion::fills_set).filter(|_| job < self.jobs)?;
        if let Some(before) = job.checked_sub(self.sets).filter(|_| self.input_sets > 0) {
            // Its inputs did not have to wait for a buffer set, but its start does.
            loaded = loaded.max(self.last_row(before, Motion::writes_host)? + scheduler::GAP.get());
        }
        let constants = self.last_row(0, |motion| motion == Motion::Broadcast)?;
        let ready = loaded.max(constants.saturating_sub(1)).max(self.now);
        self.calls.dispatched.push(ready + scheduler::LOAD_TO_START.get());
        Some(())
    }

    fn step(&mut self) {
        let now = self.now;
        let stored = self.last_row(self.jobs - 1, Motion::writes_host);
        let has_ended = stored.is_some_and(|cycle| now >= cycle + scheduler::STORE_TO_END.get());
        let mut is_active = stored.is_some();
        let mut next_event = u64::MAX;
        for index in 0..self.walkers.len() {
            let from = self.has_set_from(&self.walkers[index]).unwrap_or(u64::MAX);
            next_event = next_event.min(from.max(now + 1));
            let Walker { motion, rows, row, finished, gearbox, channel, .. } =
                &mut self.walkers[index];
            let steps = match channel {
                Some(channel) if motion.writes_host() => {
                    gearbox.pack(channel, now, from <= now, has_ended)
                }
                Some(channel) => gearbox.unpack(channel, now, from <= now),
                None => from <= now,
            };
            *row += u64::from(steps);
            if row == rows {
                *row = 0;
                finished.push(now);
            }
            is_active |= steps || channel.as_ref().is_some_and(|c| c.is_active(now));
        }
        is_active |= self.dispatch_next_job().is_some();
        let fed = self.last_row(self.calls.done.len(), |motion| motion == Motion::Feed);
        is_active |= fed.and_then(|fed| self.calls.take_inputs(fed)).is_some();
        for (master, port) in self.ports.iter_mut().enumerate() {
            let channels = self.walkers.iter_mut().filter_map(|walker| walker.channel.as_mut());
            port.step(&mut channels.filter(|c| c.master == master).collect::<Vec<_>>(), now);
            is_active |= port.is_busy();
        }
        self.now = if is_active || next_event == u64::MAX { now + 1 } else { next_event };
    }
}

//! `olympus_read_channel` and `olympus_write_channel`: a FIFO, and the bursts that it asks for.

use std::collections::VecDeque;

use olympus_ip_library::figures::dma::{bursts, run_length};
use olympus_ip_library::figures::stream::fifo;
use olympus_ir::plan::UnitDesign;

use crate::flow::Mover;

/// After this many cycles without a change, nothing is left in a register stage.
const SETTLED: u64 = 8;

pub struct Channel {
    pub master: usize,
    pub reads: bool,
    fifo_beats: u64,
    high_water: u64,
    burst_beats: u64,
    /// The word that the next burst starts at.
    next_word: u64,
    unrequested: u64,
    unmoved: u64,
    offers_from: u64,
    /// Words that are requested and not yet used, or for writing, pushed and not yet sent.
    held: u64,
    /// The cycle from which each word can be used.
    arrivals: VecDeque<u64>,
    changed_at: u64,
    /// A word that is used in this cycle makes room only in the next.
    popped_at: Option<u64>,
}

impl Channel {
    pub fn new(mover: &Mover<'_>, design: &UnitDesign, jobs: u64, address: u64) -> Self {
        let (word_bytes, job_bytes) = (mover.master.data_bytes(), mover.transfer.job_bytes);
        let (reads, words) =
            (mover.flow.motion.reads_host(), (job_bytes * jobs).count_of(word_bytes));

        let offers_from = if reads { run_length::latency(job_bytes).get() } else { 0 };
        Self {
            master: mover.transfer.master,
            reads,
            fifo_beats: mover.transfer.fifo_beats.into(),
            high_water: u64::from(mover.transfer.fifo_beats)
                .saturating_sub(mover.store_slack(design).into()),
            burst_beats: mover.master.burst_beats.into(),
            next_word: address / word_bytes.get(),
            unrequested: words,
            unmoved: words,
            offers_from,
            held: 0,
            arrivals: VecDeque::new(),
            changed_at: offers_from,
            popped_at: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.unmoved == 0
    }

    pub fn is_active(&self, now: u64) -> bool {
        now < self.changed_at + SETTLED
    }

    fn next_burst(&self) -> u64 {
        (self.burst_beats - self.next_word % self.burst_beats).min(self.unrequested)
    }

    pub fn offers_burst(&self, now: u64) -> bool {
        let beats = self.next_burst();
        let is_whole = || self.arrivals.get(beats as usize - 1).is_some_and(|&cycle| cycle <= now);
        let held = self.held + u64::from(self.popped_at == Some(now));
        beats > 0
            && now >= self.offers_from
            && if self.reads { held + beats <= self.fifo_beats } else { is_whole() }
    }

    /// Gives the beats of the burst on offer.
    pub fn take_burst(&mut self, now: u64) -> u64 {
        let beats = self.next_burst();
        (self.next_word, self.unrequested) = (self.next_word + beats, self.unrequested - beats);
        self.offers_from = now + bursts::INTERVAL.get();
        if self.reads {
            self.held += beats;
        } else {
            self.arrivals.drain(..beats as usize);
        }
        beats
    }

    /// A word passes the unit's side of the port in cycle `at`.
    pub fn move_word(&mut self, at: u64) {
        (self.unmoved, self.changed_at) = (self.unmoved - 1, at);
        if self.reads {
            self.arrivals.push_back(at + fifo::LATENCY.get());
        } else {
            self.held -= 1;
        }
    }

    pub fn has_word(&self, now: u64) -> bool {
        self.arrivals.front().is_some_and(|&cycle| cycle <= now)
    }

    pub fn pop_word(&mut self, now: u64) {
        self.arrivals.pop_front();
        (self.held, self.changed_at, self.popped_at) = (self.held - 1, now, Some(now));
    }

    /// Whether the gearbox may go on, when `in_flight` of its words have not reached the FIFO.
    pub fn has_room(&self, in_flight: u64) -> bool {
        // One word waits in the FIFO's output register.
        self.held.saturating_sub(in_flight) <= self.high_water
    }

    /// A word enters the FIFO in cycle `at`, which may still be to come.
    pub fn push_word(&mut self, at: u64) {
        self.arrivals.push_back(at + fifo::LATENCY.get());
        (self.held, self.changed_at) = (self.held + 1, at);
    }

    /// The pushed words that the level of the FIFO does not show yet.
    pub fn words_after(&self, now: u64) -> u64 {
        self.arrivals.iter().rev().take_while(|&&cycle| cycle > now).count() as u64
    }
}

//! One AXI master, and the channel of memory behind it, which reads and writes take turns on.

use std::collections::VecDeque;

use olympus_ip_library::figures::dma::{address_port, read_port, write_port};
use olympus_ir::plan::Master;

use super::channel::Channel;
use crate::timing::ChannelSpeed;

struct Burst {
    /// Its channel's place among the port's.
    owner: usize,
    beats: u64,
    moved: u64,
    /// The cycle from which its first beat can move.
    from: u64,
}

/// The reading or the writing half.
#[derive(Default)]
struct Half {
    /// The winner of the arbiter, until its burst is issued.
    granted: Option<usize>,
    /// Where the arbiter looks first.
    turn: usize,
    bursts: VecDeque<Burst>,
    /// The cycle that the memory has given the next beat.
    due: Option<u64>,
}

pub struct Port {
    halves: [Half; 2],
    speed: ChannelSpeed,
    word_bytes: u64,
    outstanding: usize,
    is_pipelined: bool,
    /// When the memory's last booking ends.
    busy_until: f64,
}

impl Port {
    pub fn new(master: &Master, speed: ChannelSpeed) -> Self {
        Self {
            halves: Default::default(),
            speed,
            word_bytes: master.data_bytes().into(),
            outstanding: master.outstanding as usize,
            is_pipelined: master.pipelined,
            busy_until: 0.0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.halves.iter().any(|half| half.granted.is_some() || !half.bursts.is_empty())
    }

    pub fn step(&mut self, channels: &mut [&mut Channel], now: u64) {
        for reads in [true, false] {
            self.arbitrate(channels, reads, now);
            self.move_beat(channels, reads, now);
        }
    }

    fn arbitrate(&mut self, channels: &mut [&mut Channel], reads: bool, now: u64) {
        let half = &mut self.halves[usize::from(reads)];
        if half.bursts.len() == self.outstanding {
            return;
        }
        if let Some(owner) = half.granted.take() {
            let to_data = match reads {
                true => self.speed.read_latency as u64,
                false => (write_port::TO_DATA + write_port::SLICE * self.is_pipelined.into()).get(),
            };
            let from = now + address_port::STAGE.get() + to_data;
            half.bursts.push_back(Burst {
                owner,
                beats: channels[owner].take_burst(now),
                moved: 0,
                from,
            });
            half.turn = owner + 1;
        } else {
            let mut in_turn =
                (0..channels.len()).map(|offset| (half.turn + offset) % channels.len());
            half.granted =
                in_turn.find(|&c| channels[c].reads == reads && channels[c].offers_burst(now));
        }
    }

    fn move_beat(&mut self, channels: &mut [&mut Channel], reads: bool, now: u64) {
        let half = &mut self.halves[usize::from(reads)];
        let Some(burst) = half.bursts.front_mut().filter(|burst| burst.from <= now) else { return };
        let is_last = burst.moved + 1 == burst.beats;
        let due = *half.due.get_or_insert_with(|| {
            let unused = self
                .speed
                .efficient_burst_bytes
                .get()
                .saturating_sub(burst.beats * self.word_bytes);
            let bytes = self.word_bytes + if is_last { unused } else { 0 };
            let start = self.busy_until.max(now as f64);
            self.busy_until = start + bytes as f64 / self.speed.bytes_per_cycle;
            start as u64
        });
        if due <= now {
            channels[burst.owner]
                .move_word(now + (read_port::SLICE * (reads && self.is_pipelined).into()).get());
            burst.moved += 1;
            half.due = None;
            if is_last {
                half.bursts.pop_front();
            }
        }
    }
}

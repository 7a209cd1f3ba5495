//! The network between the host and the nodes: a switch, with a line of 10 Gb/s to each.

use std::collections::BTreeMap;

use olympus_ir::network::{BYTES_PER_CYCLE, FRAMING_BYTES};

use crate::system::noise::Noise;

/// Through two network stacks and a switch: 2 us. No measured figure has been published.
const LATENCY_CYCLES: u64 = 312;
/// A datagram that is reordered or repeated comes up to this much later.
const MOST_DELAY_CYCLES: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub rank: u8,
    pub port: u16,
}

#[derive(Clone, Debug)]
pub struct Datagram {
    pub from: Address,
    pub to: Address,
    pub bytes: Vec<u8>,
}

/// The cycles from which a line is free again.
#[derive(Clone, Copy, Debug, Default)]
struct Line {
    sending: u64,
    receiving: u64,
}

#[derive(Debug)]
pub struct Network {
    /// By rank.
    lines: [Line; 256],
    /// By the cycle of arrival, and then by order of sending.
    under_way: BTreeMap<(u64, u64), Datagram>,
    carried: u64,
    /// Each of its pauses is a fault.
    faults: Noise,
}

impl Network {
    /// `loss` is the probability of each of three faults: loss, duplication and delay.
    pub fn new(seed: u64, loss: f64) -> Self {
        let (lines, under_way) = ([Line::default(); 256], BTreeMap::new());
        Self { lines, under_way, carried: 0, faults: Noise::new(seed, loss) }
    }

    /// How long a datagram that `rank` sent now would wait for its line.
    pub fn backlog(&self, rank: u8, now: u64) -> u64 {
        self.lines[usize::from(rank)].sending.saturating_sub(now)
    }

    pub fn send(&mut self, datagram: Datagram, now: u64) {
        // Ethernet pads a frame of less than 18 bytes of UDP data.
        let bytes = (datagram.bytes.len() as u64).max(18) + FRAMING_BYTES;
        let cycles = bytes.div_ceil(BYTES_PER_CYCLE);
        let sending = &mut self.lines[usize::from(datagram.from.rank)].sending;
        *sending = now.max(*sending) + cycles;
        let earliest = *sending + LATENCY_CYCLES;
        let receiving = &mut self.lines[usize::from(datagram.to.rank)].receiving;
        *receiving = earliest.max(*receiving + cycles);
        let arrival = *receiving;

        let [lost, repeated, delayed] = [(); 3].map(|()| self.faults.pauses());
        if repeated && !lost {
            self.schedule(datagram.clone(), arrival, true);
        }
        if !lost {
            self.schedule(datagram, arrival, delayed);
        }
    }

    fn schedule(&mut self, datagram: Datagram, arrival: u64, is_late: bool) {
        let delay = if is_late { self.faults.word() % MOST_DELAY_CYCLES } else { 0 };
        self.under_way.insert((arrival + delay, self.carried), datagram);
        self.carried += 1;
    }

    #[inline]
    pub fn next_arrival(&mut self, now: u64) -> Option<Datagram> {
        self.under_way
            .first_entry()
            .filter(|first| first.key().0 <= now)
            .map(|first| first.remove())
    }
}

//! When a beat may move.
//!
//! A channel is a pipe of fixed rate, and so are all channels of a kind together. Each direction of
//! each master books one beat at a time on both, so streams that compete take turns.

use olympus_ir::board::ExternalMemory;
use olympus_ir::plan::Channel;

/// A tick is a cycle over two to this power. That leaves room for 2^40 cycles, or days of simulation.
const FRACTION_BITS: u32 = 24;

#[derive(Debug)]
pub struct Bandwidth {
    /// For each kind of memory, the way to its channel 0.
    routes: Vec<Route>,
    /// For each pipe, when its last booking ends, in ticks.
    busy_until: Vec<u64>,
}

/// The way from a master to its channel. Times are in cycles.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub read_latency: u64,
    pub write_latency: u64,
    efficient_burst_bytes: u64,
    channel: Pipe,
    card: Pipe,
}

#[derive(Clone, Copy, Debug)]
struct Pipe {
    index: usize,
    ticks_per_byte: u64,
}

impl Route {
    /// The bytes that a burst of this size pays for without moving them.
    pub fn wasted_bytes(&self, burst_bytes: u64) -> u64 {
        self.efficient_burst_bytes.saturating_sub(burst_bytes)
    }
}

impl Bandwidth {
    pub fn new(kinds: &[ExternalMemory], clock_mhz: f64) -> Self {
        let cycles_per_ns = clock_mhz / 1000.0;
        let cycles = |ns: f64| ((ns * cycles_per_ns).ceil() as u64).max(1);
        let pipe = |index, gb_per_s: f64| {
            let ticks = cycles_per_ns / gb_per_s * f64::from(1 << FRACTION_BITS);
            Pipe { index, ticks_per_byte: ticks.round() as u64 }
        };
        let mut pipes = 0;
        let route = |kind: &ExternalMemory| {
            let first = pipes;
            pipes += 1 + kind.channels as usize;
            Route {
                read_latency: cycles(kind.read_latency_ns),
                write_latency: cycles(kind.write_latency_ns),
                efficient_burst_bytes: kind.efficient_burst_bytes.into(),
                card: pipe(first, kind.total_gb_per_s),
                channel: pipe(first + 1, kind.channel_gb_per_s),
            }
        };
        let routes = kinds.iter().map(route).collect();
        Self { routes, busy_until: vec![0; pipes] }
    }

    pub fn route(&self, channel: Channel) -> Route {
        let mut route = self.routes[channel.memory];
        route.channel.index += channel.index as usize;
        route
    }

    /// Books a beat of `bytes`, and `wasted` more on its channel. Gives the cycle it may move in.
    pub fn book(&mut self, route: &Route, now: u64, bytes: u64, wasted: u64) -> u64 {
        let mut occupy = |pipe: Pipe, bytes: u64| {
            let start = self.busy_until[pipe.index].max(now << FRACTION_BITS);
            self.busy_until[pipe.index] = start + bytes * pipe.ticks_per_byte;
            start
        };
        occupy(route.channel, bytes + wasted).max(occupy(route.card, bytes)) >> FRACTION_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::testing::{CLOCK_MHZ, channel, hbm};

    /// The GB/s that greedy streams of 64-byte beats get, one stream on each of `channels`.
    fn rates(channels: &[u32], burst_bytes: u64) -> Vec<f64> {
        const CYCLES: u64 = 20_000;
        let mut bandwidth = Bandwidth::new(&[hbm()], CLOCK_MHZ);
        let mut streams: Vec<_> =
            channels.iter().map(|&index| (bandwidth.route(channel(index)), 0, 0.0)).collect();
        for now in 0..CYCLES {
            for (route, next, bytes) in streams.iter_mut().filter(|stream| stream.1 <= now) {
                *next = bandwidth.book(route, now, 64, route.wasted_bytes(burst_bytes)) + 1;
                *bytes += 64.0;
            }
        }
        streams.iter().map(|stream| stream.2 * CLOCK_MHZ / 1000.0 / CYCLES as f64).collect()
    }

    fn assert_each_near(rates: &[f64], expected: f64) {
        assert!(rates.iter().all(|rate| (rate / expected - 1.0).abs() < 0.01), "{rates:?}");
    }

    #[test]
    fn streams_share_their_channel_evenly_and_no_other() {
        assert_each_near(&rates(&[0, 1], 4096), hbm().channel_gb_per_s);
        assert_each_near(&rates(&[0, 0, 0], 4096), hbm().channel_gb_per_s / 3.0);
    }

    #[test]
    fn short_bursts_cost_as_much_as_efficient_ones() {
        let share = 64.0 / hbm().efficient_burst_bytes.real();
        assert_each_near(&rates(&[0], 64), hbm().channel_gb_per_s * share);
    }

    #[test]
    fn all_channels_together_stop_at_the_total() {
        let channels: Vec<_> = (0..hbm().channels).collect();
        assert_each_near(&[rates(&channels, 4096).iter().sum()], hbm().total_gb_per_s);
    }
}

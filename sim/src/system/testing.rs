//! What the tests of the shell models share.

use olympus_ir::board::ExternalMemory;
use olympus_ir::plan::Channel;
use olympus_ir::{Bits, Bytes, Words};

pub const CLOCK_MHZ: f64 = 250.0;

pub fn hbm() -> ExternalMemory {
    ExternalMemory {
        name: "HBM".into(),
        channels: 8,
        bytes_per_channel: Bytes(256 << 20),
        slr_of_channel: vec![0; 8],
        port_bits: vec![Bits(512)],
        max_burst_beats: Words(32),
        channel_gb_per_s: 12.0,
        total_gb_per_s: 40.0,
        efficient_burst_bytes: Bytes(256),
        read_latency_ns: 200.0,
        write_latency_ns: 120.0,
    }
}

pub fn channel(index: u32) -> Channel {
    Channel { memory: 0, index }
}

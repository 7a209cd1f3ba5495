//! The limits that `docs/reference/system-file.md` states.

use std::ops::RangeInclusive;

/// The legal values of a key.
#[derive(Debug)]
pub struct Limit<T, Key = &'static str> {
    pub key: Key,
    pub range: RangeInclusive<T>,
}

pub const CLOCK_MHZ: Limit<f64> = Limit { key: "clock_mhz", range: 1.0..=1000.0 };
pub const UTILISATION: Limit<f64> = Limit { key: "max_utilisation", range: 0.0..=1.0 };
pub const RESOURCES: Limit<u64> = Limit { key: "resources", range: 0..=100_000_000 };
pub const LATENCY: Limit<u64> = Limit { key: "latency", range: 0..=1_000_000_000_000 };
pub const INTERVAL: Limit<u64> = Limit { key: "interval", range: 1..=1_000_000_000_000 };
pub const HEIGHT: Limit<u64> = Limit { key: "height", range: 1..=1 << 24 };
pub const DIMENSION: Limit<u64> = Limit { key: "shape", ..HEIGHT };
pub const FACTOR: Limit<u64> = Limit { key: "factor", range: 1..=PARTS };
pub const ELEMENT_WIDTH: Limit<u64> = Limit { key: "width", range: 8..=WIDTH_BITS as u64 };
pub const READ_LATENCY: Limit<u64> = Limit { key: "read_latency", range: 1..=64 };
pub const TARGET: Limit<f64> = Limit { key: "target", range: 1e-3..=1e12 };

pub const KERNELS: usize = 256;
/// In one kernel.
pub const ARRAYS: usize = 1024;
/// Of one array.
pub const PARTS: u64 = 4096;
/// Of an element or a scalar.
pub const WIDTH_BITS: u32 = 4096;
pub const NAME_BYTES: usize = 64;

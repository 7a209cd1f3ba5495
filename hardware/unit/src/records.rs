//! What protected buffers add to a unit's cost and to its time.

use olympus_ir::Resources;
use olympus_ir::system::{BLOCK_BYTES, RECORD_BYTES};

use super::cost::fifo;
use super::flow::{BLOCK_BITS, Mover};

/// One AES-256-GCM with the logic that takes a key.
pub const CIPHER_COST: Resources = Resources { lut: 22_000, ff: 6000, dsp: 0, bram18: 0, uram: 0 };
/// A lane of the vault, with its key, and its opener or sealer but for their FIFO.
const LANE_COST: Resources = Resources { lut: 600, ff: 800, dsp: 0, bram18: 0, uram: 0 };
/// From the last block of one record to the first of the next.
const TURN_CYCLES: f64 = 25.0;

pub fn cost(movers: &[Mover<'_>]) -> Resources {
    let lanes = movers.iter().filter(|mover| mover.flow.is_protected()).map(|mover| {
        let bus_bits = u64::from(mover.master.data_bits);
        let to_blocks = Resources::logic(bus_bits / 4, bus_bits);
        LANE_COST + to_blocks + fifo(BLOCK_BITS.into(), 512, true)
    });
    lanes.reduce(|a, b| a + b).map_or(Resources::default(), |lanes| lanes + CIPHER_COST)
}

/// The cycles for which `bytes` of a long run hold the cipher, if the memory keeps up.
pub fn cipher_cycles(bytes: u64) -> f64 {
    bytes as f64 * (1.0 / BLOCK_BYTES as f64 + TURN_CYCLES / RECORD_BYTES as f64)
}

/// The cycles in which the cores wait for a run's first record, or have left its last.
pub fn delay(mover: &Mover<'_>, jobs: u64) -> f64 {
    let bytes = mover.transfer.job_bytes.saturating_mul(jobs).min(RECORD_BYTES);
    if mover.flow.is_protected() { bytes.div_ceil(BLOCK_BYTES) as f64 + TURN_CYCLES } else { 0.0 }
}

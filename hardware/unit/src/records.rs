//! What protected buffers add to a unit's cost and to its time.

use olympus_ip_library::figures::vault;
use olympus_ir::system::{BLOCK_BYTES, RECORD_BYTES};
use olympus_ir::{Bytes, Resources};

use super::flow::Mover;

pub fn cost(movers: &[Mover<'_>]) -> Resources {
    let lanes = movers
        .iter()
        .filter(|mover| mover.flow.is_protected())
        .map(|mover| vault::lane_cost(mover.master.data_bits));
    lanes.reduce(|a, b| a + b).map_or(Resources::default(), |lanes| lanes + vault::CIPHER)
}

/// The cycles for which `bytes` of a long run hold the cipher, if the memory keeps up.
pub fn cipher_cycles(Bytes(bytes): Bytes) -> f64 {
    bytes as f64 * (1.0 / BLOCK_BYTES as f64 + vault::TURN.real() / RECORD_BYTES as f64)
}

/// The cycles in which the cores wait for a run's first record, or have left its last.
pub fn delay(mover: &Mover<'_>, jobs: u64) -> f64 {
    let bytes = mover.transfer.job_bytes.get().saturating_mul(jobs).min(RECORD_BYTES);
    if mover.flow.is_protected() {
        bytes.div_ceil(BLOCK_BYTES) as f64 + vault::TURN.real()
    } else {
        0.0
    }
}

//! The external memory that a unit needs to run one job, counted as the driver allocates it.

use olympus_ir::board::Board;
use olympus_ir::plan::Transfer;
use olympus_ir::registers::STATUS_BYTES;
use olympus_ir::system::{Interface, Protection, RECORD_BYTES, Repeat, sealed_bytes};
use olympus_ir::{Bytes, Diagnostic};

use super::workload::Workload;

pub const PAGE_BYTES: u64 = 4096;

/// What a unit takes of one channel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// The status record and the operators' state, which last while the device is open.
    pub lasting_pages: u64,
    pub constant_pages: u64,
    buffers: u64,
    job_bytes: u64,
}

impl Footprint {
    /// Of the masters that `leads_there`.
    pub fn new(
        kernel: &Interface,
        Bytes(state_bytes): Bytes,
        transfers: &[Transfer],
        leads_there: impl Fn(usize) -> bool,
    ) -> Self {
        let mut footprint = Self::default();
        if leads_there(0) {
            footprint.lasting_pages = (u64::from(STATUS_BYTES) + state_bytes).div_ceil(PAGE_BYTES);
        }
        let moved = kernel.host_buffers().into_iter().zip(transfers);
        for (buffer, transfer) in moved.filter(|(_, transfer)| leads_there(transfer.master)) {
            let (bytes, has_tags) =
                (transfer.job_bytes.get(), kernel.protection(&buffer.name) != Protection::None);
            if buffer.repeat() == Repeat::Once {
                let bytes = if has_tags { sealed_bytes(bytes) } else { bytes };
                footprint.constant_pages += bytes.div_ceil(PAGE_BYTES);
            } else {
                let tags =
                    (bytes * (sealed_bytes(RECORD_BYTES) - RECORD_BYTES)).div_ceil(RECORD_BYTES);
                footprint.buffers += 1 + u64::from(has_tags);
                footprint.job_bytes += bytes + if has_tags { tags } else { 0 };
            }
        }
        footprint
    }

    /// Each buffer is rounded up to pages.
    pub fn job_pages(&self) -> u64 {
        self.job_bytes.div_ceil(PAGE_BYTES) + self.buffers.saturating_sub(1)
    }

    fn bytes(&self) -> Bytes {
        Bytes(PAGE_BYTES) * (self.lasting_pages + self.constant_pages + self.job_pages())
    }
}

/// What the fullest of a unit's channels must hold, if each master has one to itself.
pub fn fullest_channel(work: Workload, transfers: &[Transfer]) -> Bytes {
    let masters = 0..=transfers.iter().map(|transfer| transfer.master).max().unwrap_or(0);
    let each = masters.map(|master| {
        Footprint::new(work.kernel, work.state_bytes, transfers, |own| own == master).bytes()
    });
    each.max().unwrap_or_default()
}

/// Refuses a kernel whose best `transfers` still overfill a channel.
pub fn too_large(work: Workload, transfers: &[Transfer], board: &Board) -> Diagnostic {
    let Workload { kernel, size_key, .. } = work;
    let memory = board.memories.iter().max_by_key(|memory| memory.bytes_per_channel);
    let memory = memory.expect("a board has a memory");
    let moved = kernel.host_buffers().into_iter().zip(transfers);
    let (buffer, transfer) = moved.max_by_key(|(_, moved)| moved.job_bytes).expect("an output");
    let array = kernel.arrays.iter().find(|array| array.name == buffer.name);
    let span = array.map(|array| &array.span).or(kernel.stream_of(&buffer.name).map(|s| &s.span));
    let message = format!(
        "one job of `{}` needs {} bytes in one channel, and a channel of {} on `{}` holds {}",
        kernel.name,
        fullest_channel(work, transfers),
        memory.name,
        board.name,
        memory.bytes_per_channel,
    );

    let label = format!("`{}` takes {} bytes of each job", buffer.name, transfer.job_bytes);
    let is_unbundled = kernel.direct_arrays().any(|array| array.buses().len() > 1);
    let other = if is_unbundled {
        "give each pointer its `bundle`"
    } else {
        "choose a board with larger channels"
    };
    Diagnostic::error("job-too-large", message)
        .at(span.unwrap_or(&kernel.span), label)
        .help(format!("lower `{size_key}`, or {other}"))
        .help("a channel also holds other buffers, constants, tags, state and the status record")
}

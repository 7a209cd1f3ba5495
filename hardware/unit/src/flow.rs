//! The movers of a unit: what is loaded, cleared and stored, and in how many steps.

use olympus_ir::plan::{Master, Transfer};
use olympus_ir::system::{BLOCK_BYTES, HostBuffer, Interface, Protection, Role};

/// FIFOs deeper than this are block RAM.
pub const DEEPEST_LUT_FIFO: u32 = 128;
/// The word of a protected buffer's gearbox, whatever the bus.
pub const BLOCK_BITS: u32 = 8 * BLOCK_BYTES as u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// From the host into every core's own copy, once a run.
    Broadcast,
    /// From the host into a buffer set.
    Load,
    /// Zeros into a buffer set.
    Clear,
    /// From a buffer set to the host.
    Store,
    /// From the host into a stream port.
    Feed,
    /// From a stream port to the host.
    Drain,
}

impl Motion {
    pub fn reads_host(self) -> bool {
        matches!(self, Self::Broadcast | Self::Load | Self::Feed)
    }

    pub fn writes_host(self) -> bool {
        matches!(self, Self::Store | Self::Drain)
    }

    pub fn is_streamed(self) -> bool {
        matches!(self, Self::Feed | Self::Drain)
    }

    pub fn uses_set(self) -> bool {
        matches!(self, Self::Load | Self::Clear | Self::Store)
    }

    /// Whether a job waits for it before it starts.
    pub fn fills_set(self) -> bool {
        matches!(self, Self::Load | Self::Clear)
    }
}

/// One direction of one host buffer. An `inout` buffer has two, and so has a cleared output.
#[derive(Clone, Debug)]
pub struct Flow {
    /// Its place in `Interface::host_buffers`.
    pub index: usize,
    pub buffer: HostBuffer,
    pub motion: Motion,
    pub protection: Protection,
}

impl Flow {
    /// Whether it passes through the cipher.
    pub fn is_protected(&self) -> bool {
        self.protection != Protection::None && self.motion != Motion::Clear
    }
}

/// Every flow of `kernel`, in the order of its buffers.
pub fn flows(kernel: &Interface) -> Vec<Flow> {
    let mut flows = Vec::new();
    for (index, buffer) in kernel.host_buffers().into_iter().enumerate() {
        let zeroed = kernel.arrays.iter().any(|a| a.name == buffer.name && a.is_zeroed());
        let streamed = kernel.stream_of(&buffer.name).is_some();
        let motions = match buffer.role {
            Role::In | Role::Const if streamed => &[Motion::Feed][..],
            Role::Const => &[Motion::Broadcast],
            Role::Out if streamed => &[Motion::Drain],
            Role::In => &[Motion::Load],
            Role::Inout => &[Motion::Load, Motion::Store],
            _ if zeroed => &[Motion::Clear, Motion::Store],
            _ => &[Motion::Store],
        };
        let protection = kernel.protection(&buffer.name);
        let flow = |&motion| Flow { index, buffer: buffer.clone(), motion, protection };
        flows.extend(motions.iter().map(flow));
    }
    flows
}

/// A flow as one design moves it.
#[derive(Clone, Copy, Debug)]
pub struct Mover<'a> {
    pub flow: &'a Flow,
    pub transfer: &'a Transfer,
    pub master: &'a Master,
}

pub fn movers<'a>(
    flows: &'a [Flow],
    transfers: &'a [Transfer],
    masters: &'a [Master],
) -> Vec<Mover<'a>> {
    let mover = |flow: &'a Flow| {
        let transfer = &transfers[flow.index];
        Mover { flow, transfer, master: &masters[transfer.master] }
    };
    flows.iter().map(mover).collect()
}

impl Mover<'_> {
    /// On-chip accesses for one job.
    pub fn rows(&self) -> u64 {
        self.flow.buffer.elements.div_ceil(self.transfer.lanes.into())
    }

    pub fn row_bits(&self) -> u32 {
        self.transfer.lanes * self.flow.buffer.element.width
    }

    /// Of the words that the gearbox cuts up or fills.
    pub fn word_bits(&self) -> u32 {
        if self.flow.is_protected() { BLOCK_BITS } else { self.master.data_bits }
    }

    /// Cycles that the gearbox spends on a row: more than one for elements wider than the bus.
    pub fn pieces(&self) -> u32 {
        match self.flow.motion {
            Motion::Clear => 1,
            _ => self.transfer.slot_bits.div_ceil(self.word_bits()),
        }
    }

    /// The bytes of what the gearbox moves in a cycle, and of what it cuts that from: a row of a
    /// job, or a bus word of a wide element.
    pub fn cut(&self) -> (u64, u64) {
        let Transfer { lanes, slot_bits, job_bytes, .. } = *self.transfer;
        match self.pieces() {
            1 => ((lanes * slot_bits / 8).into(), job_bytes),
            _ => ((self.word_bits() / 8).into(), (slot_bits / 8).into()),
        }
    }

    /// Cycles for one job when the bus keeps up.
    pub fn cycles(&self) -> u64 {
        self.rows() * u64::from(self.pieces())
    }

    /// Bus words for one job, on average.
    pub fn beats(&self) -> f64 {
        self.transfer.job_bytes as f64 / f64::from(self.master.data_bytes())
    }

    pub fn has_block_fifo(&self) -> bool {
        self.transfer.fifo_beats > DEEPEST_LUT_FIFO
    }

    /// Words that `olympus_pack` may still send after the write channel has asked it to stop.
    pub fn store_slack(&self) -> u32 {
        let widest = if self.flow.is_protected() { BLOCK_BITS } else { self.transfer.slot_bits };
        store_slack(widest.div_ceil(self.master.data_bits))
    }
}

pub fn store_slack(pieces: u32) -> u32 {
    5 + pieces
}

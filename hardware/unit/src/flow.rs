//! The movers of a unit: what is loaded, cleared and stored, and in how many steps.

use crate::holder::Holder;
use crate::size::Size;
use olympus_ip_library::figures::dma::{pack, row_select};
use olympus_ip_library::figures::stream::fifo;
use olympus_ir::memory::BankPlan;
use olympus_ir::plan::{Master, Memories, Transfer, UnitDesign};
use olympus_ir::system::{BLOCK_BYTES, HostBuffer, Interface, Protection, Role};
use olympus_ir::{Bits, Bytes, Cycles, Words};

/// The word of a protected buffer's gearbox, whatever the bus.
pub const BLOCK_BITS: Bits = Bits(8 * BLOCK_BYTES as u32);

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
    /// From the host to a master of the core, as that asks for it.
    Fetch,
    /// From a master of the core to the host.
    Put,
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

    /// Whether the core moves it, and the DMA has no part in it.
    pub fn is_direct(self) -> bool {
        matches!(self, Self::Fetch | Self::Put)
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
    pub holder: Holder,
    /// Its jobs are as long as a register says.
    pub has_length: bool,
    /// How often it passes in one job. The reads of a direct output count as its own.
    pub times: u64,
}

impl Flow {
    /// Whether its mover has a port on `holder`.
    pub fn ends_in(&self, holder: Holder) -> bool {
        self.holder == holder && !self.motion.is_streamed()
    }

    /// Whether it passes through the cipher.
    pub fn is_protected(&self) -> bool {
        self.protection != Protection::None && self.motion != Motion::Clear
    }
}

/// Every flow of `kernel`, in the order of its buffers.
pub fn flows(kernel: &Interface) -> Vec<Flow> {
    let mut flows = Vec::new();
    for (index, buffer) in kernel.host_buffers().into_iter().enumerate() {
        let holder = Holder::of_buffer(kernel, &buffer.name);
        // A queue makes its own zeros.
        let zeroed = holder != Holder::Queue
            && kernel.arrays.iter().any(|a| a.name == buffer.name && a.is_zeroed());
        let streamed = kernel.stream_of(&buffer.name).is_some();
        let is_direct = kernel.is_direct(&buffer.name);
        let motions = match buffer.role {
            Role::Inout if is_direct => &[Motion::Fetch, Motion::Put][..],
            Role::Out if is_direct => &[Motion::Put],
            _ if is_direct => &[Motion::Fetch],
            Role::In | Role::Const if streamed => &[Motion::Feed],
            Role::Const => &[Motion::Broadcast],
            Role::Out if streamed => &[Motion::Drain],
            Role::In => &[Motion::Load],
            Role::Inout => &[Motion::Load, Motion::Store],
            _ if zeroed => &[Motion::Clear, Motion::Store],
            _ => &[Motion::Store],
        };
        let protection = kernel.protection(&buffer.name);
        let has_length = kernel.length_of(&buffer.name).is_some();
        let flow = |&motion| Flow {
            index,
            buffer: buffer.clone(),
            motion,
            protection,
            holder,
            has_length,
            times: match (motion, buffer.role) {
                (Motion::Fetch, Role::Inout) => kernel.trips(&buffer) - 1,
                (Motion::Fetch, _) | (Motion::Put, Role::Out) => kernel.trips(&buffer),
                _ => 1,
            },
        };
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
    pub fn word_bits(&self) -> Bits {
        if self.flow.is_protected() { BLOCK_BITS } else { self.master.data_bits }
    }

    /// Cycles that the gearbox spends on a row: more than one for elements wider than the bus.
    pub fn pieces(&self) -> u32 {
        match self.flow.motion {
            Motion::Clear => 1,
            _ => self.transfer.slot_bits.count_of(self.word_bits()),
        }
    }

    /// The bytes of what the gearbox moves in a cycle, and of what it cuts that from: a row of a
    /// job, or a bus word of a wide element.
    pub fn cut(&self) -> (Bytes, Bytes) {
        let Transfer { lanes, slot_bits, job_bytes, .. } = *self.transfer;
        match self.pieces() {
            1 if self.flow.has_length => (slot_bits.bytes(), slot_bits.bytes()),
            1 => ((slot_bits * lanes).bytes(), job_bytes),
            _ => (self.word_bits().bytes(), slot_bits.bytes()),
        }
    }

    /// Cycles for one job when the bus keeps up.
    pub fn cycles(&self) -> Cycles {
        Cycles(self.rows()) * u64::from(self.pieces()) * u64::from(!self.flow.motion.is_direct())
    }

    pub fn moved_bytes(&self) -> Bytes {
        self.transfer.job_bytes * self.flow.times
    }

    /// Bus words for one job, on average.
    pub fn beats(&self) -> f64 {
        self.moved_bytes().real() / self.master.data_bytes().real()
    }

    pub fn has_block_fifo(&self) -> bool {
        fifo::is_block(self.transfer.fifo_beats.into())
    }

    /// Words that `olympus_pack` may still send after the write channel has asked it to stop.
    pub fn store_slack(&self, design: &UnitDesign) -> Words {
        let widest = if self.flow.is_protected() { BLOCK_BITS } else { self.transfer.slot_bits };
        pack::slack(widest.count_of(self.master.data_bits), self.lateness(design))
    }

    /// The RAMs from which a storer takes its rows, and the groups in which it gathers them.
    pub fn sources(&self, size: Size, per_set: &BankPlan, ranges: Option<&BankPlan>) -> (u32, u32) {
        let is_own = |plan: &&BankPlan| {
            plan.problem.arrays.iter().any(|own| own.name == self.flow.buffer.name)
        };
        let (holder, plan) =
            ranges.filter(is_own).map_or((self.flow.holder, per_set), |own| (Holder::Core, own));
        (size.count(holder), size.store_groups(holder, &plan.resources))
    }

    pub fn store_groups(&self, design: &UnitDesign) -> u32 {
        let Memories { per_set, ranges, .. } = &design.memories;
        self.sources(Size::of(design), per_set, Some(ranges)).1
    }

    /// What the way from the buffer sets adds to the latency of their RAM.
    pub fn lateness(&self, design: &UnitDesign) -> Cycles {
        row_select::latency(self.store_groups(design))
    }
}

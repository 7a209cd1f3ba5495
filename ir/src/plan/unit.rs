//! One kind of unit: its cores, buffer sets, memories and DMA.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

use crate::board::Board;
use crate::memory::BankPlan;
use crate::{Bits, Bytes, Resources, Words};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitDesign {
    /// The top module, which is also the vendor's kernel name.
    pub top: String,
    /// k: job j runs on core j mod k.
    pub cores: u32,
    /// m, at least k: job j uses set j mod m.
    pub buffer_sets: u32,
    /// n, where calls overlap, and else zero. The inputs of job j are then in input set j mod n, and
    /// a buffer set has only outputs.
    #[serde(default)]
    pub input_sets: u32,
    /// The kind of external memory behind the masters: a place in `Board::memories`.
    pub memory: usize,
    pub masters: Vec<Master>,
    /// One for each of `Interface::host_buffers`, in that order.
    pub transfers: Vec<Transfer>,
    pub memories: Memories,
    /// What the bits of the wait window mean, from bit 0.
    pub waits: Vec<Wait>,
    /// Everything inside the top module.
    pub cost: Resources,
    pub timing: Timing,
    /// Of the cache on each of the core's masters that reads a direct `const` array.
    #[serde(default)]
    pub cache_lines: u32,
    /// Whether all behind its ports runs on `Plan::second_clock`.
    #[serde(default)]
    pub has_second_clock: bool,
}

impl UnitDesign {
    /// Each plan of memories, with what owns a copy of it and the number of those.
    pub fn bank_plans(&self) -> [(&'static str, &BankPlan, u32); 4] {
        let Memories { per_set, per_core, per_input_set, ranges, .. } = &self.memories;
        [
            ("input set", per_input_set, self.input_sets),
            ("buffer set", per_set, self.buffer_sets),
            ("core's buffer sets", ranges, self.cores),
            ("core", per_core, self.cores),
        ]
    }

    /// The unit with the shell's interconnect for its masters.
    pub fn cost_on(&self, board: &Board) -> Resources {
        board.cells(self.cost) + board.cost_per_master * self.masters.len() as u64
    }
}

/// An AXI4 master port. It uses ID 0 alone and full-width INCR bursts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Master {
    /// The interface's name, such as `m_axi_gmem0`.
    pub name: String,
    pub data_bits: Bits,
    /// The longest burst, a power of two. None crosses 4 KiB.
    pub burst_beats: Words,
    /// The most bursts in flight in each direction.
    pub outstanding: u32,
    /// Its data and responses pass through registers, since the memory may be in another SLR.
    pub pipelined: bool,
}

impl Master {
    pub fn data_bytes(&self) -> Bytes {
        self.data_bits.bytes()
    }

    /// Its wires that are not constant: data both ways, strobes, two addresses and handshakes.
    pub fn wires(&self) -> u32 {
        (self.data_bits * 2 + self.data_bits / 8).get() + 2 * (64 + 8) + 16
    }
}

/// How one host buffer is moved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    /// Its place in `UnitDesign::masters`.
    pub master: usize,
    /// Elements moved to or from on-chip memory in a cycle; a power of two.
    pub lanes: u32,
    /// The depth of its FIFO in each direction, in bus words; a power of two.
    pub fifo_beats: Words,
    /// The bits that an element takes in the card's memory. Fewer than on the host when dense.
    pub slot_bits: Bits,
    /// What one job, or all of a constant, takes there.
    pub job_bytes: Bytes,
}

/// The on-chip memories of a unit. Their arrays carry the kernel's names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memories {
    /// One copy for each buffer set: inputs, outputs, and temporaries that overlay them.
    pub per_set: Arc<BankPlan>,
    /// One copy for each core: constants and the other temporaries.
    pub per_core: Arc<BankPlan>,
    /// One copy for each input set.
    #[serde(default)]
    pub per_input_set: Arc<BankPlan>,
    /// One copy for each core: the arrays whose buffer sets are address ranges of one RAM.
    #[serde(default, skip_serializing_if = "holds_nothing")]
    pub ranges: Arc<BankPlan>,
    /// What all those copies would take if no arrays shared a block.
    pub unshared: Resources,
}

fn holds_nothing(plan: &BankPlan) -> bool {
    plan.problem.arrays.is_empty()
}

impl Memories {
    pub fn is_ranged(&self, array: &str) -> bool {
        self.ranges.problem.arrays.iter().any(|own| own.name == array)
    }
}

/// One thing that a part of the unit can be waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    /// Such as "the loader of `u`".
    pub who: String,
    /// Such as "data from m_axi_gmem0".
    pub what: String,
}

/// The predicted speed of one unit with its channels to itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// Between jobs, in the steady state.
    pub cycles_per_job: f64,
    /// Moved over all masters for each job.
    pub bytes_per_job: Bytes,
}

//! A card or board, as the planner and the simulator see it.

use crate::{Bits, Bytes, Resources, Words};
use serde::{Deserialize, Serialize};

/// What all steps may know of the platform's fixed logic. The crate `platforms` knows the rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shell {
    /// As a board file has it.
    pub name: String,
    /// The name of the driver's back end.
    pub backend: String,
    /// Of an address at its memory ports.
    pub address_bits: Bits,
    /// The units work in the host's own memory.
    pub shares_host_memory: bool,
    /// The host is on the same chip, and so has no second one.
    pub is_own_host: bool,
    /// The host and other FPGAs reach it through datagrams, as `network` describes them.
    pub is_networked: bool,
    /// The system file's `vendor.platform` and `vendor.link_config` have a meaning.
    pub uses_vitis: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    /// The name after `--board`.
    pub name: String,
    pub description: String,
    pub shell: Shell,
    pub part: String,
    /// The vendor's name for the card: a Vitis platform, a Vivado board or an OC-Accel card.
    pub platform: String,
    /// The name of the RAM technology, such as `xcup`.
    pub technology: String,
    #[serde(default)]
    pub cells_per_estimate: CellsPerEstimate,
    pub clock_mhz: f64,
    /// What the shell leaves free in each super logic region.
    pub slrs: Vec<Resources>,
    pub memories: Vec<ExternalMemory>,
    /// How many AXI masters all units together may have.
    pub max_masters: u32,
    /// What the shell's interconnect spends on each master.
    pub cost_per_master: Resources,
    /// What it spends once, in SLR 0.
    pub fixed_cost: Resources,
    /// The wires that masters may use between two neighbouring SLRs, if that is limited.
    pub crossing_wires: Option<u32>,
    /// None if the units work in the host's own memory.
    pub host_link: Option<HostLink>,
}

impl Board {
    /// What an estimate takes of this chip, in the cells that `slrs` counts.
    pub fn cells(&self, estimate: Resources) -> Resources {
        let scaled = |count: u64, factor: f64| (count as f64 * factor).ceil() as u64;
        let CellsPerEstimate { lut, dsp } = self.cells_per_estimate;
        Resources { lut: scaled(estimate.lut, lut), dsp: scaled(estimate.dsp, dsp), ..estimate }
    }
}

/// How many of a chip's cells do the work of the six-input LUT and the DSP48 that estimates count.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CellsPerEstimate {
    pub lut: f64,
    pub dsp: f64,
}

impl Default for CellsPerEstimate {
    fn default() -> Self {
        Self { lut: 1.0, dsp: 1.0 }
    }
}

/// What the host can copy to and from the card's memory, in 10^9 bytes a second.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HostLink {
    pub upload_gb_per_s: f64,
    pub download_gb_per_s: f64,
}

/// A kind of off-chip memory, with equal channels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExternalMemory {
    /// The linker's name for it: `HBM` in `HBM[3]`.
    pub name: String,
    pub channels: u32,
    pub bytes_per_channel: Bytes,
    /// The SLR that each channel is attached to.
    pub slr_of_channel: Vec<usize>,
    /// The legal data widths of a master, ascending.
    pub port_bits: Vec<Bits>,
    /// The longest legal burst. No burst may cross 4 KiB either.
    pub max_burst_beats: Words,
    /// What one channel sustains in long bursts, reads and writes together, in 10^9 bytes a second.
    pub channel_gb_per_s: f64,
    /// What all channels sustain together, within the card's power limit.
    pub total_gb_per_s: f64,
    /// A shorter burst occupies the channel as long as one of this many bytes does.
    pub efficient_burst_bytes: Bytes,
    /// From a read address to its first data, on an idle channel.
    pub read_latency_ns: f64,
    /// From the last write data to its response, on an idle channel.
    pub write_latency_ns: f64,
}

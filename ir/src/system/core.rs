//! The user's compute module.

use super::{Bus, FloatIp, Slave};
use crate::{Cycles, OutputFile, Resources, Span};
use serde::{Deserialize, Serialize};

/// A port of the core's top module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    pub name: String,
    pub width: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reset {
    pub pin: String,
    pub active_low: bool,
}

/// How a call of the core begins and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Control {
    /// `ap_ctrl_hs`: `ap_start` is held through `ap_ready`, and `ap_done` lasts one cycle.
    Handshake,
    /// `ap_ctrl_chain`: the same, but `ap_done` stays high through `ap_continue`.
    Chain,
    /// `start_port` and `done_port` last one cycle each.
    Bambu,
    /// Either of the first two, through word 0 of this one of `Core::slaves`.
    Registers { slave: usize },
    /// `ap_ctrl_none`: it works whenever its streams let it. Its latency is from job to job.
    Free,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Core {
    pub top: String,
    /// HDL files in compile order, by their paths below `rtl/cores/`.
    pub sources: Vec<OutputFile>,
    /// What `$readmemh` loads, by the path that the Verilog gives relative to its working folder.
    pub data_files: Vec<OutputFile>,
    pub vendor_ip: Vec<FloatIp>,
    /// HDL that takes the place of `vendor_ip` in simulation, by its paths below `rtl/models/`.
    pub models: Vec<OutputFile>,
    /// A combinational core has no clock, and may have no reset.
    pub clock: Option<String>,
    pub reset: Option<Reset>,
    /// It is high, except while a paged array is being read.
    pub clock_enable: Option<String>,
    pub control: Control,
    pub buses: Vec<Bus>,
    pub slaves: Vec<Slave>,
    /// Inputs that nothing drives, such as the data of a port that never reads. They are tied low.
    pub tied_inputs: Vec<Pin>,
    /// Outputs that carry nothing, such as the write data of a port that never writes.
    pub unused_outputs: Vec<Pin>,
    pub resources: Resources,
    /// The cycle of `ap_done` at worst, where cycle 0 is the first with `ap_start` high.
    pub latency: Cycles,
    /// The cycles from one call to the next, if any file states them.
    pub interval: Option<Cycles>,
    /// What the HLS tool was aiming at, if the core has a report.
    pub synthesis: Option<Synthesis>,
}

impl Core {
    pub fn runs_freely(&self) -> bool {
        self.control == Control::Free
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Synthesis {
    /// Where the system file names the report.
    pub span: Span,
    pub part: Option<String>,
    pub clock_ns: Option<f64>,
}

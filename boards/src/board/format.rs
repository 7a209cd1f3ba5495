//! A board file as it is written. `docs/reference/boards.md` explains each key.

use olympus_ir::Resources;
use olympus_ir::yaml::Spanned;
use serde::Deserialize;

pub const VERSION: u32 = 1;

/// Read first, so that a newer file is refused for its version and not for one of its keys.
#[derive(Deserialize)]
pub struct Header {
    pub format: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenBoard {
    #[serde(rename = "format")]
    _format: u32,
    pub name: Spanned<String>,
    #[serde(default)]
    pub description: String,
    pub shell: Spanned<String>,
    pub part: Spanned<String>,
    pub platform: Spanned<String>,
    pub technology: Spanned<String>,
    pub clock_mhz: Spanned<f64>,
    pub slrs: Spanned<Vec<Spanned<Resources>>>,
    pub max_masters: Spanned<u32>,
    pub cost_per_master: Spanned<Resources>,
    pub fixed_cost: Option<Spanned<Resources>>,
    pub crossing_wires: Option<Spanned<u32>>,
    pub host_link: Option<WrittenLink>,
    pub memories: Spanned<Vec<WrittenMemory>>,
    #[serde(default)]
    pub sources: Vec<Citation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenMemory {
    pub name: Spanned<String>,
    pub channels: Spanned<u32>,
    pub mib_per_channel: Spanned<u32>,
    /// One SLR for all channels, or one for each.
    pub slr: Spanned<Vec<Spanned<u32>>>,
    pub port_bits: Spanned<Vec<Spanned<u32>>>,
    pub max_burst_beats: Spanned<u32>,
    pub channel_gb_per_s: Spanned<f64>,
    pub total_gb_per_s: Option<Spanned<f64>>,
    pub efficient_burst_bytes: Spanned<u32>,
    pub read_latency_ns: Spanned<f64>,
    pub write_latency_ns: Spanned<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenLink {
    pub upload_gb_per_s: Spanned<f64>,
    pub download_gb_per_s: Spanned<f64>,
}

/// Where some of the figures come from.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub figures: Vec<Spanned<String>>,
    pub from: String,
    #[serde(default)]
    pub unverified: bool,
}

impl WrittenBoard {
    /// The names by which `sources` refers to the figures.
    pub fn figures(&self) -> Vec<String> {
        const OF_BOARD: [&str; 6] =
            ["part", "platform", "clock_mhz", "slrs", "max_masters", "cost_per_master"];
        const OF_MEMORY: [&str; 10] = [
            "channels",
            "mib_per_channel",
            "slr",
            "port_bits",
            "max_burst_beats",
            "channel_gb_per_s",
            "total_gb_per_s",
            "efficient_burst_bytes",
            "read_latency_ns",
            "write_latency_ns",
        ];
        let of_memories = (self.memories.value.iter())
            .flat_map(|memory| OF_MEMORY.map(|key| format!("{}.{key}", memory.name.value)));
        let optional = [
            self.fixed_cost.is_some().then_some("fixed_cost"),
            self.crossing_wires.is_some().then_some("crossing_wires"),
            self.host_link.is_some().then_some("host_link"),
        ];
        let optional = optional.into_iter().flatten();
        OF_BOARD.into_iter().chain(optional).map(String::from).chain(of_memories).collect()
    }

    /// The figures with no source, or with one that is marked unverified.
    pub fn unverified(&self) -> Vec<String> {
        let confirming =
            || self.sources.iter().filter(|source| !source.unverified && !source.from.is_empty());
        let mut figures = self.figures();
        figures.retain(|figure| {
            !confirming().flat_map(|source| &source.figures).any(|cited| cited.value == *figure)
        });
        figures
    }
}

//! The constraints file of DOSA, EVEREST's compiler for networks.

use std::collections::BTreeMap;
use std::path::Path;

use olympus_ir::{Diagnostic, Source};
use serde::Deserialize;

const MOST_NODES: u64 = 16;

/// Keys that are left out choose among DOSA's own generators, and mean nothing here.
#[derive(Deserialize)]
pub struct Constraints {
    pub name: String,
    pub shape_dict: BTreeMap<String, Vec<i64>>,
    used_input_size_t: u32,
    arch_gen_strategy: Strategy,
    target_sps: f64,
    target_latency: f64,
    target_resource_budget: u64,
    targeted_hw: Vec<String>,
    quantization: String,
    #[serde(default)]
    overwrite_dtypes: Types,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Strategy {
    Default,
    Throughput,
    Latency,
    Resources,
    Performance,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Types {
    data: String,
    fixed_point_fraction_bits: u32,
    numbers_already_scaled: bool,
}

impl Constraints {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let source = Source::read(path)?;
        serde_json::from_str(&source.text).map_err(|error| {
            let message = format!("`{}` is no constraints file of DOSA: {error}", path.display());
            Diagnostic::error("bad-constraints", message)
        })
    }

    /// The kernel's line for it, if it has one.
    pub fn goal(&self) -> Option<String> {
        match self.arch_gen_strategy {
            Strategy::Default | Strategy::Throughput => {
                Some(format!("target: {}", self.target_sps))
            }
            Strategy::Latency => Some(format!("max_latency: {:e}", self.target_latency)),
            Strategy::Resources => Some("target: 1  # the smallest system".into()),
            Strategy::Performance => None,
        }
    }

    pub fn input_type(&self) -> String {
        let Types { data, fixed_point_fraction_bits, numbers_already_scaled } =
            &self.overwrite_dtypes;
        let (bits, sign) = (self.used_input_size_t, if data.starts_with('u') { "u" } else { "" });
        match *fixed_point_fraction_bits {
            fraction @ 1.. if !numbers_already_scaled => {
                format!("{sign}fixed<{bits},{}>", i64::from(bits) - i64::from(fraction))
            }
            _ => format!("{sign}int{bits}"),
        }
    }

    /// That it asks a float model to be quantised to.
    pub fn bits(&self) -> Option<u32> {
        self.quantization
            .trim_start_matches(|letter: char| letter.is_ascii_alphabetic())
            .parse()
            .ok()
    }

    pub fn most_nodes(&self) -> u64 {
        self.target_resource_budget.clamp(1, MOST_NODES)
    }

    /// The first device that it asks for and that is no cloudFPGA.
    pub fn foreign_device(&self) -> Option<&str> {
        self.targeted_hw.iter().map(String::as_str).find(|name| !name.starts_with("cF_FMKU60"))
    }
}

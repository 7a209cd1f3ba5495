//! An entry of `kernels:` as it is written, and the keys in it that steer the planner.

use olympus_ir::system::PlannerPins;
use olympus_ir::yaml::Spanned;
use olympus_ir::{Diagnostic, Resources};
use serde::Deserialize;

use crate::context::Context;
use crate::input::InputFile;
use crate::limits::Limit;
use crate::written::{Entries, OneOrMore, Text, or_empty, replace, replace_each};

pub const UNITS: Limit<u64> = Limit { key: "units", range: 1..=64 };
pub const CORES: Limit<u64> = Limit { key: "cores", range: 1..=64 };
pub const BUFFER_SETS: Limit<u64> = Limit { key: "buffer_sets", range: 1..=256 };
pub const SLR: Limit<u64> = Limit { key: "slr", range: 0..=15 };
pub const WEIGHT: Limit<f64> = Limit { key: "weight", range: 1e-6..=1e6 };

/// Each of these keys may stand in an entry, and in a board's section for that entry.
macro_rules! with_planner_keys {
    ($($key:ident),*) => {
        #[derive(Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct KernelEntry {
            pub name: Text,
            pub ip: Option<Text>,
            #[serde(default, deserialize_with = "or_empty")]
            pub parameters: Entries<Option<Text>>,
            pub tensor: Option<Text>,
            pub onnx: Option<Text>,
            pub program: Option<Text>,
            pub batch: Option<Text>,
            #[serde(rename = "type")]
            pub kind: Option<Text>,
            #[serde(rename = "const", default, deserialize_with = "or_empty")]
            pub constants: Vec<Text>,
            pub multipliers: Option<Text>,
            pub tile_bytes: Option<Text>,
            pub calibration: Option<Text>,
            pub bits: Option<Text>,
            pub weights: Option<Text>,
            pub input_type: Option<Text>,
            pub max_latency: Option<Text>,
            /// The Verilog of a library kernel or a generated one, in place of `sources`.
            #[serde(skip)]
            pub supplied: Vec<InputFile>,
            pub top: Option<Text>,
            #[serde(default, deserialize_with = "or_empty")]
            pub sources: Vec<Text>,
            #[serde(default, deserialize_with = "or_empty")]
            pub data_files: Vec<Text>,
            pub vhdl: Option<Text>,
            pub report: Option<Text>,
            #[serde(default, deserialize_with = "or_empty")]
            pub resources: Resources<Option<Text>>,
            pub latency: Option<Text>,
            pub interval: Option<Text>,
            #[serde(default, deserialize_with = "or_empty")]
            pub arrays: Vec<ArrayEntry>,
            #[serde(default, deserialize_with = "or_empty")]
            pub scalars: Vec<ScalarEntry>,
            pub stages: Option<Spanned<Vec<Vec<Text>>>>,
            pub edges: Option<Spanned<Vec<EdgeEntry>>>,
            pub cgraph: Option<Text>,
            pub reset: Option<Text>,
            pub monitors: Option<Text>,
            pub stateful: Option<Text>,
            pub elementwise: Option<Text>,
            pub operator: Option<Text>,
            pub replicas: Option<Text>,
            pub dispatch: Option<Text>,
            pub key: Option<Spanned<Vec<Text>>>,
            pub gather: Option<Text>,
            pub at_end: Option<Text>,
            $(pub $key: Option<Text>,)*
        }

        /// What a board's section says of one kernel.
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct KernelOverride {
            parameters: Entries<Option<Text>>,
            multipliers: Option<Text>,
            max_latency: Option<Text>,
            replicas: Option<Text>,
            sources: Option<Vec<Text>>,
            data_files: Option<Vec<Text>>,
            report: Option<Text>,
            resources: Resources<Option<Text>>,
            latency: Option<Text>,
            interval: Option<Text>,
            $($key: Option<Text>,)*
        }

        impl KernelEntry {
            pub fn planner_keys(&self) -> Vec<(&'static str, Option<&Text>)> {
                vec![$((stringify!($key), self.$key.as_ref())),*]
            }

            pub fn apply(&mut self, section: KernelOverride) {
                self.parameters.0.extend(section.parameters.0);
                self.sources = section.sources.unwrap_or(std::mem::take(&mut self.sources));
                self.data_files =
                    section.data_files.unwrap_or(std::mem::take(&mut self.data_files));
                replace(&mut self.report, section.report);
                replace_each(&mut self.resources, section.resources);
                replace(&mut self.latency, section.latency);
                replace(&mut self.interval, section.interval);
                replace(&mut self.multipliers, section.multipliers);
                replace(&mut self.max_latency, section.max_latency);
                replace(&mut self.replicas, section.replicas);
                $(replace(&mut self.$key, section.$key);)*
            }
        }
    };
}

with_planner_keys!(units, cores, buffer_sets, slr, layout, weight, target, clock_mhz);

impl KernelEntry {
    /// The keys that name a file from which the core is generated.
    pub fn models(&self) -> [(&'static str, Option<&Text>); 3] {
        [
            ("tensor", self.tensor.as_ref()),
            ("onnx", self.onnx.as_ref()),
            ("program", self.program.as_ref()),
        ]
    }

    /// The keys that steer a front end which generates the core.
    pub fn generator_keys(&self) -> Vec<(&'static str, Option<&Text>)> {
        vec![
            ("type", self.kind.as_ref()),
            ("const", self.constants.first()),
            ("multipliers", self.multipliers.as_ref()),
            ("tile_bytes", self.tile_bytes.as_ref()),
            ("calibration", self.calibration.as_ref()),
            ("bits", self.bits.as_ref()),
            ("weights", self.weights.as_ref()),
            ("input_type", self.input_type.as_ref()),
            ("max_latency", self.max_latency.as_ref()),
        ]
    }

    /// Whether it names a report, or an archive that may stand for one.
    pub fn has_report(&self) -> bool {
        self.report.is_some() || self.sources.iter().any(|path| crate::is_archive(&path.value))
    }

    /// What the entry asks of the planner.
    pub fn pins(&self, cx: &Context, stateful: bool) -> PlannerPins {
        let is_dense = |text| cx.choice(text, &[("padded", false), ("dense", true)]) == Some(true);
        let pins = PlannerPins {
            units: cx.count(&self.units, &UNITS),
            cores: cx.count(&self.cores, &CORES),
            buffer_sets: cx.count(&self.buffer_sets, &BUFFER_SETS),
            slr: cx.count(&self.slr, &SLR),
            weight: self.weight.as_ref().and_then(|weight| cx.real(weight, &WEIGHT)),
            dense: self.layout.as_ref().is_some_and(is_dense),
            target: cx.rate(&self.target),
            clock_mhz: cx.clock(&self.clock_mhz),
        };
        if let (Some(cores), Some(sets)) = (&pins.cores, &pins.buffer_sets)
            && sets.value < cores.value
        {
            cx.report(
                Diagnostic::error("conflicting-pins", "each core needs a buffer set to work on")
                    .at(&sets.span, "")
                    .at(&cores.span, "")
                    .help(format!("raise `buffer_sets` to at least {}", cores.value)),
            );
        }
        for copies in pins.units.iter().chain(&pins.cores).filter(|pin| stateful && pin.value > 1) {
            cx.report(
                Diagnostic::error("conflicting-pins", "a `stateful` kernel has exactly one core")
                    .at(&copies.span, "")
                    .help("remove this pin, or `stateful` if the core keeps nothing between jobs"),
            );
        }
        pins
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArrayEntry {
    pub name: Text,
    pub height: Option<Text>,
    pub length: Option<Text>,
    pub shape: Option<Spanned<Vec<Text>>>,
    pub role: Text,
    #[serde(rename = "type")]
    pub kind: Option<Text>,
    pub range: Option<Spanned<Vec<Text>>>,
    pub full: Option<Text>,
    pub protect: Option<Text>,
    pub packet: Option<Text>,
    pub user: Option<Text>,
    pub id: Option<Text>,
    pub dest: Option<Text>,
    #[serde(default)]
    pub carry: Vec<Text>,
    pub width: Option<Text>,
    pub lanes: Option<Text>,
    pub bundle: Option<Text>,
    pub read_latency: Option<Text>,
    pub read_stages: Option<Text>,
    pub read_during_write: Option<Text>,
    pub read_hold: Option<Text>,
    pub partition: Option<Spanned<OneOrMore<PartitionEntry>>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartitionEntry {
    pub kind: Text,
    pub dim: Option<Text>,
    pub factor: Option<Text>,
    pub block: Option<Text>,
    pub padded: Option<Text>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScalarEntry {
    pub name: Text,
    #[serde(rename = "type")]
    pub kind: Option<Text>,
    pub default: Option<Text>,
    pub range: Option<Spanned<Vec<Text>>>,
    pub per: Option<Text>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EdgeEntry {
    pub compatibility: Spanned<Vec<Text>>,
    #[serde(rename = "type")]
    pub kind: Text,
}

/// The file that `cgraph` names, in Mnemosyne's format.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GraphFile {
    #[serde(default, deserialize_with = "or_empty")]
    pub nodes: Vec<Text>,
    #[serde(default, deserialize_with = "or_empty")]
    pub edges: Vec<EdgeEntry>,
}

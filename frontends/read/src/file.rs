//! The system file as it is written, and the keys in it that steer the planner.

use olympus_ir::Resources;
use olympus_ir::memory::RamKind;
use olympus_ir::system::{ClockRule, Goal, Pinned};
use olympus_ir::yaml::Spanned;
use olympus_schema::limits::Limit;
use olympus_schema::{
    Context, Entries, KernelEntry, KernelOverride, Text, or_empty, replace, replace_each,
};
use serde::Deserialize;

const MUX_LEVELS: Limit<u64> = Limit { key: "max_mux_levels", range: 1..=16 };
const CLOCK_RULES: [(&str, ClockRule); 3] =
    [("prefer", ClockRule::Prefer), ("enforce", ClockRule::Enforce), ("ignore", ClockRule::Ignore)];
const RAMS: [(&str, RamKind); 3] =
    [("bram", RamKind::Block), ("uram", RamKind::Ultra), ("lutram", RamKind::Lut)];

/// Each of these keys may stand at the top of the file, and in a board's section.
macro_rules! with_settings {
    ($($key:ident: $value:ty,)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct SystemFile {
            pub name: Text,
            $(pub $key: Option<$value>,)*
            #[serde(default, deserialize_with = "or_empty")]
            pub max_utilisation: Resources<Option<Text>>,
            pub kernels: Vec<KernelEntry>,
            #[serde(default, deserialize_with = "or_empty")]
            pub libraries: Vec<Text>,
            #[serde(default, deserialize_with = "or_empty")]
            pub pipelines: Vec<PipelineEntry>,
            #[serde(default, deserialize_with = "or_empty")]
            pub vendor: VendorEntry,
            #[serde(default, deserialize_with = "or_empty")]
            pub boards: Entries<BoardOverride>,
        }

        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct BoardOverride {
            $(pub $key: Option<$value>,)*
            pub max_utilisation: Resources<Option<Text>>,
            pub vendor: VendorEntry,
            pub kernels: Entries<KernelOverride>,
        }

        impl SystemFile {
            pub fn apply(&mut self, section: BoardOverride) {
                $(replace(&mut self.$key, section.$key);)*
                replace_each(&mut self.max_utilisation, section.max_utilisation);
                replace(&mut self.vendor.platform, section.vendor.platform);
                replace(&mut self.vendor.xdc, section.vendor.xdc);
                replace(&mut self.vendor.link_config, section.vendor.link_config);
                for (name, settings) in section.kernels.0 {
                    let own = self.kernels.iter_mut().find(|own| own.name.value == name.value);
                    if let Some(kernel) = own {
                        kernel.apply(settings);
                    }
                }
            }
        }
    };
}

with_settings! {
    clock_mhz: Text,
    clock_estimate: Text,
    target: Text,
    data: Text,
    max_mux_levels: Text,
    rams: Spanned<Vec<Text>>,
    cluster: ClusterEntry,
}

impl SystemFile {
    /// That of a kernel which has been read.
    pub fn entry(&self, name: &str) -> &KernelEntry {
        self.kernels.iter().find(|entry| entry.name.value == name).expect("a kernel has an entry")
    }

    pub fn goal(&self, cx: &Context) -> Goal {
        let is_streamed = |text: &&Text| {
            cx.choice(text, &[("resident", false), ("streamed", true)]) == Some(true)
        };
        let rule = self.clock_estimate.as_ref().and_then(|text| cx.choice(text, &CLOCK_RULES));
        Goal {
            clock: self.clock_mhz.as_ref().map(|text| cx.span(text)),
            clock_estimate: rule.unwrap_or_default(),
            target: cx.rate(&self.target),
            streamed: self.data.as_ref().filter(is_streamed).map(|text| cx.span(text)),
            max_mux_levels: cx.count(&self.max_mux_levels, &MUX_LEVELS),
            rams: self.rams.as_ref().map(|list| {
                let kinds = list.value.iter().filter_map(|name| cx.choice(name, &RAMS));
                Pinned { value: kinds.collect(), span: cx.span(list) }
            }),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PipelineEntry {
    pub name: Text,
    pub batch: Option<Text>,
    pub lanes: Option<Text>,
    pub units: Option<Text>,
    pub slr: Option<Text>,
    pub clock_mhz: Option<Text>,
    #[serde(default, deserialize_with = "or_empty")]
    pub connections: Vec<ConnectionEntry>,
    #[serde(default, deserialize_with = "or_empty")]
    pub releases: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConnectionEntry {
    pub from: Text,
    pub to: Text,
    pub depth: Option<Text>,
    pub protect: Option<Text>,
    pub label: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClusterEntry {
    pub nodes: Text,
    pub max_nodes: Option<Text>,
    #[serde(default, deserialize_with = "or_empty")]
    pub place: Entries<Text>,
    #[serde(default, deserialize_with = "or_empty")]
    pub enclave: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VendorEntry {
    pub platform: Option<Text>,
    pub xdc: Option<Vec<Text>>,
    pub link_config: Option<Text>,
}

//! Where the pointers of a core from Xilinx's HLS tools lead, by its Verilog.
//!
//! Each master has an adapter, which takes the addresses of reads and of writes on ports of their
//! own. Reports give only the direction of a whole bundle.

use std::collections::{BTreeMap, BTreeSet};

use olympus_verilog::Design;

use crate::project::Flow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// `None` if it may reach several.
    pub bundle: Option<String>,
    /// At most this.
    pub flow: Flow,
}

/// The targets of those of `inputs` that can become an address on one of `masters`.
pub fn trace(
    design: &Design,
    top: &str,
    inputs: &[&str],
    masters: &[&str],
) -> BTreeMap<String, Target> {
    let reached = design.reached_ports(top, inputs, &|module| module.ends_with("_m_axi"));
    let bundle_of = |instance: &str| {
        let stem = instance.strip_suffix("_m_axi_U")?;
        let bundles = masters.iter().filter_map(|master| master.strip_prefix("m_axi_"));
        bundles.filter(|bundle| stem.ends_with(bundle)).max_by_key(|bundle| bundle.len())
    };
    let target = |ports: BTreeSet<(String, String)>| {
        let uses = ports.iter().filter_map(|(instance, port)| {
            let flow = match port.strip_prefix("I_")?.rsplit('_').next()? {
                "ARADDR" => Flow::Read,
                "AWADDR" => Flow::Written,
                _ => return None,
            };
            Some(Target { bundle: bundle_of(instance).map(str::to_owned), flow })
        });
        uses.reduce(|a, b| Target {
            flow: a.flow.with(b.flow),
            bundle: a.bundle.filter(|own| Some(own) == b.bundle.as_ref()),
        })
    };
    let targets = inputs.iter().zip(reached.into_iter().flatten());
    targets.filter_map(|(&name, ports)| Some((name.to_owned(), target(ports)?))).collect()
}

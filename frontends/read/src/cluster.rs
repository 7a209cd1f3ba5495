//! `cluster:`, and the security annotations of pipelines and arrays.

use olympus_ir::Diagnostic;
use olympus_ir::system::{ClusterRequest, Node, Protection, Security};
use olympus_schema::limits::Limit;
use olympus_schema::{Context, Text, all};

use crate::file::{ClusterEntry, ConnectionEntry, PipelineEntry, SystemFile};

const NODES: Limit<u64> = Limit { key: "nodes", range: 1..=16 };

pub fn check(cx: &Context, file: &SystemFile, entry: &ClusterEntry) -> Option<ClusterRequest> {
    let may_shrink = entry.nodes.value == "auto";
    let nodes = match (&entry.max_nodes, may_shrink) {
        (Some(most), true) => cx.whole(most, &Limit { key: "max_nodes", ..NODES })?,
        (None, true) => *NODES.range.end(),
        (most, false) => {
            if let Some(most) = most {
                let why = "it goes with `nodes: auto`";
                cx.refuse_ineffective("max_nodes", &cx.span(most), why, "remove it");
            }
            cx.whole(&entry.nodes, &NODES)?
        }
    };
    let node = |key, text| cx.whole(text, &Limit { key, range: 0..=nodes - 1 }).map(|n| n as usize);
    let places = entry.place.0.iter().map(|(name, place)| {
        let known = file.kernels.iter().map(|kernel| kernel.name.value.as_str());
        Some((kernel_among(cx, name, known)?, node("place", place)?))
    });
    let (places, enclave) = (all(places), all(entry.enclave.iter().map(|at| node("enclave", at))));
    let pins = file.kernels.iter().map(|kernel| &kernel.slr);
    let mut pins = pins.chain(file.pipelines.iter().map(|pipeline| &pipeline.slr)).flatten();
    if let Some(pin) = pins.next() {
        let error = Diagnostic::error("conflicting-pins", "a cluster has nodes, not SLRs");
        return cx.fail(
            error.at(&cx.span(pin), "").help("use `place: {KERNEL: NODE}` under `cluster:`"),
        );
    }
    Some(ClusterRequest {
        span: cx.span(&entry.nodes),
        nodes: nodes as usize,
        may_shrink,
        places: places?.into_iter().collect(),
        enclave: enclave?.into_iter().collect(),
    })
}

fn kernel_among<'a>(
    cx: &Context,
    name: &Text,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    if known.clone().any(|known| known == name.value) {
        return Some(name.value.clone());
    }
    let error =
        Diagnostic::error("unknown-kernel", format!("there is no kernel `{}` here", name.value));
    cx.fail(error.at(&cx.span(name), "").suggest(&name.value, known))
}

/// The members that a pipeline trusts to release confidential data.
pub fn releases(cx: &Context, entry: &PipelineEntry, nodes: &[Node]) -> Option<Vec<String>> {
    let known = nodes.iter().map(|node| node.kernel.name.as_str());
    all(entry.releases.iter().map(|name| kernel_among(cx, name, known.clone())))
}

/// The connection gets at least what the arrays at its ends ask for.
pub fn security(
    cx: &Context,
    entry: &ConnectionEntry,
    of_ends: Protection,
    is_released: bool,
) -> Option<Security> {
    let protection = cx.protection(entry.protect.as_ref());
    let label = entry.label.as_ref().map_or(Some(None), |text| {
        cx.choice(text, &[("confidential", ())]).map(|()| Some(cx.span(text)))
    });
    Some(Security { protection: protection?.max(of_ends), label: label?, is_released })
}

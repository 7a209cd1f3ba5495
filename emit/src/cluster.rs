//! What a cluster adds to `plan.json`.

use std::collections::BTreeSet;

use olympus_ir::Resources;
use olympus_ir::plan::cluster::Cluster;
use olympus_ir::plan::{Plan, SizedKernel};
use serde_json::{Value, json};

/// The kernels on a node, with each pipeline's members in its place.
pub fn kernel_names(node: &Plan) -> Vec<&str> {
    node.system.kernels.iter().flat_map(SizedKernel::cores).map(|spec| spec.name.as_str()).collect()
}

/// Adds the nodes and the links to the JSON of the host's view, and takes the sums from the nodes.
pub fn describe(json: &mut Value, plan: &Plan, cluster: &Cluster) {
    json["used"] = json!(cluster.nodes.iter().map(Plan::used).sum::<Resources>());
    let slrs = cluster
        .nodes
        .iter()
        .flat_map(|node| (0..node.board.slrs.len()).map(|slr| node.used_in(slr)));
    for (number, used) in slrs.enumerate() {
        json["slrs"][number]["used"] = json!(used);
    }
    json["tops"] = json!(cluster.nodes.iter().flat_map(Plan::tops).collect::<BTreeSet<_>>());
    let nodes = plan.fpgas().into_iter().map(|(folder, node)| {
        json!({"folder": folder, "kernels": kernel_names(node), "used": node.used()})
    });
    json["nodes"] = nodes.collect();
    let links = cluster.links.iter().map(|link| {
        json!({
            "name": link.name,
            "from_node": link.ends[0].node,
            "to_node": link.ends[1].node,
            "to_port": (!link.medium.is_host()).then(|| link.ends[1].port()),
            "protection": link.protection.key(),
            "line_cycles_per_job": link.line_cycles()[0],
        })
    });
    json["links"] = links.collect();
}

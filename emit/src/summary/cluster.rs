//! What `olympus build` prints for a cluster.

use olympus_ir::plan::Plan;
use olympus_ir::plan::cluster::Cluster;
use olympus_ir::text::{counted, table};

use super::{highest_clock, protection_line, shares, throughput_line};
use crate::cluster::kernel_names;

pub fn summary(plan: &Plan, cluster: &Cluster) -> String {
    let (system, board) = (&plan.system.name, &plan.board.name);
    let nodes = counted(cluster.nodes.len() as u64, &format!("{board} node"));
    let mut text = format!("{system} on {nodes} at {} MHz\n\n", plan.clock_mhz);
    for (kernel, kernel_plan) in plan.kernels() {
        text += &format!("Kernel {}: {}\n", kernel.name, throughput_line(plan, kernel_plan));
        text.extend(protection_line(kernel).map(|line| format!("  protected: {line}\n")));
    }
    let nodes = plan.fpgas().into_iter().map(|(folder, node)| {
        let used = shares(&node.used(), &node.board.slrs.iter().copied().sum());
        [vec![folder, kernel_names(node).join(", ")], used].concat()
    });
    let heading = ["", "kernels", "lut", "ff", "dsp", "bram18", "uram"].map(String::from).to_vec();
    let rows: Vec<_> = [heading].into_iter().chain(nodes).collect();
    text += &format!("\nEstimated use of each node\n{}", table("  ", &rows));

    let links = cluster.links.iter().map(|link| {
        let [forward, back] = link.line_cycles();
        let (cycles, line) = match link.medium.is_host() {
            true => (forward + back, "the host's time"),
            false => (forward, "the line"),
        };
        let cycles_a_second = cycles * plan.kernels[link.kernel].jobs_per_second;
        vec![
            link.name.clone(),
            format!("node{} to node{}", link.ends[0].node, link.ends[1].node),
            format!("{:.0}% of {line}", cycles_a_second / plan.clock_mhz / 1e4),
            format!("protection: {}", link.protection.key()),
        ]
    });
    let rows: Vec<_> = links.collect();
    if !rows.is_empty() {
        text += &format!("\nLinks\n{}", table("  ", &rows));
    }
    text += &highest_clock(plan);
    let also = if plan.cards().is_some() { "the clock is met" } else { "no datagram is lost" };
    text + &format!("\nThe estimates assume that the data is on the nodes and that {also}.\n")
}

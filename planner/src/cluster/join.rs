//! The host's view of a cluster: one plan, with the SLRs and the memory channels of all nodes.

use olympus_ir::board::Board;
use olympus_ir::plan::cluster::{Cluster, Link, Scope, Segment};
use olympus_ir::plan::{Channel, KernelPlan, Limit, Plan, SizedKernel, Transfer, Unit, UnitDesign};

use super::Division;

/// `nodes` has the plan of each of the division's shares.
pub fn join(division: Division, mut nodes: Vec<Plan>) -> Plan {
    let Division { whole: system, links, segments: shares, .. } = division;
    for (number, node) in
        nodes.iter_mut().enumerate().filter(|(_, node)| node.board.shell.is_networked)
    {
        node.scope = Scope::Node { number, links: links.clone() };
    }

    let joined =
        system.kernels.iter().zip(shares).enumerate().map(
            |(index, (kernel, shares))| match kernel {
                SizedKernel::Pipeline(_) => {
                    in_series(kernel, shares, &nodes, line_cycles(&links, index, nodes.len()))
                }
                SizedKernel::Core(_) => side_by_side(&shares, &nodes),
            },
        );
    let (kernels, segments) = joined.unzip();
    let Plan { clock_mhz, sharing, .. } = nodes[0];
    let (board, gap) = (board_of(&nodes), nodes.iter().map(|node| node.gap).fold(0.0, f64::max));
    let paths = nodes.iter().filter_map(|node| node.slowest_path.clone());
    let slowest_path = paths.min_by_key(|limit| limit.mhz);
    let top = nodes[0].top.clone();
    let scope = Scope::Cluster(Cluster { nodes, links, segments });
    let mut plan = Plan {
        system,
        board,
        clock_mhz,
        slowest_path,
        second_clock: None,
        sharing,
        id: 0,
        gap,
        kernels,
        top,
        scope,
    };
    crate::id::identify(&mut plan);
    plan
}

fn board_of(nodes: &[Plan]) -> Board {
    let (mut board, count) = (nodes[0].board.clone(), nodes.len());
    for memory in &mut board.memories {
        let own = std::mem::take(&mut memory.slr_of_channel);
        let firsts = (0..count).map(|node| node * board.slrs.len());
        memory
            .slr_of_channel
            .extend(firsts.flat_map(|first| own.iter().map(move |slr| first + slr)));
        memory.channels *= count as u32;
        memory.total_gb_per_s *= count as f64;
    }
    board.slrs = board.slrs.repeat(count);
    board.max_masters *= count as u32;
    board
}

/// A node's `unit`, with its SLR and its channels numbered through the cluster.
fn placed(unit: &Unit, node: usize, board: &Board) -> Unit {
    let channels = unit.channels.iter().map(|&Channel { memory, index }| Channel {
        memory,
        index: node as u32 * board.memories[memory].channels + index,
    });
    Unit { slr: node * board.slrs.len() + unit.slr, channels: channels.collect(), ..unit.clone() }
}

/// The cycles for which a job of `kernel` occupies the busiest line.
fn line_cycles(links: &[Link], kernel: usize, nodes: usize) -> f64 {
    let (mut lines, mut host) = (vec![[0.0; 2]; nodes], 0.0);
    for link in links.iter().filter(|link| link.kernel == kernel) {
        for (side, end) in link.ends.iter().enumerate() {
            if link.medium.is_host() {
                // One thread makes all copies.
                host += link.line_cycles()[side];
            } else {
                lines[end.node][side] += link.line_cycles()[0];
                lines[end.node][1 - side] += link.line_cycles()[1];
            }
        }
    }
    lines.into_iter().flatten().fold(host, f64::max)
}

/// Every unit on any node is one of the cluster's.
fn side_by_side(shares: &[Segment], nodes: &[Plan]) -> (KernelPlan, Vec<Vec<Segment>>) {
    let limited_by = nodes[shares[0].node].kernels[shares[0].kernel].limited_by;
    let mut all =
        KernelPlan { designs: Vec::new(), units: Vec::new(), jobs_per_second: 0.0, limited_by };
    let mut segments = Vec::new();
    for share @ &Segment { node, kernel, .. } in shares {
        let own = &nodes[node].kernels[kernel];
        for (index, unit) in own.units.iter().enumerate() {
            all.units.push(Unit {
                design: all.designs.len() + unit.design,
                instance: format!("node{node}_{}", unit.instance),
                ..placed(unit, node, &nodes[node].board)
            });
            segments.push(vec![Segment { unit: index, ..*share }]);
        }
        all.designs.extend(own.designs.iter().cloned());
        all.jobs_per_second += own.jobs_per_second;
    }
    (all, segments)
}

/// The parts of a pipeline make one unit, which has all their masters.
fn in_series(
    kernel: &SizedKernel,
    shares: Vec<Segment>,
    nodes: &[Plan],
    line_cycles: f64,
) -> (KernelPlan, Vec<Vec<Segment>>) {
    let part = |share: &Segment| {
        let node = &nodes[share.node];
        (&node.system.kernels[share.kernel], &node.kernels[share.kernel])
    };
    let unit_of = |share: &Segment| placed(&part(share).1.units[0], share.node, &nodes[0].board);

    let (mut masters, mut all_channels, mut transfers) = (Vec::new(), Vec::new(), Vec::new());
    for share in &shares {
        let (own, design) = (part(share).0, &part(share).1.designs[0]);
        transfers.extend(own.host_buffers().into_iter().zip(&design.transfers).map(
            |(buffer, moved)| {
                (buffer.name, Transfer { master: masters.len() + moved.master, ..moved.clone() })
            },
        ));
        masters.extend(design.masters.iter().cloned());
        all_channels.extend(unit_of(share).channels);
    }
    let transfer_of =
        |name: String| transfers.iter().find(|(own, _)| *own == name).map(|(_, it)| it.clone());
    let transfers = kernel.host_buffers().into_iter().filter_map(|buffer| transfer_of(buffer.name));
    let plans = || shares.iter().map(|share| part(share).1);
    let first = part(&shares[0]).1;
    let cost = plans().map(|plan| plan.designs[0].cost).sum();
    let mut design =
        UnitDesign { masters, transfers: transfers.collect(), cost, ..first.designs[0].clone() };

    let hertz = 1e6 * nodes[0].clock_mhz;
    let slowest = plans().map(|plan| plan.jobs_per_second).fold(f64::MAX, f64::min);
    let jobs_per_second = slowest.min(hertz / line_cycles);
    design.timing.cycles_per_job = hertz / jobs_per_second;
    let line = if nodes[0].board.shell.is_networked { Limit::Network } else { Limit::HostLink };
    let limited_by = if jobs_per_second < slowest { line } else { first.limited_by };
    let unit = Unit { channels: all_channels, jobs_per_second, ..unit_of(&shares[0]) };
    (
        KernelPlan { designs: vec![design], units: vec![unit], jobs_per_second, limited_by },
        vec![shares],
    )
}

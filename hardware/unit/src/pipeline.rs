//! The size and the speed of a graph with given replicas.

use olympus_ip_library::fifo::{DEEPEST_IN_LUTS, USUAL_DEPTH, holding, is_block};
use olympus_ir::plan::{Pipeline, UnitDesign};
use olympus_ir::system::{Dispatch, Gather, Graph, HostBuffer, Node};
use olympus_ir::{Diagnostics, Resources};

use super::member::member_design;
use super::{Target, cost};

/// Cycles through a FIFO, and through a dispatcher or a gatherer with its FIFOs.
const FIFO_CYCLES: u64 = 2;
const SPREAD_CYCLES: u64 = 4;

/// One replica of each node.
pub fn designs(graph: &Graph, target: Target) -> Result<Vec<UnitDesign>, Diagnostics> {
    let design = |Node { kernel, .. }: &Node| {
        member_design(format!("{}_{}_{}", target.system, graph.name, kernel.name), kernel, target)
    };
    graph.nodes.iter().map(design).collect()
}

pub fn new(graph: Graph, designs: Vec<UnitDesign>, has_ring: bool) -> Pipeline {
    let cost = cost(&graph, &designs) + ring_cost(&graph) * has_ring.into();
    Pipeline { cost, pace: pace(&graph, &designs), fill: fill(&graph), has_ring, graph, designs }
}

fn fill(graph: &Graph) -> u64 {
    let spread = |node: &Node| if node.replicas > 1 { 2 * SPREAD_CYCLES } else { 0 };
    let mut arrivals: Vec<u64> = Vec::new();
    for (place, node) in graph.nodes.iter().enumerate() {
        let before =
            graph.connections.iter().filter(|connection| connection.to.node() == Some(place));
        let start = before.filter_map(|connection| Some(arrivals[connection.from.node()?])).max();
        arrivals.push(start.unwrap_or(0) + FIFO_CYCLES + spread(node) + passage(node));
    }
    arrivals.into_iter().max().unwrap_or(0)
}

/// The cycles from a call's first input to its first output.
fn passage(node: &Node) -> u64 {
    let in_memory =
        node.inputs().into_iter().filter(|input| node.kernel.stream_of(&input.name).is_none());
    let around = if node.operator.is_some() { 0 } else { 8 };
    node.kernel.core.latency + in_memory.map(|input| input.elements).max().unwrap_or(0) + around
}

/// The cycles of a job in one node, if its replicas share the work evenly.
pub fn node_pace(graph: &Graph, node: &Node, design: &UnitDesign) -> u64 {
    let sharing = if node.dispatch == Dispatch::Broadcast { 1 } else { node.replicas };
    // A mark waits until the calls before it have left, unless the core passes it on itself.
    let mark = if graph.marked && node.operator.is_none() { passage(node) + 10 } else { 0 };
    (node.calls as f64 * design.timing.cycles_per_job / f64::from(sharing)).ceil() as u64 + mark
}

/// The cycles from job to job. A connection moves one element a cycle.
pub fn pace(graph: &Graph, designs: &[UnitDesign]) -> u64 {
    let connections =
        graph.connections.iter().map(|connection| connection.most + u64::from(graph.marked));
    let nodes =
        graph.nodes.iter().zip(designs).map(|(node, design)| node_pace(graph, node, design));
    nodes.chain(connections).max().unwrap_or(1)
}

/// Of all replicas and FIFOs. `designs` has one for each node.
pub fn cost(graph: &Graph, designs: &[UnitDesign]) -> Resources {
    let width = |element: olympus_ir::Element| u64::from(element.width) + u64::from(graph.marked);
    let fifo = |width, depth: u64| cost::fifo(width, depth as u32, is_block(depth));
    let connections = graph.connections.iter().map(|connection| {
        let forks =
            graph.connections.iter().filter(|other| other.from == connection.from).count() > 1;
        let trim =
            Resources::logic(50, 30) * u64::from(graph.marked && connection.from.node().is_none());
        fifo(width(connection.element), connection.depth)
            + trim
            + Resources::logic(4, width(connection.element)) * forks.into()
    });
    let nodes = graph.nodes.iter().zip(designs).map(|(node, design)| {
        let replicas = u64::from(node.replicas);
        let inputs = node.inputs().into_iter().map(|input| {
            fifo(width(input.element), replica_depth(node, &input)) * replicas
                + Resources::logic(20 + 4 * replicas, 2 * width(input.element) + 2 * replicas)
        });
        let outputs = node.outputs().into_iter().map(|output| {
            let select = width(output.element) * replicas.div_ceil(3);
            fifo(width(output.element), gather_depth(node, &output)) * replicas
                + Resources::logic(select + 8 * replicas, width(output.element) + replicas)
        });
        let barrier = Resources::logic(40, 30) * u64::from(graph.marked && node.operator.is_none());
        let own = design.cost + barrier;
        own * replicas + inputs.chain(outputs).sum::<Resources>() * u64::from(replicas > 1)
    });
    connections.chain(nodes).sum()
}

/// With a pointer for each host buffer: the header, the inputs, and the outputs with their lengths.
fn ring_cost(graph: &Graph) -> Resources {
    let pointers = (graph.connections.iter())
        .map(|c| u64::from(c.from.node().is_none()) + 2 * u64::from(c.to.node().is_none()));
    Resources::logic(100, 80) + Resources::logic(64, 64) * (1 + pointers.sum::<u64>())
}

/// The FIFO on `port` of each replica. A stream has no buffer set, so it must hold a call, or the
/// replicas could not work side by side. Keys come in runs, which a deeper FIFO rides out.
pub fn replica_depth(node: &Node, port: &HostBuffer) -> u64 {
    match node.dispatch {
        Dispatch::Key { .. } if port.role.is_loaded() => DEEPEST_IN_LUTS,
        _ if node.kernel.stream_of(&port.name).is_some() => holding(port.elements),
        _ => USUAL_DEPTH,
    }
}

/// The FIFO on `output` of each replica. A blocking gather may wait for one replica until the batch
/// ends, if they do not all give as much, so the others need room for all of theirs.
pub fn gather_depth(node: &Node, output: &HostBuffer) -> u64 {
    let is_uneven = node.varies(&output.name) || matches!(node.dispatch, Dispatch::Key { .. });
    match node.gather {
        Gather::Blocking if is_uneven => holding(node.calls * output.elements + node.at_end),
        _ => replica_depth(node, output),
    }
}

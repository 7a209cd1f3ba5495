//! The size and the speed of a graph with given replicas.

use olympus_ip_library::figures::dataflow::{deserialiser, serialiser};
use olympus_ip_library::figures::pipeline::{
    SPREAD, barrier, dispatch, gather, regroup, ring, scatter, trim,
};
use olympus_ip_library::figures::stream::fifo::{self, DEEPEST_IN_LUTS, USUAL_DEPTH, holding};
use olympus_ip_library::figures::unit::scheduler;
use olympus_ir::plan::{Pipeline, UnitDesign};
use olympus_ir::system::{Connection, Dispatch, Gather, Graph, HostBuffer, Node};
use olympus_ir::{Bits, Cycles, Diagnostics, Element, Resources};

use super::Target;
use super::member::member_design;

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

fn fill(graph: &Graph) -> Cycles {
    let spread = |node: &Node| SPREAD * 2 * u64::from(node.replicas > 1);
    let mut arrivals: Vec<Cycles> = Vec::new();
    for (place, node) in graph.nodes.iter().enumerate() {
        let before =
            graph.connections.iter().filter(|connection| connection.to.node() == Some(place));
        let start = before.filter_map(|connection| Some(arrivals[connection.from.node()?])).max();
        arrivals.push(start.unwrap_or_default() + fifo::LATENCY + spread(node) + passage(node));
    }
    arrivals.into_iter().max().unwrap_or_default()
}

/// The cycles from a call's first input to its first output.
fn passage(node: &Node) -> Cycles {
    let in_memory =
        node.inputs().into_iter().filter(|input| node.kernel.stream_of(&input.name).is_none());
    let around = scheduler::ROUND * node.operator.is_none().into();
    node.kernel.sequential.as_ref().map_or(node.kernel.core.latency, |own| own.steps)
        + Cycles(in_memory.map(|input| input.elements).max().unwrap_or(0))
        + around
}

/// The cycles of a job in one node, if its replicas share the work evenly.
pub fn node_pace(graph: &Graph, node: &Node, design: &UnitDesign) -> Cycles {
    let replicas = if node.dispatch == Dispatch::Broadcast { 1 } else { node.replicas };
    let sharing = replicas * graph.lanes.unwrap_or(1);
    // A mark waits until the calls before it have left, unless the core passes it on itself.
    let mark =
        (passage(node) + barrier::LATENCY) * u64::from(graph.marked && node.operator.is_none());
    Cycles((node.calls as f64 * design.timing.cycles_per_job / f64::from(sharing)).ceil() as u64)
        + mark
}

/// The cycles from job to job. A connection moves one element a cycle in each lane.
pub fn pace(graph: &Graph, designs: &[UnitDesign]) -> Cycles {
    let between = graph.lanes.map_or(Cycles(graph.marked.into()), |_| scatter::OVERHEAD);
    let connections = graph.connections.iter().map(|connection| {
        let most = connection.most.max(graph.most_at(&connection.to));
        Cycles(most.div_ceil(graph.lanes.unwrap_or(1).into())) + between
    });
    let nodes =
        graph.nodes.iter().zip(designs).map(|(node, design)| node_pace(graph, node, design));
    nodes.chain(connections).max().unwrap_or(Cycles(1))
}

/// Of all replicas and FIFOs. `designs` has one for each node.
pub fn cost(graph: &Graph, designs: &[UnitDesign]) -> Resources {
    let width = |element: Element| Bits(element.width + u32::from(graph.marked));
    let connections = graph.connections.iter().map(|own| connection_cost(graph, own));
    let nodes = graph.nodes.iter().zip(designs).map(|(node, design)| {
        let replicas = u64::from(node.replicas);
        let inputs = node.inputs().into_iter().map(|input| {
            let bits = width(input.element);
            fifo::usual_cost(bits, replica_depth(node, &input)) * replicas
                + dispatch::cost(bits, replicas)
        });
        let outputs = node.outputs().into_iter().map(|output| {
            let bits = width(output.element);
            fifo::usual_cost(bits, gather_depth(node, &output)) * replicas
                + gather::cost(bits, replicas)
        });
        let own = design.cost + barrier::COST * u64::from(graph.marked && node.operator.is_none());
        own * replicas + inputs.chain(outputs).sum::<Resources>() * u64::from(replicas > 1)
    });
    connections.chain(nodes).sum::<Resources>() * graph.lanes.unwrap_or(1).into()
}

/// In each lane.
fn connection_cost(graph: &Graph, connection: &Connection) -> Resources {
    let Connection { from, to, element, depth, .. } = connection;
    let (width, (joined, parts)) =
        (Bits(element.width + u32::from(graph.marked)), connection.ratio());
    let narrow = Bits(element.width / parts as u32);
    let forks = graph.connections.iter().filter(|other| other.from == *from).count() > 1;
    let source = graph.lanes.map_or(trim::COST, |_| scatter::lane_cost(width));
    fifo::usual_cost(width, *depth)
        + source * u64::from(graph.marked && from.node().is_none())
        + dispatch::branch_cost(width) * forks.into()
        + gather::cost(width, 1) * graph.is_merged(to).into()
        + serialiser::cost(narrow, parts) * u64::from(parts > 1)
        + deserialiser::cost(narrow, joined) * u64::from(joined > 1)
        + group(graph, connection)
            .map_or(Resources::default(), |own| regroup::cost(narrow, regroup_depth(own)))
}

/// If `connection` is regrouped, the elements of a call, each as wide as the narrower of its ends.
pub fn group(graph: &Graph, connection: &Connection) -> Option<u64> {
    let node = Some(&graph.nodes[connection.to.node()?]).filter(|node| node.regroups)?;
    Some(node.inputs()[0].elements * connection.ratio().0)
}

/// One group fills while the other leaves.
pub fn regroup_depth(group: u64) -> u64 {
    holding(2 * group)
}

/// Whether `output` passes its blanks on, so that the lanes stay side by side.
pub fn keeps_blanks(graph: &Graph, node: &Node, output: &str) -> bool {
    graph.lanes.is_some() && node.has_blanks(output)
}

/// With a pointer for each host buffer: the header, the inputs, and the outputs with their lengths.
fn ring_cost(graph: &Graph) -> Resources {
    let pointers = (graph.connections.iter())
        .map(|c| u64::from(c.from.node().is_none()) + 2 * u64::from(c.to.node().is_none()));
    ring::cost(1 + pointers.sum::<u64>())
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

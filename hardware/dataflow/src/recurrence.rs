//! The loops of a graph: state that an item reads, and the operations that lead to its writes.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::node::Net;
use crate::stage::Stage;

/// The nets in groups, each after those that it takes from. All reads and writes of a state are in
/// one group, and so is whatever lies between them. Any other net is alone.
pub(crate) fn groups(stage: &Stage) -> Vec<Vec<Net>> {
    let (flow, vertex) = (&stage.flow, |net: Net| NodeIndex::new(net.place()));
    let mut graph = DiGraph::<(), ()>::new();
    for net in flow.nets() {
        graph.add_node(());
        for &operand in flow.operands(net) {
            graph.add_edge(vertex(net), vertex(operand), ());
        }
    }
    for net in flow.nets() {
        let state = flow.op(net).state().and_then(|state| stage.states.get(&state));
        if let Some(&write) = state.and_then(|state| state.writes.first()) {
            graph.extend_with_edges([(vertex(net), vertex(write)), (vertex(write), vertex(net))]);
        }
    }
    let group = |vertices: Vec<NodeIndex>| {
        let mut nets: Vec<Net> = vertices.iter().map(|own| Net(own.index() as u32)).collect();
        nets.sort_unstable();
        nets
    };
    kosaraju_scc(&graph).into_iter().map(group).collect()
}

/// For each net, the place of its group.
pub(crate) fn membership(groups: &[Vec<Net>]) -> Vec<usize> {
    let mut places = vec![0; groups.iter().map(Vec::len).sum()];
    for (place, group) in groups.iter().enumerate() {
        group.iter().for_each(|net| places[net.place()] = place);
    }
    places
}

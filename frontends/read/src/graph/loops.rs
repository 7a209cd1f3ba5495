//! The loops of a pipeline: those along its connections, and those where paths part and meet again.

use std::collections::{BTreeMap, VecDeque};

use olympus_ir::Diagnostic;
use olympus_ir::system::{Connection, End, Graph};

/// A kernel, or a host buffer. Each host buffer has its own DMA channel, so none waits for another.
pub fn vertex(end: &End) -> End {
    end.node().map_or_else(|| end.clone(), |node| End::Port { node, name: String::new() })
}

/// The places of the connections on a shortest way from the end of `first` back to its start.
fn way_back(connections: &[Connection], first: usize, either_way: bool) -> Option<Vec<usize>> {
    let (start, goal) = (vertex(&connections[first].to), vertex(&connections[first].from));
    let mut ways = BTreeMap::from([(start.clone(), vec![first])]);
    let mut open = VecDeque::from([start]);
    while let Some(here) = open.pop_front() {
        if here == goal {
            return ways.remove(&here);
        }
        for (place, Connection { from, to, .. }) in connections.iter().enumerate() {
            let steps = [(from, to), (to, from)];
            for (near, far) in &steps[..1 + usize::from(either_way)] {
                if place != first && vertex(near) == here && !ways.contains_key(&vertex(far)) {
                    ways.insert(vertex(far), [&ways[&here][..], &[place]].concat());
                    open.push_back(vertex(far));
                }
            }
        }
    }
    None
}

/// A loop through the connection at `place`, if directions are ignored.
pub fn through(pipeline: &Graph, place: usize) -> Option<Vec<usize>> {
    way_back(&pipeline.connections, place, true)
}

/// An error that names the loop `way`, as in `a -> b <- c <- a`.
pub fn deadlock(pipeline: &Graph, way: &[usize], why: &str) -> Diagnostic {
    let name = |end: &End| {
        end.node()
            .map_or_else(|| pipeline.name_of(end), |node| pipeline.nodes[node].kernel.name.clone())
    };
    let mut here = &pipeline.connections[way[0]].from;
    let mut text = name(here);
    for Connection { from, to, .. } in way.iter().map(|&place| &pipeline.connections[place]) {
        let (arrow, next) = if vertex(from) == vertex(here) { ("->", to) } else { ("<-", from) };
        text += &format!(" {arrow} {}", name(next));
        here = next;
    }
    let error = Diagnostic::error("deadlock", format!("the loop `{text}` can deadlock: {why}"));
    way.iter().fold(error, |error, &place| error.at(&pipeline.connections[place].span, ""))
}

/// Puts each node after those that feed it, and refuses feedback.
pub fn sort(pipeline: &mut Graph) -> Result<(), Diagnostic> {
    let connections = &pipeline.connections;
    let mut order: Vec<usize> = Vec::new();
    while order.len() < pipeline.nodes.len() {
        let is_fed = |connection: &Connection| {
            connection.from.node().is_none_or(|from| order.contains(&from))
        };
        let is_next = |node: &usize| {
            !order.contains(node)
                && connections.iter().filter(|c| c.to.node() == Some(*node)).all(is_fed)
        };
        let Some(next) = (0..pipeline.nodes.len()).find(is_next) else {
            let way = (0..connections.len()).find_map(|place| way_back(connections, place, false));
            let why = "each of its kernels waits for the one before it";
            return Err(deadlock(
                pipeline,
                &way.expect("nodes that cannot be ordered lie on a loop"),
                why,
            )
            .help(
                "keep the fed-back value inside one `stateful` kernel, or pass it through the host",
            ));
        };
        order.push(next);
    }
    for end in pipeline.connections.iter_mut().flat_map(|c| [&mut c.from, &mut c.to]) {
        if let End::Port { node, .. } = end {
            *node = order.iter().position(|old| old == node).expect("every node is in the order");
        }
    }
    pipeline.nodes = order.iter().map(|&old| pipeline.nodes[old].clone()).collect();
    Ok(())
}

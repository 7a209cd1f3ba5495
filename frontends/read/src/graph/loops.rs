//! The loops of a pipeline: those along its connections, and those where paths part and meet again.

use petgraph::algo::{astar, has_path_connecting};
use petgraph::graphmap::{DiGraphMap, UnGraphMap};

use olympus_ir::Diagnostic;
use olympus_ir::system::{Connection, End, Graph};

/// A kernel, or a host buffer. Each host buffer has its own DMA channel, so none waits for another.
pub fn vertex(end: &End) -> End {
    end.node().map_or_else(|| end.clone(), |node| End::Port { node, name: String::new() })
}

/// The places of the connections on a shortest way from the end of `first` back to its start.
fn way_back(connections: &[Connection], first: usize, either_way: bool) -> Option<Vec<usize>> {
    let ends: Vec<[End; 2]> =
        connections.iter().map(|own| [vertex(&own.from), vertex(&own.to)]).collect();
    let mut graph: DiGraphMap<_, _> = DiGraphMap::new();
    // Of two connections between the same ends, the one that is added last stays.
    for (place, [from, to]) in ends.iter().enumerate().rev().filter(|&(place, _)| place != first) {
        graph.add_edge(from, to, place);
        if either_way {
            graph.add_edge(to, from, place);
        }
    }
    let [goal, start] = &ends[first];
    graph.add_node(start);
    let (_, way) = astar(&graph, start, |here| here == goal, |_| 1, |_| 0)?;
    let places = way.windows(2).map(|step| graph[(step[0], step[1])]);
    Some([first].into_iter().chain(places).collect())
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

/// Puts each node after those that feed it, and refuses feedback. Unlike petgraph's `toposort`, it
/// keeps the file's order wherever it can.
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

/// Refuses a pipeline with parts that no connection joins.
pub fn check_joined(pipeline: &Graph) -> Result<(), Diagnostic> {
    let connections = &pipeline.connections;
    let ends: Vec<[End; 2]> =
        connections.iter().map(|own| [vertex(&own.from), vertex(&own.to)]).collect();
    let graph = UnGraphMap::<_, ()>::from_edges(ends.iter().map(|[from, to]| (from, to)));
    let Some(apart) =
        ends.iter().position(|[from, _]| !has_path_connecting(&graph, &ends[0][0], from, None))
    else {
        return Ok(());
    };
    Err(Diagnostic::error("unconnected", "this pipeline falls into separate parts")
        .at(&connections[apart].span, "nothing joins this")
        .at(&connections[0].span, "with this")
        .help("make each part a pipeline of its own"))
}

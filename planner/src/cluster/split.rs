//! The parts into which a pipeline falls, each of which is one unit on one node.

use olympus_ir::plan::cluster::Medium;
use olympus_ir::system::{Connection, End, Graph, Interface, Pinned, Protection, Role, Stream};

/// The link keeps what is under way, so its sending side needs no deep FIFO.
const SENDING_DEPTH: u64 = 32;

#[derive(Clone, Debug)]
pub struct Part {
    pub node: usize,
    /// Ascending. A kernel that is no pipeline has none.
    pub members: Vec<usize>,
}

/// The parts of a pipeline whose members are on `nodes`.
///
/// On a network all parts run together, and each node has one. Through the host, a part is a *stage*,
/// which starts on a job only once those that feed it have finished that. So data that leaves a card
/// and comes back finds a further stage there.
pub fn parts(whole: &Graph, nodes: &[usize], medium: Medium) -> Vec<Part> {
    let (mut parts, mut left) = (Vec::new(), Vec::from_iter(0..nodes.len()));
    while let Some(&first) = left.first() {
        let ready_on = |node: usize| {
            let mut members = Vec::new();
            for &member in left.iter().filter(|&&member| nodes[member] == node) {
                let inputs = whole.connections.iter().filter(|c| c.to.node() == Some(member));
                let mut sources = inputs.filter_map(|connection| connection.from.node());
                let is_late = |source| left.contains(&source) && !members.contains(&source);
                if !medium.is_host() || !sources.any(is_late) {
                    members.push(member);
                }
            }
            Part { node, members }
        };
        let finishes_node = |part: &Part| {
            left.iter().filter(|&&member| nodes[member] == part.node).count() == part.members.len()
        };
        let whole_node = left.iter().map(|&member| ready_on(nodes[member])).find(finishes_node);
        let part = whole_node.unwrap_or_else(|| ready_on(nodes[first]));
        left.retain(|member| !part.members.contains(member));
        parts.push(part);
    }
    parts
}

/// The pipeline of the `kept` members alone. `link` gives the number and the protection of a
/// connection that is cut, by its place.
pub fn members(
    whole: &Graph,
    kept: &[usize],
    medium: Medium,
    link: impl Fn(usize) -> (usize, Protection),
) -> Graph {
    let mut part = Graph { connections: Vec::new(), ..whole.clone() };
    for (place, connection) in whole.connections.iter().enumerate() {
        let mut own = connection.clone();
        let is_kept = |end: &End| end.node().is_some_and(|node| kept.contains(&node));
        if !is_kept(&own.from) && !is_kept(&own.to) {
            continue;
        }
        if own.to.node().is_some() && !is_kept(&own.to) {
            own.depth = SENDING_DEPTH;
        }
        let Connection { from, to, security, .. } = &mut own;
        for end in [from, to] {
            let End::Port { node, .. } = end else { continue };
            if let Ok(renumbered) = kept.binary_search(node) {
                *node = renumbered;
                continue;
            }
            let number;
            (number, security.protection) = link(place);
            *end = End::Link(number);
            if medium.is_host() {
                let buffer = format!("olympus_link{number}");
                part.relayed.push(buffer.clone());
                *end = End::Host(buffer);
            }
        }
        part.connections.push(own);
    }
    part.nodes = kept.iter().map(|&node| whole.nodes[node].clone()).collect();
    // The cluster has chosen their replicas.
    part.nodes.iter_mut().for_each(|node| node.replicable = false);
    part
}

/// `part` with an interface of its own: that of the whole graph, without the arguments of other
/// nodes, and with the buffers of its links through the host.
pub fn named(name: String, part: Graph) -> Graph {
    let is_setting = |name: &str| {
        part.nodes.iter().flat_map(|node| &node.settings).any(|(_, shared)| shared == name)
    };
    let used = part.host_streams();
    let is_used = |stream: &Stream| match stream.role {
        Role::Const => is_setting(&stream.name),
        _ => used.iter().any(|own| own.name == stream.name),
    };
    let mut interface = Interface { name, ..part.interface.clone() };
    interface.streams.retain(is_used);
    let is_link = |name: &str| part.stream_of(name).is_none();
    interface.streams.extend(used.into_iter().filter(|stream| is_link(&stream.name)));
    interface
        .protected
        .extend(part.protected_buffers().into_iter().filter(|(name, _)| is_link(name)));
    interface.scalars.retain(|scalar| is_setting(&scalar.name));
    interface.pins.units = Some(Pinned { value: 1, span: part.span.clone() });
    Graph { interface, ..part }
}

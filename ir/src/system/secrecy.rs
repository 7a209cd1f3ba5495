//! Where confidential data can go.
//!
//! A label spreads along connections: whatever a kernel gives is as confidential as anything that it
//! takes, unless the kernel is declared to release it.

use super::{Connection, End, Graph, Protection};
use crate::{Diagnostic, Diagnostics};

/// For each connection with confidential data, the connections that lead there from a label.
pub fn paths(graph: &Graph) -> Vec<Option<Vec<usize>>> {
    let connections = &graph.connections;
    let mut order: Vec<usize> = (0..connections.len()).collect();
    order.sort_by_key(|&at| connections[at].from.node());
    let mut paths: Vec<Option<Vec<usize>>> = vec![None; connections.len()];
    for at in order {
        let Connection { from, security, .. } = &connections[at];
        // One output has the same data on all its connections.
        let labels = |other: &usize| {
            connections[*other].from == *from && connections[*other].security.label.is_some()
        };
        let feeds = |other: &usize| {
            !security.is_released
                && from.node().is_some()
                && connections[*other].to.node() == from.node()
        };
        let labelled = [at].into_iter().chain(0..connections.len()).find(labels);
        let labelled = labelled.map(|first| if first == at { Vec::new() } else { vec![first] });
        let inherited =
            || (0..connections.len()).filter(feeds).find_map(|other| paths[other].clone());
        paths[at] = labelled.or_else(inherited).map(|before| [before, vec![at]].concat());
    }
    paths
}

/// Refuses confidential data in the open. `link` gives a connection's protection if it is cut.
pub fn check(graph: &Graph, link: impl Fn(usize) -> Option<Protection>) -> Result<(), Diagnostics> {
    let mut errors = Diagnostics::default();
    for (at, path) in paths(graph).iter().enumerate() {
        let (Some(path), Connection { from, to, .. }) = (path, &graph.connections[at]) else {
            continue;
        };
        let taker = to.node().map(|node| &graph.nodes[node].kernel);
        if let Some(state) = taker.and_then(|kernel| kernel.external_arrays().next()) {
            let place = format!("can reach `{}`, which is in external memory", state.name);
            let error = leak(graph, path, &place).at(&state.span, "this cannot be protected");
            errors
                .push(error.help("give the array `ap_memory` ports, so that it stays on the chip"));
        }
        let (place, help) = match (from.node(), to.node()) {
            (None, _) if is_hidden(graph, from) => continue,
            (_, None) if is_hidden(graph, to) => continue,
            (None, _) => ("comes from the host in the clear", "add `protect: confidential` to the connection from the host".into()),
            (Some(last), None) => {
                let name = &graph.nodes[last].kernel.name;
                ("reaches the host in the clear", format!("add `protect: confidential` to this connection; or, if `{name}` gives nothing away, `releases: [{name}]` to the pipeline"))
            }
            _ if link(at).is_some_and(|protection| protection < Protection::Confidential) => (
                "crosses a link that is not confidential",
                "add `protect: confidential` to this connection, or put a node at either end in the `enclave`".into(),
            ),
            _ => continue,
        };
        errors.push(leak(graph, path, place).help(help));
    }
    errors.into_result().map(drop)
}

/// Whether the host buffer `end` is confidential, as it is if any of its connections asks for that.
fn is_hidden(graph: &Graph, end: &End) -> bool {
    let mut own = graph.connections.iter().filter(|other| [&other.from, &other.to].contains(&end));
    own.any(|connection| connection.security.protection == Protection::Confidential)
}

fn leak(graph: &Graph, path: &[usize], place: &str) -> Diagnostic {
    let steps: Vec<&Connection> = path.iter().map(|&at| &graph.connections[at]).collect();
    let names: Vec<String> = steps.iter().map(|step| graph.connection_name(step)).collect();
    let message = format!("confidential data {place}: {}", names.join(", "));
    let label = steps[0].security.label.as_ref().expect("a path starts at a label");
    let error = Diagnostic::error("confidential-flow", message);
    error
        .at(&steps[steps.len() - 1].span, "it is in the open here")
        .at(label, "it is labelled here")
}

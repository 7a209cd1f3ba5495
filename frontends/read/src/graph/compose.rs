//! From the connections that the user wrote to a checked graph, with what the host sees of it.

use std::collections::BTreeSet;

use olympus_ir::Diagnostic;
use olympus_ir::system::{
    BATCH_HEADER, Connection, Dispatch, End, Gather, Graph, Interface, Node, Pin, Protection, Role,
    Scalar, ScalarScope, Stream, ValuePins, ValuePort,
};

use super::{fifos, loops, rates};

/// Every port is connected, and each node has an input. `interface` has no arguments yet.
pub fn compose(
    interface: Interface,
    nodes: Vec<Node>,
    connections: Vec<Connection>,
    batch: Option<u64>,
) -> Result<Graph, Diagnostic> {
    let (marked, relayed) = (interface.is_program || nodes.iter().any(needs_marks), Vec::new());
    let mut graph =
        Graph { interface, nodes, connections, marked, batch: 1, relayed, may_widen: false };
    graph.marked |= graph.connections.iter().any(|connection| graph.is_merged(&connection.to));
    loops::sort(&mut graph)?;
    rates::solve(&mut graph, batch)?;
    fifos::size(&mut graph)?;
    let mut streams = graph.host_streams();
    let scalars = adopt_settings(&mut graph, &mut streams);
    number_guards(&mut graph);
    protect_ends(&mut graph);
    graph.interface = Interface {
        streams,
        scalars,
        stateful: graph.nodes.iter().any(|node| node.kernel.stateful || node.regroups),
        batch_steps: graph.marked.then_some(graph.batch),
        protected: graph.protected_buffers(),
        ..graph.interface
    };
    check_names(&graph)?;
    Ok(graph)
}

fn number_guards(pipeline: &mut Graph) {
    let mut next = 0;
    for node in &mut pipeline.nodes {
        node.first_guard = next;
        next += node.kernel.guards().len() as u32;
    }
}

/// The arrays at the ends of a protected connection hold its data, so they are protected too.
fn protect_ends(pipeline: &mut Graph) {
    for Connection { from, to, security, .. } in &pipeline.connections {
        let labelled = security.label.as_ref().map(|_| Protection::Confidential);
        let protection = labelled.unwrap_or(security.protection);
        for end in [from, to].into_iter().filter(|_| protection != Protection::None) {
            let End::Port { node, name } = end else { continue };
            let own = pipeline.nodes[*node].kernel.compartments.entry(name.clone()).or_default();
            *own = protection.max(*own);
        }
    }
}

fn needs_marks(node: &Node) -> bool {
    let in_turn = node.dispatch == Dispatch::RoundRobin && node.gather == Gather::Blocking;
    node.operator.is_some() || !in_turn || node.kernel.streams.iter().any(|stream| stream.counted)
}

/// Makes the members' constants and scalars the pipeline's. One that has its name there already may
/// share it with others. Any other name that is not unique gains its kernel's.
fn adopt_settings(pipeline: &mut Graph, streams: &mut Vec<Stream>) -> Vec<Scalar> {
    let settings_of = |node: &Node| -> Vec<(String, Option<String>)> {
        let constants = node.kernel.arrays.iter().filter(|array| array.role == Role::Const);
        let scalars = node.kernel.scalars_per(ScalarScope::Run).map(|scalar| &scalar.name);
        let shared =
            |own: &String| node.settings.iter().find(|it| it.0 == *own).map(|it| it.1.clone());
        constants
            .map(|array| &array.name)
            .chain(scalars)
            .map(|own| (own.clone(), shared(own)))
            .collect()
    };
    let buffers = streams.iter().flat_map(Stream::host_buffers).map(|buffer| buffer.name);
    let wanted =
        pipeline.nodes.iter().flat_map(settings_of).map(|(own, shared)| shared.unwrap_or(own));
    let all: Vec<String> = wanted.chain(buffers).collect();
    let (mut scalars, mut adopted) = (Vec::new(), BTreeSet::new());
    for node in &mut pipeline.nodes {
        let settings = settings_of(node);
        node.settings.clear();
        for (own, shared) in settings {
            let is_unique = all.iter().filter(|name| **name == own).count() == 1;
            let is_known = shared.as_ref().is_some_and(|name| !adopted.insert(name.clone()));
            let name = shared.unwrap_or(if is_unique {
                own.clone()
            } else {
                format!("{}_{own}", node.kernel.name)
            });
            node.settings.push((own.clone(), name.clone()));
            if is_known {
                continue;
            }
            if let Some(array) = node.kernel.arrays.iter().find(|array| array.name == own) {
                let constant =
                    Stream::plain(&name, &array.span, Role::Const, array.element, array.height);
                streams.push(Stream { range: array.range.clone(), ..constant });
            }
            let scalar = node.kernel.scalars.iter().find(|scalar| scalar.name == own);
            scalars.extend(scalar.map(|scalar| {
                let data = Pin { name: name.clone(), width: scalar.element.width };
                let port = ValuePort::Pins(ValuePins { data, valid: None, acknowledge: None });
                Scalar { name: name.clone(), port, ..scalar.clone() }
            }));
        }
    }
    scalars
}

fn check_names(kernel: &Interface) -> Result<(), Diagnostic> {
    let buffers =
        kernel.streams.iter().flat_map(|s| s.host_buffers().map(|buffer| (buffer.name, &s.span)));
    let mut names =
        buffers.chain(kernel.scalars.iter().map(|scalar| (scalar.name.clone(), &scalar.span)));
    let mut seen = BTreeSet::new();
    let Some((name, span)) = names.find(|(name, _)| !seen.insert(name.clone())) else {
        return Ok(());
    };
    Err(Diagnostic::error(
        "duplicate-name",
        format!("the pipeline `{}` has two arguments called `{name}`", kernel.name),
    )
    .at(span, "")
    .help(format!(
        "rename a host buffer or a parameter; `{BATCH_HEADER}` and `<output>_count` hold the lengths of batches"
    )))
}

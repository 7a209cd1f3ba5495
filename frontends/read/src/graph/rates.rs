//! How often each kernel is called in a job, and how much each connection carries.
//!
//! A connection balances when its producer's calls times its height equal its consumer's. The least
//! solution is one *step*. An output whose length or order depends on the data counts at its longest,
//! and may only feed a kernel that takes single elements from it and nothing else.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::system::{End, Graph, HostBuffer};

use super::loops::{self, vertex};

/// The most elements on a connection in one job, which is the limit of a `height`.
const MOST_ELEMENTS: u64 = 1 << 24;
/// A batch by default has about this many elements on its busiest connection.
const USUAL_BATCH: u64 = 1024;

fn height(ports: Vec<HostBuffer>, name: &str) -> u64 {
    ports.iter().find(|port| port.name == name).expect("an end is a port").elements
}

/// The elements that one call gives and takes on each connection. The host's calls are elements.
fn heights(pipeline: &Graph) -> Vec<(u64, u64)> {
    let each = pipeline.connections.iter().map(|connection| {
        let given = match &connection.from {
            End::Host(_) | End::Link(_) => 1,
            End::Port { node, name } => {
                height(pipeline.nodes[*node].outputs(), name) * pipeline.nodes[*node].copies()
            }
        };
        let taken = match &connection.to {
            End::Host(_) | End::Link(_) => 1,
            End::Port { node, name } => height(pipeline.nodes[*node].inputs(), name),
        };
        (given, taken)
    });
    each.collect()
}

fn too_long(pipeline: &Graph, place: usize) -> Diagnostic {
    let message = format!("a job would put more than {MOST_ELEMENTS} elements on this connection");
    Diagnostic::error("too-many", message)
        .at(&pipeline.connections[place].span, "")
        .help("lower `batch`, or choose heights that divide each other")
}

/// The calls of each vertex in one step.
fn step(pipeline: &Graph) -> Result<BTreeMap<End, u64>, Diagnostic> {
    let (connections, heights) = (&pipeline.connections, heights(pipeline));
    let mut calls = BTreeMap::from([(vertex(&connections[0].from), 1)]);
    let mut open: Vec<usize> = (0..connections.len()).collect();
    while !open.is_empty() {
        let ends = |place: usize| [&connections[place].from, &connections[place].to].map(vertex);
        let Some(next) =
            open.iter().position(|&place| ends(place).iter().any(|end| calls.contains_key(end)))
        else {
            return Err(Diagnostic::error(
                "unconnected",
                "this pipeline falls into separate parts",
            )
            .at(&connections[open[0]].span, "nothing joins this")
            .at(&connections[0].span, "with this")
            .help("make each part a pipeline of its own"));
        };
        let place = open.remove(next);
        let ([from, to], (given, taken)) = (ends(place), heights[place]);
        let (known, own, other, others) = if calls.contains_key(&from) {
            (from, given, to, taken)
        } else {
            (to, taken, from, given)
        };
        let elements = calls[&known] * own;
        if let Some(settled) = calls.get(&other) {
            if settled * others != elements {
                let way =
                    loops::through(pipeline, place).expect("both ends were reached another way");
                return Err(loops::deadlock(pipeline, &way, "its paths carry elements at different rates, so one fills up while the other runs dry")
                    .help("check the heights at both ends of each connection"));
            }
            continue;
        }
        let scale = others / greatest_divisor(elements, others);
        if elements > MOST_ELEMENTS / scale
            || calls.values().any(|calls| calls * scale > MOST_ELEMENTS)
        {
            return Err(too_long(pipeline, place));
        }
        calls.values_mut().for_each(|calls| *calls *= scale);
        calls.insert(other, elements * scale / others);
    }
    Ok(calls)
}

fn greatest_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}

/// Sets the batch, each node's calls and each connection's most elements.
pub fn solve(pipeline: &mut Graph, batch: Option<u64>) -> Result<(), Diagnostic> {
    check_irregular_inputs(pipeline)?;
    let step = step(pipeline)?;
    let busiest = (pipeline.connections.iter().zip(heights(pipeline)))
        .map(|(connection, (given, _))| step[&vertex(&connection.from)] * given);
    let usual = if pipeline.marked { USUAL_BATCH / busiest.max().unwrap_or(1) } else { 1 };
    pipeline.batch = batch.unwrap_or(usual.max(1));
    for connection in pipeline.connections.iter_mut().filter(|c| c.from.node().is_none()) {
        connection.most = step[&connection.from] * pipeline.batch;
    }
    for node in 0..pipeline.nodes.len() {
        let input = pipeline.nodes[node].inputs().remove(0);
        let fed = pipeline.feeding(&End::Port { node, name: input.name });
        pipeline.nodes[node].calls = pipeline.connections[fed].most / input.elements;
        for output in pipeline.nodes[node].outputs() {
            let (most, from) =
                (pipeline.nodes[node].most(&output), End::Port { node, name: output.name });
            pipeline.connections.iter_mut().filter(|c| c.from == from).for_each(|c| c.most = most);
        }
    }
    let longest =
        pipeline.connections.iter().position(|connection| connection.most > MOST_ELEMENTS);
    longest.map_or(Ok(()), |place| Err(too_long(pipeline, place)))
}

fn check_irregular_inputs(pipeline: &Graph) -> Result<(), Diagnostic> {
    // For each node, the kernel before it that made its input irregular.
    let mut causes: Vec<Option<usize>> = Vec::new();
    for (place, node) in pipeline.nodes.iter().enumerate() {
        let inputs = node.inputs();
        let mut irregular = inputs.iter().filter_map(|input| {
            let fed = pipeline.feeding(&End::Port { node: place, name: input.name.clone() });
            let End::Port { node: from, name } = &pipeline.connections[fed].from else {
                return None;
            };
            let is_cause =
                pipeline.nodes[*from].varies(name) || !pipeline.nodes[*from].keeps_order(name);
            Some((fed, if is_cause { *from } else { causes[*from]? }))
        });
        let found = irregular.next();
        causes.push(found.map(|(_, cause)| cause));
        let Some((fed, cause)) = found.filter(|_| inputs.len() > 1 || inputs[0].elements > 1)
        else {
            continue;
        };
        let (name, cause) = (&node.kernel.name, &pipeline.nodes[cause].kernel);
        let why = format!(
            "the number or order of the elements from `{}` depends on the data, so `{name}` may wait for ever for the rest of a call",
            cause.name
        );
        let error = match loops::through(pipeline, fed) {
            Some(way) => loops::deadlock(pipeline, &way, &why),
            None => Diagnostic::error("deadlock", why).at(&pipeline.connections[fed].span, ""),
        };
        return Err(error.at(&cause.span, "it filters, or its replicas are not gathered in turn").help(format!(
            "give `{name}` one input of height 1, or let `{}` pass every element, with a flag in it", cause.name
        )));
    }
    Ok(())
}

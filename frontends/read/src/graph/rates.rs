//! How often each kernel is called in a job, and how much each connection carries.
//!
//! A connection balances when its producer's calls times its height equal its consumer's. The least
//! solution is one *step*. An output whose length depends on the data counts at its longest. One that
//! merges with others, or is regrouped into calls, need not balance.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::system::{Connection, End, Graph, HostBuffer};

use super::irregular;
use super::loops::{self, vertex};

/// The most elements on a connection in one job, which is the limit of a `height`.
const MOST_ELEMENTS: u64 = 1 << 24;
/// A batch by default has about this many elements on its busiest connection.
const USUAL_BATCH: u64 = 1024;
const PROGRAM_BATCH: u64 = 4096;
/// Each job has room for what a program gives at the end, so a batch should be this many times that.
const BATCHES_IN_AN_END: u64 = 8;
const LONGEST_DEFAULT_BATCH: u64 = 1 << 16;

fn height(ports: Vec<HostBuffer>, name: &str) -> u64 {
    ports.iter().find(|port| port.name == name).expect("an end is a port").elements
}

/// What one call gives and takes on `connection`, in the narrower of its elements. The host's calls
/// are elements.
fn heights(pipeline: &Graph, connection: &Connection) -> (u64, u64) {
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
    let (joined, parts) = connection.ratio();
    (given * parts, taken * joined)
}

fn too_long(pipeline: &Graph, place: usize) -> Diagnostic {
    let message = format!("a job would put more than {MOST_ELEMENTS} elements on this connection");
    Diagnostic::error("too-many", message)
        .at(&pipeline.connections[place].span, "")
        .help("lower `batch`, or choose heights that divide each other")
}

/// The calls in one step of each vertex that must balance with the host's `input`.
fn step(pipeline: &Graph, input: &End) -> Result<BTreeMap<End, u64>, Diagnostic> {
    let connections = &pipeline.connections;
    let is_free = |to: &End| {
        pipeline.is_merged(to) || to.node().is_some_and(|node| pipeline.nodes[node].regroups)
    };
    let mut calls = BTreeMap::from([(input.clone(), 1)]);
    let mut open: Vec<usize> =
        (0..connections.len()).filter(|&at| !is_free(&connections[at].to)).collect();
    let ends = |place: usize| [&connections[place].from, &connections[place].to].map(vertex);
    while let Some(next) =
        open.iter().position(|&place| ends(place).iter().any(|end| calls.contains_key(end)))
    {
        let place = open.remove(next);
        let ([from, to], (given, taken)) = (ends(place), heights(pipeline, &connections[place]));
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

fn usual_batch(pipeline: &Graph, steps: &BTreeMap<End, u64>) -> u64 {
    let each = pipeline.connections.iter().filter_map(|connection| {
        Some(steps.get(&vertex(&connection.from))? * heights(pipeline, connection).0)
    });
    let at_end = pipeline.nodes.iter().map(|node| node.at_end).max().unwrap_or(0);
    let elements = match (pipeline.marked, pipeline.is_program) {
        (false, _) => 1,
        (_, false) => USUAL_BATCH,
        _ => (at_end * BATCHES_IN_AN_END)
            .next_power_of_two()
            .clamp(PROGRAM_BATCH, LONGEST_DEFAULT_BATCH),
    };
    (elements / each.max().unwrap_or(1)).max(1)
}

/// Sets the batch, each node's calls and each connection's most elements.
pub fn solve(pipeline: &mut Graph, batch: Option<u64>) -> Result<(), Diagnostic> {
    irregular::regroup(pipeline)?;
    loops::check_joined(pipeline)?;
    let mut steps = BTreeMap::new();
    for Connection { from, .. } in pipeline.connections.iter().filter(|c| c.from.node().is_none()) {
        if !steps.contains_key(from) {
            steps.extend(step(pipeline, from)?);
        }
    }
    pipeline.batch = batch.unwrap_or_else(|| usual_batch(pipeline, &steps));
    for connection in pipeline.connections.iter_mut().filter(|c| c.from.node().is_none()) {
        connection.most = steps[&connection.from] * pipeline.batch;
    }
    for node in 0..pipeline.nodes.len() {
        let longest = pipeline.connections.iter().position(|own| own.most > MOST_ELEMENTS);
        longest.map_or(Ok(()), |place| Err(too_long(pipeline, place)))?;
        let input = pipeline.nodes[node].inputs().remove(0);
        let most = pipeline.most_at(&End::Port { node, name: input.name });
        // Part of a call may be left over from the batch before.
        pipeline.nodes[node].calls =
            most.div_ceil(input.elements) + u64::from(pipeline.nodes[node].regroups);
        for output in pipeline.nodes[node].outputs() {
            let (most, from) =
                (pipeline.nodes[node].most(&output), End::Port { node, name: output.name });
            pipeline.connections.iter_mut().filter(|c| c.from == from).for_each(|c| c.most = most);
        }
    }
    let longest =
        pipeline.connections.iter().position(|own| pipeline.most_at(&own.to) > MOST_ELEMENTS);
    longest.map_or(Ok(()), |place| Err(too_long(pipeline, place)))
}

//! What the planner made of a pipeline, for the summary and for `plan.json`.

use serde_json::{Value, json};

use olympus_ir::Bytes;
use olympus_ir::plan::Pipeline;
use olympus_ir::system::{Dispatch, Gather, Graph, Node};

fn policies(node: &Node) -> [&'static str; 2] {
    let dispatch = match node.dispatch {
        Dispatch::RoundRobin => "round_robin",
        Dispatch::Key { .. } => "key",
        Dispatch::Broadcast => "broadcast",
    };
    [dispatch, if node.gather == Gather::Blocking { "blocking" } else { "non_blocking" }]
}

/// Each a heading and a line.
pub fn rows(pipeline: &Graph) -> Vec<Vec<String>> {
    let nodes = pipeline.nodes.iter().map(|node| {
        let [dispatch, gather] = policies(node);
        let line = match node.replicas {
            1 => "1 replica".into(),
            replicas => format!("{replicas} replicas, {dispatch} dispatch, {gather} gather"),
        };
        vec![node.kernel.name.clone(), line]
    });
    let connections = pipeline.connections.iter().map(|connection| {
        let (from, to) = (pipeline.name_of(&connection.from), pipeline.name_of(&connection.to));
        let size = format!("{} x {} bits", connection.depth, connection.element.width);
        vec!["FIFO".into(), format!("{from} -> {to}: {size}; a job has up to {}", connection.most)]
    });
    let state = Some(pipeline.state_bytes()).filter(|&bytes| bytes > Bytes(0));
    let state =
        state.map(|bytes| vec!["state".into(), format!("{bytes} bytes of external memory")]);
    let lanes = pipeline.lanes.map(|lanes| {
        vec!["lanes".into(), format!("{lanes} elements at once, each through a copy of all this")]
    });
    nodes.chain(connections).chain(lanes).chain(state).collect()
}

pub fn json(whole: &Pipeline) -> Value {
    let pipeline = &whole.graph;
    let nodes = whole.members().map(|(node, design)| {
let ([dispatch, gather], each) = (policies(node), design.cost);
        json!({"name": node.kernel.name, "replicas": node.replicas, "dispatch": dispatch, "gather": gather, "cost_of_each": each})
    });
    let connections = pipeline.connections.iter().map(|connection| {
        json!({
            "from": pipeline.name_of(&connection.from),
            "to": pipeline.name_of(&connection.to),
            "width": connection.element.width,
            "depth": connection.depth,
            "most_in_a_job": connection.most,
        })
    });
    json!({"batch": pipeline.batch, "lanes": pipeline.lanes.unwrap_or(1), "marked": pipeline.marked, "external_state_bytes": pipeline.state_bytes(), "kernels": nodes.collect::<Vec<_>>(), "connections": connections.collect::<Vec<_>>()})
}

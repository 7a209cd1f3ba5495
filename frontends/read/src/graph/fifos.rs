//! The depths of a pipeline's FIFOs.
//!
//! A FIFO on a tree only smooths the flow. Where paths part and meet again, the kernel at the fork can
//! be stopped by one path while the join waits for the other. With room for a whole job on each
//! connection of the loop, the oldest job never meets a full FIFO there, so it always ends.

use olympus_ip_library::figures::stream::fifo::{BLOCK_DEPTH, USUAL_DEPTH, holding};
use olympus_ir::Diagnostic;
use olympus_ir::system::{Connection, Graph, Node};

use super::loops;

/// Sets the depth of each connection, and refuses a given one that is not safe.
pub fn size(pipeline: &mut Graph) -> Result<(), Diagnostic> {
    // An operator may hold elements back until a mark comes. Other kernels need only one step.
    let has_operators = pipeline.nodes.iter().any(|node| node.operator.is_some());
    // The oldest element of a program always gets its results, unless a called core holds them back.
    let may_hold = |node: &Node| {
        node.is_in_step && node.kernel.sequential.is_none() && node.kernel.core.runs_freely()
    };
    let are_calls_prompt = !pipeline.nodes.iter().any(may_hold);
    for place in 0..pipeline.connections.len() {
        let Connection { from, to, most, .. } = &pipeline.connections[place];
        let [from, to] = [from, to].map(|end| end.node().map(|node| &pipeline.nodes[node]));
        if are_calls_prompt && to.is_some_and(|node| node.is_in_step) {
            let is_bypass =
                [from, to].iter().flatten().all(|node| node.kernel.sequential.is_some());
            pipeline.connections[place].depth =
                if is_bypass { holding(BLOCK_DEPTH.min(*most)) } else { USUAL_DEPTH };
            continue;
        }
        let (way, connection) = (loops::through(pipeline, place), &pipeline.connections[place]);
        let needed = if has_operators { connection.most } else { connection.most / pipeline.batch };
        pipeline.connections[place].depth = match (way, &connection.depth_pin) {
            (Some(way), Some(pin)) if connection.depth < needed => {
                let why = "one path can fill up while the other is waited for";
                let help = format!("raise `depth` to {needed}, or leave it to the planner");
                return Err(loops::deadlock(pipeline, &way, why).at(pin, "too shallow").help(help));
            }
            (_, Some(_)) => connection.depth.next_power_of_two().max(2),
            (Some(_), None) => holding(connection.most),
            (None, None) => USUAL_DEPTH,
        };
    }
    Ok(())
}

//! The depths of a pipeline's FIFOs.
//!
//! A FIFO on a tree only smooths the flow. Where paths part and meet again, the kernel at the fork can
//! be stopped by one path while the join waits for the other. With room for a whole job on each
//! connection of the loop, the oldest job never meets a full FIFO there, so it always ends.

use olympus_ip_library::figures::stream::fifo::{USUAL_DEPTH, holding};
use olympus_ir::Diagnostic;
use olympus_ir::system::Graph;

use super::loops;

/// Sets the depth of each connection, and refuses a given one that is not safe.
pub fn size(pipeline: &mut Graph) -> Result<(), Diagnostic> {
    // An operator may hold elements back until a mark comes. Other kernels need only one step.
    let has_operators = pipeline.nodes.iter().any(|node| node.operator.is_some());
    for place in 0..pipeline.connections.len() {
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

//! Streams whose length or order depends on the data, and the kernels that can take them.
//!
//! Any such stream can go into a kernel with one input that takes single elements. One that keeps
//! its order can also be regrouped for a kernel whose one input takes several.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Connection, End, Graph};

use super::loops;

/// What is uncertain about a stream, and the connection at which it became so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Length(usize),
    Order(usize),
}

/// Says which nodes regroup their input, and refuses those that could wait for ever.
pub fn regroup(pipeline: &mut Graph) -> Result<(), Diagnostic> {
    let mut doubts: Vec<Option<Doubt>> = Vec::new();
    for place in 0..pipeline.nodes.len() {
        let doubt_of = |(at, Connection { from, to, .. }): (usize, &Connection)| {
            let own = match from {
                _ if pipeline.is_merged(to) => Some(Doubt::Order(at)),
                End::Port { node, name } if !pipeline.nodes[*node].keeps_order(name) => {
                    Some(Doubt::Order(at))
                }
                End::Port { node, name } if pipeline.nodes[*node].varies(name) => {
                    Some(Doubt::Length(at))
                }
                _ => None,
            };
            Some((own.max(from.node().and_then(|node| doubts[node]))?, at))
        };
        let feeders =
            pipeline.connections.iter().enumerate().filter(|(_, own)| own.to.node() == Some(place));
        let worst = feeders.filter_map(doubt_of).max();
        doubts.push(worst.map(|(doubt, _)| doubt));
        let (node, inputs) = (&pipeline.nodes[place], pipeline.nodes[place].inputs());
        let Some((doubt, fed)) = worst.filter(|_| !node.is_in_step) else { continue };
        match (doubt, inputs.len(), inputs[0].elements * pipeline.connections[fed].ratio().0) {
            (_, 1, 1) => {}
            (Doubt::Length(_), 1, _) => pipeline.nodes[place].regroups = true,
            _ => return Err(refusal(pipeline, place, fed, doubt)),
        }
    }
    Ok(())
}

fn refusal(pipeline: &Graph, node: usize, fed: usize, doubt: Doubt) -> Diagnostic {
    let (Doubt::Length(cause) | Doubt::Order(cause)) = doubt;
    let (name, cause) = (&pipeline.nodes[node].kernel.name, &pipeline.connections[cause]);
    let kernel = cause.from.node().map(|node| pipeline.nodes[node].kernel.name.clone());
    let source = kernel.unwrap_or_else(|| pipeline.name_of(&cause.from));
    if pipeline.nodes[node].inputs().len() == 1 {
        let message = format!(
            "the order of the elements from `{source}` depends on timing, and so would the calls of `{name}`"
        );
        return Diagnostic::error("open-order", message)
            .at(&pipeline.connections[fed].span, "")
            .at(&cause.span, "it merges, or its replicas are not gathered in turn")
            .help(format!(
                "give `{name}` an input of height 1, or keep the order before it with `replicas: 1`"
            ));
    }
    let why = format!(
        "the number or order of the elements from `{source}` depends on the data, so `{name}` may wait for ever for the rest of a call"
    );
    let error = match loops::through(pipeline, fed) {
        Some(way) => loops::deadlock(pipeline, &way, &why),
        None => Diagnostic::error("deadlock", why).at(&pipeline.connections[fed].span, ""),
    };
    let help = match pipeline.is_program {
        true => "call the kernel for each element, or filter after the streams have met".to_owned(),
        false => format!(
            "to merge streams, connect them all to one input of `{name}`; or let `{source}` pass every element, with a flag in it"
        ),
    };
    error.at(&cause.span, "it filters, merges, or its replicas are not gathered in turn").help(help)
}

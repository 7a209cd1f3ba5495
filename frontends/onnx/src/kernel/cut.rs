//! Cuts a network that is too large for one FPGA into parts, between layers.

use olympus_ir::{Diagnostic, Resource, Resources};

use crate::fold::Design;
use crate::layers::{Function, Layer, Network, Port};
use crate::refusal::Result;

/// The streams by which a part takes and gives the codes of its neighbours.
pub const LINK_PORTS: [&str; 2] = ["codes_in", "codes_out"];
/// About what a line between two nodes carries in a cycle.
const LINE_BITS: f64 = 48.0;

/// The one layer before `place` that is read from there on.
fn crossing(network: &Network, place: usize) -> Option<usize> {
    let (before, after) = network.layers.split_at(place);
    let is_port =
        |layer: &Layer| matches!(layer.function, Function::Input(_) | Function::Output(_));
    let mut read =
        after.iter().flat_map(|layer| &layer.operands).filter(|&&operand| operand < place);
    let first = *read.next()?;
    (read.all(|&other| other == first) && !is_port(&before[first]) && !is_port(&after[0]))
        .then_some(first)
}

/// The fewest parts that each fit `room`, but `wanted` if it can be cut so often.
pub fn parts(design: &Design, room: Resources, wanted: usize, most: usize) -> Result<Vec<Network>> {
    let (network, count) = (design.network, design.stages.len());
    let inner = (1..count).filter(|&place| crossing(network, place).is_some());
    let bounds: Vec<usize> = [0].into_iter().chain(inner).chain([count]).collect();
    let costs: Vec<Resources> = (0..count).map(|place| design.cost_of(place)).collect();
    let cost = |from: usize, to: usize| costs[from..to].iter().copied().sum::<Resources>();
    for piece in bounds.windows(2) {
        let cost = cost(piece[0], piece[1]);
        if let Some(resource) = Resource::ALL.into_iter().find(|&it| cost[it] > room[it]) {
            let largest =
                (piece[0]..piece[1]).max_by_key(|&place| costs[place][resource]).unwrap_or(0);
            let (origin, needs, has) =
                (&network.layers[largest].origin, cost[resource], room[resource]);
            let message = format!("{origin} needs {needs} {resource}, and a node has {has} for it");
            return Err(Diagnostic::error("does-not-fit", message)
                .help("a layer is never cut, nor a residual block")
                .help("lower `target`, or raise `max_utilisation`"));
        }
    }
    // Even parts and narrow links are best.
    let price = |from: usize, to: usize| {
        let cost = cost(from, to);
        let fill = Resource::ALL
            .map(|it| cost[it] as f64 / room[it].max(1) as f64)
            .into_iter()
            .fold(0.0, f64::max);
        let link = crossing(network, from).map(|it| &network.layers[it]);
        let bits = link.map_or(0.0, |layer| layer.count as f64 * f64::from(layer.bits()));
        let load = bits / LINE_BITS / design.interval() as f64;
        (fill <= 1.0).then_some(fill * fill + load * load + bits.max(1.0).log2())
    };
    // For each bound, the cheapest way to it with one part more than before.
    let mut ways: Vec<Option<(f64, Vec<usize>)>> =
        bounds.iter().map(|&it| (it == 0).then(|| (0.0, vec![0]))).collect();
    let mut best = None;
    for parts in 1..bounds.len() {
        let way = |&to: &usize| {
            let earlier = ways.iter().zip(&bounds).filter(|(_, from)| **from < to);
            let longer = earlier.filter_map(|(way, &from)| {
                Some((way.as_ref()?.0 + price(from, to)?, &way.as_ref()?.1))
            });
            longer
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(price, cuts)| (price, [&cuts[..], &[to]].concat()))
        };
        ways = bounds.iter().map(way).collect();
        best = ways[bounds.len() - 1].clone().or(best);
        if best.is_some() && parts >= wanted {
            break;
        }
    }
    let (_, cuts) = best.expect("each piece fits by itself");
    if cuts.len() - 1 > most {
        let message =
            format!("the network needs {} nodes, and the cluster has {most}", cuts.len() - 1);
        return Err(
            Diagnostic::error("does-not-fit", message).help("allow more nodes, or lower `target`")
        );
    }
    Ok(cuts.windows(2).map(|ends| part(network, ends[0], ends[1])).collect())
}

fn part(network: &Network, from: usize, to: usize) -> Network {
    let link = |place: usize, name: &str, function: fn(Port) -> Function, operands| {
        let function = function(Port { name: name.into(), kind: None });
        let Layer { origin, count, most, .. } = &network.layers[place];
        Layer { origin: origin.clone(), function, operands, count: *count, most: *most }
    };
    let mut layers = Vec::from_iter(
        crossing(network, from).map(|it| link(it, LINK_PORTS[0], Function::Input, vec![])),
    );
    let first = layers.len();
    let renumbered = |place: usize| place.checked_sub(from).map_or(0, |own| first + own);
    layers.extend(network.layers[from..to].iter().map(|layer| Layer {
        operands: layer.operands.iter().map(|&operand| renumbered(operand)).collect(),
        ..layer.clone()
    }));
    layers.extend(
        crossing(network, to)
            .map(|it| link(it, LINK_PORTS[1], Function::Output, vec![renumbered(it)])),
    );
    Network { layers, is_loaded: network.is_loaded }
}

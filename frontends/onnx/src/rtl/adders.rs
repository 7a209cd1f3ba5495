//! Weighted sums with no multiplier: the graph of shared adders, with a register after each.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ip_library::figures::neural::reduce;
use olympus_ir::Resources;
use olympus_netlist::Expr;

use super::builder::{Builder, Flow, constant};
use super::dot::Schedule;
use super::sharing::{Adders, Node, Pair, digits};
use crate::fold::Fold;
use crate::layers::Dot;

/// The codes of `flow` go up to `most`.
pub fn unrolled(
    builder: &mut Builder,
    flow: &Flow,
    dot: &Dot,
    fold: Fold,
    most: u64,
    bits: u32,
) -> Flow {
    if builder.is_sketch {
        return sketch(builder, flow, dot, bits);
    }
    let schedule = Schedule::new(dot, fold);
    let row = |sum| {
        (0..schedule.width)
            .map(|at| (schedule.lane(sum, at), schedule.weight(sum, 0, at)))
            .collect()
    };
    let adders =
        Adders::new(&Vec::from_iter((0..schedule.sums()).map(row)), flow.lanes.len(), most);
    let depth =
        adders.rows.iter().flatten().map(|term| adders.nodes[term.node].depth).max().unwrap_or(0);

    // For each node, the depths at which it is read.
    let mut reads = vec![BTreeSet::new(); adders.nodes.len()];
    for Node { pair, depth, .. } in &adders.nodes {
        pair.iter()
            .flat_map(|pair| [pair.low, pair.high])
            .for_each(|it| _ = reads[it].insert(depth - 1));
    }
    adders.rows.iter().flatten().for_each(|term| _ = reads[term.node].insert(depth));

    let mut nets: Vec<BTreeMap<u32, Expr>> = Vec::new();
    for (place, (node, reads)) in adders.nodes.iter().zip(reads).enumerate() {
        let name = format!("n{place}");
        let mut net = match node.pair {
            None => flow.lanes[place].clone(),
            Some(pair) => {
                builder.luts(adders.overlap(pair));
                let [low, high] = [pair.low, pair.high].map(|it| &nets[it][&(node.depth - 1)]);
                builder.register(&name, added(low, high, pair, node))
            }
        };
        if reads.is_empty() {
            builder.module.leave_unused(net.clone());
        }
        let mut age = node.depth;
        let later = reads.into_iter().map(|read| {
            (net, age) = (builder.delayed(&format!("{name}_at{read}"), &net, read - age), read);
            (read, net.clone())
        });
        nets.push(later.collect());
    }

    builder.module.section("Biases");
    let results = adders.rows.iter().zip(&dot.bias).enumerate().map(|(output, (term, &bias))| {
        let Some(term) = term else { return constant(bits, bias.into()) };
        let zeros = (term.shift > 0).then(|| Expr::zeros(term.shift));
        let raised = Expr::concat(zeros.into_iter().chain([nets[term.node][&depth].clone()]));
        let (sum, excess) =
            (builder.field(&raised, 0, bits), adders.nodes[term.node].excess << term.shift);
        let result = match term.is_negative {
            true => constant(bits, i128::from(bias) + excess).minus(sum),
            false => sum.plus(constant(bits, i128::from(bias) - excess)),
        };
        builder.register(&format!("result{output}"), result)
    });
    let results = results.collect();
    builder.advance(flow, depth + 1, results)
}

fn added(low: &Expr, high: &Expr, pair: Pair, node: &Node) -> Expr {
    let (low, width) = (low.resized(node.bits), node.bits - pair.shift);
    let above = width - high.width();
    // To subtract a number with ones above it is to add the power of two that lifts the result.
    let extension =
        (above > 0).then(|| if node.is_lifted { Expr::ones(above) } else { Expr::zeros(above) });
    let (upper, high) =
        (low.slice(pair.shift, width), Expr::concat([high.clone()].into_iter().chain(extension)));
    let upper = if pair.subtracts { upper.minus(high) } else { upper.plus(high) };
    Expr::concat((pair.shift > 0).then(|| low.slice(0, pair.shift)).into_iter().chain([upper]))
}

/// Sharing leaves about two adders for every three digits.
fn sketch(builder: &mut Builder, flow: &Flow, dot: &Dot, bits: u32) -> Flow {
    let adders = dot.weights.iter().flat_map(|&weight| digits(weight)).count() as u64 * 2 / 3;
    let code_bits = u64::from(flow.lanes[0].width());
    builder.cost += Resources::logic(code_bits + 1, code_bits + 7) * adders;
    builder.advance(
        flow,
        reduce::levels(dot.row_length()) + 3,
        vec![Expr::zeros(bits); dot.bias.len()],
    )
}

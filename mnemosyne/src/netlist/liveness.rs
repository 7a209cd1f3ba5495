//! Keeps the needless reads of a dead array away from the blocks that it has given up.
//!
//! An array is live from its own write until the write of a *rival*: an array that is never live
//! with it, and reads through the same port of some block. The flags need no reset, since the
//! first write puts them right.

use std::collections::BTreeSet;

use olympus_ir::memory::{BankPlan, Compatibility, Tile};
use olympus_netlist::Expr;

use super::builder::Builder;
use super::ports::PortNets;

/// For each array that has rivals, the flag that lets it read.
pub fn flags(out: &mut Builder, plan: &BankPlan, ports: &[Vec<PortNets>]) -> Vec<Option<Expr>> {
    let rivals = rivals(plan);
    if rivals.iter().any(|rivals| !rivals.is_empty()) {
        out.module.section("Which arrays are live");
        out.module.comment("A write makes its array live, and ends the arrays that it overlays.");
    }
    let arrays = || plan.problem.arrays.iter().zip(&rivals).enumerate();
    let mut written = vec![Expr::zeros(1); rivals.len()];
    for (number, (array, _)) in arrays().filter(|(_, (_, rivals))| !rivals.is_empty()) {
        let writers = ports[number].iter().filter(|nets| nets.port.access.writes());
        let writes: Vec<Expr> = writers.map(|nets| nets.request(out, true)).collect();
        let inputs = writes.len() as u32;
        written[number] = out.any(&format!("{}_written", array.name), writes, inputs);
    }
    let mut flags = vec![None; rivals.len()];
    let mut updates = Vec::new();
    for (number, (array, rivals)) in arrays().filter(|(_, (_, rivals))| !rivals.is_empty()) {
        let ends: Vec<Expr> = rivals.iter().map(|&rival| written[rival].clone()).collect();
        let ended = out.any(&format!("{}_ended", array.name), ends, rivals.len() as u32);
        let at_power_up = Expr::literal(1, u8::from(array.initial.is_some()));
        let live = out.module.register(format!("{}_live_q", array.name), 1, Some(at_power_up));
        updates.push((live.clone(), written[number].clone() | (live.clone() & !ended)));
        out.spend(1, 1);
        flags[number] = Some(live);
    }
    for (live, next) in updates {
        let clock = out.take_clock();
        out.module.update(&clock, None, &live, next);
    }
    flags
}

fn rivals(plan: &BankPlan) -> Vec<BTreeSet<usize>> {
    let reads_on = |tile: &Tile, port| tile.taps.iter().any(|t| !t.writes && t.block_port == port);
    let mut rivals = vec![BTreeSet::new(); plan.problem.arrays.len()];
    for (block, tile) in plan.tiles() {
        let is_rival = |other: &&Tile| {
            plan.problem.graph.between(tile.array, other.array) == Some(Compatibility::Words)
                && other.array != tile.array
                && (0..2).any(|port| reads_on(tile, port) && reads_on(other, port))
        };
        let others = plan.blocks[block].tiles.iter().filter(is_rival);
        rivals[tile.array].extend(others.map(|other| other.array));
    }
    rivals
}

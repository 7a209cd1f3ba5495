//! How many ways the multiplexers have between each port and its blocks, which sets their delay.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::memory::{BankPlan, RamKind};

use crate::netlist::disturbed_ports;

/// What lies between one port of an array and its blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FanIn {
    pub kinds: BTreeSet<RamKind>,
    /// The most sources of a bit of its read data, with held and forwarded words. Zero if it only writes.
    pub read_ways: u32,
    /// Whether one of those is a register with its last word.
    pub is_held: bool,
    /// The most ports that share a block's port with it, itself included.
    pub request_ways: u32,
}

/// For each port that reaches a block, by the places of its array and of itself.
pub fn fan_ins(plan: &BankPlan) -> BTreeMap<(usize, usize), FanIn> {
    let mut ports: BTreeMap<_, FanIn> = BTreeMap::new();
    // By how much the number of sources changes at each bit of a word.
    let mut steps: BTreeMap<_, BTreeMap<u32, i32>> = BTreeMap::new();
    for block in &plan.blocks {
        let taps = || block.tiles.iter().flat_map(|tile| tile.taps.iter().map(move |t| (tile, t)));
        let mut users = [BTreeSet::new(), BTreeSet::new()];
        for (tile, tap) in taps() {
            users[tap.block_port].insert((tile.array, tap.port));
        }
        let sources = 1 + i32::from(plan.forwards_writes(block));
        for (tile, tap) in taps() {
            let port = ports.entry((tile.array, tap.port)).or_default();
            port.kinds.insert(block.shape.kind);
            port.request_ways = port.request_ways.max(users[tap.block_port].len() as u32);
            for piece in tile.pieces.iter().filter(|_| !tap.writes) {
                let steps = steps.entry((tile.array, tap.port)).or_default();
                *steps.entry(piece.bits.start).or_default() += sources;
                *steps.entry(piece.bits.end).or_default() -= sources;
            }
        }
    }
    let held = disturbed_ports(plan);
    for (place @ (array, port), steps) in steps {
        let counts = steps.values().scan(0, |count, step| {
            *count += step;
            Some(i32::unsigned_abs(*count))
        });
        let lanes = plan.problem.arrays[array].ports[port].lanes;
        let port = ports.entry(place).or_default();
        port.is_held = held.contains(&place);
        port.read_ways = counts.max().unwrap_or(0).div_ceil(lanes) + u32::from(port.is_held);
    }
    ports
}

//! A lower bound on the block RAM of any plan, ours or not.
//!
//! It assumes only that a block has one shape and the kernel's clock, that each access takes a port
//! of its own, and that words are stored as plain bits and written without reading them first.
//!
//! Arrays that are live together add up their storage. Arrays with no edge also add up their block
//! ports; one that is read while it is written takes both ports of its blocks, and so adds whole
//! blocks. Any set of arrays that are live together gives a bound, and the heaviest counts. For a
//! small problem, a search then refutes totals that no one set rules out.

mod block;
mod demand;
mod refute;

use petgraph::unionfind::UnionFind;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use block::Limits;
use demand::{Demand, demand};
use olympus_ir::memory::{MemoryProblem, Technology};

use crate::relations::Relations;

#[derive(Debug)]
pub struct Bound<'a> {
    limits: Limits,
    relations: &'a Relations,
    demands: Vec<Demand>,
}

impl<'a> Bound<'a> {
    /// There is none for a technology without block RAM.
    pub fn new(
        problem: &MemoryProblem,
        relations: &'a Relations,
        technology: &Technology,
    ) -> Option<Self> {
        let limits = Limits::of(technology)?;
        let demands = problem.arrays.iter().map(|array| demand(array, &limits)).collect();
        Some(Self { limits, relations, demands })
    }

    /// The most BRAM18 that arrays which are live together need.
    pub fn of_live_sets(&self) -> u64 {
        let alone = self.demands.iter().map(|demand| demand.alone);
        let sets = self.relations.live_sets(|array| self.demands[array].alone);
        sets.into_iter().map(|set| self.together(set)).chain(alone).max().unwrap_or(0)
    }

    /// The least total from `known` to `found` that a search of limited work does not refute.
    pub fn sharpened(&self, known: u64, found: u64) -> u64 {
        refute::least_possible(&self.limits, self.relations, &self.demands, known..found)
    }

    fn together(&self, mut set: Vec<usize>) -> u64 {
        let parts = self.limits.parts();
        set.sort_by_key(|&array| Reverse(self.demands[array].alone));
        let (mut by_storage, mut by_ports) = (0, 0);
        for group in self.linked_groups(set) {
            let apart = self.unrelated(&group);
            let sum = |arrays: &[usize], figure: &dyn Fn(&Demand) -> u64| -> u64 {
                arrays.iter().map(|&array| figure(&self.demands[array])).sum()
            };
            // Blocks that the group keeps to itself, since one of its arrays takes both ports.
            let own_storage = sum(&group, &|d| d.own_copies * self.limits.storage(d.words));
            let own = own_storage.next_multiple_of(parts);
            let in_whole_blocks = |d: &Demand| match d.own_copies {
                0 => d.storage,
                _ => d.own_blocks * parts,
            };
            by_storage += own.max(sum(&group, &|d| d.storage)).max(sum(&apart, &in_whole_blocks));
            by_ports += own.max(sum(&apart, &|d| d.ports * parts / 2));
        }
        by_storage.max(by_ports).div_ceil(parts)
    }

    /// Splits `set` into groups with no edge from one to another, each with its largest first.
    fn linked_groups(&self, set: Vec<usize>) -> Vec<Vec<usize>> {
        let mut linked = UnionFind::new(set.len());
        for (a, b) in (0..set.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if self.relations.between(set[a], set[b]).is_some() {
                linked.union(a, b);
            }
        }
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (label, array) in linked.into_labeling().into_iter().zip(set) {
            groups.entry(label).or_default().push(array);
        }
        for group in groups.values_mut() {
            group.sort_by_key(|&array| Reverse(self.demands[array].alone));
        }
        groups.into_values().collect()
    }

    /// Some of `group`, the first among them, with no edge between any two.
    fn unrelated(&self, group: &[usize]) -> Vec<usize> {
        let mut chosen: Vec<usize> = Vec::new();
        for &array in group {
            if chosen.iter().all(|&other| self.relations.between(array, other).is_none()) {
                chosen.push(array);
            }
        }
        chosen
    }
}

//! Which arrays may share words or ports.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Compatibility {
    /// Type `a`: never live together, so they may use the same words.
    Words,
    /// Type `b`: never read together and never written together, so they may use the same ports.
    Ports,
}

/// Undirected edges between arrays, which are numbered by their place in a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Edge>", into = "Vec<Edge>")]
pub struct CompatibilityGraph {
    edges: BTreeMap<(usize, usize), Compatibility>,
}

impl CompatibilityGraph {
    /// Adds an edge, and returns the one that it replaces.
    pub fn insert(&mut self, a: usize, b: usize, kind: Compatibility) -> Option<Compatibility> {
        self.edges.insert((a.min(b), a.max(b)), kind)
    }

    pub fn between(&self, a: usize, b: usize) -> Option<Compatibility> {
        self.edges.get(&(a.min(b), a.max(b))).copied()
    }

    /// Every edge once, the lower number first, in order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, Compatibility)> + '_ {
        self.edges.iter().map(|(&(a, b), &kind)| (a, b, kind))
    }

    /// The graph among `members`, numbered by their place in that list.
    #[must_use]
    pub fn restricted_to(&self, members: &[usize]) -> Self {
        let place: BTreeMap<usize, usize> = members.iter().copied().zip(0..).collect();
        self.edges()
            .filter_map(|(a, b, kind)| Some((*place.get(&a)?, *place.get(&b)?, kind)))
            .collect()
    }
}

impl FromIterator<(usize, usize, Compatibility)> for CompatibilityGraph {
    fn from_iter<I: IntoIterator<Item = (usize, usize, Compatibility)>>(edges: I) -> Self {
        let edges = edges.into_iter().map(|(a, b, kind)| ((a.min(b), a.max(b)), kind));
        Self { edges: edges.collect() }
    }
}

type Edge = (usize, usize, Compatibility);

impl From<Vec<Edge>> for CompatibilityGraph {
    fn from(edges: Vec<Edge>) -> Self {
        edges.into_iter().collect()
    }
}

impl From<CompatibilityGraph> for Vec<Edge> {
    fn from(graph: CompatibilityGraph) -> Self {
        graph.edges().collect()
    }
}

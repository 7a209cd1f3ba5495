//! One core with all that is known of it, which is what every front end yields.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use super::{Core, Interface, Protection};
use crate::memory::CompatibilityGraph;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CoreSpec {
    pub interface: Interface,
    pub core: Core,
    /// Edges between the arrays that still hold once loading and storing are counted.
    pub compatibility: CompatibilityGraph,
    /// The names in each of the user's `stages`, if the edges came from those.
    pub stages: Vec<Vec<String>>,
    /// The hardware watches for signs that an edge is false.
    pub monitors: bool,
    /// The arrays that hold protected data, which share RAM only with their like.
    pub compartments: BTreeMap<String, Protection>,
    /// Its arguments lead to connections, and not to the host.
    pub in_graph: bool,
    /// What the front end that generated it says of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub design: Option<CoreDesign>,
    /// Other cores for the same kernel, which the planner may take in its place.
    #[serde(skip)]
    pub alternatives: Vec<CoreSpec>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CoreDesign {
    /// One line for the user.
    pub summary: String,
    pub multipliers: u64,
    /// In one job.
    pub multiplications: u64,
}

impl CoreSpec {
    /// The places of the arrays that have sharing monitors.
    pub fn monitored(&self) -> Vec<usize> {
        let edges = self.compatibility.edges().filter(|_| self.monitors);
        let ends: BTreeSet<usize> = edges.flat_map(|(a, b, _)| [a, b]).collect();
        ends.into_iter().filter(|&array| !self.arrays[array].ports.is_empty()).collect()
    }
}

impl Deref for CoreSpec {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        &self.interface
    }
}

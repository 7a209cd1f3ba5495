//! One core with all that is known of it, which is what every front end yields.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use super::{Core, Interface, Protection};
use crate::Cycles;
use crate::memory::CompatibilityGraph;

/// The output of a generated core that has a bit for each of its panics.
pub const PANICS: &str = "panics";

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sequential: Option<Arc<Sequential>>,
    /// What each bit of [`PANICS`] means, as in "divided by zero at mean.rs:7:9".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub panics: Vec<String>,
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

/// Of an operator that was scheduled from a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sequential {
    /// What it computes, as `olympus-dataflow` saves it.
    pub stage: String,
    /// From an element to its results.
    pub steps: Cycles,
}

impl CoreSpec {
    /// One whose arrays share nothing.
    pub fn new(interface: Interface, core: Core) -> Self {
        Self {
            interface,
            core,
            compatibility: CompatibilityGraph::default(),
            stages: Vec::new(),
            monitors: false,
            compartments: BTreeMap::new(),
            in_graph: false,
            design: None,
            sequential: None,
            panics: Vec::new(),
            alternatives: Vec::new(),
        }
    }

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

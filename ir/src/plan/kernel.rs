//! A kernel whose inside is decided, so that its size and its speed are known.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Deref;

use olympus_netlist::Direction;

use super::UnitDesign;
use crate::system::{Connection, Core, CoreSpec, FloatIp, Graph, Interface, Node, System};
use crate::{Bytes, Cycles, OutputFile, Resources};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SizedKernel {
    Core(Box<CoreSpec>),
    Pipeline(Box<Pipeline>),
}

/// A graph as it is built.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pipeline {
    /// With the replicas that were chosen.
    pub graph: Graph,
    /// For each node, the design of one replica.
    pub designs: Vec<UnitDesign>,
    /// The host hands it batches through a ring in their common memory.
    pub has_ring: bool,
    /// Of all replicas and FIFOs.
    pub cost: Resources,
    /// The cycles from job to job.
    pub pace: Cycles,
    /// The cycles that an element takes from end to end.
    pub fill: Cycles,
}

impl Pipeline {
    /// Each node beside its design.
    pub fn members(&self) -> impl Iterator<Item = (&Node, &UnitDesign)> {
        self.graph.nodes.iter().zip(&self.designs)
    }

    /// The number of each guard in a unit, and what it means if that fires.
    pub fn numbered_guards(&self) -> Vec<(u32, String)> {
        let each = self.graph.nodes.iter().flat_map(|Node { kernel, first_guard, .. }| {
            kernel.numbered_guards(*first_guard, &format!("the core of `{}`", kernel.name))
        });
        each.collect()
    }
}

impl SizedKernel {
    /// The core, or that of each node.
    pub fn cores(&self) -> Vec<&CoreSpec> {
        match self {
            Self::Core(core) => vec![core],
            Self::Pipeline(pipeline) => pipeline.graph.cores(),
        }
    }

    /// What is copied within a unit: the core's top module, or the pipeline.
    pub fn copied_name(&self) -> &str {
        match self {
            Self::Core(spec) => &spec.core.top,
            Self::Pipeline(pipeline) => &pipeline.graph.name,
        }
    }

    /// The cycles that one copy spends on a job at worst.
    pub fn job_cycles(&self) -> Cycles {
        match self {
            Self::Core(spec) => spec.core.latency,
            Self::Pipeline(pipeline) => pipeline.pace,
        }
    }

    /// The cycles from one job to the next on one copy, at best.
    pub fn interval(&self) -> Cycles {
        match self {
            Self::Core(spec) if spec.unused_interval().is_none() => {
                spec.core.short_interval().unwrap_or(spec.core.latency)
            }
            _ => self.job_cycles(),
        }
    }

    /// Whether a scheduler starts each job, on a buffer set.
    pub fn is_scheduled(&self) -> bool {
        matches!(self, Self::Core(spec) if !spec.core.runs_freely())
    }

    pub fn has_ring(&self) -> bool {
        matches!(self, Self::Pipeline(pipeline) if pipeline.has_ring)
    }

    /// What a unit keeps behind its status record.
    pub fn state_bytes(&self) -> Bytes {
        match self {
            Self::Core(_) => Bytes(0),
            Self::Pipeline(pipeline) => pipeline.graph.state_bytes(),
        }
    }

    /// The number of each guard in a unit, and what it means if that fires.
    pub fn numbered_guards(&self) -> Vec<(u32, String)> {
        match self {
            Self::Core(spec) => spec.numbered_guards(0, "the core"),
            Self::Pipeline(pipeline) => pipeline.numbered_guards(),
        }
    }

    /// The connections that lead to other nodes; see [`Graph::link_ends`].
    pub fn link_ends(&self) -> Vec<(usize, Direction, &Connection)> {
        match self {
            Self::Core(_) => Vec::new(),
            Self::Pipeline(pipeline) => pipeline.graph.link_ends().collect(),
        }
    }

    /// The files of one kind, such as the sources, of all its cores. None appears twice.
    pub fn files(&self, kind: fn(&Core) -> &[OutputFile]) -> Vec<&OutputFile> {
        let mut seen = BTreeSet::new();
        let all = self.cores().into_iter().flat_map(|spec| kind(&spec.core));
        all.filter(|file| seen.insert(&file.path)).collect()
    }

    /// That of all its cores. None appears twice.
    pub fn vendor_ip(&self) -> Vec<&FloatIp> {
        let mut seen = BTreeSet::new();
        let all = self.cores().into_iter().flat_map(|spec| &spec.core.vendor_ip);
        all.filter(|ip| seen.insert(&ip.module)).collect()
    }
}

impl Deref for SizedKernel {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        match self {
            Self::Core(core) => core,
            Self::Pipeline(pipeline) => &pipeline.graph,
        }
    }
}

impl System<SizedKernel> {
    /// That of all kernels. What several share appears for each.
    pub fn vendor_ip(&self) -> impl Iterator<Item = &FloatIp> {
        self.kernels.iter().flat_map(SizedKernel::vendor_ip)
    }
}

//! A system file after checking: every name resolved, every port accounted for.

mod array;
mod bus;
mod calls;
mod cluster;
mod core;
mod direct;
mod goal;
mod graph;
mod graph_interface;
mod guard;
mod interface;
mod layout;
mod length;
mod model;
mod overlap;
mod paging;
mod reads;
mod records;
pub mod secrecy;
mod shape;
mod spec;
mod state;
mod stream;
mod vendor_ip;

use serde::{Deserialize, Serialize};
use std::ops::Deref;

pub use self::array::{
    Array, MemoryPort, Role, Scalar, ScalarScope, Value, ValuePins, ValuePort, WritePins,
};
pub use self::bus::{Bus, BusProtocol, DECODED_BITS, Mapping, Register, Signals, Slave, Space};
pub use self::calls::Calls;
pub use self::cluster::{ClusterRequest, Protection, Security};
pub use self::core::{Control, Core, Pin, Reset, Synthesis};
pub use self::direct::{DIRECT_LENGTH_BITS, GRAIN, direct_stride};
pub use self::goal::{ClockRule, Clocks, Goal, Pinned, PlannerPins, Rate};
pub use self::graph::{
    BATCH_HEADER, BATCH_READY, Connection, Dispatch, END_OF_STREAM, End, Gather, Graph, Node,
    Operator, RING, SLOT_ALIGNMENT, slot_bytes,
};
pub use self::guard::{Breach, Guard};
pub use self::interface::{HostBuffer, Interface, Repeat};
pub use self::layout::{Dimension, Layout, Split};
pub use self::length::{Length, Operation, Term};
pub use self::model::{Expected, Model, ModelInputs};
pub use self::reads::{ReadDuringWrite, ReadHold, ReadRules, ReadStages};
pub use self::records::{BLOCK_BYTES, BufferKey, KEY_BYTES, RECORD_BYTES, sealed_bytes};
pub use self::shape::{Chain, Shapes};
pub use self::spec::{CoreDesign, CoreSpec, PANICS, Sequential};
pub use self::state::STATE_PAGE_BYTES;
pub use self::stream::{COUNT, Mark, Stream, StreamPins};
pub use self::vendor_ip::FloatIp;
use crate::board::Board;
use crate::{Resources, Span};

/// A system as one board sees it: that board's overrides are applied.
///
/// In a plan, its kernels are `plan::SizedKernel`s.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct System<K = Kernel> {
    /// Like the names of kernels, arrays and scalars, it passes `names::is_identifier`.
    pub name: String,
    pub span: Span,
    pub clock_mhz: Option<f64>,
    /// The share of each SLR that may be used.
    pub max_utilisation: Resources<f64>,
    pub goal: Goal,
    pub kernels: Vec<K>,
    pub cluster: Option<ClusterRequest>,
    pub vendor: Vendor,
}

impl<K> System<K> {
    /// The same settings, for other kernels.
    pub fn with_kernels<L>(&self, kernels: Vec<L>) -> System<L> {
        System {
            name: self.name.clone(),
            span: self.span.clone(),
            clock_mhz: self.clock_mhz,
            max_utilisation: self.max_utilisation,
            goal: self.goal.clone(),
            kernels,
            cluster: self.cluster.clone(),
            vendor: self.vendor.clone(),
        }
    }

    /// What may be used of each SLR.
    pub fn ceilings(&self, board: &Board) -> Vec<Resources> {
        // 0.7 is a little less than 7/10 in binary, which must not cost a whole block.
        let share = |amount: u64, share: f64| (amount as f64 * share + 1e-6) as u64;
        let ceiling = |slr: &Resources| {
            Resources::from_fn(|resource| share(slr[resource], self.max_utilisation[resource]))
        };
        board.slrs.iter().map(ceiling).collect()
    }

    /// What is left of the ceilings for units.
    pub fn budgets(&self, board: &Board) -> Vec<Resources> {
        let mut budgets = self.ceilings(board);
        budgets[0] = Resources::from_fn(|r| budgets[0][r].saturating_sub(board.fixed_cost[r]));
        budgets
    }
}

impl<K: Deref<Target = Interface>> System<K> {
    pub fn interfaces(&self) -> Vec<&Interface> {
        self.kernels.iter().map(Deref::deref).collect()
    }
}

/// Settings passed through to the vendor's flow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vendor {
    pub platform: Option<String>,
    pub constraints: Vec<crate::OutputFile>,
    pub link_config: Option<crate::OutputFile>,
}

#[derive(Clone, Debug)]
pub enum Kernel {
    Core(Box<CoreSpec>),
    Graph(Box<Graph>),
}

impl Kernel {
    /// The core, or that of each node.
    pub fn cores(&self) -> Vec<&CoreSpec> {
        match self {
            Self::Core(core) => vec![core],
            Self::Graph(graph) => graph.cores(),
        }
    }
}

impl Deref for Kernel {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        match self {
            Self::Core(core) => core,
            Self::Graph(graph) => graph,
        }
    }
}

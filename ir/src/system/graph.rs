//! Cores that are connected on chip, as the `pipelines:` of a system file describe them.
//!
//! Where the number of elements is known in advance, a connection carries nothing else. Otherwise
//! the graph is *marked*: each job is a batch, and on every connection a mark follows the batch's
//! last element. A mark says whether the stream ends with it.

use serde::{Deserialize, Serialize};
use std::ops::Deref;

use super::{CoreSpec, HostBuffer, Interface, Role};
use crate::{Element, Span};

/// The host buffer that has the length of each batch of a marked graph.
pub const BATCH_HEADER: &str = "count";
/// Set in a header, it ends the stream after that batch.
pub const END_OF_STREAM: u32 = 1 << 31;

/// In a ring, it says that the batch is ready: set on the first lap, clear on the second, and so on.
pub const BATCH_READY: u32 = 1 << 30;
/// Set in `olympus_jobs`, it runs a ring whose slots are in the low eight bits.
pub const RING: u32 = 1 << 31;
/// A multiple of every bus word.
pub const SLOT_ALIGNMENT: u32 = 128;

/// The bytes from one slot of a ring to the next.
pub fn slot_bytes(buffer: &HostBuffer) -> u64 {
    buffer.job_bytes().next_multiple_of(SLOT_ALIGNMENT.into())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    /// Streams and scalars alone, which follow from the rest.
    pub interface: Interface,
    /// Each comes after those that feed it.
    pub nodes: Vec<Node>,
    pub connections: Vec<Connection>,
    pub marked: bool,
    /// The steps in a job. A step is the fewest calls after which no connection has elements left.
    pub batch: u64,
    /// In a stage on one of several cards, the host buffers that are links to other stages.
    pub relayed: Vec<String>,
    /// A plan may give it `lanes`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_widen: bool,
}

impl Deref for Graph {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        &self.interface
    }
}

/// A free-running core that handles marks itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Source,
    /// The only one that gives exactly `height` elements for each that it takes.
    Map,
    Filter,
    Sink,
}

/// Which replicas get a call's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dispatch {
    RoundRobin,
    /// The one whose number is these bits of the element, modulo the replicas.
    Key {
        low: u32,
        bits: u32,
    },
    Broadcast,
}

/// From which replica the next result is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gather {
    /// From each in turn, passing over those that have finished the batch.
    Blocking,
    /// From any that has one.
    NonBlocking,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub kernel: CoreSpec,
    pub operator: Option<Operator>,
    pub replicas: u32,
    /// A plan may have more `replicas`, since that changes nothing that was promised.
    pub replicable: bool,
    pub dispatch: Dispatch,
    pub gather: Gather,
    /// The most elements that a replica adds to each output when the stream ends.
    pub at_end: u64,
    /// The most calls in a job, before any broadcast.
    pub calls: u64,
    /// For each of the kernel's constants and scalars of the run, its name in the graph.
    pub settings: Vec<(String, String)>,
    /// The number of its first guard, which is the same in every part of a cluster.
    pub first_guard: u32,
    /// What feeds it gives all its inputs whole calls, however many.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_step: bool,
    /// Its one input comes in numbers that depend on the data, and is held until it makes a call.
    /// When the stream ends, zeros complete the last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regroups: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum End {
    /// A host buffer of the graph.
    Host(String),
    /// One of `Node::inputs` or `Node::outputs`.
    Port { node: usize, name: String },
    /// In a networked node's part of a graph, this one of `Plan::links`.
    Link(usize),
}

/// An output may have several, and each gets every element. Several into one input merge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub span: Span,
    pub from: End,
    pub to: End,
    pub element: Element,
    /// The most elements in a job.
    pub most: u64,
    /// Of its FIFO; a power of two.
    pub depth: u64,
    /// Where the user set the depth.
    pub depth_pin: Option<Span>,
    pub security: super::Security,
    /// The width at its end, if that is a multiple or a divisor of `element`'s.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub converted: Option<u32>,
}

impl Connection {
    /// With the usual FIFO, whose rates are still to be worked out.
    pub fn new(
        span: Span,
        from: End,
        to: End,
        element: Element,
        security: super::Security,
    ) -> Self {
        Self {
            span,
            from,
            to,
            element,
            most: 0,
            depth: 0,
            depth_pin: None,
            security,
            converted: None,
        }
    }

    /// So many elements that it is given become so many at its end.
    pub fn ratio(&self) -> (u64, u64) {
        let (given, taken) = (self.element.width, self.converted.unwrap_or(self.element.width));
        (taken.div_ceil(given).into(), given.div_ceil(taken).into())
    }
}

impl Node {
    /// One replica that takes every call.
    pub fn new(kernel: CoreSpec, operator: Option<Operator>, at_end: u64) -> Self {
        Self {
            kernel,
            operator,
            replicas: 1,
            replicable: false,
            dispatch: Dispatch::RoundRobin,
            gather: Gather::Blocking,
            at_end,
            calls: 0,
            settings: Vec::new(),
            first_guard: 0,
            is_in_step: false,
            regroups: false,
        }
    }

    /// Whether an element that gives `output` nothing gives it a transfer with TKEEP low.
    pub fn has_blanks(&self, output: &str) -> bool {
        let keep = self.kernel.stream_of(output).and_then(|own| own.pins.mark(super::Mark::Keep));
        self.kernel.sequential.is_some() && keep.is_some()
    }

    fn ports(&self, wanted: fn(Role) -> bool) -> Vec<HostBuffer> {
        let is_count = |name: &str| self.kernel.stream_of(name).is_some_and(|s| s.name != name);
        let mut buffers = self.kernel.host_buffers();
        buffers
            .retain(|port| port.role != Role::Const && wanted(port.role) && !is_count(&port.name));
        buffers
    }

    /// What a call takes.
    pub fn inputs(&self) -> Vec<HostBuffer> {
        self.ports(Role::is_loaded)
    }

    /// What a call gives.
    pub fn outputs(&self) -> Vec<HostBuffer> {
        self.ports(Role::is_stored)
    }

    /// Whether the number of elements on `output` depends on the data.
    pub fn varies(&self, output: &str) -> bool {
        self.operator.is_some_and(|operator| operator != Operator::Map || self.at_end > 0)
            || self.kernel.stream_of(output).is_some_and(|stream| stream.counted)
    }

    /// The elements of `output` that a blocking gather takes from a replica in one turn.
    pub fn turn(&self, output: &HostBuffer) -> u64 {
        if self.varies(&output.name) { 1 } else { output.elements }
    }

    /// Whether `output` is what one replica would have given.
    pub fn keeps_order(&self, output: &str) -> bool {
        let in_turn = self.dispatch == Dispatch::RoundRobin && self.gather == Gather::Blocking;
        (self.replicas == 1 && !self.replicable) || (in_turn && !self.varies(output))
    }

    /// Whether calls go to its copies, in that many `units`, with no regard to any state.
    pub fn must_be_stateless(&self, units: u32) -> bool {
        let takes_turns = self.replicas > 1 && self.dispatch == Dispatch::RoundRobin;
        !self.kernel.stateful && (units > 1 || takes_turns)
    }

    /// How many replicas get each call.
    pub fn copies(&self) -> u64 {
        if self.dispatch == Dispatch::Broadcast { self.replicas.into() } else { 1 }
    }

    /// The most elements on `output` in a job.
    pub fn most(&self, output: &HostBuffer) -> u64 {
        let calls = self.calls.saturating_mul(self.copies());
        calls.saturating_mul(output.elements).saturating_add(self.at_end * u64::from(self.replicas))
    }
}

impl End {
    pub fn node(&self) -> Option<usize> {
        match self {
            Self::Host(_) | Self::Link(_) => None,
            Self::Port { node, .. } => Some(*node),
        }
    }
}

impl Graph {
    pub fn cores(&self) -> Vec<&CoreSpec> {
        self.nodes.iter().map(|node| &node.kernel).collect()
    }

    /// As in `a.y -> b.x`.
    pub fn connection_name(&self, connection: &Connection) -> String {
        format!("{} -> {}", self.name_of(&connection.from), self.name_of(&connection.to))
    }

    /// As the system file writes it.
    pub fn name_of(&self, end: &End) -> String {
        match end {
            End::Host(name) => name.clone(),
            End::Link(link) => format!("link{link}"),
            End::Port { node, name } => format!("{}.{name}", self.nodes[*node].kernel.name),
        }
    }

    /// The host buffer that has the lengths of the batches of `input`. Each link has its own, which
    /// counts elements, and is named like the lengths of the output that it comes from.
    pub fn header_of(&self, input: &str) -> String {
        match self.relayed.iter().any(|link| link == input) {
            true => format!("{input}_count"),
            false => BATCH_HEADER.to_owned(),
        }
    }

    /// The connections that end at `to`, each with its place.
    pub fn feeding<'g>(&'g self, to: &'g End) -> impl Iterator<Item = (usize, &'g Connection)> {
        self.connections.iter().enumerate().filter(move |(_, connection)| connection.to == *to)
    }

    pub fn is_merged(&self, to: &End) -> bool {
        self.feeding(to).count() > 1
    }

    /// The most elements that reach `to` in a job, at its own width.
    pub fn most_at(&self, to: &End) -> u64 {
        let each =
            self.feeding(to).map(|(_, own)| (own.most * own.ratio().1).div_ceil(own.ratio().0));
        each.sum()
    }
}

//! A system on several nodes: those of cloudFPGA, or cards in one host.
//!
//! Each node has a whole plan of its own. The plan around them is the host's view: one board, with the
//! SLRs and memory channels of all nodes, and one unit for a pipeline however many nodes it spans.

use super::Plan;
use crate::board::Board;
use crate::network::{BRIDGE_PORT, BYTES_PER_CYCLE, FRAMING_BYTES};
use crate::system::Protection;
use crate::{Element, ElementType};
use serde::{Deserialize, Serialize};

/// The ends of links that a node has registers for.
pub const MOST_LINK_ENDS: usize = 15;
/// In window 0, read-only: which node of its cluster a Role was built as.
pub const NODE_NUMBER: u32 = 0x808;

const FRAME_BYTES: u64 = 1024;
/// The size of a header, of a tag and of an acknowledgement.
const BEAT_BYTES: u64 = 16;
/// From one acknowledgement to the next, on a busy link.
const ANSWER_CYCLES: u64 = 512;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Scope {
    #[default]
    Board,
    Cluster(Cluster),
    /// One cloudFPGA node of a cluster, with all of the cluster's links.
    Node {
        number: usize,
        links: Vec<Link>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cluster {
    pub nodes: Vec<Plan>,
    pub links: Vec<Link>,
    /// For each unit of each kernel, what it is made of. On cards, each comes after those that feed it.
    pub segments: Vec<Vec<Vec<Segment>>>,
}

/// A unit in a node's own plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    pub node: usize,
    pub kernel: usize,
    pub unit: usize,
}

/// A connection between kernels on two nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    /// As in `a.y -> b.x`.
    pub name: String,
    /// The place of its pipeline among the system's kernels.
    pub kernel: usize,
    /// Of an element.
    pub width: u32,
    pub marked: bool,
    /// The most elements in a job.
    pub elements: u64,
    pub protection: Protection,
    pub medium: Medium,
    /// The sender, and the receiver.
    pub ends: [LinkEnd; 2],
}

/// What carries the links of a cluster.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Medium {
    Network,
    /// The driver copies from one card and to the next, which takes this many cycles for a byte.
    Host([f64; 2]),
}

impl Medium {
    pub fn of(board: &Board, clock_mhz: f64) -> Self {
        if board.shell.is_networked {
            return Self::Network;
        }
        let in_place = [board.memories[0].total_gb_per_s; 2];
        let speeds =
            board.host_link.map_or(in_place, |link| [link.download_gb_per_s, link.upload_gb_per_s]);
        Self::Host(speeds.map(|gb_per_s| clock_mhz / 1e3 / gb_per_s))
    }

    pub fn is_host(self) -> bool {
        matches!(self, Self::Host(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkEnd {
    pub node: usize,
    /// Among the node's endpoints, of which the bridge is 0.
    pub endpoint: u16,
}

impl LinkEnd {
    pub fn port(self) -> u16 {
        BRIDGE_PORT + self.endpoint
    }

    /// Where its registers start in window 0.
    pub fn registers(self) -> u32 {
        0x800 + 0x80 * u32::from(self.endpoint)
    }
}

impl Link {
    /// An element takes one piece of a frame, or as many of the largest as it needs.
    pub fn piece_bits(&self) -> u32 {
        self.width.next_power_of_two().clamp(8, 128)
    }

    /// The cycles for which a job occupies the sender's line, and the receiver's: with its answers, or
    /// with the host's copy.
    pub fn line_cycles(&self) -> [f64; 2] {
        if let Medium::Host(cycles_per_byte) = self.medium {
            let element = Element::new(self.width, ElementType::Uint);
            let bytes = self.elements * u64::from(element.bytes());
            return cycles_per_byte.map(|cycles| cycles * bytes as f64);
        }
        let payload = self.elements * u64::from(self.width.next_multiple_of(self.piece_bits()) / 8);
        let frames = match self.marked {
            true => (payload / FRAME_BYTES + 1) as f64,
            false => payload as f64 / FRAME_BYTES as f64,
        };
        let tag = if self.is_protected() { BEAT_BYTES } else { 0 };
        let forward = payload as f64 + frames * (FRAMING_BYTES + BEAT_BYTES + tag) as f64;
        let answers = forward / (BYTES_PER_CYCLE * ANSWER_CYCLES) as f64;
        let back = answers * (FRAMING_BYTES + BEAT_BYTES) as f64;
        [forward, back].map(|bytes| bytes / BYTES_PER_CYCLE as f64)
    }

    pub fn is_protected(&self) -> bool {
        self.protection != Protection::None
    }

    /// What the key of each end is bound to: the plan, the node and the endpoint.
    pub fn key_identities(&self, plan_id: u32) -> [u64; 2] {
        self.ends.map(|end| key_identity(plan_id, end.node, end.port()))
    }
}

/// What wrapped keys are bound to. `holder` is a link end's UDP port, or the number of a unit's window.
pub fn key_identity(plan_id: u32, node: usize, holder: u16) -> u64 {
    u64::from(plan_id) << 32 | (node as u64) << 16 | u64::from(holder)
}

impl Plan {
    pub fn cluster(&self) -> Option<&Cluster> {
        match &self.scope {
            Scope::Cluster(cluster) => Some(cluster),
            _ => None,
        }
    }

    /// The cluster, if it is one of cards in one host.
    pub fn cards(&self) -> Option<&Cluster> {
        self.cluster().filter(|_| !self.board.shell.is_networked)
    }

    /// The plan of each FPGA, with its folder below the output folder.
    pub fn fpgas(&self) -> Vec<(String, &Self)> {
        let Some(cluster) = self.cluster() else { return vec![(String::new(), self)] };
        cluster
            .nodes
            .iter()
            .zip(0..)
            .map(|(node, number)| (format!("node{number}"), node))
            .collect()
    }

    /// All links of the cluster that this plan is, or is a node of.
    pub fn links(&self) -> &[Link] {
        match &self.scope {
            Scope::Board => &[],
            Scope::Cluster(Cluster { links, .. }) | Scope::Node { links, .. } => links,
        }
    }

    pub fn node_number(&self) -> usize {
        if let Scope::Node { number, .. } = self.scope { number } else { 0 }
    }

    /// The ends on this node in the order of their endpoints: each link's number, and the side.
    pub fn link_ends(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = (0..self.links().len()).flat_map(|link| [(link, 0), (link, 1)]);
        all.filter(|&(link, side)| self.links()[link].ends[side].node == self.node_number())
    }

    /// Whether some link end or unit on this node has a key.
    pub fn has_keys(&self) -> bool {
        self.link_ends().any(|(link, _)| self.links()[link].is_protected())
            || self.system.kernels.iter().any(|kernel| kernel.has_keys())
    }

    /// What a unit of this plan is made of, each with its place in its node's top module.
    pub fn segments(&self, kernel: usize, unit: usize) -> Vec<(Segment, super::shell::Seat<'_>)> {
        let alone = [Segment { node: 0, kernel, unit }];
        let segments = self.cluster().map_or(&alone[..], |all| &all.segments[kernel][unit]);
        let seated = segments.iter().map(|segment| {
            let mut seats = self.fpgas()[segment.node].1.seats().into_iter();
            let seat =
                seats.find(|seat| (seat.kernel, seat.index) == (segment.kernel, segment.unit));
            (*segment, seat.expect("every unit has a seat"))
        });
        seated.collect()
    }
}

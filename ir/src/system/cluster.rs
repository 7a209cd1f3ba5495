//! What a system file says about several FPGAs, and about the data that passes between them.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

use olympus_netlist::Direction;

use super::{Connection, End, Graph};
use crate::Span;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClusterRequest {
    pub span: Span,
    pub nodes: usize,
    /// `nodes` is only the most, and the planner takes the fewest that will do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_shrink: bool,
    /// The nodes of the kernels that the user has placed, by name.
    pub places: BTreeMap<String, usize>,
    /// Every link to or from one of these nodes is confidential.
    pub enclave: BTreeSet<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Protection {
    #[default]
    None,
    /// Nobody on the way can change, repeat or reorder the data.
    Authenticated,
    /// Nor read it.
    Confidential,
}

/// The annotations of a connection.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Security {
    /// What it gets if it leaves the chip.
    pub protection: Protection,
    /// Where its data is declared confidential.
    pub label: Option<Span>,
    /// Its source is trusted to give away nothing of what it has taken.
    pub is_released: bool,
}

impl Protection {
    pub fn key(self) -> &'static str {
        ["none", "authenticated", "confidential"][self as usize]
    }
}

impl ClusterRequest {
    /// What `connection` gets as a link between these nodes.
    pub fn protection(&self, connection: &Connection, ends: [usize; 2]) -> Protection {
        match ends.iter().any(|node| self.enclave.contains(node)) {
            true => Protection::Confidential,
            false => connection.security.protection,
        }
    }
}

impl Graph {
    /// The connections that lead to other nodes: the link's number, and which way its data goes.
    pub fn link_ends(&self) -> impl Iterator<Item = (usize, Direction, &Connection)> {
        self.connections.iter().filter_map(|connection| match (&connection.from, &connection.to) {
            (End::Link(link), _) => Some((*link, Direction::Input, connection)),
            (_, End::Link(link)) => Some((*link, Direction::Output, connection)),
            _ => None,
        })
    }
}

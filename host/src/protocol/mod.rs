//! What the driver's simulator back end asks of a simulated card, over a Unix socket.
//!
//! The driver sends one request and waits for its reply. A run goes: allocate and write the
//! buffers, write the argument registers, enable the done interrupt, write start, [`Request::Wait`],
//! read the control register, toggle the interrupt status, read the status record and the outputs.
//! Several units are started before the first wait.

mod server;
mod wire;

pub use server::{Connection, Hangup, serve, serve_each};

/// The environment variable that holds the socket's path, and so selects the simulator.
pub const SOCKET_VARIABLE: &str = "OLYMPUS_SIMULATOR";

/// With several cards in one host, the kernels of card n are numbered from n times this.
pub const KERNELS_PER_CARD: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId {
    /// Its place in `Plan::kernels`.
    pub kernel: usize,
    /// Its place in `KernelPlan::units`.
    pub unit: usize,
}

impl UnitId {
    /// In a register access, the whole control port of a top module that holds all units.
    pub const TOP: Self = Self { kernel: u32::MAX as usize, unit: 0 };
}

/// The memory that one of a unit's masters reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port {
    pub unit: UnitId,
    /// Its place in `UnitDesign::masters`.
    pub master: usize,
}

/// Any request may also be answered with [`Reply::Failed`]. A driver built from another plan can
/// name units, masters and addresses that do not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// The first request. Answered with [`Reply::Units`].
    Open,
    /// Answered with [`Reply::Address`], with `bytes` (never 0) behind it. It is aligned only to the
    /// bus word, or to `STATUS_BYTES` for one of that size, with or without whole pages of state.
    Allocate { port: Port, bytes: u64 },
    /// Gives back an allocation. Answered with [`Reply::Done`].
    Free { port: Port, address: u64 },
    /// Copies into an allocation, from any place in it. Answered with [`Reply::Done`].
    Write { port: Port, address: u64, data: Vec<u8> },
    /// Copies out of an allocation, from any place in it. Answered with [`Reply::Data`].
    Read { port: Port, address: u64, bytes: u64 },
    /// Copies into an allocation from one on any channel. Answered with [`Reply::Done`].
    Copy { port: Port, address: u64, source: u64, bytes: u64 },
    /// Answered with [`Reply::Done`].
    WriteRegister { unit: UnitId, offset: u32, value: u32 },
    /// Answered with [`Reply::Word`].
    ReadRegister { unit: UnitId, offset: u32 },
    /// Lets the card run. Answered with [`Reply::Done`] once this unit's interrupt is high, which
    /// it may be already, or with [`Reply::Stalled`]. The driver sets no time limit of its own.
    Wait { unit: UnitId },
    /// On a network: sends a datagram to a node's bridge. Answered with [`Reply::Done`].
    Send { node: usize, data: Vec<u8> },
    /// Lets the nodes run until a datagram reaches the host or the clock reaches `until_us`.
    /// Answered with [`Reply::Datagram`].
    Receive { until_us: u64 },
    /// Answered with [`Reply::Microseconds`] of simulated time.
    Clock,
    /// Never sent: it stands for the end of the connection, and its reply is dropped.
    Close,
}

impl Request {
    /// The unit that it is about.
    pub fn unit_mut(&mut self) -> Option<&mut UnitId> {
        match self {
            Self::Allocate { port, .. }
            | Self::Free { port, .. }
            | Self::Write { port, .. }
            | Self::Copy { port, .. }
            | Self::Read { port, .. } => Some(&mut port.unit),
            Self::WriteRegister { unit, .. }
            | Self::ReadRegister { unit, .. }
            | Self::Wait { unit } => Some(unit),
            Self::Open | Self::Send { .. } | Self::Receive { .. } | Self::Clock | Self::Close => {
                None
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    /// The units that are simulated. The driver uses no other.
    Units(Vec<UnitId>),
    Address(u64),
    Word(u32),
    Data(Vec<u8>),
    /// Without data if none has come.
    Datagram {
        node: usize,
        data: Vec<u8>,
    },
    Microseconds(u64),
    /// The run will not end; the driver reports this text as a timeout.
    Stalled(String),
    /// The driver reports this text as a device error.
    Failed(String),
}

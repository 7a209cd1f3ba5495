//! What a caller asks of a system simulation, and what it gets back.

use std::path::Path;

use olympus_host::protocol::Hangup;
use olympus_host::runner;
use olympus_ir::plan::shell::Seat;
use olympus_ir::plan::{KernelPlan, Plan};
use olympus_ir::system::HostBuffer;
use olympus_ir::timeline::UnitResult;

/// A system whose output folder has been written.
#[derive(Clone, Copy, Debug)]
pub struct BuiltSystem<'a> {
    pub plan: &'a Plan,
    /// The output folder, with `rtl/` and `host/` in it.
    pub folder: &'a Path,
    /// Where compiled models and drivers are kept.
    pub cache: &'a Path,
}

/// How many of a kernel's units are simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Units {
    #[default]
    OneOfEachDesign,
    /// One of each design, and then more in the plan's order until there are this many.
    Count(usize),
    All,
}

impl Units {
    /// The chosen places in `KernelPlan::units`, ascending.
    pub fn of(self, kernel: &KernelPlan) -> Vec<usize> {
        let units = &kernel.units;
        let first_of_design =
            |&at: &usize| units[..at].iter().all(|other| other.design != units[at].design);
        let (mut chosen, others): (Vec<_>, Vec<_>) = (0..units.len()).partition(first_of_design);
        let more = match self {
            Self::OneOfEachDesign => 0,
            Self::Count(count) => count.saturating_sub(chosen.len()),
            Self::All => others.len(),
        };
        chosen.extend(others.into_iter().take(more));
        chosen.sort_unstable();
        chosen
    }

    /// The chosen units of all kernels.
    pub fn seats(self, plan: &Plan) -> Vec<Seat<'_>> {
        let mut seats = plan.seats();
        seats.retain(|seat| self.of(&plan.kernels[seat.kernel]).contains(&seat.index));
        seats
    }
}

/// How the card behaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub units: Units,
    /// The probability that a bus channel pauses in a cycle; at least 0 and below 1.
    pub stall: f64,
    /// Decides the pauses, the addresses of buffers and what memory holds at first.
    pub seed: u64,
    /// The most cycles that one run may take.
    pub max_cycles: Option<u64>,
    /// A waveform file for the first unit. Each other unit's has its instance name added.
    pub waves: Option<&'a Path>,
    /// For boards that are reached over a network.
    pub network: super::NetworkOptions<'a>,
    /// Ends a wait whose client has gone.
    pub hangup: Option<&'a Hangup>,
}

/// The jobs of one kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub jobs: u64,
    /// Host bytes for each of `Interface::host_buffers`; empty for one that is not loaded.
    pub inputs: Vec<Vec<u8>>,
    /// Host bytes (`Element::encode`) for each of `Interface::scalars_per(ScalarScope::Run)`.
    pub scalars: Vec<Vec<u8>>,
    /// The longest job of the bare core, or 0. A core may be slower than declared without stalling.
    pub measured_latency: u64,
}

impl Batch {
    /// One of the jobs, as a batch of its own. `buffers` are the kernel's.
    pub fn job(&self, buffers: &[HostBuffer], job: u64) -> Self {
        let own = |(buffer, bytes): (&HostBuffer, &Vec<u8>)| {
            let start = buffer.run_bytes(job) - buffer.run_bytes(0);
            bytes.get(start as usize..buffer.run_bytes(job + 1) as usize).unwrap_or(&[]).to_vec()
        };
        let inputs = buffers.iter().zip(&self.inputs).map(own).collect();
        Self { jobs: 1, inputs, scalars: self.scalars.clone(), ..*self }
    }
}

/// What became of one [`Batch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BatchResult {
    /// Host bytes for each of `Interface::host_buffers`; empty for one that is not stored.
    pub outputs: Vec<Vec<u8>>,
    /// One for each simulated unit.
    pub units: Vec<UnitResult>,
    pub links: Vec<LinkResult>,
}

/// The counters of a link between two nodes, and what the network model did to its frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkResult {
    pub name: String,
    pub frames: u64,
    pub timeouts: u64,
    pub repeated: u64,
    pub rejected: u64,
    pub altered: u64,
    pub replayed: u64,
}

/// Why a simulation gave no result. Each message is complete, and may have several lines.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It could not be run: a tool is missing, or something did not compile.
    #[error("{0}")]
    Setup(String),
    /// It ran, and the system broke a rule, stalled or reported an error.
    #[error("{0}")]
    Failed(String),
}

impl From<verilator_sys::Error> for Error {
    fn from(error: verilator_sys::Error) -> Self {
        Self::Setup(error.to_string())
    }
}

impl From<runner::Error> for Error {
    fn from(error: runner::Error) -> Self {
        match error {
            runner::Error::Setup(message) => Self::Setup(message),
            runner::Error::Failed(message) => Self::Failed(message),
        }
    }
}

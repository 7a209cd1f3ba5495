//! The register map and the status record, which every unit shares.
//!
//! Offsets below 0x10 are Vitis's `ap_ctrl_hs` block. Arguments start at 0x40, past the words that
//! other shells reserve, so one map serves them all. Every undefined offset reads as zero.

use crate::system::HostBuffer;
use crate::system::{BufferKey, Interface, KEY_BYTES, ScalarScope};

pub const ADDRESS_BITS: u32 = 12;

/// Bit 0 start, 1 done (cleared by a read), 2 idle, 3 ready, 7 restart automatically.
pub const CONTROL: u32 = 0x00;
pub const GLOBAL_INTERRUPT_ENABLE: u32 = 0x04;
/// Bit 0 done, bit 1 ready.
pub const INTERRUPT_ENABLE: u32 = 0x08;
/// Writing a 1 toggles that bit.
pub const INTERRUPT_STATUS: u32 = 0x0c;
pub const FIRST_ARGUMENT: u32 = 0x40;
/// The status record, live and read-only. Arguments end below it.
pub const STATUS_WINDOW: u32 = 0x800;
/// Read-only: one bit for each of a design's `waits`, 32 to a word.
pub const WAIT_WINDOW: u32 = 0x900;
/// Read-only, in a unit with protected buffers: the records that it has rejected since its reset.
pub const REJECTED_RECORDS: u32 = 0x980;
/// On cloudFPGA, whether the 16 bytes that the next run's keys must be bound to are there.
pub const HAS_CHALLENGE: u32 = 0x984;
pub const CHALLENGE: u32 = 0x988;

/// The room that the host gives the status record. Only the state of operators lies beyond it.
pub const STATUS_BYTES: u32 = 128;
pub const STATUS_MAGIC: u32 = u32::from_le_bytes(*b"OLYM");
pub const SUSPECT_BITS: u32 = 32;
/// The top of the word of errors, which after [`RunError::Guard`] has the number of that guard.
pub const GUARD_NUMBER_BITS: u32 = 24;

/// The 32-bit words of the record that a unit writes through its status pointer as a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusWord {
    Magic,
    PlanId,
    /// A set of [`RunError`] bits; zero after a good run.
    Errors,
    JobsFinished,
    /// Cycles from the start until the last output was written.
    CyclesLow,
    CyclesHigh,
    JobsStarted,
    /// Bit n mod [`SUSPECT_BITS`] for the nth of `CoreSpec::monitored`, if an edge of it may be false.
    Suspects,
}

/// The 64-bit counters of a run, which follow the words of the status record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    Busy,
    Starved,
    Blocked,
    Bytes,
}

impl Counter {
    pub const ALL: [Self; 4] = [Self::Busy, Self::Starved, Self::Blocked, Self::Bytes];

    pub fn byte_offset(self) -> u32 {
        32 + 8 * self as u32
    }

    pub fn name(self) -> &'static str {
        ["busy", "starved", "blocked", "bytes"][self as usize]
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Busy => "Cycles in which a core ran a job",
            Self::Starved => "Cycles in which a loader waited for the memory",
            Self::Blocked => "Cycles in which a storer waited for the memory",
            Self::Bytes => "Bytes read and written, in whole bus words",
        }
    }
}

impl StatusWord {
    pub fn byte_offset(self) -> u32 {
        4 * self as u32
    }
}

/// Why a run ended early, by bit number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunError {
    ReadResponse,
    WriteResponse,
    MisalignedPointer,
    RejectedRecord,
    MissingKeys,
    Guard,
}

impl RunError {
    const OF_BUSES: [Self; 3] = [Self::ReadResponse, Self::WriteResponse, Self::MisalignedPointer];
    /// Only a unit with protected buffers has these.
    pub const OF_VAULT: [Self; 2] = [Self::RejectedRecord, Self::MissingKeys];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::OF_BUSES.into_iter().chain(Self::OF_VAULT).chain([Self::Guard])
    }

    pub fn mask(self) -> u32 {
        1 << self as u32
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::ReadResponse => "the memory answered a read with an error",
            Self::WriteResponse => "the memory answered a write with an error",
            Self::MisalignedPointer => "a buffer does not start on a bus word",
            Self::RejectedRecord => "it rejected a record that is not what the host wrote",
            Self::MissingKeys => "its keys were not written, or not under its root key",
            Self::Guard => "a core left its arrays",
        }
    }
}

/// A register that the host sets before a run. Its place in the list is its XRT argument index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: String,
    pub offset: u32,
    /// A multiple of 4; the low word comes first.
    pub bytes: u32,
    pub kind: ArgumentKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    /// The address of the status record, aligned to [`STATUS_BYTES`], behind the first master.
    Status,
    /// The number of jobs in the run. With none, the unit only writes its status.
    Jobs,
    /// Holds the DMA below its planned figures: beats in a burst in bits 7:0, bursts in flight in
    /// 15:8, and words fetched ahead in 31:16. A field of zero leaves the planned one.
    Transfer,
    /// The address of this one of `Interface::host_buffers`, aligned to its master's data width.
    Buffer(usize),
    /// The value of this one of `Interface::scalars`.
    Scalar(usize),
    /// Of each job in this one of `Interface::host_buffers`: the bytes of a direct array, or the
    /// elements of a stream.
    Length(usize),
    /// The elements of all jobs together. It follows the `Length` of an input stream.
    RunLength(usize),
    /// Cannot be read, and is erased as a run ends. These come last.
    Key(BufferKey),
}

/// The arguments of every unit of `kernel`. The first three are the same in every plan, so that a
/// driver can safely ask an unknown bitstream which plan it was built from.
pub fn arguments(kernel: &Interface) -> Vec<Argument> {
    let fixed = [
        ("olympus_status".to_owned(), 8, ArgumentKind::Status),
        ("olympus_jobs".to_owned(), 4, ArgumentKind::Jobs),
        ("olympus_transfer".to_owned(), 4, ArgumentKind::Transfer),
    ];
    let all = kernel.host_buffers();
    let buffers = (all.iter().enumerate())
        .map(|(index, buffer)| (buffer.name.clone(), 8, ArgumentKind::Buffer(index)));
    let keys = kernel.keys().into_iter().map(|key| {
        let way = if key.is_for_loading { "load" } else { "store" };
        (format!("olympus_{}_{way}_key", all[key.buffer].name), KEY_BYTES, ArgumentKind::Key(key))
    });
    let scalars = (kernel.scalars.iter().enumerate())
        .filter(|(_, scalar)| scalar.per == ScalarScope::Run)
        .map(|(index, scalar)| {
            (scalar.name.clone(), scalar.element.bytes().max(4), ArgumentKind::Scalar(index))
        });
    let lengths =
        all.iter().enumerate().filter(|(_, buffer)| kernel.length_of(&buffer.name).is_some());
    let lengths = lengths.flat_map(|(index, HostBuffer { name, role, .. })| {
        let of_run = (format!("olympus_{name}_run_length"), 8, ArgumentKind::RunLength(index));
        let of_run = (role.is_loaded() && !kernel.is_direct(name)).then_some(of_run);
        [(format!("olympus_{name}_length"), 8, ArgumentKind::Length(index))]
            .into_iter()
            .chain(of_run)
    });
    let mut next = FIRST_ARGUMENT;
    let place = |(name, bytes, kind): (String, u32, ArgumentKind)| {
        let offset = next;
        next += bytes.next_multiple_of(8);
        Argument { name, offset, bytes, kind }
    };
    fixed.into_iter().chain(buffers).chain(scalars).chain(lengths).chain(keys).map(place).collect()
}

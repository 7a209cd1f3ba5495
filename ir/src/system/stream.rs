//! The arguments that a core reads or writes in order, through FIFO, AXI4-Stream or handshake ports.

use super::{BATCH_HEADER, CoreSpec, HostBuffer, Interface, Pin, Role};
use crate::element::Number;
use crate::{Element, ElementType, Span};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stream {
    pub name: String,
    pub span: Span,
    /// `In` or `Out`; or `Const` for one that is fed once in each run.
    pub role: Role,
    /// Elements in one job; the most, if it is `counted`.
    pub height: u64,
    pub element: Element,
    /// The least and the greatest value of random test data.
    pub range: Option<(Number, Number)>,
    /// A job may be shorter than `height`. A second host buffer has the length of each.
    pub counted: bool,
    /// An input's [`Mark::Last`] is high once in this many elements. It divides `height`.
    pub packet: u64,
    pub pins: StreamPins,
    #[serde(default)]
    pub length: Option<super::Length>,
}

/// An element moves in each cycle in which `valid` and `ready` are both high.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StreamPins {
    /// The parts of an element, from its lowest bits.
    pub data: Vec<Pin>,
    /// The bits that the first of those has in the core, above its part of the element.
    pub padding: u32,
    pub valid: String,
    pub ready: String,
    /// The core has no such pin as `ready`: it gives each element once, for one cycle.
    pub never_waits: bool,
    /// HLS tools put a register slice on such a port.
    pub is_axi: bool,
    /// Further inputs that take our side of the handshake: a struct has a FIFO for each field.
    pub echoes: Vec<String>,
    pub marks: Vec<(Pin, Mark)>,
    /// An output's TKEEP and TSTRB. Where one is partly low, the lanes of its low bits are zero.
    pub masks: Vec<Pin>,
    /// Inputs that tell how many elements the FIFO holds, and how many it can.
    pub levels: Vec<Pin>,
    pub capacities: Vec<Pin>,
}

/// A core that asks for a FIFO's level gets one of a job's size, within these bounds.
const CAPACITIES: (u64, u64) = (16, 1024);

/// A side channel that is not part of the element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// All ones with an element. A transfer with all zeros carries none.
    Keep,
    /// Ends a packet.
    Last,
    /// Bit 0 is high with a job's first element.
    First,
    /// On an operator, bit 0 is high with the mark that ends the stream.
    End,
    Constant(u64),
}

/// The type of the buffer that holds the lengths of a counted stream.
pub const COUNT: Element = Element::new(32, ElementType::Uint);

impl StreamPins {
    pub fn mark(&self, wanted: Mark) -> Option<&Pin> {
        self.marks.iter().find(|(_, mark)| *mark == wanted).map(|(pin, _)| pin)
    }

    /// The bits of data that each bit of `mask` stands for: a byte, unless it has too few for that.
    pub fn lane_bits(&self, mask: &Pin) -> u32 {
        (self.data[0].width + self.padding).div_ceil(mask.width).max(8)
    }
}

impl Stream {
    /// The elements in the FIFO that the core needs at this port, if it needs one.
    pub fn capacity(&self) -> Option<u64> {
        if self.pins.never_waits {
            // One more than a job lets the drain see that there were too many.
            return Some(self.most() + 1);
        }
        let bits =
            self.pins.levels.iter().chain(&self.pins.capacities).map(|pin| pin.width).min()?;
        Some(self.most().clamp(CAPACITIES.0, CAPACITIES.1).min((1 << bits.min(32)) - 1))
    }

    /// The most elements in any job.
    pub fn most(&self) -> u64 {
        self.length.as_ref().map_or(self.height, |length| length.most)
    }

    pub fn count_name(&self) -> Option<String> {
        self.counted.then(|| format!("{}_count", self.name))
    }

    /// Its elements, and then its lengths if it is counted.
    pub fn host_buffers(&self) -> impl Iterator<Item = HostBuffer> {
        let buffer =
            |name, element, elements| HostBuffer { name, role: self.role, element, elements };
        let counts = self.count_name().map(|name| buffer(name, COUNT, 1));
        [buffer(self.name.clone(), self.element, self.height)].into_iter().chain(counts)
    }
}

impl Interface {
    /// The elements of the host buffer `name` in each transfer of its stream.
    pub fn lanes_of(&self, name: &str) -> u32 {
        let is_data = |own: &Stream| own.name == name && own.role != Role::Const;
        self.lanes.filter(|_| name != BATCH_HEADER && self.streams.iter().any(is_data)).unwrap_or(1)
    }

    /// The stream whose elements or lengths the host buffer `name` holds.
    pub fn stream_of(&self, name: &str) -> Option<&Stream> {
        let owns =
            |stream: &&Stream| stream.name == name || stream.count_name().as_deref() == Some(name);
        self.streams.iter().find(owns)
    }
}

impl CoreSpec {
    /// Whether the core is fed zeros after a run's last job, and so is reset before the next run.
    ///
    /// An HLS pipeline without a start signal holds its last results until more input comes.
    pub fn is_flushed(&self) -> bool {
        self.core.runs_freely() && !self.stateful && !self.in_graph
    }

    /// Whether the core is reset after each call, to empty it of input that it took ahead of use.
    pub fn is_reset_between_jobs(&self) -> bool {
        self.may_hold_leftovers() && self.overlap.is_none()
    }

    /// Whether a call can leave input inside the core, which a reset would clear.
    ///
    /// No pin shows whether there is any. A FIFO port with one element a call has none to take ahead.
    pub fn may_hold_leftovers(&self) -> bool {
        let can_be_ahead =
            |stream: &Stream| stream.role == Role::In && (stream.most() > 1 || stream.pins.is_axi);
        let is_called = !self.core.runs_freely() && self.core.reset.is_some();
        is_called && !self.stateful && self.streams.iter().any(can_be_ahead)
    }
}

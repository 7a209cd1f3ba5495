//! The arguments of a core.

use serde::{Deserialize, Serialize};
use std::ops::Range;

use super::{DECODED_BITS, Layout, Mapping, Pin, ReadRules, Register, Space};
use crate::element::Number;
use crate::memory::Access;
use crate::{Element, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Loaded once a run.
    Const,
    /// Loaded for each job.
    In,
    /// Stored after each job.
    Out,
    /// Loaded and stored, in one host buffer.
    Inout,
    /// Never leaves the chip.
    Temp,
}

impl Role {
    pub fn is_loaded(self) -> bool {
        matches!(self, Self::Const | Self::In | Self::Inout)
    }

    pub fn is_stored(self) -> bool {
        matches!(self, Self::Out | Self::Inout)
    }
}

/// An array as the host sees it. A scalar output is one of height 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Array {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// Elements in one job.
    pub height: u64,
    pub element: Element,
    /// The least and the greatest value of random test data.
    pub range: Option<(Number, Number)>,
    /// The core is said to write every word of this output.
    pub full: bool,
    pub layout: Layout,
    /// Those of all parts that are memories.
    pub ports: Vec<MemoryPort>,
    /// The parts that are single values.
    pub values: Vec<Value>,
    /// An array on a bus has no partition or values, and no ports unless it is paged.
    pub mapping: Option<Mapping>,
    /// Only an array on a master can have one, which makes it direct.
    #[serde(default)]
    pub length: Option<super::Length>,
}

impl Array {
    /// Whether the array is cleared while a job's inputs are loaded. `full` spares that only where
    /// a guard can check it.
    pub fn is_zeroed(&self) -> bool {
        self.role == Role::Out && !(self.full && self.can_be_watched())
    }

    /// Of one job, in the host's memory.
    pub fn bytes(&self) -> u64 {
        self.height * u64::from(self.element.bytes())
    }

    /// The words of its bus that a mapped array fills.
    pub fn mapped_words(&self) -> u64 {
        let word_bits = self.mapping.as_ref().map_or(self.element.width, |own| own.word_bits);
        (self.height * u64::from(self.element.width)).div_ceil(word_bits.into())
    }

    /// The port that tells the core where the array lies, and that address.
    pub fn pointer(&self) -> Option<(&ValuePort, u64)> {
        match self.mapping.as_ref()? {
            Mapping { base, space: Space::Pointer { port, .. }, .. } => {
                Some((port.as_ref()?, *base))
            }
            _ => None,
        }
    }

    /// The lower halves of the addresses that are taken to mean the array of a pointer.
    pub fn window(&self) -> Option<Range<u64>> {
        let Mapping { base, space: Space::Pointer { window_bits, .. }, .. } =
            self.mapping.as_ref()?
        else {
            return None;
        };
        let start = (base % (1 << DECODED_BITS)) >> window_bits << window_bits;
        Some(start..start + (1 << window_bits))
    }

    /// The element of each single value that has the port which `side` picks, and that port.
    pub fn value_ports(
        &self,
        side: fn(&Value) -> &Option<ValuePort>,
    ) -> impl Iterator<Item = (u64, &ValuePort)> {
        let located = move |value| side(value).as_ref().zip(self.layout.element(value.part, 0));
        self.values.iter().filter_map(located).map(|(port, element)| (element, port))
    }

    /// What the generated hardware calls `part`.
    pub fn part_name(&self, part: usize) -> String {
        if self.layout.is_partitioned() {
            format!("{}_part{part}", self.name)
        } else {
            self.name.clone()
        }
    }
}

/// An `ap_memory` or `bram` port. It has write pins, read data or both, as wide as the element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemoryPort {
    /// Its part of `Array::layout`.
    pub part: usize,
    /// Wide enough for the part, and possibly wider.
    pub address: Pin,
    /// The low address bits that count bytes within a word.
    pub address_shift: u32,
    pub enable: String,
    pub write: Option<WritePins>,
    pub read_data: Option<String>,
    pub reads: ReadRules,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WritePins {
    /// One bit, or one for each byte.
    pub enable: Pin,
    pub data: String,
}

impl MemoryPort {
    pub fn access(&self) -> Access {
        match (&self.write, &self.read_data) {
            (None, _) => Access::Read,
            (Some(_), None) => Access::Write,
            (Some(_), Some(_)) => Access::ReadWrite,
        }
    }
}

/// A part of one element that the core takes as a scalar, gives as one, or both.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Value {
    /// Its part of `Array::layout`.
    pub part: usize,
    /// It follows what `output` writes, as a word of memory would.
    pub input: Option<ValuePort>,
    /// It is written whenever it is valid, or else when the core is done.
    pub output: Option<ValuePort>,
}

/// The way of one value into or out of the core.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValuePort {
    Pins(ValuePins),
    Register(Register),
}

impl ValuePort {
    pub fn pins(&self) -> Option<&ValuePins> {
        match self {
            Self::Pins(pins) => Some(pins),
            Self::Register(_) => None,
        }
    }

    pub fn register(&self) -> Option<&Register> {
        match self {
            Self::Pins(_) => None,
            Self::Register(register) => Some(register),
        }
    }

    pub fn width(&self) -> u32 {
        match self {
            Self::Pins(pins) => pins.data.width,
            Self::Register(register) => register.width,
        }
    }

    pub fn has_valid(&self) -> bool {
        match self {
            Self::Pins(pins) => pins.valid.is_some(),
            Self::Register(register) => register.valid.is_some(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValuePins {
    pub data: Pin,
    pub valid: Option<String>,
    pub acknowledge: Option<String>,
}

impl ValuePins {
    /// Whether either side can make the other wait, as with `ap_hs`.
    pub fn has_full_handshake(&self) -> bool {
        self.valid.is_some() && self.acknowledge.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScalarScope {
    /// One value for the whole run, in a register.
    #[default]
    Run,
    /// One value for each job, in a host buffer.
    Job,
}

/// An input that is held for the whole of a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scalar {
    pub name: String,
    pub span: Span,
    pub port: ValuePort,
    pub element: Element,
    pub default: Option<Number>,
    /// The least and the greatest legal value.
    pub range: Option<(Number, Number)>,
    pub per: ScalarScope,
}

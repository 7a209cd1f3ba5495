//! The operations, and what each computes.
//!
//! A value is an unsigned number of up to 128 bits, with zeros above its own. So a net is only as
//! wide as its greatest value, whatever type the program gave it. A result wraps at its net's width.

use serde::{Deserialize, Serialize};

/// A node's place in its flow. Operands come before their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Net(pub(crate) u32);

impl Net {
    pub(crate) fn place(self) -> usize {
        self.0 as usize
    }
}

/// `low` is the first bit that is taken of a wider whole. A signed operation states the bits in
/// which it reads its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Constant(u128),
    Input {
        port: usize,
        low: u32,
    },
    Scalar {
        setting: usize,
        low: u32,
    },
    /// Of a table that is held in registers.
    Word {
        setting: usize,
        index: u64,
        low: u32,
    },
    /// Of a table in RAM, at an address.
    Lookup {
        setting: usize,
        low: u32,
    },
    /// Of constants, at an address.
    Rom(usize),
    /// Whether the item belongs to this phase.
    Active(usize),
    /// The item's number within this phase.
    Index(usize),
    /// As the items before this one left it.
    Register(usize),
    /// The same, in a phase after the last that writes it.
    Settled(usize),
    /// The word at an address, as the items before this one left it.
    Load {
        memory: usize,
        phase: usize,
    },
    /// Takes whether it happens, and the value.
    Write(usize),
    /// Takes whether it happens, the address and the value. An item's stores happen in their `order`.
    Store {
        memory: usize,
        order: usize,
    },
    /// Takes whether it happens, and every net of its arguments.
    Call(usize),
    /// Takes its call.
    Result {
        port: usize,
        low: u32,
    },
    /// Its operand, which is known to be at most this.
    Bounded(u128),
    /// Shifts right by so many bits.
    Slice(u32),
    /// Shifts left by so many bits.
    Place(u32),
    SignExtend(u32),
    Not,
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Product,
    SignedProduct(u32, u32),
    Equal,
    Less,
    SignedLess(u32),
    ShiftLeft,
    ShiftRight,
    SignedShiftRight(u32),
    /// Takes a bit, the value if it is set, and the other.
    Select,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub op: Op,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operands: Vec<Net>,
    /// Its greatest value.
    pub most: u128,
    /// The bits that can be set.
    #[serde(skip)]
    pub ones: u128,
    #[serde(skip)]
    pub name: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) enum Name {
    Own(String),
    /// It follows the name of what it is a step towards.
    Step(String),
}

/// That many ones.
pub fn mask(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits.min(128)).unwrap_or(0)
}

/// The bits that hold `value`; at least one.
pub fn bits_of(value: u128) -> u32 {
    (128 - value.leading_zeros()).max(1)
}

pub(crate) fn signed(value: u128, bits: u32) -> i128 {
    (value << (128 - bits)) as i128 >> (128 - bits)
}

impl Node {
    pub fn width(&self) -> u32 {
        bits_of(self.most)
    }
}

impl Op {
    /// Its result before it wraps, if that follows from its operands alone.
    pub(crate) fn evaluate(self, [a, b, c]: [u128; 3]) -> Option<u128> {
        let places = || u32::try_from(b).unwrap_or(u32::MAX);
        Some(match self {
            Self::Constant(value) => value,
            Self::Bounded(_) => a,
            Self::Slice(low) => a.checked_shr(low).unwrap_or(0),
            Self::Place(low) => a.checked_shl(low).unwrap_or(0),
            Self::SignExtend(bits) => signed(a, bits) as u128,
            Self::Not => !a,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Product => a.wrapping_mul(b),
            Self::SignedProduct(left, right) => {
                signed(a, left).wrapping_mul(signed(b, right)) as u128
            }
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::SignedLess(bits) => (signed(a, bits) < signed(b, bits)).into(),
            Self::ShiftLeft => a.checked_shl(places()).unwrap_or(0),
            Self::ShiftRight => a.checked_shr(places()).unwrap_or(0),
            Self::SignedShiftRight(bits) => (signed(a, bits) >> places().min(127)) as u128,
            Self::Select => [c, b][(a & 1) as usize],
            _ => return None,
        })
    }

    /// Whether the low bits of its result depend only on as many low bits of the operand at `place`.
    pub(crate) fn wraps(self, place: usize) -> bool {
        match self {
            Self::Not | Self::And | Self::Or | Self::Xor | Self::Bounded(_) => true,
            Self::Add | Self::Subtract | Self::Product => true,
            Self::ShiftLeft => place == 0,
            Self::Select => place > 0,
            _ => false,
        }
    }

    /// The state that it reads or writes.
    pub(crate) fn state(self) -> Option<usize> {
        match self {
            Self::Register(state) | Self::Settled(state) | Self::Write(state) => Some(state),
            Self::Load { memory, .. } | Self::Store { memory, .. } => Some(memory),
            _ => None,
        }
    }

    pub(crate) fn is_write(self) -> bool {
        matches!(self, Self::Write(_) | Self::Store { .. })
    }
}

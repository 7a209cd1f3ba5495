//! Types, values and places.

use super::Cell;
use crate::syntax::{Program, Type};

const LONGEST_ALIAS_CHAIN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub enum Base<'p> {
    Whole {
        bits: u8,
        is_signed: bool,
    },
    Real {
        bits: u8,
    },
    /// Its parts are doubles, in two cells.
    Complex,
    /// A structure, or a type that is not known.
    Named(&'p str),
    /// `auto` and `void`
    Auto,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind<'p> {
    pub base: Base<'p>,
    pub rank: u8,
    pub is_container: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Place<'p> {
    pub cell: Cell,
    pub kind: Kind<'p>,
}

#[derive(Clone, Copy, Debug)]
pub struct Whole {
    pub value: i128,
    pub bits: u8,
    pub is_signed: bool,
    /// Whether it comes from a written number that small sizes may never reach.
    pub is_threshold: bool,
    /// Whether it has a `sizeof` as a factor.
    pub is_bytes: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Pointer<'p> {
    pub array: Cell,
    pub offset: i64,
    /// Whether it points at `array` itself, and not at an element.
    pub is_single: bool,
    pub kind: Kind<'p>,
}

// With packed tags, values are copied from odd addresses, which stalls the processor.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum Value<'p> {
    Whole(Whole),
    Real(f64),
    Complex(f64, f64),
    /// Also an array or a container.
    Pointer(Pointer<'p>),
    Structure(Place<'p>),
    Lambda(usize),
    /// Becomes a drawn value wherever it is stored.
    Any,
}

impl<'p> Base<'p> {
    pub const LONG: Self = Self::Whole { bits: 64, is_signed: true };
    pub const DOUBLE: Self = Self::Real { bits: 64 };

    pub fn of(name: &'p str) -> Self {
        let (bits, is_signed) = match name {
            "auto" | "void" => return Self::Auto,
            "complex" => return Self::Complex,
            "float" | "float32_t" => return Self::Real { bits: 32 },
            "double" | "long double" | "float64_t" => return Self::DOUBLE,
            "bool" | "_Bool" => (1, false),
            "char" | "int8_t" => (8, true),
            "uint8_t" => (8, false),
            "int16_t" => (16, true),
            "uint16_t" => (16, false),
            "int" | "int32_t" => (32, true),
            "unsigned" | "uint" | "uint32_t" => (32, false),
            "int64_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" => (64, true),
            "uint64_t" | "size_t" | "uintptr_t" => (64, false),
            _ => return Self::Named(name),
        };
        Self::Whole { bits, is_signed }
    }
}

impl<'p> Kind<'p> {
    pub const fn new(base: Base<'p>, rank: u8) -> Self {
        Self { base, rank, is_container: false, is_volatile: false }
    }

    pub fn of(mut written: &'p Type, program: &'p Program, file: usize) -> Self {
        let mut kind = Self::new(Base::Auto, 0);
        for _ in 0..LONGEST_ALIAS_CHAIN {
            kind.is_container |= kind.rank == 0 && written.is_container;
            kind.is_volatile |= written.is_volatile;
            kind.rank = kind.rank.saturating_add(written.rank);
            kind.base = Base::of(&written.element);
            let Base::Named(name) = kind.base else { break };
            match program.alias(name, file) {
                Some(alias) if !["struct", name].contains(&&*alias.element) => written = alias,
                _ => break,
            }
        }
        kind
    }

    /// Whether it is a whole number with fewer bits than an `int`, and no `bool`.
    pub fn is_narrow(&self) -> bool {
        self.rank == 0 && matches!(self.base, Base::Whole { bits: 2..32, .. })
    }

    pub fn element(self) -> Self {
        let rank = self.rank.saturating_sub(1);
        Self { rank, is_container: self.is_container && rank > 0, ..self }
    }
}

impl Whole {
    /// An `int`, or a `long` if it must be.
    pub fn new(value: i128) -> Self {
        let bits = if i32::try_from(value).is_ok() { 32 } else { 64 };
        Self { value, bits, is_signed: true, is_threshold: false, is_bytes: false }
    }

    /// As C converts it.
    pub fn cut(self, bits: u8, is_signed: bool) -> Self {
        let spare = 64 - u32::from(bits);
        let value = match (bits, is_signed) {
            (1, _) => i128::from(self.value != 0),
            (_, true) => ((self.value as i64) << spare >> spare).into(),
            (_, false) => ((self.value as u64) << spare >> spare).into(),
        };
        Self { value, bits, is_signed, ..self }
    }
}

impl<'p> Value<'p> {
    pub fn whole(value: impl Into<i128>) -> Self {
        Self::Whole(Whole::new(value.into()))
    }

    pub fn array(array: Cell, kind: Kind<'p>) -> Self {
        Self::Pointer(Pointer { array, offset: 0, is_single: false, kind })
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(whole.value as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }

    /// The type that `auto` takes from it.
    pub fn kind(self) -> Kind<'p> {
        match self {
            Self::Whole(Whole { bits, is_signed, .. }) => {
                Kind::new(Base::Whole { bits, is_signed }, 0)
            }
            Self::Real(_) => Kind::new(Base::DOUBLE, 0),
            Self::Complex(..) => Kind::new(Base::Complex, 0),
            Self::Pointer(Pointer { kind, .. }) | Self::Structure(Place { kind, .. }) => kind,
            Self::Lambda(_) | Self::Any => Kind::new(Base::Auto, 0),
        }
    }

    /// A number as one of `base`. Anything else stays as it is.
    #[inline(always)]
    pub fn converted(self, base: Base) -> Self {
        match (self, base) {
            (Self::Whole(whole), Base::Whole { bits, is_signed }) => {
                Self::Whole(whole.cut(bits, is_signed))
            }
            (Self::Real(real), Base::Whole { bits, is_signed }) => {
                let value = if bits == 1 { i128::from(real != 0.0) } else { real as i128 };
                Self::Whole(Whole { is_threshold: true, ..Whole::new(value) }.cut(bits, is_signed))
            }
            (Self::Whole(whole), Base::Real { .. }) => Self::Real(whole.value as f64),
            _ => self,
        }
    }
}

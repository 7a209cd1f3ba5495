//! Arrays and streams whose lengths follow from the scalars of a run.
//!
//! The `height` of such an array is its length for the scalars at hand: in a plan those that are
//! assumed for the estimates, and after [`Interface::sized_for`] those of one batch. No hardware
//! depends on it.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Interface, Layout, ScalarScope};
use crate::{Diagnostic, ElementType, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Length {
    /// As the user wrote it.
    pub text: String,
    /// In postfix order.
    pub terms: Vec<Term>,
    /// The most elements that the hardware can take.
    pub most: u64,
    /// The elements that the plan's estimates are for.
    pub planned: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Term {
    Number(i64),
    Scalar(String),
    Operation(Operation),
}

/// On signed numbers of 64 bits, as in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    DivideUp,
    Least,
    Greatest,
}

impl Operation {
    /// `None` after an overflow, or a division by zero.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            Self::Remainder => a.checked_rem(b),
            Self::DivideUp => Some(a.checked_div(b)? + i64::from(a % b > 0)),
            Self::Least => Some(a.min(b)),
            Self::Greatest => Some(a.max(b)),
        }
    }
}

impl fmt::Display for Operation {
    /// As the driver's `parts/lengths.cpp` reads it.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(["+", "-", "*", "/", "%", "^", "<", ">"][*self as usize])
    }
}

impl Length {
    pub fn fixed(elements: u64) -> Self {
        let terms = vec![Term::Number(elements as i64)];
        Self { text: elements.to_string(), terms, most: elements, planned: elements }
    }

    pub fn scalars(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(|term| match term {
            Term::Scalar(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The scalar that it is no more than, whose value can be told from the data.
    pub fn plain_scalar(&self) -> Option<&str> {
        self.scalars().next().filter(|_| self.terms.len() == 1)
    }

    /// `None` unless that is a number of elements.
    pub fn value(&self, scalar: impl Fn(&str) -> Option<i64>) -> Option<u64> {
        let mut stack = Vec::new();
        for term in &self.terms {
            let value = match term {
                Term::Number(number) => *number,
                Term::Scalar(name) => scalar(name)?,
                Term::Operation(operation) => {
                    let (b, a) = (stack.pop()?, stack.pop()?);
                    operation.apply(a, b)?
                }
            };
            stack.push(value);
        }
        stack.pop()?.try_into().ok()
    }
}

impl Interface {
    /// Each array and stream that has one, by its name and its place in the system file.
    pub fn lengths(&self) -> impl Iterator<Item = (&str, &Span, &Length)> {
        let arrays = self.arrays.iter().map(|own| (&own.name, &own.span, &own.length));
        let streams = self.streams.iter().map(|own| (&own.name, &own.span, &own.length));
        arrays
            .chain(streams)
            .filter_map(|(name, span, length)| Some((&name[..], span, length.as_ref()?)))
    }

    pub fn length_of(&self, buffer: &str) -> Option<&Length> {
        self.lengths().find(|(name, ..)| *name == buffer).map(|(.., length)| length)
    }

    pub fn has_lengths(&self) -> bool {
        self.lengths().next().is_some()
    }

    /// Those that some length depends on.
    pub fn length_scalars(&self) -> BTreeSet<&str> {
        self.lengths().flat_map(|(.., length)| length.scalars()).collect()
    }

    /// Values for those scalars that make a small test: their defaults, or less than is assumed.
    pub fn trial_scalars(&self) -> impl Iterator<Item = (&str, i64)> {
        const SHRINKING: i64 = 256;
        let with = move |shrinking: i64| {
            self.scalars.iter().filter_map(move |scalar| {
                let assumed = *self.assumed.get(&scalar.name)?;
                let least = scalar.range.as_ref().and_then(|(least, _)| least.whole()).unwrap_or(0);
                let small = (assumed / shrinking).max(assumed.min(16)).max(least);
                Some((scalar.name.as_str(), if scalar.default.is_some() { assumed } else { small }))
            })
        };
        let value = |name: &str| with(SHRINKING).find(|own| own.0 == name).map(|own| own.1);
        with(if self.sized_by(value).is_ok() { SHRINKING } else { 1 })
    }

    /// The value of the scalar `name` among `scalars`, the host's bytes for each of the run's.
    pub fn scalar_among(&self, scalars: &[Vec<u8>], name: &str) -> Option<i64> {
        let (scalar, bytes) =
            self.scalars_per(ScalarScope::Run).zip(scalars).find(|(own, _)| own.name == name)?;
        match scalar.element.kind {
            ElementType::Int => num_bigint::BigInt::from_signed_bytes_le(bytes).try_into().ok(),
            _ => num_bigint::BigUint::from_bytes_le(bytes).try_into().ok(),
        }
    }

    /// The one scalar that the lengths of each job depend on. Those of constants may have others.
    pub fn count_scalar(&self) -> Option<&str> {
        let of_jobs =
            self.host_buffers().into_iter().filter(|buffer| buffer.role != super::Role::Const);
        let mut names: BTreeSet<&str> = of_jobs
            .filter_map(|buffer| self.length_of(&buffer.name))
            .flat_map(Length::scalars)
            .collect();
        names.pop_first().filter(|_| names.is_empty())
    }

    /// `scalars` with another `value` for that one.
    pub fn with_count(&self, scalars: &[Vec<u8>], value: i64) -> Vec<Vec<u8>> {
        let each = self.scalars_per(ScalarScope::Run).zip(scalars);
        each.map(|(scalar, bytes)| match self.count_scalar() == Some(&scalar.name) {
            true => scalar.element.encode(&crate::element::Number::Integer(value.into())),
            false => bytes.clone(),
        })
        .collect()
    }

    /// The value of that scalar, if the kernel is element-wise.
    pub fn count_among(&self, scalars: &[Vec<u8>]) -> Option<i64> {
        self.scalar_among(scalars, self.count_scalar().filter(|_| self.is_elementwise)?)
    }

    /// The kernel with the heights that a batch with these `scalars` has.
    pub fn sized_for(&self, scalars: &[Vec<u8>]) -> Result<Self, Diagnostic> {
        self.sized_by(|name| self.scalar_among(scalars, name))
    }

    /// The same, with the value of each scalar by its name.
    pub fn sized_by(&self, scalar: impl Fn(&str) -> Option<i64>) -> Result<Self, Diagnostic> {
        let height = |name: &str, span: &Span, length: &Length, least: u64| {
            let value = length.value(&scalar);
            value.filter(|value| (least..=length.most).contains(value)).ok_or_else(|| {
                let value = value.map_or("no count of elements".into(), |value| value.to_string());
                let message = format!("the length of `{name}`, `{}`, is {value}", length.text);
                Diagnostic::error("bad-length", message)
                    .at(span, format!("it must be from {least} to {}", length.most))
            })
        };
        let mut sized = self.clone();
        for array in &mut sized.arrays {
            let Some(length) = &array.length else { continue };
            array.height = height(&array.name, &array.span, length, 0)?;
            array.layout = Layout::whole(&[array.height]);
        }
        for stream in &mut sized.streams {
            let Some(length) = &stream.length else { continue };
            stream.height = height(&stream.name, &stream.span, length, 1)?;
            stream.packet = stream.height;
        }
        Ok(sized)
    }
}

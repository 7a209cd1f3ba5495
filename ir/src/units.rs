//! Amounts with their units, so that bits cannot be passed for bytes, nor words for cycles.
//!
//! Amounts of one unit add, compare and scale. Anything else goes through `get`.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

use serde::{Deserialize, Serialize};

macro_rules! unit {
    ($(#[$about:meta])* $name:ident($number:ty)) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $number);

        impl $name {
            pub const fn get(self) -> $number {
                self.0
            }

            pub fn real(self) -> f64 {
                self.0 as f64
            }

            /// How many `pieces` it takes to hold this much.
            pub fn count_of(self, pieces: Self) -> $number {
                self.0.div_ceil(pieces.0)
            }
        }

        impl From<$name> for u64 {
            fn from(amount: $name) -> Self {
                amount.0.into()
            }
        }

        impl Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl Sub for $name {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Mul<$number> for $name {
            type Output = Self;

            fn mul(self, times: $number) -> Self {
                Self(self.0 * times)
            }
        }

        impl Div<$number> for $name {
            type Output = Self;

            fn div(self, parts: $number) -> Self {
                Self(self.0 / parts)
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
                amounts.fold(Self(0), Add::add)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }
    };
}

unit!(Bits(u32));
unit!(Bytes(u64));
unit!(
    /// Of a bus or of a memory, whose width is stated beside them.
    Words(u32)
);
unit!(
    /// Of the unit's clock.
    Cycles(u64)
);

impl Bits {
    /// Rounded up.
    pub fn bytes(self) -> Bytes {
        Bytes(self.0.div_ceil(8).into())
    }
}

impl Words {
    /// What they take when each is `width` wide.
    pub fn bytes(self, width: Bits) -> Bytes {
        width.bytes() * self.0.into()
    }
}

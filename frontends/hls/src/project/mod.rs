//! The files around a core's Verilog that tell what its ports cannot: depths, directions, C types
//! and partitions.

mod arguments;
mod banner;
mod partitions;
pub mod read_latency;
mod tbgen;

pub use self::arguments::{
    CArgument, RETURN, c_arguments, element_bits, element_type, listed_arguments,
};
pub use self::banner::Banner;
pub use self::partitions::{Split, SplitKind, splits_in_report, splits_in_text};
pub use self::tbgen::{Indices, RtlArgument, TestBench};
pub use crate::report::Component;

/// What the core does with an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Read,
    Written,
    Both,
}

impl Flow {
    /// Of an argument that has both parts.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        if self == other { self } else { Self::Both }
    }
}

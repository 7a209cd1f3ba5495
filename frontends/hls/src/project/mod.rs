//! The files around a core's Verilog that tell what its ports cannot: depths, directions, C types
//! and partitions.

mod arguments;
mod hls4ml;
mod package;
mod partitions;
pub mod read_latency;
mod tbgen;

pub use self::arguments::{CArgument, RETURN, c_arguments, kernel_arguments, listed_arguments};
pub use self::hls4ml::{Firmware, stated_size};
pub use self::package::Package;
pub use self::partitions::{Split, SplitKind, splits_in_report, splits_in_text};
pub use self::tbgen::{Indices, RtlArgument, TestBench};
pub use crate::report::{Banner, CType, Component};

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

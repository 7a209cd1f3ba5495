//! What the front ends share of the system file: its entries as they are written, and the
//! [`Context`] that turns their text into values, with each error at its line.

mod arguments;
mod context;
mod element;
pub mod formula;
mod input;
mod kernel;
pub mod limits;
pub mod marks;
pub mod names;
mod paths;
pub mod tree;
mod written;

pub use self::arguments::check_arguments;
pub use self::context::{Context, all, unsupported};
pub use self::input::{BUILT_IN, InputFile, read_lossy};
pub use self::kernel::{
    ArrayEntry, CORES, EdgeEntry, GraphFile, KernelEntry, KernelOverride, PartitionEntry, SLR,
    ScalarEntry, UNITS,
};
pub use self::paths::{expand, matching};
pub use self::tree::is_archive;
pub use self::written::{Entries, OneOrMore, Text, is, or_empty, replace, replace_each};

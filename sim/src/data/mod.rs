//! The data of a simulation: where it comes from, where it goes, and how it is compared.
//!
//! Everything here is bytes as the host holds them: elements of `Element::bytes`, jobs back to back.

mod batches;
mod compare;
mod file;
mod lengths;
mod location;
mod npy;
mod npz;
mod numbers;
mod options;
mod random;
mod shape;
mod stimulus;
#[cfg(test)]
mod tests;
mod text;
mod unusual;
mod value;

pub use batches::whole_stream;
pub use compare::{Match, Mismatch, compare};
pub use file::{check_writable, write_buffer, write_file, write_stream};
pub use location::Location;
pub use options::{Assignment, DataOptions};
pub use stimulus::{Expectation, Stimulus};
pub use unusual::{Unusual, unusual_jobs};
pub use value::{clean_spare_bits, reals};

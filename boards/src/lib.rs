//! Board and memory-technology descriptions for Olympus.

mod board;
mod delays;
mod technology;

pub use board::{BoardFile, Limits, Shells, board_file, board_names, canonical_name};
pub use delays::{Delays, RamDelays};
pub use technology::{delays, technology, technology_names};

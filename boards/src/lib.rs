//! Board and memory-technology descriptions for Olympus.

mod board;
mod technology;

pub use board::{BoardFile, Limits, Shells, board_file, board_names, canonical_name};
pub use technology::{technology, technology_names};

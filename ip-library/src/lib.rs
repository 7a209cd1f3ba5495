//! The hand-written RTL of Olympus.

mod blocks;
pub mod figures;
mod kernels;
mod savgol;

pub use blocks::{all_blocks, blocks_named_in, blocks_used_by, is_block};
pub use kernels::kernel_folders;
pub use savgol::savgol_weights;

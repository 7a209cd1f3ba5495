//! Checks a graph of cores, and works out its rates, its FIFOs and what the host sees of it.

mod compose;
pub mod describe;
mod fifos;
mod loops;
mod rates;

pub use self::compose::compose;
pub use self::fifos::{DEEPEST_IN_LUTS, USUAL_DEPTH, holding, is_block};

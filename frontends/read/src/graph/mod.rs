//! Checks a graph of cores, and works out its rates, its FIFOs and what the host sees of it.

mod compose;

mod fifos;
mod irregular;
mod loops;
mod rates;

pub use self::compose::compose;

//! Loops that fill arrays with random numbers.

mod fill;
mod generators;

pub use self::fill::fills;
pub use self::generators::generators;

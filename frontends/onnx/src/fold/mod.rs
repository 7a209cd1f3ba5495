//! How much of each layer is done in a cycle, and the buffers that follow from that.

mod design;
mod pace;

pub use self::design::{Design, Figures, Link, Stage};
pub use self::pace::{Fold, Pace, Scan};

//! What joins the units in a shell's top module.

use olympus_ir::{Bits, Resources};

pub mod action_control {
    use super::*;

    pub const COST: Resources = Resources::logic(70, 75);
}

pub mod control_windows {
    use super::*;

    /// With the directory.
    pub const COST: Resources = Resources::logic(120, 80);
}

pub mod merge {
    use super::*;

    /// Of both halves, without their masters.
    pub fn cost(bus: Bits) -> Resources {
        let bits = u64::from(bus);
        Resources::logic(120 + 17 * bits / 8, 230 + 17 * bits / 4)
    }

    pub fn cost_of_master(bus: Bits) -> Resources {
        Resources::logic(90 + 3 * u64::from(bus) / 8, 12)
    }
}

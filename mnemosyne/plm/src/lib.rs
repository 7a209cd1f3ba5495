//! Private local memories, in the terms of Mnemosyne and of ESP.
//!
//! [`read`] turns their files into a [`Design`], [`Subsystem::plan`] allocates it, and [`rtl`]
//! wraps the allocator's netlists in modules with those tools' names and ports.

mod design;
pub mod read;
pub mod rtl;
mod subsystem;

pub use design::{Accelerator, Design, Form, Logic, LogicPort, Pin, Signal};
pub use subsystem::{Subsystem, Unit};

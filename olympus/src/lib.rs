//! Builds and verifies FPGA accelerator systems from HLS cores.
//!
//! There are four steps: [`read()`] a system file for a board, [`plan()`] it, [`emit()`] its
//! folder, and [`simulate()`] that. The `olympus` command is built on this interface alone, and its
//! other subcommands are in [`tools`].
//!
//! ```
//! use olympus::{Destination, PlanOptions};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let system = olympus::read("../examples/scale/system.yaml", "pynq-z1")?;
//! let plan = olympus::plan(&system, &PlanOptions::default())?;
//! olympus::emit(&plan, &Destination::at(folder))?;
//! assert!(folder.join("rtl/scale_scale.v").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A step that refuses its input returns [`Diagnostics`], which print with the lines that they are
//! about. Nothing here writes to the terminal. Structures of options may gain fields, so fill them
//! in with `..Default::default()`.

#![warn(missing_docs)]

mod bare;
mod data;
mod folder;
mod plan;
mod report;
mod simulation;
mod system;
pub mod tools;

pub use olympus_ir::{Diagnostic, Diagnostics};
pub use olympus_sim::data::Assignment;
pub use olympus_sim::progress::{Progress, Stage};
pub use olympus_sim::system::Units;

pub use self::data::DataOptions;
pub use self::folder::{Destination, emit};
pub use self::plan::{KernelFigures, Plan, PlanOptions, plan};
pub use self::report::{Listener, Report};
pub use self::simulation::{NetworkOptions, SimOptions, read_and_measure, simulate};
pub use self::system::{System, read};

//! Measuring instruments for tests and for the suites of `scripts/bench`.
//!
//! As in `olympus-testkit`, a function that cannot do its job panics, with the tool's own words.
//!
//! ```no_run
//! use olympus_bench::Synthesis;
//! use olympus_ir::OutputFile;
//!
//! let text = "module all #(parameter N = 2) (input [N-1:0] a, output y); assign y = &a; endmodule";
//! let measured = Synthesis::new("all", [OutputFile::new("all.v", text)]).parameter("N", 6).run();
//! assert_eq!((measured.cells.logic_lut, measured.depth.lut_levels), (1, 1));
//! ```

pub mod clock;
pub mod memory;
pub mod peers;
pub mod programs;
mod reading;
mod routing;
pub mod scan;
mod synthesis;
mod table;
pub mod tensor;

pub use reading::read_for;
pub use routing::{Routed, route, route_often};
pub use synthesis::{Cells, Depth, Measurement, Synthesis};
pub use table::Table;

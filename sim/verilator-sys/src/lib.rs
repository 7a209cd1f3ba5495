//! Compiles Verilog with Verilator and drives the model from Rust.
//!
//! ```no_run
//! use verilator_sys::{Design, File, Model};
//!
//! let text = "module twice(input [7:0] a, output [8:0] y); assign y = 2 * a; endmodule";
//! let design = Design::new("twice", vec![File::new("twice.v", text)]);
//! let model = Model::compile(&design, "cache".as_ref())?;
//! let (a, y) = (model.port("a")?, model.port("y")?);
//! let mut instance = model.instance()?;
//! instance.set(a, 200);
//! instance.eval()?;
//! assert_eq!(instance.get(y), 400);
//! # Ok::<(), verilator_sys::Error>(())
//! ```

mod build;
mod cache;
mod constants;
mod design;
mod error;
mod hash;
mod model;
mod ports;
mod registers;
mod reserved;
mod seal;
mod tools;
mod waves;

pub use build::{COMPILER_FLAGS, VERILATOR_FLAGS};
pub use cache::Cache;
pub use design::{Design, File};
pub use error::Error;
pub use model::Model;
pub use model::instance::Instance;
pub use ports::Port;
pub use registers::Register;
pub use tools::check_tools;

pub use waves::Waves;

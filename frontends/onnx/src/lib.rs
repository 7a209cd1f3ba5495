//! `onnx:`, a kernel from a trained network.
//!
//! | Module | Gives |
//! |---|---|
//! | `file` | the messages of the file |
//! | `parse` | a `graph` of a few operations on real numbers, with its constants folded |
//! | `quantise` | that graph with the quantisers that it lacked; `sim` interprets this one |
//! | `lower` | `layers` that compute the same in integers |
//! | `frame` | those layers with room for other models, if the host loads the weights |
//! | `fold` | how much of each layer is done in a cycle, and the FIFOs between them |
//! | `rtl` | the Verilog |
//! | `folder` | the cheapest fold of each layer for a rate, from sketches of that Verilog |
//! | `kernel` | the keys, the goal, and the cores for one FPGA or several |

mod file;
mod fold;
mod folder;
mod frame;
mod graph;
mod grid;
mod kernel;
mod layers;
mod lower;
mod parse;
mod quantise;
mod refusal;
mod rtl;

use olympus_generated::FrontEnd;

pub use self::kernel::outline::{Outline, OutlinedPort, evaluate, outline};
pub use self::kernel::weights::weights_of;

pub const FRONT_END: FrontEnd = FrontEnd {
    key: "onnx",
    takes: &[
        "bits",
        "calibration",
        "input_type",
        "max_latency",
        "multipliers",
        "parameters",
        "weights",
    ],
    generate: kernel::generate,
    interpret: kernel::interpret,
};

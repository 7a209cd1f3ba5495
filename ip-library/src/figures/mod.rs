//! What each block costs and how long it takes, stated once for the planner's formulas and for its
//! rehearsal. The modules here have the names of the folders and files in `rtl/`.
//!
//! RAM blocks are exact. LUTs and flip-flops are estimates, fitted to Yosys's `synth_xilinx`.

pub mod adapter;
pub mod arithmetic;
pub mod clock;
pub mod dataflow;
pub mod direct;
pub mod dma;
pub mod guard;
pub mod memory;
pub mod network;
pub mod neural;
pub mod overlap;
pub mod pipeline;
pub mod shell;
pub mod stream;
pub mod tile;
pub mod unit;
pub mod vault;

//! Builds and verifies FPGA accelerator systems from HLS cores.

pub mod cli;

//! The options that say what goes into the cores.

use std::ffi::OsStr;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use clap::{Arg, Args, Command};
use olympus_sim::data::Assignment;

/// What goes into the cores.
#[derive(Clone, Debug, Args)]
pub struct DataOptions {
    /// Jobs for each kernel [default: as many as the files hold, or two for each buffer set]
    #[arg(long, value_name = "N")]
    pub jobs: Option<u64>,
    /// Decides the random data, the pauses and the addresses
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Read an input from a raw, NumPy or text file; the others are random
    #[arg(long, value_name = "KERNEL.ARRAY=FILE", value_parser = Discreet)]
    pub input: Vec<Assignment>,
    /// Give a scalar its value
    #[arg(long, value_name = "KERNEL.SCALAR=VALUE", value_parser = Discreet)]
    pub set: Vec<Assignment>,
}

impl Default for DataOptions {
    fn default() -> Self {
        Self { jobs: None, seed: 1, input: Vec::new(), set: Vec::new() }
    }
}

/// Reads an assignment. Clap's own message would repeat a bad one, which may hold a key.
#[derive(Clone)]
struct Discreet;

impl TypedValueParser for Discreet {
    type Value = Assignment;

    fn parse_ref(
        &self,
        command: &Command,
        option: Option<&Arg>,
        text: &OsStr,
    ) -> Result<Assignment, clap::Error> {
        text.to_str().ok_or("it is not UTF-8").and_then(str::parse).map_err(|reason| {
            let option = option.map(Arg::to_string).unwrap_or_default();
            command.clone().error(
                ErrorKind::ValueValidation,
                format!("invalid value for '{option}': {reason}"),
            )
        })
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.parse().ok().filter(|share| (0.0..f64::INFINITY).contains(share));
    tolerance.ok_or("give a number that is at least 0, such as 1e-12")
}

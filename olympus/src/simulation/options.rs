//! The options of `olympus sim`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{self, Path, PathBuf};

use clap::Args;
use olympus_ir::plan::Plan;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data::{self, Assignment};
use olympus_sim::system::{Options, Units};

use super::network::NetworkOptions;
use crate::data::{DataOptions, parse_tolerance};

/// How a system is simulated, and what is kept of that.
#[derive(Clone, Debug, Default, Args)]
pub struct SimOptions {
    /// What goes into the cores.
    #[command(flatten)]
    pub data: DataOptions,
    /// Compare an output with a raw, NumPy or text file
    #[arg(long, value_name = "KERNEL.ARRAY=FILE")]
    pub expect: Vec<Assignment>,
    /// For --expect: the error allowed in a real number, as a share of its job's largest value
    #[arg(long, value_name = "REL", value_parser = parse_tolerance, allow_negative_numbers = true)]
    #[arg(requires = "expect")]
    pub tolerance: Option<f64>,
    /// Write an output to a raw, NumPy or text file
    #[arg(long, value_name = "KERNEL.ARRAY=FILE")]
    pub output: Vec<Assignment>,
    /// The probability that a bus channel pauses in a cycle
    #[arg(long, value_name = "P", default_value = "0", value_parser = parse_stall, allow_negative_numbers = true)]
    pub stall: f64,
    /// How many of each kernel's units to simulate [default: one of each design]
    #[arg(long, value_name = "N|all", value_parser = parse_units)]
    pub units: Option<Units>,
    /// Fail a run that takes longer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub max_cycles: Option<u64>,
    /// Record a waveform: FST if the name ends in .fst, and otherwise VCD
    #[arg(long, value_name = "FILE")]
    pub waves: Option<PathBuf>,
    /// Run this many seeds, from --seed upwards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    #[arg(conflicts_with_all = ["output", "waves", "run"])]
    pub seeds: Option<u64>,
    /// For --seeds: how many run at once [default: one for each processor]
    #[arg(long, value_name = "N", requires = "seeds")]
    pub threads: Option<NonZero<usize>>,
    /// Write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// How the network behaves, on a board that has one.
    #[command(flatten)]
    pub network: NetworkOptions,
    /// Run your own host program, given after `--`, against the simulated card
    #[arg(
        long,
        requires = "command",
        conflicts_with_all = ["jobs", "input", "set", "expect", "tolerance", "output", "junit"],
    )]
    pub run: bool,
    /// The program writes to standard error what it would write to standard output.
    #[arg(skip)]
    pub keeps_stdout_clear: bool,
    /// For --run: the program and its arguments
    #[arg(last = true, requires = "run")]
    pub command: Vec<OsString>,
}

pub(super) fn parse_stall(text: &str) -> Result<f64, &'static str> {
    let stall = text.parse().ok().filter(|stall| (0.0..1.0).contains(stall));
    stall.ok_or("give a probability that is at least 0 and below 1")
}

fn parse_units(text: &str) -> Result<Units, &'static str> {
    match text.parse() {
        Ok(count @ 1..) => Ok(Units::Count(count)),
        _ if text == "all" => Ok(Units::All),
        _ => Err("give a count of at least 1, or `all`"),
    }
}

impl SimOptions {
    pub(super) fn data_options(&self) -> data::DataOptions {
        data::DataOptions {
            jobs: self.data.jobs,
            inputs: self.data.input.clone(),
            outputs: self.output.clone(),
            expects: self.expect.clone(),
            scalars: self.data.set.clone(),
        }
    }

    pub(super) fn card_options(&self) -> Options<'_> {
        Options {
            units: self.units.unwrap_or_default(),
            stall: self.stall,
            seed: self.data.seed,
            max_cycles: self.max_cycles,
            waves: self.waves.as_deref(),
            network: self.network.options(),
            hangup: None,
        }
    }

    /// Refuses a file that cannot be written, or whose writing would lose another of this command.
    pub(super) fn check_destinations(&self, plan: &Plan) -> Diagnostics {
        let file = |given: &'_ Assignment| data::Location::new(&given.value).path;
        let sources = self.data.input.iter().chain(&self.expect).map(file);
        let mut taken: BTreeSet<PathBuf> = sources
            .chain([PathBuf::from(&plan.system.span.source.name)])
            .map(|path| identity(&path))
            .collect();
        let mut diagnostics = Diagnostics::default();
        for path in self
            .output
            .iter()
            .map(file)
            .chain(self.waves.clone())
            .chain(self.junit.clone())
            .chain(self.network.capture.clone())
        {
            diagnostics.recover(data::check_writable(&path));
            if !taken.insert(identity(&path)) {
                let message = format!(
                    "`{}` would be overwritten: the command names it twice",
                    path.display()
                );
                diagnostics.push(
                    Diagnostic::error("repeated-file", message).help("write to another file"),
                );
            }
        }
        diagnostics
    }
}

/// One spelling for a file, which need not exist yet.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

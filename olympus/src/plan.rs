//! The second step: from a system to every decision about its hardware.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use olympus_ir::{Diagnostic, Diagnostics};
use serde_json::Value;
use std::path::Path;

use crate::system::System;

const CLOCKS_MHZ: std::ops::RangeInclusive<f64> = 1.0..=1000.0;
const BAD_CLOCK: &str = "give a frequency from 1 to 1000, in MHz";

/// What a caller may decide over the head of the system file.
#[derive(Clone, Copy, Debug, Args)]
pub struct PlanOptions {
    /// The kernel clock [default: the system file's, or else the board's]
    #[arg(long, value_name = "F", value_parser = parse_clock)]
    pub clock_mhz: Option<f64>,
    /// Whether arrays may share RAM blocks
    #[arg(
        long,
        default_value = "on",
        action = ArgAction::Set,
        value_parser = PossibleValuesParser::new(["on", "off"]).map(|word| word == "on"),
    )]
    pub sharing: bool,
}

impl Default for PlanOptions {
    fn default() -> Self {
        Self { clock_mhz: None, sharing: true }
    }
}

impl PlanOptions {
    pub(crate) fn checked(&self) -> Result<olympus_planner::Options, Diagnostic> {
        let Self { clock_mhz, sharing } = *self;
        if let Some(mhz) = clock_mhz.filter(|mhz| !CLOCKS_MHZ.contains(mhz)) {
            return Err(Diagnostic::error("bad-clock", format!("the clock cannot be {mhz} MHz"))
                .help(BAD_CLOCK));
        }
        Ok(olympus_planner::Options { clock_mhz, sharing })
    }
}

fn parse_clock(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|mhz| CLOCKS_MHZ.contains(mhz)).ok_or(BAD_CLOCK)
}

/// Every decision about a system, with copies of its cores. Later steps need nothing else.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) inner: olympus_ir::plan::Plan,
    warnings: Diagnostics,
}

/// What a plan gives one kernel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KernelFigures {
    /// As in the system file.
    pub name: String,
    /// Each has its own DMA and registers.
    pub units: usize,
    /// In all units together.
    pub cores: u32,
    /// An estimate, for all units together.
    pub jobs_per_second: f64,
    /// What keeps it from being faster, as `plan.json` names it.
    pub limited_by: &'static str,
}

/// The smallest plan found that meets the system's targets, or without any, the fastest.
///
/// ```
/// use olympus::PlanOptions;
///
/// let system = olympus::read("../examples/scale/system.yaml", "pynq-z1")?;
/// let plan = olympus::plan(&system, &PlanOptions { clock_mhz: Some(50.0), ..Default::default() })?;
/// assert_eq!(plan.json()["clock_mhz"], 50);
/// assert!(plan.kernels()[0].jobs_per_second > 100_000.0);
/// # Ok::<(), olympus::Diagnostics>(())
/// ```
pub fn plan(system: &System, options: &PlanOptions) -> Result<Plan, Diagnostics> {
    let options = options.checked()?;
    let inner = system.at_clock(options.clock_mhz)?;
    olympus_planner::plan(&inner, &system.board, options).map(Plan::new)
}

impl Plan {
    pub(crate) fn new(inner: olympus_ir::plan::Plan) -> Self {
        let of_reports = inner.system.kernels.iter().flat_map(|kernel| {
            let mhz = inner.clocks(kernel).unit_mhz;
            olympus_read::report_warnings(kernel.cores(), &inner.board, mhz).0
        });
        let mut warnings = Diagnostics(of_reports.collect());
        warnings.0.extend(olympus_platforms::warnings(&inner));
        warnings.0.extend(olympus_planner::clock_warning(&inner));
        Self { inner, warnings }
    }

    /// Writes the whole plan to one file, with its board and the sources of its cores.
    ///
    /// ```
    /// # let scratch = tempfile::tempdir()?;
    /// # let file = scratch.path().join("scale.plan");
    /// let system = olympus::read("../examples/scale/system.yaml", "pynq-z1")?;
    /// let plan = olympus::plan(&system, &Default::default())?;
    /// plan.save(&file)?;
    /// assert_eq!(olympus::Plan::load(&file)?.json(), plan.json());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        let path = path.as_ref();
        std::fs::write(path, self.inner.to_saved()).map_err(|error| {
            let message = format!("cannot write `{}`: {error}", path.display());
            Diagnostic::error("unwritable-file", message).into()
        })
    }

    /// Reads what [`Plan::save`] wrote, in this release or an earlier one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let source = olympus_ir::Source::read(path.as_ref())?;
        let mut inner = olympus_ir::plan::Plan::from_saved(&source)?;
        // The hardware and the driver will be this release's.
        olympus_planner::identify(&mut inner);
        Ok(Self::new(inner))
    }

    /// What would simulate well, and may still fail in the vendor's tools.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The kernels that stand alone, in the system file's order, and then the pipelines.
    pub fn kernels(&self) -> Vec<KernelFigures> {
        let each = self.inner.kernels().map(|(kernel, planned)| KernelFigures {
            name: kernel.name.clone(),
            units: planned.units.len(),
            cores: planned.cores(),
            jobs_per_second: planned.jobs_per_second,
            limited_by: planned.limited_by.key(),
        });
        each.collect()
    }

    /// The text that `olympus build` prints.
    pub fn summary(&self) -> String {
        olympus_emit::summary(&self.inner)
    }

    /// The contents of `plan.json`.
    pub fn json(&self) -> Value {
        olympus_emit::json::plan(&self.inner)
    }
}

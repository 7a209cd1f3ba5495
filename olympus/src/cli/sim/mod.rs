//! `olympus sim`: plan, check the data, build, verify, report.

mod args;
mod golden;
mod junit;
mod kept;
mod network;
mod program;
mod report;
mod sweep;

use olympus_ir::plan::{KernelPlan, Plan};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data::{self, Stimulus};
use olympus_sim::system::{BuiltSystem, Units};
use olympus_sim::{KernelVerdict, Verdict};

pub use self::args::{DataArgs, SimArgs, parse_tolerance};
use self::report::Report;
use super::build::{self, Built};
use super::{Outcome, claims, console, measure};

pub(super) fn run(arguments: &SimArgs) -> Result<Outcome, Diagnostics> {
    if let Some(program) = arguments.command.first() {
        return program::run(arguments, program);
    }
    if let Some(count) = arguments.seeds {
        return sweep::run(arguments, count);
    }
    let plan = measure::plan(arguments)?;
    let stimuli = gather_data(arguments, &plan)?;
    olympus_sim::check_tools()?;
    let built = build::write(&arguments.build, plan)?;
    kept::make_room(arguments, &built)?;
    let verdict = match built.out_of_date() {
        Some(error) => {
            Verdict { kernels: vec![Default::default(); stimuli.len()], failure: Some(error) }
        }
        None => with_system(arguments, &built, |system| {
            let tolerance = arguments.tolerance.unwrap_or(0.0);
            olympus_sim::verify(system, &arguments.card_options(), &stimuli, tolerance)
        })?,
    };
    record_claims(arguments, &built, findings(&verdict.kernels))?;
    let report = Report::new(&built.plan, &stimuli, &verdict, arguments);
    let mut outcome = report.outcome();
    // The verdict may have taken long, so it is shown even if a file then cannot be written.
    let written = write_files(arguments, &report).map_err(Diagnostics::from);
    match written.and_then(|()| kept::write(arguments, &built, &report)) {
        Ok(()) => Ok(outcome),
        Err(errors) => {
            console::status(&outcome.text);
            outcome.errors.0.extend(errors.0);
            Err(outcome.errors)
        }
    }
}

/// For each kernel's place, whether its copies may stand for one core.
fn findings(kernels: &[KernelVerdict]) -> Vec<(usize, Option<bool>)> {
    kernels.iter().map(|kernel| kernel.may_be_copied).enumerate().collect()
}

fn record_claims(
    arguments: &SimArgs,
    built: &Built,
    findings: Vec<(usize, Option<bool>)>,
) -> Result<(), Diagnostic> {
    if arguments.build.check { Ok(()) } else { claims::record(built, findings) }
}

fn gather_data(arguments: &SimArgs, plan: &Plan) -> Result<Vec<Stimulus>, Diagnostics> {
    let mut diagnostics = arguments.check_destinations();
    match diagnostics.recover(stimuli(arguments, plan)) {
        Some(stimuli) if !diagnostics.has_errors() => Ok(stimuli),
        _ => Err(diagnostics),
    }
}

fn stimuli(arguments: &SimArgs, plan: &Plan) -> Result<Vec<Stimulus>, Diagnostics> {
    let units = arguments.card_options().units;
    let jobs: Vec<u64> = plan.kernels.iter().map(|kernel| default_jobs(kernel, units)).collect();
    Stimulus::gather(
        &plan.system.interfaces(),
        &arguments.data_options(),
        arguments.data.seed,
        &jobs,
    )
}

/// Enough to use each buffer set twice, when the driver splits them by the units' speeds.
fn default_jobs(kernel: &KernelPlan, units: Units) -> u64 {
    let units: Vec<_> = units.of(kernel).into_iter().map(|place| &kernel.units[place]).collect();
    let needed = units.iter().map(|unit| {
        let all_over_this: f64 =
            units.iter().map(|other| other.jobs_per_second / unit.jobs_per_second).sum();
        (f64::from(2 * kernel.designs[unit.design].buffer_sets) * all_over_this).ceil() as u64
    });
    needed.max().unwrap_or(0)
}

/// Gives `simulate` the built system and its cache.
fn with_system<T>(
    arguments: &SimArgs,
    built: &Built,
    simulate: impl FnOnce(BuiltSystem) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    arguments.network.check(&built.plan)?;
    if let Some(file) = &arguments.waves {
        data::write_file(file, &[])?;
    }
    let cache = measure::Cache::of_sim(&arguments.build, &built.folder)?;
    console::status(&format!("Simulating {} in Verilator", built.folder.display()));
    simulate(BuiltSystem { plan: &built.plan, folder: &built.folder, cache: cache.folder() })
}

/// Outputs are written after a mismatch too, so that it can be studied.
fn write_files(arguments: &SimArgs, report: &Report) -> Result<(), Diagnostic> {
    for row in &report.kernels {
        let Some(result) = &row.verdict.result else { continue };
        let buffers = row.kernel.host_buffers();
        for (buffer, location) in &row.stimulus.output_files {
            data::write_buffer(location, &buffers[*buffer], &result.outputs[*buffer])?;
        }
    }
    arguments
        .junit
        .as_ref()
        .map_or(Ok(()), |file| data::write_file(file, &junit::document([junit::suite(report, "")])))
}

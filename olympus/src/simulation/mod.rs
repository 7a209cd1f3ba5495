//! The fourth step: check the data, build, verify, report.

mod golden;
mod junit;
mod kept;
mod latency;
mod network;
mod options;
mod prediction;
mod program;
mod report;
mod sweep;

use crate::report::watched;
use olympus_ir::plan::{KernelPlan, Plan};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data::{self, Stimulus};
use olympus_sim::system::{BuiltSystem, Options, Units};
use olympus_sim::{KernelVerdict, Verdict};

pub use self::latency::read_and_measure;
pub use self::network::NetworkOptions;
pub use self::options::SimOptions;
use self::report::Findings;
use crate::bare::Cache;
use crate::folder::{Built, Destination, claims};
use crate::report::{Listener, Report};

/// Emits `plan`, runs it in Verilator with its own driver, and compares that with its bare cores.
///
/// A wrong result is a report that has `failed`. An error says nothing about the hardware: the
/// options were refused, or Verilator, g++ or make is missing.
///
/// ```
/// use olympus::{Destination, SimOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
/// let system = olympus::read("../examples/scale/system.yaml", "u50")?;
/// let plan = olympus::plan(&system, &Default::default())?;
/// let options = SimOptions { stall: 0.2, ..Default::default() };
/// let report = olympus::simulate(&plan, &Destination::at(folder), &options, &())?;
/// assert!(!report.failed, "{}", report.messages);
/// assert_eq!(report.json["kernels"][0]["measured_latency"], 66);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn simulate(
    plan: &crate::plan::Plan,
    destination: &Destination,
    options: &SimOptions,
    listener: &dyn Listener,
) -> Result<Report, Diagnostics> {
    let request = Request { plan, destination, options, listener };
    match (options.command.first(), options.seeds) {
        (Some(program), _) => program::run(&request, program),
        (None, Some(count @ 1..)) => sweep::run(&request, count),
        (None, _) => once(&request),
    }
}

/// The arguments of [`simulate`].
struct Request<'a> {
    plan: &'a crate::plan::Plan,
    destination: &'a Destination,
    options: &'a SimOptions,
    listener: &'a dyn Listener,
}

fn once(request: &Request) -> Result<Report, Diagnostics> {
    let options = request.options;
    let stimuli = gather_data(options, &request.plan.inner)?;
    let built = request.build()?;
    kept::make_room(request, &built)?;

    let sized = sized(built.plan, &stimuli)?;
    let verdict = match built.out_of_date() {
        Some(error) => {
            Verdict { kernels: vec![Default::default(); stimuli.len()], failure: Some(error) }
        }
        None => request.with_system(&built, |system| {
            let tolerance = options.tolerance.unwrap_or(0.0);
            watched(request.listener, || {
                verify(
                    BuiltSystem { plan: &sized, ..system },
                    &options.card_options(),
                    &stimuli,
                    tolerance,
                )
            })
        })?,
    };
    request.record_claims(&built, claims_held(&verdict.kernels))?;
    let findings = Findings::new(&sized, &stimuli, &verdict, options);
    let mut report = findings.report();
    // The verdict may have taken long, so it is shown even if a file then cannot be written.
    let written = write_files(options, &findings).map_err(Diagnostics::from);
    match written.and_then(|()| kept::write(request, &built, &findings)) {
        Ok(()) => Ok(report),
        Err(errors) => {
            request.listener.status(&report.text);
            report.messages.0.extend(errors.0);
            Err(report.messages)
        }
    }
}

/// Compares the system with its bare cores, and each generated kernel with its interpreter.
fn verify(
    system: BuiltSystem,
    options: &Options,
    stimuli: &[Stimulus],
    tolerance: f64,
) -> Result<Verdict, Diagnostic> {
    let mut verdict = olympus_sim::verify(system, options, stimuli, tolerance)?;
    let kernels = system.plan.system.kernels.iter().zip(stimuli);
    for ((kernel, stimulus), verdict) in kernels.zip(&mut verdict.kernels) {
        verdict.compare_with_model(kernel, stimulus, olympus_read::interpret);
    }
    Ok(verdict)
}

impl<'a> Request<'a> {
    fn build(&self) -> Result<Built<'a>, Diagnostics> {
        olympus_sim::check_tools()?;
        Built::new(self.plan, self.destination)
    }

    /// Gives `simulate` the built system and its cache.
    fn with_system<T>(
        &self,
        built: &Built,
        simulate: impl FnOnce(BuiltSystem) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.options.network.check(built.plan)?;
        if let Some(file) = &self.options.waves {
            data::write_file(file, &[])?;
        }
        let cache = Cache::of_sim(self.destination, &built.folder)?;
        self.listener.status(&format!("Simulating {} in Verilator", built.folder.display()));
        simulate(BuiltSystem { plan: built.plan, folder: &built.folder, cache: cache.folder() })
    }

    fn record_claims(
        &self,
        built: &Built,
        held: Vec<(usize, Option<bool>)>,
    ) -> Result<(), Diagnostic> {
        if self.destination.check { Ok(()) } else { claims::record(built, held) }
    }
}

/// For each kernel's place, whether its copies may stand for one core.
fn claims_held(kernels: &[KernelVerdict]) -> Vec<(usize, Option<bool>)> {
    kernels.iter().map(|kernel| kernel.may_be_copied).enumerate().collect()
}

fn gather_data(arguments: &SimOptions, plan: &Plan) -> Result<Vec<Stimulus>, Diagnostics> {
    let mut diagnostics = arguments.check_destinations(plan);
    match diagnostics.recover(stimuli(arguments, plan)) {
        Some(stimuli) if !diagnostics.has_errors() => Ok(stimuli),
        _ => Err(diagnostics),
    }
}

/// `plan` with the lengths that each kernel's buffers have for its stimulus.
fn sized(plan: &Plan, stimuli: &[Stimulus]) -> Result<Plan, Diagnostic> {
    let mut each = stimuli.iter().enumerate();
    each.try_fold(plan.clone(), |plan, (place, stimulus)| {
        plan.sized_for(place, &stimulus.batch.scalars)
    })
}

fn stimuli(arguments: &SimOptions, plan: &Plan) -> Result<Vec<Stimulus>, Diagnostics> {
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

/// Outputs are written after a mismatch too, so that it can be studied.
fn write_files(arguments: &SimOptions, report: &Findings) -> Result<(), Diagnostic> {
    for row in &report.kernels {
        let Some(result) = &row.verdict.result else { continue };
        let buffers = row.kernel.host_buffers();
        for (buffer, location) in &row.stimulus.output_files {
            match data::whole_stream(row.kernel, *buffer, &result.outputs) {
                Some((stream, bytes)) => data::write_stream(location, &stream, &bytes)?,
                None => data::write_buffer(location, &buffers[*buffer], &result.outputs[*buffer])?,
            }
        }
    }
    arguments
        .junit
        .as_ref()
        .map_or(Ok(()), |file| data::write_file(file, &junit::document([junit::suite(report, "")])))
}

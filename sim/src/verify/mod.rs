//! The whole check of a built system.
//!
//! The bare cores run first, while the units and the driver compile. A system runs only if they
//! pass, since it can do no better on data that its cores fail on.

mod model;

use crate::bare::Run;
use crate::progress::{self, Stage};
use olympus_ir::system::{HostBuffer, Role};
use std::path::Path;
use std::slice::Chunks;
use std::{panic, thread};

use olympus_ir::diagnostic::Severity;
use olympus_ir::plan::SizedKernel;
use olympus_ir::{Diagnostic, Diagnostics};

pub use self::model::Accuracy;
use self::model::MODEL_MISMATCH;
use crate::bare::{BareCore, DOUBTFUL_STATE, Reference, uncompiled};
use crate::data::{Match, Mismatch, Stimulus, compare, whole_stream};
use crate::pipeline::{BarePipeline, PipelineRun};
use crate::system::{self, Batch, BatchResult, BuiltSystem, Options};

const MISMATCH: &str = "mismatch";
const UNEXPECTED: &str = "unexpected-output";
/// Fewer equal elements than this may be chance.
const TELLING_ELEMENTS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// In the plan's order.
    pub kernels: Vec<KernelVerdict>,
    /// Why the system did not run to its end.
    pub failure: Option<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
pub struct KernelVerdict {
    /// Of the bare core's longest job, if it finished them all.
    pub measured_latency: Option<u64>,
    /// The mean cycles between the bare core's calls, if they overlap.
    pub measured_interval: Option<u64>,
    /// `None` if the system was not run, or did not finish.
    pub result: Option<BatchResult>,
    /// Whether the core's copies and overlapping calls may stand for single calls of one core, if
    /// that was searched.
    pub may_be_copied: Option<bool>,
    /// How near a generated kernel came to the file that it was made from, if it agrees with it.
    pub accuracy: Option<Accuracy>,
    pub diagnostics: Diagnostics,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.kernels.iter().all(KernelVerdict::passed)
    }
}

impl KernelVerdict {
    pub fn passed(&self) -> bool {
        self.result.is_some() && !self.diagnostics.has_errors()
    }

    /// Runs the bare core as the unit will, if that lets its calls overlap.
    fn check_overlap(&mut self, core: &BareCore, batch: &Batch, serial: &Run) {
        let kernel = core.kernel();
        if kernel.overlap.is_some() && !self.diagnostics.has_errors() {
            let roles: Vec<Role> = kernel.arrays.iter().map(|array| array.role).collect();
            let interval = self.diagnostics.recover(core.interval(batch, &roles, serial));
            self.measured_interval = interval.flatten();
            self.may_be_copied = interval.map_or(Some(false), |cycles| cycles.map(|_| true));
        }
    }

    /// Adds what another batch showed of the bare core.
    pub(crate) fn add(&mut self, other: Self) {
        let both = self.may_be_copied.into_iter().chain(other.may_be_copied);
        self.may_be_copied = both.min();
        for found in other.diagnostics.0 {
            if !self.diagnostics.0.iter().any(|known| known.code == found.code) || found.is_error()
            {
                self.diagnostics.push(found);
            }
        }
    }

    /// From the bare core's, from the model's, or from an expected file.
    pub fn outputs_differ(&self) -> bool {
        self.diagnostics
            .0
            .iter()
            .any(|found| [MISMATCH, UNEXPECTED, MODEL_MISMATCH].contains(&found.code))
    }
}

/// Fails, with the command that installs it, if a tool that [`verify`] needs is missing.
pub fn check_tools() -> Result<(), Diagnostic> {
    verilator_sys::check_tools()
        .map_err(|error| Diagnostic::error("missing-tool", error.to_string()))
}

/// Simulates one stimulus for each kernel. `tolerance` applies to expected files alone.
///
/// An error means that the simulation could not be run, and says nothing about the hardware.
pub fn verify(
    built: BuiltSystem,
    options: &Options,
    stimuli: &[Stimulus],
    tolerance: f64,
) -> Result<Verdict, Diagnostic> {
    thread::scope(|scope| {
        let compiling = scope.spawn(|| system::compile(built, options));
        let kernels = &built.plan.system.kernels;
        let cores = kernels
            .iter()
            .map(|kernel| Bare::compile(kernel, built.cache))
            .collect::<Result<Vec<_>, _>>()?;
        let mut checks: Vec<Check> = (kernels.iter().zip(&cores).zip(stimuli))
            .map(|((kernel, core), stimulus)| {
                Check::run_bare_core(kernel, core, stimulus, built, options)
            })
            .collect();
        for (check, plan) in checks.iter_mut().zip(&built.plan.kernels) {
            check.search_for_state(plan.cores());
        }
        let mut failure = None;
        if let Some(failed) = checks.iter().find(|check| check.verdict.diagnostics.has_errors()) {
            if let (Some(file), SizedKernel::Core(spec)) = (options.waves, failed.kernel) {
                progress::begin(Stage::BareCore(spec.name.clone()), None);
                BareCore::record_waves(spec, &failed.stimulus.batch, built.cache, file)?;
            }
        } else {
            progress::begin(Stage::Compiling, None);
            let compiled = compiling.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            let batches: Vec<Batch> = checks.iter().map(Check::batch).collect();
            match compiled.and_then(|()| system::run(built, options, &batches)) {
                Ok(results) => {
                    let each = checks.iter_mut().zip(results);
                    each.for_each(|(check, result)| check.judge(result, tolerance))
                }
                Err(system::Error::Failed(message)) => {
                    failure = Some(Diagnostic::error("system-failed", message))
                }
                Err(system::Error::Setup(message)) => {
                    return Err(Diagnostic::error("cannot-simulate", message));
                }
            }
        }
        Ok(Verdict { kernels: checks.into_iter().map(|check| check.verdict).collect(), failure })
    })
}

/// What a kernel is compared with.
pub enum Bare<'a> {
    Core(Box<BareCore<'a>>),
    Pipeline(BarePipeline<'a>),
}

impl<'a> Bare<'a> {
    pub fn compile(kernel: &'a SizedKernel, cache: &Path) -> Result<Self, Diagnostic> {
        match kernel {
            SizedKernel::Pipeline(pipeline) => {
                BarePipeline::compile(&pipeline.graph, cache).map(Self::Pipeline)
            }
            SizedKernel::Core(spec) => BareCore::compile(spec, cache)
                .map(|core| Self::Core(core.into()))
                .map_err(|error| uncompiled(kernel, &error)),
        }
    }
}

/// What one pass over `batch` should take, with the few cycles between two calls.
fn bare_cycles(kernel: &SizedKernel, batch: &Batch) -> Option<u64> {
    let SizedKernel::Core(spec) = kernel else { return None };
    Some(batch.jobs.saturating_mul(spec.core.latency.get().saturating_add(3)))
}

/// One kernel on its way to a verdict.
pub struct Check<'a> {
    kernel: &'a SizedKernel,
    stimulus: &'a Stimulus,
    reference: Option<Reference<'a>>,
    pipeline: Option<PipelineRun<'a>>,
    pub verdict: KernelVerdict,
}

impl<'a> Check<'a> {
    pub fn run_bare_core(
        kernel: &'a SizedKernel,
        core: &'a Bare,
        stimulus: &'a Stimulus,
        built: BuiltSystem,
        options: &Options,
    ) -> Self {
        let mut verdict = KernelVerdict::default();
        progress::begin(Stage::BareCore(kernel.name.clone()), bare_cycles(kernel, &stimulus.batch));
        let core = match core {
            Bare::Core(core) => core,
            Bare::Pipeline(bare) => {
                let run = bare.run(&stimulus.batch, built.plan.sharing, options.max_cycles);
                let pipeline = verdict.diagnostics.recover(run);
                verdict
                    .diagnostics
                    .0
                    .extend(pipeline.iter().flat_map(|run| run.findings.0.clone()));
                return Self { kernel, stimulus, reference: None, pipeline, verdict };
            }
        };
        let reference =
            Reference::new(core, &stimulus.batch, built.plan.sharing, options.max_cycles);
        let reference = verdict.diagnostics.recover(reference);
        if let Some(reference) = &reference {
            verdict.measured_latency = Some(reference.run.latency);
            verdict.diagnostics.0.extend(reference.findings());
            verdict.check_overlap(core, &stimulus.batch, &reference.run);
            verdict.diagnostics.recover(reference.check_elementwise());
        }
        Self { kernel, stimulus, reference, pipeline: None, verdict }
    }

    /// The plan has `cores` copies of the core or the pipeline, though fewer may be simulated.
    pub fn search_for_state(&mut self, cores: u32) {
        if self.verdict.diagnostics.has_errors() || self.stimulus.batch.jobs == 0 {
            return;
        }
        if self.kernel.model.as_ref().is_some_and(|model| model.is_stateless()) {
            return;
        }
        let expected = bare_cycles(self.kernel, &self.stimulus.batch);
        progress::begin(Stage::StateSearch(self.kernel.name.clone()), expected);
        let found = match (&self.pipeline, &self.reference) {
            (Some(run), _) => run.find_state(cores),
            (_, Some(reference)) if !self.kernel.stateful => {
                // A core that is reset between runs or jobs loses its state even if there is only one.
                let is_reset = self
                    .kernel
                    .cores()
                    .iter()
                    .any(|spec| spec.is_flushed() || spec.is_reset_between_jobs());
                Vec::from_iter(match cores > 1 || is_reset {
                    true => reference.any_state(self.stimulus.is_made_up),
                    false => (reference.plain_state())
                        .map(|found| Diagnostic { severity: Severity::Warning, ..found }),
                })
            }
            _ => return,
        };
        let casts_doubt = |found: &Diagnostic| found.is_error() || found.code == DOUBTFUL_STATE;
        let is_checked = self.kernel.overlap.is_none() || self.verdict.measured_interval.is_some();
        self.verdict.may_be_copied =
            Some(!found.iter().any(casts_doubt)).filter(|&held| is_checked || !held);
        self.verdict.diagnostics.0.extend(found);
    }

    fn batch(&self) -> Batch {
        let of_core = self.reference.as_ref().map(|own| own.run.latency + own.run.register_cycles);
        let of_pipeline = self.pipeline.as_ref().map(|run| run.longest_job);
        let measured_latency = of_core.or(of_pipeline).unwrap_or(0);
        Batch { measured_latency, ..self.stimulus.batch.clone() }
    }

    fn judge(&mut self, result: BatchResult, tolerance: f64) {
        let mut errors = self.against_bare_core(&result.outputs);
        if errors.is_empty() {
            errors = self.against_expectations(&result.outputs, tolerance);
            errors.extend(self.constant_outputs(&result.outputs));
        } else {
            // The explanation names the doubtful edges again, as failures.
            self.verdict.diagnostics.0.retain(|warning| warning.code != "doubtful-edge");
        }
        self.verdict.diagnostics.0.extend(errors);
        self.verdict.result = Some(result);
    }

    /// Outputs that never vary would hide a fault that moves or loses data.
    fn constant_outputs(&self, outputs: &[Vec<u8>]) -> Option<Diagnostic> {
        let buffers = self.kernel.host_buffers();
        let mut each = (buffers.iter().zip(outputs))
            .map(|(buffer, bytes)| bytes.chunks(buffer.element.bytes() as usize));
        let is_telling = each.clone().any(|elements| elements.len() >= TELLING_ELEMENTS);
        let is_constant = |mut elements: Chunks<u8>| {
            elements.next().is_none_or(|first| elements.all(|element| element == first))
        };
        (self.stimulus.is_made_up && is_telling && each.all(is_constant)).then(|| {
            let message =
                format!("each output of `{}` holds one value in all jobs", self.kernel.name);
            Diagnostic::warning("constant-output", message)
                .at(&self.kernel.span, "so the comparison shows little")
                .help("check the scalars, and give the inputs their `type` and `range`, or real data with `--input`")
        })
    }

    fn against_bare_core(&self, outputs: &[Vec<u8>]) -> Vec<Diagnostic> {
        let of_pipeline = self.pipeline.as_ref().map(|run| run.expected(outputs));
        let of_core = self.reference.as_ref().map(|reference| &reference.run.outputs);
        let Some(expected) = of_core.or(of_pipeline.as_ref()) else { return Vec::new() };
        let buffers = self.kernel.host_buffers();
        let mut errors: Vec<Diagnostic> = (buffers.iter().zip(outputs).zip(expected))
            .filter_map(|((buffer, actual), bare)| {
                let mismatch = compare(buffer, actual, bare, Match::Bits)?;
                Some(self.mismatch(MISMATCH, &buffer.name, "the bare core", &mismatch))
            })
            .collect();
        if let Some(last) = errors.last_mut() {
            let of_core = self.reference.iter().flat_map(Reference::explain_mismatch);
            let causes: Vec<_> = of_core
                .chain(self.pipeline.iter().flat_map(PipelineRun::explain_mismatch))
                .collect();
            if causes.is_empty() {
                last.help.push(
                    "no shared word, undefined read, kept state or timing explains it, so the fault is \
                     likely the generated system's; `--waves FILE` records it"
                        .into(),
                );
            }
            errors.extend(causes);
        }
        errors
    }

    fn against_expectations(&self, outputs: &[Vec<u8>], tolerance: f64) -> Vec<Diagnostic> {
        let buffers = self.kernel.host_buffers();
        let errors = self.stimulus.expectations.iter().filter_map(|expected| {
            let whole = whole_stream(self.kernel, expected.buffer, outputs).map(|(buffer, bytes)| {
                let elements = bytes.len() as u64 / u64::from(buffer.element.bytes());
                (HostBuffer { elements, ..buffer }, bytes)
            });
            let (buffer, actual) = whole.as_ref().map_or((&buffers[expected.buffer], &outputs[expected.buffer]), |own| (&own.0, &own.1));
            if actual.len() != expected.bytes.len() {
                let [given, held] = [actual, &expected.bytes].map(|own| own.len() / buffer.element.bytes() as usize);
                let message = format!("`{}.{}` has {given} elements, but `{}` holds {held}", self.kernel.name, buffer.name, expected.file);
                return Some(Diagnostic::error(UNEXPECTED, message).at(&self.kernel.span, ""));
            }
            let mismatch = compare(buffer, actual, &expected.bytes, Match::Within(tolerance))?;
            let mut error = self
                .mismatch(UNEXPECTED, &buffer.name, &format!("`{}`", expected.file), &mismatch)
                .help("the integration changed nothing: the bare core gives the same, so check the core, the inputs and the file");
            if buffer.element.holds_reals() {
                error = error.help(format!("`--tolerance` is {tolerance:?} of each job's largest expected value"));
            }
            Some(error)
        });
        errors.collect()
    }

    fn mismatch(
        &self,
        code: &'static str,
        array: &str,
        other: &str,
        mismatch: &Mismatch,
    ) -> Diagnostic {
        let Mismatch { job, index, actual, expected, differing, compared } = mismatch;
        let message = format!(
            "`{}.{array}` differs from {other} in job {job}, index {index}: got {actual}, expected {expected}",
            self.kernel.name
        );
        let declared = self.kernel.arrays.iter().find(|declared| declared.name == array);
        let span = declared.map_or(&self.kernel.span, |array| &array.span);
        Diagnostic::error(code, message)
            .at(span, format!("{differing} of {compared} elements differ"))
    }
}

//! The verdict of a simulation, for people and as JSON.

use olympus_emit::report::Simulation;
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel};
use olympus_ir::text::{counted, grouped, table};
use olympus_ir::timeline::UnitResult;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data::Stimulus;
use olympus_sim::system::LinkResult;
use olympus_sim::{Accuracy, KernelVerdict, Verdict};
use serde_json::{Value, json};

use super::{SimOptions, network};
use crate::report::{Report, errors_json};

pub struct Findings<'a> {
    pub plan: &'a Plan,
    pub verdict: &'a Verdict,
    pub kernels: Vec<KernelFindings<'a>>,
    arguments: &'a SimOptions,
}

pub struct KernelFindings<'a> {
    plan: &'a Plan,
    place: usize,
    pub kernel: &'a SizedKernel,
    kernel_plan: &'a KernelPlan,
    pub stimulus: &'a Stimulus,
    pub verdict: &'a KernelVerdict,
}

impl<'a> Findings<'a> {
    pub fn new(
        plan: &'a Plan,
        stimuli: &'a [Stimulus],
        verdict: &'a Verdict,
        arguments: &'a SimOptions,
    ) -> Self {
        let kernels = plan.kernels().zip(stimuli).zip(&verdict.kernels).enumerate().map(
            |(place, (((kernel, kernel_plan), stimulus), verdict))| KernelFindings {
                plan,
                place,
                kernel,
                kernel_plan,
                stimulus,
                verdict,
            },
        );
        Self { plan, verdict, kernels: kernels.collect(), arguments }
    }

    pub fn report(&self) -> Report {
        let (errors, passed) = (self.diagnostics(), self.verdict.passed());
        let mut json = errors_json(&errors);
        json["passed"] = passed.into();
        json["seed"] = self.arguments.data.seed.into();
        json["kernels"] = self.kernels.iter().map(KernelFindings::json).collect();
        let sections: String = self.kernels.iter().map(KernelFindings::text).collect();
        Report {
            text: format!("{sections}{}\n", self.conclusion()),
            json,
            messages: errors,
            failed: !passed,
        }
    }

    fn conclusion(&self) -> String {
        format!(
            "{}: {} on {}, simulated with --seed {} --stall {}",
            if self.verdict.passed() { "Passed" } else { "Failed" },
            self.plan.system.name,
            self.plan.board.name,
            self.arguments.data.seed,
            self.arguments.stall,
        )
    }

    /// What `report.html` shows of it.
    pub fn simulation(&self) -> Simulation<'a> {
        let results = self.verdict.kernels.iter().map(|kernel| kernel.result.as_ref());
        let units = results.map(|result| result.map_or(&[][..], |result| &result.units));
        Simulation { verdict: self.conclusion(), units: units.collect() }
    }

    fn diagnostics(&self) -> Diagnostics {
        let of_kernels = self.kernels.iter().flat_map(|kernel| {
            kernel.warnings(self.arguments).into_iter().chain(kernel.verdict.diagnostics.0.clone())
        });
        Diagnostics(
            self.unused_tolerance()
                .into_iter()
                .chain(of_kernels)
                .chain(self.verdict.failure.clone())
                .collect(),
        )
    }

    fn unused_tolerance(&self) -> Option<Diagnostic> {
        let expects_reals = self.kernels.iter().any(|report| {
            let buffers = report.kernel.host_buffers();
            report
                .stimulus
                .expectations
                .iter()
                .any(|file| buffers[file.buffer].element.holds_reals())
        });
        (self.arguments.tolerance.is_some() && !expects_reals).then(|| {
            Diagnostic::warning("unused-tolerance", "`--tolerance` has no effect here")
                .help("it applies to `--expect` files of `type: float32` or `float64`; all else is compared exactly")
        })
    }
}

impl KernelFindings<'_> {
    fn units(&self) -> impl Iterator<Item = &UnitResult> {
        self.verdict.result.iter().flat_map(|result| &result.units)
    }

    fn links(&self) -> impl Iterator<Item = &LinkResult> {
        self.verdict.result.iter().flat_map(|result| &result.links)
    }

    fn prediction(&self, unit: &UnitResult) -> u64 {
        super::prediction::cycles(self.plan, self.place, &self.stimulus.batch, self.verdict, unit)
    }

    /// Such as "n = 4096", for each scalar that a length depends on.
    fn lengths(&self) -> Option<Vec<String>> {
        let each = self.kernel.length_scalars().into_iter().filter_map(|name| {
            Some(format!(
                "{name} = {}",
                self.kernel.scalar_among(&self.stimulus.batch.scalars, name)?
            ))
        });
        let text = each.collect::<Vec<_>>().join(", ");
        (!text.is_empty()).then(|| vec!["lengths".into(), text])
    }

    /// Simulated and predicted, for the slowest unit, since they run side by side.
    fn cycles(&self) -> Option<(u64, u64)> {
        let simulated = self.units().map(|unit| unit.cycles).max();
        simulated.zip(self.units().map(|unit| self.prediction(unit)).max())
    }

    fn warnings(&self, arguments: &SimOptions) -> Vec<Diagnostic> {
        let (name, declared) = (&self.kernel.name, self.kernel.job_cycles().get());
        let slow =
            self.verdict.measured_latency.filter(|&measured| measured > declared && !self.kernel.has_lengths()).map(|measured| {
                Diagnostic::warning("latency", format!("a job of `{name}` took {measured} cycles"))
                    .at(&self.kernel.span, format!("planned with a latency of {declared}"))
                    .help(format!(
                        "set `latency: {measured}`, so that the plan and its speed are true; a library kernel is just slower on this data"
                    ))
            });
        let empty = (self.stimulus.batch.jobs == 0 && arguments.data.jobs.is_none()).then(|| {
            Diagnostic::warning(
                "no-jobs",
                format!("the files of `{name}` are empty, so no job was run"),
            )
        });
        slow.into_iter().chain(self.slow_interval()).chain(empty).collect()
    }

    fn slow_interval(&self) -> Option<Diagnostic> {
        let (measured, declared) = (self.verdict.measured_interval?, self.kernel.interval().get());
        (measured > declared).then(|| {
            let message =
                format!("the core of `{}` took a call every {measured} cycles", self.kernel.name);
            Diagnostic::warning("interval", message)
                .at(&self.kernel.span, format!("planned with an interval of {declared}"))
                .help(format!(
                    "set `interval: {measured}`, so that the plan and its speed are true"
                ))
        })
    }

    pub fn text(&self) -> String {
        let jobs = counted(self.stimulus.batch.jobs, "job");
        let headline = match &self.verdict.result {
            Some(result) => format!(
                "{jobs} on {}: {}",
                counted(result.units.len() as u64, "unit"),
                self.judgement()
            ),
            None if self.verdict.diagnostics.has_errors() => {
                format!(
                    "{jobs}: failed {}",
                    if self.kernel.is_program { "in sequence" } else { "on the bare core" }
                )
            }
            None => format!("{jobs}: no result"),
        };
        let cycles = self.cycles().map(|(simulated, predicted)| {
            vec![
                "cycles".into(),
                format!("{} simulated, {} predicted", grouped(simulated), grouped(predicted)),
            ]
        });
        let latency = self.verdict.measured_latency.map(|measured| {
            // Without a start signal, all that can be measured is the time from job to job.
            let runs_freely = self.kernel.cores().iter().all(|spec| spec.core.runs_freely());
            let (what, declared) = match self.kernel.interval() {
                interval if runs_freely && interval < self.kernel.job_cycles() => {
                    ("interval", interval)
                }
                _ => ("latency", self.kernel.job_cycles()),
            };
            let declared = grouped(declared.get());
            let other = if self.kernel.has_lengths() {
                "on ideal memory".into()
            } else {
                format!("{declared} declared")
            };
            vec![what.into(), format!("{} measured, {other}", grouped(measured))]
        });
        let interval = self.verdict.measured_interval.map(|measured| {
            let declared = grouped(self.kernel.interval().get());
            vec!["interval".into(), format!("{} measured, {declared} declared", grouped(measured))]
        });
        let rows: Vec<_> = self
            .lengths()
            .into_iter()
            .chain(cycles)
            .chain(latency)
            .chain(interval)
            .chain(self.error())
            .chain(self.links().map(network::link_row))
            .collect();
        format!("Kernel {}, {headline}\n{}", self.kernel.name, table("  ", &rows))
    }

    fn error(&self) -> Option<Vec<String>> {
        let Accuracy { error, bound } = self.verdict.accuracy.filter(|own| !own.is_exact())?;
        let text = format!("{error:.1e} of a job's largest value, and bounded by {bound:.1e}");
        Some(vec!["error".into(), text])
    }

    fn judgement(&self) -> String {
        if !self.verdict.passed() {
            let verdict = if self.verdict.outputs_differ() { "outputs differ" } else { "failed" };
            return verdict.into();
        }
        let buffers = self.kernel.host_buffers();
        let files = self.stimulus.expectations.iter();
        let matches: String = files
            .map(|file| format!("; {} matches {}", buffers[file.buffer].name, file.file))
            .collect();
        let model = self.kernel.model.as_ref().zip(self.verdict.accuracy);
        let model = model.map_or(String::new(), |(model, accuracy)| {
            let verb = if accuracy.is_exact() { "equals" } else { "agrees with" };
            format!(", and {verb} {}", model.files[0].path)
        });
        let reference =
            if self.kernel.is_program { "the program in sequence" } else { "the bare core" };
        format!("equals {reference}{model}{matches}")
    }

    fn json(&self) -> Value {
        let units = self.units().map(|unit| {
            json!({
                "instance": self.kernel_plan.units[unit.unit].instance,
                "jobs": unit.jobs,
                "cycles": unit.cycles,
                "predicted_cycles": self.prediction(unit),
            })
        });
        let (cycles, predicted_cycles) = self.cycles().unzip();
        let mut json = json!({
            "name": self.kernel.name,
            "passed": self.verdict.passed(),
            "jobs": self.stimulus.batch.jobs,
            "cycles": cycles,
            "predicted_cycles": predicted_cycles,
            "measured_latency": self.verdict.measured_latency,
            "measured_interval": self.verdict.measured_interval,
            "units": units.collect::<Vec<_>>(),
            "links": self.links().map(network::link_json).collect::<Vec<_>>(),
        });
        if let Some(Accuracy { error, bound }) = self.verdict.accuracy {
            json["error"] = error.into();
            json["error_bound"] = bound.into();
        }
        json
    }
}

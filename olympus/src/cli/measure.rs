//! Runs of bare cores before there is a plan: for `profile`, and for latencies that no report has.

use std::path::{Path, PathBuf};

use olympus_ir::plan::Plan;
use olympus_ir::system::{CoreSpec, Kernel, System};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_schema::marks::Gaps;
use olympus_sim::bare::BareCore;
use olympus_sim::data::{Assignment, DataOptions, Stimulus};
use olympus_sim::system::Batch;
use tempfile::TempDir;

use super::sim::{DataArgs, SimArgs};
use super::{build, console};

pub const DEFAULT_JOBS: u64 = 4;
/// For a job whose latency is not known.
pub const MAX_CYCLES: u64 = 100_000_000;

/// Where compiled cores go: `OLYMPUS_CACHE`, or else a temporary folder.
pub struct Cache {
    named: Option<PathBuf>,
    temporary: TempDir,
}

impl Cache {
    pub fn new() -> Result<Self, Diagnostic> {
        olympus_sim::check_tools()?;
        let temporary = tempfile::tempdir().map_err(|error| {
            Diagnostic::error("unwritable-file", format!("cannot make a temporary folder: {error}"))
        })?;
        let named = std::env::var_os("OLYMPUS_CACHE").filter(|folder| !folder.is_empty());
        Ok(Self { named: named.map(PathBuf::from), temporary })
    }

    /// `sim` keeps its own in the output folder, except with `--check`, which writes nothing there.
    pub fn of_sim(arguments: &build::BuildArgs, folder: &Path) -> Result<Self, Diagnostic> {
        let mut cache = Self::new()?;
        cache.named = cache.named.or_else(|| (!arguments.check).then(|| folder.join("sim/cache")));
        Ok(cache)
    }

    pub fn folder(&self) -> &Path {
        self.named.as_deref().unwrap_or(self.temporary.path())
    }

    pub fn compile<'k>(&self, kernel: &'k CoreSpec) -> Result<BareCore<'k>, Diagnostic> {
        BareCore::compile(kernel, self.folder())
            .map_err(|error| olympus_sim::uncompiled(kernel, &error))
    }
}

/// The jobs of `kernel`, once for each seed. Other kernels need no data.
pub fn batches(
    system: &System,
    kernel: &CoreSpec,
    data: &DataArgs,
    seeds: &[u64],
) -> Result<Vec<Batch>, Diagnostics> {
    let is_anothers = |given: &Assignment| {
        given.kernel != kernel.name && system.kernels.iter().any(|other| other.name == given.kernel)
    };
    let own =
        |given: &[Assignment]| given.iter().filter(|one| !is_anothers(one)).cloned().collect();
    let (inputs, scalars) = (own(&data.input), own(&data.set));
    let options = DataOptions { jobs: data.jobs, inputs, scalars, ..DataOptions::default() };

    let batch =
        |&seed| Ok(Stimulus::gather(&[kernel], &options, seed, &[DEFAULT_JOBS])?.remove(0).batch);
    seeds.iter().map(batch).collect()
}

/// Plans for `sim`, with each latency that the system lacks measured on the bare core.
pub fn plan(arguments: &SimArgs) -> Result<Plan, Diagnostics> {
    let board = olympus_platforms::board(&arguments.build.source.board)?;
    let draft = olympus_read::draft(&arguments.build.source.system, &board.name, Gaps::Latency)?;
    console::report(&draft.messages);
    let mut system = draft.system.clone();
    let folder = arguments.build.folder(&system.name, &board.name);
    for kernel in &mut system.kernels {
        if let Kernel::Core(spec) = kernel
            && draft.lacks_latency(spec)
        {
            spec.core.latency = latency(&draft.system, spec, arguments, &folder)?;
        }
    }
    build::plan_system(&arguments.build, system, board)
}

/// The seed and the count of jobs are fixed, so that they do not change the plan.
fn latency(
    system: &System,
    kernel: &CoreSpec,
    arguments: &SimArgs,
    folder: &Path,
) -> Result<u64, Diagnostics> {
    let data = DataArgs { jobs: None, ..arguments.data.clone() };
    let batch = batches(system, kernel, &data, &[1])?.remove(0);
    let max_cycles = arguments.max_cycles.unwrap_or(MAX_CYCLES);
    let cache = Cache::of_sim(&arguments.build, folder)?;
    let cycles = cache.compile(kernel)?.run(&batch, max_cycles, &mut ())?.latency;
    let message =
        format!("`{}` is planned with a measured latency of {cycles} cycles", kernel.name);
    let note = Diagnostic::note("measured-latency", message)
        .at(&kernel.span, "")
        .help(format!("add `latency: {cycles}`, and `build` makes the same plan"));
    console::report(&note.into());
    Ok(cycles)
}

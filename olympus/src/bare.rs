//! Runs of bare cores before there is a plan: for `profile`, and for latencies that no report has.

use olympus_sim::progress::{self, Stage};
use std::path::{Path, PathBuf};

use olympus_ir::system::{CoreSpec, System};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::bare::BareCore;
use olympus_sim::data::{self, Assignment, Stimulus};
use olympus_sim::system::Batch;
use tempfile::TempDir;

use crate::data::DataOptions;
use crate::folder::Destination;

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
    pub fn of_sim(destination: &Destination, folder: &Path) -> Result<Self, Diagnostic> {
        let mut cache = Self::new()?;
        cache.named =
            cache.named.or_else(|| (!destination.check).then(|| folder.join("sim/cache")));
        Ok(cache)
    }

    pub fn folder(&self) -> &Path {
        self.named.as_deref().unwrap_or(self.temporary.path())
    }

    /// The core is about to run, as far as any progress tells.
    pub fn compile<'k>(&self, kernel: &'k CoreSpec) -> Result<BareCore<'k>, Diagnostic> {
        BareCore::compile(kernel, self.folder())
            .inspect(|_| progress::begin(Stage::BareCore(kernel.name.clone()), None))
            .map_err(|error| olympus_sim::bare::uncompiled(kernel, &error))
    }
}

/// The jobs of `kernel`, once for each seed. Other kernels need no data.
pub fn batches(
    system: &System,
    kernel: &CoreSpec,
    data: &DataOptions,
    seeds: &[u64],
) -> Result<Vec<Batch>, Diagnostics> {
    let is_anothers = |given: &Assignment| {
        given.kernel != kernel.name && system.kernels.iter().any(|other| other.name == given.kernel)
    };
    let own =
        |given: &[Assignment]| given.iter().filter(|one| !is_anothers(one)).cloned().collect();
    let (inputs, scalars) = (own(&data.input), own(&data.set));
    let options = data::DataOptions { jobs: data.jobs, inputs, scalars, ..Default::default() };

    let batch =
        |&seed| Ok(Stimulus::gather(&[kernel], &options, seed, &[DEFAULT_JOBS])?.remove(0).batch);
    seeds.iter().map(batch).collect()
}

//! The batches of a user's own program, given to the bare cores.
//!
//! The program judges its results, but only those of the units that were simulated, and only as far
//! as it looks. So the cores must be as sound on its data as a plain simulation asks.

use crate::progress::{self, Stage};
use olympus_host::records::Record;
use olympus_ir::Diagnostic;
use olympus_ir::plan::SizedKernel;
use olympus_ir::system::Repeat;

use crate::KernelVerdict;
use crate::data::Stimulus;
use crate::system::{Batch, BuiltSystem, Options};
use crate::verify::{Bare, Check};

/// State is searched for with no more of a kernel's settings than this.
const MOST_SEARCHES: usize = 8;

/// What the bare core of each kernel shows on `openings`, those of the device. None has a `result`.
pub fn replay(
    built: BuiltSystem,
    options: &Options,
    openings: &[Vec<Record>],
) -> Result<Vec<KernelVerdict>, Diagnostic> {
    let each = built.plan.kernels().enumerate().map(|(place, (kernel, plan))| {
        let (batches, mut verdict) = (batches(kernel, place, openings), KernelVerdict::default());
        if batches.is_empty() {
            return Ok(verdict);
        }
        progress::begin(Stage::Compiling, None);
        let planned = Bare::compile(kernel, built.cache)?;
        for (number, batch) in batches.into_iter().enumerate() {
            let sized = kernel
                .has_lengths()
                .then(|| built.plan.clone().sized_for(place, &batch.scalars))
                .transpose()?;
            let sized = sized.as_ref().map(|plan| &plan.system.kernels[place]);
            let own = sized.map(|kernel| Bare::compile(kernel, built.cache)).transpose()?;
            let (kernel, core) = (sized.unwrap_or(kernel), own.as_ref().unwrap_or(&planned));
            let stimulus = Stimulus::of(batch);
            let mut check = Check::run_bare_core(kernel, core, &stimulus, built, options);
            if number < MOST_SEARCHES {
                check.search_for_state(plan.cores());
            }
            verdict.add(check.verdict);
            if verdict.diagnostics.has_errors() {
                break;
            }
        }
        Ok(verdict)
    });
    each.collect()
}

/// The jobs of one kernel, with those that have the same constants and scalars joined.
fn batches(kernel: &SizedKernel, place: usize, openings: &[Vec<Record>]) -> Vec<Batch> {
    let buffers = kernel.host_buffers();
    let is_constant = |buffer: &usize| buffers[*buffer].repeat() == Repeat::Once;
    let (constants, others): (Vec<_>, Vec<_>) = (0..buffers.len()).partition(is_constant);
    let mut batches: Vec<Batch> = Vec::new();
    for opening in openings {
        let first = if kernel.stateful { batches.len() } else { 0 };
        for record in opening.iter().filter(|record| record.kernel == place) {
            let is_alike = |batch: &&mut Batch| {
                batch.scalars == record.scalars
                    && constants.iter().all(|&at| batch.inputs[at] == record.inputs[at])
            };
            if let Some(batch) = batches[first..].iter_mut().find(is_alike) {
                batch.jobs += record.jobs;
                others.iter().for_each(|&at| batch.inputs[at].extend(&record.inputs[at]));
            } else if kernel.stateful && batches.len() > first {
                // A batch starts from power-up, which is not the state that these jobs met.
                break;
            } else {
                let Record { jobs, inputs, scalars, .. } = record.clone();
                batches.push(Batch { jobs, inputs, scalars, measured_latency: 0 });
            }
        }
    }
    batches
}

//! `olympus profile`: run the bare cores, and print what they do with their arrays.

mod text;

use crate::report::watched;
use std::path::PathBuf;

use clap::Args;
use olympus_ir::memory::Compatibility;
use olympus_ir::system::{CoreSpec, Kernel, Role, System};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_schema::marks::Gaps;
use olympus_sim::profile::{Profile, profile};
use serde_json::{Value, json};

use super::Tool;
use crate::bare::{Cache, DEFAULT_JOBS, MAX_CYCLES, batches};
use crate::data::DataOptions;
use crate::report::{Listener, Report};

/// Runs the bare cores, and gives the roles, heights and compatibility graph that are seen.
#[derive(Clone, Debug, Args)]
pub struct ProfileArgs {
    /// The system file; heights, roles and latencies may still be marked
    system: PathBuf,
    /// Profile this kernel alone
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Apply this board's section of the system file
    #[arg(long)]
    board: Option<String>,
    #[command(flatten)]
    data: DataOptions,
    /// Fail a job that takes longer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cycles: Option<u64>,
}

impl Tool for ProfileArgs {
    fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let board = self.board.as_deref().map(olympus_platforms::board).transpose()?;
        let draft = match &board {
            Some(board) => crate::system::draft(&self.system, board, None, Gaps::ForProfile)?,
            None => olympus_read::draft(&self.system, "", Gaps::ForProfile)?,
        };
        listener.messages(&draft.messages);
        let (system, data) = (&draft.system, &self.data);
        let chosen = chosen(system, self.kernel.as_deref())?;
        if let Some(only) = &self.kernel
            && let Some(given) =
                data.input.iter().chain(&data.set).find(|given| given.kernel != *only)
        {
            let message =
                format!("`{}.{}` is not of the kernel `{only}`", given.kernel, given.name);
            let error = Diagnostic::error("wrong-argument", message);
            return Err(error.help("leave it out, or leave out `--kernel`").into());
        }
        if data.jobs == Some(0) {
            let error = Diagnostic::error("no-jobs", "there is nothing to profile in 0 jobs");
            return Err(error
                .help(format!("leave out `--jobs` for {DEFAULT_JOBS} of them"))
                .into());
        }
        let cache = Cache::new()?;
        let (mut outcome, mut texts, mut objects) = (Report::default(), Vec::new(), Vec::new());
        for kernel in chosen {
            // Constants stay the same for a whole run, so only a second seed varies them.
            let has_constants = kernel.arrays.iter().any(|array| array.role == Role::Const);
            let seeds = [data.seed, data.seed.wrapping_add(1)];
            let batches = batches(system, kernel, data, &seeds[..=usize::from(has_constants)])?;
            let open_roles = draft.open_roles(kernel);
            let kernel = &kernel.sized_for(&batches[0].scalars)?;
            let max_cycles = self.max_cycles.unwrap_or(MAX_CYCLES);
            let seen = watched(listener, || {
                cache.compile(kernel).map(|core| profile(&core, &batches, &open_roles, max_cycles))
            })?;
            let Some(seen) = outcome.messages.recover(seen) else { continue };
            outcome.messages.0.extend(warnings(kernel, &seen, &open_roles));
            texts.push(text::graph_file(kernel, &seen));
            objects.push(to_json(kernel, &seen));
        }
        outcome.failed = outcome.messages.has_errors();
        outcome.text = texts.join("---\n");
        outcome.json =
            json!({"format": olympus_emit::json::FORMAT, "proved": false, "kernels": objects});
        Ok(outcome)
    }
}

fn chosen<'s>(system: &'s System, name: Option<&str>) -> Result<Vec<&'s CoreSpec>, Diagnostic> {
    let cores = system.kernels.iter().flat_map(Kernel::cores);
    let Some(name) = name else { return Ok(cores.collect()) };
    let kernel = cores.into_iter().find(|kernel| kernel.name == name).ok_or_else(|| {
        Diagnostic::error("unknown-kernel", format!("there is no kernel `{name}`"))
            .suggest(name, system.kernels.iter().map(|kernel| kernel.name.as_str()))
    })?;
    Ok(vec![kernel])
}

fn warnings(kernel: &CoreSpec, seen: &Profile, open_roles: &[usize]) -> Vec<Diagnostic> {
    let (mut warnings, name) = (Vec::new(), &kernel.name);
    let varying = text::varying(kernel, seen);
    if !varying.is_empty() {
        let message = format!("the accesses to `{}` depend on the data", varying.join("`, `"));
        warnings.push(
            Diagnostic::warning("data-dependent", message)
                .at(&kernel.span, "other data may make an edge false")
                .help("profile real data with `--input`, and check each edge against the source")
                .help("`monitors: true` has the hardware report a false edge"),
        );
    } else if seen.jobs < 2 {
        let message =
            format!("one job of `{name}` cannot show whether accesses depend on the data");
        warnings.push(Diagnostic::warning("one-job", message).help("give it several jobs"));
    }
    if let Some(scalar) = kernel.scalars.first() {
        let message =
            format!("the graph of `{name}` was seen for these values of its scalars only");
        warnings.push(
            Diagnostic::note("fixed-scalars", message)
                .at(&scalar.span, "")
                .help("if a scalar steers loops or branches, profile its extremes with `--set`"),
        );
    }
    for (place, (array, seen)) in kernel.arrays.iter().zip(&seen.arrays).enumerate() {
        let is_undefined = array.role == Role::Temp || array.role == Role::Out && array.full;
        if is_undefined && seen.role == Some(Role::Inout) && !open_roles.contains(&place) {
            let message =
                format!("the outputs depend on what `{}` held before the call", array.name);
            warnings.push(
                Diagnostic::warning("undefined-read", message)
                    .at(&array.span, "nothing loads it")
                    .help("make it `in` or `inout`, or `out` without `full` to start from zeros"),
            );
        }
    }
    warnings
}

fn edge_type(kind: Compatibility) -> &'static str {
    match kind {
        Compatibility::Words => "a",
        Compatibility::Ports => "b",
    }
}

fn to_json(kernel: &CoreSpec, seen: &Profile) -> Value {
    let arrays = kernel.arrays.iter().zip(&seen.arrays).map(|(array, seen)| {
        json!({
            "name": array.name,
            "role": seen.role,
            "height": seen.height,
            "needed_height": seen.needed_height,
            "full": seen.full,
            "depends_on_data": seen.depends_on_data,
        })
    });
    let edges = seen.graph.edges().map(|(a, b, kind)| {
        json!({"compatibility": [kernel.arrays[a].name, kernel.arrays[b].name], "type": edge_type(kind)})
    });
    json!({
        "name": kernel.name,
        "jobs": seen.jobs,
        "measured_latency": seen.latency,
        "measured_interval": seen.interval.as_ref().ok(),
        "arrays": arrays.collect::<Vec<_>>(),
        "edges": edges.collect::<Vec<_>>(),
    })
}

//! `olympus explore`: what each further piece of the board buys.

mod formats;

use std::path::PathBuf;

use clap::Args;
use olympus_emit::{front_plot, json};
use olympus_ir::plan::{Plan, totals};
use olympus_ir::text::{grouped, rate, table};
use olympus_ir::{Diagnostic, Diagnostics, Resource};
use serde_json::{Value, json};

use super::Tool;
use crate::plan::PlanOptions;
use crate::report::{Listener, Report};
use crate::system::read;

/// Lists the smallest system for each rate, from one core up to the full board.
#[derive(Clone, Debug, Args)]
pub struct ExploreArgs {
    /// The system file
    system: PathBuf,
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    #[command(flatten)]
    options: PlanOptions,
    /// Where the plot goes [default: build/SYSTEM-BOARD-explore.svg]
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// A number format to compare for `tensor` kernels; repeat it for more [default: five usual ones]
    #[arg(long = "type", value_name = "TYPE")]
    types: Vec<String>,
}

impl Tool for ExploreArgs {
    fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let system = read(&self.system, &self.board)?;
        listener.messages(system.warnings());
        let front = olympus_planner::front(&system.inner, &system.board, self.options.checked()?)?;
        let formats = formats::compare(self, &system)?;
        let first = &front[0];
        let (system, board) = (&first.system.name, &first.board.name);
        let plot = (self.plot.clone())
            .unwrap_or_else(|| PathBuf::from(format!("build/{system}-{board}-explore.svg")));
        (plot.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| std::fs::write(&plot, front_plot::plot(&front).document()))
            .map_err(|error| {
                Diagnostic::error(
                    "cannot-write",
                    format!("cannot write `{}`: {error}", plot.display()),
                )
            })?;

        let text = format!(
            "{system} on {board} at {} MHz: the smallest system found for each rate (estimates)\n\n{}\n\
         Area is the mean share of what the ceilings allow. The fastest is limited by {}.\n\
         To build another, put its rate in the system file as `target`.\n{}\nWrote {}\n",
            first.clock_mhz,
            rows(&front),
            front[front.len() - 1].kernels[0].limited_by.description(),
            formats::text(&formats),
            plot.display(),
        );
        let json = json!({
            "format": json::FORMAT,
            "system": system,
            "board": board,
            "clock_mhz": json::clock(first.clock_mhz),
            "plot": plot.to_string_lossy(),
            "points": front.iter().map(point).collect::<Vec<_>>(),
            "formats": formats.iter().map(formats::json).collect::<Vec<_>>(),
        });
        Ok(Report { text, json, ..Report::default() })
    }
}

/// The units, cores and buffer sets of each kernel.
fn counts(plan: &Plan) -> impl Iterator<Item = [u64; 3]> {
    plan.kernels.iter().map(|kernel| {
        let cores = totals::over_units(kernel, |design| u64::from(design.cores));
        let sets = totals::over_units(kernel, |design| u64::from(design.buffer_sets));
        [kernel.units.len() as u64, cores, sets]
    })
}

fn rows(front: &[Plan]) -> String {
    let headings = ["jobs/s", "area", "units", "cores", "sets"].into_iter();
    let mut rows =
        vec![headings.chain(Resource::ALL.map(Resource::key)).map(String::from).collect()];
    rows.extend(front.iter().map(|plan| {
        let sums = (0..3).map(|column| counts(plan).map(|row| row[column]).sum());
        let numbers = sums.chain(Resource::ALL.map(|resource| plan.used()[resource]));
        let figures = [rate(totals::rate(plan)), format!("{:.2}%", 100.0 * totals::area(plan))];
        figures.into_iter().chain(numbers.map(grouped)).collect()
    }));
    table("  ", &rows)
}

fn point(plan: &Plan) -> Value {
    let kernels =
        plan.kernels().zip(counts(plan)).map(|((kernel, planned), [units, cores, sets])| {
            json!({
                "name": kernel.name,
                "units": units,
                "cores": cores,
                "buffer_sets": sets,
                "jobs_per_second": planned.jobs_per_second,
            })
        });
    json!({
        "jobs_per_second": totals::rate(plan),
        "area": totals::area(plan),
        "used": plan.used(),
        "kernels": kernels.collect::<Vec<_>>(),
    })
}

//! `olympus hq builds`: a bitstream for each of `explore`'s points.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use olympus_ir::plan::totals;
use olympus_ir::text::{rate, table};
use olympus_ir::{Diagnostic, Diagnostics};

use super::job::{JobFolder, Request, Task};
use crate::folder::{Built, Destination};
use crate::plan::{Plan, PlanOptions};
use crate::report::{Listener, Report};
use crate::system::read;

#[derive(Debug, Args)]
pub struct BuildsArgs {
    /// The system file
    system: PathBuf,
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    #[command(flatten)]
    options: PlanOptions,
    /// Only these rows of `explore`'s list, from 1 [default: all]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    points: Vec<usize>,
    /// The processors that one build takes
    #[arg(long, value_name = "N", default_value = "4", value_parser = value_parser!(u32).range(1..=4096))]
    cpus: u32,
    #[command(flatten)]
    job: JobFolder,
    /// Targets and variables for `make`
    #[arg(last = true, value_name = "MAKE ARGUMENTS")]
    arguments: Vec<String>,
}

impl BuildsArgs {
    pub fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let system = read(&self.system, &self.board)?;
        listener.messages(system.warnings());
        let front = olympus_planner::front(&system.inner, &system.board, self.options.checked()?)?;
        if let Some(point) = self.points.iter().find(|point| !(1..=front.len()).contains(*point)) {
            let error = Diagnostic::error("unknown-point", format!("there is no point {point}"));
            return Err(error
                .help(format!("`olympus explore` lists {}, from 1", front.len()))
                .into());
        }
        let mut tasks = Vec::new();
        let mut rows = vec![["folder", "jobs/s", "area"].map(String::from).to_vec()];
        let chosen = (1..)
            .zip(front)
            .filter(|(point, _)| self.points.is_empty() || self.points.contains(point));
        for (point, plan) in chosen {
            let (folder, plan) = (format!("point-{point}"), Plan::new(plan));
            let destination = Destination {
                force: self.job.force,
                ..Destination::at(self.job.folder.join(&folder))
            };
            Built::new(&plan, &destination)?;
            let scripts = olympus_platforms::of(&plan.inner.board).scripts_folder();
            for (node, _) in plan.inner.fpgas() {
                tasks.push(self.make(&Path::new(&folder).join(node).join(scripts))?);
            }
            let area = format!("{:.2}%", 100.0 * totals::area(&plan.inner));
            rows.push(vec![folder, rate(totals::rate(&plan.inner)), area]);
        }
        let mut report =
            self.job.write(&format!("{}-builds", system.name()), &tasks, Vec::new())?;
        report.text = format!("{}\n{}", table("  ", &rows), report.text);
        report.json["folders"] = rows[1..].iter().map(|row| row[0].clone()).collect();
        Ok(report)
    }

    fn make(&self, folder: &Path) -> Result<Task, Diagnostic> {
        let command = ["make".into(), "-C".into(), self.job.at(folder)?];
        let command = command.into_iter().chain(self.arguments.iter().cloned()).collect();
        Ok(Task::new(command, vec![Request::cpus(self.cpus)]))
    }
}

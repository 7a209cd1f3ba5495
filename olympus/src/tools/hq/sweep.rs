//! `olympus hq sweep`: `olympus sim --seeds` on many machines.

use std::path::PathBuf;

use clap::{Args, Command, FromArgMatches, value_parser};
use olympus_ir::{Diagnostic, Diagnostics};

use super::job::{JobFolder, MOST_TASKS, Request, Task, olympus, shares};
use crate::plan::PlanOptions;
use crate::report::{Listener, Report};
use crate::simulation::SimOptions;
use crate::system::read;

#[derive(Debug, Args)]
pub struct SweepArgs {
    /// The system file
    system: PathBuf,
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    /// How many seeds
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_TASKS))]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// Among how many tasks they are divided
    #[arg(long, value_name = "N", default_value = "100", value_parser = value_parser!(u64).range(1..=MOST_TASKS))]
    tasks: u64,
    #[command(flatten)]
    job: JobFolder,
    /// Further options of `olympus sim`
    #[arg(last = true, value_name = "SIM OPTIONS")]
    options: Vec<String>,
}

/// What a task's command has after the system, the board and the folder.
#[derive(Args)]
struct Simulation {
    #[command(flatten)]
    _plan: PlanOptions,
    #[command(flatten)]
    _options: SimOptions,
}

impl SweepArgs {
    pub fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let system = read(&self.system, &self.board)?;
        listener.messages(system.warnings());
        if self.seed.checked_add(self.seeds - 1).is_none() {
            let error = Diagnostic::error("bad-seeds", "the seeds would pass the largest one");
            return Err(error.help("lower `--seed`").into());
        }
        check(&self.sim_options(self.seed, 1))?;
        let task = |(id, (first, count))| {
            let mut command = vec![olympus()?, "sim".into(), "--json".into()];
            command.push(format!("--board={}", self.board));
            command.push(format!("--out-dir={}", self.job.at(format!("builds/{id}"))?));
            command.push(super::job::absolute(&self.system)?);
            command.extend(self.sim_options(self.seed + first, count));
            Ok(Task::new(command, vec![Request::cpus(1)]))
        };
        let tasks: Result<Vec<_>, Diagnostic> =
            shares(self.seeds, self.tasks).enumerate().map(task).collect();
        self.job.write(&format!("{}-seeds", system.name()), &tasks?, Vec::new())
    }

    fn sim_options(&self, first: u64, count: u64) -> Vec<String> {
        let own = [format!("--seed={first}"), format!("--seeds={count}"), "--threads=1".into()];
        own.into_iter().chain(self.options.iter().cloned()).collect()
    }
}

/// Refuses now what every task would refuse, and a file that all of them would write.
fn check(words: &[String]) -> Result<(), Diagnostic> {
    let parser = Simulation::augment_args(Command::new("olympus sim").no_binary_name(true));
    let parsed =
        parser.try_get_matches_from(words).and_then(|found| SimOptions::from_arg_matches(&found));
    let options = parsed.map_err(|usage| {
        let text = usage.to_string();
        Diagnostic::error("usage", text.lines().next().unwrap_or("").trim_start_matches("error: "))
    })?;
    if options.junit.is_some() {
        let error = Diagnostic::error("usage", "every task would write the same `--junit` file");
        return Err(error.help("each leaves its verdict in the job's `logs`"));
    }
    Ok(())
}

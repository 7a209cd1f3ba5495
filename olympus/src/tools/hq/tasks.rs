//! `olympus hq tasks`: a user's program, many times.

use clap::{Args, value_parser};
use olympus_ir::Diagnostics;

use super::job::{JobFolder, MOST_TASKS, Request, Task};
use super::worker::resource;
use crate::report::Report;

#[derive(Debug, Args)]
pub struct TasksArgs {
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    /// How many tasks; each finds its number, from 0, in $HQ_TASK_ID
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_TASKS))]
    tasks: u64,
    /// The cards that one task needs
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=64))]
    cards: u32,
    /// Let a task run on this many processors, and no card, when none is free
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=4096))]
    cpus: Option<u32>,
    #[command(flatten)]
    job: JobFolder,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl TasksArgs {
    pub fn run(&self) -> Result<Report, Diagnostics> {
        let resource = resource(&olympus_platforms::board(&self.board)?.name);
        let requests = Request::cards_or(&resource, self.cards, self.cpus);
        let task = |_| Task::new(self.command.clone(), requests.clone());
        self.job.write("tasks", &(0..self.tasks).map(task).collect::<Vec<_>>(), Vec::new())
    }
}

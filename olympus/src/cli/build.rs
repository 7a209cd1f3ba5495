//! `olympus build` and `olympus sim`.

use std::path::PathBuf;

use clap::Args;
use olympus::{Destination, Diagnostics, Listener, Plan, PlanOptions, Report, SimOptions, System};

#[derive(Debug, Args)]
pub struct BuildArgs {
    /// The system file
    system: PathBuf,
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    #[command(flatten)]
    options: PlanOptions,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Debug, Args)]
pub struct SimArgs {
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    options: SimOptions,
}

impl BuildArgs {
    pub fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let system = olympus::read(&self.system, &self.board)?;
        listener.messages(system.warnings());
        olympus::emit(&self.plan(&system, listener)?, &self.destination)
    }

    fn plan(&self, system: &System, listener: &dyn Listener) -> Result<Plan, Diagnostics> {
        olympus::plan(system, &self.options).inspect(|plan| listener.messages(plan.warnings()))
    }
}

impl SimArgs {
    pub fn run(&self, wants_json: bool, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let BuildArgs { system, board, destination, .. } = &self.build;
        let options = SimOptions { keeps_stdout_clear: wants_json, ..self.options.clone() };
        let system = olympus::read_and_measure(system, board, destination, &options, listener)?;
        olympus::simulate(&self.build.plan(&system, listener)?, destination, &options, listener)
    }
}

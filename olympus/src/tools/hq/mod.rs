//! `olympus hq`: the files and options with which HyperQueue spreads work over cards and machines.
//!
//! HyperQueue does all the scheduling. Nothing here talks to it.

mod batch;
mod builds;
mod job;
mod pieces;
mod sweep;
mod tasks;
mod worker;

use clap::{Args, Subcommand};
use olympus_ir::Diagnostics;

use super::Tool;
use crate::report::{Listener, Report};

/// Writes job files and workers' resources for HyperQueue.
#[derive(Debug, Args)]
pub struct HqArgs {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print the command that starts a worker with this machine's cards
    Worker(worker::WorkerArgs),
    /// Write a job that runs your program many times, each with a card or on the CPU
    Tasks(tasks::TasksArgs),
    /// Write a job that runs one large batch of a kernel in pieces
    Batch(batch::BatchArgs),
    /// Write a job that simulates a system for many seeds
    Sweep(sweep::SweepArgs),
    /// Write a job that builds a bitstream for each of the points that `explore` lists
    Builds(builds::BuildsArgs),
    /// Run one task of a job that `hq batch` wrote
    #[command(hide = true)]
    Piece(pieces::PieceArgs),
}

impl Tool for HqArgs {
    fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        match &self.command {
            Command::Worker(worker) => worker.run(),
            Command::Tasks(tasks) => tasks.run(),
            Command::Batch(batch) => batch.run(),
            Command::Sweep(sweep) => sweep.run(listener),
            Command::Builds(builds) => builds.run(listener),
            Command::Piece(piece) => piece.run(),
        }
    }
}

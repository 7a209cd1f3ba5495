//! The `olympus` command.
//!
//! A command returns an [`Outcome`], or the diagnostics that refuse its input. This module alone
//! turns them into standard output and an exit status.

mod boards;
pub mod build;
mod claims;
mod cluster;
mod completions;
pub mod console;
mod diff;
mod explore;
mod import;
mod ip;
mod measure;
mod mem;
mod profile;
mod scan;
mod sim;
mod skeleton;
mod summary;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use olympus_ir::diagnostic::Severity;
use olympus_ir::{Diagnostic, Diagnostics, Span};
use serde_json::{Value, json};

const EXIT_FAILED: u8 = 1;
const EXIT_BAD_INPUT: u8 = 2;

/// Builds and verifies FPGA accelerator systems from HLS cores.
#[derive(Debug, Parser)]
#[command(name = "olympus", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Plan a system for a board, and write its Verilog, IP-XACT, scripts and driver
    Build(build::BuildArgs),
    /// Build a system, simulate it in Verilator, and compare it with its bare cores
    Sim(Box<sim::SimArgs>),
    /// Generate on-chip memories alone, from the files of Mnemosyne or ESP
    Mem(Box<mem::MemArgs>),
    /// Print a system file for the output of an HLS tool
    Import(import::ImportArgs),
    /// Run the bare cores, and print the roles, heights and compatibility graph that are seen
    Profile(profile::ProfileArgs),
    /// List the smallest system for each rate, from one core up to the full board
    Explore(explore::ExploreArgs),
    /// Compare two output folders: their decisions, and then their files
    Diff(diff::DiffArgs),
    /// Print a script that completes this command in a shell
    Completions(completions::CompletionsArgs),
    /// Write a stream operator to fill in, and print its entry for the system file
    Skeleton(skeleton::SkeletonArgs),
    /// List the boards, or print one board's file
    Boards(boards::BoardsArgs),
    /// List the kernels of the library, or describe one
    Ip(ip::IpArgs),
    /// Find the library's kernels in a C or C++ program, and write a patch that offloads them
    Scan(Box<scan::ScanArgs>),
}

/// What a command that ran to its end has to say.
#[derive(Debug, Default)]
pub struct Outcome {
    /// For standard output.
    pub text: String,
    /// For standard output, in place of `text`, with `--json`.
    pub json: Value,
    /// For standard error.
    pub errors: Diagnostics,
    /// A simulation failed, or a comparison found a difference.
    pub failed: bool,
}

/// Runs the command line `arguments`, whose first is the program's name.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    // Read apart from the parser, so that a bad command line is answered in JSON too.
    let wants_json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    let result = match Cli::try_parse_from(&arguments) {
        Ok(cli) => execute(&cli.command),
        Err(usage) => return explain_usage(&usage, wants_json),
    };
    let (outcome, status) = match result {
        Ok(outcome) => {
            let status = if outcome.failed { EXIT_FAILED } else { 0 };
            (outcome, status)
        }
        Err(errors) => {
            (Outcome { json: errors_json(&errors), errors, ..Outcome::default() }, EXIT_BAD_INPUT)
        }
    };
    console::report(&outcome.errors);
    finish(&if wants_json { format!("{:#}\n", outcome.json) } else { outcome.text }, status)
}

fn execute(command: &Command) -> Result<Outcome, Diagnostics> {
    match command {
        Command::Build(arguments) => build::run(arguments),
        Command::Sim(arguments) => sim::run(arguments),
        Command::Mem(arguments) => mem::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Profile(arguments) => profile::run(arguments),
        Command::Explore(arguments) => explore::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Completions(arguments) => Ok(completions::run(arguments, Cli::command())),
        Command::Skeleton(arguments) => skeleton::run(arguments),
        Command::Boards(arguments) => boards::run(arguments),
        Command::Ip(arguments) => ip::run(arguments),
        Command::Scan(arguments) => scan::run(arguments),
    }
}

/// Prints the help or the version that was asked for, or what is wrong with the command line.
fn explain_usage(usage: &clap::Error, wants_json: bool) -> ExitCode {
    // As everywhere, a reader that has gone away is no fault of ours.
    let _ = usage.print();
    if !usage.use_stderr() {
        return ExitCode::SUCCESS;
    }
    let error = Diagnostic::error("usage", usage.to_string().trim_start_matches("error: ").trim());
    let text =
        if wants_json { format!("{:#}\n", errors_json(&error.into())) } else { String::new() };
    finish(&text, EXIT_BAD_INPUT)
}

fn finish(text: &str, status: u8) -> ExitCode {
    match console::print(text) {
        Ok(()) => ExitCode::from(status),
        Err(error) => {
            console::report(&error.into());
            ExitCode::from(EXIT_BAD_INPUT)
        }
    }
}

/// The object that `--json` prints when a command is refused.
fn errors_json(diagnostics: &Diagnostics) -> Value {
    let errors = diagnostics.0.iter().filter(|d| d.severity == Severity::Error);
    let errors = errors.map(|error| {
        let span = error.labels.first().map(|(span, _)| span);
        json!({
            "code": error.code,
            "message": error.message,
            "file": span.map(|span| &span.source.name),
            "line": span.map(Span::line),
            "help": error.help,
        })
    });
    json!({"format": olympus_emit::json::FORMAT, "errors": errors.collect::<Vec<_>>()})
}

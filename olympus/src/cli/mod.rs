//! The command line, standard output and the exit status.

mod bar;
mod build;
mod completions;
mod console;
mod replay;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use olympus::tools::{
    BoardsArgs, DiffArgs, ExploreArgs, HqArgs, ImportArgs, IpArgs, MemArgs, ProfileArgs, ScanArgs,
    SkeletonArgs, Tool, VivadoArgs, WeightsArgs,
};
use olympus::{Diagnostic, Diagnostics, Listener, Report};

use self::build::{BuildArgs, SimArgs};
use self::completions::CompletionsArgs;
use self::console::Console;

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
    Build(Json<BuildArgs>),
    /// Build a system, simulate it in Verilator, and compare it with its bare cores
    Sim(Box<Json<SimArgs>>),
    /// Generate on-chip memories alone, from the files of Mnemosyne or ESP
    Mem(Box<Json<MemArgs>>),
    /// Print a system file for the output of an HLS tool, or for an ONNX model
    Import(ImportArgs),
    /// Write the weights of further ONNX models, for a kernel whose weights the host loads
    Weights(Json<WeightsArgs>),
    /// Run the bare cores, and print the roles, heights and compatibility graph that are seen
    Profile(Json<ProfileArgs>),
    /// List the smallest system for each rate, from one core up to the full board
    Explore(Json<ExploreArgs>),
    /// Write job files and workers' resources for HyperQueue, which spreads work over many cards
    Hq(Box<Json<HqArgs>>),
    /// Compare two output folders: their decisions, and then their files
    Diff(Json<DiffArgs>),
    /// Show Vivado's reports beside the plan, and say which key to change
    Vivado(Json<VivadoArgs>),
    /// Print a script that completes this command in a shell
    Completions(CompletionsArgs),
    /// Write a stream operator to fill in, and print its entry for the system file
    Skeleton(Json<SkeletonArgs>),
    /// List the boards, or print one board's file
    Boards(Json<BoardsArgs>),
    /// List the kernels of the library, or describe one
    Ip(Json<IpArgs>),
    /// Find the library's kernels in a C or C++ program, and write a patch that offloads them
    Scan(Box<Json<ScanArgs>>),
}

#[derive(Debug, Args)]
struct Json<T: Args> {
    #[command(flatten)]
    options: T,
    /// Print one JSON object
    #[arg(long, global = true, help_heading = None::<&str>)]
    json: bool,
}

/// Runs the command line `arguments`, whose first is the program's name.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    // Read apart from the parser, so that a bad command line is answered in JSON too.
    let wants_json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    let console = Console::default();
    let (report, status) = match Cli::try_parse_from(&arguments) {
        Ok(cli) => match execute(&cli.command, &console) {
            Ok(report) if report.failed => (report, EXIT_FAILED),
            Ok(report) => (report, 0),
            Err(errors) => (errors.into(), EXIT_BAD_INPUT),
        },
        Err(usage) => return explain_usage(&usage, wants_json),
    };
    console.messages(&report.messages);
    finish(report, wants_json, status)
}

fn execute(command: &Command, console: &Console) -> Result<Report, Diagnostics> {
    match command {
        Command::Sim(sim) => sim.options.run(sim.json, console),
        Command::Import(import) => import.run(console),
        Command::Build(build) => build.options.run(console),
        Command::Weights(weights) => weights.options.run(console),
        Command::Mem(mem) => mem.options.run(console),
        Command::Profile(profile) => profile.options.run(console),
        Command::Explore(explore) => explore.options.run(console),
        Command::Hq(hq) => hq.options.run(console),
        Command::Diff(diff) => diff.options.run(console),
        Command::Vivado(vivado) => vivado.options.run(console),
        Command::Skeleton(skeleton) => skeleton.options.run(console),
        Command::Boards(boards) => boards.options.run(console),
        Command::Ip(ip) => ip.options.run(console),
        Command::Scan(scan) => scan.options.run(console),
        Command::Completions(shell) => {
            let mut report = Report::default();
            report.text = completions::run(shell, Cli::command());
            Ok(report)
        }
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
    finish(Diagnostics::from(error).into(), wants_json, EXIT_BAD_INPUT)
}

fn finish(report: Report, wants_json: bool, status: u8) -> ExitCode {
    match console::print(&if wants_json { format!("{:#}\n", report.json) } else { report.text }) {
        Ok(()) => ExitCode::from(status),
        Err(error) => {
            Console::default().messages(&error.into());
            ExitCode::from(EXIT_BAD_INPUT)
        }
    }
}

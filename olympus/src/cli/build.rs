//! `olympus build`: read, plan, emit, write.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use olympus_folder::Difference;
use olympus_ir::board::Board;
use olympus_ir::plan::Plan;
use olympus_ir::system::System;
use olympus_ir::text::counted;
use olympus_ir::{Diagnostic, Diagnostics};

use super::summary::summary;
use super::{Outcome, claims, console};

/// What there is to plan.
#[derive(Clone, Debug, Args)]
pub struct SystemArgs {
    /// The system file
    pub system: PathBuf,
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    pub board: String,
    /// The kernel clock [default: the system file's, or else the board's]
    #[arg(long, value_name = "F", value_parser = parse_clock)]
    pub clock_mhz: Option<f64>,
    /// Whether arrays may share RAM blocks
    #[arg(
        long,
        default_value = "on",
        action = ArgAction::Set,
        value_parser = PossibleValuesParser::new(["on", "off"]).map(|word| word == "on"),
    )]
    pub sharing: bool,
}

impl SystemArgs {
    /// Warnings go to standard error.
    pub fn read(&self) -> Result<(System, Board), Diagnostics> {
        let board = olympus_platforms::board(&self.board)?;
        let (system, warnings) = olympus_read::system(&self.system, &board.name)?;
        console::report(&warnings);
        Ok((system, board))
    }

    pub fn options(&self) -> olympus_planner::Options {
        olympus_planner::Options { clock_mhz: self.clock_mhz, sharing: self.sharing }
    }
}

#[derive(Clone, Debug, Args)]
pub struct BuildArgs {
    #[command(flatten)]
    pub source: SystemArgs,
    /// The output folder [default: build/SYSTEM-BOARD]
    #[arg(short = 'o', long = "out-dir", id = "out_dir", value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the output folder is not up to date
    #[arg(long)]
    pub check: bool,
    /// Overwrite or remove generated files even if they were edited
    #[arg(long, conflicts_with = "check")]
    pub force: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl BuildArgs {
    pub fn folder(&self, system: &str, board: &str) -> PathBuf {
        self.output.clone().unwrap_or_else(|| Path::new("build").join(format!("{system}-{board}")))
    }
}

fn parse_clock(text: &str) -> Result<f64, &'static str> {
    let clock = text.parse().ok().filter(|mhz| (1.0..=1000.0).contains(mhz));
    clock.ok_or("give a frequency from 1 to 1000, in MHz")
}

#[derive(Debug)]
pub struct Built {
    pub plan: Plan,
    pub folder: PathBuf,
    /// What `--check` found. Without it the folder is now up to date, and this is empty.
    pub differences: Vec<Difference>,
}

impl Built {
    /// The failure of `--check`, if it found a difference.
    pub fn out_of_date(&self) -> Option<Diagnostic> {
        let (folder, files) =
            (self.folder.display(), counted(self.differences.len() as u64, "file"));
        (!self.differences.is_empty()).then(|| {
            Diagnostic::error("out-of-date", format!("`{folder}` is out of date in {files}"))
                .help("run the same command without `--check`")
        })
    }
}

/// Plans the system and brings its folder up to date.
pub fn build(arguments: &BuildArgs) -> Result<Built, Diagnostics> {
    write(arguments, plan(arguments)?)
}

/// Reads and plans the system, and writes nothing. Warnings go to standard error.
pub fn plan(arguments: &BuildArgs) -> Result<Plan, Diagnostics> {
    let (system, board) = arguments.source.read()?;
    plan_system(arguments, system, board)
}

pub fn plan_system(
    arguments: &BuildArgs,
    system: System,
    board: Board,
) -> Result<Plan, Diagnostics> {
    let plan = olympus_planner::plan(&system, &board, arguments.source.options())?;
    console::report(&olympus_read::report_warnings(&system, &plan.board, plan.clock_mhz));
    console::report(&Diagnostics(olympus_platforms::warnings(&plan)));
    Ok(plan)
}

/// Brings the folder up to date with `plan`, or with `--check` compares the two.
pub fn write(arguments: &BuildArgs, plan: Plan) -> Result<Built, Diagnostics> {
    let files = olympus_emit::files(&plan);
    let folder = arguments.folder(&plan.system.name, &plan.board.name);
    let differences = if arguments.check {
        olympus_folder::check(&folder, &files)?
    } else {
        olympus_folder::write(&folder, &files, arguments.force)?;
        Vec::new()
    };
    Ok(Built { plan, folder, differences })
}

pub(super) fn run(arguments: &BuildArgs) -> Result<Outcome, Diagnostics> {
    let built = build(arguments)?;
    let folder = built.folder.display();
    let mut outcome = Outcome { json: olympus_emit::json::plan(&built.plan), ..Outcome::default() };
    if !arguments.check {
        console::report(&Diagnostics(Vec::from_iter(claims::unchecked(&built))));
        outcome.text = format!("{}\nWrote {folder}\n", summary(&built.plan));
        return Ok(outcome);
    }
    outcome.json["differences"] = serde_json::json!(built.differences);
    if let Some(error) = built.out_of_date() {
        outcome.text = built.differences.iter().map(|file| format!("{file}\n")).collect();
        outcome.failed = true;
        outcome.errors.push(error);
    } else {
        outcome.text = format!("{folder} is up to date\n");
    }
    Ok(outcome)
}

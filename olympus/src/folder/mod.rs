//! The third step: from a plan to its output folder.

pub mod claims;

use std::path::{Path, PathBuf};

use clap::Args;
use olympus_folder::Difference;
use olympus_ir::text::counted;
use olympus_ir::{Diagnostic, Diagnostics};

use crate::plan::Plan;
use crate::report::Report;

/// The output folder, and what may be done to it.
#[derive(Clone, Debug, Default, Args)]
pub struct Destination {
    /// The output folder [default: build/SYSTEM-BOARD]
    #[arg(short = 'o', long = "out-dir", id = "out_dir", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Write nothing, and fail if the output folder is not up to date
    #[arg(long)]
    pub check: bool,
    /// Overwrite or remove generated files even if they were edited
    #[arg(long, conflicts_with = "check")]
    pub force: bool,
}

impl Destination {
    /// Writes to `folder`, and loses no edit.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    pub(crate) fn path(&self, system: &str, board: &str) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| Path::new("build").join(format!("{system}-{board}")))
    }
}

/// Brings the output folder up to date: Verilog, IP-XACT, scripts, driver and report.
///
/// The folder changes whole or not at all, and only in files that Olympus wrote.
///
/// ```
/// use olympus::Destination;
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
/// let system = olympus::read("../examples/scale/system.yaml", "pynq-z1")?;
/// let plan = olympus::plan(&system, &Default::default())?;
/// let only_check = Destination { check: true, ..Destination::at(folder) };
/// assert!(olympus::emit(&plan, &only_check)?.failed);
/// olympus::emit(&plan, &Destination::at(folder))?;
/// assert!(!olympus::emit(&plan, &only_check)?.failed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn emit(plan: &Plan, destination: &Destination) -> Result<Report, Diagnostics> {
    let built = Built::new(plan, destination)?;
    let (folder, mut report) =
        (built.folder.display(), Report { json: plan.json(), ..Report::default() });
    if !destination.check {
        report.text = format!("{}\nWrote {folder}\n", plan.summary());
        report.messages.0.extend(claims::unchecked(&built));
        report.messages.0.extend(claims::unchecked_overlap(&built));
        return Ok(report);
    }
    report.json["differences"] = serde_json::json!(built.differences);
    if let Some(error) = built.out_of_date() {
        report.text = built.differences.iter().map(|file| format!("{file}\n")).collect();
        report.failed = true;
        report.messages.push(error);
    } else {
        report.text = format!("{folder} is up to date\n");
    }
    Ok(report)
}

/// A plan beside its folder.
pub struct Built<'a> {
    pub plan: &'a olympus_ir::plan::Plan,
    pub folder: PathBuf,
    /// What a check found. Without one the folder is now up to date, and this is empty.
    differences: Vec<Difference>,
}

impl<'a> Built<'a> {
    pub fn new(
        Plan { inner: plan, .. }: &'a Plan,
        destination: &Destination,
    ) -> Result<Self, Diagnostics> {
        let files = olympus_emit::files(plan);
        let folder = destination.path(&plan.system.name, &plan.board.name);
        let differences = if destination.check {
            olympus_folder::check(&folder, &files)?
        } else {
            olympus_folder::write(&folder, &files, destination.force)?;
            Vec::new()
        };
        Ok(Self { plan, folder, differences })
    }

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

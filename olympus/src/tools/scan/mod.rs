//! `olympus scan`: find, confirm, verify, write.

mod report;
mod times;
mod trial;
mod verify;

use std::path::{self, Path, PathBuf};

use clap::Args;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_scan::offload::{Block, Offload};
use olympus_scan::{Library, Scan};
use olympus_sim::data::Assignment;

use super::Tool;
use crate::report::{Listener, Report};

/// Finds the library's kernels in a C or C++ program, and writes a patch that offloads them.
#[derive(Debug, Args)]
pub struct ScanArgs {
    /// C and C++ files, and folders of them
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Look for headers here too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro, as the program's build does
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    definitions: Vec<String>,
    /// Add a folder of your own kernels
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// Write the system file, the adapters and the patch here
    #[arg(short = 'o', long = "out-dir", id = "out_dir", value_name = "DIR")]
    output: Option<PathBuf>,
    /// Confirm the differences of this block, or of `all`
    #[arg(long, value_name = "BLOCK", value_delimiter = ',')]
    accept: Vec<String>,
    /// Leave this block on the CPU
    #[arg(long, value_name = "BLOCK", value_delimiter = ',')]
    skip: Vec<String>,
    /// Use only these targets, such as `fpga` or `gpu` [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    target: Vec<String>,
    /// Set a parameter of a block's kernel
    #[arg(long, value_name = "BLOCK.PARAMETER=VALUE")]
    set: Vec<Assignment>,
    /// The folder in which the patch applies and the commands run [default: the working folder, if it holds the sources]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Overwrite or remove generated files even if they were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    trial: TrialArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Verification")]
struct TrialArgs {
    /// Test each block on each target at hand, and keep the fastest that agrees
    #[arg(long, requires_all = ["test", "out_dir"])]
    verify: bool,
    /// The shell command that builds the program
    #[arg(long, value_name = "COMMAND", requires = "verify")]
    build: Option<String>,
    /// The shell command that runs it
    #[arg(long, value_name = "COMMAND", requires = "verify")]
    test: Option<String>,
    /// The FPGA to simulate: a name from `olympus boards`, or the path of a board file
    #[arg(long, requires = "verify")]
    board: Option<String>,
    /// A file that the test writes, to compare besides its standard output
    #[arg(long, value_name = "FILE", requires = "verify")]
    compare: Vec<PathBuf>,
    /// The error allowed in a real number, as a share of the largest of its column
    #[arg(long, value_name = "REL", default_value = "1e-4", value_parser = crate::data::parse_tolerance, requires = "verify")]
    tolerance: f64,
    /// Keep a block that agrees even if it is slower than the CPU
    #[arg(long, requires = "verify")]
    keep_slower: bool,
}

impl Tool for ScanArgs {
    fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let library = Library::new(olympus_library::patterns(&self.library)?)?;
        let scan = olympus_scan::scan(&self.sources, &self.include, &self.definitions, &library)?;
        listener.messages(&scan.notes);
        let mut blocks = self.blocks(&scan, &library)?;
        let Some(folder) = &self.output else {
            return Ok(report::outcome(self, &scan, None, None));
        };
        let offload = Offload {
            scan: &scan,
            library: &library,
            root: self.root(&scan.edited_files(&blocks))?,
        };
        let verdicts = (self.trial.verify)
            .then(|| verify::choose(self, &offload, folder, &mut blocks, listener))
            .transpose()?;
        blocks.retain(|block| self.accepts(block.found));

        let mut files = Vec::new();
        let has_system = blocks.iter().any(Block::needs_kernel);
        if !blocks.is_empty() {
            files = offload.adapters(&blocks);
            files.push(offload.patch(&blocks));
            files.extend(
                has_system.then(|| offload.system_file(&blocks, &self.libraries_from(folder))),
            );
        }
        olympus_folder::write(folder, &files, self.force)?;
        if has_system {
            // A parameter that the kernel refuses is reported now, and not by a later `build`.
            olympus_read::system(&folder.join("system.yaml"), "")?;
        }
        Ok(report::outcome(self, &scan, Some((&offload, &blocks)), verdicts.as_ref()))
    }
}

impl ScanArgs {
    fn accepts(&self, found: &olympus_scan::Match) -> bool {
        found.differences.to_confirm.is_empty()
            || self.accept.iter().any(|name| name == "all" || *name == found.block)
    }

    fn allows(&self, target: &String) -> bool {
        self.target.is_empty() || self.target.contains(target)
    }

    fn skips(&self, found: &olympus_scan::Match) -> bool {
        self.skip.contains(&found.block) || !found.targets.iter().any(|target| self.allows(target))
    }

    /// What can be offloaded, less what is skipped.
    fn blocks<'s>(&self, scan: &'s Scan, library: &Library) -> Result<Vec<Block<'s>>, Diagnostics> {
        let names = self
            .accept
            .iter()
            .filter(|name| *name != "all")
            .chain(&self.skip)
            .chain(self.set.iter().map(|set| &set.kernel));
        let unknown = names
            .filter(|name| scan.matches.iter().all(|found| found.block != **name))
            .map(|name| {
                let known = scan.matches.iter().map(|found| found.block.as_str());
                Diagnostic::error("unknown-block", format!("there is no block `{name}`"))
                    .suggest(name, known)
            });
        let targets = library.targets();
        let strange =
            self.target.iter().filter(|name| !targets.contains(name.as_str())).map(|name| {
                Diagnostic::error("unknown-target", format!("there is no target `{name}`"))
                    .suggest(name, targets.iter().copied())
            });
        Diagnostics(unknown.chain(strange).collect()).into_result()?;
        let mut blocks = scan.blocks();
        blocks.retain(|block| !self.skips(block.found));
        for block in &mut blocks {
            let own = self.set.iter().filter(|set| set.kernel == block.found.block);
            block.targets.retain(|target| self.allows(target));
            block.settings.extend(own.map(|set| (set.name.clone(), set.value.clone())));
        }
        Ok(blocks)
    }

    fn root(&self, edited: &[&Path]) -> Result<PathBuf, Diagnostic> {
        let whole = |path: &Path| {
            path.canonicalize().map_err(|error| {
                Diagnostic::error(
                    "unreadable-file",
                    format!("cannot read `{}`: {error}", path.display()),
                )
            })
        };
        let files = edited.iter().map(|file| whole(file)).collect::<Result<Vec<_>, _>>()?;
        let holds_all =
            |folder: &&Path| folder.is_dir() && files.iter().all(|file| file.starts_with(folder));
        let given = whole(self.root.as_deref().unwrap_or(Path::new(".")))?;
        let first = whole(&self.sources[0])?;
        let others = first.ancestors().filter(|_| self.root.is_none());
        let root =
            std::iter::once(given.as_path()).chain(others).find(holds_all).map(Path::to_owned);
        root.ok_or_else(|| {
            Diagnostic::error(
                "bad-root",
                format!("`{}` does not hold the files to patch", given.display()),
            )
        })
    }

    /// The user's libraries, as a system file in `folder` names them.
    fn libraries_from(&self, folder: &Path) -> Vec<PathBuf> {
        let whole = |path: &Path| {
            path.canonicalize()
                .or_else(|_| path::absolute(path))
                .unwrap_or_else(|_| path.to_owned())
        };
        let relative = |library: &PathBuf| {
            pathdiff::diff_paths(whole(library), whole(folder)).unwrap_or_else(|| whole(library))
        };
        self.library
            .iter()
            .filter(|library| olympus_library::has_kernels(library))
            .map(relative)
            .collect()
    }
}

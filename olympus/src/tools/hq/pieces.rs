//! The tasks of `olympus hq batch`: one for each piece, and a last that joins their outputs.
//!
//! A task may run twice, or be cut off, when a worker is lost. So it changes nothing that it reads,
//! and each file that it writes appears whole or not at all.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use olympus_ir::{Diagnostic, Diagnostics, Source};
use serde::{Deserialize, Serialize};

use super::worker::variable;
use crate::report::Report;

pub const DESCRIPTION: &str = "batch.json";

#[derive(Serialize, Deserialize)]
pub struct Batch {
    /// The path of `olympus-run`.
    pub runner: String,
    pub on_cpu: Vec<String>,
    pub resource: String,
    pub kernel: String,
    pub jobs: u64,
    /// The first job of each piece, and how many it has.
    pub shares: Vec<(u64, u64)>,
    pub inputs: Vec<File>,
    pub outputs: Vec<File>,
    pub scalars: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub path: String,
    /// It has a part for each job.
    pub repeats: bool,
    /// Of one such part or of the whole, unless that depends on scalars.
    pub bytes: Option<u64>,
}

#[derive(Debug, Args)]
pub struct PieceArgs {
    description: PathBuf,
    task: usize,
}

fn failed(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::error("bad-file", format!("`{}`: {error}", path.as_ref().display()))
}

impl File {
    pub fn size(&self) -> Result<u64, Diagnostic> {
        let (mut start, file) =
            (Vec::new(), fs::File::open(&self.path).map_err(failed(&self.path))?);
        (&file).take(6).read_to_end(&mut start).map_err(failed(&self.path))?;
        if start == b"\x93NUMPY" {
            let error =
                Diagnostic::error("bad-file", format!("`{}` is NumPy's, and not raw", self.path));
            return Err(error.help("save its bytes with `tofile`"));
        }
        Ok(file.metadata().map_err(failed(&self.path))?.len())
    }

    /// The size of one job's part, or of a constant, if the file is that of a batch of `jobs`.
    pub fn share_bytes(&self, jobs: u64) -> Result<u64, Diagnostic> {
        let (size, parts) = (self.size()?, if self.repeats { jobs } else { 1 });
        if size % parts == 0 && self.bytes.is_none_or(|bytes| bytes == size / parts) {
            return Ok(size / parts);
        }
        let each = self.bytes.map_or("equal size".into(), |bytes| format!("{bytes} bytes"));
        let parts = olympus_ir::text::counted(parts, "part");
        let message = format!(
            "`{}` has {size} bytes, but `{}` needs {parts} of {each}",
            self.path, self.name
        );
        Err(Diagnostic::error("bad-size", message))
    }
}

impl PieceArgs {
    pub fn run(&self) -> Result<Report, Diagnostics> {
        let batch: Batch = serde_json::from_str(&Source::read(&self.description)?.text)
            .map_err(|error| failed(&self.description)(error.into()))?;
        let folder = self.description.with_file_name("pieces");
        fs::create_dir_all(&folder).map_err(failed(&folder))?;
        match batch.shares.get(self.task) {
            Some(&share) => batch.run_piece(&folder, self.task, share)?,
            None => batch.outputs.iter().try_for_each(|output| batch.join(&folder, output))?,
        }
        Ok(Report::default())
    }
}

impl Batch {
    fn run_piece(
        &self,
        folder: &Path,
        task: usize,
        (first, jobs): (u64, u64),
    ) -> Result<(), Diagnostic> {
        let work = tempfile::tempdir_in(folder).map_err(failed(folder))?;
        let mut command = self.program();
        command.args(["--kernel", &self.kernel, "--jobs", &jobs.to_string()]);
        for input in &self.inputs {
            let (bytes, mut path) = (input.share_bytes(self.jobs)?, PathBuf::from(&input.path));
            if input.repeats {
                path = work.path().join(format!("{}.in", input.name));
                copy_part(&input.path, first * bytes, jobs * bytes, &path)
                    .map_err(failed(&input.path))?;
            }
            command.arg("--input").arg(format!("{}={}", input.name, path.display()));
        }
        for (name, value) in &self.scalars {
            command.arg("--set").arg(format!("{name}={value}"));
        }
        let draft = |output: &File| work.path().join(format!("{}.out", output.name));
        for output in &self.outputs {
            command.arg("--output").arg(format!("{}={}", output.name, draft(output).display()));
        }
        let program = PathBuf::from(command.get_program());
        let status = command.status().map_err(|error| {
            failed(&program)(error).help("`make` in the host folder builds `olympus-run`")
        })?;
        if !status.success() {
            return Err(Diagnostic::error(
                "program-failed",
                format!("`{}` ended with {status}", program.display()),
            ));
        }
        self.outputs.iter().try_for_each(|output| {
            let path = draft(output).to_string_lossy().into_owned();
            File { name: output.name.clone(), path, ..*output }.share_bytes(jobs)?;
            let piece = piece(folder, task, output);
            fs::File::open(draft(output))
                .and_then(|file| file.sync_all())
                .map_err(failed(&piece))?;
            fs::rename(draft(output), &piece).map_err(failed(&piece))
        })
    }

    fn program(&self) -> Command {
        let has_card = std::env::var_os(variable(&self.resource)).is_some();
        if let (false, [program, arguments @ ..]) = (has_card, &self.on_cpu[..]) {
            let mut command = Command::new(program);
            command.args(arguments);
            return command;
        }
        // `olympus sim --run` names a driver of its own, with the runner beside it.
        let simulated =
            std::env::var_os("OLYMPUS_SIMULATOR").and(std::env::var_os("OLYMPUS_LIBRARY"));
        let beside = |library| Path::new(&library).with_file_name("olympus-run");
        Command::new(simulated.map_or_else(|| self.runner.clone().into(), beside))
    }

    fn join(&self, folder: &Path, output: &File) -> Result<(), Diagnostic> {
        let path = Path::new(&output.path);
        let work = tempfile::tempdir_in(path.parent().unwrap_or(path)).map_err(failed(path))?;
        let draft = work.path().join("whole");
        let mut whole = fs::File::create(&draft).map_err(failed(path))?;
        for piece in (0..self.shares.len()).map(|task| piece(folder, task, output)) {
            let mut part = fs::File::open(&piece).map_err(failed(&piece))?;
            io::copy(&mut part, &mut whole).map_err(failed(path))?;
        }
        whole.sync_all().and_then(|()| fs::rename(draft, path)).map_err(failed(path))
    }
}

fn piece(folder: &Path, task: usize, output: &File) -> PathBuf {
    folder.join(format!("{task}.{}", output.name))
}

fn copy_part(from: &str, start: u64, bytes: u64, to: &Path) -> io::Result<()> {
    let mut file = fs::File::open(from)?;
    file.seek(SeekFrom::Start(start))?;
    io::copy(&mut file.take(bytes), &mut fs::File::create(to)?).map(drop)
}

//! Runs batches through the shipped driver, by way of its `olympus-run` program.

mod compile;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use olympus_ir::plan::Plan;
use olympus_ir::system::{Interface, ScalarScope};
use serde::Deserialize;

use crate::protocol::{self, Reply, Request};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The driver could not be compiled or started.
    #[error("{0}")]
    Setup(String),
    /// The driver ran, and this is the error that it reported.
    #[error("{0}")]
    Failed(String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Setup(format!("cannot run the host driver: {error}"))
    }
}

impl From<verilator_sys::Error> for Error {
    fn from(error: verilator_sys::Error) -> Self {
        Self::Setup(error.to_string())
    }
}

/// The jobs of one kernel.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub kernel: &'a Interface,
    pub jobs: u64,
    /// Host bytes for each of `Interface::host_buffers`; empty for one that is not loaded.
    pub inputs: &'a [Vec<u8>],
    /// Host bytes for each of `Interface::scalars_per(ScalarScope::Run)`.
    pub scalars: &'a [Vec<u8>],
}

/// What became of one [`Batch`].
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Report {
    /// Host bytes for each of `Interface::host_buffers`; empty for one that is not stored.
    #[serde(skip)]
    pub outputs: Vec<Vec<u8>>,
    /// One for each unit that the card offered, even if it got no job.
    pub units: Vec<UnitReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct UnitReport {
    /// Its place in `KernelPlan::units`.
    pub unit: usize,
    pub jobs: u64,
    /// From the status records, summed over `runs`.
    pub cycles: u64,
    /// The pieces that its jobs came in. The run that checks the plan is not counted.
    pub runs: u64,
}

/// The compiled driver of one plan, which reaches only the simulator.
#[derive(Clone, Debug)]
pub struct Runner {
    folder: PathBuf,
}

impl Runner {
    /// Compiles the driver in [`crate::files`], unless `cache` has it. Any number of processes may
    /// share the cache. The runtime is compiled once for each set of parts.
    pub fn compile(plan: &Plan, cache: &Path) -> Result<Self, Error> {
        compile::driver(&crate::files(plan), cache).map(|folder| Self { folder })
    }

    /// The driver as a shared library, which the Python package can load.
    pub fn library(&self) -> PathBuf {
        self.folder.join(compile::LIBRARY)
    }

    /// Runs `batches` one after another over one connection, while `answer` plays the card on
    /// the calling thread.
    pub fn run(
        &self,
        batches: &[Batch],
        answer: impl FnMut(Request) -> Reply,
    ) -> Result<Vec<Report>, Error> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path();
        let mut command = Command::new(self.folder.join(compile::PROGRAM));
        for (number, batch) in batches.iter().enumerate() {
            command.args(batch.write_arguments(&folder.join(number.to_string()))?);
        }
        let (reports, messages) = (folder.join("reports"), folder.join("messages"));
        command.stdin(Stdio::null());
        command.stdout(File::create(&reports)?).stderr(File::create(&messages)?);

        let status = protocol::serve(&mut command, answer)?;
        if !status.success() {
            let messages = fs::read_to_string(messages)?;
            return Err(Error::Failed(match messages.trim().strip_prefix("error: ") {
                Some(message) => message.to_owned(),
                None => format!("the host driver ended with {status}\n{messages}"),
            }));
        }
        let reports = fs::read_to_string(reports)?;
        let finish = |(number, (batch, line)): (usize, (&Batch, &str))| {
            let report: Report = serde_json::from_str(line).map_err(io::Error::from)?;
            Ok(Report { outputs: batch.read_outputs(&folder.join(number.to_string()))?, ..report })
        };
        batches.iter().zip(reports.lines()).enumerate().map(finish).collect()
    }
}

impl Batch<'_> {
    /// Leaves the inputs in `folder`, and returns the part of the command line that names them.
    fn write_arguments(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::create_dir(folder)?;
        let jobs = self.jobs.to_string();
        let mut arguments =
            ["--kernel", &self.kernel.name, "--jobs", &jobs].map(OsString::from).to_vec();
        let mut name_file = |option: &str, name: &str, path: &Path| {
            let mut assignment = OsString::from(format!("{name}="));
            assignment.push(path);
            arguments.extend([option.into(), assignment]);
        };
        let buffers = self.kernel.host_buffers();
        let loaded = (buffers.iter().zip(self.inputs))
            .filter(|(buffer, _)| buffer.role.is_loaded())
            .map(|(buffer, bytes)| (&buffer.name, bytes));
        let scalars = self.kernel.scalars_per(ScalarScope::Run).map(|scalar| &scalar.name);
        for (number, (name, bytes)) in loaded.chain(scalars.zip(self.scalars)).enumerate() {
            let path = folder.join(format!("{number}.in"));
            fs::write(&path, bytes)?;
            name_file("--input", name, &path);
        }
        for (number, buffer) in buffers.iter().enumerate() {
            if buffer.role.is_stored() {
                name_file("--output", &buffer.name, &output_path(folder, number));
            }
        }
        Ok(arguments)
    }

    fn read_outputs(&self, folder: &Path) -> io::Result<Vec<Vec<u8>>> {
        let buffers = self.kernel.host_buffers().into_iter().enumerate();
        buffers
            .map(|(number, buffer)| match buffer.role.is_stored() {
                true => fs::read(output_path(folder, number)),
                false => Ok(Vec::new()),
            })
            .collect()
    }
}

fn output_path(folder: &Path, buffer: usize) -> PathBuf {
    folder.join(format!("{buffer}.out"))
}

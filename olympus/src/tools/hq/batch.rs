//! `olympus hq batch`: one batch of a kernel, cut into pieces for many cards.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use olympus_ir::plan::{Plan, SizedKernel};
use olympus_ir::system::{HostBuffer, Repeat, Role};
use olympus_ir::{Diagnostic, Diagnostics, OutputFile};

use super::job::{JobFolder, MOST_TASKS, Request, Task, absolute, olympus, shares};
use super::pieces::{self, Batch, File};
use super::worker::resource;
use crate::folder::Destination;
use crate::plan::{PlanOptions, plan};
use crate::report::Report;
use crate::system::read;

#[derive(Debug, Args)]
pub struct BatchArgs {
    /// The system file
    system: PathBuf,
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    #[command(flatten)]
    options: PlanOptions,
    /// The folder that `build` wrote, with `make` run in its `host` [default: build/SYSTEM-BOARD]
    #[arg(long, value_name = "DIR")]
    built: Option<PathBuf>,
    /// [default: the only one]
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The jobs in the whole batch [default: as many as the input files hold]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    jobs: Option<u64>,
    /// The raw bytes of a buffer
    #[arg(long, value_name = "NAME=FILE", value_parser = named)]
    input: Vec<(String, String)>,
    /// Where a buffer is left, once all its pieces are there
    #[arg(long, value_name = "NAME=FILE", value_parser = named, required = true)]
    output: Vec<(String, String)>,
    /// A scalar
    #[arg(long, value_name = "NAME=VALUE", value_parser = named)]
    set: Vec<(String, String)>,
    /// Among how many tasks the jobs are divided
    #[arg(long, value_name = "N", default_value = "100", value_parser = value_parser!(u64).range(1..=MOST_TASKS))]
    tasks: u64,
    /// The processors that the CPU program takes
    #[arg(long, value_name = "N", default_value = "1", requires = "on_cpu")]
    #[arg(value_parser = value_parser!(u32).range(1..=4096))]
    cpus: u32,
    #[command(flatten)]
    job: JobFolder,
    /// A program that does a piece on the CPU when no card is free; it gets the options of `olympus-run`
    #[arg(last = true, value_name = "CPU PROGRAM")]
    on_cpu: Vec<String>,
}

fn named(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and its value")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn refuse(message: String) -> Diagnostic {
    Diagnostic::error("bad-batch", message)
}

impl BatchArgs {
    pub fn run(&self) -> Result<Report, Diagnostics> {
        let plan = plan(&read(&self.system, &self.board)?, &self.options)?.inner;
        let kernel = self.kernel(&plan)?;
        self.check_names(kernel)?;
        let jobs = self.count_jobs(kernel)?;
        let built = Destination { folder: self.built.clone(), ..Destination::default() };
        let files = |given: &[(String, String)]| {
            given.iter().map(|own| file(kernel, own)).collect::<Result<_, _>>()
        };
        let batch = Batch {
            runner: absolute(
                &built.path(&plan.system.name, &plan.board.name).join("host/build/olympus-run"),
            )?,
            on_cpu: self.on_cpu.clone(),
            resource: resource(&plan.board.name),
            kernel: kernel.name.clone(),
            jobs,
            shares: shares(jobs, self.tasks).collect(),
            inputs: files(&self.input)?,
            outputs: files(&self.output)?,
            scalars: self.set.clone(),
        };
        batch.inputs.iter().try_for_each(|input| input.share_bytes(jobs).map(drop))?;
        for (at, output) in batch.outputs.iter().enumerate() {
            if batch
                .inputs
                .iter()
                .chain(&batch.outputs[..at])
                .any(|other| is_same(&other.path, &output.path))
            {
                let error = refuse(format!(
                    "`{}` would be overwritten: the command names it twice",
                    output.path
                ));
                return Err(error.help("write to another file").into());
            }
            olympus_sim::data::check_writable(Path::new(&output.path))?;
        }

        let cpus = (!self.on_cpu.is_empty()).then_some(self.cpus);
        let requests = Request::cards_or(&batch.resource, plan.fpgas().len() as u32, cpus);
        let (program, description) = (olympus()?, self.job.at(pieces::DESCRIPTION)?);
        let command = |id: usize| {
            [&program, "hq", "piece", &description, &id.to_string()].map(String::from).to_vec()
        };
        let mut tasks: Vec<_> =
            (0..batch.shares.len()).map(|id| Task::new(command(id), requests.clone())).collect();
        tasks.push(Task {
            is_last: true,
            ..Task::new(command(tasks.len()), vec![Request::cpus(1)])
        });
        let text = serde_json::to_string(&batch).expect("it is plain data");
        self.job.write(
            &format!("{}-batch", kernel.name),
            &tasks,
            vec![OutputFile::new(pieces::DESCRIPTION, text)],
        )
    }

    fn kernel<'p>(&self, plan: &'p Plan) -> Result<&'p SizedKernel, Diagnostic> {
        let kernels = &plan.system.kernels;
        let names = kernels.iter().map(|kernel| kernel.name.as_str());
        let kernel = match (&self.kernel, &kernels[..]) {
            (None, [only]) => only,
            (None, _) => {
                return Err(refuse("the system has several kernels".into()).help("give `--kernel`"));
            }
            (Some(name), _) => {
                (kernels.iter().find(|kernel| &kernel.name == name)).ok_or_else(|| {
                    refuse(format!("there is no kernel `{name}`")).suggest(name, names)
                })?
            }
        };
        if kernel.stateful || kernel.batch_steps.is_some() {
            let why =
                if kernel.stateful { "keeps state from job to job" } else { "takes a stream" };
            return Err(refuse(format!("`{}` {why}, so its batch cannot be cut", kernel.name)));
        }
        Ok(kernel)
    }

    fn check_names(&self, kernel: &SizedKernel) -> Result<(), Diagnostic> {
        let buffers = kernel.host_buffers();
        let with = |has: fn(Role) -> bool| {
            buffers.iter().filter(move |own| has(own.role)).map(|own| own.name.as_str())
        };
        let (inputs, outputs) =
            (with(|role| role != Role::Out), with(|role| matches!(role, Role::Out | Role::Inout)));
        let scalars = kernel
            .scalars
            .iter()
            .filter(|own| buffers.iter().all(|buffer| buffer.name != own.name));
        let lists: [(_, _, Vec<&str>); 3] = [
            ("input", &self.input, inputs.clone().collect()),
            ("output", &self.output, outputs.collect()),
            ("scalar", &self.set, scalars.map(|own| own.name.as_str()).collect()),
        ];
        for (what, given, known) in lists {
            for (at, (name, _)) in given.iter().enumerate() {
                if !known.contains(&name.as_str()) {
                    return Err(refuse(format!("`{}` has no {what} `{name}`", kernel.name))
                        .suggest(name, known));
                }
                if given[..at].iter().any(|(earlier, _)| earlier == name) {
                    return Err(refuse(format!("the {what} `{name}` is given twice")));
                }
            }
        }
        match inputs.into_iter().find(|name| self.input.iter().all(|(given, _)| given != name)) {
            Some(name) => Err(refuse(format!("`{name}` was not given"))
                .help(format!("add `--input {name}=FILE`"))),
            None => Ok(()),
        }
    }

    /// A length, or a series that may be one long signal, leaves the number open.
    fn count_jobs(&self, kernel: &SizedKernel) -> Result<u64, Diagnostic> {
        if let Some(jobs) = self.jobs {
            return Ok(jobs);
        }
        for given in self.input.iter().filter(|(name, _)| !kernel.shapes.series.contains(name)) {
            let input = file(kernel, given)?;
            if let Some(bytes) = input.bytes.filter(|&bytes| bytes > 0 && input.repeats) {
                return Ok((input.size()? / bytes).max(1));
            }
        }
        Err(refuse("no input tells the number of jobs".into()).help("give `--jobs`"))
    }
}

fn file(kernel: &SizedKernel, (name, path): &(String, String)) -> Result<File, Diagnostic> {
    let buffer: HostBuffer =
        (kernel.host_buffers().into_iter().find(|buffer| &buffer.name == name))
            .expect("the names were checked");
    let arrays = kernel.arrays.iter().map(|own| (&own.name, own.length.is_some()));
    let streams = kernel.streams.iter().map(|own| (&own.name, own.length.is_some()));
    let has_length = arrays.chain(streams).any(|own| own == (name, true));
    Ok(File {
        name: name.clone(),
        path: absolute(Path::new(path))?,
        repeats: buffer.repeat() == Repeat::EachJob,
        bytes: (!has_length).then(|| buffer.job_bytes()),
    })
}

fn is_same(a: &str, b: &str) -> bool {
    let real = |path: &str| Path::new(path).canonicalize().unwrap_or_else(|_| path.into());
    real(a) == real(b)
}

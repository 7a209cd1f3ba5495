//! From the user's data options to the jobs of each kernel.

use super::lengths;
use std::collections::BTreeMap;

use olympus_ir::element::Number;
use olympus_ir::system::{BATCH_HEADER, HostBuffer, Interface, Role, Scalar, ScalarScope};
use olympus_ir::{Diagnostic, Diagnostics, names};

use super::file::{DataFile, MOST_BYTES};
use super::location::Location;
use super::options::{DataOptions, Flag};
use super::{batches, numbers, random, shape, value};
use crate::system::Batch;

/// Of a kernel with lengths, one job this large is test enough.
const LARGE_JOB_BYTES: u64 = 64 << 10;

/// What an output should hold.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Its place in `Interface::host_buffers`.
    pub buffer: usize,
    pub file: String,
    pub bytes: Vec<u8>,
}

/// One kernel's data, checked and complete.
#[derive(Clone, Debug)]
pub struct Stimulus {
    pub batch: Batch,
    /// No file gives an input, or what an output should hold.
    pub is_made_up: bool,
    pub expectations: Vec<Expectation>,
    /// Where outputs go, by their places in `Interface::host_buffers`.
    pub output_files: Vec<(usize, Location)>,
}

impl Stimulus {
    /// Real data, of which nothing is expected.
    pub fn of(batch: Batch) -> Self {
        Self { batch, is_made_up: false, expectations: Vec::new(), output_files: Vec::new() }
    }

    /// One for each kernel. `default_jobs` has the counts to use when nothing else gives one.
    pub fn gather(
        kernels: &[&Interface],
        options: &DataOptions,
        seed: u64,
        default_jobs: &[u64],
    ) -> Result<Vec<Self>, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        options.check_names(kernels, &mut diagnostics);
        let sized: Vec<_> =
            kernels.iter().map(|kernel| diagnostics.recover(sized(kernel, options))).collect();
        let given: Vec<Given> = (sized.iter().zip(default_jobs))
            .filter_map(|(kernel, &jobs)| {
                Some(Given::read(kernel.as_ref()?, options, jobs, &mut diagnostics))
            })
            .collect();
        diagnostics.into_result()?;
        Ok(given.into_iter().map(|given| given.complete(options, seed)).collect())
    }
}

/// `kernel` with the lengths that it has in this run. What the data says of a scalar becomes its default.
fn sized(kernel: &Interface, options: &DataOptions) -> Result<Interface, Diagnostic> {
    let (mut sized, mut open) = (kernel.clone(), lengths::open_scalars(kernel, options)?);
    let mut values = BTreeMap::new();
    for scalar in sized.scalars.iter_mut().filter(|own| kernel.assumed.contains_key(&own.name)) {
        if let Some(number) = open.remove(scalar.name.as_str()) {
            check_range(scalar, &number, || "the length of the data".into())?;
            scalar.default = Some(number);
        }
        values.insert(
            scalar.name.clone(),
            scalar_value(kernel, scalar, options, 1)?.and_then(|own| own.whole()),
        );
    }
    sized.sized_by(|name| values[name])
}

/// What the options give for one kernel. Files go by their buffers' places.
struct Given<'a> {
    kernel: &'a Interface,
    jobs: u64,
    /// The length of the files of a pipeline that takes batches.
    steps: Option<u64>,
    inputs: BTreeMap<usize, DataFile>,
    expects: BTreeMap<usize, DataFile>,
    /// Host bytes of each scalar that has no file.
    scalars: BTreeMap<&'a str, Vec<u8>>,
}

impl<'a> Given<'a> {
    fn read(
        kernel: &'a Interface,
        options: &DataOptions,
        default_jobs: u64,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let buffers = kernel.host_buffers();
        let (batch, mut lengths) = (kernel.batch_steps, Vec::new());
        let [inputs, expects] = [Flag::Input, Flag::Expect].map(|flag| {
            let files = buffers.iter().enumerate().filter_map(|(place, buffer)| {
                let location = Location::new(options.value(flag, kernel, &buffer.name)?);
                let buffer = &if flag == Flag::Expect {
                    numbers::as_expected(buffer)
                } else {
                    buffer.clone()
                };
                if let Some(batch) =
                    batch.filter(|_| buffer.role == Role::In && buffer.name != BATCH_HEADER)
                {
                    let (file, steps) =
                        diagnostics.recover(batches::read_stream(&location, buffer, batch))?;
                    lengths.push((file.name.clone(), steps));
                    return Some((place, file));
                }
                if batches::is_whole(kernel, &buffer.name) {
                    let file =
                        DataFile::read(&location, &HostBuffer { elements: 1, ..buffer.clone() });
                    return Some((place, DataFile { jobs: None, ..diagnostics.recover(file)? }));
                }
                Some((place, diagnostics.recover(read_file(kernel, buffer, &location))?))
            });
            files.collect::<BTreeMap<_, _>>()
        });
        let jobs = agreed_jobs(options.jobs, inputs.values().chain(expects.values()));
        let has_empty_file = inputs.values().any(|file| file.bytes.is_empty());
        let is_large = kernel.has_lengths()
            && buffers.iter().map(HostBuffer::job_bytes).sum::<u64>() > LARGE_JOB_BYTES;
        let jobs = diagnostics.recover(jobs).flatten().unwrap_or(if is_large || has_empty_file {
            1
        } else {
            default_jobs
        });
        diagnostics.recover(check_size(kernel, jobs));
        let mut chain_length = None;
        let scalars = kernel.scalars.iter().filter_map(|scalar| {
            let number = diagnostics.recover(scalar_value(kernel, scalar, options, jobs))??;
            if let (Some(_), Number::Integer(length)) =
                (kernel.shapes.chained_by(&scalar.name), &number)
            {
                chain_length = length.try_into().ok();
            }
            Some((scalar.name.as_str(), scalar.element.encode(&number)))
        });
        let scalars = scalars.collect();
        if options.jobs.is_none() {
            let files = inputs.iter().map(|(&place, file)| (&buffers[place], file));
            diagnostics.recover(shape::check_series(kernel, files, chain_length));
        }
        let steps = diagnostics.recover(batches::agreed_steps(&lengths)).flatten();
        Self { kernel, jobs, steps, inputs, expects, scalars }
    }

    fn complete(mut self, options: &DataOptions, seed: u64) -> Stimulus {
        let (kernel, buffers) = (self.kernel, self.kernel.host_buffers());
        let is_made_up = self.inputs.is_empty() && self.expects.is_empty();
        let inputs =
            buffers.iter().enumerate().map(|(place, buffer)| match self.inputs.remove(&place) {
                Some(file) => file.bytes,
                None if buffer.role.is_loaded() => self.generate(buffer, seed),
                None => Vec::new(),
            });
        let inputs = inputs.collect();
        let scalars = kernel.scalars_per(ScalarScope::Run);
        let scalars = scalars.map(|scalar| self.scalars[scalar.name.as_str()].clone()).collect();
        let expectations = (self.expects.into_iter()).map(|(buffer, file)| Expectation {
            buffer,
            file: file.name,
            bytes: file.bytes,
        });
        let output_files = buffers.iter().enumerate().filter_map(|(place, buffer)| {
            Some((place, Location::new(options.value(Flag::Output, kernel, &buffer.name)?)))
        });
        Stimulus {
            batch: Batch { jobs: self.jobs, inputs, scalars, measured_latency: 0 },
            is_made_up,
            expectations: expectations.collect(),
            output_files: output_files.collect(),
        }
    }

    fn generate(&self, buffer: &HostBuffer, seed: u64) -> Vec<u8> {
        if let Some(most) = self.kernel.batch_steps.filter(|_| buffer.name == BATCH_HEADER) {
            return batches::headers(self.jobs, most, self.steps);
        }
        if let Some(value) = self.scalars.get(buffer.name.as_str()) {
            return value.repeat(self.jobs as usize);
        }
        if let Some(own) = self.kernel.model.as_ref().and_then(|own| own.constant(&buffer.name)) {
            return own.to_vec();
        }
        let mut generator =
            random::generator(seed, &format!("{}.{}", self.kernel.name, buffer.name));
        let count = buffer.run_bytes(self.jobs) / u64::from(buffer.element.bytes());
        random::elements(buffer.element, self.kernel.range_of(&buffer.name), count, &mut generator)
    }
}

fn read_file(
    kernel: &Interface,
    buffer: &HostBuffer,
    location: &Location,
) -> Result<DataFile, Diagnostic> {
    let file =
        DataFile::read(location, buffer).map_err(|error| match kernel.length_of(&buffer.name) {
            Some(length) if error.code == "wrong-size" => error.help(format!(
                "its length, `{}`, is {} by `--set`, the first file or a default",
                length.text, buffer.elements
            )),
            _ => error,
        })?;
    shape::check(kernel, buffer, &file)?;
    if let Some(scalar) = kernel.scalars.iter().find(|scalar| scalar.name == buffer.name) {
        for (job, bytes) in file.bytes.chunks(scalar.element.bytes() as usize).enumerate() {
            let mut bytes = bytes.to_vec();
            value::clean_spare_bits(scalar.element, &mut bytes);
            let origin = || format!("job {job} of `{}`", file.name);
            check_range(scalar, &value::decode(scalar.element, &bytes), origin)?;
        }
    }
    Ok(file)
}

/// The scalar's one value, or `None` if a file has one for each job.
fn scalar_value(
    kernel: &Interface,
    scalar: &Scalar,
    options: &DataOptions,
    jobs: u64,
) -> Result<Option<Number>, Diagnostic> {
    let target = format!("{}.{}", kernel.name, scalar.name);
    let [set, file] =
        [Flag::Set, Flag::Input].map(|flag| options.value(flag, kernel, &scalar.name));
    let error = |code, message: String| scalar_error(scalar, code, message);
    let is_per_job = kernel.shapes.chained_by(&scalar.name).is_some_and(|it| it.default_is_per_job);
    match (set, file, &scalar.default) {
        (None, Some(_), _) => Ok(None),
        (None, None, Some(Number::Integer(each))) if is_per_job => {
            Ok(Some(Number::Integer(each * jobs)))
        }
        (None, None, Some(default)) => Ok(Some(default.clone())),
        (None, None, None) => {
            Err(error("scalar-without-value", format!("the scalar `{target}` has no value")).help(
                format!(
                    "pass `--set {target}=VALUE`, or give it a `default`; scalars are never random"
                ),
            ))
        }
        (Some(_), Some(_), _) => {
            Err(error("repeated-option", format!("`{target}` has both `--set` and `--input`"))
                .help("remove one of them"))
        }
        (Some(text), None, _) => {
            let number = scalar.element.parse(text).map_err(|reason| {
                error("bad-value", format!("`--set {target}`: {reason}"))
                    .help("give a value that suits the port's width and the scalar's `type`")
            })?;
            check_range(scalar, &number, || format!("`--set {target}`"))?;
            Ok(Some(number))
        }
    }
}

/// Shows the scalar's line, unless that may hold a key.
fn scalar_error(scalar: &Scalar, code: &'static str, message: String) -> Diagnostic {
    let error = Diagnostic::error(code, message);
    if names::is_secret(&scalar.name) && scalar.default.is_some() {
        return error;
    }
    error.at(&scalar.span, "declared here")
}

fn check_range(
    scalar: &Scalar,
    number: &Number,
    origin: impl Fn() -> String,
) -> Result<(), Diagnostic> {
    // As the port holds them, since a float32 rounds the ends of its range.
    let held = |number| value::decode(scalar.element, &scalar.element.encode(number));
    match &scalar.range {
        Some((least, most)) if !(held(least)..=held(most)).contains(&held(number)) => {
            let [least, most] = [least, most].map(|n| value::show(scalar.element, n));
            let message = format!("{} is outside the range of `{}`", origin(), scalar.name);
            Err(scalar_error(scalar, "bad-value", message)
                .help(format!("give a value from {least} to {most}, or widen `range`")))
        }
        _ => Ok(()),
    }
}

fn agreed_jobs<'a>(
    option: Option<u64>,
    files: impl Iterator<Item = &'a DataFile>,
) -> Result<Option<u64>, Diagnostic> {
    let asked = option.map(|jobs| (jobs, "`--jobs` asks for".to_owned()));
    let held = files.filter_map(|file| Some((file.jobs?, format!("`{}` holds", file.name))));
    let mut claims = asked.into_iter().chain(held);
    let Some((jobs, first)) = claims.next() else { return Ok(None) };
    let Some((other_jobs, other)) = claims.find(|(other, _)| *other != jobs) else {
        return Ok(Some(jobs));
    };
    let message = format!("the counts of jobs disagree: {first} {jobs}, but {other} {other_jobs}");
    Err(Diagnostic::error("job-count", message).help(
        "give all of a kernel's files the same number of jobs; `--jobs` then follows from them",
    ))
}

fn check_size(kernel: &Interface, jobs: u64) -> Result<(), Diagnostic> {
    let buffers = kernel.host_buffers();
    let each_job =
        buffers.iter().map(|buffer| buffer.run_bytes(1) - buffer.run_bytes(0)).sum::<u64>();
    let constants = buffers.iter().map(|buffer| buffer.run_bytes(0)).sum::<u64>();
    if kernel.has_lengths() && constants + each_job > MOST_BYTES {
        let message = format!(
            "a job of `{}` is more than the {} GiB that can be simulated",
            kernel.name,
            MOST_BYTES >> 30
        );
        return Err(
            Diagnostic::error("bad-length", message).help("give its scalars smaller values")
        );
    }
    let most = MOST_BYTES / each_job.max(1);
    if jobs <= most {
        return Ok(());
    }
    let (name, limit) = (&kernel.name, MOST_BYTES >> 30);
    let message =
        format!("{jobs} jobs of `{name}` are more than the {limit} GiB that can be simulated");
    Err(Diagnostic::error("too-many-jobs", message).help(format!("use at most {most} jobs")))
}

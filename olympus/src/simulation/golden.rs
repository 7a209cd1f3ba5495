//! The data of a simulation that passed, kept for the example program to check a card against.

use olympus_ir::OutputFile;
use olympus_ir::system::{Interface, ScalarScope};

use super::report::{Findings, KernelFindings};

/// The example repeats its jobs until every core has had some, so a few are enough.
const MOST_JOBS: u64 = 16;
/// The file that says how many there are.
pub const JOBS: &str = "jobs";

/// A folder for each kernel, as `host/example/trial.hpp` reads it.
pub fn files(report: &Findings) -> Vec<OutputFile> {
    let kernels = report.kernels.iter().filter(|row| row.stimulus.batch.jobs > 0);
    kernels.flat_map(of_kernel).collect()
}

/// Where [`files`] puts those of `kernel`.
pub fn paths(kernel: &Interface) -> Vec<String> {
    let mut names = vec![JOBS.to_owned()];
    for buffer in kernel.host_buffers() {
        names.extend(buffer.role.is_loaded().then(|| format!("{}.in", buffer.name)));
        names.extend(buffer.role.is_stored().then(|| format!("{}.out", buffer.name)));
    }
    names.extend(kernel.scalars_per(ScalarScope::Run).map(|scalar| format!("{}.in", scalar.name)));
    names.iter().map(|name| format!("{}/{name}", kernel.name)).collect()
}

fn of_kernel(row: &KernelFindings) -> Vec<OutputFile> {
    let Some(result) = &row.verdict.result else { return Vec::new() };
    let batch = &row.stimulus.batch;
    let jobs = batch.jobs.min(MOST_JOBS);
    let mut contents = vec![format!("{jobs}\n").into_bytes()];
    let buffers = row.kernel.host_buffers();
    for ((buffer, input), output) in buffers.iter().zip(&batch.inputs).zip(&result.outputs) {
        let kept = |bytes: &[u8]| bytes[..buffer.run_bytes(jobs) as usize].to_vec();
        contents.extend(buffer.role.is_loaded().then(|| kept(input)));
        contents.extend(buffer.role.is_stored().then(|| kept(output)));
    }
    contents.extend(batch.scalars.iter().cloned());
    let files = paths(row.kernel).into_iter().zip(contents);
    files.map(|(path, contents)| OutputFile::new(path, contents)).collect()
}

//! The batches that a program has run in a simulation, as `driver/src/recorder.hpp` notes them.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use olympus_ir::registers::{self, ArgumentKind};
use olympus_ir::system::{Interface, ScalarScope};

/// The environment variable that names a folder, in which each opening of the device gets a file.
pub const FOLDER_VARIABLE: &str = "OLYMPUS_SIMULATOR_RECORDS";

const NO_PARAMETER: u64 = u64::MAX;

/// A batch that ended without an error.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its place among the kernels.
    pub kernel: usize,
    pub jobs: u64,
    /// Host bytes for each of `Interface::host_buffers`; empty for one that is not loaded.
    pub inputs: Vec<Vec<u8>>,
    /// Host bytes for each of `Interface::scalars_per(ScalarScope::Run)`.
    pub scalars: Vec<Vec<u8>>,
}

/// For each opening of the device, its batches in order.
pub fn read(folder: &Path, kernels: &[&Interface]) -> io::Result<Vec<Vec<Record>>> {
    let files = fs::read_dir(folder)?.map(|entry| fs::read(entry?.path()));
    let mut files = files.collect::<io::Result<Vec<_>>>()?;
    // Their names are random.
    files.sort_unstable();
    Ok(files.iter().map(|file| of_opening(file, kernels)).collect())
}

/// A program that was killed may have left half an entry.
fn of_opening(mut rest: &[u8], kernels: &[&Interface]) -> Vec<Record> {
    let (mut values, mut records) = (BTreeMap::new(), Vec::new());
    while let Some(head) = rest.split_off(..24) {
        let [kernel, parameter, amount] =
            std::array::from_fn(|at| u64::from_le_bytes(head.as_chunks().0[at]));
        let kernel = kernel as usize;
        if parameter != NO_PARAMETER {
            let Some(bytes) = rest.split_off(..amount as usize) else { break };
            values.insert((kernel, parameter), bytes);
        } else if let Some(own) = kernels.get(kernel).filter(|_| amount > 0) {
            let value = |parameter| values.get(&(kernel, parameter)).copied();
            records.extend(record(own, kernel, amount, value));
        }
    }
    records
}

/// `None` if an input is not known.
fn record<'a>(
    kernel: &Interface,
    place: usize,
    jobs: u64,
    value: impl Fn(u64) -> Option<&'a [u8]>,
) -> Option<Record> {
    let buffers = kernel.host_buffers();
    let (mut inputs, mut scalars) = (vec![Vec::new(); buffers.len()], BTreeMap::new());
    let kinds = registers::arguments(kernel).into_iter().map(|argument| argument.kind);
    let kinds =
        kinds.filter(|kind| matches!(kind, ArgumentKind::Buffer(_) | ArgumentKind::Scalar(_)));
    for (kind, parameter) in kinds.zip(0..) {
        match kind {
            ArgumentKind::Buffer(index) if buffers[index].role.is_loaded() => {
                inputs[index] = value(parameter)?.to_vec();
                if kernel.length_of(&buffers[index].name).is_some() {
                    continue;
                }
                // A stream's batch may be short.
                let is_known = kernel.batch_steps.is_some() || !inputs[index].is_empty();
                is_known
                    .then(|| inputs[index].resize(buffers[index].run_bytes(jobs) as usize, 0))?;
            }
            ArgumentKind::Scalar(index) => {
                let scalar = &kernel.scalars[index];
                let bytes = value(parameter)?.get(..scalar.element.bytes() as usize)?;
                scalars.insert(&scalar.name, bytes.to_vec());
            }
            _ => {}
        }
    }
    let scalars = kernel.scalars_per(ScalarScope::Run).map(|scalar| scalars.remove(&scalar.name));
    Some(Record { kernel: place, jobs, inputs, scalars: scalars.collect::<Option<_>>()? })
}

//! Whether the shape of a file is the kernel's. The Python package's `shapes.py` has the same rules.

use std::collections::BTreeSet;

use olympus_ir::Diagnostic;
use olympus_ir::system::{HostBuffer, Interface, Repeat};

use super::file::DataFile;
use super::numbers;

/// Refuses a file whose elements would be read in the wrong places.
pub fn check(kernel: &Interface, buffer: &HostBuffer, file: &DataFile) -> Result<(), Diagnostic> {
    let axes = kernel.shapes.axes.get(&buffer.name);
    let given = if axes.is_some_and(|axes| buffer.counts_lanes(axes)) {
        file.numbers.as_deref()
    } else {
        numbers::of_elements(&file.name, file.numbers.as_deref(), buffer)?;
        given(buffer, file)
    };
    let Some((axes, given)) = axes.zip(given) else { return Ok(()) };
    let fits = if kernel.shapes.are_exact {
        let is_transposed = kernel.shapes.is_series(&buffer.name)
            && matches!(axes[..], [rows, columns] if rows > 1 && columns > 1 && given == [columns, buffer.elements]);
        (ends_in_a_job(given, axes) || is_end_to_end(given, axes)) && !is_transposed
    } else {
        !crosses(given, axes)
    };
    if fits {
        return Ok(());
    }
    let jobs = if buffer.repeat() == Repeat::EachJob { "jobs, " } else { "" };
    let (name, needed) = (&buffer.name, listed(axes));
    let message = format!(
        "`{}` has the shape ({}), but `{name}` needs ({jobs}{needed})",
        file.name,
        listed(given)
    );
    Err(Diagnostic::error("wrong-shape", message)
        .help("transpose or pad the data, or build the kernel for its size"))
}

/// Refuses inputs that may be one long series, which nothing says to cut into jobs.
///
/// `chain_length` is the length of a series that may go on from job to job.
pub fn check_series<'a>(
    kernel: &Interface,
    inputs: impl Iterator<Item = (&'a HostBuffer, &'a DataFile)>,
    chain_length: Option<u64>,
) -> Result<(), Diagnostic> {
    let mut refusal = Ok(());
    for (buffer, file) in inputs {
        let Some(jobs) = file.jobs else { continue };
        let axes = kernel.shapes.axes.get(&buffer.name);
        let Some(axes) = axes.filter(|_| kernel.shapes.is_series(&buffer.name)) else {
            return Ok(());
        };
        if jobs <= 1
            || given(buffer, file).is_some_and(|given| ends_in_a_job(given, axes))
            || chain_length.is_some_and(|length| length > (jobs - 1) * axes[0])
        {
            return Ok(());
        }
        let (name, most, length) = (&file.name, axes[0], jobs * axes[0]);
        let message = format!(
            "`{name}` is a series of {length}, but `{}` would start afresh after every {most}",
            kernel.name
        );
        let whole = match &kernel.shapes.chain {
            Some(chain) => format!("pass `--set {}.{}={length}`", kernel.name, chain.scalar),
            None => format!("build the kernel for {length}"),
        };
        let help = format!("{whole}; if these are {jobs} separate series, pass `--jobs {jobs}`");
        refusal = refusal.and(Err(Diagnostic::error("long-series", message).help(help)));
    }
    refusal
}

/// The file's axes, without the one that holds the words of a wide element.
pub fn given<'a>(buffer: &HostBuffer, file: &'a DataFile) -> Option<&'a [u64]> {
    let shape = file.shape.as_deref()?;
    let elements = file.bytes.len() as u64 / u64::from(buffer.element.bytes());
    let mut shapes = [shape, &shape[..shape.len().saturating_sub(1)]].into_iter();
    shapes.find(|shape| shape.iter().product::<u64>() == elements)
}

fn ends_in_a_job(given: &[u64], axes: &[u64]) -> bool {
    let squeezed: Vec<u64> = axes.iter().copied().filter(|&size| size > 1).collect();
    let is_column = matches!(squeezed[..], [length] if given.ends_with(&[length, 1]));
    is_column || [axes, &squeezed, &[axes.iter().product()]].iter().any(|job| given.ends_with(job))
}

fn is_end_to_end(given: &[u64], axes: &[u64]) -> bool {
    given.len() == 1 || given.get(1..) == axes.get(1..)
}

/// Whether `given` ends in a job that is cut where the kernel's is not, and not where it is.
fn crosses(given: &[u64], axes: &[u64]) -> bool {
    let tails = |shape: &[u64]| -> BTreeSet<u64> {
        (0..=shape.len()).map(|axis| shape[axis..].iter().product()).collect()
    };
    let (elements, own, mut cuts) = (axes.iter().product(), tails(axes), tails(given));
    cuts.retain(|&cut| cut <= elements);
    cuts.contains(&elements) && !cuts.is_subset(&own) && !own.is_subset(&cuts)
}

fn listed(shape: &[u64]) -> String {
    shape.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")
}

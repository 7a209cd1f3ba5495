//! The reruns that tell whether the outputs depend on how a memory answers.

use olympus_ir::Diagnostic;
use olympus_ir::diagnostic::Severity;
use olympus_ir::memory::Access::ReadWrite;
use olympus_ir::system::{Array, CoreSpec, MemoryPort, ReadDuringWrite, ReadStages};

use super::Reference;
use super::bench::Bench;
use super::collision::Collisions;
use super::sharing::{Edge, SharingChecker};
use super::undefined::UndefinedReads;

/// The places of the arrays that have a `wanted` port.
fn arrays_with(kernel: &CoreSpec, wanted: fn(&MemoryPort) -> bool) -> Vec<usize> {
    (0..kernel.arrays.len()).filter(|&at| kernel.arrays[at].ports.iter().any(wanted)).collect()
}

fn with_reads_of_writes(bench: &mut Bench) {
    bench.ports.memories.iter_mut().for_each(|memory| memory.reports_reads_of_writes = true);
}

/// An error for each array whose collisions matter, although they are unstated or said not to.
/// `seen` has those between two ports.
pub fn collisions(reference: &Reference, kernel: &CoreSpec, seen: &Collisions) -> Vec<Diagnostic> {
    let mut doubted = arrays_with(kernel, |port| {
        port.access() == ReadWrite && port.reads.during_write == ReadDuringWrite::Unused
    });
    doubted.extend(seen.first.keys().filter(|&array| !doubted.contains(array)).collect::<Vec<_>>());
    let errors = |arrays: &[usize]| {
        let changed =
            reference.changed_on(with_reads_of_writes, || Collisions::new(kernel, arrays))?;
        Some(arrays.iter().filter_map(|&array| changed.error(array)).collect::<Vec<_>>())
    };
    let Some(together) = (!doubted.is_empty()).then(|| errors(&doubted)).flatten() else {
        return Vec::new();
    };
    let alone: Vec<_> = doubted.chunks(1).filter_map(errors).flatten().collect();
    if alone.is_empty() { together } else { alone }
}

/// An error for each array with a longer latency whose stages matter, and are unstated.
pub fn stages(reference: &Reference, kernel: &CoreSpec) -> Vec<Diagnostic> {
    let doubted = arrays_with(kernel, |port| {
        port.read_data.is_some()
            && port.reads.latency > 1
            && port.reads.stages == ReadStages::Unstated
    });
    let matters = |&array: &usize| {
        let free = |bench: &mut Bench| bench.ports.memories[array].frees_unstated_stages = true;
        reference.changed_on(free, || ()).is_some()
    };
    let error = |Array { name, span, .. }: &Array| {
        let message = format!(
            "the outputs depend on whether `{name}` moves its read data on while its enable is low"
        );
        Diagnostic::error("read-stages", message).at(span, "its read latency is above one").help(
            "write `read_stages: enabled` if the core lowers the enable to stall, as those of Vitis \
             HLS do, or `read_stages: free` if it takes the data a fixed time after the enable",
        )
    };
    doubted.into_iter().filter(matters).map(|array| error(&kernel.arrays[array])).collect()
}

/// An error for each array whose read data is used late, although it is said not to be.
pub fn holds(reference: &Reference, kernel: &CoreSpec) -> Vec<Diagnostic> {
    let doubted = arrays_with(kernel, |port| port.read_data.is_some() && !port.reads.needs_hold());
    let matters = |arrays: &[usize]| {
        let drop = |bench: &mut Bench| {
            arrays.iter().for_each(|&at| bench.ports.memories[at].drops_unused_holds = true);
        };
        reference.changed_on(drop, || ()).is_some()
    };
    if doubted.is_empty() || !matters(&doubted) {
        return Vec::new();
    }
    let error = |Array { name, span, .. }: &Array| {
        let message =
            format!("the core uses read data of `{name}` after the cycle in which it comes");
        Diagnostic::error("read-hold", message).at(span, "").help("remove its `read_hold: unused`")
    };
    let alone: Vec<usize> = doubted.iter().copied().filter(|&array| matters(&[array])).collect();
    let guilty = if alone.is_empty() { doubted } else { alone };
    guilty.into_iter().map(|array| error(&kernel.arrays[array])).collect()
}

/// Explains a mismatch by the read data of ports that write, which no other check takes for a read.
pub fn reads_of_writes(reference: &Reference, kernel: &CoreSpec, sharing: bool) -> Vec<Diagnostic> {
    let arrays = arrays_with(kernel, |port| port.access() == ReadWrite);
    let undefined = |&array: &usize| {
        reference
            .changed_on(with_reads_of_writes, || UndefinedReads::new(kernel, array))?
            .note(kernel)
    };
    let causes: Vec<Diagnostic> = arrays.iter().filter_map(undefined).collect();
    if !causes.is_empty() || !sharing {
        return causes;
    }
    let false_edge = |edge: Edge| {
        let checker = || SharingChecker::poisoning(kernel, &[edge]);
        let suspect = *reference.changed_on(with_reads_of_writes, checker)?.suspects.get(&edge)?;
        let help = "a port that writes also reads, if the core uses its read data";
        Some(suspect.report(kernel, Severity::Error).help(help))
    };
    let edges = kernel.compatibility.edges().map(|(a, b, _)| (a, b));
    edges.filter(|(a, b)| arrays.contains(a) || arrays.contains(b)).filter_map(false_edge).collect()
}

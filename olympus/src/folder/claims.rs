//! Copies of a core rest on a claim: that it keeps no state, or none but for each key. So do
//! overlapping calls: that each keeps to its own inputs and outputs.
//!
//! `sim` checks the claim, and leaves an empty file in the output folder, named after all that it
//! checked. `build` says which claims have none.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use olympus_folder::unwritable;
use olympus_ir::Diagnostic;
use olympus_ir::plan::SizedKernel;
use olympus_ir::system::{Dispatch, Interface, Node};
use olympus_planner::claim_id;

use super::Built;

const FOLDER: &str = "sim/state-checked";

/// The kernels, within `kernel` if it is a pipeline, whose copies rest on a claim.
fn claimants(kernel: &SizedKernel, cores: u32) -> Vec<String> {
    if kernel.model.as_ref().is_some_and(|model| model.is_stateless()) {
        return Vec::new();
    }
    let copies = |count: u32, kernel: &Interface| format!("{count} copies of `{}`", kernel.name);
    let SizedKernel::Pipeline(pipeline) = kernel else {
        return Vec::from_iter((cores > 1).then(|| copies(cores, kernel)));
    };
    let is_keyed = |node: &Node| node.replicas > 1 && matches!(node.dispatch, Dispatch::Key { .. });
    let nodes =
        pipeline.graph.nodes.iter().filter(|node| node.must_be_stateless(cores) || is_keyed(node));
    nodes.map(|node| copies(cores * node.replicas, &node.kernel)).collect()
}

fn mark(folder: &Path, kernel: &SizedKernel, cores: u32) -> PathBuf {
    folder.join(FOLDER).join(claim_id(kernel, cores))
}

pub fn unchecked(built: &Built) -> Option<Diagnostic> {
    let kernels = built.plan.kernels().map(|(kernel, plan)| (kernel, plan.cores()));
    let unchecked = kernels.filter(|&(kernel, cores)| !mark(&built.folder, kernel, cores).exists());
    let names: Vec<_> = unchecked.flat_map(|(kernel, cores)| claimants(kernel, cores)).collect();
    let message = format!(
        "the {} give the results of one core only if no job depends on state that another left, \
         which `olympus sim` has not checked",
        names.join(" and the ")
    );
    let help = "run `olympus sim` with the same options, or declare a core that keeps state `stateful: true`";
    (!names.is_empty()).then(|| Diagnostic::note("unchecked-state", message).help(help))
}

pub fn unchecked_overlap(built: &Built) -> Option<Diagnostic> {
    let kernels = built.plan.kernels().filter(|(kernel, plan)| {
        kernel.overlap.is_some() && !mark(&built.folder, kernel, plan.cores()).exists()
    });
    let names: Vec<&str> = kernels.map(|(kernel, _)| kernel.name.as_str()).collect();
    let message = format!(
        "overlapping calls of `{}` give the results of single calls only if each keeps to its own inputs and outputs, which `olympus sim` has not checked",
        names.join("` and `")
    );
    let help = "run `olympus sim` with the same options, or set `interval` to the latency";
    (!names.is_empty()).then(|| Diagnostic::note("unchecked-overlap", message).help(help))
}

/// Each finding is a kernel's place, and whether its claim held if that was searched.
pub fn record(
    built: &Built,
    findings: impl IntoIterator<Item = (usize, Option<bool>)>,
) -> Result<(), Diagnostic> {
    let mut all = BTreeMap::new();
    for (place, held) in findings.into_iter().filter_map(|(place, held)| Some((place, held?))) {
        *all.entry(place).or_insert(true) &= held;
    }
    for (place, held) in all {
        let (kernel, cores) =
            (&built.plan.system.kernels[place], built.plan.kernels[place].cores());
        let path = mark(&built.folder, kernel, cores);
        let done = match (held, path.exists()) {
            (true, false) if kernel.overlap.is_some() || !claimants(kernel, cores).is_empty() => {
                fs::create_dir_all(built.folder.join(FOLDER)).and_then(|()| fs::write(&path, ""))
            }
            (false, true) => fs::remove_file(&path),
            _ => Ok(()),
        };
        done.map_err(|error| unwritable(&path, &error))?;
    }
    Ok(())
}

//! State that a core keeps is found, however late it shows, and leftovers are not taken for it.

mod commands;
mod kernels;
mod pipelines;

use olympus_ir::Diagnostic;
use olympus_ir::system::Kernel;
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_sim::system::Batch;
use olympus_testkit::Scratch;

const SCRATCH: &str = "{name: scratch, height: 2, role: temp}";
const STREAMS: &str = "{name: x, height: 1, role: in}, {name: y, height: 1, role: out}";

/// A folder whose kernel `k` is `top` of `keepers.v`, with these further `keys`.
fn project(top: &str, habit: u32, keys: &str, pipelines: &str) -> Scratch {
    let (arrays, x) = match top {
        "called" if pipelines.is_empty() => (SCRATCH, "{name: x, per: job, default: 5}, "),
        "called" => (SCRATCH, "{name: x, per: job}, "),
        _ => (STREAMS, ""),
    };
    let scratch = Scratch::new();
    scratch.write("keepers.v", include_str!("keepers.v"));
    scratch.write(
        "system.yaml",
        format!(
            "name: t\nkernels:\n  - {{name: k, top: {top}, sources: [keepers.v], latency: 1, \
             resources: {{lut: 99, ff: 99, bram18: 8}}, arrays: [{arrays}], {keys}\n     \
             scalars: [{x}{{name: habit, default: {habit}, range: [{habit}, {habit}]}}]}}\n{pipelines}"
        ),
    );
    scratch
}

fn kernel_and_jobs(project: &Scratch) -> (Kernel, Batch) {
    let mut system = olympus_read::system(&project.path("system.yaml"), "u50").unwrap().0;
    let mut stimuli =
        Stimulus::gather(&system.interfaces(), &DataOptions::default(), 1, &[4]).unwrap();
    (system.kernels.remove(0), stimuli.remove(0).batch)
}

fn headlines(found: impl IntoIterator<Item = Diagnostic>) -> String {
    found.into_iter().flat_map(|found| found.to_string().lines().next().map(String::from)).collect()
}

#[track_caller]
fn assert_says(found: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| found.contains(part)), "{parts:?} are not all in {found:?}");
}

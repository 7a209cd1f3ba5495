//! `rtl/`: the generated modules, the library blocks that they use, and copies of the cores.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::OutputFile;
use olympus_ir::plan::{Plan, SizedKernel};
use olympus_netlist::Module;

/// By paths relative to `rtl/`.
#[derive(Clone, Debug)]
pub struct Rtl {
    /// What the vendor's tools compile, in order.
    pub sources: Vec<String>,
    /// Everything in the folder.
    pub files: Vec<OutputFile>,
}

impl Rtl {
    pub(crate) fn new(plan: &Plan, top: Option<Module>) -> Self {
        let sources = all_sources(plan, top);
        Self {
            sources: sources.iter().map(|file| file.path.clone()).collect(),
            files: files(plan, sources),
        }
    }
}

/// The HDL of the whole plan in compile order, which ends with the shell's top if there is one.
fn all_sources(plan: &Plan, top: Option<Module>) -> Vec<OutputFile> {
    let units =
        plan.designs().flat_map(|(kernel, design)| olympus_unit::sources(plan, kernel, design));

    let blocks = olympus_ip_library::blocks_used_by(&top).into_iter().map(|file| file.under("lib"));
    let mut seen = BTreeSet::new();
    let all = units.chain(blocks).chain(top.iter().map(OutputFile::from));
    all.filter(|file| seen.insert(file.path.clone())).collect()
}

fn files(plan: &Plan, mut files: Vec<OutputFile>) -> Vec<OutputFile> {
    // Simulators and linters need these, and the vendor's tools must not see them.
    let models = plan.system.kernels.iter().flat_map(|kernel| kernel.files(|core| &core.models));
    let models: BTreeMap<_, _> = models.map(|file| (&file.path, file)).collect();
    files.splice(..0, models.into_values().map(|file| file.clone().under("models")));
    let mut seen: BTreeSet<String> = files.iter().map(|file| file.path.clone()).collect();
    let list: String = files.iter().map(|file| format!("{}\n", file.path)).collect();
    files.push(OutputFile::new("files.f", list));

    let cores = plan.system.kernels.iter().flat_map(SizedKernel::cores).map(|spec| &spec.core);
    let data_files = cores.flat_map(|core| &core.data_files);
    let data_files = data_files.map(|file| file.clone().under("cores"));
    files.extend(data_files.filter(|file| seen.insert(file.path.clone())));
    files.extend(olympus_unit::second_clock::constraints(plan));
    files.push(OutputFile::new("cores/waivers.vlt", waivers(plan)));
    files
}

/// Silences Verilator about the cores, which are not ours to edit, and about nothing else.
fn waivers(plan: &Plan) -> String {
    let cores = plan.system.kernels.iter().flat_map(SizedKernel::cores).map(|spec| &spec.core);
    let files = cores.flat_map(|core| &core.sources);
    let files = files.filter(|file| !olympus_ip_library::is_block(file));
    let paths: BTreeSet<&str> = files.map(|file| file.path.as_str()).collect();
    let rules = paths.iter().map(|path| format!("lint_off -file \"*cores/{path}\"\n"));
    format!(
        "// Lint waivers for the cores alone. Pass this file to Verilator before the sources.\n\
         `verilator_config\n{}",
        rules.collect::<String>()
    )
}

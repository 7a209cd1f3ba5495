//! `rtl/`: the generated modules, the library blocks that they use, and copies of the cores.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::OutputFile;
use olympus_ir::netlist::Module;
use olympus_ir::plan::{Plan, SizedKernel, UnitDesign};

use crate::{shell, unit};

/// The HDL of one top in compile order, by paths relative to `rtl/`.
fn sources(plan: &Plan, kernel: &SizedKernel, design: &UnitDesign) -> Vec<OutputFile> {
    let modules = unit::modules(plan, kernel, design);
    // A library kernel brings blocks too, which the unit or another kernel may share.
    let (mut blocks, cores): (Vec<_>, Vec<_>) = kernel
        .files(|core| &core.sources)
        .into_iter()
        .cloned()
        .partition(olympus_ip_library::is_block);
    let cores = cores.into_iter().map(|file| file.under("cores"));
    blocks.extend(olympus_ip_library::blocks_used_by(&modules));
    blocks.sort_by(|a, b| a.path.cmp(&b.path));
    blocks.dedup();
    // Ours come first, so that a core with no `timescale` inherits one.
    blocks
        .into_iter()
        .map(|file| file.under("lib"))
        .chain(cores)
        .chain(modules.iter().map(Module::to_file))
        .collect()
}

/// The paths of the HDL files of one top, relative to `rtl/`, with the top last.
pub fn sources_of(plan: &Plan, kernel: &SizedKernel, design: &UnitDesign) -> Vec<String> {
    sources(plan, kernel, design).into_iter().map(|file| file.path).collect()
}

/// The HDL of the whole plan in compile order, which ends with the shell's top if there is one.
pub fn all_sources(plan: &Plan) -> Vec<OutputFile> {
    let units = plan.designs().flat_map(|(kernel, design)| sources(plan, kernel, design));
    let top = shell::top(plan);
    let blocks = olympus_ip_library::blocks_used_by(&top).into_iter().map(|file| file.under("lib"));
    let mut seen = BTreeSet::new();
    let all = units.chain(blocks).chain(top.iter().map(Module::to_file));
    all.filter(|file| seen.insert(file.path.clone())).collect()
}

/// Everything in `rtl/`, by paths relative to it.
pub fn files(plan: &Plan) -> Vec<OutputFile> {
    let mut files = all_sources(plan);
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

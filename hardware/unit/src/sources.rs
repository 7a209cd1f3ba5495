//! All the HDL of one unit.

use olympus_ir::OutputFile;
use olympus_ir::plan::{Plan, SizedKernel, UnitDesign};

/// The HDL of one top in compile order, by paths relative to `rtl/`.
pub fn sources(plan: &Plan, kernel: &SizedKernel, design: &UnitDesign) -> Vec<OutputFile> {
    let modules = crate::netlist::modules(plan, kernel, design);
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
        .chain(modules.iter().map(OutputFile::from))
        .collect()
}

//! The size and depth of the examples' cores, which their system files must state truly.

use std::path::{Path, PathBuf};

use olympus_bench::{Measurement, Synthesis, Table};
use olympus_ir::Resource;
use olympus_ir::system::CoreSpec;
use olympus_testkit::repository;

use crate::Report;

/// Deeper logic is unlikely to reach the 300 MHz that the Alveo boards default to.
const MAX_LUT_LEVELS: u32 = 7;

pub fn run() -> Report {
    let headings = ["Core", "Logic LUT", "Memory LUT", "Shift LUT", "FF", "DSP", "LUT levels"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for kernel in system_files().iter().flat_map(|file| kernels(file)) {
        let core = &kernel.core;
        let measured = Synthesis::new(&core.top, core.sources.clone())
            .other_files(core.data_files.clone())
            .hierarchical()
            .run();
        let Measurement { cells, depth } = &measured;
        report.table.row(&[
            &core.top,
            &cells.logic_lut,
            &cells.memory_lut,
            &cells.shift_lut,
            &cells.ff,
            &cells.dsp,
            &depth.lut_levels,
        ]);
        report.failures.extend(failures(&kernel, &measured));
    }
    report
}

fn system_files() -> Vec<PathBuf> {
    let folders = repository("examples").read_dir().expect("the examples");
    let files = folders.map(|folder| folder.expect("an example").path().join("system.yaml"));
    let mut files: Vec<PathBuf> = files.filter(|file| file.exists()).collect();
    files.sort();
    files
}

fn kernels(file: &Path) -> Vec<CoreSpec> {
    let kernels = olympus_bench::read_for(file, "u50").kernels;
    let cores = kernels.iter().flat_map(|kernel| kernel.cores());
    // The suite `kernel-size` measures those of the library.
    cores.filter(|kernel| !kernel.core.top.starts_with("olympus_")).cloned().collect()
}

fn failures(kernel: &CoreSpec, measured: &Measurement) -> Vec<String> {
    let (name, stated, found) = (&kernel.name, kernel.core.resources, measured.cells.resources());
    let wrong = Resource::ALL.into_iter().filter(|&key| stated[key] != found[key]).map(|key| {
        format!("kernel `{name}` states {key}: {}, but Yosys counts {}", stated[key], found[key])
    });
    let levels = measured.depth.lut_levels;
    let too_deep = (levels > MAX_LUT_LEVELS)
        .then(|| format!("kernel `{name}` has {levels} LUT levels; the limit is {MAX_LUT_LEVELS}"));
    wrong.chain(too_deep).collect()
}

//! From a plan to the files of the output folder.

pub mod bank_map;
mod cluster;

pub mod front_plot;
mod fusesoc;
pub mod ipxact;
pub mod json;
pub mod memory;
mod pipeline;
pub mod report;

pub mod skeleton;
mod summary;
mod svg;

use olympus_ir::OutputFile;
use olympus_ir::plan::Plan;

pub use self::summary::summary;

/// Every file of the output folder, by its path there. A cluster has a folder for each node.
pub fn files(plan: &Plan) -> Vec<OutputFile> {
    let mut files = match plan.cluster() {
        None => hardware(plan),
        Some(_) => {
            let nodes = plan.fpgas().into_iter().flat_map(|(folder, node)| {
                hardware(node).into_iter().map(move |file| file.under(&folder))
            });
            [json::file(plan)].into_iter().chain(nodes).collect()
        }
    };
    let backend = olympus_platforms::of(&plan.board).backend().into_iter();
    let driver =
        olympus_host::files(plan).into_iter().chain(backend.map(|file| file.under("backends")));
    files.extend(driver.map(|file| file.under("host")));
    files
}

/// The files of one FPGA.
fn hardware(plan: &Plan) -> Vec<OutputFile> {
    let (platform, rtl) = (olympus_platforms::of(&plan.board), olympus_platforms::rtl(plan));
    let mut files = vec![json::file(plan), report::file(plan, None)];
    let tops = platform.components(plan, &rtl);
    files.extend(tops.iter().flat_map(|top| [ipxact::file(top), fusesoc::file(top)]));
    let scripts = platform.scripts(plan, &rtl).into_iter();
    files.extend(scripts.map(|file| file.under(platform.scripts_folder())));
    files.extend(rtl.files.into_iter().map(|file| file.under("rtl")));
    files
}

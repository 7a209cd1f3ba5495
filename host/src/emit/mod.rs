//! The files of the `host/` folder: the runtime from `driver/`, and what a plan adds to it.

mod abi;
mod calls;
mod cpp;
mod description;
mod length;
mod parameter;
mod parts;
mod power_up;
mod python;

use description::SystemDescription;
use include_dir::{Dir, include_dir};
use olympus_ir::OutputFile;
use olympus_ir::plan::Plan;

static DRIVER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/driver");

/// The driver of `plan`, by paths relative to `host/`, in order of path. The platform adds its back end.
pub fn files(plan: &Plan) -> Vec<OutputFile> {
    let system = SystemDescription::new(plan);
    let backend = &plan.board.shell.backend;
    let mut files = runtime_files();

    let for_tops = plan.top.iter().flat_map(|_| ["backends/windows.", "backends/pages."]);
    files.extend(for_tops.flat_map(embedded));
    files.extend(cpp::files(&system, backend));
    files.extend(python::files(&system));
    files.extend(parts::files(&system));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

/// The part of [`files`] that no plan and no board changes.
pub fn runtime_files() -> Vec<OutputFile> {
    let common =
        ["include/", "src/", "tools/", "example/", "backends/none.", "backends/simulator."];
    common.into_iter().flat_map(embedded).chain([cpp::registers()]).collect()
}

/// The Python module that describes pipelines. It also works by itself.
pub fn pipeline_module() -> &'static str {
    include_str!("../../driver/python/runtime/pipeline.py")
}

fn embedded(prefix: &str) -> Vec<OutputFile> {
    let folders = DRIVER.dirs().flat_map(|folder| [folder].into_iter().chain(folder.dirs()));
    let files = folders.flat_map(Dir::files);
    let files = files.map(|file| (file.path().to_string_lossy(), file.contents()));
    let files = files.filter(|(path, _)| path.starts_with(prefix));
    files.map(|(path, contents)| OutputFile::new(path, contents)).collect()
}

fn render(path: impl Into<String>, template: impl askama::Template) -> OutputFile {
    OutputFile::new(path, template.render().expect("the templates only format values"))
}

//! Where the files of `olympus mem` go: into one folder as `build`'s do, or where Mnemosyne puts them.

use std::path::{Path, PathBuf};

use olympus_emit::memory::{self, Memories, exports};
use olympus_emit::{bank_map, ipxact};
use olympus_ir::{Diagnostic, Diagnostics, OutputFile};
use olympus_plm::Form;

use super::settings::{Export, MemArgs, Settings};

const DEFAULT_FOLDER: &str = "output";

pub fn write_folder(
    folder: &Path,
    arguments: &MemArgs,
    settings: &Settings,
    memories: &Memories,
    warnings: &mut Diagnostics,
) -> Result<Vec<PathBuf>, Diagnostics> {
    warnings.0.extend(memories.missing_macros());
    let sources = memories.sources();
    let list: String = sources.iter().map(|file| format!("{}\n", file.path)).collect();
    let paths = sources.iter().map(|file| file.path.clone());
    let mut files = vec![
        OutputFile::new("plan.json", format!("{:#}\n", memory::json(memories))),
        OutputFile::new("bank_map.svg", picture(memories)),
        OutputFile::new("rtl/files.f", list),
        ipxact::file(&exports::component(memories, paths.collect())),
    ];
    files.extend(
        sources
            .into_iter()
            .chain(memories.accelerator_top.iter().map(OutputFile::from))
            .map(|file| file.under("rtl")),
    );
    let wrapper = |unit: &str| format!("../rtl/{unit}.v");
    files.extend(
        cadence_exports(settings, memories, &wrapper)?.into_iter().map(|file| file.under("export")),
    );
    files.extend((arguments.verbosity > 0).then(|| exports::results(memories)));
    olympus_folder::write(folder, &files, arguments.force)?;
    Ok(vec![folder.to_owned()])
}

/// These folders are shared by runs and by tools, so a file is replaced and none is removed.
pub fn write_as_mnemosyne(
    arguments: &MemArgs,
    settings: &Settings,
    memories: &Memories,
) -> Result<Vec<PathBuf>, Diagnostics> {
    let design = &memories.subsystem.design;
    let folder = |given: &Option<PathBuf>| given.clone().unwrap_or_else(|| DEFAULT_FOLDER.into());
    let (verilog_folder, export_folder) =
        (folder(&settings.target_verilog_dir), folder(&settings.target_export_dir));
    let named = |given: &Option<String>, kind: &str| {
        given.clone().unwrap_or_else(|| format!("{kind}_{}_rtl.v", design.name))
    };
    let verilog_name = named(&settings.verilog_name, "mem");

    // ESP has a file for each memory, and Mnemosyne one for all.
    let apart = design.form == Form::Memlist;
    let mut verilog = memories.bundles(&verilog_name, apart);
    let to_verilog = route(&export_folder, &verilog_folder)?;
    let located = |file: &str| to_verilog.join(file).display().to_string();
    let wrapper =
        |unit: &str| located(&if apart { format!("{unit}.v") } else { verilog_name.clone() });
    let mut exported = cadence_exports(settings, memories, &wrapper)?;
    if settings.export.contains(&Export::Ipxact) {
        let component =
            exports::component(memories, verilog.iter().map(|file| located(&file.path)).collect());
        exported.push(OutputFile::new("component.xml", ipxact::document(&component, "")));
    }
    let top = memories.accelerator_top.as_ref();
    verilog.extend(
        top.map(|top| OutputFile::new(named(&settings.top_verilog_name, "top"), top.to_string())),
    );
    verilog.push(OutputFile::new(format!("{}.svg", design.top()), picture(memories)));

    let results = Vec::from_iter((arguments.verbosity > 0).then(|| exports::results(memories)));
    let groups = [(verilog_folder, verilog), (export_folder, exported), (PathBuf::new(), results)];
    let files = groups.iter().flat_map(|(folder, files)| {
        files.iter().map(|file| (folder.join(&file.path), &file.contents[..]))
    });
    Ok(replace(&files.collect::<Vec<_>>())?)
}

fn picture(memories: &Memories) -> Vec<u8> {
    let units = memories.subsystem.units.iter().map(|unit| (unit.name.as_str(), &unit.plan));
    bank_map::picture(&units.collect::<Vec<_>>()).document()
}

fn cadence_exports(
    settings: &Settings,
    memories: &Memories,
    wrapper: &dyn Fn(&str) -> String,
) -> Result<Vec<OutputFile>, Diagnostic> {
    let mut files = Vec::new();
    if settings.export.contains(&Export::Ctosip) {
        files.push(exports::c_to_silicon(memories, wrapper)?);
    }
    if settings.export.contains(&Export::Stratusip) {
        files.extend(memory::stratus::files(memories, wrapper)?);
    }
    Ok(files)
}

/// The relative path from the folder `from` to the folder `to`.
fn route(from: &Path, to: &Path) -> Result<PathBuf, Diagnostic> {
    let whole = |path: &Path| {
        std::path::absolute(path).map_err(|error| olympus_folder::unwritable(path, &error))
    };
    let (from, to) = (whole(from)?, whole(to)?);
    Ok(pathdiff::diff_paths(&to, from).unwrap_or(to))
}

fn replace(files: &[(PathBuf, &[u8])]) -> Result<Vec<PathBuf>, Diagnostic> {
    let paths: Vec<PathBuf> = files.iter().map(|(path, _)| path.clone()).collect();
    if let Some((_, path)) =
        paths.iter().enumerate().find(|(place, path)| paths[..*place].contains(path))
    {
        let error =
            Diagnostic::error("name-clash", format!("two files would be `{}`", path.display()));
        return Err(error.help("change `--verilog-name` or `--top-verilog-name`"));
    }
    for (path, contents) in files {
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| std::fs::write(path, contents))
            .map_err(|error| olympus_folder::unwritable(path, &error))?;
    }
    Ok(paths)
}

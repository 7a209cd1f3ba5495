//! What `olympus scan` needs of the library.

use std::path::{Path, PathBuf};

use olympus_ir::{Diagnostics, Source, yaml};
use olympus_scan::KernelFolder;
use olympus_schema::{Context, Text, all};
use serde_json::json;

use super::catalogue::{Catalogue, DESCRIPTOR, entries};
use super::open;
use olympus_schema::formula::Value;

/// The patterns of the built-in kernels and of those in `libraries`.
pub fn patterns(libraries: &[PathBuf]) -> Result<Vec<KernelFolder>, Diagnostics> {
    let listed = |names: Vec<String>| {
        let source = Source::new("<command line>", &json!(names).to_string());
        yaml::parse::<Vec<Text>>(&source).map(|names| (Context::new(source, Path::new("")), names))
    };
    // One that holds neither kind of folder is left to the catalogue, which refuses it.
    let own = libraries.iter().filter(|library| has_kernels(library) || blocks(library).is_empty());
    let (cx, own) = listed(own.map(|path| path.to_string_lossy().into()).collect())?;
    let catalogue = Catalogue::open(&cx, &own);
    cx.into_messages().into_result()?;

    let (cx, names) = listed(catalogue.0.keys().cloned().collect())?;
    let folders = all(names.iter().map(|ip| folder(&cx, &catalogue, ip)));
    cx.into_messages().into_result()?;
    let mut folders = folders.expect("a step that gives up reports an error");
    for path in libraries.iter().rev().flat_map(|library| blocks(library)) {
        let mut folder = KernelFolder { name: name_of(&path), ..KernelFolder::default() };
        for file in entries(&path).iter().filter(|file| is_pattern(file)) {
            folder.files.insert(name_of(file), Source::read(file)?);
        }
        folders.push(folder);
    }
    Ok(folders)
}

/// Whether a system file can name `library`.
pub fn has_kernels(library: &Path) -> bool {
    entries(library).iter().any(|folder| folder.join(DESCRIPTOR).is_file())
}

/// The folders of `library` that have patterns or targets, and no kernel.
fn blocks(library: &Path) -> Vec<PathBuf> {
    let mut all = entries(library);
    all.retain(|folder| {
        !folder.join(DESCRIPTOR).is_file() && entries(folder).iter().any(|file| is_pattern(file))
    });
    all
}

fn is_pattern(file: &Path) -> bool {
    KernelFolder::ENDINGS.iter().any(|ending| name_of(file).ends_with(ending))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn folder(cx: &Context, catalogue: &Catalogue, ip: &Text) -> Option<KernelFolder> {
    let opened = open(cx, catalogue, ip)?;
    let files = cx.recover(opened.folder.files(&KernelFolder::ENDINGS, &cx.span(ip)))?;
    let tables = opened.descriptor.parameters.iter().flat_map(|parameter| {
        parameter.choices.0.iter().filter_map(|(word, value)| match value {
            Some(Value::Reals(table)) => {
                Some((parameter.name.value.clone(), word.value.clone(), table.clone()))
            }
            _ => None,
        })
    });
    Some(KernelFolder {
        name: ip.value.clone(),
        files: files.iter().map(|file| (name_of(&file.path), file.to_source())).collect(),
        tables: tables.collect(),
    })
}

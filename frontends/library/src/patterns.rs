//! What `olympus scan` needs of the library.

use std::path::{Path, PathBuf};

use olympus_ir::{Diagnostics, Source, yaml};
use olympus_scan::KernelFolder;
use olympus_schema::{Context, Text, all};
use serde_json::json;

use super::catalogue::Catalogue;
use super::open;
use olympus_schema::formula::Value;

/// The patterns of the built-in kernels and of those in `libraries`.
pub fn patterns(libraries: &[PathBuf]) -> Result<Vec<KernelFolder>, Diagnostics> {
    let listed = |names: Vec<String>| {
        let source = Source::new("<command line>", &json!(names).to_string());
        yaml::parse::<Vec<Text>>(&source).map(|names| (Context::new(source, Path::new("")), names))
    };
    let (cx, libraries) =
        listed(libraries.iter().map(|path| path.to_string_lossy().into()).collect())?;
    let catalogue = Catalogue::open(&cx, &libraries);
    cx.into_messages().into_result()?;

    let (cx, names) = listed(catalogue.0.keys().cloned().collect())?;
    let folders = all(names.iter().map(|ip| folder(&cx, &catalogue, ip)));
    cx.into_messages().into_result()?;
    Ok(folders.expect("a step that gives up reports an error"))
}

fn folder(cx: &Context, catalogue: &Catalogue, ip: &Text) -> Option<KernelFolder> {
    let opened = open(cx, catalogue, ip)?;
    let file = |name| {
        Some(cx.recover(opened.folder.file(name, &cx.span(ip)))?.map(|file| file.to_source()))
    };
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
        reference: file("reference.c")?,
        settings: file("scan.yaml")?,
        adapter: file("adapter.h")?,
        tables: tables.collect(),
    })
}

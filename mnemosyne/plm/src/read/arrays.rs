//! Mnemosyne's array file.

use std::path::Path;
use std::sync::Arc;

use olympus_ir::memory::MemoryArray;
use olympus_ir::yaml::{Spanned, span_of};
use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use olympus_mnemosyne::{MAX_ARRAYS, MAX_PORTS};
use serde::Deserialize;

use super::file::{ACCESSES, Text, Word, all, check_distinct, yaml_file};
use super::processes::{self, ProcessEntry, SharingEntry};
use super::{PortStyle, contents};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArrayFile {
    arrays: Spanned<Vec<ArrayEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArrayEntry {
    name: Text,
    height: Text,
    width: Text,
    interfaces: Vec<Text>,
    init_file: Option<Text>,
    mask_bits: Option<Text>,
    processes: Option<Vec<ProcessEntry>>,
    sharing: Option<Vec<Spanned<SharingEntry>>>,
}

pub fn read(
    path: &Path,
    named_at: Option<&Span>,
    style: PortStyle,
    warnings: &mut Diagnostics,
) -> Result<Vec<MemoryArray>, Diagnostics> {
    let (source, file): (_, ArrayFile) = yaml_file(path, named_at)?;
    let count = file.arrays.value.len();
    if !(1..=MAX_ARRAYS).contains(&count) {
        let error = Diagnostic::error("array-count", format!("the file lists {count} arrays"))
            .at(&span_of(&source, &file.arrays), "")
            .help(format!("list at least one; the limit is {MAX_ARRAYS}"));
        return Err(error.into());
    }
    let arrays = all(file.arrays.value.iter().map(|entry| array(&source, entry, style, warnings)))?;
    check_distinct_arrays(&arrays)?;
    Ok(arrays)
}

pub fn check_distinct_arrays(arrays: &[MemoryArray]) -> Result<(), Diagnostics> {
    check_distinct(arrays.iter().filter_map(|array| Some((&array.name[..], array.span.as_ref()?))))
}

fn array(
    source: &Arc<Source>,
    entry: &ArrayEntry,
    style: PortStyle,
    warnings: &mut Diagnostics,
) -> Result<MemoryArray, Diagnostics> {
    let word = |text| Word::of(source, text);
    let name = word(&entry.name);
    let mut errors = Diagnostics::default();
    errors.recover(name.name());
    let height = errors.recover(word(&entry.height).height());
    let width = errors.recover(word(&entry.width).bits("width"));
    let mask_bits =
        entry.mask_bits.as_ref().and_then(|bits| errors.recover(word(bits).bits("mask_bits")));
    let kinds = entry.interfaces.iter().map(|kind| word(kind).choice("interface", &ACCESSES));
    let interfaces = errors.recover(all(kinds));
    if !(1..=MAX_PORTS).contains(&entry.interfaces.len()) {
        let message = format!("`{}` has {} interfaces", name.text, entry.interfaces.len());
        let help = format!("list 1 to {MAX_PORTS}, such as `interfaces: [w, r]`");
        errors.push(name.error("port-count", message).help(help));
    }
    let (Some(height), Some(width), Some(interfaces), false) =
        (height, width, interfaces, errors.has_errors())
    else {
        return Err(errors);
    };

    let style = PortStyle { mask_bits: mask_bits.unwrap_or(style.mask_bits), ..style };
    let mut array = style.array(&name.text, height, width, &interfaces);
    array.span = Some(name.span);
    if let Some(path) = entry.init_file.as_ref().map(word) {
        array.initial = Some(contents::read(Path::new(&path.text), Some(&path.span), &array)?);
    }
    let sharing = entry.sharing.as_deref().unwrap_or_default();
    processes::apply(source, &mut array, entry.processes.as_deref(), sharing, warnings)?;
    Ok(array)
}

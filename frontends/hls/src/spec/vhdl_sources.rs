//! The files of a core in VHDL. They are packaged as they are, so nothing in them can be renamed.

use olympus_ir::Diagnostic;
use olympus_ir::component::FileKind;
use olympus_schema::{Context, InputFile, KernelEntry, Text, all, matching};

use super::copies::Copies;
use super::float_ip;
use super::search::{DataFile, Search};
use super::sources::{CoreFiles, Outline, with_vendor_ip};
use crate::registers;
use crate::vhdl::{Library, is_vhdl};

/// The outline of `top` among the `matched` files, and its files if they can be packaged.
pub fn read(
    cx: &Context,
    kernel: &KernelEntry,
    top: &Text,
    matched: &[InputFile],
    copies: &mut Copies,
) -> Option<(Outline, Option<CoreFiles>)> {
    let mut seen = std::collections::HashSet::new();
    let files: Vec<_> =
        matched.iter().filter(|file| is_vhdl(&file.path) && seen.insert(&file.contents)).collect();
    let texts: Vec<_> = files.iter().map(|file| file.to_source()).collect();
    let (library, place) = (Library::new(&texts), cx.span(top));
    let (name, ports) = cx.recover(library.entity(&top.value, &place))?;
    let needed = library.files_of(name);

    let mut scripts = float_ip::scripts(cx, &Search::new(matched, &cx.folder).folders, &place)?;
    let missing = library.missing_in(&needed);
    scripts
        .retain(|script| missing.iter().any(|(name, _)| script.module.eq_ignore_ascii_case(name)));
    let unmade = missing
        .iter()
        .filter(|(name, _)| !scripts.iter().any(|own| own.module.eq_ignore_ascii_case(name)));
    all(unmade.map(|(name, span)| {
        let error =
            Diagnostic::error("missing-module", format!("the sources define no entity `{name}`"));
        cx.fail::<()>(
            error
                .at(span, "instantiated here")
                .help("add its file to `sources`; a core is all VHDL, or all Verilog"),
        )
    }))?;
    let registers = registers::maps(&texts);
    let outline =
        Outline { ports, reset_is_low: None, registers, memories: Vec::new(), design: None };

    let mut package = || {
        let is_2008 = match &kernel.vhdl {
            Some(edition) => {
                cx.choice(edition, &[("93", false), ("1993", false), ("2008", true)])?
            }
            None => library.needs_2008(&needed),
        };
        let kind = if is_2008 { FileKind::Vhdl2008 } else { FileKind::Vhdl };
        let copy =
            |&file: &usize| cx.recover(copies.vhdl(files[file], kind, library.declared_in(file)));
        let sources = all(needed.iter().map(copy))?;
        let mut data_files = Vec::new();
        for pattern in &kernel.data_files {
            for file in matching(cx, pattern)? {
                let data =
                    DataFile { path: file.name(), file, place: cx.span(pattern), is_fixed: true };
                data_files.push(cx.recover(copies.data_file(&data, &kernel.name.value))?.0);
            }
        }
        cx.recover(copies.check_names(&[], &scripts, ""))?;
        let files = CoreFiles {
            top: name.to_owned(),
            vendor_ip: Vec::new(),
            models: Vec::new(),
            sources,
            data_files,
        };
        with_vendor_ip(cx, files, &scripts, "", copies)
    };
    Some((outline, package()))
}

/// Whether `top` is to be found in the VHDL among `files`. Its Verilog comes first.
pub fn is_wanted(files: &[InputFile], top: &str) -> bool {
    let defines_top = |file: &InputFile| {
        let text = String::from_utf8_lossy(&file.contents);
        let mut words = text
            .split(|c: char| c.is_whitespace() || "(#;".contains(c))
            .filter(|word| !word.is_empty());
        std::iter::from_fn(|| words.find(|word| *word == "module").and_then(|_| words.next()))
            .any(|name| name == top)
    };
    files.iter().any(|file| is_vhdl(&file.path))
        && !files.iter().any(|file| !is_vhdl(&file.path) && defines_top(file))
}

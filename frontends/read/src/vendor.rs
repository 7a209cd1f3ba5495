//! The `vendor:` section.

use olympus_hls::spec::{free_name, safe_name};
use olympus_ir::system::Vendor;
use olympus_ir::{Diagnostic, OutputFile};
use olympus_schema::{Context, InputFile, Text, matching};

use crate::file::VendorEntry;

pub fn check(cx: &Context, entry: &VendorEntry) -> Vendor {
    let mut constraints: Vec<OutputFile> = Vec::new();
    let patterns = entry.xdc.iter().flatten();
    for file in patterns.filter_map(|pattern| matching(cx, pattern)).flatten() {
        let is_taken = |name: &str| constraints.iter().any(|c| c.path.eq_ignore_ascii_case(name));
        constraints.push(OutputFile::new(free_name(&safe_name(&file), is_taken), file.contents));
    }
    let link_config = entry.link_config.as_ref().and_then(|path| {
        let file = InputFile::named(cx, path)?;
        Some(OutputFile::new(safe_name(&file), file.contents))
    });
    let platform = entry.platform.as_ref().and_then(|name| platform(cx, name));
    Vendor { platform, constraints, link_config }
}

/// The name ends up in a Makefile, a shell command and TCL.
fn platform(cx: &Context, name: &Text) -> Option<String> {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "_-./".contains(character);
    if name.value.chars().all(is_plain) && name.value.starts_with(|first| first != '-') {
        return Some(name.value.clone());
    }
    let error = Diagnostic::error("bad-name", format!("`{}` cannot be a platform", name.value))
        .at(&cx.span(name), "")
        .help("give its name or path in letters, digits, `_`, `-`, `.` and `/`");
    cx.fail(error)
}

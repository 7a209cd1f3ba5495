//! The infrastructure blocks: `rtl/<group>/<module>.v`, one module in each file.

mod signature;

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use olympus_ir::OutputFile;
use olympus_netlist::Module;

static RTL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rtl");

fn sources() -> BTreeMap<&'static str, &'static str> {
    let files = RTL.dirs().flat_map(Dir::files);
    files
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect()
}

fn to_files(sources: BTreeMap<&str, &str>) -> Vec<OutputFile> {
    sources.into_iter().map(|(name, text)| OutputFile::new(format!("{name}.v"), text)).collect()
}

/// Every block, in order of name.
pub fn all_blocks() -> Vec<OutputFile> {
    to_files(sources())
}

/// The blocks that `modules` instantiate, directly or through other blocks, in order of name.
///
/// Panics if an instance does not fit its block or module, so that no such Verilog is written.
pub fn blocks_used_by<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Vec<OutputFile> {
    let modules: Vec<&Module> = modules.into_iter().collect();
    let faults = signature::faults(&modules, &sources());
    assert!(faults.is_empty(), "a bug in the generated Verilog:\n{}", faults.join("\n"));
    let instances = modules.into_iter().flat_map(Module::instances);
    with_their_own_blocks(instances.map(|instance| instance.module.as_str()).collect())
}

/// The same for the Verilog `texts`.
pub fn blocks_named_in<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<OutputFile> {
    let in_a_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let code = texts.into_iter().flat_map(str::lines).filter_map(|line| line.split("//").next());
    with_their_own_blocks(code.flat_map(|code| code.split(|c| !in_a_name(c))).collect())
}

/// Whether `file` is a copy of a block.
pub fn is_block(file: &OutputFile) -> bool {
    let block = file.path.strip_suffix(".v").and_then(|name| sources().remove(name));
    block.is_some_and(|text| text.as_bytes() == file.contents)
}

fn with_their_own_blocks(mut wanted: Vec<&str>) -> Vec<OutputFile> {
    let mut unused = sources();
    let mut used = BTreeMap::new();
    while let Some(name) = wanted.pop() {
        if let Some((name, text)) = unused.remove_entry(name) {
            // An instantiation is the only line that starts with a block's name.
            wanted.extend(text.lines().filter_map(|line| line.split_whitespace().next()));
            used.insert(name, text);
        }
    }
    to_files(used)
}

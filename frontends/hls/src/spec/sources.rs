//! Reads the files of a core, and makes the copies of them that are packaged.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use olympus_ir::system::FloatIp;
use olympus_ir::{Diagnostic, Diagnostics, OutputFile};
use olympus_schema::tree::has_extension;
use olympus_schema::{
    BUILT_IN, Context, InputFile, KernelEntry, Text, all, expand, is_archive, matching,
};
use olympus_verilog::{Copied, Design, Memory, Port};

use super::copies::Copies;
use super::elaborated::Elaborated;
use super::rename::Renamer;
use super::search::{DataFile, Search};
use super::{float_ip, vhdl_sources};
use crate::project::Package;
use crate::registers::{self, RegisterMap};
use crate::vendor_ip::IpScript;
use crate::vhdl::is_vhdl;

/// How many prefixes are tried for the names of a core.
const PREFIXES: u32 = 9;

pub struct CoreFiles {
    /// What the copies call the top module.
    pub top: String,
    pub vendor_ip: Vec<FloatIp>,
    pub models: Vec<OutputFile>,
    pub sources: Vec<OutputFile>,
    pub data_files: Vec<OutputFile>,
}

/// What the Verilog says of the way to drive a core.
pub struct Outline {
    pub ports: Vec<Port>,
    /// Whether an input called `reset` is active low, if that can be told.
    pub reset_is_low: Option<bool>,
    pub registers: Vec<RegisterMap>,
    pub memories: Vec<Memory>,
    /// `None` for VHDL.
    pub design: Option<Design>,
}

/// The outline of `top`, and its files if they are all there.
pub fn read(
    cx: &Context,
    kernel: &KernelEntry,
    top: &Text,
    copies: &mut Copies,
) -> Option<(Outline, Option<CoreFiles>)> {
    let matched = all(kernel.sources.iter().map(|pattern| hdl_files(cx, pattern, &top.value)));
    let listed_data = all(kernel.data_files.iter().map(|pattern| matching(cx, pattern)));
    let matched = [matched?.concat(), kernel.supplied.clone()].concat();
    if vhdl_sources::is_wanted(&matched, &top.value) {
        return vhdl_sources::read(cx, kernel, top, &matched, copies);
    } else if let Some(edition) = &kernel.vhdl {
        cx.refuse_ineffective("vhdl", &cx.span(edition), "the core is Verilog", "remove it");
    }
    let mut seen = HashSet::new();
    let files: Vec<InputFile> = (matched.iter())
        .filter(|file| has_extension(&file.path, &["v", "sv"]) && seen.insert(&file.contents))
        .cloned()
        .collect();

    let top = (top.value.as_str(), &cx.span(top));
    let mut search = Search::new(&matched, &cx.folder);
    let mut scripts = float_ip::scripts(cx, &search.folders, top.1)?;
    let texts: Vec<_> = files.iter().map(InputFile::to_source).collect();
    let ip_modules: Vec<_> = scripts.iter().map(|script| script.module.clone()).collect();
    let core = Elaborated::new(&texts, &mut search, &ip_modules, top).map_err(|mut errors| {
        if let Some(first) = errors.0.pop_if(|_| matched.iter().any(|file| is_vhdl(&file.path))) {
            errors.push(
                first.help("the VHDL in `sources` is not read; a core is all Verilog, or all VHDL"),
            );
        }
        errors
    });
    let core = cx.recover(core)?;
    core.remarks().for_each(|remark| cx.report(remark));
    scripts.retain(|script| core.ip_modules.contains(&script.module));
    let mut outline = Outline {
        ports: core.top.ports.clone(),
        reset_is_low: core.built.is_active_low("reset"),
        registers: registers::maps(&texts),
        memories: core.built.memories(top.0),
        design: None,
    };

    let list = kernel.data_files.first().map(|pattern| cx.span(pattern));
    let files = listed_data.and_then(|listed| {
        let generated = kernel.supplied.iter().filter(|file| has_extension(&file.path, &["mem"]));
        let listed: Vec<_> = listed.into_iter().flatten().chain(generated.cloned()).collect();
        let data = search.data_files(cx, &core.top.memory_files, &listed, list)?;
        let own = cx.recover(
            core.built.copies(core.simulated.as_ref(), &texts, |at| is_block(&files[at])),
        )?;
        let renamer = Renamer { files: &files, core: &core, top };
        let (files, prefix) =
            cx.recover(package(&renamer, own, &data, &scripts, &kernel.name.value, copies))?;
        with_vendor_ip(cx, files, &scripts, &prefix, copies)
    });
    outline.design = Some(core.built);
    Some((outline, files))
}

/// A library kernel brings some of the blocks that units are built from. They stay as they are.
fn is_block(file: &InputFile) -> bool {
    file.path.starts_with(BUILT_IN)
        && olympus_ip_library::is_block(&OutputFile::new(file.name(), file.contents.clone()))
}

/// Gives the `own` copies of a core and its `data` their places in the output. Where their names are
/// taken, they get a prefix, which is returned too.
fn package(
    renamer: &Renamer,
    mut own: Vec<Copied>,
    data: &[DataFile],
    scripts: &[IpScript],
    kernel: &str,
    copies: &mut Copies,
) -> Result<(CoreFiles, String), Diagnostics> {
    let (fixed, free): (Vec<_>, Vec<_>) = data.iter().partition(|data| data.is_fixed);
    let (mut data_files, mut moves) = (Vec::new(), Vec::new());
    for data in fixed.into_iter().chain(free) {
        let (file, has_moved) = copies.data_file(data, kernel)?;
        moves.extend(has_moved.then(|| (data.path.as_str(), format!("./{}", file.path))));
        data_files.push(file);
    }
    data_files.sort_by(|a, b| a.path.cmp(&b.path));
    data_files.dedup();
    let moves: BTreeMap<_, _> = moves.iter().map(|(old, new)| (*old, new.as_str())).collect();
    renamer.move_roms(&mut own, &moves)?;

    let numbered = (2..PREFIXES).map(|number| format!("core{number}_{kernel}_"));
    let mut first_clash = None;
    // Verilator takes no top with a port of its own name.
    let plain =
        renamer.core.top.ports.iter().all(|port| port.name != renamer.top.0).then(String::new);
    for prefix in plain.into_iter().chain([format!("{kernel}_")]).chain(numbered) {
        let renamed = renamer.with_prefix(&own, &prefix, |at| is_block(&renamer.files[at]))?;
        if let Err(clash) = copies.check_names(&renamed, scripts, &prefix) {
            first_clash.get_or_insert(clash);
            continue;
        }
        // The top of a library kernel is generated, and keeps its name.
        let prefixed = format!("{prefix}{}", renamer.top.0);
        let is_prefixed =
            renamed.iter().flat_map(|copy| &copy.names).any(|own| own.name == prefixed);
        let top = if is_prefixed { prefixed } else { renamer.top.0.to_owned() };
        if !prefix.is_empty() {
            renamer.check(&renamed, &top, &prefix)?;
        }
        let sources = renamed.iter().map(|copy| {
            let original = &renamer.files[copy.source];
            copies.source(copy, original, if is_block(original) { "" } else { &prefix })
        });
        let (sources, vendor_ip, models) = (sources.collect(), Vec::new(), Vec::new());
        return Ok((CoreFiles { top, vendor_ip, models, sources, data_files }, prefix));
    }
    Err(Diagnostics(first_clash.into_iter().collect()))
}

/// Adds the IP of `scripts` to `files`, with its models.
pub fn with_vendor_ip(
    cx: &Context,
    mut files: CoreFiles,
    scripts: &[IpScript],
    prefix: &str,
    copies: &mut Copies,
) -> Option<CoreFiles> {
    let describe = |script: &IpScript| {
        let (ip, model) = cx.recover(float_ip::describe(script, prefix))?;
        copies.define_ip(&ip, &script.span);
        Some((ip, model))
    };
    let models: Vec<_>;
    (files.vendor_ip, models) = all(scripts.iter().map(describe))?.into_iter().unzip();
    files.models = olympus_ip_library::blocks_used_by(&models);
    files.models.extend(models.iter().map(OutputFile::from));
    Some(files)
}

/// The HDL among the files that `pattern` names, so that `verilog/*` may match scripts too. An
/// archive stands for the sources of its core `top`.
fn hdl_files(cx: &Context, pattern: &Text, top: &str) -> Option<Vec<InputFile>> {
    let (span, mut paths) = (cx.span(pattern), expand(cx, pattern)?);
    let is_hdl = |path: &PathBuf| has_extension(path, &["v", "sv", "vh", "svh", "vhd", "vhdl"]);
    if !paths.iter().any(is_hdl) {
        let archives = paths.iter().filter(|path| is_archive(path));
        let package =
            |path: &PathBuf| Package::find(path, top).map_err(|error| error.at(&span, ""));
        let packages = all(archives.map(|path| cx.recover(package(path))))?;
        paths = packages.iter().flat_map(Package::sources).collect();
    }
    paths.retain(is_hdl);
    if paths.is_empty() {
        let message = format!("`{}` names no Verilog or VHDL file", pattern.value);
        let help = "list `.v`, `.sv` or `.vhd` files, a `.xo` or a `.zip` here, and ROM contents in `data_files`";
        return cx.fail(Diagnostic::error("not-verilog", message).at(&span, "").help(help));
    }
    all(paths.iter().map(|path| cx.recover(InputFile::read(path, &span))))
}

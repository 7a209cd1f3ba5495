//! A VHDL core for Verilator: GHDL synthesises it, and its gates become Verilog here.
//!
//! GHDL can write Verilog itself, but its release 2 drops the `others` of a `case`, and up to its
//! release 5 some signed operators are wrong. Its raw netlist has lost nothing.

mod gates;
mod idioms;
mod memory;
mod netlist;
mod print;

use std::process::{Command, Output};

use olympus_ir::component::{FileKind, is_vhdl};
use olympus_ir::system::Core;
use verilator_sys::{Error, File};

/// Replaces the VHDL among `sources` by Verilog for each of the `cores` that it belongs to.
pub fn translate<'a>(
    sources: Vec<File>,
    cores: impl IntoIterator<Item = &'a Core>,
) -> Result<Vec<File>, Error> {
    let (vhdl, mut verilog): (Vec<_>, Vec<_>) =
        sources.into_iter().partition(|file| FileKind::of_source(&file.path).is_vhdl());
    for core in cores.into_iter().filter(|core| is_vhdl(core)) {
        let path = format!("from_vhdl/{}.v", core.top);
        if verilog.iter().all(|file| file.path != path) {
            let is_own = |file: &&File| {
                core.sources.iter().any(|own| file.path.rsplit('/').next() == Some(&own.path))
            };
            let own: Vec<&File> = vhdl.iter().filter(is_own).collect();
            verilog.push(File::new(path, of_core(core, &own)?));
        }
    }
    Ok(verilog)
}

fn of_core(core: &Core, files: &[&File]) -> Result<String, Error> {
    let refused = |reason: String| Error::Untranslated { top: core.top.clone(), reason };
    let folder = tempfile::tempdir().map_err(|error| refused(error.to_string()))?;
    let data = core.data_files.iter().map(|file| File::new(&file.path, &*file.contents));
    for file in files.iter().map(|&file| file.clone()).chain(data) {
        file.write_below(folder.path())?;
    }
    let synthesise = |edition: &str| {
        let run = Command::new("ghdl")
            .args(["--synth", edition, "-fsynopsys", "-fexplicit", "-frelaxed"])
            .args(["--no-formal", "--out=raw", "--disp-noinline"])
            .args(files.iter().map(|file| format!("./{}", file.path)))
            .args(["-e", &core.top])
            .current_dir(folder.path())
            .output();
        run.map_err(|_| Error::MissingTool {
            needed: "GHDL 2.0 or later for a core in VHDL",
            found: "there is no `ghdl` on PATH".into(),
            install: "sudo apt install ghdl",
        })
    };
    let is_2008 = files.iter().any(|file| FileKind::of_source(&file.path) == FileKind::Vhdl2008);
    let edition = if is_2008 { "--std=08" } else { "--std=93c" };
    let mut output = synthesise(edition)?;
    if !output.status.success() {
        for file in files {
            let text = idioms::reworded(&String::from_utf8_lossy(&file.contents));
            File::new(&file.path, text).write_below(folder.path())?;
        }
        output = synthesise(edition)?;
    }
    if !output.status.success() {
        let is_newer = !is_2008 && synthesise("--std=08")?.status.success();
        let advice =
            if is_newer { "\nIt is VHDL-2008: add `vhdl: 2008` to the kernel." } else { "" };
        return Err(refused(first_errors(&output) + advice));
    }
    let modules = netlist::parse(&String::from_utf8_lossy(&output.stdout)).map_err(refused)?;
    let models: Vec<&str> = core.vendor_ip.iter().map(|ip| ip.module.as_str()).collect();
    print::design(&modules, &core.top, &models).map_err(refused)
}

/// Each message is followed by its line and a mark.
fn first_errors(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let is_remark = |line: &&str| line.contains(":warning:") || line.contains(":note:");
    let mut is_shown = true;
    let lines = text.lines().filter(|line| {
        if line.starts_with("./") || line.contains("error") || line.starts_with("***") {
            is_shown = !is_remark(line);
        }
        is_shown
    });
    lines.take(12).collect::<Vec<_>>().join("\n")
}

//! From Verilog to a shared library.
//!
//! The compiler is run directly. Verilator's makefiles refuse folders with spaces, rebuild the
//! runtime for each model, and in conda's build name a compiler that is rarely installed.

use crate::Waves;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::tools::{COMPILER, Tools, VERILATOR, first_errors};
use crate::{Cache, Design, Error, File, ports, registers, reserved};

pub const LIBRARY: &str = "model.so";
pub const HEADER: &str = "Vmodel.h";
pub const DATA_FOLDER: &str = "data";

const HOOKS: &str = include_str!("../shim/hooks.h");
const RUNTIME: &str = include_str!("../shim/runtime.cpp");
const MODEL: &str = include_str!("../shim/model.cpp");

/// Without the DFG pass, instances of a module that is not inlined can share their code.
pub const VERILATOR_FLAGS: &str = "--cc --prefix Vmodel --Mdir ../cpp -O3 --no-timing --no-assert \
    --x-assign 0 --x-initial 0 --timescale 1ns/1ps --output-split 0 --output-split-cfuncs 2000 \
    --relative-includes -fno-dfg -Wno-fatal -Wno-lint -Wno-style";
/// Hidden symbols keep the models in one process apart.
pub const COMPILER_FLAGS: &str = "-std=gnu++17 -O1 -w -pipe -fPIC -fvisibility=hidden -faligned-new \
    -DVM_COVERAGE=0 -DVM_SC=0 -DVM_TIMING=0";
/// Beyond this much Verilog, compiling takes far longer than any usual run, and gets other flags.
const LARGE_BYTES: usize = 8 << 20;
/// The compiler's time for each name grows with the members of its class, so modules stay apart.
/// The DFG pass finds the long conditions that HLS tools repeat.
const LARGE_VERILATOR_FLAGS: [&str; 2] = ["-fno-inline", "-fdfg"];
const LARGE_COMPILER_FLAGS: [&str; 1] = ["-O0"];
/// The runtime has thread-local objects, so the library must outlive every thread.
const LINKER_FLAGS: &str =
    "-shared -pthread -latomic -Wl,--wrap=fopen,--wrap=fwrite,-z,defs,-z,nodelete";

/// The cache's folder for `design`, holding `LIBRARY`, `HEADER` and `DATA_FOLDER`.
pub fn model(design: &Design, cache: &Cache) -> Result<PathBuf, Error> {
    let tools = Tools::find()?;
    let shim = if design.registers { registers::SHIM } else { MODEL };
    let recipe = [HOOKS, RUNTIME, MODEL, shim, VERILATOR_FLAGS, COMPILER_FLAGS, LINKER_FLAGS];
    cache.entry("model", &(design, &tools.versions, recipe), |folder| {
        let scratch = tempfile::tempdir_in(folder).map_err(Error::io(folder))?;
        let cpp = verilate(design, scratch.path())?;
        if design.registers {
            File::new("model.cpp", MODEL).write_below(&cpp)?;
            registers::write_lists(&cpp, folder)?;
        }
        let (runtime, model) = std::thread::scope(|scope| {
            let runtime = scope.spawn(|| runtime(tools, design.waves, cache));
            let model =
                compile(tools, design.waves, &cpp, shim, if_large(design, &LARGE_COMPILER_FLAGS));
            (runtime.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), model)
        });
        let mut linker = Command::new(COMPILER);
        linker.args([model?, runtime?]).args(LINKER_FLAGS.split_whitespace());
        linker.args(design.waves.iter().flat_map(|waves| waves.libraries(tools)));
        run_compiler(linker.arg("-o").arg(folder.join(LIBRARY)))?;
        File::read(&cpp, HEADER)?.write_below(folder)?;
        design.data_files.iter().try_for_each(|file| file.write_below(&folder.join(DATA_FOLDER)))
    })
}

fn if_large<'a>(design: &Design, flags: &'a [&'a str]) -> &'a [&'a str] {
    let bytes: usize = design.sources.iter().map(|file| file.contents.len()).sum();
    if bytes > LARGE_BYTES { flags } else { &[] }
}

fn runtime(tools: &Tools, waves: Option<Waves>, cache: &Cache) -> Result<PathBuf, Error> {
    let key = (&tools.versions, waves, [HOOKS, RUNTIME, COMPILER_FLAGS]);
    let build = |folder: &Path| compile(tools, waves, folder, RUNTIME, &[]).map(|_| ());
    Ok(cache.entry("runtime", &key, build).map_err(Waves::explain)?.join("shim.o"))
}

/// Runs Verilator in `scratch` and returns the folder of its C++.
fn verilate(design: &Design, scratch: &Path) -> Result<PathBuf, Error> {
    let (hdl, cpp) = (scratch.join("hdl"), scratch.join("cpp"));
    let files = || design.sources.iter().chain(&design.headers);
    files().try_for_each(|file| file.write_below(&hdl))?;
    let folders: BTreeSet<&Path> =
        files().flat_map(|file| Path::new(&file.path).ancestors().skip(1)).collect();
    let mut verilator = Command::new(VERILATOR);
    verilator
        .current_dir(&hdl)
        .args(VERILATOR_FLAGS.split_whitespace())
        .args(if_large(design, &LARGE_VERILATOR_FLAGS))
        .args(design.waves.map(Waves::verilator_flag))
        .args(["--top-module", &design.top])
        .args(&design.flags)
        // Verilator 5.006 takes `./` for the root of the file system.
        .args(
            folders
                .iter()
                .map(|own| format!("-I./{}", own.display()).trim_end_matches('/').to_owned()),
        )
        .args(design.sources.iter().map(|file| format!("./{}", file.path)));
    // `.v` files hold SystemVerilog as often as they use its keywords, such as `bit`, for names.
    let output = run(&mut verilator)?;
    if !output.status.success() && !run(verilator.arg("+1364-2005ext+v"))?.status.success() {
        return Err(Error::Rejected { top: design.top.clone(), errors: first_errors(&output) });
    }
    write_lists(&cpp)?;
    Ok(cpp)
}

/// Writes the lists of sources and ports that the shim includes.
fn write_lists(cpp: &Path) -> Result<(), Error> {
    let names: BTreeSet<String> = fs::read_dir(cpp)
        .and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name().display().to_string())).collect()
        })
        .map_err(Error::io(cpp))?;
    File::new("macros.inc", reserved::make_way(cpp, &names)?).write_below(cpp)?;
    let sources = names.iter().filter(|name| name.ends_with(".cpp"));
    let sources: String = sources.map(|name| format!("#include \"{name}\"\n")).collect();
    File::new("sources.inc", sources).write_below(cpp)?;
    let ports = read_ports(cpp)?;
    let ports: String = ports.iter().map(|port| format!("SHIM_PORT({})\n", port.member)).collect();
    File::new("ports.inc", ports).write_below(cpp)
}

pub fn read_ports(folder: &Path) -> Result<Vec<ports::Declaration>, Error> {
    Ok(ports::declarations(&String::from_utf8_lossy(&File::read(folder, HEADER)?.contents)))
}

/// Compiles one of the shim's files in `folder`, through `OBJCACHE` as Verilator's makefiles do.
fn compile(
    tools: &Tools,
    waves: Option<Waves>,
    folder: &Path,
    source: &str,
    flags: &[&str],
) -> Result<PathBuf, Error> {
    File::new("hooks.h", HOOKS).write_below(folder)?;
    File::new("shim.cpp", source).write_below(folder)?;
    let launcher = std::env::var_os("OBJCACHE").filter(|launcher| !launcher.is_empty());
    let mut compiler = Command::new(launcher.as_deref().unwrap_or(COMPILER.as_ref()));
    compiler
        .args(launcher.map(|_| COMPILER))
        .current_dir(folder)
        .args(COMPILER_FLAGS.split_whitespace())
        .args(flags)
        .args(Waves::compiler_flags(waves))
        .args([
            "-I".as_ref(),
            tools.include.as_path(),
            "-I".as_ref(),
            &tools.include.join("vltstd"),
        ])
        .args(["-c", "shim.cpp", "-o", "shim.o"]);
    run_compiler(&mut compiler)?;
    Ok(folder.join("shim.o"))
}

fn run_compiler(compiler: &mut Command) -> Result<(), Error> {
    let output = run(compiler)?;
    if output.status.success() {
        Ok(())
    } else {
        Err(Error::Compiler { errors: first_errors(&output) })
    }
}

fn run(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(Error::io(command.get_program().as_ref()))
}

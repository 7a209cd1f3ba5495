//! Compiles the emitted driver into the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use olympus_ir::OutputFile;
use verilator_sys::Cache;

use super::Error;

pub const PROGRAM: &str = "olympus-run";
pub const LIBRARY: &str = "libolympus.so";

/// The simulated card takes all the time, so the driver is not worth optimising.
const FLAGS: [&str; 5] = ["-O0", "-fPIC", "-pthread", "-Iinclude", "-Isrc"];

/// Returns the folder that holds [`PROGRAM`] and [`LIBRARY`].
pub fn driver(files: &[OutputFile], cache: &Path) -> Result<PathBuf, Error> {
    let cache = Cache::open(cache)?;
    let parts = select(files, &["parts/"]);
    let libraries = parts.iter().any(|file| file.path == "parts/aes_gcm.cpp").then_some("-lcrypto");
    let runtime = runtime(parts, &cache)?;
    let sources = select(files, &["include/olympus.h", "include/olympus_plan.h", "plan.c"]);
    cache.entry("driver", &(key(&sources), runtime.file_name()), |folder| {
        write(folder, &sources)?;
        let link = |output: &[&str]| {
            let objects = ["plan.o".into(), runtime.join("runtime.o")];
            finish(compiler(folder).args(output).args(objects).args(libraries))
        };
        finish(compiler(folder).args(["-x", "c", "-c", "plan.c"]))?;
        link(&["-o", PROGRAM])?;
        link(&["-shared", "-o", LIBRARY])
    })
}

/// Compiles what all plans with these parts share, as one translation unit so that headers are
/// read once.
fn runtime(parts: Vec<OutputFile>, cache: &Cache) -> Result<PathBuf, Error> {
    let mut sources = select(&crate::runtime_files(), &["include/", "src/", "tools/", "backends/"]);
    sources.extend(parts);
    let units = sources.iter().filter(|file| file.path.ends_with(".cpp"));
    let whole: String = units.map(|file| format!("#include \"{}\"\n", file.path)).collect();
    sources.push(OutputFile::new("runtime.cpp", whole));
    cache.entry("driver-runtime", &key(&sources), |folder| {
        write(folder, &sources)?;
        finish(compiler(folder).args(["-std=c++17", "-c", "runtime.cpp"]))
    })
}

fn select(files: &[OutputFile], prefixes: &[&str]) -> Vec<OutputFile> {
    let wanted = |file: &&OutputFile| prefixes.iter().any(|prefix| file.path.starts_with(prefix));
    files.iter().filter(wanted).cloned().collect()
}

fn key(sources: &[OutputFile]) -> impl std::hash::Hash {
    let sources: Vec<_> = sources.iter().map(|file| (&file.path, &file.contents)).collect();
    (FLAGS, std::env::consts::ARCH, sources)
}

fn write(folder: &Path, sources: &[OutputFile]) -> std::io::Result<()> {
    sources.iter().try_for_each(|source| {
        let path = folder.join(&source.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &source.contents)
    })
}

fn compiler(folder: &Path) -> Command {
    let mut command = Command::new("g++");
    command.current_dir(folder).args(FLAGS);
    command
}

fn finish(command: &mut Command) -> Result<(), Error> {
    let output = command.output().map_err(|error| {
        Error::Setup(format!("cannot run g++ ({error}); `sudo apt install g++` installs it"))
    })?;
    if output.status.success() {
        return Ok(());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    Err(Error::Setup(format!("the host driver does not compile:\n{messages}")))
}

//! Host programs, compiled and run as the docs say.

use olympus_testkit::{run, tool};
use serde_json::json;

use crate::{Project, holds};

const SIM: &str = "sim blend.yaml --board pynq-z1 -o out";

#[test]
fn the_python_program_runs() {
    let project = Project::new("0.1.0");
    let outcome = project.olympus(&format!("{SIM} --json --run -- python3 programs/batches.py"));
    let printed = outcome.succeeds().says("Python agrees").json();
    holds(&printed, json!({"format": 1, "passed": true, "exit_code": 0, "openings": 1}));

    let failed = project.olympus(&format!("{SIM} --json --run -- false")).exits(1).json();
    holds(&failed, json!({"passed": false, "exit_code": 1, "openings": 0}));
    project.olympus(&format!("{SIM} --run -- ./absent")).exits(2);
}

#[test]
fn the_c_and_cpp_programs_run() {
    let project = Project::new("0.1.0");
    project.olympus("build blend.yaml --board pynq-z1 -o out").succeeds();
    let host = project.path("out/host").display().to_string();
    // Unoptimised, the driver compiles in a fraction of the time.
    run(tool("make").args(["-C", &host, "-j2", "library", "BACKEND=none"]).env("CXXFLAGS", "-O0"))
        .succeeds();

    for (compiler, standard, source, verdict) in [
        ("gcc", "-std=c99", "programs/batches.c", "C agrees"),
        ("g++", "-std=c++17", "programs/batches.cpp", "C++ agrees"),
    ] {
        let mut compile = tool(compiler);
        compile.current_dir(project.path("")).args([source, "-o", "program", standard]);
        compile.args([format!("-I{host}/include"), format!("-L{host}/build")]);
        run(compile.arg(format!("-Wl,-rpath,{host}/build")).arg("-ldemo_host")).succeeds();
        project.olympus(&format!("{SIM} --run -- ./program")).succeeds().says(verdict);
    }
}

#[test]
fn the_program_with_streams_compiles() {
    let project = Project::new("0.1.0");
    project.olympus("build pipeline.yaml --board u50 -o out").succeeds();
    let options = ["-std=c++17", "-Iout/host/include", "-fsyntax-only", "programs/streams.cpp"];
    run(tool("g++").current_dir(project.path("")).args(options)).succeeds();
}

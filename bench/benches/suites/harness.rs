//! What the simulation harness costs beyond a bare C++ loop around the same Verilated unit.

use std::fs;
use std::time::Duration;

use olympus_bench::Table;
use olympus_ir::plan::Plan;
use olympus_ir::registers::{self, ArgumentKind};
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_sim::system::{self, BuiltSystem, Options};
use olympus_testkit::{Scratch, cache, repository, tool};
use verilator_sys::{COMPILER_FLAGS, VERILATOR_FLAGS};

use crate::Report;

const MOST_RATIO: f64 = 1.5;
/// An example, the cores in its unit, and the jobs of a run. A small model flatters the harness least.
const CASES: [(&str, u32, u64); 3] =
    [("scale", 1, 20_000), ("scale", 4, 20_000), ("helmholtz", 1, 20)];
/// The least time of this many runs counts, since other work on the machine only adds to it.
const REPEATS: usize = 3;

pub fn run() -> Report {
    let headings = ["Unit", "Cycles", "Bare loop, ns a cycle", "Harness, ns a cycle", "Ratio"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for (example, cores, jobs) in CASES {
        let scratch = Scratch::new();
        scratch.copy_from(&repository("examples").join(example), "");
        scratch.replace(
            "system.yaml",
            "    arrays:",
            &format!("    units: 1\n    cores: {cores}\n    arrays:"),
        );
        let plan = crate::area::plan(&scratch.path("system.yaml"), "u50");
        let folder = scratch.path("out");
        olympus_folder::write(&folder, &olympus_emit::files(&plan), false)
            .expect("a writable folder");

        let (built, options) =
            (BuiltSystem { plan: &plan, folder: &folder, cache: &cache() }, Options::default());
        system::compile(built, &options).expect("a model");
        compile_bare_loop(&scratch, &plan);
        let data = DataOptions { jobs: Some(jobs), ..DataOptions::default() };
        let batches = [Stimulus::gather(&plan.system.interfaces(), &data, 1, &[jobs])
            .expect("data")
            .remove(0)
            .batch];
        let with_harness =
            || system::run(built, &options, &batches).expect("a run")[0].units[0].cycles;
        let runs = [(); REPEATS]
            .map(|()| [timed(|| bare_loop(&scratch, &plan, jobs)), timed(with_harness)]);
        let [bare, harness] =
            [0, 1].map(|side| runs.iter().map(|run| run[side].1).fold(f64::MAX, f64::min));

        let (name, ratio) = (format!("{example}, k = {cores}"), harness / bare);
        report.table.row(&[
            &name,
            &runs[0][1].0,
            &bare.round(),
            &harness.round(),
            &format!("{ratio:.2}"),
        ]);
        report.failures.extend(
            (ratio > MOST_RATIO)
                .then(|| format!("{name}: the harness takes {ratio:.2} times as long")),
        );
    }
    report
}

/// The cycles that `simulate` returns, and the nanoseconds of processor time for each.
fn timed(simulate: impl FnOnce() -> u64) -> (u64, f64) {
    let before = processor_time();
    let cycles = simulate();
    (cycles, (processor_time() - before).as_nanos() as f64 / cycles as f64)
}

/// User and system time of this process and its ended children, which Linux counts in 10 ms.
fn processor_time() -> Duration {
    let status = fs::read_to_string("/proc/self/stat").expect("Linux");
    let fields = status.rsplit(')').next().expect("the fields after the name").split_whitespace();
    Duration::from_millis(
        fields.skip(11).take(4).map(|ticks| 10 * ticks.parse::<u64>().expect("ticks")).sum(),
    )
}

/// Builds `out/cpp/bare` from the shipped Verilog alone, with the flags of the harness's model.
fn compile_bare_loop(scratch: &Scratch, plan: &Plan) {
    let design = &plan.kernels[0].designs[0];
    let mut verilator = tool("verilator");
    verilator.current_dir(scratch.path("out/rtl")).args(VERILATOR_FLAGS.split_whitespace());
    olympus_testkit::run(verilator.args(["--top-module", &design.top, "-f", "files.f"])).succeeds();

    let names = scratch
        .path("out/cpp")
        .read_dir()
        .expect("Verilator's output")
        .map(|file| file.expect("a file").file_name());
    let mut sources: Vec<String> = names
        .map(|name| name.display().to_string())
        .filter(|name| name.ends_with(".cpp"))
        .collect();
    sources.sort();
    sources.extend(["verilated.cpp", "verilated_threads.cpp"].map(str::to_owned));
    let includes: String = sources.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    let masters: String =
        design.masters.iter().map(|master| format!(" EACH({})", master.name)).collect();
    scratch.write(
        "out/cpp/bare.cc",
        format!("{includes}#define MASTERS(EACH){masters}\n{}", include_str!("bare_loop.cpp")),
    );

    let root = olympus_testkit::run(tool("verilator").args(["--getenv", "VERILATOR_ROOT"]))
        .succeeds()
        .stdout;
    let include = format!("-I{}/include", root.trim_matches(['\n', '\0']));
    let mut compiler = tool("g++");
    compiler.current_dir(scratch.path("out/cpp")).args(COMPILER_FLAGS.split_whitespace());
    let arguments = [
        &include,
        &format!("{include}/vltstd"),
        "-DVL_TIME_CONTEXT",
        "bare.cc",
        "-pthread",
        "-latomic",
        "-o",
        "bare",
    ];
    olympus_testkit::run(compiler.args(arguments)).succeeds();
}

/// Runs `jobs` jobs with every pointer zero, and returns the cycles.
fn bare_loop(scratch: &Scratch, plan: &Plan, jobs: u64) -> u64 {
    let set = |argument: &registers::Argument| match argument.kind {
        ArgumentKind::Jobs => Some([argument.offset.into(), jobs]),
        ArgumentKind::Scalar(_) => Some([argument.offset.into(), 3]),
        _ => None,
    };
    let arguments = registers::arguments(&plan.system.kernels[0]);
    let start =
        [registers::GLOBAL_INTERRUPT_ENABLE, registers::INTERRUPT_ENABLE, registers::CONTROL];
    let writes = arguments.iter().filter_map(set).chain(start.map(|offset| [offset.into(), 1]));
    let mut command = std::process::Command::new(scratch.path("out/cpp/bare"));
    let printed =
        olympus_testkit::run(command.args(writes.flatten().map(|word: u64| word.to_string())))
            .succeeds()
            .stdout;
    printed.trim().parse().expect("a count of cycles")
}

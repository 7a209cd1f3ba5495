//! Networks from ONNX.
//!
//! `OLYMPUS_ONNX_MODELS` names a folder with the published models, and `OLYMPUS_ONNX_PYTHON` a Python
//! that has qonnx, mlxtend and da4ml.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use olympus_bench::{Cells, Synthesis, Table};
use olympus_ir::{OutputFile, Resource};
use olympus_testkit::{Scratch, olympus, repository, run, tool};

use crate::Report;

const MOST_ERROR: f64 = 0.25;

fn report() -> Report {
    Report { table: Table::new(&["What", "Figure"]), failures: Vec::new() }
}

fn claim(report: &mut Report, what: &str, figure: &str, holds: bool) {
    report.table.row(&[&what, &figure]);
    report.failures.extend((!holds).then(|| format!("{what}: {figure}")));
}

fn script(mut python: Command, name: &str) -> Command {
    python.arg("-B").arg(repository(&format!("olympus/tests/onnx/{name}.py")));
    python.arg(olympus().get_program());
    python
}

/// Runs a part of the script for published models, which works in `folder`.
fn published(report: &mut Report, folder: &Path, part: &str) -> bool {
    let Some(models) = env::var_os("OLYMPUS_ONNX_MODELS") else {
        report.table.row(&[&part, &"not checked: OLYMPUS_ONNX_MODELS is not set"]);
        return false;
    };
    let python = env::var_os("OLYMPUS_ONNX_PYTHON").unwrap_or(OsString::from("python3"));
    let printed = run(script(Command::new(python), "published").arg(models).arg(folder).arg(part));
    for line in printed.succeeds().stdout.lines() {
        if let [what, figure, holds] = line.split('\t').collect::<Vec<_>>()[..] {
            claim(report, what, figure, holds == "True");
        }
    }
    true
}

pub fn results() -> Report {
    let (mut report, scratch) = (report(), Scratch::new());
    for part in ["tfc", "jet", "unsw", "mnist", "rates"] {
        published(&mut report, scratch.root(), part);
    }
    let random = run(script(tool("python3"), "cores").args(["0", "200"])).stdout;
    claim(&mut report, "random networks that pass", random.trim(), random.trim() == "200 of 200");
    let loaded = run(script(tool("python3"), "loaded").args(["0", "100"])).stdout;
    let what = "random networks with weights from the host";
    claim(&mut report, what, loaded.trim(), loaded.starts_with("100 of 100"));
    let spread = run(script(tool("python3"), "spread").arg("960")).succeeds().stdout;
    for (line, loss) in spread.lines().zip(["no", "10 %"]) {
        let what = format!("three layers of 960 x 960, with {loss} loss: nodes and cycles");
        claim(&mut report, &what, line, line.starts_with("3 "));
    }
    report
}

/// Those directly in `folder` whose names end in `.{ending}`.
fn files(folder: &Path, ending: &str) -> Vec<OutputFile> {
    let paths = folder.read_dir().expect("a folder").map(|entry| entry.expect("a file").path());
    let mut paths: Vec<_> =
        paths.filter(|it| it.extension().is_some_and(|own| own == ending)).collect();
    paths.sort();
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    paths.iter().map(|path| OutputFile::new(name(path), fs::read(path).expect("a file"))).collect()
}

/// The Verilog of the one core in the output `folder`, and the contents of its ROMs.
fn core_in(folder: &Path) -> [Vec<OutputFile>; 2] {
    let own = files(&folder.join("rtl/cores"), "v");
    let texts = own.iter().map(|file| str::from_utf8(&file.contents).expect("text"));
    [
        [olympus_ip_library::blocks_named_in(texts), own.clone()].concat(),
        files(&folder.join("rtl/cores"), "mem"),
    ]
}

/// Compares the estimates in the core's header with Yosys.
fn synthesised(report: &mut Report, name: &str, top: &str, folder: &Path) -> Cells {
    let [sources, roms] = core_in(folder);
    let cells = Synthesis::new(top, sources).other_files(roms).run().cells;
    let header = fs::read_to_string(folder.join(format!("rtl/cores/{top}.v"))).expect("the core");
    let total = header.lines().find(|line| line.contains(" in all ")).expect("a line of totals");
    let estimates = total.split_whitespace().filter_map(|word| word.parse::<u64>().ok()).skip(1);
    for (resource, estimate) in
        [Resource::Lut, Resource::Ff, Resource::Dsp, Resource::Bram18].into_iter().zip(estimates)
    {
        let found = cells.resources()[resource];
        let allowed =
            if matches!(resource, Resource::Lut | Resource::Ff) { MOST_ERROR } else { 0.0 };
        let holds = estimate.abs_diff(found) as f64 <= allowed * found as f64;
        claim(
            report,
            &format!("{name}: {resource}, estimated and by Yosys"),
            &format!("{estimate}, {found}"),
            holds,
        );
    }
    cells
}

fn example(scratch: &Scratch) {
    scratch.copy_from(&repository("examples/digits"), "");
    scratch.olympus(&["build", "system.yaml", "--board=u50", "-o", "out"]).succeeds();
}

pub fn size() -> Report {
    let (mut report, scratch) = (report(), Scratch::new());
    example(&scratch);
    synthesised(&mut report, "digits", "olympus_core_digits", &scratch.path("out"));
    if published(&mut report, scratch.root(), "peer") {
        let mut core = |name: &str| {
            synthesised(
                &mut report,
                name,
                "olympus_core_net",
                &scratch.path(&format!("{name}/out")),
            )
        };
        let (ours, _) = (core("jet"), core("TFC_1W1A"));
        let sources =
            ["da4ml/src", "da4ml/src/static"].map(|folder| files(&scratch.path(folder), "v"));
        // da4ml writes this block for every design, and Yosys cannot read it without its table.
        let used = sources.concat().into_iter().filter(|own| !own.path.ends_with("lookup_table.v"));
        let theirs = Synthesis::new("jet", used.collect::<Vec<_>>()).run().cells;
        let figure = [ours, theirs].map(|it| {
            format!("{} LUTs, {} inverters, {} flip-flops", it.resources().lut, it.inverter, it.ff)
        });
        let holds = ours.resources().lut < theirs.resources().lut && ours.dsp == 0;
        claim(&mut report, "the jet tagger: ours, and da4ml's", &figure.join("; "), holds);
    }
    report
}

pub fn clock() -> Report {
    let system = olympus_bench::read_for(&repository("examples/digits/system.yaml"), "u50");
    crate::generated_clock::report([(
        "digits".to_owned(),
        system.kernels[0].cores()[0].core.clone(),
    )])
}

//! The readers, each with good files to start from.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use olympus_hls::mlir::Application;
use olympus_hls::report::Report;
use olympus_ir::{Diagnostics, Source};
use olympus_plm::read::{self as plm, AcceleratorFiles, Batch, PortStyle};
use olympus_scan::Library;
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_testkit::repository;

/// By their paths in the reader's folder.
type Files = Vec<(&'static str, Vec<u8>)>;

pub struct Reader {
    pub name: &'static str,
    /// One of these is damaged at a time.
    pub files: Files,
    pub fixed: Files,
    /// Takes the folder, and the file in it that has changed.
    pub read: fn(&Path, &str) -> Result<(), Diagnostics>,
}

fn file(path: &str) -> Vec<u8> {
    std::fs::read(repository(path)).expect("a seed")
}

fn seeds(names: &[&'static str]) -> Files {
    names
        .iter()
        .map(|&name| (name, file(&format!("bench/benches/suites/fuzz/seeds/{name}"))))
        .collect()
}

/// Files of the tests' solution, each at the path where a tool would put it.
fn solution(paths: &[&'static str]) -> Files {
    let name = |path: &'static str| path.rsplit('/').next().unwrap_or(path);
    paths
        .iter()
        .map(|&path| (path, file(&format!("olympus/tests/read/solution/{}", name(path)))))
        .collect()
}

fn import(path: PathBuf) -> Result<(), Diagnostics> {
    olympus_import::system_file(&[path], None).map(drop)
}

fn system(folder: &Path, _: &str) -> Result<(), Diagnostics> {
    olympus_read::system(&folder.join("system.yaml"), "u50").map(drop)
}

fn numpy(folder: &Path, name: &str) -> Result<(), Diagnostics> {
    let (system, _) = olympus_read::system(&folder.join("system.yaml"), "u50")?;
    let input = format!("scale.x={}", folder.join(name).display()).parse().expect("an option");
    Stimulus::gather(
        &system.interfaces(),
        &DataOptions { inputs: vec![input], ..Default::default() },
        1,
        &[1],
    )
    .map(drop)
}

fn numpy_file() -> Vec<u8> {
    let header = format!("{:117}\n", "{'descr': '>u4', 'fortran_order': True, 'shape': (8, 8), }");
    [&b"\x93NUMPY\x01\x00\x76\x00"[..], header.as_bytes(), &[7; 256]].concat()
}

fn memories(folder: &Path, name: &str) -> Result<(), Diagnostics> {
    let (path, style) = (folder.join(name), PortStyle::default());
    match name {
        "memlist.txt" => {
            plm::memlist("m", &path, style, &olympus_boards::technology("xcup")?).map(drop)
        }
        "lib.txt" | "memlib.yaml" => plm::library(&path).map(drop),
        "words.txt" => plm::batch(
            "m",
            &Batch { height: 4, width: 8, interfaces: &[], init_file: Some(&path) },
            style,
        )
        .map(drop),
        _ => {
            let [arrays, graph, interface] =
                ["arrays.yaml", "cgraph.yaml", "interface.yaml"].map(|own| folder.join(own));
            let files = AcceleratorFiles {
                arrays: &*arrays,
                graph: Some(&graph),
                interface: Some(&interface),
                scenario: None,
            };
            plm::accelerator("m", &files, style, &mut Diagnostics::default()).map(drop)
        }
    }
}

fn scan(folder: &Path, name: &str) -> Result<(), Diagnostics> {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        olympus_library::patterns(&[]).and_then(Library::new).expect("the built-in patterns")
    });
    olympus_scan::scan(&[folder.join(name)], &[], &[], &LIBRARY).map(drop)
}

fn tensor(folder: &Path, name: &str) -> Result<(), Diagnostics> {
    let entry = format!("name: s\nkernels: [{{name: k, tensor: {name}, multipliers: 4}}]");
    std::fs::write(folder.join("system.yaml"), entry).expect("a writable folder");
    olympus_read::system(&folder.join("system.yaml"), "u50").map(drop)
}

pub fn all() -> Vec<Reader> {
    let reader = |name, files, fixed, read| Reader { name, files, fixed, read };
    let evidence = ["syn/report/csynth.xml", ".autopilot/db/blur.tbgen.tcl"];
    let scale = vec![
        ("system.yaml", file("examples/scale/system.yaml")),
        ("scale.v", file("examples/scale/scale.v")),
    ];
    vec![
        reader("verilog", seeds(&["core.v", "buses.v"]), Vec::new(), |folder, name| {
            import(folder.join(name))
        }),
        reader("system", seeds(&["system.yaml", "graph.yaml"]), seeds(&["core.v"]), system),
        reader(
            "reports",
            [
                solution(&["csynth.xml", "component.xml"]),
                seeds(&["module.rpt", "summary.rpt", "used.rpt", "bambu.xml"]),
            ]
            .concat(),
            Vec::new(),
            |folder, name| Ok(Report::parse(&Source::read(&folder.join(name))?).map(drop)?),
        ),
        reader(
            "solution",
            [solution(&evidence), seeds(&["solution.log", "directives.tcl"])].concat(),
            solution(&["syn/verilog/blur.v"]),
            |folder, _| import(folder.into()),
        ),
        reader("registers", solution(&["slave.v"]), Vec::new(), |folder, name| {
            import(folder.join(name))
        }),
        reader("float-ip", seeds(&["adder_ip.tcl"]), seeds(&["adder.v"]), |folder, _| {
            import(folder.join("adder.v"))
        }),
        reader("mlir", solution(&["application.mlir"]), Vec::new(), |folder, name| {
            Ok(Application::parse(&Source::read(&folder.join(name))?).map(drop)?)
        }),
        reader("numpy", vec![("x.npy", numpy_file())], scale, numpy),
        reader(
            "board",
            vec![("board.yaml", file("boards/data/boards/u50.yaml"))],
            Vec::new(),
            |folder, name| olympus_platforms::board(&folder.join(name).to_string_lossy()).map(drop),
        ),
        reader(
            "mnemosyne",
            seeds(&["arrays.yaml", "cgraph.yaml", "interface.yaml", "memlib.yaml", "words.txt"]),
            Vec::new(),
            memories,
        ),
        reader(
            "c",
            vec![
                ("dsp.c", file("examples/offload/dsp.c")),
                ("dtw.cpp", file("bench/scan/tuning/dtw.cpp")),
                ("rlnc.c", file("bench/scan/tuning/rlnc-decode.c")),
            ],
            vec![("galois.h", file("bench/scan/tuning/galois.h"))],
            scan,
        ),
        reader(
            "descriptor",
            vec![("gain/kernel.yaml", file("bench/benches/suites/fuzz/seeds/kernel.yaml"))],
            vec![("gain/scale.v", file("examples/scale/scale.v"))],
            |folder, _| olympus_library::describe(Some("gain"), &[folder.into()], &[]).map(drop),
        ),
        reader(
            "tensor",
            vec![
                ("program.cfd", file("bench/benches/suites/fuzz/seeds/program.cfd")),
                ("program.tensor", file("bench/benches/suites/fuzz/seeds/program.tensor")),
            ],
            Vec::new(),
            tensor,
        ),
        reader("esp", seeds(&["memlist.txt", "lib.txt"]), Vec::new(), memories),
    ]
}

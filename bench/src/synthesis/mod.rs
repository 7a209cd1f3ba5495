//! Area and logic depth as Yosys estimates them. `docs/internals/benchmarks.md` gives the method.

mod cells;
mod depth;
mod netlist;

use std::fs;
use std::path::Path;

use olympus_ir::OutputFile;
use olympus_testkit::{cache, run, tool};
use serde::{Deserialize, Serialize};
use verilator_sys::{Cache, File};

pub use self::cells::Cells;
pub use self::depth::Depth;
use self::netlist::Netlist;

const NETLIST: &str = "netlist.json";
const MEASUREMENT: &str = "measurement.json";

/// A change to the way of measuring makes cached results stale.
const METHOD: [&str; 4] = [
    include_str!("mod.rs"),
    include_str!("cells.rs"),
    include_str!("depth.rs"),
    include_str!("netlist.rs"),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measurement {
    pub cells: Cells,
    pub depth: Depth,
}

/// A run of `synth_xilinx`: for UltraScale+, flattened, and without I/O or clock buffers.
#[derive(Clone, Debug, Hash)]
pub struct Synthesis {
    top: String,
    sources: Vec<File>,
    other_files: Vec<File>,
    parameters: Vec<(String, String)>,
    family: String,
    flatten: bool,
    black_boxes: Vec<String>,
}

impl Synthesis {
    pub fn new(top: &str, sources: impl IntoIterator<Item = OutputFile>) -> Self {
        Self {
            top: top.to_owned(),
            sources: sources.into_iter().map(file).collect(),
            other_files: Vec::new(),
            parameters: Vec::new(),
            family: "xcup".to_owned(),
            flatten: true,
            black_boxes: Vec::new(),
        }
    }

    /// Adds what the sources `include` or load with `$readmemh`.
    pub fn other_files(mut self, files: impl IntoIterator<Item = OutputFile>) -> Self {
        self.other_files.extend(files.into_iter().map(file));
        self
    }

    /// Sets a parameter of the top module to a Verilog constant.
    pub fn parameter(mut self, name: &str, value: impl ToString) -> Self {
        self.parameters.push((name.to_owned(), value.to_string()));
        self
    }

    /// Chooses another of Yosys's families, such as `xc7`.
    pub fn family(mut self, family: &str) -> Self {
        family.clone_into(&mut self.family);
        self
    }

    /// Maps each module once, however many instances it has. That is much quicker for repetitive
    /// designs, but optimises nothing across ports. Counts and paths still cover the whole design.
    pub fn hierarchical(mut self) -> Self {
        self.flatten = false;
        self
    }

    /// Leaves a module out of the counts. Paths end at its ports, and all that they need is kept.
    pub fn black_box(mut self, module: &str) -> Self {
        self.black_boxes.push(module.to_owned());
        self
    }

    /// Synthesises, unless the tests' cache holds the result.
    pub fn run(&self) -> Measurement {
        let version = run(tool("yosys").arg("-V")).succeeds().stdout;
        let key = (self, version, METHOD);
        let folder = Cache::open(&cache())
            .and_then(|store| store.entry("synthesis", &key, |folder| self.measure_into(folder)))
            .expect("a writable cache");
        let json = fs::read(folder.join(MEASUREMENT)).expect("a cached measurement");
        serde_json::from_slice(&json).expect("a whole measurement")
    }

    fn measure_into(&self, folder: &Path) -> Result<(), verilator_sys::Error> {
        let work = folder.join("work");
        let script = File::new("measure.ys", self.script());
        for file in self.sources.iter().chain(&self.other_files).chain([&script]) {
            file.write_below(&work)?;
        }
        run(tool("yosys").current_dir(&work).args(["-q", &script.path])).succeeds();
        let mut netlist = Netlist::parse(&File::read(&work, NETLIST)?.contents, &self.top);
        netlist.remove_instances_of(&self.black_boxes);
        let measurement = Measurement { cells: Cells::of(&netlist), depth: Depth::of(&netlist) };
        fs::remove_dir_all(&work).expect("a removable folder");
        let json = serde_json::to_vec(&measurement).expect("plain data");
        File::new(MEASUREMENT, json).write_below(folder)
    }

    fn script(&self) -> String {
        let Self { top, family, .. } = self;
        let reads = self.sources.iter().map(|File { path, .. }| {
            let dialect = if path.ends_with(".sv") { " -sv" } else { "" };
            format!("read_verilog{dialect} \"{path}\"")
        });
        // All in one command, so that no mix of old and new values is elaborated.
        let settings: String =
            self.parameters.iter().map(|(name, value)| format!(" -set {name} {value}")).collect();
        let parameters = (!settings.is_empty()).then(|| format!("chparam{settings} {top}"));
        let flatten = if self.flatten { " -flatten" } else { "" };
        let steps = [
            format!("synth_xilinx -family {family} -top {top} -noiopad -noclkbuf{flatten}"),
            format!("rename -top {top}"),
            "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten".to_owned(),
            "delete t:$scopeinfo; setattr -unset src; setattr -unset hdlname".to_owned(),
            format!("json -o {NETLIST} {top}"),
        ];
        let hidden = self.black_boxes.iter().map(|module| format!("blackbox {module}"));
        reads.chain(hidden).chain(parameters).chain(steps).map(|line| line + "\n").collect()
    }
}

fn file(OutputFile { path, contents }: OutputFile) -> File {
    File { path, contents }
}

//! The read latencies that the files around a core state.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use olympus_ir::Source;
use olympus_schema::{read_lossy, tree};

use crate::project::read_latency::{self, Statement, Subject};

/// From `impl/ip/hdl/verilog` up to the solution, and to the component that holds it.
const LEVELS: usize = 7;

type Reader = fn(&Arc<Source>, &str) -> Vec<Statement>;

#[derive(Debug, Default)]
pub struct StatedLatencies {
    statements: Vec<Statement>,
    memories: Vec<String>,
}

impl StatedLatencies {
    /// Looks in the Verilog among `files`, and in and above their folders. The core has `memories`.
    pub fn gather(top: &str, files: &[PathBuf], memories: Vec<String>) -> Self {
        let test_bench: Reader = |source, _| read_latency::in_test_bench(source);
        let places: [(&str, Reader); 8] = [
            (&format!(".autopilot/db/{top}.tbgen.tcl"), test_bench),
            (&format!("{top}.tbgen.tcl"), test_bench),
            ("component.xml", read_latency::in_component),
            ("impl/ip/component.xml", read_latency::in_component),
            ("syn/report/csynth.xml", read_latency::in_report),
            ("csynth.xml", read_latency::in_report),
            ("directives.tcl", read_latency::in_directives),
            ("hls_config.cfg", read_latency::in_directives),
        ];
        let whole: Vec<PathBuf> = files.iter().filter_map(|file| tree::canonical(file)).collect();
        let folders: BTreeSet<&Path> =
            whole.iter().flat_map(|file| file.ancestors().skip(1).take(LEVELS)).collect();
        let around = folders.iter().flat_map(|at| places.map(|(name, read)| (at.join(name), read)));
        let is_verilog = |file: &&PathBuf| file.extension().is_some_and(|e| e == "v" || e == "sv");
        let verilog = whole.iter().filter(is_verilog);
        let verilog = verilog.map(|file| (file.clone(), read_latency::in_verilog as Reader));

        let here = Path::new(".").canonicalize().unwrap_or_default();
        let statements = around.chain(verilog).filter_map(|(file, read)| {
            Some(read(&read_lossy(file.strip_prefix(&here).unwrap_or(&file)).ok()?, top))
        });
        Self { statements: statements.flatten().collect(), memories }
    }

    /// Those about `memory`, which may be a part of an array. A macro's name counts only if there
    /// is no number.
    pub fn of(&self, memory: &str) -> Vec<&Statement> {
        let shorter = |name: &&str| -> Option<usize> {
            let (stem, end) = name.rsplit_once('_')?;
            // `x_1` is no part of `x` if that has a memory of its own.
            let marks: &[&str] = match end {
                "r" | "V" => &[""],
                _ => end.parse::<u32>().map(|_| &["", "_r", "_V"]).ok()?,
            };
            let is_taken =
                |own: &String| own.strip_prefix(stem).is_some_and(|m| marks.contains(&m));
            (!self.memories.iter().any(is_taken)).then_some(stem.len())
        };
        let c_names: Vec<&str> =
            std::iter::successors(Some(memory), |name| Some(&memory[..shorter(name)?])).collect();
        let applies = |statement: &&Statement| match &statement.subject {
            Subject::Array(name) => c_names.contains(&name.as_str()),
            Subject::Memory(name) => name == memory,
        };
        let mut own: Vec<&Statement> = self.statements.iter().filter(applies).collect();
        if own.iter().any(|statement| statement.cycles.is_some()) {
            own.retain(|statement| statement.cycles.is_some());
        }
        own
    }
}

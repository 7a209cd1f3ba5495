//! What offloads a set of matches: a system file, the adapters, and a patch.

mod adapters;
mod attempt;
mod code;
mod compare;
mod log;
mod patch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use olympus_ir::{OutputFile, yaml};

pub use self::compare::{Comparison, compare, compare_words};
pub use self::log::{Classes, Totals, read_log};
use crate::interface::Region;
use crate::{FPGA, Library, Match, Scan};

/// The folder that the patch adds to the program.
pub const ADAPTERS: &str = "olympus_offload";

/// A match that can be offloaded, with its kernel.
#[derive(Clone, Debug)]
pub struct Block<'s> {
    pub found: &'s Match,
    /// Its name in the system file.
    pub kernel: String,
    /// The largest value of each scalar of the adapter, where that is known.
    pub sizes: BTreeMap<String, u64>,
    /// The kernel's parameters that the user chose.
    pub settings: BTreeMap<String, String>,
    /// Where the patch may run it, the preferred first.
    pub targets: Vec<String>,
    /// If a tuner chooses for each call: what it expects of the CPU, and then of each target.
    pub predictions: Option<Vec<Prediction>>,
}

/// The time of one call, by the product of its sizes.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub seconds: f64,
    pub seconds_per_item: f64,
}

#[derive(Debug)]
pub struct Offload<'s> {
    pub scan: &'s Scan,
    pub library: &'s Library,
    /// The folder in which the patch applies. It is canonical, and holds the blocks' files.
    pub root: PathBuf,
}

impl Scan {
    /// The calls that make the plans which `blocks` run.
    fn plannings_for(&self, blocks: &[Block]) -> Vec<&crate::find::Planning> {
        let is_wrapped =
            |block: &&Block| matches!(block.found.interfaces[0].region, Region::Wrapped { .. });
        let all = self.plannings.iter().filter(|own| own.region.is_some());
        all.filter(|own| blocks.iter().filter(is_wrapped).any(|block| block.found.ip == own.ip))
            .collect()
    }

    /// The files that the patch of `blocks` changes.
    pub fn edited_files<'s>(&'s self, blocks: &[Block<'s>]) -> Vec<&'s Path> {
        let plannings = self
            .plannings_for(blocks)
            .into_iter()
            .map(|own| self.program.files[own.file].path.as_path());
        blocks.iter().map(|block| block.found.file.as_path()).chain(plannings).collect()
    }

    pub fn blocks(&self) -> Vec<Block<'_>> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        let blocks = self.matches.iter().filter(|found| found.can_be_offloaded()).map(|found| {
            let stem = found.ip.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
            let count = counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
            let kernel = if *count == 1 { stem } else { format!("{stem}_{count}") };
            let mut sizes: BTreeMap<String, u64> = BTreeMap::new();
            for (name, size) in found.interfaces.iter().flat_map(|own| &own.sizes) {
                let largest = sizes.entry(name.clone()).or_default();
                *largest = (*largest).max(*size);
            }
            Block {
                found,
                kernel,
                sizes,
                settings: BTreeMap::new(),
                targets: found.targets.clone(),
                predictions: None,
            }
        });
        blocks.collect()
    }
}

impl Block<'_> {
    /// Takes the sizes that a run of the program had.
    pub fn fit(&mut self, classes: &Classes) {
        for (at, argument) in self.found.interfaces[0].size_arguments().enumerate() {
            let largest = classes.values().filter_map(|totals| totals.largest.get(at)).max();
            self.sizes.extend(
                largest.filter(|size| **size > 0).map(|size| (argument.name.clone(), *size)),
            );
        }
    }

    /// Whether it has a kernel in the system file.
    pub fn needs_kernel(&self) -> bool {
        self.targets.iter().any(|target| target == FPGA)
    }

    /// Whether one of its targets works on the program's own arrays.
    fn lends_arrays(&self) -> bool {
        self.targets.iter().any(|target| target != FPGA)
    }
}

impl Offload<'_> {
    pub fn parameters(&self, block: &Block) -> BTreeMap<String, String> {
        let mut all = block.found.choices.clone();
        for (parameter, size) in &self.library.kernel(&block.found.ip).settings.sizes {
            let known =
                size.of.iter().filter_map(|argument| block.sizes.get(&argument.value)).max();
            if let Some(known) = known {
                let value = (*known).min(size.most.unwrap_or(u64::MAX)).max(size.least);
                let value = value.next_multiple_of(size.multiple.map_or(1, u64::from));
                all.insert(parameter.clone(), value.to_string());
            }
        }
        all.extend(block.settings.clone());
        all
    }

    /// `libraries` are as the system file must name them.
    pub fn system_file(&self, blocks: &[Block], libraries: &[PathBuf]) -> OutputFile {
        let mut text = "# Generated by `olympus scan`. Calls come one at a time, so each kernel has one core.\nname: offload\n".to_owned();
        if !libraries.is_empty() {
            let paths: Vec<_> =
                libraries.iter().map(|path| yaml::scalar(&path.to_string_lossy())).collect();
            text += &format!("libraries: [{}]\n", paths.join(", "));
        }
        text += "kernels:\n";
        for block in blocks.iter().filter(|block| block.needs_kernel()) {
            let plain = |word: &str| {
                if word.parse::<u64>().is_ok() { word.to_owned() } else { yaml::scalar(word) }
            };
            let parameters = self
                .parameters(block)
                .into_iter()
                .map(|(name, value)| format!("{}: {}", plain(&name), plain(&value)));
            text += &format!(
                "  - name: {}    # for {}\n    ip: {}\n    parameters: {{{}}}\n    units: 1\n    cores: 1\n",
                block.kernel,
                block.found.block,
                yaml::scalar(&block.found.ip),
                parameters.collect::<Vec<_>>().join(", ")
            );
        }
        OutputFile::new("system.yaml", text)
    }

    /// The files of [`ADAPTERS`].
    pub fn adapters(&self, blocks: &[Block]) -> Vec<OutputFile> {
        adapters::files(&self.scan.program, self.library, blocks)
    }

    /// Each file that the patch changes or adds: its old bytes, and what it becomes.
    fn changes(&self, blocks: &[Block]) -> Vec<(Option<&[u8]>, OutputFile)> {
        let mut by_file: BTreeMap<usize, (Vec<&Block>, Vec<&Region>)> = BTreeMap::new();
        for block in blocks {
            by_file.entry(self.scan.program.functions[block.found.id].0).or_default().0.push(block);
        }
        for planning in self.scan.plannings_for(blocks) {
            by_file.entry(planning.file).or_default().1.extend(&planning.region);
        }
        let edited = by_file.into_iter().map(|(file, (blocks, plannings))| {
            let file = &self.scan.program.files[file];
            let path = self.relative(&file.path);
            let header =
                format!("{}{ADAPTERS}/adapters.h", "../".repeat(path.matches('/').count()));
            (
                Some(&file.bytes[..]),
                OutputFile::new(path, code::patched(file, &header, &blocks, &plannings)),
            )
        });
        edited.chain(self.adapters(blocks).into_iter().map(|file| (None, file))).collect()
    }

    fn relative(&self, path: &Path) -> String {
        let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        whole.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// The files that the patch leaves, by their paths in the root.
    pub fn patched_files(&self, blocks: &[Block]) -> Vec<OutputFile> {
        self.changes(blocks).into_iter().map(|(_, new)| new).collect()
    }

    pub fn patch(&self, blocks: &[Block]) -> OutputFile {
        let changes = self.changes(blocks);
        OutputFile::new(
            "offload.patch",
            changes.iter().flat_map(|(old, new)| patch::unified(*old, new)).collect::<Vec<u8>>(),
        )
    }
}

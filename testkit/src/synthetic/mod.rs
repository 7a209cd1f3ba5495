//! Cores of any shape, made to order, with a software model of what they compute.
//!
//! A core runs its passes one after another. A pass sets `to[j] = from[j] + key[0] + scalars` for
//! the first `count` words, where `key` is the kernel's constant if it has one. Like a core from an
//! HLS tool, it reads one word too many at the end of each pass, and writes in the cycle of `ap_done`.

mod model;
mod random;
mod verilog;

use std::fmt::Write;

use crate::Scratch;

#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    pub role: &'static str,
    pub width: u32,
    pub height: u64,
    pub signed: bool,
    pub full: bool,
}

impl Array {
    pub fn new(name: impl Into<String>, role: &'static str, width: u32, height: u64) -> Self {
        Self { name: name.into(), role, width, height, signed: false, full: false }
    }

    /// The bytes of one element in host memory.
    pub fn element_bytes(&self) -> usize {
        [1, 2, 4]
            .into_iter()
            .find(|bytes| 8 * bytes >= self.width)
            .unwrap_or(self.width.div_ceil(64) * 8) as usize
    }
}

/// Arrays are named by their place in [`Interface::arrays`]. They may be the same one.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub from: usize,
    pub to: usize,
    /// At most the height of either array.
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub name: String,
    pub arrays: Vec<Array>,
    pub passes: Vec<Pass>,
    /// Idle cycles before the first pass.
    pub padding: u64,
    /// A pass uses its read data two cycles late, so the memory has to hold it.
    pub relies_on_held_data: bool,
    /// A scalar `bias` for the run, and a scalar `delay` for each job, which also delays the job.
    pub has_scalars: bool,
    /// More lines for the kernel's entry in the system file, such as `cores: 2`.
    pub settings: Vec<String>,
    /// More lines for the system itself.
    pub system_settings: Vec<String>,
}

/// The value of the scalar `bias`.
const BIAS: u32 = 5;

impl Kernel {
    pub fn new(name: &str, settings: &[&str]) -> Self {
        let settings = settings.iter().map(ToString::to_string).collect();
        Self { name: name.to_owned(), settings, ..Self::default() }
    }

    /// Adds an array, and returns its place.
    pub fn add(&mut self, array: Array) -> usize {
        self.arrays.push(array);
        self.arrays.len() - 1
    }

    /// Adds a pass over as many words as both arrays have.
    pub fn copy(&mut self, from: usize, to: usize) {
        let count = self.arrays[from].height.min(self.arrays[to].height);
        self.passes.push(Pass { from, to, count });
    }

    fn cycles_per_word(&self) -> u64 {
        if self.relies_on_held_data { 3 } else { 1 }
    }

    /// The cycle in which pass `index` starts. Cycle 0 reads the key.
    fn start_of(&self, index: usize) -> u64 {
        let length = |pass: &Pass| pass.count * self.cycles_per_word() + 1;
        1 + self.padding + self.passes[..index].iter().map(length).sum::<u64>()
    }

    /// The cycle of `ap_done`, when `delay` is zero.
    pub fn latency(&self) -> u64 {
        self.start_of(self.passes.len()) - 1
    }

    fn key(&self) -> Option<&Array> {
        self.arrays.iter().find(|array| array.role == "const")
    }

    fn yaml(&self) -> String {
        let name = &self.name;
        let latency = self.latency() + if self.has_scalars { 31 } else { 0 };
        let mut text = format!(
            "  - name: {name}\n    top: {name}\n    sources: [{name}.v]\n    latency: {latency}\n"
        );
        if !self.settings.iter().any(|line| line.starts_with("resources")) {
            text += "    resources: {lut: 500, ff: 100}\n";
        }
        self.settings.iter().for_each(|line| writeln!(text, "    {line}").unwrap());
        text += "    arrays:\n";
        for Array { name, role, height, signed, full, .. } in &self.arrays {
            let kind = if *signed { "int" } else { "uint" };
            let full = if *full { ", full: true" } else { "" };
            writeln!(
                text,
                "      - {{name: {name}, height: {height}, role: {role}, type: {kind}{full}}}"
            )
            .unwrap();
        }
        if self.has_scalars {
            writeln!(
                text,
                "    scalars: [{{name: bias, default: {BIAS}}}, {{name: delay, per: job}}]"
            )
            .unwrap();
        }
        text += "    stages:\n";
        for pass in &self.passes {
            let touched = [pass.from, pass.to].map(|index| self.arrays[index].name.as_str());
            let distinct = if pass.from == pass.to { &touched[..1] } else { &touched };
            writeln!(text, "      - [{}]", distinct.join(", ")).unwrap();
        }
        text
    }
}

/// Writes `system.yaml`, for a system called `made`, and the cores of `kernels`.
pub fn write_system(scratch: &Scratch, kernels: &[Kernel]) {
    for kernel in kernels {
        scratch.write(&format!("{}.v", kernel.name), kernel.verilog());
    }
    let entries: String = kernels.iter().map(Kernel::yaml).collect();
    let settings = kernels.iter().flat_map(|kernel| &kernel.system_settings);
    let settings: String = settings.map(|line| format!("{line}\n")).collect();
    scratch.write("system.yaml", format!("name: made\n{settings}kernels:\n{entries}"));
}

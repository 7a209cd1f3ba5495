//! Kernels whose Verilog is Olympus's own: from a library, or written by a front end.
//!
//! A front end describes each core in the words of the system file, and the core is then read like
//! a user's. So it passes the same checks, and no later step knows it from any other.

mod core;
mod keys;

use std::collections::BTreeMap;

use olympus_ir::board::Board;
use olympus_ir::system::{Expected, Interface, Model, ModelInputs, System};
use olympus_ir::{Diagnostic, OutputFile};
use olympus_schema::{Context, InputFile, KernelEntry, Text};
use serde_json::Value;

pub use self::core::{GeneratedCore, built_in, described, top_name, with_blocks};
pub use self::keys::{adjust_scalars, refuse_core_keys};

const SHAPE_OF: &str = "shape of ";

/// A compiler from one kind of file to cores.
#[derive(Debug)]
pub struct FrontEnd {
    /// The key of a kernel's entry that names its file.
    pub key: &'static str,
    /// Which of `KernelEntry::generator_keys` it reads. The others are refused.
    pub takes: &'static [&'static str],
    /// Reports its errors to the context.
    pub generate: fn(&Context, &Request) -> Option<Generated>,
    pub interpret: Interpreter,
}

/// Gives an entry for each of the kernel's host buffers. It must share no arithmetic with the cores.
pub type Interpreter = fn(&Model, &Interface, ModelInputs) -> Result<Vec<Expected>, Diagnostic>;

#[derive(Debug)]
pub struct Request<'a> {
    /// Its `name` is a valid one.
    pub entry: &'a KernelEntry,
    /// The value of the front end's key.
    pub path: &'a Text,
    pub file: &'a InputFile,
    /// There is none if the system is read for no board in particular.
    pub setting: Option<Setting<'a>>,
}

/// What a kernel can be generated to suit.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// It has no kernels yet.
    pub system: &'a System,
    pub board: &'a Board,
    /// Of the kernel's units.
    pub clock_mhz: f64,
}

#[derive(Debug)]
pub struct Generated {
    pub hardware: Hardware,
    /// Comes back to the interpreter as `Model::settings`.
    pub settings: BTreeMap<String, String>,
    /// As in `Model`.
    pub constants: Vec<OutputFile>,
}

impl Generated {
    pub fn new(hardware: Hardware, settings: BTreeMap<String, String>) -> Self {
        Self { hardware, settings, constants: Vec::new() }
    }

    /// Gives the host's `array` the axes of its numbers, which the lanes of its words may cut across.
    pub fn set_shape(&mut self, array: &str, axes: &[usize]) {
        self.settings.insert(format!("{SHAPE_OF}{array}"), Value::from(axes).to_string());
    }
}

/// What [`Generated::set_shape`] has put in `settings`.
pub fn shapes(settings: &BTreeMap<String, String>) -> impl Iterator<Item = (String, Vec<u64>)> {
    settings.iter().filter_map(|(key, axes)| {
        Some((key.strip_prefix(SHAPE_OF)?.to_owned(), serde_json::from_str(axes).ok()?))
    })
}

#[derive(Debug)]
pub enum Hardware {
    /// At least one, all with the same host buffers and scalars. The planner picks among them, and
    /// a pipeline of the user's takes the first.
    Cores(Vec<GeneratedCore>),
    /// Cores with a `name` each, and the entry of `pipelines:` that connects them, less its name.
    Graph { cores: Vec<GeneratedCore>, pipeline: Value },
}

//! The input files. Every path, also one inside a file, is relative to the working directory.

mod accelerators;
mod arrays;
mod contents;
mod file;
mod graph;
mod library;
mod logic;
mod memlist;
mod processes;

use std::path::Path;

pub use accelerators::{AcceleratorFiles, accelerator, accelerator_list};
pub use file::{check_module_name, text_file};
pub use library::{Library, MacroSource, library};
pub use memlist::memlist;
use olympus_ir::memory::{Access, ArrayPort, Guarantees, MemoryArray, MemoryProblem};
use olympus_ir::{Diagnostic, Diagnostics};

use crate::{Accelerator, Design, Form};

/// What holds for every array that does not say otherwise.
#[derive(Clone, Copy, Debug)]
pub struct PortStyle {
    /// The data bits that are written together under `WEM`; `u32::MAX` for the whole word.
    pub mask_bits: u32,
    /// Whether read data stays until the interface's next access.
    pub holds_data: bool,
    pub guarantees: Guarantees,
}

/// The least that the files ask for.
impl Default for PortStyle {
    fn default() -> Self {
        Self { mask_bits: u32::MAX, holds_data: true, guarantees: Guarantees::default() }
    }
}

impl PortStyle {
    fn array(self, name: &str, height: u64, width: u32, interfaces: &[Access]) -> MemoryArray {
        // A port that only writes needs no mask for a whole word, since it can stay idle.
        let has_mask = |access: Access| match access {
            Access::Read => false,
            Access::Write => self.mask_bits < width,
            Access::ReadWrite => true,
        };
        let port = |(index, &access): (usize, &Access)| ArrayPort {
            holds_data: self.holds_data,
            mask_bits: has_mask(access).then_some(self.mask_bits.min(width)),
            ..ArrayPort::new(format!("p{index}"), access)
        };
        let ports = interfaces.iter().enumerate().map(port).collect();
        MemoryArray { guarantees: self.guarantees, ..MemoryArray::new(name, height, width, ports) }
    }
}

/// The one array of batch mode.
#[derive(Debug)]
pub struct Batch<'a> {
    pub height: u64,
    pub width: u32,
    pub interfaces: &'a [Access],
    pub init_file: Option<&'a Path>,
}

pub fn batch(name: &str, batch: &Batch, style: PortStyle) -> Result<Design, Diagnostics> {
    let mut array = style.array(name, batch.height, batch.width, batch.interfaces);
    if let Some(path) = batch.init_file {
        array.initial = Some(contents::read(path, None, &array)?);
    }
    Ok(separate(name, Form::Batch, vec![array]))
}

/// Reads a list such as `w,r`.
pub fn interface_list(text: &str) -> Result<Vec<Access>, String> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let kind = |word: &str| {
        file::meaning(word, &file::ACCESSES).ok_or(format!("`{word}` is not `w`, `rw` or `r`"))
    };
    words.map(kind).collect()
}

/// Warns of arrays that can be built, but may not hold what was meant.
pub fn doubtful_arrays(design: &Design) -> Diagnostics {
    let warning = |array: &MemoryArray| {
        let (fault, help) = if !array.is_read() {
            ("is never read, so it takes no RAM", "add an `r` interface")
        } else if !array.is_written() && array.initial.is_none() {
            ("is never written, so it reads as zero", "add a `w` interface or an `init_file`")
        } else if array.initial.as_ref().is_some_and(|words| (words.len() as u64) < array.height) {
            (
                "is longer than its `init_file`, and the rest is zero",
                "check that the file is complete",
            )
        } else {
            return None;
        };
        let warning = Diagnostic::warning("doubtful-array", format!("`{}` {fault}", array.name));
        Some(file::placed(warning.help(help), array.span.as_ref()))
    };
    Diagnostics(design.problem.arrays.iter().filter_map(warning).collect())
}

fn separate(name: &str, form: Form, arrays: Vec<MemoryArray>) -> Design {
    let owner = Accelerator { name: name.to_owned(), arrays: 0..arrays.len(), logic: None };
    Design {
        name: name.to_owned(),
        form,
        problem: MemoryProblem { arrays, ..MemoryProblem::default() },
        accelerators: vec![owner],
    }
}

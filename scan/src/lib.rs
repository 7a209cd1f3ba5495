//! Finds the kernels of the Olympus library in C and C++ programs, and writes what offloads them.
//!
//! | Step | Makes |
//! |---|---|
//! | `syntax` | one program of all files, preprocessed and parsed |
//! | `flow` | for each function, its stores in a normal form |
//! | `pattern` | the same for each kernel's reference code |
//! | `similarity` | the ways in which a pattern's stores occur in a function |
//! | `probe` | the functions that do what a pattern does when the `interpreter` runs them |
//! | `random` | the loops that fill arrays with random numbers |
//! | `interface` | the program's expression for each argument of the adapter, and what differs |
//! | `check` | what else differs when the `interpreter` runs the code and its patch |
//! | [`offload`] | the system file, the adapters and the patch |

mod check;
mod find;
mod flow;
mod interface;
mod interpreter;
mod marks;
pub mod offload;
mod pattern;
mod probe;
mod random;
mod similarity;
mod syntax;

use std::path::PathBuf;

use olympus_ir::Diagnostics;

pub use self::find::{By, Match, THRESHOLD};
pub use self::interface::Differences;
pub use self::pattern::{FPGA, KernelFolder, Library};
use self::syntax::Program;

#[derive(Debug)]
pub struct Scan {
    program: Program,
    /// In order of file and line.
    pub matches: Vec<Match>,
    plannings: Vec<find::Planning>,
    /// On what could not be read.
    pub notes: Diagnostics,
}

/// Scans the files and folders `sources`. Headers are also looked for in `search`, and
/// `definitions` are macros, as `NAME` or `NAME=VALUE`.
pub fn scan(
    sources: &[PathBuf],
    search: &[PathBuf],
    definitions: &[String],
    library: &Library,
) -> Result<Scan, Diagnostics> {
    let (files, mut notes) = syntax::gather(sources, search, definitions)?;
    let mut program = Program::new(files);
    notes.0.append(&mut program.notes);
    let plannings = find::plannings(&program, library);
    Ok(Scan { matches: find::all(&program, library, &plannings), plannings, program, notes })
}

impl Scan {
    /// The counts of files and of functions, without the headers that were only included.
    pub fn extent(&self) -> (usize, usize) {
        let files = (0..self.program.files.len()).filter(|file| self.program.is_scanned(*file));
        let functions =
            self.program.functions.iter().filter(|(file, _)| self.program.is_scanned(*file));
        (files.count(), functions.count())
    }
}

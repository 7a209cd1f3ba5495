//! What can go wrong between Verilog text and a running model.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{needed} is needed to simulate, and {found}; install it with `{install}`")]
    MissingTool { needed: &'static str, found: String, install: &'static str },
    #[error("Verilator rejects `{top}`:\n{errors}")]
    Rejected { top: String, errors: String },
    /// A design in another language could not be made into Verilog.
    #[error("cannot simulate the VHDL of `{top}`: {reason}")]
    Untranslated { top: String, reason: String },
    #[error("the C++ compiler failed on Verilator's output:\n{errors}")]
    Compiler { errors: String },
    #[error("`{}`: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("cannot load a compiled model; delete `{}` to rebuild it: {source}", folder.display())]
    Load { folder: PathBuf, source: libloading::Error },
    #[error("`{top}` has no port `{name}`")]
    NoSuchPort { top: String, name: String },
    /// The design ran into `$finish`, `$stop`, a missing ROM file or a combinational loop.
    #[error("the Verilog stopped the simulation: {reason}{}", last_lines(printed))]
    Stopped { reason: String, printed: String },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

fn last_lines(printed: &str) -> String {
    let lines: Vec<&str> = printed.lines().collect();
    lines[lines.len().saturating_sub(5)..].iter().map(|line| format!("\n  {line}")).collect()
}

//! `olympus import`.

use std::path::PathBuf;

use clap::Args;
use olympus_ir::Diagnostics;

use super::Outcome;

#[derive(Clone, Debug, Args)]
pub struct ImportArgs {
    /// HLS projects or solutions, Verilog, a component.xml, reports, or the original Olympus's MLIR
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The core's module, where the files leave a choice
    #[arg(long, value_name = "MODULE")]
    pub top: Option<String>,
}

pub(super) fn run(arguments: &ImportArgs) -> Result<Outcome, Diagnostics> {
    let (text, errors) = olympus_import::system_file(&arguments.paths, arguments.top.as_deref())?;
    Ok(Outcome { text, errors, ..Outcome::default() })
}

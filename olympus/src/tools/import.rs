//! `olympus import`.

use std::path::PathBuf;

use clap::Args;
use olympus_ir::Diagnostics;

use super::Tool;
use crate::report::{Listener, Report};

/// Makes a system file for the output of an HLS tool, or for a network.
#[derive(Clone, Debug, Args)]
pub struct ImportArgs {
    /// HLS projects or solutions, Verilog, a component.xml, reports, ONNX models, or the original Olympus's MLIR
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The core's module, where the files leave a choice
    #[arg(long, value_name = "MODULE")]
    top: Option<String>,
}

impl Tool for ImportArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let (text, messages) = olympus_import::system_file(&self.paths, self.top.as_deref())?;
        Ok(Report { text, messages, ..Report::default() })
    }
}

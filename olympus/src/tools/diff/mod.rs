//! `olympus diff`: what was decided differently for two output folders, and then their files.

mod decisions;
mod files;

use std::path::PathBuf;

use clap::Args;
use olympus_ir::Diagnostics;
use olympus_ir::text::{counted, table};
use serde_json::json;

use super::Tool;
use crate::report::{Listener, Report};

/// Compares two output folders: their decisions, and then their files.
#[derive(Clone, Debug, Args)]
pub struct DiffArgs {
    /// An output folder of `build` or of `mem -o`
    #[arg(value_name = "OLD_DIR")]
    old: PathBuf,
    /// Another
    #[arg(value_name = "NEW_DIR")]
    new: PathBuf,
    /// List the files that differ, without their lines
    #[arg(long)]
    brief: bool,
}

impl Tool for DiffArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let (old, new) = (&self.old, &self.new);
        let decisions = decisions::between(&decisions::read(old)?, &decisions::read(new)?);
        let changes = files::between(old, new)?;
        let files: Vec<_> = changes
            .iter()
            .map(|change| json!({"path": change.path, "kind": change.kind()}))
            .collect();
        let json =
            json!({"format": olympus_emit::json::FORMAT, "decisions": decisions, "files": files});
        if changes.is_empty() {
            return Ok(Report {
                text: "The folders are the same\n".to_owned(),
                json,
                ..Report::default()
            });
        }

        let mut text = match &decisions[..] {
            [] => "No decision differs\n".to_owned(),
            _ => format!(
                "Decisions\n{}",
                table("  ", &decisions.iter().map(decisions::Change::row).collect::<Vec<_>>())
            ),
        };
        let rows: Vec<_> = changes
            .iter()
            .map(|change| vec![change.kind().to_owned(), change.path.clone()])
            .collect();
        text += &format!("\n{}\n{}", counted(changes.len() as u64, "file"), table("  ", &rows));
        if !self.brief {
            text.push('\n');
            for change in &changes {
                text += &change.unified()?;
            }
        }
        Ok(Report { text, json, failed: true, ..Report::default() })
    }
}

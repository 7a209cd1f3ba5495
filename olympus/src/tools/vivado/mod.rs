//! `olympus vivado`: Vivado's reports beside the plan, in the user's names, with the keys to change.

mod parts;
mod reports;
mod size;
mod timing;

use std::path::PathBuf;

use clap::Args;
use olympus_ir::{Diagnostic, Diagnostics, Source};
use serde_json::json;

use self::parts::Planned;
use super::Tool;
use crate::report::{Listener, Report};

/// Shows Vivado's timing and utilisation reports beside the plan, and says which key to change.
#[derive(Clone, Debug, Args)]
pub struct VivadoArgs {
    /// The output folder that Vivado built from
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Files of `report_timing_summary`, `report_timing` or `report_utilization -hierarchical`
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
}

impl Tool for VivadoArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let plan = Planned::read(&self.folder)?;
        let (mut paths, mut rows) = (Vec::new(), Vec::new());
        for file in &self.reports {
            let source = Source::read(file)?;
            let (own_paths, own_rows) =
                (reports::setup_paths(&source)?, reports::hierarchy(&source)?);
            let is_foreign =
                !own_rows.is_empty() && own_rows.iter().all(|row| plan.locate(&row.path).is_none());
            if is_foreign {
                let message =
                    format!("`{}` has no unit of `{}`", source.name, self.folder.display());
                return Err(Diagnostic::error("wrong-report", message)
                    .help(
                        "take the report from a run on this folder, with no `-hierarchical_depth`",
                    )
                    .into());
            } else if own_paths.is_empty() && own_rows.is_empty() {
                let message = format!(
                    "`{}` has neither timed paths nor a table of the hierarchy",
                    source.name
                );
                return Err(Diagnostic::error("wrong-report", message).help("give a file of `report_timing_summary`, or of `report_utilization -hierarchical`").into());
            }
            paths.extend(own_paths);
            rows.extend(own_rows);
        }
        let (timing, sizes) =
            (timing::Findings::new(&plan, &paths), size::of_designs(&plan, &rows));
        let mut advice = timing.advice();
        advice.extend(sizes.iter().filter_map(size::Size::advice));
        let mut sections = vec![timing.text(), size::text(&sizes)];
        sections.push(match advice.is_empty() {
            true => "Nothing needs to change\n".into(),
            false => format!("To change\n  {}\n", advice.join("\n  ")),
        });
        sections.retain(|section| !section.is_empty());
        let sizes: Vec<_> = sizes.iter().map(size::Size::json).collect();
        let json = json!({"format": olympus_emit::json::FORMAT, "timing": timing.json(), "sizes": sizes, "advice": advice});
        Ok(Report {
            text: sections.join("\n"),
            json,
            failed: timing.is_missed(),
            ..Report::default()
        })
    }
}

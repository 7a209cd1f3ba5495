//! What `sim` keeps in the output folder: its report, and the golden data.
//!
//! Each of the two has a manifest, so the rules of `build` guard the user's files here too.

use std::fs;
use std::path::Path;

use olympus_ir::plan::Plan;
use olympus_ir::{Diagnostic, Diagnostics, OutputFile, bounded};

use super::report::Findings;
use super::{Request, golden};
use crate::folder::Built;
use crate::report::Listener;

const FOLDER: &str = "sim";
const GOLDEN: &str = "sim/golden";
const EARLIER: &str = "sim/earlier";
/// From the style sheet of every report.
const REPORT_STYLE: &str = "border-bottom: 1px solid #cbd2d9; font-size: 20px;";

/// A cluster has only the reports of its nodes.
fn has_report(plan: &Plan) -> bool {
    plan.cluster().is_none()
}

/// Refuses what would be in the way of [`write`], before the simulation takes its time.
pub fn make_room(request: &Request, built: &Built) -> Result<(), Diagnostics> {
    if request.destination.check {
        return Ok(());
    }
    let (folder, plan) = (&built.folder, built.plan);
    let page = Vec::from_iter(has_report(plan).then(|| olympus_emit::report::PATH.to_owned()));
    let data = plan.system.interfaces().into_iter().flat_map(golden::paths).collect();
    let mut errors = Diagnostics::default();
    for (part, paths) in [(FOLDER, page), (GOLDEN, data)] {
        set_aside_unlisted(folder, part, &paths, request.listener)?;
        errors.recover(olympus_folder::check_room(
            &folder.join(part),
            &paths,
            request.destination.force,
        ));
    }
    errors.into_result().map(drop)
}

/// The golden data of an earlier pass outlasts a failure.
pub fn write(request: &Request, built: &Built, report: &Findings) -> Result<(), Diagnostics> {
    if request.destination.check {
        return Ok(());
    }
    let force = request.destination.force;
    // The output folder is passed around, so it gets no copy of a key.
    let data = &request.options.data;
    let has_key = data.input.iter().chain(&data.set).any(|it| it.is_secret());
    if report.verdict.passed() && !has_key {
        olympus_folder::write(&built.folder.join(GOLDEN), &golden::files(report), force)?;
    }
    if has_report(built.plan) {
        let page = olympus_emit::report::file(built.plan, Some(&report.simulation())).contents;
        let folder = built.folder.join(FOLDER);
        olympus_folder::write(
            &folder,
            &[OutputFile::new(olympus_emit::report::PATH, page)],
            force,
        )?;
        request
            .listener
            .status(&format!("Wrote {}", folder.join(olympus_emit::report::PATH).display()));
    }
    Ok(())
}

/// Without a manifest, nothing tells whether a simulation's results were edited. So they are kept.
fn set_aside_unlisted(
    folder: &Path,
    part: &str,
    paths: &[String],
    listener: &dyn Listener,
) -> Result<(), Diagnostic> {
    if folder.join(part).join(olympus_folder::MANIFEST).exists() {
        return Ok(());
    }
    let results: Vec<_> = paths.iter().filter(|path| is_result(&folder.join(part), path)).collect();
    for path in results {
        let (from, to) = (folder.join(part).join(path), folder.join(EARLIER).join(path));
        if !to.exists() {
            (to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(&from, &to)))
                .map_err(|error| olympus_folder::unwritable(&to, &error))?;
            listener.status(&format!("Moved {} to {}", from.display(), to.display()));
        }
    }
    Ok(())
}

/// Whether the file is a page with the report's style, or lies beside a count of golden jobs.
fn is_result(folder: &Path, path: &str) -> bool {
    let text = |file: &Path| {
        let bytes = file.is_file().then(|| bounded::read(file, bounded::FILE_BYTES).ok())??;
        String::from_utf8(bytes).ok()
    };
    let file = folder.join(path);
    if path == olympus_emit::report::PATH {
        text(&file).is_some_and(|page| page.contains(REPORT_STYLE))
    } else {
        let jobs = text(&file.with_file_name(golden::JOBS));
        file.is_file() && jobs.is_some_and(|jobs| jobs.trim().parse::<u64>().is_ok())
    }
}

//! Bringing the output folder up to date, without losing anything of the user's.
//!
//! A manifest in the folder holds the hash of each file that Olympus wrote. That tells apart its
//! own files, its own that were edited, and another's. Every conflict is found before the first
//! write, and the changes are then made all together or not at all.

mod manifest;
mod recovery;
mod survey;
#[cfg(test)]
mod tests;
mod transaction;

use std::fmt;
use std::fs::File;
use std::path::Path;

use olympus_ir::{Diagnostic, Diagnostics, OutputFile};
use serde::Serialize;

pub use self::manifest::FILE_NAME as MANIFEST;
use self::manifest::Manifest;
pub use self::recovery::is_staging;
use self::survey::{Entry, Found};
pub use self::transaction::unwritable;

/// A file that is not as a build would leave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    pub path: String,
    pub kind: DifferenceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DifferenceKind {
    Missing,
    Changed,
    /// An earlier build wrote it, and this one would not.
    Stale,
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            DifferenceKind::Missing => "missing",
            DifferenceKind::Changed => "changed",
            DifferenceKind::Stale => "stale",
        };
        write!(formatter, "{kind:7}  {}", self.path)
    }
}

/// How `folder` differs from `files`, in order of path. Writes nothing.
pub fn check(folder: &Path, files: &[OutputFile]) -> Result<Vec<Difference>, Diagnostics> {
    let manifest = Manifest::read(folder)?;
    let differences = survey::survey(folder, files, &manifest)?.into_iter().filter_map(|entry| {
        let kind = match (entry.wanted, entry.found) {
            (_, Found::Wanted) | (None, Found::Nothing | Found::Obstacle(_)) => return None,
            (None, _) => DifferenceKind::Stale,
            (Some(_), Found::Nothing) => DifferenceKind::Missing,
            (Some(_), _) => DifferenceKind::Changed,
        };
        Some(Difference { path: entry.path.to_owned(), kind })
    });
    Ok(differences.collect())
}

/// Refuses what would be in the way of files at `paths`, whose contents are not yet known.
pub fn check_room(folder: &Path, paths: &[String], force: bool) -> Result<(), Diagnostics> {
    if !folder.exists() {
        return Ok(());
    }
    let _turn = take_turn(folder)?;
    let files: Vec<_> = paths.iter().map(|path| OutputFile::new(path, "?")).collect();
    check_conflicts(folder, &survey::survey(folder, &files, &Manifest::read(folder)?)?, force)
}

/// Makes `folder` hold `files`. Those that are already right keep their times, for `make`.
pub fn write(folder: &Path, files: &[OutputFile], force: bool) -> Result<(), Diagnostics> {
    std::fs::create_dir_all(folder).map_err(|error| transaction::unwritable(folder, &error))?;
    let _turn = take_turn(folder)?;
    let earlier = Manifest::read(folder)?;
    let entries = survey::survey(folder, files, &earlier)?;
    check_conflicts(folder, &entries, force)?;

    let mut manifest = Manifest::default();
    let (mut writes, mut removals) = (Vec::new(), Vec::new());
    for entry in &entries {
        match (entry.wanted, &entry.found) {
            // Another's file stays theirs, even though it holds the very bytes that we would write.
            (Some(_), Found::Wanted) if !earlier.lists(entry.path) => {}
            (Some(file), Found::Wanted) => manifest.record(file),
            (Some(file), _) => {
                manifest.record(file);
                writes.push(file);
            }
            (None, Found::Ours | Found::Edited) => removals.push(entry.path),
            (None, _) => {}
        }
    }
    let manifest_file = manifest.to_file();
    if manifest != earlier {
        writes.push(&manifest_file);
    }
    Ok(transaction::apply(folder, &writes, &removals)?)
}

/// Builds into one folder take turns, on the file systems that can lock. So a staging folder that
/// is there by then belongs to no living build.
fn take_turn(folder: &Path) -> Result<Option<File>, Diagnostics> {
    let turn = File::open(folder).and_then(|handle| handle.lock().map(|()| handle));
    recovery::recover(folder)?;
    Ok(turn.ok())
}

fn check_conflicts(folder: &Path, entries: &[Entry], force: bool) -> Result<(), Diagnostics> {
    let conflicts = entries.iter().filter_map(|entry| conflict(folder, entry, force));
    Diagnostics(conflicts.collect()).into_result().map(drop)
}

fn conflict(folder: &Path, entry: &Entry, force: bool) -> Option<Diagnostic> {
    let in_the_way = |path: &Path, what: &str| {
        Diagnostic::error("foreign-file", format!("`{}` {what}", path.display()))
            .help("move it away, or choose another folder with `-o`")
    };
    let path = folder.join(entry.path);
    match &entry.found {
        Found::Edited if !force => {
            let fate = if entry.wanted.is_some() { "overwrite" } else { "remove" };
            let message = format!("`{}` was edited since it was generated", path.display());
            let help = format!("move it away to keep the edit, or pass `--force` to {fate} it");
            Some(Diagnostic::error("edited-file", message).help(help))
        }
        Found::Foreign => Some(in_the_way(&path, "is in the way, and Olympus did not write it")),
        Found::Obstacle(obstacle) if entry.wanted.is_some() => {
            Some(in_the_way(obstacle, &format!("is in the way of the file `{}`", entry.path)))
        }
        _ => None,
    }
}

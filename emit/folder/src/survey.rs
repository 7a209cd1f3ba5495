//! What is on disk at each path that this build or the last one speaks of.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use olympus_ir::{Diagnostic, OutputFile};

use super::manifest::{Manifest, stays_inside};

pub struct Entry<'a> {
    pub path: &'a str,
    /// What this build puts there.
    pub wanted: Option<&'a OutputFile>,
    pub found: Found,
}

pub enum Found {
    Nothing,
    /// The very bytes of this build.
    Wanted,
    /// What an earlier build wrote.
    Ours,
    /// A file of an earlier build, changed since.
    Edited,
    /// A file that no build wrote.
    Foreign,
    /// A file where a folder must be, a folder where the file must be, or a symbolic link, which
    /// could lead anywhere.
    Obstacle(PathBuf),
}

/// An entry for each of `files` and each path in `manifest`, in order of path.
pub fn survey<'a>(
    folder: &Path,
    files: &'a [OutputFile],
    manifest: &'a Manifest,
) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let mut wanted: BTreeMap<&str, _> = manifest.paths().map(|path| (path, None)).collect();
    for file in files {
        let other = wanted.insert(&file.path, Some(file)).flatten();
        if !stays_inside(&file.path) || other.is_some_and(|other| other != file) {
            let message = format!("{:?} cannot name one file in the output folder", file.path);
            return Err(Diagnostic::error("output-path", message)
                .help("rename the input file that is copied there"));
        }
    }
    let entries = wanted.into_iter().map(|(path, wanted)| {
        let found = look(folder, path, wanted, manifest).map_err(|error| {
            let message = format!("cannot read `{}`: {error}", folder.join(path).display());
            Diagnostic::error("unreadable-file", message).help("check its permissions")
        })?;
        Ok(Entry { path, wanted, found })
    });
    entries.collect()
}

fn look(
    folder: &Path,
    path: &str,
    wanted: Option<&OutputFile>,
    manifest: &Manifest,
) -> io::Result<Found> {
    let whole = folder.join(path);
    let mut place = folder.to_owned();
    for name in path.split('/') {
        place.push(name);
        let kind = match place.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
            other => other?.file_type(),
        };
        if !(if place == whole { kind.is_file() } else { kind.is_dir() }) {
            return Ok(Found::Obstacle(place));
        }
    }
    // A file that no build wrote may be of any size.
    let length = whole.metadata()?.len();
    if !manifest.lists(path) && wanted.is_none_or(|file| file.contents.len() as u64 != length) {
        return Ok(Found::Foreign);
    }
    let contents = std::fs::read(whole)?;
    Ok(if wanted.is_some_and(|file| file.contents == contents) {
        Found::Wanted
    } else if manifest.matches(path, &contents) {
        Found::Ours
    } else if manifest.lists(path) {
        Found::Edited
    } else {
        Found::Foreign
    })
}

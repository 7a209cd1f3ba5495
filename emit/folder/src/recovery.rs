//! Clearing up after a build that was interrupted.
//!
//! A build stages its manifest before it moves the first file, and moves that manifest last. So
//! whenever it stops, each file that it has put in place is listed in its staging folder.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use olympus_ir::{Diagnostic, Diagnostics};

use super::manifest::{FILE_NAME, Manifest};
use super::survey::{Found, survey};
use super::transaction::{STAGING_PREFIX, STAGING_SUFFIX_LENGTH, remove_empty_parents, unwritable};

/// Enters the files of interrupted builds in the manifest, and removes their staging folders.
/// It can itself be interrupted at any point. The caller holds the folder's lock.
pub fn recover(folder: &Path) -> Result<(), Diagnostics> {
    let entries = fs::read_dir(folder).map_err(|error| unwritable(folder, &error))?;
    for staging in entries.flatten().map(|entry| entry.path()).filter(|path| is_staging(path)) {
        let mut manifest = Manifest::read(folder)?;
        let failed = |error: io::Error| unwritable(&staging, &error);
        for file in staged_files(&staging).unwrap_or_default() {
            match Manifest::read_file(&file) {
                Ok(staged) => adopt(folder, &staged, &mut manifest)?,
                // This first, as the disk may be full.
                Err(_) => fs::remove_file(file).map_err(failed)?,
            }
        }
        let (next, place) = (staging.join(usize::MAX.to_string()), folder.join(FILE_NAME));
        (fs::write(&next, manifest.to_file().contents).and_then(|()| fs::rename(&next, place)))
            .and_then(|()| fs::remove_dir_all(&staging))
            .map_err(failed)?;
        manifest.paths().for_each(|path| remove_empty_parents(folder, &folder.join(path)));
    }
    Ok(())
}

/// Only a file with the very bytes that were staged is ours: the user may have been there since.
fn adopt(folder: &Path, staged: &Manifest, manifest: &mut Manifest) -> Result<(), Diagnostic> {
    for entry in survey(folder, &[], staged)? {
        match entry.found {
            Found::Ours => manifest.record_from(staged, entry.path),
            Found::Nothing => remove_empty_parents(folder, &folder.join(entry.path)),
            _ => {}
        }
    }
    Ok(())
}

/// Whether `path` is named like a staging folder, and holds nothing but staged files.
pub fn is_staging(path: &Path) -> bool {
    let suffix = path.file_name().and_then(|name| name.to_str()?.strip_prefix(STAGING_PREFIX));
    suffix.is_some_and(|suffix| suffix.len() == STAGING_SUFFIX_LENGTH)
        && path.symlink_metadata().is_ok_and(|about| about.is_dir())
        && staged_files(path).is_some()
}

fn staged_files(staging: &Path) -> Option<Vec<PathBuf>> {
    let numbered = |entry: io::Result<DirEntry>| {
        let entry = entry.ok()?;
        entry.file_name().to_str()?.parse::<usize>().ok()?;
        entry.file_type().ok()?.is_file().then(|| entry.path())
    };
    fs::read_dir(staging).ok()?.map(numbered).collect()
}

//! Changing several files all together or not at all.
//!
//! New contents go to a staging folder first, so that a full disk is met before anything has
//! changed. What remains is renames, and those can be undone. If the process is killed among them,
//! the next build [recovers](super::recovery).

use std::path::{Path, PathBuf};
use std::{fs, io};

use olympus_ir::{Diagnostic, OutputFile};

pub const STAGING_PREFIX: &str = ".olympus-";
pub const STAGING_SUFFIX_LENGTH: usize = 6;

struct Rename {
    from: PathBuf,
    to: PathBuf,
}

/// Removes `removals` from `folder`, and then puts `writes` there in their order.
pub fn apply(folder: &Path, writes: &[&OutputFile], removals: &[&str]) -> Result<(), Diagnostic> {
    if writes.is_empty() && removals.is_empty() {
        return Ok(());
    }
    let staging = (tempfile::Builder::new()
        .prefix(STAGING_PREFIX)
        .rand_bytes(STAGING_SUFFIX_LENGTH)
        .tempdir_in(folder))
    .map_err(|error| unwritable(folder, &error))?;
    let mut renames = Vec::new();
    let staged = |renames: &[Rename]| staging.path().join(renames.len().to_string());
    for path in removals {
        renames.push(Rename { from: folder.join(path), to: staged(&renames) });
    }
    for file in writes {
        let place = folder.join(&file.path);
        if place.is_file() {
            renames.push(Rename { from: place.clone(), to: staged(&renames) });
        }
        let from = staged(&renames);
        fs::write(&from, &file.contents).map_err(|error| unwritable(&place, &error))?;
        renames.push(Rename { from, to: place });
    }
    for (done, rename) in renames.iter().enumerate() {
        if let Err(error) = rename.perform() {
            let place =
                if rename.to.starts_with(staging.path()) { &rename.from } else { &rename.to };
            let failure = unwritable(place, &error);
            if undo(folder, &renames[..done]).is_err() {
                let kept = staging.keep();
                return Err(failure.help(format!("the earlier files are in `{}`", kept.display())));
            }
            return Err(failure);
        }
    }
    removals.iter().for_each(|path| remove_empty_parents(folder, &folder.join(path)));
    Ok(())
}

impl Rename {
    fn perform(&self) -> io::Result<()> {
        self.to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(&self.from, &self.to)
    }
}

fn undo(folder: &Path, renames: &[Rename]) -> io::Result<()> {
    renames.iter().rev().try_for_each(|rename| fs::rename(&rename.to, &rename.from))?;
    renames.iter().for_each(|rename| remove_empty_parents(folder, &rename.to));
    Ok(())
}

pub fn remove_empty_parents(folder: &Path, file: &Path) {
    for parent in file.ancestors().skip(1).take_while(|parent| *parent != folder) {
        if fs::remove_dir(parent).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
            break;
        }
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("unwritable", format!("cannot write `{}`: {error}", path.display()))
        .help("check the permissions and the free space, or choose another folder with `-o`")
}

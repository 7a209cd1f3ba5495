//! The user's files and folders, where an archive counts as a folder: `add.xo/add/kernel.xml`.
//!
//! So every reader works on an archive as it does on what the archive was made of.

mod archive;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use olympus_ir::{Diagnostic, bounded};

use self::archive::Members;
pub use self::archive::is_archive;

/// Tells an archive from another, and from what it was before.
type Version = (PathBuf, u64, Option<SystemTime>);

thread_local! {
    /// A core's files are asked for one by one, so the last archive stays unpacked.
    static LAST: RefCell<Option<(Version, Rc<Members>)>> = const { RefCell::new(None) };
}

fn open(path: &Path) -> Result<Rc<Members>, Diagnostic> {
    let about = path.metadata().ok();
    let version = (
        path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        about.as_ref().map_or(0, |about| about.len()),
        about.and_then(|about| about.modified().ok()),
    );
    LAST.with_borrow_mut(|last| {
        if let Some((_, members)) = last.as_ref().filter(|(known, _)| *known == version) {
            return Ok(Rc::clone(members));
        }
        *last = None;
        let members = Rc::new(archive::unpack(path)?);
        *last = Some((version, Rc::clone(&members)));
        Ok(members)
    })
}

/// The archive that `path` names or leads into.
pub fn archive_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| is_archive(above) && above.is_file())
}

/// That archive, and the path within it. `..` never leads out of it.
fn within(path: &Path) -> Option<(Result<Rc<Members>, Diagnostic>, PathBuf)> {
    let archive = archive_of(path)?;
    let mut inner = PathBuf::new();
    for part in path.strip_prefix(archive).ok()?.components() {
        match part {
            Component::Normal(name) => inner.push(name),
            Component::ParentDir => drop(inner.pop()),
            _ => {}
        }
    }
    Some((open(archive), inner))
}

/// The paths of all the files in `archive`, in order.
pub fn members(archive: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    Ok(open(archive)?.keys().map(|inner| archive.join(inner)).collect())
}

/// False for an archive itself.
pub fn is_file(path: &Path) -> bool {
    match within(path) {
        Some((members, inner)) => members.is_ok_and(|members| members.contains_key(&inner)),
        None => path.is_file(),
    }
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || !entries(path).is_empty()
}

/// What `folder` holds, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let names: BTreeSet<_> = match within(folder) {
        Some((members, inner)) => {
            let below = members.iter().flat_map(|members| members.range(inner.clone()..));
            let below = below.map_while(|(path, _)| path.strip_prefix(&inner).ok());
            below.filter_map(|path| Some(path.iter().next()?.to_owned())).collect()
        }
        None => {
            let all = folder.join(".").read_dir().into_iter().flatten().flatten();
            all.map(|entry| entry.file_name()).collect()
        }
    };
    names.into_iter().map(|name| folder.join(name)).collect()
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    match within(path) {
        Some((members, inner)) => {
            let members = members.map_err(|error| io::Error::other(error.message))?;
            let missing = || io::Error::other("it is no file in that archive");
            members.get(&inner).cloned().ok_or_else(missing)
        }
        None if path.metadata()?.is_file() => bounded::read(path, bounded::FILE_BYTES),
        None => Err(io::Error::other("it is no file")),
    }
}

/// The absolute form of `path`, without links.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    let outer = archive_of(path).unwrap_or(path);
    let inner = path.strip_prefix(outer).ok()?;
    Some(outer.canonicalize().ok()?.components().chain(inner.components()).collect())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

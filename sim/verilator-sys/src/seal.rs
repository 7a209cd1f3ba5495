//! The proof that a cache entry is as it was built. A library that is cut short crashes whoever
//! loads it, and a ROM file that is cut short changes results.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::hash::ContentHasher;

/// Holds a digest, and then the path of each file that it covers, with a zero byte between them.
pub const FILE_NAME: &str = "seal";
const MOST_SEAL_BYTES: u64 = 16 << 20;
const OWNER_MAY_RUN: u32 = 0o100;

/// Seals the files in `folder` as those of the entry `name`.
pub fn write(folder: &Path, name: &str) -> io::Result<()> {
    let (mut paths, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(below) = folders.pop() {
        for entry in fs::read_dir(folder.join(&below))? {
            let path = below.join(entry?.file_name());
            if folder.join(&path).is_dir() {
                folders.push(path);
            } else {
                paths.push(path.display().to_string());
            }
        }
    }
    paths.insert(0, digest(folder, name, paths.iter().map(String::as_str))?);
    fs::write(folder.join(FILE_NAME), paths.join("\0"))
}

pub fn is_intact(folder: &Path, name: &str) -> bool {
    let mut seal = String::new();
    let file = open(&folder.join(FILE_NAME));
    let is_read =
        file.and_then(|file| file.take(MOST_SEAL_BYTES).read_to_string(&mut seal)).is_ok();
    let mut parts = seal.split('\0');
    let sealed = parts.next();
    is_read && digest(folder, name, parts).is_ok_and(|found| Some(&*found) == sealed)
}

/// Archives often lose the right to run a file, so that counts too.
fn digest<'a>(
    folder: &Path,
    name: &str,
    paths: impl Iterator<Item = &'a str>,
) -> io::Result<String> {
    let mut hasher = ContentHasher::default();
    name.hash(&mut hasher);
    for path in paths {
        let mut file = open(&folder.join(path))?;
        let about = file.metadata()?;
        (path, about.len(), about.permissions().mode() & OWNER_MAY_RUN).hash(&mut hasher);
        io::copy(&mut file, &mut hasher)?;
    }
    Ok(hasher.name())
}

/// Opens nothing that could block or have no end.
fn open(path: &Path) -> io::Result<File> {
    if path.is_file() { File::open(path) } else { Err(io::ErrorKind::NotFound.into()) }
}

//! Folders named by the hash of what they were built from, shared safely between processes.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::hash::ContentHasher;
use crate::{Error, seal};

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let root =
            fs::create_dir_all(root).and_then(|()| root.canonicalize()).map_err(Error::io(root))?;
        Ok(Self { root })
    }

    /// The folder for `key`. If there is none, or it is damaged, `build` fills one that appears
    /// whole or not at all, while others who want the same wait.
    pub fn entry<E: From<Error>>(
        &self,
        kind: &str,
        key: &impl Hash,
        build: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let mut hasher = ContentHasher::default();
        // Versions that share a cache must not take each other's entries for damaged ones.
        (seal::FILE_NAME, key).hash(&mut hasher);
        let name = format!("{kind}-{}", hasher.name());
        let folder = self.root.join(&name);
        if seal::is_intact(&folder, &name) {
            return Ok(folder);
        }
        let lock_path = folder.with_extension("lock");
        let lock = fs::File::create(&lock_path).map_err(Error::io(&lock_path))?;
        lock.lock().map_err(Error::io(&lock_path))?;
        if !seal::is_intact(&folder, &name) {
            // Only the lock's holder uses this name, so what is there was left by an interruption.
            let partial = folder.with_extension("partial");
            remove(&partial)
                .and_then(|()| fs::create_dir(&partial))
                .map_err(Error::io(&partial))?;
            build(&partial).inspect_err(|_| drop(remove(&partial)))?;
            seal::write(&partial, &name).map_err(Error::io(&partial))?;
            (remove(&folder).and_then(|()| fs::rename(&partial, &folder)))
                .map_err(Error::io(&folder))?;
        }
        Ok(folder)
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(about) if about.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

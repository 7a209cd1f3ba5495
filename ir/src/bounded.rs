//! Reading a file of the user's, which may be of any size or have no end.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use crate::{Diagnostic, Source};

/// The limit of an input file, and of whatever comes through a pipe.
pub const FILE_BYTES: u64 = 256 << 20;

/// The file's contents. More than `most` bytes are an error of the kind `FileTooLarge`.
pub fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let about = file.metadata()?;
    // A pipe or a device has no length to check beforehand, and is refused only once it is read.
    let most = if about.is_file() { most } else { most.min(FILE_BYTES) };
    if about.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let reason = format!("it is over the limit of {} MiB", most >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, reason));
    }
    Ok(bytes)
}

impl Source {
    /// Reads a UTF-8 file.
    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        let name = path.display().to_string();
        let bytes = read(path, FILE_BYTES).map_err(|error| {
            Diagnostic::error("unreadable-file", format!("cannot read `{name}`: {error}"))
                .help("check the path")
        })?;
        let text = str::from_utf8(&bytes).map_err(|_| {
            Diagnostic::error("encoding", format!("`{name}` is not UTF-8 text"))
                .help("save the file with the encoding UTF-8")
        })?;
        Ok(Self::new(name, text))
    }
}

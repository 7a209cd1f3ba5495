//! Reads the user's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, Span};

/// Stands for a folder in the paths of the files that are part of Olympus.
pub const BUILT_IN: &str = "<olympus>";

/// A file of the user's.
#[derive(Clone, Debug)]
pub struct InputFile {
    pub path: PathBuf,
    pub contents: Vec<u8>,
}

impl InputFile {
    /// Reads the file at `path`, which is named at `place`.
    pub fn read(path: &Path, place: &Span) -> Result<Self, Diagnostic> {
        let help = "check the path; it is relative to the system file";
        Self::load(path).map_err(|error| error.at(place, "").help(help))
    }

    /// Reads a file that the command line names.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let contents = crate::tree::read(path).map_err(|error| {
            Diagnostic::error(
                "unreadable-file",
                format!("cannot read `{}`: {error}", path.display()),
            )
        })?;
        // Most Verilog tools, and `$readmemh` in all of them, choke on a byte-order mark.
        let contents = contents.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&contents).to_vec();
        Ok(Self { path: path.to_owned(), contents })
    }

    /// Bytes that are not UTF-8 can only be in comments and messages.
    pub fn to_source(&self) -> Arc<Source> {
        let text = String::from_utf8_lossy(&self.contents);
        Source::new(self.path.display().to_string(), &text)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// A tool's output, in which only comments and paths can be other than UTF-8.
pub fn read_lossy(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    InputFile::load(path).map(|file| file.to_source())
}

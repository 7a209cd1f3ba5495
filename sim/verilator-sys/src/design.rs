//! The input of a compilation, held by value so that its hash is all that matters.

use crate::Waves;
use std::io::ErrorKind;
use std::path::{Component, Path};

use crate::Error;

/// A file at a relative path, which is how messages name it.
#[derive(Clone, Debug, Hash)]
pub struct File {
    pub path: String,
    pub contents: Vec<u8>,
}

impl File {
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into() }
    }

    /// Reads the file at `path` below `folder`.
    pub fn read(folder: &Path, path: &str) -> Result<Self, Error> {
        let whole = folder.join(path);
        Ok(Self::new(path, std::fs::read(&whole).map_err(Error::io(&whole))?))
    }

    pub fn write_below(&self, folder: &Path) -> Result<(), Error> {
        let relative = Path::new(&self.path);
        let inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !relative.components().all(inside) {
            return Err(Error::io(relative)(ErrorKind::InvalidFilename.into()));
        }
        let path = folder.join(relative);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, &self.contents))
            .map_err(Error::io(&path))
    }
}

/// What to compile. Warnings are ignored, delays are dropped, and all state powers up as zero.
#[derive(Clone, Debug, Default, Hash)]
pub struct Design {
    pub top: String,
    /// HDL and `.vlt` files, in compile order.
    pub sources: Vec<File>,
    /// Files that the sources `include`. Every folder of a source or header is searched.
    pub headers: Vec<File>,
    /// What `$readmemh` and `$readmemb` load, by the relative paths that the Verilog gives.
    pub data_files: Vec<File>,
    /// More arguments for Verilator, such as `-GWIDTH=8`.
    pub flags: Vec<String>,
    /// The format in which instances can record waveforms. It makes the model slower to build.
    pub waves: Option<Waves>,
    /// Whether the registers of instances can be read and set.
    pub registers: bool,
}

impl Design {
    pub fn new(top: impl Into<String>, sources: Vec<File>) -> Self {
        Self { top: top.into(), sources, ..Self::default() }
    }
}

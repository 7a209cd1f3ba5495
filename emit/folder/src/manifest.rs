//! The list of the files that Olympus wrote into a folder.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Component, Path};

use olympus_ir::{Diagnostic, OutputFile, bounded};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub const FILE_NAME: &str = "olympus-manifest.json";
const FORMAT: u32 = 1;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// By path; every path passes [`stays_inside`].
    sha256: BTreeMap<String, String>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { format: FORMAT, sha256: BTreeMap::new() }
    }
}

impl Manifest {
    /// The manifest in `folder`, or an empty one if there is none.
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        Self::read_file(&folder.join(FILE_NAME))
    }

    pub fn read_file(path: &Path) -> Result<Self, Diagnostic> {
        let unusable = |reason: String| {
            Diagnostic::error("bad-manifest", format!("cannot use `{}`: {reason}", path.display()))
                .help("restore it, delete the generated folder, or choose another with `-o`")
        };
        let bytes = match bounded::read(path, bounded::FILE_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|error| unusable(error.to_string()))?,
        };
        let manifest: Self =
            serde_json::from_slice(&bytes).map_err(|error| unusable(error.to_string()))?;
        if manifest.format != FORMAT {
            return Err(unusable(format!("its format is {}, not {FORMAT}", manifest.format)));
        }
        if let Some(path) = manifest.paths().find(|path| !stays_inside(path)) {
            return Err(unusable(format!("{path:?} is not a file inside the folder")));
        }
        Ok(manifest)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.sha256.keys().map(String::as_str)
    }

    pub fn lists(&self, path: &str) -> bool {
        self.sha256.contains_key(path)
    }

    /// Whether `contents` is what Olympus wrote at `path`.
    pub fn matches(&self, path: &str, contents: &[u8]) -> bool {
        self.sha256.get(path).is_some_and(|recorded| *recorded == hash(contents))
    }

    pub fn record(&mut self, file: &OutputFile) {
        self.sha256.insert(file.path.clone(), hash(&file.contents));
    }

    /// Takes over what `other` says of `path`.
    pub fn record_from(&mut self, other: &Self, path: &str) {
        self.sha256.extend(other.sha256.get(path).map(|hash| (path.to_owned(), hash.clone())));
    }

    pub fn to_file(&self) -> OutputFile {
        OutputFile::new(FILE_NAME, format!("{:#}\n", serde_json::json!(self)))
    }
}

/// Whether `path` is plain names joined by `/`, and so has one spelling and cannot climb out.
pub fn stays_inside(path: &str) -> bool {
    path != FILE_NAME
        && path.split('/').all(|name| !name.is_empty() && name != ".")
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

fn hash(contents: &[u8]) -> String {
    Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")).collect()
}

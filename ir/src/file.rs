//! Files on their way to the output folder.

use olympus_netlist::Module;
use serde::{Deserialize, Serialize};

/// A file to write, at a `/`-separated path relative to its folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputFile {
    #[serde(deserialize_with = "crate::saved::path_within_folder")]
    pub path: String,
    #[serde(with = "crate::saved::as_text_or_bytes")]
    pub contents: Vec<u8>,
}

impl OutputFile {
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into() }
    }

    /// The same file, inside `folder`.
    #[must_use]
    pub fn under(self, folder: &str) -> Self {
        Self { path: format!("{folder}/{}", self.path), ..self }
    }
}

impl From<&Module> for OutputFile {
    /// The module as a file named after it.
    fn from(module: &Module) -> Self {
        Self::new(format!("{}.v", module.name), module.to_string())
    }
}

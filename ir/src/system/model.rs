//! What a generated kernel was made from, and what its front end's interpreter expects of it.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use crate::OutputFile;

/// All that the interpreter needs, so that a saved plan can be checked without the user's files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// The key that named the file, such as `tensor`. It stands for the front end.
    pub key: String,
    /// The first is the one that the key names.
    pub files: Vec<OutputFile>,
    /// The front end's own, such as the values of sizes.
    pub settings: BTreeMap<String, String>,
    /// The bytes of each constant that only the front end can make, under its buffer's name. The
    /// interpreter speaks of no others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<OutputFile>,
}

impl Model {
    /// Among the `settings` if the front end vouches that no job depends on an earlier one.
    pub const STATELESS: &str = "stateless";

    pub fn constant(&self, buffer: &str) -> Option<&[u8]> {
        self.constants.iter().find(|own| own.path == buffer).map(|own| &own.contents[..])
    }

    pub fn is_stateless(&self) -> bool {
        self.settings.contains_key(Self::STATELESS)
    }
}

/// The jobs that an interpreter is to run, in the host's bytes.
#[derive(Clone, Copy, Debug)]
pub struct ModelInputs<'a> {
    pub jobs: u64,
    /// For each of `Interface::host_buffers`; empty for one that is not loaded.
    pub buffers: &'a [Vec<u8>],
    /// For each of `Interface::scalars_per(ScalarScope::Run)`.
    pub scalars: &'a [Vec<u8>],
}

/// What one host buffer should hold after all jobs.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// It is not stored.
    Nothing,
    /// These bytes. Any NaN stands for any other.
    Exactly(Vec<u8>),
    /// Each number is within its bound of its value. An infinite bound promises nothing.
    Near { values: Vec<f64>, bounds: Vec<f64> },
}

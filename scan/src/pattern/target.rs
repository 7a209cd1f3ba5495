//! Where a block can run. Each target is a file of adapters beside the pattern.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};

use crate::syntax::tokens;

/// The target of `adapter.h`, which needs a kernel in the system file.
pub const FPGA: &str = "fpga";
/// Of any other target's file, after its name.
pub const ENDING: &str = ".target.h";
/// As `offload.h` has it.
const MOST_TARGETS: usize = 8;

#[derive(Debug)]
pub struct Target {
    pub name: String,
    pub text: String,
    /// Its words that start with `offload_`.
    words: BTreeSet<String>,
}

impl Target {
    /// The FPGA comes first, and then the others by name.
    pub fn all(files: &BTreeMap<String, Arc<Source>>) -> Result<Vec<Self>, Diagnostic> {
        let mut found: Vec<_> =
            files.get("adapter.h").map(|own| Self::new(FPGA, own)).into_iter().collect();
        for (name, source) in
            files.iter().filter_map(|(file, own)| Some((file.strip_suffix(ENDING)?, own)))
        {
            let is_word = name.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '_');
            let why = match name {
                _ if !is_word || name.is_empty() => {
                    "a target's name has only letters, digits and `_`"
                }
                FPGA => "the target `fpga` is the file `adapter.h`",
                _ if found.len() == MOST_TARGETS => "a block has at most 8 targets",
                _ => {
                    found.push(Self::new(name, source));
                    continue;
                }
            };
            return Err(Diagnostic::error("bad-pattern", format!("{}: {why}", source.name)));
        }
        Ok(found)
    }

    fn new(name: &str, source: &Source) -> Self {
        let words =
            tokens(&source.text).into_iter().filter(|word| word.text.starts_with("offload_"));
        let text = source.text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Self { name: name.into(), words: words.map(|word| word.text.into()).collect(), text }
    }

    /// The function that runs `form` here, if there is one.
    pub fn adapter(&self, form: &str) -> Option<String> {
        let own = if self.name == FPGA { String::new() } else { format!("{}_", self.name) };
        Some(format!("offload_{own}{form}")).filter(|name| self.words.contains(name))
    }

    /// The function that makes this target ready for the block `ip`, if it needs one.
    pub fn opener(&self, ip: &str) -> Option<String> {
        match self.name.as_str() {
            FPGA => Some("offload_fpga_open".into()),
            _ => self.adapter(&format!("open_{}", ip.replace('-', "_"))),
        }
    }
}

//! Where the files of all cores go in `rtl/cores/`, and the module names that they take.
//!
//! A file may be renamed, since only the copies and the lists that we write refer to it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use olympus_ir::component::{FileKind, VHDL_2008_ENDING};
use olympus_ir::system::FloatIp;
use olympus_ir::{Diagnostic, OutputFile, Span};
use olympus_schema::{InputFile, names};
use olympus_verilog::{Copied, Definition};
use sha2::{Digest, Sha256};

use super::float_ip;
use super::rename::is_built_in;
use super::search::DataFile;
use crate::vendor_ip::IpScript;

/// Olympus writes this file beside the copies.
const WAIVERS: &str = "waivers.vlt";

/// The name of `file`, with `_` for all that a file list, TCL or make would read as syntax.
pub fn safe_name(file: &InputFile) -> String {
    let safe = |(place, character)| match character {
        '-' | '.' if place == 0 => '_',
        _ if is_safe(character) => character,
        _ => '_',
    };
    file.name().chars().enumerate().map(safe).collect()
}

fn is_safe(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.".contains(character)
}

/// `name`, or else the first of `2_name`, `3_name` and so on that is free.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{number}_{name}");
    }
    candidate
}

type Hash = [u8; 32];

fn hash(contents: impl AsRef<[u8]>) -> Hash {
    Sha256::digest(contents).into()
}

/// Stands for the text of the module that `ip` creates.
fn hash_of_ip(ip: &FloatIp) -> Hash {
    hash(format!("{:?}", ip.settings))
}

#[derive(Debug, Default)]
pub struct Copies {
    generated: Option<Box<dyn GeneratedNames>>,
    /// By their names without a folder and in lower case, since some tools ignore both.
    files: BTreeMap<String, Hash>,
    sources: BTreeMap<Hash, String>,
    /// Modules, packages and the like, each with the text that defines it.
    names: BTreeMap<String, (Span, Hash)>,
}

impl Copies {
    pub fn beside(generated: impl GeneratedNames + 'static) -> Self {
        Self { generated: Some(Box::new(generated)), ..Self::default() }
    }

    fn holds_another(&self, name: &str, hash: Hash) -> bool {
        name == WAIVERS || self.files.get(&name.to_lowercase()).is_some_and(|other| *other != hash)
    }

    /// Takes `name`, or else a free one like it, for a file with `hash`.
    fn claim(&mut self, name: &str, hash: Hash) -> String {
        let name = free_name(name, |name| self.holds_another(name, hash));
        self.files.insert(name.to_lowercase(), hash);
        name
    }

    /// The file of `copy`, named after `prefix` and its `original`. Equal copies share one.
    pub fn source(&mut self, copy: &Copied, original: &InputFile, prefix: &str) -> OutputFile {
        let hash = hash(&copy.text);
        if !self.sources.contains_key(&hash) {
            let name = PathBuf::from(format!("{prefix}{}", safe_name(original)));
            let name = name.with_extension(if copy.is_system_verilog { "sv" } else { "v" });
            let path = self.claim(&name.to_string_lossy(), hash);
            self.sources.insert(hash, path);
        }
        for Definition { name, span } in &copy.names {
            self.names.entry(name.clone()).or_insert((span.clone(), hash));
        }
        OutputFile::new(&self.sources[&hash], copy.text.clone())
    }

    /// The exact copy of a VHDL file of this `kind`, which declares `names`. Equal files share one.
    pub fn vhdl<'n>(
        &mut self,
        file: &InputFile,
        kind: FileKind,
        names: impl Iterator<Item = (&'n str, &'n Span)>,
    ) -> Result<OutputFile, Diagnostic> {
        let hash = hash(&file.contents);
        for (name, span) in names {
            self.check_name(name, span, hash)?;
            self.names.entry(name.to_owned()).or_insert((span.clone(), hash));
        }
        if !self.sources.contains_key(&hash) {
            let stem = safe_name(file).rsplit_once('.').map(|(stem, _)| stem.replace('.', "_"));
            let ending = if kind == FileKind::Vhdl2008 { VHDL_2008_ENDING } else { ".vhd" };
            let path = self.claim(&(stem.unwrap_or_default() + ending), hash);
            self.sources.insert(hash, path);
        }
        Ok(OutputFile::new(&self.sources[&hash], file.contents.clone()))
    }

    /// The copy of `data`, which `kernel` loads, and whether it has another path than the Verilog's.
    pub fn data_file(
        &mut self,
        data: &DataFile,
        kernel: &str,
    ) -> Result<(OutputFile, bool), Diagnostic> {
        let DataFile { path, file, place, is_fixed } = data;
        let parts: Vec<&str> = path.split('/').filter(|&part| part != ".").collect();
        let is_plain = parts.iter().all(|part| {
            part.chars().all(is_safe) && part.starts_with(|first| first != '.' && first != '-')
        });
        let (hash, name) = (hash(&file.contents), parts.last().copied().unwrap_or_default());
        let copy = |path: String| OutputFile::new(path, file.contents.clone());
        if is_plain && !self.holds_another(name, hash) {
            self.claim(name, hash);
            return Ok((copy(parts.join("/")), false));
        }
        if *is_fixed && is_plain {
            return Err(Diagnostic::error(
                "file-clash",
                format!("two different files are both called `{name}`"),
            )
            .at(place, "this core works out the names of its files, so they cannot be changed")
            .help("rename one, or list this kernel first"));
        }
        if *is_fixed && *path == file.name() {
            return Err(Diagnostic::error("unportable-path", format!("cannot package `{path}`"))
                .at(place, "this core works out the names of its files, so they cannot be changed")
                .help("use a name of letters, digits, `_`, `-` and `.`"));
        }
        let name = safe_name(file);
        let name = if self.holds_another(&name, hash) { format!("{kernel}_{name}") } else { name };
        Ok((copy(self.claim(&name, hash)), true))
    }

    /// Checks that nothing else has a name of `copies`, or of the IP of `scripts` after `prefix`.
    pub fn check_names(
        &self,
        copies: &[Copied],
        scripts: &[IpScript],
        prefix: &str,
    ) -> Result<(), Diagnostic> {
        for copy in copies {
            let hash = hash(&copy.text);
            for own in &copy.names {
                let check = if is_built_in(own) { Self::check_twin } else { Self::check_name };
                check(self, &own.name, &own.span, hash)?;
            }
        }
        scripts.iter().try_for_each(|script| {
            let ip = float_ip::named(script, prefix);
            self.check_name(&ip.module, &script.span, hash_of_ip(&ip))
        })
    }

    fn check_name(&self, name: &str, span: &Span, hash: Hash) -> Result<(), Diagnostic> {
        if names::is_reserved(name) || self.generated.iter().any(|names| names.may_include(name)) {
            let error =
                Diagnostic::error("name-clash", format!("Olympus has a use for the name `{name}`"));
            return Err(error.at(span, "").help("rename this"));
        }
        self.check_twin(name, span, hash)
    }

    fn check_twin(&self, name: &str, span: &Span, hash: Hash) -> Result<(), Diagnostic> {
        let Some((first, _)) = self.names.get(name).filter(|(_, other)| *other != hash) else {
            return Ok(());
        };
        Err(Diagnostic::error("name-clash", format!("two different things are named `{name}`"))
            .at(span, "")
            .at(first, "another kernel has this one")
            .help("rename one, or list the same file in both"))
    }

    /// Records that the script at `span` creates `ip`.
    pub fn define_ip(&mut self, ip: &FloatIp, span: &Span) {
        self.names.entry(ip.module.clone()).or_insert((span.clone(), hash_of_ip(ip)));
    }
}

/// The names that a plan may give to its own modules.
pub trait GeneratedNames: fmt::Debug {
    fn may_include(&self, name: &str) -> bool;
}

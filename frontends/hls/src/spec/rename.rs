//! Changes the names of modules and ROM files in the copies of a core. The originals stay.

use olympus_verilog::NoIncludes;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use olympus_schema::{BUILT_IN, InputFile, names};
use olympus_verilog::{Copied, Definition, with_loads, with_prefix, with_strings};

use super::elaborated::Elaborated;

/// The copies of a core, and what it takes to read them again.
pub struct Renamer<'a> {
    /// The originals.
    pub files: &'a [InputFile],
    pub core: &'a Elaborated,
    pub top: (&'a str, &'a Span),
}

/// Whether `definition` is part of Olympus, and so has a name that no core can take.
pub fn is_built_in(Definition { name, span }: &Definition) -> bool {
    names::is_reserved(name) && span.source.name.starts_with(BUILT_IN)
}

impl Renamer<'_> {
    fn texts(&self, copies: &[Copied]) -> Vec<Arc<Source>> {
        let name =
            |copy: &Copied| format!("the copy of {}", self.files[copy.source].path.display());
        copies.iter().map(|copy| Source::new(name(copy), &copy.text)).collect()
    }

    fn read(&self, texts: &[Arc<Source>]) -> Result<Elaborated, Diagnostics> {
        Elaborated::new(texts, &mut NoIncludes, &self.core.ip_modules, self.top)
    }

    /// Makes `copies` load the value of each path that is a key of `moves`.
    pub fn move_roms(
        &self,
        copies: &mut [Copied],
        moves: &BTreeMap<&str, &str>,
    ) -> Result<(), Diagnostics> {
        if moves.is_empty() {
            return Ok(());
        }
        let texts = self.texts(copies);
        let loads = self.read(&texts)?.top.memory_files;
        let moved = |path: &str| moves.get(path).map_or(path, |new| new).to_owned();
        let wanted: Vec<_> = loads.iter().map(|load| load.path.as_deref().map(moved)).collect();
        for (copy, text) in copies.iter_mut().zip(&texts) {
            copy.text = with_strings(text, moves)?;
        }
        let loaded = |copies: &[Copied]| -> Result<Vec<_>, Diagnostics> {
            let loads = self.read(&self.texts(copies))?.top.memory_files;
            Ok(loads.into_iter().map(|load| load.path).collect())
        };
        if loaded(copies)? == wanted {
            return Ok(());
        }
        // A name is put together, or is cut to the width of a parameter.
        for (copy, text) in copies.iter_mut().zip(&texts) {
            copy.text = with_loads(text, &loads, moves);
        }
        let loaded = loaded(copies)?;
        let Some(missed) = wanted.iter().position(|path| !loaded.contains(path)) else {
            return Ok(());
        };
        let error =
            Diagnostic::error("unportable-path", "cannot point this memory at the packaged file");
        Err(error.at(&loads[missed].span, "").help("name the file in one string").into())
    }

    /// `copies`, with `prefix` before all that they define. What `stays` is not touched.
    pub fn with_prefix(
        &self,
        copies: &[Copied],
        prefix: &str,
        stays: impl Fn(usize) -> bool,
    ) -> Result<Vec<Copied>, Diagnostic> {
        if prefix.is_empty() {
            return Ok(copies.to_vec());
        }
        let Elaborated { top, ip_modules, .. } = self.core;
        let is_own = |own: &&Definition| {
            !is_built_in(own) && top.missing.iter().all(|other| other.name != own.name)
        };
        let defined = copies.iter().flat_map(|copy| &copy.names).filter(is_own);
        let names: BTreeSet<&str> =
            defined.map(|own| &own.name).chain(ip_modules).map(String::as_str).collect();
        let ports = top.ports.iter().map(|port| port.name.as_str()).collect();
        let renamed = |(copy, text): (&Copied, Arc<Source>)| {
            let mut copy = copy.clone();
            if !stays(copy.source) {
                copy.text = with_prefix(&text, prefix, &names, &ports)?;
                for own in copy.names.iter_mut().filter(|own| names.contains(&*own.name)) {
                    own.name.insert_str(0, prefix);
                }
            }
            Ok(copy)
        };
        copies.iter().zip(self.texts(copies)).map(renamed).collect()
    }

    /// Checks that `copies` define the names that they claim, and that `top` has the core's ports.
    pub fn check(&self, copies: &[Copied], top: &str, prefix: &str) -> Result<(), Diagnostics> {
        let ip_modules: Vec<_> =
            self.core.ip_modules.iter().map(|own| format!("{prefix}{own}")).collect();
        let texts = self.texts(copies);
        let renamed = Elaborated::new(&texts, &mut NoIncludes, &ip_modules, (top, self.top.1))?;
        let again = renamed.built.copies(renamed.simulated.as_ref(), &texts, |_| false)?;
        let defined: BTreeSet<&str> =
            again.iter().flat_map(|copy| &copy.names).map(|own| &*own.name).collect();
        let missed =
            copies.iter().flat_map(|copy| &copy.names).find(|own| !defined.contains(&*own.name));
        let mut ports = self.core.top.ports.iter().zip(&renamed.top.ports);
        let port = ports.find(|(old, new)| (&old.name, old.width) != (&new.name, new.width));
        let Some(span) = missed.map(|own| &own.span).or(port.map(|(old, _)| &old.span)) else {
            return Ok(());
        };
        let error = Diagnostic::error(
            "name-clash",
            "this core shares names with another, and cannot be renamed",
        );
        Err(error
            .at(span, "a port of the top has this name too")
            .help("rename one of the two")
            .into())
    }
}

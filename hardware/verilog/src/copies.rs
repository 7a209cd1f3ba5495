//! The files that stand for a core in the output. They compile in any order, together or apart.
//!
//! Each is a preprocessed source. Only modules are seen from everywhere, so the sources that share
//! a package, or anything declared outside a module, become one file, in an order that compiles.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use olympus_ir::{Diagnostics, Source};

use super::expanded::origin;
use super::lex::Token;
use super::library::Library;
use super::{Definition, Design, dialect};

#[derive(Clone, Debug)]
pub struct Copied {
    /// The place of the source that it is named after.
    pub source: usize,
    pub text: String,
    pub is_system_verilog: bool,
    /// All that it defines for other files to see.
    pub names: Vec<Definition>,
}

/// A source, with what ties it to others.
struct Part<'t> {
    copied: Copied,
    has_more: bool,
    ordered: HashSet<&'t str>,
    packages: HashSet<&'t str>,
    mentions: HashSet<&'t str>,
}

impl Design {
    /// The copies of `sources`, which this design was read from. Simulators are given `simulated`
    /// in its place, if there is one. A source that `stays` is copied as it is.
    pub fn copies(
        &self,
        simulated: Option<&Self>,
        sources: &[Arc<Source>],
        stays: impl Fn(usize) -> bool,
    ) -> Result<Vec<Copied>, Diagnostics> {
        let views: Vec<&Self> = [self].into_iter().chain(simulated).collect();
        let libraries = views.iter().map(|view| Library::index(&view.files));
        let libraries = libraries.collect::<Result<Vec<_>, _>>()?;
        let mut parts = Vec::new();
        for (at, source) in sources.iter().enumerate() {
            let files: Vec<_> = views.iter().map(|view| &view.files[at]).collect();
            if files.iter().all(|file| file.tokens.is_empty()) {
                continue;
            }
            let stays = stays(at);
            let spelt = |view: usize| files[view].tokens.iter().map(Token::text);
            let mut text = match &files[..] {
                _ if stays => source.text.clone(),
                [built, simulated] if !spelt(0).eq(spelt(1)) => {
                    format!("`ifdef SYNTHESIS\n{}\n`else\n{}\n`endif\n", built.text, simulated.text)
                }
                _ => files[0].text.clone(),
            };
            let extension = Path::new(&source.name).extension();
            let mut is_system_verilog = extension.is_some_and(|own| own.eq_ignore_ascii_case("sv"));
            if !is_system_verilog && !stays {
                (text, is_system_verilog) = dialect::settle(&Source::new(&source.name, &text))?;
            }
            let declared = || libraries.iter().map(|library| &library.files[at]);
            let all = declared().flat_map(|own| own.modules.iter().chain(&own.ordered));
            let names: BTreeMap<_, _> = all.map(|name| (name.name(), &name.span)).collect();
            let names = names
                .into_iter()
                .map(|(name, span)| Definition { name: name.into(), span: span.clone() });
            let tokens = files.iter().flat_map(|file| &file.tokens).filter(|_| !stays);
            let ordered: HashSet<_> =
                declared().flat_map(|own| &own.ordered).map(|name| name.name()).collect();
            let is_package = |name: &&str| libraries.iter().any(|own| own.package(name).is_some());
            parts.push(Part {
                copied: Copied { source: at, text, is_system_verilog, names: names.collect() },
                has_more: declared().any(|own| own.has_more),
                packages: ordered.iter().copied().filter(is_package).collect(),
                ordered,
                mentions: tokens.filter(|token| token.is_name()).map(Token::name).collect(),
            });
        }
        let ordered: HashSet<&str> = parts.iter().flat_map(|part| &part.ordered).copied().collect();
        let (tied, free): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .partition(|part| part.has_more || !ordered.is_disjoint(&part.mentions));
        let mut copies: Vec<_> = free.into_iter().map(|part| part.copied).collect();
        copies.extend(joined(in_order(tied), sources));
        copies.sort_by_key(|copy| copy.source);
        Ok(copies)
    }
}

/// Each after those whose names it uses, and otherwise as listed.
fn in_order(mut parts: Vec<Part>) -> Vec<Copied> {
    let mut sorted = Vec::new();
    while !parts.is_empty() {
        let needs_none = |names: for<'p> fn(&'p Part) -> &'p HashSet<&'p str>| {
            parts.iter().position(|part| {
                let mut others =
                    parts.iter().flat_map(names).filter(|name| !part.ordered.contains(*name));
                !others.any(|name| part.mentions.contains(name))
            })
        };
        // A mention may be of a local name, and so make a circle. Packages are the surer sign.
        let first = needs_none(|part| &part.ordered).or_else(|| needs_none(|part| &part.packages));
        sorted.push(parts.remove(first.unwrap_or(0)).copied);
    }
    sorted
}

fn joined(mut copies: Vec<Copied>, sources: &[Arc<Source>]) -> Option<Copied> {
    if copies.len() > 1 {
        for copy in &mut copies {
            let heading = format!("// ---- From {}\n", origin(&sources[copy.source].span(0..0)));
            copy.text.insert_str(0, &heading);
        }
    }
    copies.into_iter().reduce(|earlier, later| Copied {
        source: later.source,
        text: format!("{}\n{}", earlier.text, later.text),
        is_system_verilog: earlier.is_system_verilog || later.is_system_verilog,
        names: [earlier.names, later.names].concat(),
    })
}

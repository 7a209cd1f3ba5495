//! Mnemosyne's compatibility graph.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use olympus_ir::memory::{Compatibility, CompatibilityGraph, MemoryArray};
use olympus_ir::yaml::span_of;
use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use serde::Deserialize;

use super::file::{Text, Word, all, placed, yaml_file};

/// Of all the lists together: a hundred complete graphs of the most arrays.
const MAX_PAIRS: usize = 50_000_000;
const KINDS: [(&str, Compatibility); 2] =
    [("a", Compatibility::Words), ("b", Compatibility::Ports)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GraphFile {
    nodes: Vec<Text>,
    edges: Option<Vec<EdgeEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EdgeEntry {
    compatibility: Vec<Text>,
    #[serde(rename = "type")]
    kind: Text,
}

/// An edge between every two of its members.
struct Clique {
    members: Vec<usize>,
    kind: Compatibility,
    span: Span,
}

struct Names<'a> {
    source: &'a Arc<Source>,
    arrays: &'a [MemoryArray],
    places: HashMap<&'a str, usize>,
}

pub fn read(
    path: &Path,
    named_at: Option<&Span>,
    arrays: &[MemoryArray],
    warnings: &mut Diagnostics,
) -> Result<CompatibilityGraph, Diagnostics> {
    let (source, file): (_, GraphFile) = yaml_file(path, named_at)?;
    let places = arrays.iter().map(|array| array.name.as_str()).zip(0..).collect();
    let names = Names { source: &source, arrays, places };
    let nodes = all(file.nodes.iter().map(|node| names.place(node)))?;
    for (_, array) in arrays.iter().enumerate().filter(|(place, _)| !nodes.contains(place)) {
        let message = format!("`{}` is not among the `nodes` of `{}`", array.name, source.name);
        let warning = Diagnostic::warning("missing-node", message).help("add it to `nodes`");
        warnings.push(placed(warning, array.span.as_ref()));
    }
    let cliques = all(file.edges.iter().flatten().map(|entry| names.clique(entry)))?;
    Ok(join(&cliques, arrays)?)
}

impl Names<'_> {
    fn place(&self, name: &Text) -> Result<usize, Diagnostic> {
        self.places.get(name.value.as_str()).copied().ok_or_else(|| {
            Word::of(self.source, name)
                .error("unknown-array", format!("`{}` is not in the array file", name.value))
                .suggest(&name.value, self.arrays.iter().map(|array| array.name.as_str()))
        })
    }

    fn clique(&self, entry: &EdgeEntry) -> Result<Clique, Diagnostic> {
        let kind = Word::of(self.source, &entry.kind).choice("edge type", &KINDS)?;
        let members = entry.compatibility.iter().map(|name| self.place(name));
        let mut members = members.collect::<Result<Vec<_>, _>>()?;
        let span = span_of(self.source, entry.compatibility.first().unwrap_or(&entry.kind));
        members.sort_unstable();
        let fault = match members.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => format!("an edge joins `{}` to itself", self.arrays[pair[0]].name),
            None if members.len() < 2 => "an edge joins at least two arrays".to_owned(),
            None => return Ok(Clique { members, kind, span }),
        };
        let help = "list two or more different arrays, or remove the edge";
        Err(Diagnostic::error("bad-edge", fault).at(&span, "").help(help))
    }
}

fn join(cliques: &[Clique], arrays: &[MemoryArray]) -> Result<CompatibilityGraph, Diagnostic> {
    let count = arrays.len();
    let mut makers: Vec<Option<&Clique>> = vec![None; count * count];
    let mut pairs = 0;
    for clique in cliques {
        pairs += clique.members.len() * (clique.members.len() - 1) / 2;
        if pairs > MAX_PAIRS {
            let message = format!("the edges name more than the limit of {MAX_PAIRS} pairs");
            let error = Diagnostic::error("too-many-edges", message).at(&clique.span, "");
            return Err(error.help("remove the edges that repeat others"));
        }
        for (place, &a) in clique.members.iter().enumerate() {
            for &b in &clique.members[place + 1..] {
                let first = *makers[a * count + b].get_or_insert(clique);
                if first.kind != clique.kind {
                    return Err(two_types(&arrays[a], &arrays[b], first, clique));
                }
            }
        }
    }
    let edge = |(place, maker): (usize, Option<&Clique>)| {
        Some((place / count, place % count, maker?.kind))
    };
    Ok(makers.into_iter().enumerate().filter_map(edge).collect())
}

fn two_types(a: &MemoryArray, b: &MemoryArray, first: &Clique, second: &Clique) -> Diagnostic {
    let message = format!("`{}` and `{}` are joined by an edge of each type", a.name, b.name);
    Diagnostic::error("conflicting-edges", message)
        .at(&second.span, "again here")
        .at(&first.span, "first here")
        .help("keep `a` if they never hold data at the same time, and otherwise `b`")
}

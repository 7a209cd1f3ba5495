//! The compatibility graph, from `stages`, `edges` or `cgraph`.
//!
//! The user speaks of the core alone. The DMA adds to that: what it loads or zeroes is live from
//! before the start, what it stores is live until after the end, and a constant is always live. It
//! also fills all arrays at the same time, and drains them at the same time.

use std::collections::HashMap;

use olympus_ir::memory::{Compatibility, CompatibilityGraph};
use olympus_ir::system::Role;
use olympus_ir::{Diagnostic, Span, yaml};
use olympus_schema::{Context, EdgeEntry, GraphFile, InputFile, KernelEntry, Text, all};

use super::arrays::Declared;

/// `arrays` has an entry for each of the kernel's, which is `None` if that has an error.
pub fn build(
    cx: &Context,
    kernel: &KernelEntry,
    arrays: &[Option<Declared>],
) -> Option<CompatibilityGraph> {
    let places = kernel.arrays.iter().map(|array| array.name.value.as_str()).zip(0..).collect();
    let builder = Builder { kernel, places, arrays };
    match (&kernel.stages, &kernel.edges, &kernel.cgraph) {
        (None, None, None) => Some(CompatibilityGraph::default()),
        (Some(stages), None, None) => builder.stages(cx, &stages.value),
        (None, Some(edges), None) => builder.edges(cx, &edges.value),
        (None, None, Some(path)) => builder.file(cx, path),
        _ => {
            let message = "a kernel takes only one of `stages`, `edges` and `cgraph`";
            let error = Diagnostic::error("two-graphs", message).at(&cx.span(&kernel.name), "");
            cx.fail(error.help("keep one; `edges` can say all that `stages` can"))
        }
    }
}

pub fn stage_names(kernel: &KernelEntry) -> Vec<Vec<String>> {
    let names = |stage: &Vec<Text>| stage.iter().map(|name| name.value.clone()).collect();
    kernel.stages.iter().flat_map(|stages| &stages.value).map(names).collect()
}

impl Declared<'_> {
    fn name(&self) -> &str {
        &self.entry.name.value
    }

    fn is_zeroed(&self) -> bool {
        self.role == Role::Out && !self.full
    }

    fn is_filled(&self) -> bool {
        self.role.is_loaded() || self.is_zeroed()
    }

    fn outlives_the_call(&self) -> bool {
        self.role.is_stored() || self.role == Role::Const
    }

    /// Why the array is live all the time, if it is.
    fn always_live(&self) -> Option<String> {
        let why = match self.role {
            Role::Const => "is kept for the whole run",
            Role::Inout => "is loaded before the start and stored after the end",
            _ if self.is_zeroed() => "is zeroed before the start and stored after the end",
            _ => return None,
        };
        Some(format!("`{}` {why}", self.name()))
    }
}

/// Why the DMA makes an edge of `kind` between `a` and `b` false, if it does.
fn broken_by_dma(a: &Declared, b: &Declared, kind: Compatibility) -> Option<String> {
    let always_live = || a.always_live().or_else(|| b.always_live());
    if let Some(why) = always_live().filter(|_| kind == Compatibility::Words) {
        Some(why)
    } else if a.is_filled() && b.is_filled() {
        Some("both are written before the start".to_owned())
    } else if a.role.is_stored() && b.role.is_stored() {
        Some("both are read after the end".to_owned())
    } else {
        None
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

fn promise_full(array: &Declared) -> String {
    format!("if the core writes every word of `{}`, add `full: true` to it", array.name())
}

struct Builder<'a> {
    kernel: &'a KernelEntry,
    places: HashMap<&'a str, usize>,
    arrays: &'a [Option<Declared<'a>>],
}

impl Builder<'_> {
    fn resolve(&self, cx: &Context, names: &[Text]) -> Option<Vec<usize>> {
        all(names.iter().map(|name| {
            self.places.get(name.value.as_str()).copied().or_else(|| {
                let message = format!("`{}` is not among the kernel's arrays", name.value);
                let known = self.kernel.arrays.iter().map(|array| array.name.value.as_str());
                let error = Diagnostic::error("unknown-array", message).at(&cx.span(name), "");
                cx.fail(error.suggest(&name.value, known))
            })
        }))
    }

    fn declared(&self) -> Option<Vec<&Declared<'_>>> {
        self.arrays.iter().map(Option::as_ref).collect()
    }

    fn stages(&self, cx: &Context, stages: &[Vec<Text>]) -> Option<CompatibilityGraph> {
        let stages = all(stages.iter().map(|stage| self.resolve(cx, stage)))?;
        let arrays = self.declared()?;
        let mut lives: Vec<Option<(usize, usize)>> = vec![None; arrays.len()];
        for (stage, members) in stages.iter().enumerate() {
            for &array in members {
                lives[array].get_or_insert((stage, stage)).1 = stage;
            }
        }
        let ends_before = |a: usize, b: usize| {
            lives[a].zip(lives[b]).is_some_and(|((_, last), (first, _))| last < first)
                && !arrays[a].outlives_the_call()
        };
        for (place, array) in arrays.iter().enumerate().filter(|(_, array)| array.is_zeroed()) {
            if let Some(other) = (0..arrays.len()).find(|&other| ends_before(other, place)) {
                let (span, kind) = (cx.span(&array.entry.name), Compatibility::Words);
                let why = array.always_live().unwrap_or_default();
                cx.report(dropped(arrays[other], array, kind, &span, why));
            }
        }
        let precedes = |a, b: usize| ends_before(a, b) && !arrays[b].is_filled();
        let apart = pairs(arrays.len()).filter(|&(a, b)| precedes(a, b) || precedes(b, a));
        Some(apart.map(|(a, b)| (a, b, Compatibility::Words)).collect())
    }

    fn file(&self, cx: &Context, path: &Text) -> Option<CompatibilityGraph> {
        let file = InputFile::named(cx, path)?;
        let source = file.to_source();
        let graph: GraphFile = cx.recover(yaml::parse(&source))?;
        cx.in_file(source, |cx| {
            self.resolve(cx, &graph.nodes);
            self.edges(cx, &graph.edges)
        })
    }

    fn edges(&self, cx: &Context, entries: &[EdgeEntry]) -> Option<CompatibilityGraph> {
        let cliques = all(entries.iter().map(|entry| self.clique(cx, entry)))?;
        let arrays = self.declared()?;
        let mut graph = CompatibilityGraph::default();
        for (members, kind, span) in cliques {
            let mut notes = Vec::new();
            for (a, b) in pairs(members.len()).map(|(a, b)| (members[a], members[b])) {
                match broken_by_dma(arrays[a], arrays[b], kind) {
                    // One note for each reason, since a long list holds many pairs.
                    Some(why) if notes.contains(&why) => {}
                    Some(why) => {
                        cx.report(dropped(arrays[a], arrays[b], kind, &span, why.clone()));
                        notes.push(why);
                    }
                    None if graph.between(a, b) == Some(Compatibility::Words) => {}
                    None => drop(graph.insert(a, b, kind)),
                }
            }
        }
        Some(graph)
    }

    /// An entry stands for an edge between every two of its names.
    fn clique(&self, cx: &Context, entry: &EdgeEntry) -> Option<(Vec<usize>, Compatibility, Span)> {
        let kind =
            cx.choice(&entry.kind, &[("a", Compatibility::Words), ("b", Compatibility::Ports)]);
        let mut members = self.resolve(cx, &entry.compatibility.value)?;
        let span = cx.span(&entry.kind);
        members.sort_unstable();
        members.dedup();
        if members.len() < 2 {
            let error =
                Diagnostic::error("bad-edge", "an edge joins at least two different arrays")
                    .at(&cx.span(&entry.compatibility), "")
                    .help("add the other array, or remove the edge");
            return cx.fail(error);
        }
        Some((members, kind?, span))
    }
}

fn dropped(
    a: &Declared,
    b: &Declared,
    kind: Compatibility,
    span: &Span,
    why: String,
) -> Diagnostic {
    let shared = if kind == Compatibility::Words { "words" } else { "ports" };
    let message = format!("`{}` and `{}` will not share {shared}", a.name(), b.name());
    let note = Diagnostic::note("dropped-edge", message).at(span, why);
    let would_help = |own: &Declared, other: &Declared| {
        own.is_zeroed()
            && broken_by_dma(&Declared { full: true, ..own.clone() }, other, kind).is_none()
    };
    let candidate = [(a, b), (b, a)].into_iter().find(|(own, other)| would_help(own, other));
    candidate.into_iter().fold(note, |note, (array, _)| note.help(promise_full(array)))
}

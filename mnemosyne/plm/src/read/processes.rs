//! An array's `processes` and `sharing`: which interfaces walk together, and which never coincide.

use std::sync::Arc;

use olympus_ir::memory::{Access, LinearGroup, MemoryArray};
use olympus_ir::yaml::{Spanned, span_of};
use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use serde::Deserialize;

use super::file::{Text, Word, placed};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProcessEntry {
    name: Text,
    interfaces: Indices,
    read_pattern: Option<Text>,
    write_pattern: Option<Text>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write an interface's index, or a list of them such as `[0, 1]`")]
enum Indices {
    One(usize),
    Several(Vec<usize>),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "write a group as `- interfaces: [2, 3]`")]
pub enum SharingEntry {
    Group {
        interfaces: Vec<usize>,
    },
    /// The form in Mnemosyne's manual, `sharing: [2, 3]`, where the list is the one group.
    Member(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Unknown,
    /// Consecutive addresses from a multiple of the number of interfaces.
    Linear,
    /// Consecutive addresses from anywhere.
    Consecutive,
}

const PATTERNS: [(&str, Pattern); 4] = [
    ("linear", Pattern::Linear),
    ("consecutive", Pattern::Consecutive),
    ("unknown", Pattern::Unknown),
    ("none", Pattern::Unknown),
];

pub fn apply(
    source: &Arc<Source>,
    array: &mut MemoryArray,
    processes: Option<&[ProcessEntry]>,
    sharing: &[Spanned<SharingEntry>],
    warnings: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let owners = match processes {
        Some(processes) => bind(source, array, processes)?,
        None => vec![0; array.ports.len()],
    };
    let count = array.ports.len();
    let mut together = vec![vec![true; count]; count];
    for (group, span) in sharing_groups(source, sharing) {
        group.iter().try_for_each(|&index| check_index(array, index, &span))?;
        let pairs = || group.iter().flat_map(|&a| group.iter().map(move |&b| (a, b)));
        pairs().filter(|&(a, b)| owners[a] != owners[b]).for_each(|(a, b)| together[a][b] = false);
        if let Some((a, b)) = pairs().find(|&(a, b)| a != b && owners[a] == owners[b]) {
            let message =
                format!("interfaces {a} and {b} of `{}` still count as concurrent", array.name);
            let help = "bind them to different `processes` if they never coincide";
            warnings.push(Diagnostic::warning("one-process", message).at(&span, "").help(help));
        }
    }
    array.concurrent = covering_cliques(&together);
    Ok(())
}

/// Records the linear groups, and returns the process of each interface.
fn bind(
    source: &Arc<Source>,
    array: &mut MemoryArray,
    processes: &[ProcessEntry],
) -> Result<Vec<usize>, Diagnostic> {
    let mut owners: Vec<Option<usize>> = vec![None; array.ports.len()];
    for (number, process) in processes.iter().enumerate() {
        let name = Word::of(source, &process.name);
        let indices = match &process.interfaces {
            Indices::One(index) => std::slice::from_ref(index),
            Indices::Several(indices) => indices,
        };
        for &index in indices {
            check_index(array, index, &name.span)?;
            if let Some(first) = owners[index].replace(number) {
                let message = format!("interface {index} of `{}` is bound twice", array.name);
                let error = name.error("interface-binding", message);
                let first = span_of(source, &processes[first].name);
                return Err(error.at(&first, "first here").help("bind it to one process"));
            }
        }
        let pattern = |text: &Option<Text>| match text {
            Some(text) => Word::of(source, text).choice("pattern", &PATTERNS),
            None => Ok(Pattern::Unknown),
        };
        let (reads, writes) = (pattern(&process.read_pattern)?, pattern(&process.write_pattern)?);
        let groups = linear_groups(array, indices, reads, writes);
        array.linear.extend(groups);
    }
    let unbound = |index: usize| {
        let message = format!("interface {index} of `{}` belongs to no process", array.name);
        let error = Diagnostic::error("interface-binding", message);
        placed(error.help("add it to the `interfaces` of a process"), array.span.as_ref())
    };
    owners.iter().enumerate().map(|(index, owner)| owner.ok_or_else(|| unbound(index))).collect()
}

/// A pattern is a promise that saves blocks, so one that cannot be used is safely dropped. That is
/// so for read/write interfaces, unless their reads and writes keep the same places in one pattern.
fn linear_groups(
    array: &MemoryArray,
    indices: &[usize],
    reads: Pattern,
    writes: Pattern,
) -> Vec<LinearGroup> {
    let those = |wanted: fn(Access) -> bool| -> Vec<usize> {
        indices.iter().copied().filter(|&index| wanted(array.ports[index].access)).collect()
    };
    let (readers, writers) = (those(Access::reads), those(Access::writes));
    let candidates = if those(|access| access == Access::ReadWrite).is_empty() {
        vec![(writers, writes), (readers, reads)]
    } else if readers == writers && reads == writes {
        vec![(readers, reads)]
    } else {
        Vec::new()
    };
    let useful = candidates
        .into_iter()
        .filter(|(ports, pattern)| ports.len() > 1 && *pattern != Pattern::Unknown);
    useful
        .map(|(ports, pattern)| LinearGroup { ports, aligned: pattern == Pattern::Linear })
        .collect()
}

fn check_index(array: &MemoryArray, index: usize, span: &Span) -> Result<(), Diagnostic> {
    if index < array.ports.len() {
        return Ok(());
    }
    let message = format!("`{}` has no interface {index}", array.name);
    let help = format!("its interfaces are numbered from 0 to {}", array.ports.len() - 1);
    Err(Diagnostic::error("interface-binding", message).at(span, "").help(help))
}

fn sharing_groups(
    source: &Arc<Source>,
    entries: &[Spanned<SharingEntry>],
) -> Vec<(Vec<usize>, Span)> {
    let (mut groups, mut flat) = (Vec::new(), None);
    for entry in entries {
        let span = span_of(source, entry);
        match &entry.value {
            SharingEntry::Group { interfaces } => groups.push((interfaces.clone(), span)),
            SharingEntry::Member(index) => flat.get_or_insert((Vec::new(), span)).0.push(*index),
        }
    }
    groups.extend(flat);
    for (group, _) in &mut groups {
        group.sort_unstable();
        group.dedup();
    }
    groups
}

/// Maximal sets of interfaces that can act together, enough of them to hold every such pair.
fn covering_cliques(together: &[Vec<bool>]) -> Vec<Vec<usize>> {
    let count = together.len();
    let mut cliques: Vec<Vec<usize>> = Vec::new();
    for (a, b) in (0..count).flat_map(|a| (a..count).map(move |b| (a, b))) {
        if !together[a][b]
            || cliques.iter().any(|clique| clique.contains(&a) && clique.contains(&b))
        {
            continue;
        }
        let mut clique = Vec::new();
        for (next, partners) in together.iter().enumerate() {
            if [a, b].iter().chain(&clique).all(|&member| partners[member]) {
                clique.push(next);
            }
        }
        cliques.push(clique);
    }
    cliques
}

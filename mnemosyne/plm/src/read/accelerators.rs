//! One accelerator from its files, or a list of them that run one at a time.

use std::path::Path;

use olympus_ir::memory::{Compatibility, CompatibilityGraph, MemoryProblem};
use olympus_ir::{Diagnostic, Diagnostics, Span};
use olympus_mnemosyne::MAX_ARRAYS;
use serde::Deserialize;

use super::file::{Text, Word, all, check_distinct, text_file, yaml_file};
use super::{PortStyle, arrays, graph, logic};
use crate::{Accelerator, Design, Form, Logic};

/// The files of one accelerator.
#[derive(Debug)]
pub struct AcceleratorFiles<P> {
    pub arrays: P,
    pub graph: Option<P>,
    pub interface: Option<P>,
    pub scenario: Option<P>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListFile {
    accelerator: Vec<ListEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListEntry {
    name: Text,
    acc_config: Text,
    cgraph: Option<Text>,
    acc_interface: Option<Text>,
    scenario_config: Option<Text>,
}

pub fn accelerator(
    name: &str,
    files: &AcceleratorFiles<&Path>,
    style: PortStyle,
    warnings: &mut Diagnostics,
) -> Result<Design, Diagnostics> {
    let (problem, logic) = read(files, |path| (path, None), style, warnings)?;
    let owner = Accelerator { name: name.to_owned(), arrays: 0..problem.arrays.len(), logic };
    Ok(Design {
        name: name.to_owned(),
        form: Form::Accelerator,
        problem,
        accelerators: vec![owner],
    })
}

pub fn accelerator_list(
    name: &str,
    path: &Path,
    style: PortStyle,
    warnings: &mut Diagnostics,
) -> Result<Design, Diagnostics> {
    let (source, list): (_, ListFile) = yaml_file(path, None)?;
    let word = |text: &Text| Word::of(&source, text);
    let names: Vec<Word> = list.accelerator.iter().map(|entry| word(&entry.name)).collect();
    all(names.iter().map(Word::name))?;
    check_distinct(names.iter().map(|name| (name.text.as_str(), &name.span)))?;
    if names.is_empty() {
        let error =
            Diagnostic::error("array-count", format!("`{}` lists no accelerator", source.name));
        return Err(error.help("add one under `accelerator`").into());
    }

    let (problem, accelerators) = (MemoryProblem::default(), Vec::new());
    let mut design =
        Design { name: name.to_owned(), form: Form::AcceleratorList, problem, accelerators };
    for (entry, name) in list.accelerator.iter().zip(&names) {
        let files = AcceleratorFiles {
            arrays: word(&entry.acc_config),
            graph: entry.cgraph.as_ref().map(word),
            interface: entry.acc_interface.as_ref().map(word),
            scenario: entry.scenario_config.as_ref().map(word),
        };
        let (problem, logic) =
            read(&files, |word| (Path::new(&word.text), Some(&word.span)), style, warnings)?;
        if design.problem.arrays.len() + problem.arrays.len() > MAX_ARRAYS {
            let message =
                format!("the accelerators have more than the limit of {MAX_ARRAYS} arrays");
            return Err(name.error("too-many-arrays", message).help("split the list").into());
        }
        append(&mut design, &name.text, problem, logic);
    }
    arrays::check_distinct_arrays(&design.problem.arrays)?;
    Ok(design)
}

fn read<'a, P>(
    files: &'a AcceleratorFiles<P>,
    locate: impl Fn(&'a P) -> (&'a Path, Option<&'a Span>),
    style: PortStyle,
    warnings: &mut Diagnostics,
) -> Result<(MemoryProblem, Option<Logic>), Diagnostics> {
    let (path, named_at) = locate(&files.arrays);
    let arrays = arrays::read(path, named_at, style, warnings)?;
    let graph = match files.graph.as_ref().map(&locate) {
        Some((path, named_at)) => graph::read(path, named_at, &arrays, warnings)?,
        None => CompatibilityGraph::default(),
    };
    let logic = files.interface.as_ref().map(&locate).map(|(path, at)| logic::read(path, at));
    if let Some((path, named_at)) = files.scenario.as_ref().map(&locate) {
        let name = &text_file(path, named_at)?.name;
        let message = format!("the scenario file `{name}` has no effect, as in Mnemosyne");
        warnings.push(Diagnostic::note("unused-scenario", message));
    }
    Ok((MemoryProblem { arrays, graph }, logic.transpose()?))
}

/// Adds an accelerator that never runs together with the earlier ones.
fn append(design: &mut Design, name: &str, own: MemoryProblem, logic: Option<Logic>) {
    let MemoryProblem { arrays, graph } = &mut design.problem;
    let first = arrays.len();
    for mut array in own.arrays {
        array.name = format!("{name}_{}", array.name);
        arrays.push(array);
    }
    for (a, b, kind) in own.graph.edges() {
        graph.insert(first + a, first + b, kind);
    }
    for (earlier, later) in (0..first).flat_map(|a| (first..arrays.len()).map(move |b| (a, b))) {
        // Initial contents must outlast the other accelerators' runs.
        let lasts = arrays[earlier].initial.is_some() || arrays[later].initial.is_some();
        graph.insert(
            earlier,
            later,
            if lasts { Compatibility::Ports } else { Compatibility::Words },
        );
    }
    design.accelerators.push(Accelerator {
        name: name.to_owned(),
        arrays: first..arrays.len(),
        logic,
    });
}

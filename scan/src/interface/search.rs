//! A loop over points that searches for each one's best candidate, and also does other things.
//!
//! The device finds all winners beforehand. The loop stays, and each search looks only at its winner.
//! So the program's own code still sums, counts and works out the winner's distance.

use std::ops::Range;

use super::loops::Binder;
use super::{Differences, Interface, Passed, Region, index_name, variable_name};
use crate::flow::{Flow, Id, Known, LoopId};
use crate::pattern::Form;
use crate::similarity::{Embedding, FIRST_APART, NO_ARRAY};
use crate::syntax::{Function, Name, SourceFile, tokens, walk_loops};

/// Counts the searches of a loop that has no index.
pub const NEXT: &str = "ol_next";

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// In the file: the loop over the points, or else the parallel block that shares it out.
    pub around: Range<usize>,
    pub inner: Inner,
    /// The adapter's output, and its element for the running iteration.
    pub winners: String,
    pub winner: String,
    /// A place in each other array that the loop writes, which must be none of the inputs.
    pub written: Vec<String>,
}

/// One point's search, by its offsets in the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Inner {
    /// `read` is the same loop in the preprocessed text.
    Loop { bytes: Range<usize>, body: Range<usize>, read: Range<usize> },
    /// Of a helper that returns the winner.
    Call { bytes: Range<usize>, name: Name },
}

pub fn of_search(
    form: &Form,
    (file, function, flow): (&SourceFile, &Function, &mut Flow),
    embedding: &Embedding,
    known: &[Option<Known>],
    differences: &mut Differences,
) -> Option<Interface> {
    let paired =
        |ours: LoopId| embedding.loops.iter().find(|pair| pair.0 == ours).map(|pair| pair.1);
    let (points, candidates) = (paired(0)?, paired(1)?);
    let is_plain = embedding.deviations.iter().all(|how| [FIRST_APART, NO_ARRAY].contains(how));
    if !is_plain
        || embedding.region(flow) != Some(points)
        || flow.loops[candidates].parent != Some(points)
    {
        return None;
    }
    let site = flow.loops[points].site.clone()?;
    let inner = inner(file, function, flow, &site.bytes, candidates)?;
    let bytes = file.written(&site.bytes)?;
    let mut binder = Binder::new(form, flow, embedding, Some(points), site, differences);
    binder.check_types();
    binder.solve()?;
    let mut passed = binder.pass_all(false)?;
    if let Inner::Call { .. } = inner {
        start_at_zero(&mut passed, binder.flow, candidates)?;
    }
    let winners = variable_name(&passed.iter().find(|own| own.source.is_none())?.argument.name);
    let pragmas = file.pragmas_before(bytes.start);
    let index = binder.index(points).or_else(|| pragmas.is_empty().then(|| format!("{NEXT}++")))?;
    let written = binder.other_arrays(points, candidates)?;
    let mut search =
        Search { around: bytes, inner, winner: format!("{winners}[{index}]"), winners, written };
    if pragmas.iter().any(|pragma| pragma.starts_with("omp for")) {
        let texts = passed.iter().filter_map(|own| own.source.as_deref());
        search.around = parallel_block(
            file,
            function,
            &search.around,
            &texts.collect::<Vec<_>>().join(" "),
            &mut search.written,
        )?;
    }
    if file
        .pragmas_before(search.around.start)
        .iter()
        .any(|pragma| pragma.replace(' ', "").contains("default(none)"))
    {
        return None;
    }
    let sizes = binder.sizes(known);
    Some(Interface {
        tables: binder.tables,
        sizes,
        ..Interface::new(form, Region::Search(search), passed)
    })
}

fn inner(
    file: &SourceFile,
    function: &Function,
    flow: &Flow,
    outer: &Range<usize>,
    candidates: LoopId,
) -> Option<Inner> {
    let own = &flow.loops[candidates];
    let Some(site) = &own.site else {
        let name = own.helper.clone()?;
        let is_it = |call: &&crate::syntax::CallSite| {
            outer.contains(&call.bytes.start) && call.name.rsplit("::").next() == Some(&name)
        };
        let [call] = function.calls.iter().filter(is_it).collect::<Vec<_>>()[..] else {
            return None;
        };
        let has_effects = ["++", "--", "="]
            .iter()
            .any(|sign| file.expanded.text[call.bytes.clone()].contains(sign));
        return Some(Inner::Call {
            bytes: file.written(&call.bytes).filter(|_| !has_effects)?,
            name,
        });
    };
    let mut body = None;
    walk_loops(&function.body, 0, &mut |written, _| {
        // A loop that steps in its body would not get past a body that is skipped.
        if written.bytes == site.bytes && (written.step.is_some() || written.each.is_some()) {
            body = Some(written.body_at.clone());
        }
    });
    let bytes =
        file.written(&site.bytes).filter(|bytes| file.pragmas_before(bytes.start).is_empty())?;
    Some(Inner::Loop { bytes, body: file.written(&body?)?, read: site.bytes.clone() })
}

/// A helper that takes the first candidate before its loop must have that one searched too.
fn start_at_zero(passed: &mut [Passed], flow: &Flow, candidates: LoopId) -> Option<()> {
    if !flow.loops[candidates]
        .counters
        .iter()
        .any(|(_, first)| flow.values.constant(*first) == Some(1.0))
    {
        return Some(());
    }
    let points = passed.iter().find(|own| own.source.is_none())?.argument.extents[0].clone();
    let count = passed
        .iter()
        .filter_map(|own| own.argument.extents.first())
        .find(|extent| **extent != points)?
        .clone();
    for Passed { argument, source, .. } in passed {
        let Some(text) = source else { continue };
        if argument.name == count {
            *text += " + 1";
        } else if argument.extents.first() == Some(&count) {
            *text = text.replace(&index_name(0), &format!("({} - 1)", index_name(0)));
        }
    }
    Some(())
}

/// The block of the `#pragma omp parallel` around `bytes`, if all that `copies` names is known before
/// it. What is not leaves `written`.
fn parallel_block(
    file: &SourceFile,
    function: &Function,
    bytes: &Range<usize>,
    copies: &str,
    written: &mut Vec<String>,
) -> Option<Range<usize>> {
    let body = file.written(&function.body_at)?;
    let (all, mut open, mut found) = (tokens(&file.source.text[body.clone()]), Vec::new(), None);
    for token in &all {
        let at = body.start + token.at;
        match token.text {
            "{" => open.push(at),
            "}" => {
                let start = open.pop()?;
                let is_parallel = || {
                    file.pragmas_before(start)
                        .iter()
                        .any(|pragma| pragma.starts_with("omp parallel"))
                };
                if found.is_none() && start < bytes.start && bytes.end <= at && !open.is_empty() {
                    // Only the innermost block will do, since an outer one may hold a loop.
                    found = Some((start..at + 1, is_parallel()));
                }
            }
            _ => {}
        }
    }
    let (block, _) = found.filter(|(_, is_parallel)| *is_parallel)?;
    let before = crate::syntax::statements(
        &file.source.text[block.start + 1..bytes.start]
            .lines()
            .take_while(|line| !line.trim_start().starts_with('#'))
            .collect::<Vec<_>>()
            .join("\n"),
    )?;
    let mut declared = Vec::new();
    for statement in &before {
        let crate::syntax::Statement::Declare(variable) = statement else { return None };
        declared.push(&*variable.name);
    }
    let is_known = |text: &str| !tokens(text).iter().any(|word| declared.contains(&word.text));
    written.retain(|place| is_known(place));
    is_known(copies).then_some(block)
}

impl Binder<'_> {
    /// The iterations of `points` so far, as its body can write them.
    fn index(&self, points: LoopId) -> Option<String> {
        self.flow.loops[points].counters.iter().find_map(|(name, first)| {
            let first = self.speller.operand(&self.flow.values, *first)?;
            let is_itself = tokens(&first).iter().any(|word| word.text == &**name);
            (!is_itself).then(|| {
                if first == "0" { name.to_string() } else { format!("(long){name} - {first}") }
            })
        })
    }

    /// The first element of each array that the loop writes outside its searches. `None` if one is an input.
    fn other_arrays(&mut self, points: LoopId, candidates: LoopId) -> Option<Vec<String>> {
        let flow = &*self.flow;
        for call in flow
            .calls
            .iter()
            .filter(|call| !call.is_inlined && flow.is_within(call.inside, Some(points)))
        {
            self.differences.confirm(format!(
                "its call of `{}` is taken to change no point and no centre",
                call.name
            ));
        }
        let inputs: Vec<Id> = self.embedding.reads.iter().map(|read| read.place).collect();
        let stores: Vec<_> = flow
            .stores
            .iter()
            .filter(|store| flow.is_within(store.inside, Some(points)))
            .copied()
            .collect();
        let mut found = Vec::new();
        for store in stores {
            let values = &self.flow.values;
            if inputs.iter().any(|input| values.overlap(*input, store.place)) {
                return None;
            }
            let is_alike =
                inputs.iter().any(|input| values.class(*input) == values.class(store.place));
            if is_alike
                && values.root(store.place) != store.place
                && !self.flow.is_within(store.inside, Some(candidates))
            {
                let indices: Vec<Id> = values.indices(store.place).collect();
                let zero = self.flow.values.whole(0.0);
                let first = self.flow.values.substitute(
                    store.place,
                    &mut indices.into_iter().map(|index| (index, zero)).collect(),
                );
                found.extend(
                    self.speller
                        .target(&self.flow.values, first)
                        .filter(|text| !found.contains(text)),
                );
            }
        }
        Some(found)
    }
}

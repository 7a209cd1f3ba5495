//! The best match of each kernel in each loop nest, by similarity.

use std::ops::Range;

use rayon::prelude::*;

use super::{FLOAT_ROUNDING, Match, THRESHOLD, nests};
use crate::check::{Subject, check_build, check_results, check_threads, shrunk};
use crate::flow::{Flow, Known, trace, trace_with};
use crate::interface::{self, Differences, Region};
use crate::pattern::{Form, Kernel, Library};
use crate::similarity::{Embedding, embeddings, recognise};
use crate::syntax::{FunctionId, Program};

/// What one call passes, by parameter.
type Arguments = Vec<Option<Known>>;

pub struct Candidate<'c> {
    pub one: Match,
    pub embedding: Embedding,
    pub subject: Subject<'c>,
    is_checked: bool,
}

pub fn all(program: &Program, library: &Library) -> Vec<Match> {
    // The first pass finds what is worth a second, and what each call passes.
    let first = |id: FunctionId| {
        let flow = trace(program, id, &[]);
        let calls = flow.calls.iter().filter_map(|call| {
            Some((
                call.function?,
                call.arguments.iter().map(|value| flow.known(*value)).collect::<Arguments>(),
            ))
        });
        let calls: Vec<_> = calls.collect();
        let operations = flow.values.operations();
        let is_promising = |kernel: &Kernel| {
            kernel
                .forms
                .iter()
                .any(|form| !close_enough(kernel, form, &flow, operations).is_empty())
        };
        (library.kernels.iter().position(is_promising), calls)
    };
    let (first_kernels, calls): (Vec<Option<usize>>, Vec<_>) =
        (0..program.functions.len()).into_par_iter().map(first).unzip();
    let mut known: Vec<Option<Arguments>> = vec![None; first_kernels.len()];
    for (callee, arguments) in calls.into_iter().flatten() {
        known[callee] = Some(match known[callee].take() {
            Some(earlier) => {
                earlier.into_iter().zip(arguments).map(|(a, b)| common(a, b)).collect()
            }
            None => arguments,
        });
    }
    let promising =
        first_kernels.into_par_iter().enumerate().filter_map(|(id, at)| Some((id, at?)));
    promising
        .flat_map_iter(|(id, first_kernel)| {
            let known = known[id].as_deref().unwrap_or_default();
            // Only a table can make a kernel match that did not in the first pass.
            let has_table = known.iter().any(|one| matches!(one, Some(Known::Table(_))));
            in_function(program, library, id, known, if has_table { 0 } else { first_kernel })
        })
        .collect()
}

/// A table counts if all calls pass it. Numbers serve as sizes, so the largest counts.
fn common(a: Option<Known>, b: Option<Known>) -> Option<Known> {
    match (a, b) {
        (Some(Known::Number(a)), Some(Known::Number(b))) => Some(Known::Number(a.max(b))),
        (Some(Known::Number(only)), None) | (None, Some(Known::Number(only))) => {
            Some(Known::Number(only))
        }
        (a, b) => a.filter(|a| Some(a) == b.as_ref()),
    }
}

fn close_enough(kernel: &Kernel, form: &Form, flow: &Flow, operations: u32) -> Vec<Embedding> {
    if form.operations & !operations != 0 {
        return Vec::new();
    }
    let mut found = embeddings(kernel, form, flow);
    found.retain(|embedding| score(embedding) >= THRESHOLD);
    found
}

fn score(embedding: &Embedding) -> f64 {
    (100.0 * (1.0 - embedding.cost)).round() / 100.0
}

/// The first `skipped` kernels are known not to match.
fn in_function(
    program: &Program,
    library: &Library,
    id: FunctionId,
    known: &[Option<Known>],
    skipped: usize,
) -> Vec<Match> {
    let mut flow = trace(program, id, known);
    let (operations, mut found) = (flow.values.operations(), Vec::new());
    let (file, _) = &program.functions[id];
    let mut kernels: Vec<&Kernel> = library.kernels[skipped..].iter().collect();
    kernels.sort_by_key(|kernel| kernel.settings.supersedes.is_empty());
    for kernel in kernels {
        let mut all = Vec::new();
        for form in &kernel.forms {
            for embedding in close_enough(kernel, form, &flow, operations) {
                let bytes = site_of(form, &flow, &embedding);
                if bytes.as_ref().is_some_and(|at| nests::is_dead(program, id, at)) {
                    continue;
                }
                let one = judge(program, id, (kernel, form), &mut flow, &embedding, known);
                let subject = Subject { program, function: id, kernel, form, bytes };
                let Some(one) = one else { continue };
                let search = as_search(&one, &subject, &mut flow, &embedding, known);
                // What another kernel supersedes is not reported, and so needs no check.
                let is_checked = found.iter().any(|other: &Match| {
                    library.kernel(&other.ip).settings.supersedes.contains(&one.ip)
                        && other.stores.iter().any(|store| one.stores.contains(store))
                });
                let both = [Some(one), search].into_iter().flatten();
                all.extend(both.map(|one| Candidate {
                    one,
                    embedding: embedding.clone(),
                    subject: subject.clone(),
                    is_checked,
                }));
            }
        }
        let mut chosen = best_of_each_loop(all, &flow, known);
        if kernel.settings.whole.is_some() {
            let best = chosen.into_iter().next().map(|best| best.one);
            found.extend(best.map(|one| {
                if one.interfaces.is_empty() { one.into_whole(program, kernel) } else { one }
            }));
            continue;
        }
        nests::weigh(&mut chosen, &flow);
        for (index, Candidate { mut one, subject, .. }) in chosen.into_iter().enumerate() {
            if let Some(bytes) = subject.bytes.filter(|_| index > 0) {
                one.line = program.files[*file].line(bytes.start);
            }
            found.push(one);
        }
    }
    found
}

/// The same match, with a patch that leaves the loop as it is and only cuts its searches short.
fn as_search(
    whole: &Match,
    subject: &Subject,
    flow: &mut Flow,
    embedding: &Embedding,
    known: &[Option<Known>],
) -> Option<Match> {
    let Subject { program, function: id, kernel, form, .. } = *subject;
    kernel.settings_of(form).filter(|own| own.is_search && form.has_adapter)?;
    let ((file, function), mut differences) = (&program.functions[id], Differences::default());
    let interface = interface::of_search(
        form,
        (&program.files[*file], function, flow),
        embedding,
        known,
        &mut differences,
    )?;
    differences.adapt("the device finds each winner, and the rest of the loop stays on the CPU");
    Some(Match { interfaces: vec![interface], differences, ..whole.clone() })
}

/// The loop that a patch would skip, in the preprocessed text.
fn site_of(form: &Form, flow: &Flow, embedding: &Embedding) -> Option<Range<usize>> {
    let region = embedding.region(flow).filter(|_| form.result.is_none())?;
    flow.loops[region].site.as_ref().map(|site| site.bytes.clone())
}

/// The best of all comes first. Of equals, the earliest form wins.
fn best_of_each_loop<'c>(
    mut open: Vec<Candidate<'c>>,
    flow: &Flow,
    known: &[Option<Known>],
) -> Vec<Candidate<'c>> {
    let rank = |Candidate { one, .. }: &Candidate| {
        (
            !one.is_own,
            !one.can_be_offloaded(),
            (-100.0 * one.score) as i32,
            one.differences.to_confirm.len(),
        )
    };
    let mut chosen: Vec<Candidate> = Vec::new();
    while let Some(at) = (0..open.len()).min_by_key(|at| rank(&open[*at])) {
        // A check may lower a candidate's rank, and is too dear to give to all.
        if open[at].one.can_be_offloaded() && !open[at].is_checked {
            open[at].check(flow, known);
            continue;
        }
        let best = open.remove(at);
        open.retain(|other| other.subject.form.has_adapter && other.is_apart_from(&best));
        chosen.push(best);
    }
    chosen
}

impl Candidate<'_> {
    fn is_apart_from(&self, other: &Self) -> bool {
        let shares_store = self.one.stores.iter().any(|store| other.one.stores.contains(store));
        let both = self.subject.bytes.as_ref().zip(other.subject.bytes.as_ref());
        !shares_store && both.is_some_and(|(a, b)| a.end <= b.start || b.end <= a.start)
    }

    fn check(&mut self, flow: &Flow, known: &[Option<Known>]) {
        let Self { one, embedding, subject, is_checked } = self;
        let Subject { program, function: id, kernel, form, .. } = *subject;
        let is_search = matches!(one.interfaces[0].region, Region::Search(_));
        let small = || {
            let (file, function) = &program.functions[id];
            let mut flow = trace_with(program, id, known, shrunk);
            let mut all = embeddings(kernel, form, &flow);
            all.retain(|small| site_of(form, &flow, small) == subject.bytes);
            let same = all.iter().find(|small| small.loops == embedding.loops)?;
            let code = (&program.files[*file], function, &mut flow);
            let bind = if is_search { interface::of_search } else { interface::of_embedding };
            bind(form, code, same, known, &mut Differences::default())
        };
        // Code that the pattern leaves open cannot be run, and is confirmed as a whole.
        if embedding.wildcards.is_empty() {
            check_results(subject, &one.interfaces[0], small, &mut one.differences);
        }
        let helpers =
            flow.calls.iter().filter(|call| call.is_inlined).filter_map(|call| call.function);
        check_build(subject, &helpers.collect::<Vec<_>>(), &mut one.differences);
        if !is_search {
            check_threads(subject, &mut one.differences);
        }
        *is_checked = true;
    }
}

fn judge(
    program: &Program,
    id: FunctionId,
    (kernel, form): (&Kernel, &Form),
    flow: &mut Flow,
    embedding: &Embedding,
    known: &[Option<Known>],
) -> Option<Match> {
    let (file, function) = &program.functions[id];
    let mut one = Match::new(program, id, kernel, &form.name);
    one.score = score(embedding);
    one.choices = kernel.choices(form);
    one.is_own =
        embedding.region(flow).is_some_and(|outermost| flow.loops[outermost].site.is_some());
    one.stores = embedding.writes.iter().map(|write| write.chain[0]).collect();
    if let Some(wanted) = &kernel.settings.weights {
        let recognised = recognise(kernel, wanted, form, flow, embedding, &function.name)?;
        if recognised.weights.is_empty() {
            one.differences.refuse("its weights are in no table that the kernel has too");
        } else if recognised.error > FLOAT_ROUNDING {
            one.differences.confirm(format!(
                "its weights differ from the kernel's by {:.0e} of the largest",
                recognised.error
            ));
        } else if recognised.is_passed {
            one.differences.adapt("the weights that its callers pass are built into the kernel");
        }
        one.choices.extend(recognised.parameters);
        (one.weights, one.weight_error) = (recognised.weights, recognised.error);
    }
    for (parameter, choices) in &kernel.settings.constants {
        let parts =
            embedding.wildcards.iter().flat_map(|(_, value)| flow.derivation(*value, |_| true));
        let constants: Vec<f64> = parts.filter_map(|part| flow.values.constant(part)).collect();
        let chosen = choices
            .iter()
            .find(|(_, signs)| signs.iter().any(|sign| constants.contains(&(*sign as f64))));
        match chosen {
            Some((choice, _)) => drop(one.choices.insert(parameter.clone(), choice.clone())),
            None => one
                .differences
                .confirm(format!("its `{parameter}` is taken to be the kernel's default")),
        }
    }
    if form.has_adapter {
        one.interfaces.extend(interface::of_embedding(
            form,
            (&program.files[*file], function, flow),
            embedding,
            known,
            &mut one.differences,
        ));
    } else {
        one.differences.refuse("the library has no adapter for this form");
    }
    Some(one)
}

//! The functions that [`probe`] finds, where similarity has found nothing better.

use rayon::prelude::*;

use super::Match;
use crate::check::{Subject, check_build};
use crate::pattern::Library;
use crate::probe::{Reach, Traits, probe};
use crate::syntax::{FunctionId, Program};

/// Whether the function is one thread's part of a team that its caller has started.
fn shares_work(program: &Program, id: FunctionId) -> bool {
    let (file, function) = &program.functions[id];
    let words: Vec<&str> = program.files[*file].lines_of(function).split_whitespace().collect();
    let has = |directive: &str| {
        words.windows(2).any(|two| two[0] == "omp" && two[1].starts_with(directive))
    };
    ["for", "single", "master", "barrier", "sections"].into_iter().any(has) && !has("parallel")
}

/// Adds to `found`, and takes out what it replaces.
pub fn add(
    program: &Program,
    library: &Library,
    callees: &[Vec<FunctionId>],
    found: &mut Vec<Match>,
) {
    let traits: Vec<Traits> =
        program.functions.par_iter().map(|own| Traits::of(program, own)).collect();
    let mut by_function: Vec<Vec<&Match>> = vec![Vec::new(); callees.len()];
    found.iter().for_each(|one| by_function[one.id].push(one));
    let in_function = |id: FunctionId| {
        let reach = Reach::of(program, id, callees, &traits)
            .filter(|_| program.is_scanned(program.functions[id].0))?;
        library.kernels.iter().find_map(|kernel| {
            kernel.settings.behaviour.as_ref().filter(|own| reach.has(own.needs))?;
            let earlier = || reach.functions.iter().flat_map(|one| &by_function[*one]);
            if earlier().any(|one| one.ip != kernel.name || one.is_ready()) {
                return None;
            }
            let probed = probe(program, id, kernel, &reach)
                .filter(|own| !own.is_doubtful || by_function[id].is_empty())?;
            if reach.functions.iter().any(|one| shares_work(program, *one)) {
                return None;
            }
            let form = kernel.form(&probed.interfaces[0].adapter)?;
            let mut one = Match {
                interfaces: probed.interfaces,
                differences: probed.differences,
                ..Match::new(program, id, kernel, &form.name)
            };
            check_build(
                &Subject { program, function: id, kernel, form, bytes: None },
                &reach.functions,
                &mut one.differences,
            );
            let is_worse = |other: &&Match| {
                other.can_be_offloaded()
                    && other.differences.to_confirm.len() <= one.differences.to_confirm.len()
            };
            (!by_function[id].iter().any(is_worse)).then(|| (one, reach.functions.clone()))
        })
    };
    let all: Vec<(Match, Vec<FunctionId>)> =
        (0..callees.len()).into_par_iter().filter_map(in_function).collect();
    let mut probed: Vec<Option<&Match>> = vec![None; callees.len()];
    all.iter().for_each(|(one, _)| probed[one.id] = Some(one));
    // A caller is a block of its own only if it makes something larger of its helper, and nothing else.
    let adds_something = |(one, reached): &&(Match, Vec<FunctionId>)| {
        let mut inner = reached[1..].iter().filter_map(|id| probed[*id]);
        inner.all(|inner| {
            let is_new = inner.interfaces.iter().all(|own| own.adapter != one.pattern);
            let (own, theirs) =
                (one.differences.to_confirm.len(), inner.differences.to_confirm.len());
            is_new && own <= theirs || own < theirs
        })
    };
    let kept: Vec<Match> = all.iter().filter(adds_something).map(|(one, _)| one.clone()).collect();
    found.retain(|old| !kept.iter().any(|new| (new.id, &new.ip) == (old.id, &old.ip)));
    found.extend(kept);
}

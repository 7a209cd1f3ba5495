//! Whether the program's build may compile other code than what was read.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Subject;
use crate::interface::Differences;
use crate::syntax::{FunctionId, SourceFile, tokens};

pub fn check_build(subject: &Subject, helpers: &[FunctionId], differences: &mut Differences) {
    let program = subject.program;
    let mut doubt = |directive: &str| {
        differences.confirm(format!(
            "it depends on {directive}, which the build may settle otherwise; `-D` says how"
        ));
    };
    let mut words = BTreeSet::new();
    for id in helpers.iter().copied().chain([subject.function]).collect::<BTreeSet<_>>() {
        let (file, function) = &program.functions[id];
        let (text, guesses) =
            (&program.files[*file].expanded.text, &program.files[*file].expanded.guesses);
        let own = function.name_at..function.body_at.end;
        let patched = subject.bytes.as_ref().filter(|_| id == subject.function);
        for guess in guesses.branches.iter().filter(|guess| own.contains(&guess.bytes.start)) {
            let is_around = patched.is_some_and(|bytes| holds(&guess.bytes, bytes));
            let read = tokens(&text[guess.bytes.clone()]);
            let is_in_loop = patched.is_none_or(|bytes| bytes.contains(&guess.bytes.start));
            let mut code = read.iter().filter(|token| !token.is_blank());
            let matters =
                code.any(|token| is_in_loop || ["=", "+", "-", "&"].contains(&token.text));
            if guess.has_unread_code || matters && !is_around {
                doubt(&format!("`{}`", guess.directive));
            }
        }
        for (_, name) in guesses.macros.iter().filter(|(at, _)| function.body_at.contains(at)) {
            doubt(&format!("the macro `{name}`"));
        }
        words.extend(tokens(&text[own]).into_iter().map(|token| token.text));
    }
    // A function, a type or a constant may have another definition in a branch that was not read.
    let (own_file, _) = program.functions[subject.function];
    let files =
        program.files.iter().enumerate().filter(|(at, file)| *at == own_file || file.is_header());
    for guesses in files.map(|(_, file)| &file.expanded.guesses) {
        for guess in &guesses.branches {
            if guess.declared.iter().any(|name| words.contains(&**name) && program.declares(name)) {
                doubt(&format!("`{}`", guess.directive));
            }
        }
        for (variable, name) in &guesses.variables {
            if words.contains(&**variable) && program.variable(variable, own_file).is_some() {
                doubt(&format!("the macro `{name}`"));
            }
        }
    }
}

/// For a patch that stands just before its loop.
pub fn check_threads(subject: &Subject, differences: &mut Differences) {
    let file = &subject.program.files[subject.program.functions[subject.function].0];
    if subject.bytes.as_ref().is_some_and(|bytes| is_shared_out(file, bytes)) {
        differences.refuse(
            "its iterations are shared out among threads that would each offload all of it",
        );
    }
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Whether `#pragma omp for` stands before the loop.
fn is_shared_out(file: &SourceFile, bytes: &Range<usize>) -> bool {
    let pragmas = file.pragmas_before(file.expanded.origin(bytes.start).0);
    pragmas.iter().any(|pragma| pragma.starts_with("omp for"))
}

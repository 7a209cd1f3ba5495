//! Keeps a source that another includes from being compiled by itself as well.
//!
//! A pattern such as `*.v` matches those too. Its macros still count from its place in the list.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};

use super::expanded::Expanded;
use super::lex::{self, Kind, Token};
use super::library::end_of_unit;
use super::preprocess::{Includes, Preprocessor, View};

/// A file for each of `sources`, which is empty for a fragment, and the memories that only
/// simulators load.
pub fn expand(
    sources: &[Arc<Source>],
    view: View,
    includes: &mut dyn Includes,
) -> Result<(Vec<Expanded>, Vec<Token>), Diagnostic> {
    let mut run = |fragments: &[bool]| {
        let mut preprocessor = Preprocessor::new(view, includes);
        let files = sources.iter().zip(fragments).map(|(source, is_fragment)| match is_fragment {
            true => Ok(keep_macros(&mut preprocessor, source)),
            false => {
                let (before, file) = (preprocessor.included.len(), preprocessor.run(source));
                // A file that includes itself is no fragment for that.
                let others = preprocessor.included.split_off(before).into_iter();
                preprocessor.included.extend(others.filter(|other| other.text != source.text));
                file
            }
        });
        let files = files.collect::<Result<Vec<_>, _>>();
        (files, preprocessor.included, preprocessor.preloaded)
    };
    let is_among =
        |source: &Source, files: &[Arc<Source>]| files.iter().any(|file| file.text == source.text);
    // What is included shows only in a run. A fragment may well spoil that, so start from a guess.
    let named = included_names(sources);
    let guess: Vec<bool> = (sources.iter())
        .map(|source| named.iter().any(|name| file_name(name) == file_name(&source.name)))
        .collect();
    let (files, included, preloaded) = run(&guess);
    let fragments: Vec<bool> = (sources.iter().zip(&guess))
        .map(|(source, &guessed)| is_among(source, &included) || guessed && !has_unit(source))
        .collect();
    if fragments == guess {
        return Ok((files?, preloaded));
    }
    let (files, _, preloaded) = run(&fragments);
    Ok((files?, preloaded))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What `sources` include by plain names, under any condition.
fn included_names(sources: &[Arc<Source>]) -> Vec<String> {
    let including = sources.iter().filter(|source| source.text.contains("`include"));
    let tokens: Vec<Token> = including.flat_map(lex::tokens).flatten().collect();
    let includes =
        tokens.windows(2).filter(|pair| pair[0].is("`include") && pair[1].kind == Kind::Text);
    includes.map(|pair| pair[1].name().to_owned()).collect()
}

fn has_unit(source: &Arc<Source>) -> bool {
    lex::tokens(source).is_ok_and(|tokens| tokens.iter().any(|word| end_of_unit(word).is_some()))
}

/// Takes the macros of `fragment`, but not a guard that would hide its code from the `include`.
fn keep_macros(preprocessor: &mut Preprocessor, fragment: &Arc<Source>) -> Expanded {
    let (before, loads) = (preprocessor.macros.clone(), preprocessor.preloaded.len());
    let included = preprocessor.included.len();
    match preprocessor.run(fragment) {
        Ok(_) => preprocessor
            .macros
            .retain(|name, _| before.contains_key(name) || !preprocessor.guards.contains(name)),
        Err(_) => preprocessor.macros = before,
    }
    preprocessor.included.truncate(included);
    preprocessor.preloaded.truncate(loads);
    Expanded::default()
}

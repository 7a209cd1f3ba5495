//! Gives the modules and data files of a copy other names, and changes nothing else in it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};

use super::MemoryFile;
use super::lex::{self, Kind, Token};
use super::library::end_of_unit;

/// `text` with each range replaced. They come in order, and do not overlap.
pub fn edited(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (bytes, replacement) in edits {
        result.extend([&text[copied..bytes.start], &replacement]);
        copied = bytes.end;
    }
    result + &text[copied..]
}

/// The text of `source` with `prefix` before each of `names`. A signal with such a name is renamed
/// too, everywhere alike, unless it is among `kept`.
pub fn with_prefix(
    source: &Arc<Source>,
    prefix: &str,
    names: &BTreeSet<&str>,
    kept: &BTreeSet<&str>,
) -> Result<String, Diagnostic> {
    let tokens = lex::tokens(source)?;
    let renamed = tokens.iter().enumerate().filter(|&(at, token)| {
        token.is_name()
            && names.contains(token.name())
            && (!kept.contains(token.name()) || names_unit(&tokens, at))
    });
    let edits = renamed.map(|(_, token)| {
        let start = token.span.bytes.start + usize::from(token.kind == Kind::Escaped);
        (start..start, prefix.to_owned())
    });
    Ok(edited(&source.text, edits))
}

/// Whether the name at `at` is that of a module or a package there, and not of a signal.
fn names_unit(tokens: &[Token], at: usize) -> bool {
    let (before, after) = (&tokens[..at], &tokens[at + 1]);
    let is_instance = after.is("#")
        || after.kind == Kind::Escaped
        || after.kind == Kind::Word && !olympus_netlist::names::is_verilog_keyword(after.text());
    match before {
        [.., keyword] if end_of_unit(keyword).is_some() => true,
        [.., end, colon] if colon.is(":") => {
            ["endmodule", "endpackage", "endinterface"].contains(&end.text()) || is_instance
        }
        _ => is_instance || after.is("::"),
    }
}

/// The text of `source` with each string that is a key of `strings` changed to its value.
pub fn with_strings(
    source: &Arc<Source>,
    strings: &BTreeMap<&str, &str>,
) -> Result<String, Diagnostic> {
    let tokens = lex::tokens(source)?;
    let edits = tokens.iter().filter(|token| token.kind == Kind::Text).filter_map(|token| {
        Some((token.span.bytes.clone(), format!("\"{}\"", strings.get(token.name())?)))
    });
    Ok(edited(&source.text, edits))
}

/// The text of `source`, in which each of `loads` that works out a key of `paths` loads its value.
/// This serves where no one string holds the name.
pub fn with_loads(
    source: &Arc<Source>,
    loads: &[MemoryFile],
    paths: &BTreeMap<&str, &str>,
) -> String {
    let mut calls: BTreeMap<usize, Vec<&MemoryFile>> = BTreeMap::new();
    for load in loads.iter().filter(|load| Arc::ptr_eq(&load.span.source, source)) {
        calls.entry(load.call.start).or_default().push(load);
    }
    let edits = calls.into_values().filter_map(|loads| {
        let MemoryFile { call, argument, .. } = loads[0];
        let text = |bytes: Range<usize>| &source.text[bytes];
        let loading = |path| {
            format!(
                "{}\"{path}\"{}",
                text(call.start..argument.start),
                text(argument.end..call.end)
            )
        };
        let moved = loads.iter().filter_map(|load| paths.get_key_value(load.path.as_deref()?));
        let mut moved: Vec<_> = moved.collect();
        let otherwise = match moved.len() {
            0 => return None,
            count if count < loads.len() => text(call.clone()).to_owned(),
            _ => loading(moved.pop()?.1),
        };
        let choices = moved.into_iter().map(|(old, new)| {
            format!("if (({}) == \"{old}\") {}; else ", text(argument.clone()), loading(new))
        });
        Some((call.clone(), choices.chain([otherwise]).collect()))
    });
    edited(&source.text, edits)
}

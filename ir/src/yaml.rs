//! The one place that turns YAML text into typed values with their locations.

use std::sync::Arc;

use serde::de::DeserializeOwned;
pub use serde_saphyr::Spanned;
use serde_saphyr::{Error, Location, MessageFormatter, UserMessageFormatter};

use crate::{Diagnostic, Source, Span};

/// Room for the complete compatibility graph of a thousand arrays.
const MAX_NODES: usize = 4_000_000;
/// Bounds what aliases may expand to, so that an alias bomb stops at once.
const MAX_REPLAYED_EVENTS: usize = 100_000;

/// Parses `source` as one YAML document.
pub fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T, Diagnostic> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        emit_comments: false,
        budget: serde_saphyr::budget! {
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! {
            max_total_replayed_events: MAX_REPLAYED_EVENTS,
        },
    };
    serde_saphyr::from_str_with_options(&source.text, options)
        .map_err(|error| explain(source, &error))
}

/// Where `value` is written in `source`.
pub fn span_of<T>(source: &Arc<Source>, value: &Spanned<T>) -> Span {
    let span = value.referenced.span();
    let start = span.byte_offset().unwrap_or(0) as usize;
    source.span(start..start + span.byte_len().unwrap_or(0) as usize)
}

/// `text` as any YAML reader takes it for text, in brackets too.
pub fn scalar(text: &str) -> String {
    const SPECIAL: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./*-".contains(c))
        && !SPECIAL.contains(&&*text.to_lowercase());
    if is_plain {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || c.is_whitespace() && c != ' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// An error of syntax knows its place only in characters.
fn locate_fault(source: &Arc<Source>, location: Location) -> Span {
    let byte = |characters| {
        let mut starts = source.text.char_indices().map(|(at, _)| at);
        starts.nth(characters as usize).unwrap_or(source.text.len())
    };
    let span = location.span();
    source.span(byte(span.offset())..byte(span.offset() + span.len()))
}

fn explain(source: &Arc<Source>, error: &Error) -> Diagnostic {
    let diagnostic = match error {
        Error::AliasError { error, .. } => return explain(source, error),
        Error::SerdeUnknownField { field, .. } if field.ends_with(')') => {
            Diagnostic::error("unknown-key", format!("unknown key `{field}`"))
                .help("within braces, put a value that has a comma in quotes")
        }
        Error::SerdeUnknownField { field, expected, .. } => {
            Diagnostic::error("unknown-key", format!("unknown key `{field}`"))
                .suggest(field, expected.iter().copied())
        }
        Error::SerdeUnknownVariant { variant, expected, .. } => {
            Diagnostic::error("unknown-value", format!("unknown value `{variant}`"))
                .suggest(variant, expected.iter().copied())
        }
        Error::SerdeMissingField { field, .. } => {
            Diagnostic::error("missing-key", format!("the key `{field}` is missing"))
                .help(format!("add `{field}:` with its value"))
        }
        Error::Unexpected { expected: "sequence start", .. } => {
            Diagnostic::error("yaml", "a list is expected here")
                .help("write it as `[first, second]`, or as lines that start with `- `")
        }
        Error::Unexpected { expected: "mapping start", .. } => {
            Diagnostic::error("yaml", "keys with values are expected here")
                .help("write them as `{key: value}`, or as indented lines of `key: value`")
        }
        Error::Unexpected { expected: "string scalar", .. } => {
            Diagnostic::error("yaml", "a single value is expected here")
                .help("remove the brackets, or put the value in quotes if they belong to it")
        }
        Error::InvalidScalar { ty: "u32" | "u64" | "usize", .. } => {
            Diagnostic::error("yaml", "a whole number is expected here")
                .help("write its digits alone, with no quotes, sign or unit")
        }
        Error::InvalidScalar { ty: "f64", .. } => {
            Diagnostic::error("yaml", "a number is expected here")
                .help("write it like `14.4`, with no quotes or unit")
        }
        Error::NullIntoString { .. } => Diagnostic::error("yaml", "a value is missing here")
            .help("write one; `null` and `~` need quotes to be text"),
        _ if source.text.trim().is_empty() => Diagnostic::error("yaml", "the file is empty"),
        _ => Diagnostic::error("yaml", UserMessageFormatter.format_message(error)),
    };
    let span = error.location().map_or_else(|| source.span(0..0), |at| locate_fault(source, at));
    // Text that was copied from a web page has these, and they look like spaces.
    match source.text.find('\u{a0}') {
        Some(at) => (diagnostic.at(&span, ""))
            .at(&source.span(at..at + 2), "a no-break space, which YAML takes for a letter"),
        None => diagnostic.at(&span, ""),
    }
}

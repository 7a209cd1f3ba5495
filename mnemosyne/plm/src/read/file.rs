//! Opening files, and turning their words into checked values.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use olympus_ir::element::Number;
use olympus_ir::memory::Access;
use olympus_ir::yaml::{self, Spanned};
use olympus_ir::{Diagnostic, Diagnostics, Element, ElementType, Source, Span};
use olympus_netlist::names::{is_identifier, is_verilog_keyword};
use serde::de::DeserializeOwned;

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_NAME_BYTES: usize = 100;

pub const ACCESSES: [(&str, Access); 3] =
    [("w", Access::Write), ("rw", Access::ReadWrite), ("r", Access::Read)];

/// A YAML scalar, as it was written.
pub type Text = Spanned<String>;

/// A word of an input file, and where it stands.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

impl Word {
    pub fn of(source: &Arc<Source>, text: &Text) -> Self {
        Self { text: text.value.clone(), span: yaml::span_of(source, text) }
    }

    pub fn error(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(&self.span, "")
    }

    /// The word as a whole number, which is the value of `key`.
    pub fn whole(&self, key: &str, range: RangeInclusive<u64>) -> Result<u64, Diagnostic> {
        let value = match Element::new(64, ElementType::Uint).parse(&self.text) {
            Ok(Number::Integer(value)) => u64::try_from(value).ok(),
            _ => None,
        };
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            self.error("bad-number", format!("the {key} cannot be `{}`", self.text)).help(format!(
                "write a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    pub fn height(&self) -> Result<u64, Diagnostic> {
        self.whole("height", 1..=olympus_mnemosyne::MAX_HEIGHT)
    }

    /// The word as a number of bits, which is the value of `key`.
    pub fn bits(&self, key: &str) -> Result<u32, Diagnostic> {
        self.whole(key, 1..=olympus_mnemosyne::MAX_PORT_BITS).map(|bits| bits as u32)
    }

    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        meaning(&self.text, choices).ok_or_else(|| {
            let known: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            self.error("unknown-value", format!("unknown {what} `{}`", self.text))
                .help(format!("write one of `{}`", known.join("`, `")))
        })
    }

    /// Checks that the word can be part of a Verilog name.
    pub fn name(&self) -> Result<&str, Diagnostic> {
        check_name(&self.text, Some(&self.span)).map(|()| self.text.as_str())
    }
}

pub fn meaning<T: Copy>(word: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

pub fn placed(diagnostic: Diagnostic, span: Option<&Span>) -> Diagnostic {
    span.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.at(span, ""))
}

fn bad_name(name: &str, span: Option<&Span>, help: &str) -> Diagnostic {
    placed(Diagnostic::error("bad-name", format!("`{name}` cannot be a name")).help(help), span)
}

pub fn check_name(name: &str, span: Option<&Span>) -> Result<(), Diagnostic> {
    if !is_identifier(name) {
        Err(bad_name(name, span, "use only ASCII letters, digits and `_`, and start with no digit"))
    } else if name.len() > MAX_NAME_BYTES {
        Err(bad_name(name, span, &format!("shorten it to {MAX_NAME_BYTES} characters")))
    } else {
        Ok(())
    }
}

/// Checks that `name` can be the whole name of a module.
pub fn check_module_name(name: &str, span: Option<&Span>) -> Result<(), Diagnostic> {
    check_name(name, span)?;
    if is_verilog_keyword(name) {
        Err(bad_name(name, span, "choose another; this is a Verilog keyword"))
    } else if name.starts_with("olympus_") {
        Err(bad_name(name, span, "choose another; modules named `olympus_*` are Olympus's own"))
    } else {
        Ok(())
    }
}

/// Refuses every name that repeats an earlier one.
pub fn check_distinct<'a>(
    names: impl IntoIterator<Item = (&'a str, &'a Span)>,
) -> Result<(), Diagnostics> {
    let mut seen = HashMap::new();
    let repeat = |(name, span): (&'a str, &'a Span)| {
        let first = seen.insert(name, span)?;
        let error = Diagnostic::error("duplicate-name", format!("`{name}` is listed twice"));
        Some(error.at(span, "again here").at(first, "first here").help("rename or remove one"))
    };
    Diagnostics(names.into_iter().filter_map(repeat).collect()).into_result().map(drop)
}

/// All the values, or all the errors.
pub fn all<T, E: Into<Diagnostics>>(
    results: impl IntoIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, Diagnostics> {
    // Each is printed with its line, which takes a pass over the file.
    const MOST_ERRORS: usize = 20;
    let (mut values, mut errors) = (Vec::new(), Diagnostics::default());
    for result in results {
        values.extend(errors.recover(result));
        if errors.0.len() >= MOST_ERRORS {
            break;
        }
    }
    errors.into_result().map(|_| values)
}

/// Reads the file at `path`, which is `named_at` a place in another.
pub fn text_file(path: &Path, named_at: Option<&Span>) -> Result<Arc<Source>, Diagnostic> {
    if path.metadata().is_ok_and(|about| about.len() > MAX_FILE_BYTES) {
        let message =
            format!("`{}` is over the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20);
        return Err(placed(
            Diagnostic::error("file-too-large", message).help("split it"),
            named_at,
        ));
    }
    Source::read(path).map_err(|error| match named_at {
        Some(span) => error.at(span, "relative to the working directory"),
        None => error,
    })
}

pub fn yaml_file<T: DeserializeOwned>(
    path: &Path,
    named_at: Option<&Span>,
) -> Result<(Arc<Source>, T), Diagnostic> {
    let source = text_file(path, named_at)?;
    yaml::parse(&source).map(|value| (source, value))
}

/// The words of each line that has any, less comments from `#`.
pub fn lines(source: &Arc<Source>) -> impl Iterator<Item = Vec<Word>> {
    let words = |line: &str| {
        let word = |text: &str| {
            let start = text.as_ptr().addr() - source.text.as_ptr().addr();
            Word { text: text.to_owned(), span: source.span(start..start + text.len()) }
        };
        line.split('#').next().unwrap_or_default().split_whitespace().map(word).collect::<Vec<_>>()
    };
    source.text.split(['\n', '\r']).map(words).filter(|words| !words.is_empty())
}

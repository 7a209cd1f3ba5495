//! Input files, and places in them.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// The text of an input file.
pub struct Source {
    /// The path as the user would type it.
    pub name: String,
    pub text: String,
}

impl Source {
    /// Wraps `text`, less its byte-order mark.
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.trim_start_matches('\u{feff}').to_owned() })
    }

    /// The place that `bytes` covers, kept inside the text.
    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        let boundary = |offset: usize| {
            (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at))
        };
        let start = boundary(bytes.start).unwrap_or(0);
        Span { source: Arc::clone(self), bytes: start..boundary(bytes.end).unwrap_or(0).max(start) }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// A stretch of an input file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Place", into = "Place")]
pub struct Span {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl Span {
    /// The line on which the span starts, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.bytes.start].matches('\n').count() + 1
    }

    /// The file's name without its folder, which would make output differ between machines.
    pub fn file_name(&self) -> &str {
        let name = &self.source.name;
        Path::new(name).file_name().and_then(|file| file.to_str()).unwrap_or(name)
    }
}

/// What a saved plan keeps of a span: enough for a message, and nothing else of the file.
#[derive(Serialize, Deserialize)]
struct Place {
    file: String,
    line: u32,
    /// The first line of the span itself.
    text: String,
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        let text = span.source.text[span.bytes.clone()].lines().next().unwrap_or_default().into();
        Self { file: span.file_name().into(), line: span.line() as u32, text }
    }
}

impl From<Place> for Span {
    fn from(Place { file, line, text }: Place) -> Self {
        let start = line.saturating_sub(1) as usize;
        Source::new(file, &("\n".repeat(start) + &text)).span(start..start + text.len())
    }
}

//! Input files, and places in them.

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
#[derive(Clone, Debug)]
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

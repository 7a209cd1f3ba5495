//! The lines and the `|`-ruled tables of text reports.

use std::sync::Arc;

use olympus_ir::{Source, Span};

/// A figure, with the place that holds it.
#[derive(Clone, Debug)]
pub struct Entry<T> {
    pub value: T,
    pub span: Span,
}

/// The rows of one table, headings included, each cell trimmed.
pub struct Table<'a>(pub Vec<Vec<&'a str>>);

pub fn tables(text: &str) -> Vec<Table<'_>> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let is_ruled = |line: &&str| line.starts_with('|') || line.starts_with("+-");
    let blocks = lines.split(|line| !is_ruled(line));
    let rows = blocks.map(|block| block.iter().filter_map(|line| cells(line)).collect::<Vec<_>>());
    rows.filter(|rows| !rows.is_empty()).map(Table).collect()
}

fn cells(line: &str) -> Option<Vec<&str>> {
    Some(line.strip_prefix('|')?.strip_suffix('|')?.split('|').map(str::trim).collect())
}

impl<'a> Table<'a> {
    /// The place of `heading` in the row `row`. Releases differ in their columns.
    pub fn column(&self, row: usize, heading: &str) -> Option<usize> {
        self.0.get(row)?.iter().position(|cell| *cell == heading)
    }

    pub fn cell(&self, row: usize, column: usize) -> Option<&'a str> {
        self.0.get(row)?.get(column).copied()
    }

    /// The first row with this label. A star after it marks a footnote.
    pub fn row(&self, label: &str) -> Option<usize> {
        self.0.iter().position(|cells| cells[0].trim_end_matches('*') == label)
    }
}

/// What follows `label` and a colon on the first line that has them.
pub fn field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.lines().find_map(|line| {
        let rest = line.trim_start_matches([' ', '*', '|']).strip_prefix(label)?;
        Some(rest.trim_start().strip_prefix(':')?.trim())
    })
}

/// `part`, which is a slice of the source's text, with its place.
pub fn located<'a>(source: &Arc<Source>, part: &'a str) -> Entry<&'a str> {
    let start = part.as_ptr().addr() - source.text.as_ptr().addr();
    Entry { value: part, span: source.span(start..start + part.len()) }
}

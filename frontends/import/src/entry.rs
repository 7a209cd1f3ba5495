//! The lines of a commented system file.

use std::fmt::Display;

use olympus_ir::yaml::scalar;
use olympus_schema::marks::MARK;

/// Comments line up, unless that would push them far out.
const COMMENT_COLUMN: usize = 72;

/// A line, and the comment beside it.
#[derive(Default)]
pub struct Line {
    pub text: String,
    pub remarks: Vec<String>,
}

impl Line {
    pub fn new(text: impl Into<String>, remark: impl Into<String>) -> Self {
        Self { text: text.into(), remarks: vec![remark.into()] }
    }
}

/// An item of `arrays:` or `scalars:`.
pub struct Entry {
    fields: Vec<String>,
    remarks: Vec<String>,
}

impl Entry {
    pub fn new(name: &str) -> Self {
        Self { fields: vec![format!("name: {}", scalar(name))], remarks: Vec::new() }
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        self.fields.push(format!("{key}: {value}"));
    }

    /// Leaves `key` to the user, with what is known of it.
    pub fn mark(&mut self, key: &str, hint: impl Display) {
        self.set(key, MARK);
        self.remark(format!("{key}: {hint}"));
    }

    pub fn remark(&mut self, remark: impl Into<String>) {
        self.remarks.push(remark.into());
    }

    pub fn into_line(self) -> Line {
        Line { text: format!("  - {{{}}}", self.fields.join(", ")), remarks: self.remarks }
    }
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

pub fn print(indent: &str, lines: &[Line]) -> String {
    let lengths = lines.iter().map(|line| line.text.chars().count());
    let column = lengths.filter(|&length| length <= COMMENT_COLUMN).max().unwrap_or(0);
    let print = |Line { text, remarks }: &Line| {
        // A remark may quote a file, and must stay a comment.
        let comment =
            remarks.join("; ").replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        match comment.is_empty() {
            true => format!("{indent}{text}\n"),
            false => format!("{indent}{text:column$}  # {comment}\n"),
        }
    };
    lines.iter().map(print).collect()
}

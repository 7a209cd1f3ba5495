//! Where the patch's code goes in a file. Nothing is taken out: the original is the fallback.

use std::ops::Range;

use super::Block;
use super::attempt::attempt;
use crate::interface::{Inner, Interface, RESULT, Region, Search};
use crate::syntax::{SourceFile, line_start};

/// Bytes of the file, which are most often none, and what takes their place.
type Edit = (Range<usize>, String);

/// `plannings` are further calls that get a wrapper.
pub fn patched(
    file: &SourceFile,
    header: &str,
    blocks: &[&Block],
    plannings: &[&Region],
) -> Vec<u8> {
    let text = &file.source.text;
    let start = if file.bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut edits: Vec<Edit> = plannings.iter().flat_map(|region| wrapping("", region)).collect();
    for block in blocks {
        for (index, interface) in block.found.interfaces.iter().enumerate() {
            edits.extend(Site { text, start, block, interface }.edits(index == 0));
        }
    }
    let first = edits.iter().map(|edit| edit.0.start).min().unwrap_or(0);
    let at = after_first_include(&text[..first]).unwrap_or(start);
    edits.insert(0, (at..at, format!("#include \"{header}\"\n")));
    // One loop may end where the next begins.
    edits.sort_by_key(|(bytes, code)| (bytes.start, !code.starts_with('\n')));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut patched, mut copied) = (Vec::new(), 0);
    for (bytes, code) in edits {
        patched.extend(&file.bytes[copied.min(bytes.start)..bytes.start]);
        patched.extend(code.replace('\n', line_end).bytes());
        copied = copied.max(bytes.end);
    }
    patched.extend(&file.bytes[copied..]);
    patched
}

fn insertion(at: usize, code: impl Into<String>) -> Edit {
    (at..at, code.into())
}

/// `f(a, b)` becomes `wrapper(block, f, a, b)`.
fn wrapping(block: &str, region: &Region) -> Vec<Edit> {
    let Region::Wrapped { opening, wrapper } = region else { return Vec::new() };
    vec![
        insertion(opening.start, format!("{wrapper}({block}, ")),
        (opening.end - 1..opening.end, ", ".into()),
    ]
}

struct Site<'s> {
    text: &'s str,
    /// Where the text starts, after any mark.
    start: usize,
    block: &'s Block<'s>,
    interface: &'s Interface,
}

impl Site<'_> {
    fn margin(&self) -> &str {
        let before = &self.text[..self.interface.region.bytes().start];
        let line = &self.text[before.rfind('\n').map_or(self.start, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn indented(&self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().map(|line| format!("\n{}  {line}", self.margin())).collect()
    }

    /// The cases of one function share the call that the first declares.
    fn edits(&self, is_first: bool) -> Vec<Edit> {
        let (name, margin) = (&self.block.found.block, self.margin());
        let call = || std::iter::once(format!("OFFLOAD_CALL({name});"));
        let lines = || attempt(self.interface, self.block.lends_arrays());
        let around = |bytes: &Range<usize>, opening: &str| {
            let at = before_pragmas(self.text, bytes.start);
            let next = if at == bytes.start { margin } else { "" };
            let code = format!(
                "{{{}\n{margin}  {opening}{{\n{next}",
                self.indented(call().chain(lines()))
            );
            vec![insertion(at, code), insertion(bytes.end, format!("\n{margin}}}}}"))]
        };
        match &self.interface.region {
            Region::Statement(bytes) => around(bytes, "if (!ol_call.is_done) "),
            Region::Search(search) => [shortcut(search), around(&search.around, "")].concat(),
            Region::Body(bytes, leaving) => {
                let mut own: Vec<String> = lines()
                    .into_iter()
                    .chain([format!("if (ol_call.is_done) {leaving}")])
                    .collect();
                if let tests @ [_, ..] = &self.interface.conditions[..] {
                    let tests = tests.iter().map(|test| {
                        if test.contains("||") { format!("({test})") } else { test.clone() }
                    });
                    let opening = format!("if ({}) {{", tests.collect::<Vec<_>>().join(" && "));
                    own = [opening]
                        .into_iter()
                        .chain(own.iter().map(|line| format!("  {line}")))
                        .chain(["}".into()])
                        .collect();
                }
                vec![insertion(
                    bytes.start + 1,
                    self.indented(call().filter(|_| is_first).chain(own)),
                )]
            }
            Region::Call(bytes) => {
                let opening = format!(
                    "__extension__({{{}\n{margin}  ol_call.is_done ? {RESULT} : ",
                    self.indented(call().chain(lines()))
                );
                vec![insertion(bytes.start, opening), insertion(bytes.end, "; })")]
            }
            wrapped @ Region::Wrapped { .. } => wrapping(name, wrapped),
        }
    }
}

/// Makes one point's search look only at the winner.
fn shortcut(Search { inner, winner, .. }: &Search) -> Vec<Edit> {
    match inner {
        Inner::Call { bytes, .. } => {
            vec![
                insertion(bytes.start, format!("(ol_call.is_done ? (int){winner} : (int)")),
                insertion(bytes.end, ")"),
            ]
        }
        Inner::Loop { bytes, body, .. } => vec![
            insertion(
                bytes.start,
                format!("{{ long ol_wait = ol_call.is_done ? (long){winner} : 0; "),
            ),
            insertion(body.start, "{ if (!ol_call.is_done || ol_wait-- == 0) "),
            // It must come before the end of the loop around it, which may be at the same place.
            insertion(bytes.end, "\n}}"),
        ],
    }
}

/// The program's feature macros come before its first `#include`, and so must come before ours.
fn after_first_include(text: &str) -> Option<usize> {
    let (mut depth, mut in_comment, mut at) = (0, false, 0);
    for line in text.split_inclusive('\n') {
        at += line.len();
        let directive =
            line.trim_start().strip_prefix('#').filter(|_| !in_comment).unwrap_or("").trim_start();
        depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
        in_comment = line
            .rfind("/*")
            .max(line.rfind("*/"))
            .map_or(in_comment, |last| line[last..].starts_with("/*"));
        if depth == 0 && !in_comment && directive.starts_with("include") {
            return Some(at);
        }
    }
    None
}

/// A pragma must stay next to its loop, with any `#if` that holds nothing else.
fn before_pragmas(text: &str, mut at: usize) -> usize {
    let (mut depth, mut outside) = (0, at);
    loop {
        let before = text[..at].trim_end();
        let line = line_start(before, before.len());
        let directive = before[line..].trim_start().strip_prefix('#').unwrap_or("").trim_start();
        if directive.starts_with("endif") {
            depth += 1;
        } else if directive.starts_with("if") && depth > 0 {
            depth -= 1;
        } else if !directive.starts_with("pragma") {
            return outside;
        }
        at = line;
        if depth == 0 {
            outside = at;
        }
    }
}

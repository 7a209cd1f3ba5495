//! The files that the paths and patterns of a system file name.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use olympus_ir::Diagnostic;

use crate::context::{Context, all};
use crate::input::InputFile;
use crate::written::Text;

impl InputFile {
    /// Reads the file that the system file names by `path`.
    pub fn named(cx: &Context, path: &Text) -> Option<Self> {
        cx.recover(Self::read(&cx.folder.join(&path.value), &cx.span(path)))
    }
}

/// The files that `pattern` names.
pub fn matching(cx: &Context, pattern: &Text) -> Option<Vec<InputFile>> {
    let paths = expand(cx, pattern)?;
    all(paths.iter().map(|path| cx.recover(InputFile::read(path, &cx.span(pattern)))))
}

/// The paths that `pattern` matches, sorted; at least one.
pub fn expand(cx: &Context, pattern: &Text) -> Option<Vec<PathBuf>> {
    let (span, pattern) = (cx.span(pattern), pattern.value.as_str());
    let literal = cx.folder.join(pattern);
    if literal.is_file() || crate::tree::is_file(&literal) {
        return Some(vec![literal]);
    }
    let full = Path::new(&Pattern::escape(&cx.folder.to_string_lossy())).join(pattern);
    let visible = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let help = match glob::glob_with(&full.to_string_lossy(), visible) {
        Err(error) => format!("correct the pattern: {}", error.msg),
        Ok(matches) => {
            let paths: Vec<_> = matches.flatten().filter(|path| path.is_file()).collect();
            if !paths.is_empty() {
                return Some(paths);
            } else if literal.is_dir() {
                format!("that is a folder; try `{}/*`", pattern.trim_end_matches('/'))
            } else if pattern.contains('\\') {
                "write paths with `/`".to_owned()
            } else {
                "check the path; it is relative to the system file".to_owned()
            }
        }
    };
    let error = Diagnostic::error("missing-file", format!("no file matches `{pattern}`"));
    cx.fail(error.at(&span, "").help(help))
}

//! Finding a board: one of the embedded files by its name, or the user's own by its path.

mod check;
mod format;
mod shell_limits;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use olympus_ir::board::Board;
use olympus_ir::{Diagnostic, Diagnostics, Source};

pub use self::shell_limits::{Limits, Shells};

static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/boards");

/// A checked board, with what its file says about the figures.
#[derive(Clone, Debug)]
pub struct BoardFile {
    pub board: Board,
    /// The figures that no source confirms, such as `HBM.total_gb_per_s`.
    pub unverified: Vec<String>,
    pub source: Arc<Source>,
}

/// The names of the embedded boards, in order.
pub fn board_names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        EMBEDDED.files().filter_map(|file| file.path().file_stem()?.to_str()).collect();
    names.sort_unstable();
    names
}

/// The name of the board that `name` stands for, which is mostly itself.
pub fn canonical_name(name: &str) -> &str {
    if name == "oc-accel" { "ad9v3" } else { name }
}

/// The board that `--board` means.
pub fn board_file(name_or_path: &str, shells: &dyn Shells) -> Result<BoardFile, Diagnostics> {
    check::read(&find(name_or_path)?, shells)
}

fn find(name_or_path: &str) -> Result<Arc<Source>, Diagnostic> {
    let name = name_or_path.to_lowercase();
    let file_name = format!("{}.yaml", canonical_name(&name));
    if let Some(text) = EMBEDDED.get_file(&file_name).and_then(|file| file.contents_utf8()) {
        return Ok(Source::new(file_name, text));
    }
    let path = Path::new(name_or_path);
    if path.is_file() || name_or_path.contains(['/', '\\', '.']) {
        return Source::read(path);
    }
    let message = format!("there is no board called `{name_or_path}`");
    let refusal = Diagnostic::error("unknown-board", message).suggest(&name, board_names());
    Err(refusal.help("`--board` also takes the path of a board file of your own"))
}

//! The first step: from a system file to a checked system.

use std::path::Path;

use olympus_ir::Diagnostics;
use olympus_ir::board::Board;

/// A checked system file with its cores, as one board sees it.
#[derive(Clone, Debug)]
pub struct System {
    pub(crate) inner: olympus_ir::system::System,
    pub(crate) board: Board,
    pub(crate) warnings: Diagnostics,
}

/// Reads the system file at `path`, and the cores and reports that it names.
///
/// `board` is a name from `olympus boards`, or the path of a board file.
///
/// ```
/// let system = olympus::read("../examples/scale/system.yaml", "u50")?;
/// assert_eq!(system.name(), "scale");
///
/// let refusal = olympus::read("../examples/scale/system.yaml", "u5o").unwrap_err();
/// assert!(refusal.to_string().contains("did you mean `u50`?"));
/// # Ok::<(), olympus::Diagnostics>(())
/// ```
pub fn read(path: impl AsRef<Path>, board: &str) -> Result<System, Diagnostics> {
    let board = olympus_platforms::board(board)?;
    let (inner, warnings) = olympus_read::system(path.as_ref(), &board.name)?;
    Ok(System { inner, board, warnings })
}

impl System {
    /// The file's `name`.
    pub fn name(&self) -> &str {
        &self.inner.name
    }

    /// What reading found doubtful, but not wrong.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }
}

//! The first step: from a system file to a checked system.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use olympus_ir::Diagnostics;
use olympus_ir::board::Board;
use olympus_read::{Draft, Site};
use olympus_schema::marks::Gaps;

/// A checked system file with its cores, as one board sees it.
#[derive(Clone, Debug)]
pub struct System {
    pub(crate) inner: olympus_ir::system::System,
    pub(crate) board: Board,
    pub(crate) warnings: Diagnostics,
    pub(crate) path: PathBuf,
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
    let path = path.as_ref().to_owned();
    let Draft { system, messages, .. } = draft(&path, &board, None, Gaps::None)?;
    Ok(System { inner: system, board, warnings: messages, path })
}

pub(crate) fn draft(
    path: &Path,
    board: &Board,
    clock_mhz: Option<f64>,
    gaps: Gaps,
) -> Result<Draft, Diagnostics> {
    let board = olympus_platforms::of(board).charged(board.clone());
    olympus_read::draft_at(path, Site { board: &board, clock_mhz }, gaps)
}

impl System {
    /// The system with its generated kernels made for the clock that it is planned for.
    pub(crate) fn at_clock(
        &self,
        given: Option<f64>,
    ) -> Result<Cow<'_, olympus_ir::system::System>, Diagnostics> {
        let assumed = self.inner.clock_mhz.unwrap_or(self.board.clock_mhz);
        let platform = olympus_platforms::of(&self.board);
        let clock_mhz = platform.clock_mhz(given.unwrap_or(assumed), given.is_some())?;
        let mut system = Cow::Borrowed(&self.inner);
        if clock_mhz != assumed && system.kernels.iter().any(|kernel| kernel.model.is_some()) {
            let again = draft(&self.path, &self.board, Some(clock_mhz), Gaps::Latency)?.system;
            let kernels = system.to_mut().kernels.iter_mut().zip(again.kernels);
            kernels.filter(|(old, _)| old.model.is_some()).for_each(|(old, new)| *old = new);
        }
        Ok(system)
    }

    /// The file's `name`.
    pub fn name(&self) -> &str {
        &self.inner.name
    }

    /// What reading found doubtful, but not wrong.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }
}

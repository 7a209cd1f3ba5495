//! The subcommands beside `build` and `sim`.
//!
//! Each takes the options that the manual gives for it, in the words of the command line.
//!
//! ```
//! use olympus::tools::{IpArgs, Tool};
//!
//! let report = IpArgs::from_words(["fir", "--set", "taps=32"])?.run(&())?;
//! assert_eq!(report.json["kernels"][0]["name"], "fir");
//! # Ok::<(), olympus::Diagnostics>(())
//! ```

mod boards;
mod diff;
mod explore;
mod hq;
mod import;
mod ip;
mod mem;
mod profile;
mod scan;
mod skeleton;
mod vivado;
mod weights;

use std::ffi::OsString;

use clap::{Args, Command};
use olympus_ir::{Diagnostic, Diagnostics};

pub use self::boards::BoardsArgs;
pub use self::diff::DiffArgs;
pub use self::explore::ExploreArgs;
pub use self::hq::HqArgs;
pub use self::import::ImportArgs;
pub use self::ip::IpArgs;
pub use self::mem::MemArgs;
pub use self::profile::ProfileArgs;
pub use self::scan::ScanArgs;
pub use self::skeleton::SkeletonArgs;
pub use self::vivado::VivadoArgs;
pub use self::weights::WeightsArgs;
use crate::report::{Listener, Report};

/// A subcommand with its options.
pub trait Tool: Args {
    /// Reads the words that would follow the subcommand's name, without `--json`.
    fn from_words(
        words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    ) -> Result<Self, Diagnostics> {
        let matches = Self::augment_args(Command::new("olympus").no_binary_name(true))
            .try_get_matches_from(words);
        let options = matches.and_then(|matches| Self::from_arg_matches(&matches));
        Ok(options.map_err(|usage| {
            Diagnostic::error("usage", usage.to_string().trim_start_matches("error: ").trim())
        })?)
    }

    /// Does the work.
    fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics>;
}

/// What `--board` can name, beside a file.
pub fn board_names() -> Vec<&'static str> {
    olympus_boards::board_names()
}

/// What `mem --tech` can name.
pub fn technology_names() -> Vec<&'static str> {
    olympus_boards::technology_names()
}

//! The Vivado scripts that all shells share, and quoting for TCL and make.
//!
//! A template prints identifiers as they are, and all other text through a filter of [`quote`].

pub mod float_ip;

pub mod package;
pub mod quote;

/// Where the copies of the user's constraints lie.
pub const CONSTRAINTS_FOLDER: &str = "constraints";

/// The make functions by which a step depends on the contents of its inputs.
pub const CHECKSUMS: &str = include_str!("../templates/checksums.mk");

/// A template, filled in.
pub trait Script: askama::Template {
    /// The text of its file.
    fn text(&self) -> String {
        format!("{}\n", self.to_string().trim_end())
    }
}

impl<T: askama::Template> Script for T {}

//! The readers of interfaces and of reports.

mod interfaces;
mod reports;

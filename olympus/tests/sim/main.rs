//! The bare core, its checkers, and `olympus sim`.

mod bare;
mod command;
mod data;
mod monitors;
mod profile;
mod progress;
mod review;
mod scripted;
mod sharing;

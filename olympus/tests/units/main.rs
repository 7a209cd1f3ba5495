//! Whole units of many shapes, through `olympus sim` and the linters.

mod lint;
mod prediction;
mod proofs;
mod shapes;
mod sweep;

//! `tensor:` kernels.

mod random;

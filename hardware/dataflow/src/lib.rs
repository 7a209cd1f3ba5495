//! What is done with each item of a stream, as a graph of operations on bits, and its hardware.
//!
//! A front end fills a [`Stage`]. [`optimise`] narrows it, [`cut`] divides it where it calls other
//! kernels, and [`operator`] schedules each part into a pipelined core. [`Stage::run`] executes the
//! same graph one item after another, which is what `sim` holds that core against.
//!
//! The passes recurse along the graph, so a long chain of operations needs a large stack.

mod arithmetic;
mod conditions;
mod copy;
mod cost;
mod cut;
mod flow;
mod netlist;
mod node;
mod optimise;
mod recurrence;
mod run;
mod schedule;
mod spec;
mod stage;

pub use self::cut::{BYPASS, BYPASS_NAMES, Feedback, cut};
pub use self::flow::Flow;
pub use self::node::{Net, Op, bits_of, mask};
pub use self::optimise::optimise;
pub use self::run::{Batches, Panicked};
pub use self::schedule::Dependence;
pub use self::spec::{Operator, operator};
pub use self::stage::{Input, Memory, Output, Panic, Phase, Setting, Slot, Stage, State, When};

//! One operator's graph, with its ports and its state.
//!
//! An operator works on *items*. Each element of the stream is one, and so is each turn of a phase
//! that runs before the first element or after the last. Every item passes through the whole graph,
//! and [`Op::Active`] says which of its effects happen.
//!
//! The maps' keys are the numbers that operations have. They stay the same through every pass.

use std::collections::BTreeMap;

use olympus_ir::system::CoreSpec;
use olympus_ir::{Diagnostic, Element, Span};
use serde::{Deserialize, Serialize};

use crate::flow::Flow;
use crate::node::{Net, Op};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stage {
    pub flow: Flow,
    /// Within each `When`, in the order in which they run.
    pub phases: BTreeMap<usize, Phase>,
    /// An item takes from all of them. The first says where batches end.
    pub inputs: BTreeMap<usize, Input>,
    pub outputs: BTreeMap<usize, Output>,
    pub settings: BTreeMap<usize, Setting>,
    pub roms: BTreeMap<usize, Vec<u128>>,
    pub states: BTreeMap<usize, State>,
    /// Where an item has several, the first counts.
    pub panics: Vec<Panic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum When {
    Before,
    Stream,
    After,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Phase {
    pub when: When,
    /// Its items, unless it is the stream's.
    pub count: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub span: Span,
    pub element: Element,
    /// The elements that an item takes. They lie side by side, the first in the lowest bits.
    pub count: u32,
    /// The call whose results it brings.
    pub call: Option<usize>,
    /// A bit of the first input, without which an item takes nothing from this one.
    pub taken_if: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub span: Span,
    pub element: Element,
    /// An item gives these in their order.
    pub slots: Vec<Slot>,
    /// The call whose arguments it takes.
    pub call: Option<usize>,
    /// The most elements for each of the stream's.
    pub height: u64,
    /// The most that all other phases give.
    pub extra: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    pub when: Net,
    /// Each with its lowest bit, in that order. The bits between them are zero.
    pub fields: Vec<(u32, Net)>,
}

/// A scalar of the run, or a table from the host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub span: Span,
    pub element: Element,
    /// Of a table.
    pub height: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub name: String,
    /// Where it changes.
    pub span: Span,
    /// `Write`s or `Store`s, in their order. A register has one.
    pub writes: Vec<Net>,
    pub memory: Option<Memory>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub depth: u64,
    /// Of every word, when a stream begins.
    pub initial: u128,
    /// The address of all that an element of the stream reads and writes, if that is one.
    pub key: Option<Net>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panic {
    pub when: Net,
    pub span: Span,
    /// As in "divided by zero".
    pub deed: String,
}

impl Stage {
    /// The one that `kernel` was scheduled from.
    pub fn of(kernel: &CoreSpec) -> Result<Self, Diagnostic> {
        serde_json::from_str(kernel.sequential.as_ref().map_or("", |own| &own.stage)).map_err(
            |error| {
                Diagnostic::error(
                    "bad-plan",
                    format!("the plan's copy of `{}` is damaged: {error}", kernel.name),
                )
            },
        )
    }

    /// The items of a stream that are no elements, and the words that are wiped after it.
    pub fn extra_cycles(&self) -> u64 {
        self.extra_items()
            + self.states.values().filter_map(|own| Some(own.memory?.depth)).max().unwrap_or(0)
    }

    /// Whether anything reads the results of `call`.
    pub fn needs(&self, call: usize) -> bool {
        self.flow.nets().any(|net| self.flow.op(net) == Op::Call(call))
    }

    /// The phases of one kind, with their numbers.
    pub(crate) fn phases_of(&self, when: When) -> impl Iterator<Item = (usize, u64)> {
        let own = self.phases.iter().filter(move |(_, phase)| phase.when == when);
        own.map(|(&number, phase)| (number, phase.count))
    }

    /// The items of a stream that are no elements.
    pub(crate) fn extra_items(&self) -> u64 {
        let others = self.phases.values().filter(|phase| phase.when != When::Stream);
        others.map(|phase| phase.count).sum()
    }

    /// The nets that leave the graph.
    pub(crate) fn results(&self) -> impl Iterator<Item = Net> {
        let slots = self.outputs.values().flat_map(|output| &output.slots);
        slots.flat_map(Slot::nets).chain(self.panics.iter().map(|panic| panic.when))
    }
}

impl Slot {
    pub fn nets(&self) -> impl Iterator<Item = Net> {
        [self.when].into_iter().chain(self.fields.iter().map(|&(_, net)| net))
    }
}

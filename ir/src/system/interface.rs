//! A kernel as the host sees it: buffers and run scalars, whatever ports are behind them.

use crate::Cycles;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Array, Model, PlannerPins, Protection, Role, Scalar, ScalarScope, Shapes, Stream};
use crate::element::Number;
use crate::{Element, Span};

/// How often a buffer's elements appear in host memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    Once,
    EachJob,
}

/// A plain C array in host memory, with jobs back to back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HostBuffer {
    pub name: String,
    /// Never `Temp`.
    pub role: Role,
    #[serde(flatten)]
    pub element: Element,
    /// In one job, or in all for a constant.
    pub elements: u64,
}

impl HostBuffer {
    pub fn repeat(&self) -> Repeat {
        if self.role == Role::Const { Repeat::Once } else { Repeat::EachJob }
    }

    /// Whether `axes` are those of its numbers, of which each element holds several.
    pub fn counts_lanes(&self, axes: &[u64]) -> bool {
        let lanes = self.element.coding.map_or(1, |coding| u64::from(coding.lanes));
        lanes > 1 && axes.iter().product::<u64>() == self.elements * lanes
    }

    /// The size of one job, or of all of a constant.
    pub fn job_bytes(&self) -> u64 {
        self.elements * u64::from(self.element.bytes())
    }

    pub fn run_bytes(&self, jobs: u64) -> u64 {
        match self.repeat() {
            Repeat::Once => self.job_bytes(),
            Repeat::EachJob => self.job_bytes() * jobs,
        }
    }
}

/// What all kernels have, be they cores or graphs. Each kind dereferences to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interface {
    pub name: String,
    pub span: Span,
    pub arrays: Vec<Array>,
    pub streams: Vec<Stream>,
    pub scalars: Vec<Scalar>,
    pub shapes: Shapes,
    /// It keeps state between jobs, so there is exactly one of it.
    pub stateful: bool,
    /// If its calls overlap, the cycles from one to the next on the same core.
    pub overlap: Option<Cycles>,
    /// If a job is a batch whose length is in `BATCH_HEADER`, the most that this may be.
    pub batch_steps: Option<u64>,
    /// What is asked for its host buffers, by name; see [`Self::protection`].
    pub protected: BTreeMap<String, Protection>,
    pub pins: PlannerPins,
    /// The values that the estimates assume for the scalars that lengths depend on.
    #[serde(default)]
    pub assumed: BTreeMap<String, i64>,
    /// Each element of its outputs depends on the same place of its inputs alone, so a call may be
    /// cut wherever its one such scalar is a multiple of `GRAIN`.
    #[serde(default)]
    pub is_elementwise: bool,
    /// If a job is a batch, the elements of each input and output that move at once, if several do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lanes: Option<u32>,
    /// It was written as a function of whole streams, so a file holds all of one and no batches.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_program: bool,
    /// How often each direct array of a generated core crosses the bus in a job.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub known_trips: BTreeMap<String, u64>,
    /// What it was generated from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Arc<Model>>,
    /// How Python calls it, if it is from a library.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calls: Option<Arc<super::Calls>>,
}

impl Interface {
    /// One with no arguments yet.
    pub fn new(name: String, span: Span) -> Self {
        Self {
            name,
            span,
            arrays: Vec::new(),
            streams: Vec::new(),
            scalars: Vec::new(),
            shapes: Shapes::default(),
            stateful: false,
            overlap: None,
            batch_steps: None,
            known_trips: BTreeMap::new(),
            protected: BTreeMap::new(),
            pins: PlannerPins::default(),
            assumed: BTreeMap::new(),
            is_elementwise: false,
            lanes: None,
            is_program: false,
            model: None,
            calls: None,
        }
    }

    /// The arrays that leave the chip, in the file's order, the streams, and the scalars of each job.
    pub fn host_buffers(&self) -> Vec<HostBuffer> {
        let arrays = self.arrays.iter().filter(|array| array.role != Role::Temp).map(|array| {
            let name = array.name.clone();
            HostBuffer { name, role: array.role, element: array.element, elements: array.height }
        });
        let scalars = self.scalars_per(ScalarScope::Job).map(|scalar| {
            let name = scalar.name.clone();
            HostBuffer { name, role: Role::In, element: scalar.element, elements: 1 }
        });
        arrays.chain(self.streams.iter().flat_map(Stream::host_buffers)).chain(scalars).collect()
    }

    /// How often `buffer` crosses the bus for each job. A direct table is taken to be read once.
    pub fn trips(&self, buffer: &HostBuffer) -> u64 {
        let is_each_job = buffer.repeat() == Repeat::EachJob || self.is_direct(&buffer.name);
        let usual =
            u64::from(is_each_job && buffer.role.is_loaded()) + u64::from(buffer.role.is_stored());
        self.known_trips.get(&buffer.name).map_or(usual, |&known| known.max(usual))
    }

    /// The range of test data for the array or stream `name`.
    pub fn range_of(&self, name: &str) -> Option<&(Number, Number)> {
        let arrays = self.arrays.iter().map(|array| (&array.name, &array.range));
        let streams = self.streams.iter().map(|stream| (&stream.name, &stream.range));
        arrays.chain(streams).find(|(own, _)| *own == name)?.1.as_ref()
    }

    pub fn scalars_per(&self, scope: ScalarScope) -> impl Iterator<Item = &Scalar> {
        self.scalars.iter().filter(move |scalar| scalar.per == scope)
    }
}

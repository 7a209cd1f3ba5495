//! The shapes in which a caller may give a kernel its data.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shapes {
    /// The sizes of one job of each declared array and stream, the outermost first. They count
    /// elements, or else the numbers in the lanes of those.
    pub axes: BTreeMap<String, Vec<u64>>,
    /// Data may not divide a job into other axes than these.
    pub are_exact: bool,
    /// The inputs whose first axis is one signal, which is spoilt if it is cut into jobs.
    pub series: Vec<String>,
    pub chain: Option<Chain>,
}

/// Series that go on from one job to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chain {
    /// The scalar that holds their whole length.
    pub scalar: String,
    /// Its default is for one job, and so is multiplied by the jobs of a batch.
    pub default_is_per_job: bool,
}

impl Shapes {
    pub fn is_series(&self, name: &str) -> bool {
        self.series.iter().any(|series| series == name)
    }

    /// The chain whose length the scalar `name` holds.
    pub fn chained_by(&self, name: &str) -> Option<&Chain> {
        self.chain.as_ref().filter(|chain| chain.scalar == name)
    }
}

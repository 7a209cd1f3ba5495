//! The Python functions through which a library kernel is called as its reference is.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// All that the driver's package needs, so that a saved plan does without the library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calls {
    /// The kernel's name in its library.
    pub ip: String,
    /// The text of its `calls.py`.
    pub module: String,
    /// What the package offers of that module.
    pub names: Vec<String>,
    /// Those of the descriptor that are numbers.
    pub numbers: BTreeMap<String, i64>,
    /// Those that are a choice.
    pub words: BTreeMap<String, String>,
    /// The numbers behind each choice that is a table.
    pub tables: BTreeMap<String, Vec<f64>>,
}

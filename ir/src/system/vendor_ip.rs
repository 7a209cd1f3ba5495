//! IP that a core instantiates, and that only the vendor's tools can make.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One configuration of Vivado's Floating-Point Operator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FloatIp {
    /// It passes `names::is_identifier`.
    pub module: String,
    /// Its `CONFIG` properties but for its name, by their keys in lower case.
    pub settings: BTreeMap<String, String>,
}

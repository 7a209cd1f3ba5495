//! The state of operators in external memory.
//!
//! It lies behind the status record, in the same allocation, so a unit needs no further pointer. Each
//! replica has its own copy of each array.

use super::SLOT_ALIGNMENT;
use super::{Array, CoreSpec, Graph, Role};
use crate::Bytes;

/// A copy starts on a multiple of this, as every bus word does.
const COPY_ALIGNMENT: u64 = SLOT_ALIGNMENT as u64;
/// All state together is a multiple of this.
pub const STATE_PAGE_BYTES: u64 = 4096;

impl Array {
    /// What one replica's copy takes in external memory.
    pub fn copy_bytes(&self) -> u64 {
        (self.height * u64::from(self.element.bytes())).next_multiple_of(COPY_ALIGNMENT)
    }
}

impl CoreSpec {
    /// Whether `array` is an operator's temporary behind a pointer.
    pub fn is_external(&self, array: &Array) -> bool {
        self.core.runs_freely() && array.role == Role::Temp && array.mapping.is_some()
    }

    pub fn external_arrays(&self) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(|array| self.is_external(array))
    }
}

impl Graph {
    /// What a unit keeps behind its status record.
    pub fn state_bytes(&self) -> Bytes {
        let each = self.nodes.iter().flat_map(|node| {
            node.kernel.external_arrays().map(|array| array.copy_bytes() * u64::from(node.replicas))
        });
        Bytes(each.sum::<u64>().next_multiple_of(STATE_PAGE_BYTES))
    }
}

//! Protected host buffers.
//!
//! What a run moves of one is cut into records, each followed by its AES-GCM tag. Every run has a new
//! key for each buffer and direction, and a record's nonce is its number.

use super::{Interface, Protection};

/// The text of every record but the last of a run.
pub const RECORD_BYTES: u64 = 4096;
/// A block of the cipher, and a tag.
pub const BLOCK_BYTES: u64 = 16;
pub const KEY_BYTES: u32 = 32;

/// What this much text takes in external memory.
pub fn sealed_bytes(text_bytes: u64) -> u64 {
    text_bytes.next_multiple_of(BLOCK_BYTES) + BLOCK_BYTES * text_bytes.div_ceil(RECORD_BYTES)
}

/// One direction of a protected buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferKey {
    /// Its place in `Interface::host_buffers`.
    pub buffer: usize,
    pub is_for_loading: bool,
}

impl Interface {
    /// Of the host buffer `name`. The lengths of a stream have that of its elements.
    pub fn protection(&self, name: &str) -> Protection {
        let name = self.stream_of(name).map_or(name, |stream| &stream.name);
        self.protected.get(name).copied().unwrap_or_default()
    }

    /// In the order of their registers.
    pub fn keys(&self) -> Vec<BufferKey> {
        let mut keys = Vec::new();
        for (buffer, own) in self.host_buffers().iter().enumerate() {
            let is_protected = self.protection(&own.name) != Protection::None;
            let ways = [(true, own.role.is_loaded()), (false, own.role.is_stored())];
            let ways = ways.into_iter().filter(|&(_, moves)| moves && is_protected);
            keys.extend(ways.map(|(is_for_loading, _)| BufferKey { buffer, is_for_loading }));
        }
        keys
    }

    pub fn has_keys(&self) -> bool {
        !self.protected.is_empty() && !self.keys().is_empty()
    }
}

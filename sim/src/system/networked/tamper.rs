//! Faults that no checksum catches, done to the frames of protected links.

use std::collections::BTreeMap;

use super::network::{Address, Datagram};
use crate::system::noise::Noise;

/// What was done to the frames for one receiver.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Had a bit flipped, or were cut short.
    pub altered: u64,
    pub replayed: u64,
    /// An earlier frame that was left alone, for the next replay.
    kept: Option<Datagram>,
}

#[derive(Debug)]
pub struct Tamperer {
    /// Each of its pauses is a fault.
    faults: Noise,
    pub records: BTreeMap<Address, Record>,
}

impl Tamperer {
    pub fn new(seed: u64, probability: f64, receivers: impl Iterator<Item = Address>) -> Self {
        let records = receivers.map(|address| (address, Record::default())).collect();
        Self { faults: Noise::new(seed, probability), records }
    }

    /// May alter `datagram`, or give an earlier one to send after it.
    pub fn meddle(&mut self, datagram: &mut Datagram) -> Option<Datagram> {
        let record = self.records.get_mut(&datagram.to)?;
        if !self.faults.pauses() {
            record.kept.get_or_insert_with(|| datagram.clone());
            return None;
        }
        let (earlier, length) = (record.kept.take(), datagram.bytes.len());
        let place = self.faults.word() as usize;
        match (self.faults.word() % 5, earlier) {
            (0, Some(earlier)) => {
                record.replayed += 1;
                return Some(earlier);
            }
            (1, _) => datagram.bytes.truncate(1 + place % (length - 1)),
            // Whole beats, which only the tag or the header can show to be missing.
            (2, _) => datagram.bytes.truncate((place % length / 16 * 16).max(8)),
            (3, _) => datagram.bytes[place / 8 % 16] ^= 1 << (place % 8),
            _ => datagram.bytes[place / 8 % length] ^= 1 << (place % 8),
        }
        record.altered += 1;
        None
    }
}

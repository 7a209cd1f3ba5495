//! Notices reads of a word in the cycle in which it is written, where nobody has said what those give.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, ReadDuringWrite};

use super::{Access, AccessKind, Moment, Observer};

#[derive(Debug)]
pub struct Collisions<'a> {
    kernel: &'a CoreSpec,
    /// The arrays in which such reads are poisoned.
    poisoned: &'a [usize],
    /// The first collision in each array, with its word.
    pub first: BTreeMap<usize, (Moment, u64)>,
}

impl<'a> Collisions<'a> {
    pub fn new(kernel: &'a CoreSpec, poisoned: &'a [usize]) -> Self {
        Self { kernel, poisoned, first: BTreeMap::new() }
    }

    fn is_open(&self, read: &Access, write: &Access) -> bool {
        let rule =
            || Some(self.kernel.arrays[read.array].ports.get(read.port?)?.reads.during_write);
        (read.kind, write.kind) == (AccessKind::Read, AccessKind::Write)
            && (read.array, read.address) == (write.array, write.address)
            && match rule() {
                Some(ReadDuringWrite::Unused) => true,
                Some(ReadDuringWrite::Unstated) => read.port != write.port,
                _ => false,
            }
    }

    /// What to say if the poison in `array` changed an output.
    pub fn error(&self, array: usize) -> Option<Diagnostic> {
        let ((at, word), array) = (self.first.get(&array)?, &self.kernel.arrays[array]);
        let message = format!(
            "the outputs depend on a collision: `{}` is read while it is written, first word {word} {at}",
            array.name
        );
        let label = match array.ports[0].reads.during_write {
            ReadDuringWrite::Unused => "declared `read_during_write: unused`",
            _ => "the HLS tool's RAMs give the other port old data, and its co-simulation new data",
        };
        let help =
            "write `read_during_write: old` or `read_during_write: new`, as the core expects";
        Some(Diagnostic::error("port-collision", message).at(&array.span, label).help(help))
    }
}

impl Observer for Collisions<'_> {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        for place in 0..accesses.len() {
            let read = accesses[place];
            if accesses.iter().any(|write| self.is_open(&read, write)) {
                self.first.entry(read.array).or_insert((at, read.address));
                accesses[place].poisoned |= self.poisoned.contains(&read.array);
            }
        }
    }
}

//! The memory that a unit may touch during a run: the buffers that its arguments point to.

use std::ops::Range;

use olympus_ir::plan::Channel;

use super::{Link, Violation};
use crate::system::memory::{Banks, PAGE_BYTES};

#[derive(Clone, Debug)]
pub struct Grant {
    /// Such as "`u`" or "the status record".
    pub name: String,
    pub bytes: Range<u64>,
    pub readable: bool,
    pub writable: bool,
    /// Reads may run on to a multiple of this, if that is more than a bus word.
    pub line_bytes: u64,
}

/// Empty between runs.
#[derive(Debug, Default)]
pub struct Grants(pub Vec<Grant>);

/// Why an access is refused: the first address at fault, and where that is.
type Refusal = (u64, String);

impl Grant {
    /// The bytes of the bus words that hold it.
    fn words(&self, word_bytes: u64) -> Range<u64> {
        let mask = word_bytes - 1;
        let end = self
            .bytes
            .start
            .saturating_add((self.bytes.end - self.bytes.start).next_multiple_of(self.line_bytes));
        self.bytes.start & !mask..end.saturating_add(mask) & !mask
    }

    fn distance_to(&self, address: u64) -> u64 {
        self.bytes.start.saturating_sub(address).max(address.saturating_sub(self.bytes.end - 1))
    }

    fn locate(&self, address: u64) -> String {
        let (name, Range { start, end }) = (&self.name, &self.bytes);
        let side = if address < *start { "before" } else { "beyond" };
        match self.distance_to(address) {
            0 if self.writable => format!("which is in {name}, an output"),
            0 => format!("which is in {name}, an input"),
            _ => format!("which is {side} {name} ({} bytes at {start:#x})", end - start),
        }
    }

    fn check_bank(&self, channel: Channel, banks: &Banks) -> Result<(), String> {
        let (name, Range { start, end }) = (&self.name, &self.bytes);
        match banks.channel_of(*start, end - start) {
            Some(found) if found == channel => Ok(()),
            Some(found) => Err(format!(
                "which is in {name} on {}, but it reaches only {}",
                banks.name(found),
                banks.name(channel)
            )),
            None => Err(format!("but no allocation holds the {} bytes of {name}", end - start)),
        }
    }
}

impl Grants {
    /// A bound on the bytes that a run moves: every buffer read and written, in whole pages.
    pub fn most_traffic(&self) -> u64 {
        let sizes = self.0.iter().map(|grant| grant.words(PAGE_BYTES)).map(|at| at.end - at.start);
        sizes.fold(0, u64::saturating_add).saturating_mul(2)
    }

    /// Reads cover whole bus words, so they may run to the end of a buffer's last one.
    pub fn check_read(
        &self,
        link: &Link,
        words: Range<u64>,
        banks: &Banks,
    ) -> Result<(), Violation> {
        let refuse = |refusal| stray(link, "reads", refusal);
        let grant = self.find(link, words.start, banks, |grant| grant.readable).map_err(refuse)?;
        let end = grant.words(link.word_bytes).end;
        if words.end > end { Err(refuse((end, grant.locate(end)))) } else { Ok(()) }
    }

    /// The bytes that a write burst from `address` may set its strobes for.
    pub fn writable(
        &self,
        link: &Link,
        address: u64,
        banks: &Banks,
    ) -> Result<Range<u64>, Violation> {
        let grant = self.find(link, address, banks, |grant| grant.writable);
        grant.map(|grant| grant.bytes.clone()).map_err(|refusal| stray(link, "writes", refusal))
    }

    pub fn stray_write(&self, link: &Link, address: u64) -> Violation {
        stray(link, "writes", (address, self.locate(address)))
    }

    fn find(
        &self,
        link: &Link,
        address: u64,
        banks: &Banks,
        allows: impl Fn(&Grant) -> bool,
    ) -> Result<&Grant, Refusal> {
        let holds =
            |grant: &&Grant| allows(grant) && grant.words(link.word_bytes).contains(&address);
        let grant = self.0.iter().find(holds).ok_or_else(|| (address, self.locate(address)))?;
        grant.check_bank(link.channel, banks).map_err(|place| (address, place))?;
        Ok(grant)
    }

    fn locate(&self, address: u64) -> String {
        let nearest = self.0.iter().min_by_key(|grant| grant.distance_to(address));
        nearest.map_or_else(|| "though no run is going on".into(), |grant| grant.locate(address))
    }
}

fn stray(link: &Link, verb: &'static str, (address, place): Refusal) -> Violation {
    Violation::StrayAccess { master: link.name.clone(), verb, address, place }
}

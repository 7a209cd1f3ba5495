//! The allocator: one bank for each memory channel.
//!
//! A bank's capacity is counted in whole pages, as on the card, but its addresses are spread out.
//! Each buffer starts a seeded distance below a multiple of 4 GiB of its own, so it straddles
//! 4 KiB, needs the carry between the halves of an address, and has no neighbours. Where
//! addresses are narrower, buffers lie a few pages apart, and a gap is used again once it is free.

use std::collections::BTreeMap;
use std::ops::Range;

use olympus_ir::Bits;
use olympus_ir::board::ExternalMemory;
use olympus_ir::plan::Channel;

use super::PAGE_BYTES;
use crate::system::noise::Noise;

const SPACING: u64 = 1 << 32;

#[derive(Debug)]
pub struct Banks {
    kinds: Vec<ExternalMemory>,
    used_bytes: BTreeMap<Channel, u64>,
    /// By start address.
    buffers: BTreeMap<u64, Buffer>,
    /// No buffer has ever reached this address.
    frontier: u64,
    /// The end of the address space, if it is too small to spread buffers out.
    end: Option<u64>,
    noise: Noise,
}

#[derive(Clone, Copy, Debug)]
struct Buffer {
    channel: Channel,
    bytes: u64,
}

impl Buffer {
    fn footprint(self) -> u64 {
        self.bytes.max(1).div_ceil(PAGE_BYTES).saturating_mul(PAGE_BYTES)
    }
}

impl Banks {
    pub fn new(kinds: &[ExternalMemory], noise: Noise) -> Self {
        let (used_bytes, buffers) = Default::default();
        Self { kinds: kinds.to_vec(), used_bytes, buffers, frontier: 0, end: None, noise }
    }

    /// Makes channel 0 stand for one memory behind all ports, with addresses of this many bits.
    pub fn share(&mut self, Bits(address_bits): Bits) {
        self.kinds[0].bytes_per_channel =
            self.kinds[0].bytes_per_channel * self.kinds[0].channels.into();
        self.end = 1u64.checked_shl(address_bits);
    }

    /// The linker's name for `channel`, such as `HBM[3]`.
    pub fn name(&self, channel: Channel) -> String {
        format!("{}[{}]", self.kinds[channel.memory].name, channel.index)
    }

    /// The address of a new buffer; a multiple of `alignment`, which divides a page.
    pub fn allocate(
        &mut self,
        channel: Channel,
        bytes: u64,
        alignment: u64,
    ) -> Result<u64, String> {
        let buffer = Buffer { channel, bytes };
        let capacity = self.kinds[channel.memory].bytes_per_channel.get();
        let free = capacity - self.used_bytes.get(&channel).unwrap_or(&0);
        if buffer.footprint() > free {
            let bank = self.name(channel);
            return Err(format!("{bytes} bytes do not fit {bank}: {free} of {capacity} are free"));
        }
        let places = (bytes.min(PAGE_BYTES).saturating_sub(1) / alignment).max(1);
        let below = (1 + self.noise.word() % places) * alignment;
        let address = self.boundary_for(buffer.footprint())? - below;
        *self.used_bytes.entry(channel).or_default() += buffer.footprint();
        self.frontier = address + buffer.footprint();
        self.buffers.insert(address, buffer);
        Ok(address)
    }

    /// Makes all of a bank one buffer, from address 0.
    pub fn allocate_whole(&mut self, channel: Channel) -> Range<u64> {
        let bytes = self.kinds[channel.memory].bytes_per_channel.get();
        self.used_bytes.insert(channel, bytes);
        self.buffers.insert(0, Buffer { channel, bytes });
        0..bytes
    }

    /// A page boundary with a free page before it and `bytes` free after it.
    fn boundary_for(&self, bytes: u64) -> Result<u64, String> {
        let Some(end) = self.end else {
            return Ok(self.frontier.next_multiple_of(SPACING) + SPACING);
        };
        let after = |address: u64| address.next_multiple_of(PAGE_BYTES) + 2 * PAGE_BYTES;
        let mut boundary = after(0);
        for (&start, buffer) in &self.buffers {
            if after(boundary + bytes) <= start {
                break;
            }
            boundary = after(start + buffer.bytes);
        }
        let full = || format!("{bytes} bytes do not fit the addresses below {end:#x}");
        (boundary + bytes <= end).then_some(boundary).ok_or_else(full)
    }

    /// Gives back the buffer that starts at `address`, and says where it lay.
    pub fn free(&mut self, address: u64) -> Option<Range<u64>> {
        let buffer = self.buffers.remove(&address)?;
        *self.used_bytes.get_mut(&buffer.channel)? -= buffer.footprint();
        Some(address..address + buffer.bytes)
    }

    /// The channel of the one buffer that holds all `bytes` bytes at `address`.
    pub fn channel_of(&self, address: u64, bytes: u64) -> Option<Channel> {
        let (start, buffer) = self.buffers.range(..=address).next_back()?;
        ((address - start).checked_add(bytes)? <= buffer.bytes).then_some(buffer.channel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::testing::{channel, hbm};

    #[test]
    fn buffers_are_aligned_and_straddle_a_page() {
        let mut banks = Banks::new(&[hbm()], Noise::new(1, 0.0));
        for bytes in [65, 99, 128, 4096, 8192] {
            let address = banks.allocate(channel(0), bytes, 64).unwrap();
            assert_eq!(address % 64, 0);
            assert_ne!(address / PAGE_BYTES, (address + bytes - 1) / PAGE_BYTES);
            assert_eq!(banks.channel_of(address + 1, bytes - 1), Some(channel(0)));
            assert_eq!(banks.channel_of(address + 1, bytes), None);
        }
    }

    #[test]
    fn a_bank_holds_its_size_and_not_a_byte_more() {
        let mut banks = Banks::new(&[hbm()], Noise::new(1, 0.0));
        let size = hbm().bytes_per_channel.get();
        for too_many in [size + 1, 4 << 30, u64::MAX] {
            assert!(banks.allocate(channel(1), too_many, 64).unwrap_err().contains("HBM[1]"));
        }
        let all = banks.allocate(channel(1), size, 64).unwrap();
        assert!(banks.allocate(channel(1), 1, 64).is_err());
        assert!(banks.allocate(channel(2), 1, 64).is_ok());
        assert_eq!(banks.free(all), Some(all..all + size));
        assert!(banks.allocate(channel(1), size, 64).is_ok());
    }
}

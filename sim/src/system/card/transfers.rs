//! The host's access to the card's memory, which takes no simulated time.

use olympus_host::protocol::Port;
use olympus_ir::registers::STATUS_BYTES;
use olympus_ir::system::STATE_PAGE_BYTES;

use super::Card;
use crate::system::axi::MemoryPort;
use crate::system::shell::Stop;

impl Card {
    pub(super) fn port(&mut self, port: Port) -> Result<&mut MemoryPort, Stop> {
        let at = self.find(port.unit)?;
        let unit = &self.units[at];
        let missing =
            || Stop::Refused(format!("`{}` has no master {}", unit.spec.name, port.master));
        let place = unit.place.ports.get(port.master).ok_or_else(missing)?;
        Ok(&mut self.tops[unit.place.top].ports[*place])
    }

    /// Buffers get no more alignment than the unit may count on.
    pub(super) fn allocate(&mut self, port: Port, bytes: u64) -> Result<u64, Stop> {
        let link = self.port(port)?.link.clone();
        let record = u64::from(STATUS_BYTES);
        let alignment = if bytes % STATE_PAGE_BYTES == record { record } else { link.word_bytes };
        self.memory.banks.allocate(link.channel, bytes, alignment).map_err(Stop::Refused)
    }

    pub(super) fn free(&mut self, address: u64) -> Result<(), Stop> {
        let unknown = || Stop::Refused(format!("no allocation starts at {address:#x}"));
        self.memory.pages.release(self.memory.banks.free(address).ok_or_else(unknown)?);
        Ok(())
    }

    pub(super) fn copy_in(&mut self, port: Port, address: u64, data: &[u8]) -> Result<(), Stop> {
        self.check_allocated(port, address, data.len() as u64)?;
        self.memory.pages.write(address, data);
        Ok(())
    }

    pub(super) fn copy_out(
        &mut self,
        port: Port,
        address: u64,
        bytes: u64,
    ) -> Result<Vec<u8>, Stop> {
        self.check_allocated(port, address, bytes)?;
        Ok(self.memory.pages.read(address, bytes as usize))
    }

    pub(super) fn copy(&mut self, port: Port, to: u64, from: u64, bytes: u64) -> Result<(), Stop> {
        let unknown = || Stop::Refused(format!("no allocation holds {bytes} bytes at {from:#x}"));
        self.memory.banks.channel_of(from, bytes).ok_or_else(unknown)?;
        let data = self.memory.pages.read(from, bytes as usize);
        self.copy_in(port, to, &data)
    }

    fn check_allocated(&mut self, port: Port, address: u64, bytes: u64) -> Result<(), Stop> {
        let channel = self.port(port)?.link.channel;
        if self.memory.banks.channel_of(address, bytes) == Some(channel) {
            return Ok(());
        }
        let bank = self.memory.banks.name(channel);
        Err(Stop::Refused(format!("no allocation on {bank} holds {bytes} bytes at {address:#x}")))
    }
}

//! What stands behind one master of the core: a model of its protocol, and the arrays that it reaches.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Bus, BusProtocol, CoreSpec};
use verilator_sys::{Error, Instance, Model};

use super::address_space::{AddressSpace, Transfer};
use super::axi::{AxiSlave, BusPins};
use super::bambu::BambuMemory;
use super::{Memory, Poison};
use crate::bare::{Access, Moment, fault};

#[derive(Clone, Debug)]
enum Protocol {
    Axi(AxiSlave),
    Bambu(BambuMemory),
}

#[derive(Clone, Debug)]
pub struct Master<'a> {
    kernel: &'a CoreSpec,
    bus: &'a Bus,
    space: AddressSpace,
    protocol: Protocol,
    /// Those of the present cycle.
    transfers: Vec<Transfer>,
}

impl<'a> Master<'a> {
    pub fn connect_all(kernel: &'a CoreSpec, model: &Model) -> Result<Vec<Self>, Error> {
        let connect = |(number, bus): (usize, &'a Bus)| {
            let pins = BusPins::connect(&bus.signals, model)?;
            let protocol = match bus.protocol {
                BusProtocol::Bambu { channels } => {
                    Protocol::Bambu(BambuMemory::new(bus, channels, pins))
                }
                _ => Protocol::Axi(AxiSlave::new(bus, pins)),
            };
            let space = AddressSpace::new(kernel, number);
            Ok(Self { kernel, bus, space, protocol, transfers: Vec::new() })
        };
        kernel.core.buses.iter().enumerate().map(connect).collect()
    }

    /// Gives the answers that come within the cycle.
    pub fn settle(&self, core: &mut Instance) -> Result<(), Error> {
        match &self.protocol {
            Protocol::Bambu(memory) if memory.answer_writes(core, &self.space) => core.eval(),
            _ => Ok(()),
        }
    }

    pub fn sample(
        &mut self,
        core: &Instance,
        at: Moment,
        memories: &[Memory],
        accesses: &mut Vec<Access>,
    ) -> Result<(), Diagnostic> {
        let transfers = match &mut self.protocol {
            Protocol::Axi(slave) => slave.sample(core),
            Protocol::Bambu(memory) => memory.sample(core, &self.space),
        };
        self.transfers =
            transfers.map_err(|what| fault::bad_request(self.kernel, self.bus, &what, at))?;
        for transfer in &self.transfers {
            self.space.check(self.kernel, transfer, at)?;
            self.space.announce(transfer, at, memories, accesses)?;
        }
        Ok(())
    }

    /// Carries out its own `accesses`, after the clock's edge.
    pub fn serve(
        &mut self,
        core: &mut Instance,
        accesses: &[Access],
        memories: &mut [Memory],
        poison: &mut Poison,
    ) {
        let mut announced = accesses.iter();
        for transfer in &mut self.transfers {
            self.space.carry_out(transfer, &mut announced, memories, poison);
        }
        match &self.protocol {
            Protocol::Axi(slave) => slave.drive(core, &self.transfers),
            Protocol::Bambu(memory) => memory.drive(core, &self.transfers),
        }
    }
}

//! Paged arrays: direct arrays that the core reads through memory ports. `ap_ce` makes it wait.

use super::{
    Array, Bus, BusProtocol, Control, CoreSpec, DIRECT_LENGTH_BITS, Length, Mapping, ReadStages,
    Role, Signals, Space,
};

/// Each port keeps the last this many bits that were fetched for it.
const LINE_BITS: u32 = 512;

impl Array {
    pub fn is_paged(&self) -> bool {
        self.is_direct() && !self.ports.is_empty()
    }
}

impl CoreSpec {
    /// Why an array with memory ports cannot be paged, and what to do about that.
    pub fn objection_to_paging(&self, array: &Array) -> Option<(&'static str, &'static str)> {
        const USE_POINTER: &str = "make it an `m_axi` pointer";
        let is_on_a_pager = |bus: &Bus| bus.protocol == BusProtocol::Pager;
        let can_freeze = self.core.buses.iter().all(is_on_a_pager)
            && self.core.slaves.is_empty()
            && self.streams.is_empty()
            && matches!(self.core.control, Control::Handshake | Control::Chain);
        let mut ports = self.arrays.iter().flat_map(|own| &own.ports);
        let bytes = array.element.bytes();
        if self.core.clock_enable.is_none() {
            Some((
                "the core has no `ap_ce`, so it cannot wait",
                "make the core with `config_interface -clock_enable`, or make this an `m_axi` pointer",
            ))
        } else if !matches!(array.role, Role::Const | Role::In)
            || array.ports.iter().any(|port| port.write.is_some())
        {
            Some(("only memory ports that never write can be led there", USE_POINTER))
        } else if array.ports.is_empty() || array.layout.is_partitioned() {
            Some(("it is not one memory", "remove its partition"))
        } else if !bytes.is_power_of_two() || 8 * bytes > LINE_BITS {
            Some(("its elements do not fill a line of 512 bits evenly", USE_POINTER))
        } else if !can_freeze {
            Some(("`ap_ce` need not stop a core's buses and streams", USE_POINTER))
        } else if array.ports.iter().any(|port| port.reads.latency > 1)
            || ports.any(|port| port.reads.latency > 1 && port.reads.stages != ReadStages::Enabled)
        {
            Some((
                "a read that takes more than a cycle would go on while the core waits",
                "give the ports a latency of one",
            ))
        } else {
            None
        }
    }

    /// Makes the array at `place`, to which there is no objection, direct.
    pub fn page(&mut self, place: usize, mut length: Length) {
        let (array, bus) = (&mut self.interface.arrays[place], self.core.buses.len());
        let space =
            Space::Pointer { buses: vec![bus], port: None, window_bits: DIRECT_LENGTH_BITS };
        array.mapping = Some(Mapping { base: 0, word_bits: LINE_BITS, space });
        let reaches = array
            .ports
            .iter()
            .map(|port| 1 << (port.address.width - port.address_shift).min(DIRECT_LENGTH_BITS));
        length.most = reaches.fold(length.most.min(array.reach()), u64::min);
        array.length = Some(length);
        let name = format!("{}_pager", array.name);
        self.core.buses.push(Bus {
            name,
            protocol: BusProtocol::Pager,
            address_bits: 64,
            data_bits: LINE_BITS,
            signals: Signals::new(),
        });
    }
}

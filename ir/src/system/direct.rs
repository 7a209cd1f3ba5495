//! Direct arrays: those that stay in the card's memory, where the core's own masters reach them.

use super::{
    Array, Bus, BusProtocol, CoreSpec, DECODED_BITS, Interface, Length, Mapping, Role,
    SLOT_ALIGNMENT, Space,
};
use crate::{Bytes, Cycles};

/// The hardware counts the bytes of a job in this many bits.
pub const DIRECT_LENGTH_BITS: u32 = 40;
/// Above these bits, an address of 64 says which array it means.
const WIDE_WINDOW_BITS: u32 = 48;
/// An element-wise call is cut where its scalar is a multiple of this.
pub const GRAIN: i64 = 4096;

/// From the start of one job on the card to the start of the next.
pub fn direct_stride(Bytes(job): Bytes) -> Bytes {
    Bytes(job.max(1).next_multiple_of(SLOT_ALIGNMENT.into()))
}

impl Array {
    pub fn is_direct(&self) -> bool {
        self.length.is_some()
    }

    /// How many low bits of an address lie within the window of a direct array.
    pub fn direct_window_bits(&self) -> u32 {
        match self.mapping {
            Some(Mapping { base, .. }) if base >> DECODED_BITS != 0 => WIDE_WINDOW_BITS,
            Some(Mapping { space: Space::Pointer { window_bits, .. }, .. }) => window_bits,
            _ => 0,
        }
    }

    /// The most elements that the core has addresses for.
    pub fn reach(&self) -> u64 {
        let (base, window) =
            (self.mapping.as_ref().map_or(0, |own| own.base), 1 << self.direct_window_bits());
        (window - base % window).min((1 << DIRECT_LENGTH_BITS) - 1)
            / u64::from(self.element.bytes())
    }
}

impl Interface {
    pub fn direct_arrays(&self) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(|array| array.is_direct())
    }

    pub fn is_direct(&self, buffer: &str) -> bool {
        self.direct_arrays().any(|array| array.name == buffer)
    }

    /// Whether the master at this place in `Core::buses` leads to the card's memory.
    pub fn is_direct_bus(&self, bus: usize) -> bool {
        self.direct_arrays().any(|array| array.buses().contains(&bus))
    }
}

impl CoreSpec {
    /// Each with its place in `Core::buses`.
    pub fn direct_buses(&self) -> impl Iterator<Item = (usize, &Bus)> {
        self.core.buses.iter().enumerate().filter(|&(place, _)| self.is_direct_bus(place))
    }

    /// Why an array cannot be direct, and what to do about that.
    pub fn objection_to_direct(&self, array: &Array) -> Option<(&'static str, &'static str)> {
        let cannot_wait =
            |&bus: &usize| matches!(self.core.buses[bus].protocol, BusProtocol::Bambu { .. });
        if array.buses().iter().any(cannot_wait) {
            Some((
                "Bambu's memory bus cannot wait for the card's memory",
                "make the core with an `m_axi` interface",
            ))
        } else if array.role == Role::Temp {
            Some((
                "the host has no buffer for a `temp` array",
                "make it `out`, or give it a master of its own",
            ))
        } else if self.protected.contains_key(&array.name) {
            Some((
                "the cipher takes a buffer in order, and the core may not",
                "remove `protect`, or give the array a `height` alone",
            ))
        } else if array.mapping.is_none() {
            self.objection_to_paging(array)
        } else {
            None
        }
    }

    /// The kernel with more of its arrays direct: all those of its pointers, or else the largest that can be paged.
    pub fn with_more_direct(&self) -> Option<Self> {
        /// A smaller one is not what keeps a design off a chip.
        const LEAST_PAGED_BYTES: u64 = 64 << 10;
        self.pins.cores.as_ref().is_none_or(|pin| pin.value == 1).then_some(())?;
        let on_chip = || self.arrays.iter().enumerate().filter(|(_, array)| !array.is_direct());
        let can_leave = |(_, array): &(usize, &Array)| self.objection_to_direct(array).is_none();
        let pointers: Vec<_> = on_chip().filter(|(_, array)| !array.buses().is_empty()).collect();
        let mut direct = self.clone();
        if pointers.is_empty() {
            let large = on_chip()
                .filter(|(_, array)| array.mapping.is_none() && array.bytes() >= LEAST_PAGED_BYTES);
            let (place, array) = large.filter(can_leave).max_by_key(|(_, array)| array.bytes())?;
            direct.page(place, Length::fixed(array.height));
        }
        for pointer @ (place, array) in pointers {
            can_leave(&pointer).then_some(())?;
            direct.interface.arrays[place].length = Some(Length::fixed(array.height));
        }
        direct.drop_edges_of_direct_arrays();
        direct.interface.overlap = None;
        Some(direct)
    }

    pub fn drop_edges_of_direct_arrays(&mut self) {
        let is_on_chip = |place: usize| !self.arrays[place].is_direct();
        self.compatibility = self
            .compatibility
            .edges()
            .filter(|&(a, b, _)| is_on_chip(a) && is_on_chip(b))
            .collect();
    }

    /// The cycles in which the core's own ports can move each array and stream with a length once.
    pub fn moving_cycles(&self) -> Cycles {
        let half = |(place, bus): (usize, &Bus), moves: fn(Role) -> bool| {
            let arrays = self.arrays_on(place).filter(|array| moves(array.role));
            let beats = |array: &Array| {
                array.bytes().div_ceil(u64::from(bus.data_bits / 8) * array.buses().len() as u64)
            };
            arrays.map(beats).sum()
        };
        let own = self.direct_buses().filter(|(_, bus)| bus.protocol != BusProtocol::Pager);
        let buses = own.flat_map(|bus| [half(bus, Role::is_loaded), half(bus, Role::is_stored)]);
        let streams = self.streams.iter().filter(|stream| stream.length.is_some());
        Cycles(buses.chain(streams.map(|stream| stream.height)).max().unwrap_or(0))
    }

    /// See [`Interface::sized_for`].
    pub fn sized_for(&self, scalars: &[Vec<u8>]) -> Result<Self, crate::Diagnostic> {
        Ok(Self { interface: self.interface.sized_for(scalars)?, ..self.clone() })
    }
}

//! The way between the bus and the rows of an array.

use olympus_ir::{Bits, Bytes, Cycles, Resources, Words};

use super::stream::{fifo, select};

/// The sizes that shape a slicer or a splicer.
#[derive(Clone, Copy, Debug)]
pub struct Shifter {
    bus_bits: u64,
    row_bits: u64,
    grain_bits: u64,
}

impl Shifter {
    /// Between words of `bus` and a `job` that is cut into pieces of `row`.
    pub fn new(Bytes(bus): Bytes, Bytes(row): Bytes, Bytes(job): Bytes) -> Self {
        let grain = 1 << (bus | row | job).trailing_zeros();
        Self { bus_bits: 8 * bus, row_bits: 8 * row, grain_bits: 8 * grain }
    }

    fn grains(&self) -> u64 {
        self.bus_bits / self.grain_bits
    }

    fn slicer(&self) -> Resources {
        let mut luts = 0;
        // A LUT makes two halvings of the shift, the coarsest first.
        let mut places = self.grains();
        while places > 1 {
            places = (places / 4).max(1);
            luts += self.row_bits + (places - 1) * self.grain_bits;
        }
        let ffs = self.bus_bits - self.grain_bits + self.row_bits;
        if self.grains() > 1 { Resources::logic(luts + 10, ffs) } else { Resources::default() }
    }

    fn splicer(&self) -> Resources {
        let ring_bits = self.row_bits.next_power_of_two();
        let rotation = ring_bits * u64::from((ring_bits / self.grain_bits).ilog2().div_ceil(2));
        let wrapped = self.row_bits - self.grain_bits;
        let own =
            Resources::logic(rotation + wrapped + 2 * self.grains() + 10, self.bus_bits + wrapped);
        if self.grains() > 1 { own } else { Resources::default() }
    }
}

pub mod unpack {
    use super::*;

    /// A row of several `pieces` is gathered from that many words.
    pub fn cost(shifter: Shifter, pieces: u32) -> Resources {
        shifter.slicer() + Resources::logic(0, u64::from(pieces - 1) * shifter.bus_bits)
    }
}

pub mod pack {
    use super::*;

    /// From a row's handshake to its first piece at the splicer.
    pub const TO_SPLICER: Cycles = Cycles(2);
    /// From the end of a run to the word that is still partly filled.
    pub const FLUSH: Cycles = Cycles(2);

    /// The words that it may still send after it was asked to stop, when a row has that many `pieces`
    /// and comes `late`.
    pub fn slack(pieces: u32, late: Cycles) -> Words {
        Words(5 + pieces + late.get() as u32)
    }

    pub fn cost(shifter: Shifter, row: Bits, pieces: u32) -> Resources {
        shifter.splicer() + Resources::logic(if pieces > 1 { row.into() } else { 0 }, row.into())
    }
}

pub mod row_select {
    use super::*;

    /// What it adds to the RAM's latency.
    pub fn latency(groups: u32) -> Cycles {
        Cycles(u64::from(groups > 1))
    }

    pub fn cost(sets: u32, groups: u32, row: Bits) -> Resources {
        let (row, each) = (u64::from(row), select::luts(sets.div_ceil(groups)));
        let stage = Resources::logic(row * select::luts(groups), (row + 1) * u64::from(groups));
        Resources::logic(row * each * u64::from(groups), sets.into())
            + stage * u64::from(groups > 1)
    }
}

pub mod bursts {
    use super::*;

    /// From a burst that is taken to the offer of the next.
    pub const INTERVAL: Cycles = Cycles(2);
}

pub mod address_port {
    use super::*;

    /// From the offer of a burst to its grant, and from that to the bus.
    pub const STAGE: Cycles = Cycles(1);

    pub fn cost(channels: u32, outstanding: u32) -> Resources {
        let order = fifo::cost(Bits(channels + 8), Words(outstanding), false);
        Resources::logic(64 * select::luts(channels) + 6 * u64::from(channels) + 15, 80) + order
    }
}

pub mod run_length {
    use super::*;

    /// From the start of a run until its length is multiplied out, one bit at a time.
    pub fn latency(job: Bytes) -> Cycles {
        Cycles(u64::from(job.get().ilog2()) + 4)
    }
}

pub mod read_channel {
    use super::*;

    /// What it adds to the memory's latency, from room in its FIFO to data at its output.
    pub const TURNAROUND: Cycles =
        Cycles(bursts::INTERVAL.0 + 2 * address_port::STAGE.0 + fifo::LATENCY.0);

    /// Without its FIFO. `count` is the width of a run's length in bytes.
    pub fn cost(count: Bits) -> Resources {
        let count = u64::from(count);
        Resources::logic(90 + 2 * count, 75 + 3 * count)
    }
}

pub mod write_channel {
    use super::*;

    /// Without its FIFO.
    pub const COST: Resources = Resources::logic(100, 75);
}

pub mod read_port {
    use super::*;

    /// What `PIPELINED` adds to the way of a word.
    pub const SLICE: Cycles = Cycles(1);

    pub fn cost(bus: Bits, channels: u32, outstanding: u32, is_pipelined: bool) -> Resources {
        address_port::cost(channels, outstanding)
            + Resources::logic(0, u64::from(bus) + 3) * is_pipelined.into()
    }
}

pub mod write_port {
    use super::*;

    /// From a burst's address to its first word.
    pub const TO_DATA: Cycles = Cycles(1);
    /// What `PIPELINED` adds to the way of a word.
    pub const SLICE: Cycles = Cycles(1);

    pub fn cost(bus: Bits, channels: u32, outstanding: u32, is_pipelined: bool) -> Resources {
        let bits = u64::from(bus);
        let choice = Resources::logic((bits + bits / 8) * select::luts(channels) + 10, 8);
        // A choice between two channels leaves room in its LUT for the slice's own multiplexer.
        let slice = Resources::logic(if channels == 2 { 0 } else { bits + 8 }, 2 * bits + 16);
        address_port::cost(channels, outstanding) + choice + slice * is_pipelined.into()
    }
}

//! The way from a core's own masters to the card's memory.

use olympus_ir::{Bits, Cycles, Resources, Words};

use super::stream::{fifo, select};

/// The widths of one half of a master, and its FIFO of bus words.
#[derive(Clone, Copy, Debug)]
pub struct Bridge {
    pub core: Bits,
    pub bus: Bits,
    pub fifo: Words,
    pub arrays: u32,
}

impl Bridge {
    fn request_and_bursts(self) -> Resources {
        let choices = Resources::logic(104 * select::luts(self.arrays), 0);
        Resources::logic(520, 760) + choices
    }

    fn queue(self, width: Bits) -> Resources {
        fifo::usual_cost(width, self.fifo.into())
    }
}

pub mod job_pointer {
    use super::*;

    pub const COST: Resources = Resources::logic(100, 98);
}

pub mod line_cache {
    use super::*;

    /// The least width of a line.
    pub const LINE: Bits = Bits(512);
    /// A block RAM is no cheaper for holding fewer.
    pub const FEWEST_LINES: u32 = 512;
    /// More would take too long to forget before each run.
    pub const MOST_LINES: u32 = 8192;

    pub fn cost(line: Bits, lines: u32) -> Resources {
        let tag = Bits(65 - line.bytes().get().ilog2() - lines.ilog2());
        let blocks = |width| fifo::cost(width, Words(lines), true).bram18;
        Resources {
            bram18: blocks(line) + blocks(tag),
            ..Resources::logic(u64::from(line) + 300, u64::from(line) + 150)
        }
    }

    /// From the end of reset to the first request.
    pub fn sweep(lines: u32) -> Cycles {
        Cycles(lines.into())
    }
}

pub mod direct_reader {
    use super::*;

    /// What it and the read port add to the memory's latency.
    pub const LATENCY: Cycles = Cycles(11);

    pub fn cost(bridge: Bridge, cache_lines: u32) -> Resources {
        let Bridge { core, bus, .. } = bridge;
        let line = core.max(bus).max(if cache_lines > 0 { line_cache::LINE } else { core });
        let gathered = Resources::logic(0, line.into()) * u64::from(line > bus);
        let choice = Resources::logic(u64::from(core) * select::luts(line.count_of(core)), 0);
        let cache = (cache_lines > 0).then(|| line_cache::cost(line, cache_lines));
        bridge.request_and_bursts()
            + bridge.queue(bus)
            + gathered
            + choice
            + cache.unwrap_or_default()
    }
}

pub mod direct_writer {
    use super::*;

    /// What it and the write port add to the memory's latency, beyond holding a burst.
    pub const LATENCY: Cycles = Cycles(8);

    pub fn cost(bridge: Bridge) -> Resources {
        let (line, word) = (bridge.core.max(bridge.bus), bridge.bus + bridge.bus / 8);
        let filling = Resources::logic(u64::from(line / 4) + 80, u64::from(line + line / 8) + 40);
        let choice = Resources::logic(u64::from(word) * select::luts(line.count_of(bridge.bus)), 0);
        bridge.request_and_bursts() + bridge.queue(word) + filling + choice
    }
}

pub mod pager {
    use super::*;

    pub fn cost(ports: u32, word: Bits, line: Bits) -> Resources {
        let choice = u64::from(word) * select::luts(line.count_of(word));
        Resources::logic(70 + choice, 43 + u64::from(line)) * ports.into()
    }
}

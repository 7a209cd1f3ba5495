//! What direct arrays ask of a unit: which share a master, and what their bridges and caches take.

use olympus_ip_library::figures::direct::{
    Bridge, direct_reader, direct_writer, job_pointer, line_cache, pager,
};
use olympus_ir::board::Board;
use olympus_ir::plan::{Master, Transfer};
use olympus_ir::system::{Array, Bus, CoreSpec, Interface, Role};
use olympus_ir::{Bits, Resources, Words};

/// For each host buffer, the first that it must share a master with, which may be itself.
pub fn leaders(kernel: &Interface) -> Vec<usize> {
    let buffers = kernel.host_buffers();
    let buses = |at: usize| {
        kernel
            .direct_arrays()
            .find(|own| own.name == buffers[at].name)
            .map_or(&[][..], Array::buses)
    };
    let mut groups = petgraph::unionfind::UnionFind::new(buffers.len());
    let direct: Vec<usize> = (0..buffers.len()).filter(|&at| !buses(at).is_empty()).collect();
    for (&a, &b) in direct.iter().flat_map(|a| direct.iter().map(move |b| (a, b))) {
        if buses(a).iter().any(|bus| buses(b).contains(bus)) {
            groups.union(a, b);
        }
    }
    (0..buffers.len())
        .map(|at| direct.iter().copied().find(|&first| groups.equiv(first, at)).unwrap_or(at))
        .collect()
}

/// One of the core's masters on its way to one of the unit's.
#[derive(Clone, Debug)]
pub struct Route<'a> {
    pub bus: &'a Bus,
    pub arrays: Vec<&'a Array>,
    /// Its place in `UnitDesign::masters`.
    pub master: usize,
    /// The depth of its FIFO for reading.
    pub read_fifo: Words,
    pub cache_lines: u32,
}

pub fn routes<'a>(
    kernel: &'a CoreSpec,
    transfers: &[Transfer],
    cache_lines: u32,
) -> Vec<Route<'a>> {
    let route = |(place, bus)| {
        let (arrays, buffers): (Vec<&Array>, _) =
            (kernel.arrays_on(place).collect(), kernel.host_buffers());
        let is_own = |name: &str| arrays.iter().any(|array| array.name == name);
        let own: Vec<&Transfer> = buffers
            .iter()
            .zip(transfers)
            .filter(|(buffer, _)| is_own(&buffer.name))
            .map(|(_, own)| own)
            .collect();
        let has_table = arrays.iter().any(|array| array.role == Role::Const);
        Route {
            bus,
            master: own[0].master,
            read_fifo: own.iter().map(|transfer| transfer.fifo_beats).fold(Words(0), Words::max),
            cache_lines: if has_table { cache_lines } else { 0 },
            arrays,
        }
    };
    kernel.direct_buses().map(route).collect()
}

impl Route<'_> {
    /// A master that has nothing to write is only watched.
    pub fn writes(&self) -> bool {
        self.bus.writes() && self.arrays.iter().any(|array| array.role.is_stored())
    }

    /// One burst leaves while the next is gathered.
    pub fn write_fifo(&self, master: &Master) -> Words {
        Words(olympus_ip_library::figures::stream::fifo::holding((master.burst_beats * 2).into())
            as u32)
    }

    pub fn cost(&self, masters: &[Master]) -> Resources {
        let (master, arrays) = (&masters[self.master], self.arrays.len() as u32);
        let bridge =
            |fifo| Bridge { core: Bits(self.bus.data_bits), bus: master.data_bits, fifo, arrays };
        let pointers = self.arrays.iter().filter(|array| array.role != Role::Const).count() as u64;
        direct_reader::cost(bridge(self.read_fifo), self.cache_lines) * self.bus.reads().into()
            + direct_writer::cost(bridge(self.write_fifo(master))) * self.writes().into()
            + job_pointer::COST * pointers
            + self
                .arrays
                .iter()
                .map(|own| {
                    pager::cost(
                        own.ports.len() as u32,
                        Bits(8 * own.element.bytes()),
                        Bits(self.bus.data_bits),
                    )
                })
                .sum()
    }
}

/// The lines of each cache: enough for the kernel's tables, as far as half of the board's block RAM
/// goes among as many units as there can be.
pub fn cache_lines(kernel: &CoreSpec, board: &Board) -> u32 {
    let tables = |bus: usize| {
        kernel
            .arrays_on(bus)
            .filter(|array| array.role == Role::Const)
            .map(Array::bytes)
            .sum::<u64>()
    };
    let sizes: Vec<u64> =
        kernel.direct_buses().map(|(bus, _)| tables(bus)).filter(|&bytes| bytes > 0).collect();
    let Some(largest) = sizes.iter().max() else { return 0 };
    let units = if kernel.stateful {
        1
    } else {
        kernel.pins.units.as_ref().map_or(board.max_masters, |pin| pin.value)
    };
    let blocks = board.slrs.iter().map(|slr| slr.bram18).sum::<u64>()
        / 2
        / u64::from(units)
        / sizes.len() as u64;
    let mut lines = line_cache::FEWEST_LINES;
    while lines < line_cache::MOST_LINES
        && line_cache::LINE.bytes().get() * u64::from(lines) < *largest
        && line_cache::cost(line_cache::LINE, 2 * lines).bram18
            <= blocks.min(board.slrs[0].bram18 / 4)
    {
        lines *= 2;
    }
    lines
}

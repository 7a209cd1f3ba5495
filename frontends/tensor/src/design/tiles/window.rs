//! The part of an array in the card's memory that one tile of a step reads or writes.

use olympus_ip_library::figures::tile::tile_axis;

use crate::program::{Access, Axis, Boundary, Program, Step, product};

/// About the cycles that a mover and the unit's bridge add to a round trip.
const OWN_TRIP: f64 = 30.0;

/// One channel of the card's memory.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// The elements in a word of its port.
    pub most_lanes: u64,
    pub elements_per_cycle: f64,
    /// Fewer elements than this take as long.
    pub shortest_run: f64,
    /// In cycles.
    pub round_trip: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub array: usize,
    /// For each of its axes.
    pub reaches: Vec<Reach>,
}

/// `extent` positions along an axis of `size`. They begin at `start`, whose index counts as the
/// first of its values in the tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    pub start: Axis,
    pub extent: u64,
    pub size: u64,
    /// The buffer on the chip has no such axis.
    pub is_fixed: bool,
}

/// How the values of an index are cut into `count` tiles. The first `step` is the shortest, so the
/// first two tiles may overlap, and none leaves the array.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub extent: u64,
    pub count: u64,
    pub first_step: u64,
}

impl Cut {
    pub fn new(values: u64, extent: u64) -> Self {
        let count = values.div_ceil(extent);
        Self { extent, count, first_step: values - extent * (count - 1) }
    }

    /// One for each index of `step`, for tiles of these `extents`.
    pub fn all(step: &Step, extents: &[u64]) -> Vec<Self> {
        step.extents.iter().zip(extents).map(|(&values, &own)| Self::new(values, own)).collect()
    }
}

impl Reach {
    pub fn is_whole(&self) -> bool {
        self.extent == self.size && self.start == Axis::fixed(0)
    }
}

impl Window {
    /// That of `access`, and the axes by which a tile finds the same element in its buffer.
    pub fn of(program: &Program, access: &Access, cuts: &[Cut]) -> (Self, Vec<Axis>) {
        let (mut reaches, mut within) = (Vec::new(), Vec::new());
        for (&axis, &size) in access.axes.iter().zip(&program.arrays[access.array].shape) {
            let mut start = axis;
            if axis.boundary == Some(Boundary::Wrap) {
                start.offset = axis.offset.rem_euclid(size as i64);
            }
            let reach = Reach { start, extent: 1, size, is_fixed: false };
            reaches.push(match axis.index.map(|index| cuts[index]) {
                None => Reach { is_fixed: true, ..reach },
                Some(cut) if cut.count > 1 => {
                    within.push(Axis { offset: 0, boundary: None, ..axis });
                    Reach { extent: cut.extent, ..reach }
                }
                Some(_) => {
                    within.push(axis);
                    Reach { start: Axis::fixed(0), extent: size, ..reach }
                }
            });
        }
        (Self { array: access.array, reaches }, within)
    }

    pub fn buffer_shape(&self) -> Vec<u64> {
        self.reaches.iter().filter(|own| !own.is_fixed).map(|own| own.extent).collect()
    }

    pub fn elements(&self) -> u64 {
        product(&self.buffer_shape())
    }

    /// How many of its outer axes are walked row by row. The others make up a *run*, whose elements
    /// are neighbours in the memory.
    pub fn walked_axes(&self) -> usize {
        let last_part = self.reaches.iter().rposition(|own| !own.is_whole());
        last_part.map_or(0, |at| at + usize::from(self.reaches[at].start.boundary.is_some()))
    }

    pub fn run_elements(&self) -> u64 {
        self.reaches[self.walked_axes()..].iter().map(|own| own.extent).product()
    }

    /// The axes that add to an address.
    pub fn placed_axes(&self) -> usize {
        self.reaches.iter().rposition(|own| !own.is_whole()).map_or(0, |at| at + 1)
    }

    /// The cycles until the address of a run is known.
    pub fn settling(&self) -> u64 {
        tile_axis::LATENCY + self.placed_axes() as u64
    }

    /// The most elements, up to `most`, in a word that no tile's edge cuts.
    pub fn lanes(&self, cuts: &[Cut], most: u64) -> u64 {
        let last = self.reaches.last().filter(|own| own.start.boundary.is_none());
        let Some(&Reach { start, extent, size, .. }) = last else { return 1 };
        let step = start.index.map_or(0, |index| cuts[index].first_step);
        1 << (most | size | extent | step | start.offset as u64).trailing_zeros()
    }

    /// The indices from the outermost to the last on which it depends. It stays the same while only
    /// later ones move.
    pub fn moving_indices(&self) -> usize {
        self.reaches.iter().filter_map(|own| own.start.index).max().map_or(0, |index| index + 1)
    }

    /// How often a step moves it.
    pub fn times(&self, cuts: &[Cut]) -> u64 {
        cuts[..self.moving_indices()].iter().map(|cut| cut.count).product()
    }

    /// An estimate, for all tiles of a step.
    pub fn cycles(&self, cuts: &[Cut], lanes: u64, channel: Channel) -> f64 {
        let run = self.run_elements();
        let own = (run / lanes).max(self.settling() + 1) as f64;
        let each = own.max((run as f64).max(channel.shortest_run) / channel.elements_per_cycle);
        let once = (self.elements() / run) as f64 * each + channel.round_trip + OWN_TRIP;
        self.times(cuts) as f64 * once
    }
}

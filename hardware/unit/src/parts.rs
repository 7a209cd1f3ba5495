//! How the DMA's walk through a whole array falls on the parts of a partition.
//!
//! The DMA goes in the host's order, and so meets the words of each part in the part's own order.
//! One counter for each split dimension picks the part, and one for each part gives the address.

use olympus_ir::system::{Array, Layout, Split};

/// One split dimension, with the whole ones inside it. It counts in spans of the next level in.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub span: u64,
    /// Steps in one part before the next.
    pub run: u64,
    pub parts: u64,
    pub is_cyclic: bool,
}

/// The walk in rows of several elements.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The innermost first. They pick a group of neighbouring parts.
    pub levels: Vec<Level>,
    /// The parts that share each row.
    pub group: u32,
    /// The elements of a row that go to one part.
    pub part_lanes: u32,
}

impl Walk {
    /// `None` if a row of `lanes` elements would not always meet the parts in the same way.
    pub fn new(layout: &Layout, lanes: u32) -> Option<Self> {
        let mut walk = Self { levels: levels(layout), group: 1, part_lanes: lanes };
        let Some(inner) = walk.levels.first_mut() else { return Some(walk) };
        let divides = |count: u64| count.is_multiple_of(lanes.into());
        if divides(inner.run) {
            inner.run /= u64::from(lanes);
        } else if inner.is_cyclic && inner.run == 1 && divides(inner.parts) {
            inner.parts /= u64::from(lanes);
            (walk.group, walk.part_lanes) = (lanes, 1);
        } else {
            return None;
        }
        let fits = divides(inner.span);
        inner.span /= u64::from(lanes);
        fits.then_some(walk)
    }

    /// The walk of an array that moves `lanes` at a time, which are at most its `widest_lanes`.
    pub fn of(array: &Array, lanes: u32) -> Self {
        Self::new(&array.layout, lanes).expect("lanes are chosen to suit the layout")
    }
}

fn levels(layout: &Layout) -> Vec<Level> {
    let (mut levels, mut inside) = (Vec::new(), 1);
    for dimension in layout.dimensions.iter().rev() {
        let span = dimension.size * inside;
        let (run, parts, is_cyclic) = match dimension.split {
            Split::Whole => {
                inside = span;
                continue;
            }
            Split::Block { parts, block } => (block * inside, parts, false),
            Split::Cyclic { parts } => (inside, parts, true),
        };
        levels.push(Level { span, run, parts, is_cyclic });
        inside = 1;
    }
    levels
}

/// The most elements of `array`, up to the power of two `wanted`, that the DMA can move at once.
pub fn widest_lanes(array: &Array, wanted: u32) -> u32 {
    let mut choices = (0..=wanted.ilog2()).rev().map(|power| 1 << power);
    choices.find(|&lanes| Walk::new(&array.layout, lanes).is_some()).unwrap_or(1)
}

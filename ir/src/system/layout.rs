//! How an HLS tool has split an array into parts, each with ports of its own.
//!
//! The host sees the array whole, in C's order. A part is a smaller C array with as many dimensions.

use serde::{Deserialize, Serialize};

/// The dimensions of an array, the outermost first. Parts are numbered in C's order too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dimension {
    pub size: u64,
    pub split: Split,
}

/// No part is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    Whole,
    /// Each part has `block` neighbouring indices, but the last has all that remain.
    Block {
        parts: u64,
        block: u64,
    },
    /// Index i is in part i mod `parts`. A complete partition has a part for each index.
    Cyclic {
        parts: u64,
    },
}

impl Dimension {
    pub fn parts(self) -> u64 {
        match self.split {
            Split::Whole => 1,
            Split::Block { parts, .. } | Split::Cyclic { parts } => parts,
        }
    }

    /// The number of indices in `part`.
    pub fn share(self, part: u64) -> u64 {
        match self.split {
            Split::Whole => self.size,
            Split::Block { parts, block } if part + 1 < parts => block,
            Split::Block { block, .. } => self.size - part * block,
            Split::Cyclic { parts } => (self.size - part).div_ceil(parts),
        }
    }

    pub fn is_even(self) -> bool {
        self.share(0) == self.share(self.parts() - 1)
    }

    /// The index that `part` calls `local`.
    fn index(self, part: u64, local: u64) -> u64 {
        match self.split {
            Split::Whole => local,
            Split::Block { block, .. } => part * block + local,
            Split::Cyclic { parts } => local * parts + part,
        }
    }
}

impl Layout {
    pub fn whole(shape: &[u64]) -> Self {
        let dimensions = shape.iter().map(|&size| Dimension { size, split: Split::Whole });
        Self { dimensions: dimensions.collect() }
    }

    pub fn is_partitioned(&self) -> bool {
        self.dimensions.iter().any(|dimension| dimension.split != Split::Whole)
    }

    pub fn parts(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.parts() as usize).product()
    }

    /// Each dimension, the innermost first, with the place that `part` has along it.
    pub fn places(&self, part: usize) -> impl Iterator<Item = (Dimension, u64)> {
        self.dimensions.iter().rev().scan(part as u64, |rest, &dimension| {
            let place = *rest % dimension.parts();
            *rest /= dimension.parts();
            Some((dimension, place))
        })
    }

    pub fn height(&self, part: usize) -> u64 {
        self.places(part).map(|(dimension, place)| dimension.share(place)).product()
    }

    /// What HLS tools add to the array's name for `part`, such as `_2_0`.
    pub fn suffix(&self, part: usize) -> String {
        let split = self.places(part).filter(|(dimension, _)| dimension.split != Split::Whole);
        split.fold(String::new(), |inner, (_, place)| format!("_{place}{inner}"))
    }

    /// The element of the whole array at `address` of `part`, if the part is that high.
    pub fn element(&self, part: usize, mut address: u64) -> Option<u64> {
        let (mut element, mut stride) = (0, 1);
        for (dimension, place) in self.places(part) {
            let share = dimension.share(place);
            element += stride * dimension.index(place, address % share);
            address /= share;
            stride *= dimension.size;
        }
        (address == 0).then_some(element)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(dimensions: &[(u64, Split)]) -> Vec<(String, Vec<u64>)> {
        let dimensions = dimensions.iter().map(|&(size, split)| Dimension { size, split });
        let layout = Layout { dimensions: dimensions.collect() };
        let part = |part| {
            let elements: Vec<u64> = (0..).map_while(|at| layout.element(part, at)).collect();
            assert_eq!(elements.len() as u64, layout.height(part));
            (layout.suffix(part), elements)
        };
        (0..layout.parts()).map(part).collect()
    }

    #[test]
    fn parts_hold_their_elements_in_order() {
        let columns = contents(&[(2, Split::Whole), (3, Split::Cyclic { parts: 2 })]);
        assert_eq!(columns, [("_0".into(), vec![0, 2, 3, 5]), ("_1".into(), vec![1, 4])]);
        let blocks = Split::Block { parts: 2, block: 2 };
        let both = contents(&[(5, blocks), (2, Split::Cyclic { parts: 2 })]);
        assert_eq!(both[1], ("_0_1".into(), vec![1, 3]));
        assert_eq!(both[2], ("_1_0".into(), vec![4, 6, 8]));
    }
}

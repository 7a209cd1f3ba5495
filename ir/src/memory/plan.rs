//! Where every word of every array lives.
//!
//! An array is stored as one or more *replicas*. Each replica is dealt over cyclic *banks*: word
//! `a` is in bank `a % banks`, at row `a / banks`. Those rows are cut into *tiles*, each tile sits
//! in one *block*, and its *pieces* say which bits lie in which of the block's columns.

use serde::{Deserialize, Serialize};
use std::ops::Range;

use super::{MemoryArray, MemoryProblem, RamKind, RamShape};
use crate::Resources;

/// The allocator's answer to one [`MemoryProblem`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BankPlan {
    pub problem: MemoryProblem,
    /// One for each of the problem's arrays.
    pub layouts: Vec<ArrayLayout>,
    pub blocks: Vec<Block>,
    /// The RAM blocks exactly, and an estimate of the logic around them.
    pub resources: Resources,
    /// The part of `resources.lut` that is used as memory.
    pub lutram: u64,
    /// No plan that uses block RAM alone takes fewer.
    pub lower_bound_bram18: u64,
    /// True only when proved: the plan uses block RAM alone, and meets the bound.
    pub optimal: bool,
}

impl BankPlan {
    /// Every tile, with its block's place in `blocks`.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, &Tile)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(index, block)| block.tiles.iter().map(move |tile| (index, tile)))
    }

    /// Whether `block` has logic beside it that gives the old data of a row that is being written.
    pub fn forwards_writes(&self, block: &Block) -> bool {
        self.lacks_old_data(block) && !self.is_single_port(block)
    }

    /// Whether `block` is spared that logic, since it is only ever read at the row that is written.
    pub fn is_single_port(&self, block: &Block) -> bool {
        let [Tile { array, pieces, taps, .. }] = &block.tiles[..] else { return false };
        let ([_], [a, b]) = (&pieces[..], &taps[..]) else { return false };
        let array = &self.problem.arrays[*array];
        let port = &array.ports[a.port];
        let is_whole = port.lanes == 1 && array.ports.iter().all(|own| own.mask_bits.is_none());
        self.lacks_old_data(block) && a.port == b.port && is_whole && array.initial.is_none()
    }

    /// Whether an array in `block` needs old data, which the block's two ports do not give.
    pub fn lacks_old_data(&self, block: &Block) -> bool {
        let mut arrays = block.tiles.iter().map(|tile| &self.problem.arrays[tile.array]);
        block.shape.forwards_writes && arrays.any(MemoryArray::needs_old_data)
    }

    /// The summed area of the macros.
    pub fn area(&self) -> f64 {
        self.blocks.iter().fold(0.0, |area, block| area + block.shape.area)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayLayout {
    /// A power of two.
    pub banks: u32,
    /// None if the array is never read, or never has contents: it then reads as zero.
    pub replicas: Vec<Replica>,
}

impl ArrayLayout {
    /// The different sets of writers. With several, a table records which wrote each word last.
    pub fn writer_groups(&self) -> Vec<&[usize]> {
        let mut groups: Vec<&[usize]> = self.replicas.iter().map(|r| &r.writers[..]).collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }
}

/// A whole copy of an array, and the array's ports that it serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replica {
    pub writers: Vec<usize>,
    pub readers: Vec<usize>,
}

/// One RAM instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub shape: RamShape,
    /// At most one of each array.
    pub tiles: Vec<Tile>,
}

impl Block {
    /// The columns in use.
    pub fn width(&self) -> u32 {
        let pieces = self.tiles.iter().flat_map(|tile| &tile.pieces);
        pieces.map(|piece| piece.columns().end).max().unwrap_or(0)
    }

    pub fn cost(&self) -> Resources {
        let mut cost = self.shape.cost * self.shape.blocks_for(self.width());
        if self.shape.kind == RamKind::Lut {
            // LUTs have no read register of their own.
            cost.ff += u64::from(self.width());
        }
        cost
    }
}

/// The part of an array that one block holds. It owns the whole of its block rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub array: usize,
    pub replica: usize,
    /// Where each piece starts in the block: a multiple of [`Tile::span`].
    pub block_row: u64,
    pub pieces: Vec<Piece>,
    pub taps: Vec<Tap>,
}

impl Tile {
    /// The rows of the array's banks that the pieces cover.
    pub fn rows(&self) -> Range<u64> {
        let start = self.pieces.iter().map(|piece| piece.rows.start).min().unwrap_or(0);
        start..self.pieces.iter().map(|piece| piece.rows.end).max().unwrap_or(0)
    }

    pub fn block_rows(&self) -> Range<u64> {
        let heights = self.pieces.iter().map(|piece| piece.rows.end - piece.rows.start);
        self.block_row..self.block_row + heights.max().unwrap_or(0)
    }

    /// The power of two that every piece is aligned to, so that addressing needs no adder.
    pub fn span(&self) -> u64 {
        (self.block_rows().end - self.block_row).next_power_of_two().max(2)
    }
}

/// Some bits of some rows of one bank.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub bank: u32,
    pub rows: Range<u64>,
    /// Of each word.
    pub bits: Range<u32>,
    /// Where the lowest of them lies in the block.
    pub column: u32,
}

impl Piece {
    pub fn columns(&self) -> Range<u32> {
        self.column..self.column + (self.bits.end - self.bits.start)
    }
}

/// The reads or the writes of an array's port, wired to a port of a block.
///
/// A port with twice as many lanes as there are banks has a tap on both: block port 0 moves the
/// even row, and port 1 the odd one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tap {
    pub port: usize,
    pub writes: bool,
    pub block_port: usize,
}

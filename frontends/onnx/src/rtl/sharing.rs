//! A product with a constant matrix as a graph of adders that its rows share.
//!
//! Each weight is a few signed powers of two. The pair of terms that the rows have most often
//! becomes a node of its own, again and again, and then each row adds up what it has left.
//!
//! Every node is unsigned: a difference is lifted by a power of two, which the bias takes back. An
//! adder then needs a LUT only where its operands overlap, and no sign is ever extended.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// Pairs are sought within tiles of so many rows and inputs, which bounds the time.
const TILE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub shift: u32,
    pub node: usize,
    pub is_negative: bool,
}

/// `low + (high << shift)`, or their difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pair {
    pub low: usize,
    pub high: usize,
    pub shift: u32,
    pub subtracts: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// An input has none.
    pub pair: Option<Pair>,
    /// It is a difference that could otherwise be negative.
    pub is_lifted: bool,
    /// By how much it exceeds the sum that it stands for.
    pub excess: i128,
    pub bits: u32,
    /// The adders on the longest way to it.
    pub depth: u32,
    range: [i128; 2],
}

#[derive(Debug)]
pub struct Adders {
    /// The inputs come first.
    pub nodes: Vec<Node>,
    /// A row of zeros has none.
    pub rows: Vec<Option<Term>>,
}

/// The canonical signed digits of `weight`: for each, its place and whether it is negative.
pub fn digits(weight: i32) -> impl Iterator<Item = (u32, bool)> {
    let (triple, weight) = (3 * i64::from(weight), i64::from(weight));
    let places = (1..34).filter(move |place| (triple ^ weight) >> place & 1 == 1);
    places.map(move |place| (place - 1, weight >> place & 1 == 1))
}

fn pair_of(one: Term, other: Term) -> Pair {
    let (low, high) = (one.min(other), one.max(other));
    let subtracts = low.is_negative != high.is_negative;
    Pair { low: low.node, high: high.node, shift: high.shift - low.shift, subtracts }
}

impl Adders {
    /// Each row has its inputs with their weights. The inputs go from 0 to `most`.
    pub fn new(rows: &[Vec<(usize, i32)>], inputs: usize, most: u64) -> Self {
        let (bits, range) = (crate::layers::bits_for(most), [0, most.into()]);
        let input = Node { pair: None, is_lifted: false, excess: 0, bits, depth: 0, range };
        let mut adders = Self { nodes: vec![input; inputs], rows: Vec::new() };
        for rows in rows.chunks(TILE) {
            let mut left = vec![Vec::new(); rows.len()];
            for start in (0..rows[0].len()).step_by(TILE) {
                let terms = |row: &Vec<(usize, i32)>| {
                    let own = row.iter().skip(start).take(TILE).flat_map(|&(node, weight)| {
                        digits(weight).map(move |(shift, is_negative)| Term {
                            shift,
                            node,
                            is_negative,
                        })
                    });
                    own.collect()
                };
                let mut tile: Vec<Vec<Term>> = rows.iter().map(terms).collect();
                adders.share(&mut tile);
                left.iter_mut().zip(tile).for_each(|(all, own)| all.extend(own));
            }
            for terms in left {
                let sum = adders.add_up(terms);
                adders.rows.push(sum);
            }
        }
        adders
    }

    /// The bits in which both operands vary, each of which takes a LUT.
    pub fn overlap(&self, pair: Pair) -> u32 {
        self.nodes[pair.low].bits.saturating_sub(pair.shift).min(self.nodes[pair.high].bits)
    }

    fn push(&mut self, pair: Pair) -> usize {
        let (low, high) = (self.nodes[pair.low], self.nodes[pair.high]);
        let sign = if pair.subtracts { -1 } else { 1 };
        let [one, other] = high.range.map(|end| sign * (end << pair.shift));
        let (least, most) = (low.range[0] + one.min(other), low.range[1] + one.max(other));
        let lift = i128::from(least < 0) << (high.bits + pair.shift);
        self.nodes.push(Node {
            pair: Some(pair),
            is_lifted: least < 0,
            excess: low.excess + sign * (high.excess << pair.shift) + lift,
            bits: ((most + lift).max(1).ilog2() + 1).max(low.bits).max(high.bits + pair.shift),
            depth: low.depth.max(high.depth) + 1,
            range: [least + lift, most + lift],
        });
        self.nodes.len() - 1
    }

    fn share(&mut self, rows: &mut [Vec<Term>]) {
        let mut counts: FxHashMap<Pair, u32> = FxHashMap::default();
        for row in rows.iter() {
            for (at, &term) in row.iter().enumerate() {
                row[..at]
                    .iter()
                    .for_each(|&other| *counts.entry(pair_of(term, other)).or_default() += 1);
            }
        }
        let gain =
            |adders: &Self, pair: Pair, count: u32| count.saturating_sub(1) * adders.overlap(pair);
        let ranked = |adders: &Self, pair, count| (gain(adders, pair, count), Reverse(pair));
        let common = counts.iter().filter(|(_, count)| **count > 1);
        let mut best: BinaryHeap<_> =
            common.map(|(&pair, &count)| ranked(self, pair, count)).collect();
        while let Some((promised @ 1.., Reverse(pair))) = best.pop() {
            if gain(self, pair, counts[&pair]) < promised {
                best.push(ranked(self, pair, counts[&pair]));
                continue;
            }
            let (node, mut fresh) = (self.push(pair), Vec::new());
            for row in rows.iter_mut() {
                while let Some((low, high)) = occurrence(row, pair) {
                    for gone in [low, high] {
                        row.retain(|&term| term != gone);
                        row.iter()
                            .for_each(|&it| *counts.entry(pair_of(gone, it)).or_default() -= 1);
                    }
                    for pair in row.iter().map(|&other| pair_of(Term { node, ..low }, other)) {
                        let count = counts.entry(pair).or_default();
                        *count += 1;
                        fresh.extend((*count == 2).then_some(pair));
                    }
                    row.push(Term { node, ..low });
                }
            }
            best.extend(fresh.into_iter().map(|pair| ranked(self, pair, counts[&pair])));
        }
    }

    /// The earliest first, and of those the smallest, which keeps the pipeline short and narrow.
    fn add_up(&mut self, terms: Vec<Term>) -> Option<Term> {
        let ranked = |adders: &Self, term: Term| {
            let node = &adders.nodes[term.node];
            Reverse((node.depth, node.range[1] << term.shift, term))
        };
        let mut terms: BinaryHeap<_> = terms.into_iter().map(|term| ranked(self, term)).collect();
        loop {
            let Reverse((_, _, one)) = terms.pop()?;
            let Some(Reverse((_, _, other))) = terms.pop() else { return Some(one) };
            let node = self.push(pair_of(one, other));
            terms.push(ranked(self, Term { node, ..one.min(other) }));
        }
    }
}

fn occurrence(row: &[Term], pair: Pair) -> Option<(Term, Term)> {
    row.iter().filter(|low| low.node == pair.low).find_map(|&low| {
        let is_negative = low.is_negative != pair.subtracts;
        let high = Term { shift: low.shift + pair.shift, node: pair.high, is_negative };
        row.contains(&high).then_some((low, high))
    })
}

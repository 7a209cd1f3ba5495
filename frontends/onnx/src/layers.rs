//! A network in integers alone, as the hardware computes it.
//!
//! Each layer gives a stream of *codes*, which are unsigned. What a code stands for is known only
//! while the graph is lowered; here it has become thresholds, factors and tables.

use std::collections::HashMap;
use std::hash::Hash;

use crate::graph::{Kind, Window};

/// Each layer comes after those that it reads.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub layers: Vec<Layer>,
    /// The host loads its numbers, so the hardware may depend on none of them.
    pub is_loaded: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The node of the model that it stands for.
    pub origin: String,
    pub function: Function,
    pub operands: Vec<usize>,
    /// Codes in one sample.
    pub count: usize,
    /// The greatest code.
    pub most: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    Input(Port),
    Output(Port),
    /// Adds this, and wraps round.
    Offset(u64),
    /// From the bits of a float32 to a code in the same order. NaN comes first.
    Order,
    /// From the bits of a float32 to the nearest fixed-point number, plus half of the range.
    ToFixed {
        fraction_bits: i32,
    },
    /// To the bits of the float32 nearest to `(code - zero) * 2^exponent`.
    ToFloat {
        zero: u64,
        exponent: i32,
    },
    Thresholds(Classed<Thresholds>),
    Table(Classed<Vec<u32>>),
    Linear(Linear),
    Dot(Dot),
    /// Padding is the code `pad`.
    Pool {
        window: Window,
        is_max: bool,
        pad: u64,
    },
    /// Of a matrix whose rows are contiguous.
    Transpose {
        rows: usize,
        columns: usize,
    },
    /// From logarithms to the base 2, with `LOGIT_FRACTION_BITS`, to the bits of float32 shares.
    Softmax {
        length: usize,
    },
    ArgMax {
        length: usize,
        takes_last: bool,
    },
}

pub const LOGIT_FRACTION_BITS: u32 = 21;

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub name: String,
    /// Of the host's tensor. A link between two parts of a network has none.
    pub kind: Option<Kind>,
}

/// The result counts the bounds that the code reaches, and is inverted if it falls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thresholds {
    /// Ascending, and one fewer than a power of two.
    pub bounds: Vec<u64>,
    pub is_falling: bool,
}

/// A sum of products and a bias, shifted right, and clamped between zero and `ceiling`.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub lines: Classed<Line>,
    pub shift: u32,
    /// If all bits that are shifted out are this one, the lowest that stays becomes it too. That
    /// rounds ties to even.
    pub tie: Option<bool>,
    pub ceiling: u64,
    /// Where the lines are loaded, the bits of a factor and of a sum.
    pub loaded_bits: Option<[u32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    /// One for each operand.
    pub factors: Vec<i128>,
    pub bias: i128,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dot {
    pub window: Window,
    pub groups: usize,
    /// By output channel, tap, and channel of the group.
    pub weights: Vec<i32>,
    /// With the sign; or 1 if all are -1 or 1.
    pub weight_bits: u32,
    /// It makes each sum a code.
    pub bias: Vec<i64>,
    pub pad: u64,
}

/// An item for each code of a sample. Usually a channel's codes share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Classed<T> {
    pub items: Vec<T>,
    /// Codes in a row that have the same item.
    pub run: usize,
    /// The item of each run, again and again.
    pub pattern: Vec<u32>,
}

pub fn bits_for(most: u64) -> u32 {
    most.max(1).ilog2() + 1
}

pub fn signed_bits(numbers: impl IntoIterator<Item = i128>) -> u32 {
    numbers.into_iter().map(|it| 129 - (it ^ (it >> 127)).leading_zeros()).max().unwrap_or(1)
}

pub fn mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// The distinct ones among `items`, and the place of each item among those.
pub fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let (mut places, mut kept) = (HashMap::new(), Vec::new());
    let place = |item| {
        *places.entry(item).or_insert_with_key(|item: &T| {
            kept.push(item.clone());
            kept.len() as u32 - 1
        })
    };
    let numbers = items.into_iter().map(place).collect();
    (kept, numbers)
}

impl Layer {
    pub fn bits(&self) -> u32 {
        bits_for(self.most)
    }
}

impl Line {
    /// The least and the greatest sum, for operands up to `mosts`.
    pub fn reach(&self, mosts: &[u64]) -> [i128; 2] {
        let products =
            self.factors.iter().zip(mosts).map(|(factor, &most)| factor * i128::from(most));
        products.fold([self.bias; 2], |[least, most], it| [least + it.min(0), most + it.max(0)])
    }
}

impl Dot {
    pub fn row_length(&self) -> usize {
        self.weights.len() / self.bias.len()
    }
}

impl<T: Clone + Eq + Hash> Classed<T> {
    /// `classes` has the place in `items` of each code.
    pub fn new(items: Vec<T>, classes: &[u32]) -> Self {
        let (items, places) = distinct(items);
        let classes: Vec<u32> = classes.iter().map(|&class| places[class as usize]).collect();
        let run = classes.chunk_by(u32::eq).fold(0, |run, same| num_integer::gcd(run, same.len()));
        let mut pattern: Vec<u32> = classes.into_iter().step_by(run).collect();
        let count = pattern.len();
        let mut periods = (1..=count).filter(|&period| count.is_multiple_of(period));
        let period = periods.find(|&period| pattern[period..] == pattern[..count - period]);
        pattern.truncate(period.unwrap_or(count));
        Self { items, run: if pattern.len() == 1 { 1 } else { run }, pattern }
    }
}

//! The graph. Adding a node folds constants, finds its range, and reuses an equal one.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::node::{Name, Net, Node, Op, bits_of, mask};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Flow {
    pub(crate) nodes: Vec<Node>,
    #[serde(skip)]
    known: FxHashMap<(Op, Vec<Net>, u32), Net>,
}

impl Flow {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn nets(&self) -> impl DoubleEndedIterator<Item = Net> + use<> {
        (0..self.nodes.len() as u32).map(Net)
    }

    pub(crate) fn node(&self, net: Net) -> &Node {
        &self.nodes[net.place()]
    }

    pub fn op(&self, net: Net) -> Op {
        self.node(net).op
    }

    pub fn operands(&self, net: Net) -> &[Net] {
        &self.node(net).operands
    }

    pub fn most(&self, net: Net) -> u128 {
        self.node(net).most
    }

    pub fn width(&self, net: Net) -> u32 {
        self.node(net).width()
    }

    pub(crate) fn ones(&self, net: Net) -> u128 {
        self.node(net).ones
    }

    pub fn value(&self, net: Net) -> Option<u128> {
        if let Op::Constant(value) = self.op(net) { Some(value) } else { None }
    }

    /// Gives `net` a name, unless it has its own.
    pub fn name(&mut self, net: Net, name: &str) {
        let own = &mut self.nodes[net.place()].name;
        if !matches!(own, Some(Name::Own(_))) {
            *own = Some(Name::Own(name.to_owned()));
        }
    }

    /// Gives `net` a word to follow the name of the value that it leads to.
    pub fn name_step(&mut self, net: Net, word: &str) {
        self.nodes[net.place()].name.get_or_insert_with(|| Name::Step(word.to_owned()));
    }

    pub fn constant(&mut self, value: u128) -> Net {
        self.intern(Op::Constant(value), Vec::new(), value, value)
    }

    /// A node whose value does not follow from its operands alone, and is at most `most`.
    pub fn source(&mut self, op: Op, operands: &[Net], most: u128) -> Net {
        self.intern(op, operands.to_vec(), most, u128::MAX)
    }

    fn intern(&mut self, op: Op, operands: Vec<Net>, most: u128, ones: u128) -> Net {
        let most = most.min(ones);
        let (nodes, width) = (&mut self.nodes, bits_of(most));
        *self.known.entry((op, operands.clone(), width)).or_insert_with(|| {
            nodes.push(Node { op, operands, most, ones: ones & mask(width), name: None });
            Net(nodes.len() as u32 - 1)
        })
    }

    /// The low `width` bits of `net`.
    pub fn fit(&mut self, net: Net, width: u32) -> Net {
        self.slice(net, 0, width)
    }

    pub fn slice(&mut self, net: Net, low: u32, width: u32) -> Net {
        if low == 0 && self.width(net) <= width && width > 0 {
            return net;
        }
        self.make(Op::Slice(low), &[net], width)
    }

    pub fn select(&mut self, bit: Net, when_set: Net, otherwise: Net) -> Net {
        let width = self.width(when_set).max(self.width(otherwise));
        self.make(Op::Select, &[bit, when_set, otherwise], width)
    }

    /// The result of `op`, in `width` bits.
    pub fn make(&mut self, op: Op, operands: &[Net], width: u32) -> Net {
        let fitted = operands.iter().enumerate();
        let mut operands: Vec<Net> = fitted
            .map(|(at, &net)| if op.wraps(at) { self.fit(net, width) } else { net })
            .collect();
        if operands.iter().all(|&net| self.value(net).is_some()) {
            let values = [0, 1, 2].map(|at| operands.get(at).map_or(0, |&net| self.most(net)));
            return self.constant(op.evaluate(values).expect("a pure operation") & mask(width));
        }
        if matches!(op, Op::And | Op::Or | Op::Xor | Op::Add | Op::Product | Op::Equal) {
            operands.sort_by_key(|&net| (self.value(net).is_some(), net));
        }
        let (most, ones) = self.range(op, &operands);
        let (most, ones) = (most.min(mask(width)), ones & mask(width));
        if most == 0 || ones == 0 {
            return self.constant(0);
        }
        self.simplified(op, &operands, width)
            .unwrap_or_else(|| self.intern(op, operands, most, ones))
    }

    /// The greatest result before it wraps, and the bits that can be set.
    fn range(&self, op: Op, operands: &[Net]) -> (u128, u128) {
        let of = |part: fn(&Self, Net) -> u128| {
            [0, 1, 2].map(|at| operands.get(at).map_or(0, |&net| part(self, net)))
        };
        let ([a, b, c], [a_ones, b_ones, c_ones]) = (of(Self::most), of(Self::ones));
        let (any, left) = (u128::MAX, |places: u128| 1u128 << places.min(127));
        match op {
            Op::Bounded(most) => (a.min(most), a_ones),
            Op::Slice(low) => {
                (a.checked_shr(low).unwrap_or(0), a_ones.checked_shr(low).unwrap_or(0))
            }
            Op::Place(low) => {
                (a.saturating_mul(left(low.into())), a_ones.checked_shl(low).unwrap_or(0))
            }
            Op::And => (a.min(b), a_ones & b_ones),
            Op::Or | Op::Xor => (a.saturating_add(b), a_ones | b_ones),
            Op::Add => (a.saturating_add(b), any),
            Op::Subtract if self.value(operands[0]).is_some() && a >= b => (a, any),
            Op::Product => (a.saturating_mul(b), any),
            Op::ShiftLeft => (a.saturating_mul(left(b)), any),
            Op::ShiftRight => (a, any),
            Op::Equal | Op::Less | Op::SignedLess(_) => (1, 1),
            Op::Select => (b.max(c), b_ones | c_ones),
            _ => (any, any),
        }
    }

    fn simplified(&mut self, op: Op, operands: &[Net], width: u32) -> Option<Net> {
        let (a, b) = (operands[0], *operands.get(1).unwrap_or(&operands[0]));
        let (right, inner) = (self.value(b), self.operands(a).first().copied());
        let is_positive = |net, bits: u32| self.most(net) >> (bits - 1) == 0;
        let places = right.map(|places| places.min(128) as u32);
        Some(match op {
            Op::Bounded(most) if self.most(a) <= most => a,
            Op::Slice(low) => return self.simplified_slice(a, low, width),
            Op::Place(0) => self.fit(a, width),
            Op::Place(low) if self.width(a) + low > width => {
                let kept = self.fit(a, width - low);
                self.make(op, &[kept], width)
            }
            Op::SignExtend(bits) if width <= bits || is_positive(a, bits) => self.fit(a, width),
            Op::Not if self.op(a) == Op::Not && self.width(a) == width => inner?,
            Op::And | Op::Or if a == b => a,
            Op::Xor | Op::Subtract | Op::Less | Op::SignedLess(_) if a == b => self.constant(0),
            Op::Equal if a == b => self.constant(1),
            Op::And if right.is_some_and(|kept| self.ones(a) & !kept == 0) => a,
            Op::And if right.is_some_and(|kept| kept == mask(bits_of(kept))) => {
                self.fit(a, bits_of(right?))
            }
            Op::And if width == 1 && self.are_opposite(a, b) => self.constant(0),
            Op::Or if width == 1 && self.are_opposite(a, b) => self.constant(1),
            Op::Or if right.is_some_and(|set| self.ones(a) & !set == 0) => b,
            Op::Or | Op::Xor | Op::Add | Op::Subtract if right == Some(0) => a,
            Op::Xor if right == Some(mask(width)) => self.make(Op::Not, &[a], width),
            Op::Add | Op::Xor if self.ones(a) & self.ones(b) == 0 => {
                self.make(Op::Or, operands, width)
            }
            Op::Equal if right.is_some_and(|it| it > self.most(a) || it & !self.ones(a) != 0) => {
                self.constant(0)
            }
            Op::Equal if self.most(a) == 1 && right.is_some() => {
                if right == Some(1) {
                    a
                } else {
                    self.not(a)
                }
            }
            Op::Less if right.is_some_and(|limit| self.most(a) < limit) => self.constant(1),
            Op::Less if right == Some(0) || self.value(a) >= Some(self.most(b)) => self.constant(0),
            Op::Less if right.is_some_and(u128::is_power_of_two) => {
                let (above, zero) = (self.slice(a, right?.ilog2(), 128), self.constant(0));
                self.equal(above, zero)
            }
            // The zeros that end a multiple decide nothing.
            Op::Less if matches!(self.op(b), Op::Place(_)) => {
                let low = self.ones(b).trailing_zeros();
                let [a, b] = [a, b].map(|net| self.slice(net, low, 128));
                self.less(a, b)
            }
            Op::Less if self.value(a) == Some(0) => {
                let is_zero = self.equal(b, a);
                self.not(is_zero)
            }
            Op::SignedLess(bits) if is_positive(a, bits) && is_positive(b, bits) => self.less(a, b),
            Op::SignedLess(bits) if right == Some(0) => self.slice(a, bits - 1, 1),
            Op::ShiftLeft if places.is_some() => self.make(Op::Place(places?), &[a], width),
            Op::ShiftRight if places.is_some() => self.slice(a, places?, width),
            Op::SignedShiftRight(bits) if is_positive(a, bits) => {
                self.make(Op::ShiftRight, operands, width)
            }
            Op::SignedShiftRight(bits) if places.is_some() => {
                let low = places?.min(bits - 1);
                let kept = self.slice(a, low, bits - low);
                self.make(Op::SignExtend(bits - low), &[kept], width)
            }
            Op::Select => return self.simplified_select(a, b, operands[2]),
            _ => return None,
        })
    }

    fn simplified_slice(&mut self, net: Net, low: u32, width: u32) -> Option<Net> {
        let (own, operands) = (self.width(net), self.operands(net).to_vec());
        let left = own - low;
        let is_outside = |other: &Net| (self.ones(*other) >> low) & mask(width) == 0;
        match self.op(net) {
            _ if low == 0 && own <= width => Some(net),
            Op::Slice(before) => Some(self.slice(operands[0], before + low, width.min(left))),
            Op::Place(places) if low >= places => {
                Some(self.slice(operands[0], low - places, width.min(left)))
            }
            Op::Or if operands.iter().any(is_outside) => {
                let kept = *operands.iter().find(|other| !is_outside(other))?;
                Some(self.slice(kept, low, width))
            }
            Op::SignExtend(bits) if low + width.min(left) <= bits => {
                Some(self.slice(operands[0], low, width.min(left)))
            }
            _ => None,
        }
    }

    fn simplified_select(&mut self, bit: Net, set: Net, clear: Net) -> Option<Net> {
        let arm = |net: Net, place: usize| {
            (self.op(net) == Op::Select && self.operands(net)[0] == bit)
                .then(|| self.operands(net)[place])
        };
        if let Some(value) = self.value(bit) {
            return Some(if value == 1 { set } else { clear });
        } else if set == clear {
            return Some(set);
        } else if self.op(bit) == Op::Not {
            return Some(self.select(self.operands(bit)[0], clear, set));
        } else if arm(set, 1).or(arm(clear, 2)).is_some() {
            return Some(self.select(
                bit,
                arm(set, 1).unwrap_or(set),
                arm(clear, 2).unwrap_or(clear),
            ));
        }
        let is_bit = self.most(set).max(self.most(clear)) == 1;
        match (self.value(set), self.value(clear)) {
            (Some(1), _) if is_bit => Some(self.or(bit, clear)),
            (_, Some(0)) if is_bit => Some(self.and(bit, set)),
            (Some(0), _) if is_bit => {
                let is_clear = self.not(bit);
                Some(self.and(is_clear, clear))
            }
            _ => None,
        }
    }
}

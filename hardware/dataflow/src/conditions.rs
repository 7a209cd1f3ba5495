//! Single bits, and what one says of another.

use rustc_hash::FxHashSet;

use crate::flow::Flow;
use crate::node::{Net, Op};

impl Flow {
    pub fn not(&mut self, bit: Net) -> Net {
        self.make(Op::Not, &[bit], 1)
    }

    pub fn and(&mut self, a: Net, b: Net) -> Net {
        self.make(Op::And, &[a, b], 1)
    }

    pub fn or(&mut self, a: Net, b: Net) -> Net {
        self.make(Op::Or, &[a, b], 1)
    }

    pub fn equal(&mut self, a: Net, b: Net) -> Net {
        self.make(Op::Equal, &[a, b], 1)
    }

    pub fn less(&mut self, a: Net, b: Net) -> Net {
        self.make(Op::Less, &[a, b], 1)
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Net>) -> Net {
        let always = self.constant(1);
        bits.into_iter().fold(always, |all, bit| self.and(all, bit))
    }

    /// `bit` without `known`, if it is that and something else.
    pub fn given(&mut self, bit: Net, known: Net) -> Net {
        match (self.op(bit), self.operands(bit)) {
            _ if bit == known => self.constant(1),
            (Op::And, &[a, b]) if a == known || b == known => [a, b][usize::from(a == known)],
            _ => bit,
        }
    }

    pub(crate) fn are_opposite(&self, a: Net, b: Net) -> bool {
        let inverts = |a, b| self.op(a) == Op::Not && self.operands(a)[0] == b;
        inverts(a, b) || inverts(b, a)
    }

    /// Bits that have a known value whenever all of `given` are set, each with that value.
    pub fn facts(&self, given: impl IntoIterator<Item = Net>) -> FxHashSet<(Net, bool)> {
        let mut open: Vec<_> = given.into_iter().map(|bit| (bit, true)).collect();
        let mut facts = FxHashSet::default();
        while let Some((bit, value)) = open.pop() {
            let operands = self.operands(bit).iter().filter(|&&own| self.width(own) == 1);
            match (facts.insert((bit, value)), self.op(bit), value) {
                (true, Op::Not, _) => open.extend(operands.map(|&own| (own, !value))),
                (true, Op::And, true) | (true, Op::Or, false) => {
                    open.extend(operands.map(|&own| (own, value)));
                }
                _ => {}
            }
        }
        facts
    }

    /// The value of `bit`, if `facts` settle it.
    pub fn decided(&self, bit: Net, facts: &FxHashSet<(Net, bool)>) -> Option<bool> {
        let needs = self.facts([bit]);
        let is_other_case = |&(a, set): &(Net, bool)| {
            set && matches!(self.op(a), Op::Active(_) | Op::Equal)
                && facts.iter().any(|&(b, set)| set && self.are_cases(a, b))
        };
        let is_compound = |&(own, value): &(Net, bool)| {
            matches!((self.op(own), value), (Op::Not, _) | (Op::And, true) | (Op::Or, false))
                && self.operands(own).iter().all(|&part| self.width(part) == 1)
        };
        if needs.iter().any(|need| facts.contains(&(need.0, !need.1)) || is_other_case(need)) {
            return Some(false);
        }
        needs.iter().all(|need| facts.contains(need) || is_compound(need)).then_some(true)
    }

    /// Whether they ask for different phases, or for different constants of one net.
    fn are_cases(&self, a: Net, b: Net) -> bool {
        match ((self.op(a), self.operands(a)), (self.op(b), self.operands(b))) {
            ((Op::Active(_), _), (Op::Active(_), _)) => a != b,
            ((Op::Equal, &[x, one]), (Op::Equal, &[y, other])) => {
                x == y && one != other && self.value(one).and(self.value(other)).is_some()
            }
            _ => false,
        }
    }

    /// Whether both are never set at once, as far as their form shows.
    pub fn exclude_each_other(&self, a: Net, b: Net) -> bool {
        self.decided(a, &self.facts([b])) == Some(false)
    }

    /// `net`, less the choices that `facts` settle.
    pub fn assuming(&self, mut net: Net, facts: &FxHashSet<(Net, bool)>) -> Net {
        while let (Op::Select, &[bit, set, clear]) = (self.op(net), self.operands(net)) {
            let Some(is_set) = self.decided(bit, facts) else { break };
            net = if is_set { set } else { clear };
        }
        net
    }
}

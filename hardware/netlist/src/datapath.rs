//! The parts of a datapath that need a declaration: products, selections, registers and memories.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::expr::{Expr, Node};
use super::{Item, Module, Sign};

/// A synchronous reset, which goes before any enable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reset {
    pub when: Expr,
    pub to: Expr,
}

/// An array of words. Write one, or read it into a register, with [`Module::update`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    pub(super) name: String,
    pub(super) width: u32,
    pub(super) depth: u64,
}

impl Memory {
    pub fn address_bits(&self) -> u32 {
        self.depth.max(2).next_power_of_two().ilog2()
    }

    /// The word at `address`, which must lie within the depth. During a write it is the old one.
    pub fn word(&self, address: Expr) -> Expr {
        assert_eq!(address.width(), self.address_bits(), "{}[{address}]", self.name);
        let node = Node::Word { memory: self.name.clone(), address: address.into() };
        Expr { width: self.width, node }
    }
}

impl Module {
    /// Declares a wire with the whole product, as wide as both factors together.
    pub fn multiply(&mut self, name: impl Into<String>, [a, b]: [Expr; 2], sign: Sign) -> Expr {
        self.define(name, a.product(b, sign))
    }

    /// Declares a net that carries the arm whose number `selector` has, or else `otherwise`.
    pub fn choose(
        &mut self,
        name: impl Into<String>,
        selector: Expr,
        arms: impl IntoIterator<Item = (u64, Expr)>,
        otherwise: Expr,
    ) -> Expr {
        let mut numbers = BTreeSet::new();
        let arm = |(number, value): (u64, Expr)| {
            assert!(numbers.insert(number), "{selector} has two arms for {number}");
            assert_eq!(value.width(), otherwise.width(), "{value} beside {otherwise}");
            (Expr::literal(selector.width(), number), value)
        };
        let arms = arms.into_iter().map(arm).collect();
        let target = self.register(name, otherwise.width(), None);
        self.items.push(Item::Case { target: target.clone(), selector, arms, otherwise });
        target
    }

    /// Like [`Module::update`], for a register that is reset.
    pub fn update_or_reset(
        &mut self,
        clock: &Expr,
        reset: Reset,
        enable: Option<Expr>,
        target: &Expr,
        value: Expr,
    ) {
        assert_eq!(
            (reset.when.width(), reset.to.width()),
            (1, target.width()),
            "reset of {target}"
        );
        self.push_update(clock, Some(reset), enable, target, value);
    }

    /// Declares `depth` words. The first have `contents` at power-up, and the rest are undefined.
    pub fn memory(
        &mut self,
        name: impl Into<String>,
        width: u32,
        depth: u64,
        contents: impl IntoIterator<Item = BigUint>,
    ) -> Memory {
        let memory = Memory { name: self.claim(name.into()), width, depth };
        let contents: Vec<Expr> =
            contents.into_iter().map(|word| Expr::literal(width, word)).collect();
        assert!(depth > 0 && contents.len() as u64 <= depth, "`{}` is {depth} deep", memory.name);
        self.items.push(Item::Memory { memory: memory.clone(), contents });
        memory
    }
}

//! What a function computes, whatever its names, temporaries, helpers and kinds of loop.
//!
//! The function is run once on symbols, and each loop for one general iteration. A variable that
//! steps with a loop, be it an index or a pointer, becomes a multiple of that loop's counter. Helpers
//! are inlined, and the branches of an `if` are joined. What remains is a list of [`Store`]s, whose
//! values are in one normal form.

mod algebra;
mod calls;
mod evaluate;
mod linear;
mod loops;
mod reroll;
mod run;
mod spell;
mod values;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::run::{trace, trace_draws, trace_with};
pub use self::spell::{Speller, real_number};
pub use self::values::{Class, Id, LoopId, Node, Op, Origin, Table, Values};
use crate::syntax::{FunctionId, Name};

#[derive(Debug, Default)]
pub struct Flow {
    pub values: Values,
    pub loops: Vec<Loop>,
    pub stores: Vec<Store>,
    pub calls: Vec<Called>,
    /// The loop of each place where a real number is cut to a whole one.
    pub truncations: Vec<Option<LoopId>>,
    /// The calls of the generators that [`trace_draws`] was given.
    pub draws: Vec<Drawn>,
    /// The start of the function.
    pub entry: Site,
    pub result: Option<Id>,
    /// The places in `stores` for each variable.
    stores_by_root: FxHashMap<Id, Vec<usize>>,
}

#[derive(Debug, Default)]
pub struct Loop {
    pub parent: Option<LoopId>,
    pub trips: Option<Id>,
    /// What must hold for an iteration to run, beyond `trips`.
    pub conditions: Vec<Id>,
    /// How many of `conditions`, which come first, are those of the branches that lead to it.
    pub branches: usize,
    /// `None` in a helper.
    pub site: Option<Site>,
    /// The function's own call of the helper that it is in.
    pub helper: Option<Name>,
    /// Each variable that goes up by one, with its first value.
    pub counters: Vec<(Name, Id)>,
    /// The store whose written-out sum this loop stands for.
    pub rerolls: Option<usize>,
}

/// A stretch of the traced function, and what can be named before it.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub bytes: Range<usize>,
    /// The innermost last.
    pub names: Vec<Named>,
    /// The variables that the stretch assigns.
    pub changed: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: Name,
    pub place: Id,
    pub value: Id,
}

/// A place and its value at the end of an iteration. In the value, a place stands for what it held.
#[derive(Clone, Copy, Debug)]
pub struct Store {
    pub place: Id,
    pub value: Id,
    pub inside: Option<LoopId>,
}

#[derive(Debug)]
pub struct Called {
    pub name: Name,
    pub function: Option<FunctionId>,
    pub arguments: Vec<Id>,
    pub is_inlined: bool,
    pub inside: Option<LoopId>,
}

/// One call of a generator of random numbers.
#[derive(Debug)]
pub struct Drawn {
    pub generator: Name,
    /// A variable that stands for its result.
    pub value: Id,
    pub inside: Option<LoopId>,
}

/// What a caller is seen to pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    Number(f64),
    Table(Arc<Table>),
}

impl Flow {
    /// `innermost` and the loops around it, from the inside out.
    pub fn nest(&self, innermost: Option<LoopId>) -> Vec<LoopId> {
        std::iter::successors(innermost, |inner| self.loops[*inner].parent).collect()
    }

    /// The stores to any element of the array of `place`, to its members, or to what holds it.
    pub fn stores_to(&self, place: Id) -> impl Iterator<Item = &Store> {
        let indices = self.stores_by_root.get(&self.values.root(place)).into_iter().flatten();
        let stores = indices.map(|index| &self.stores[*index]);
        stores.filter(move |store| self.values.overlap(store.place, place))
    }

    /// Whether `inner` is `outer` or inside it. `None` is the whole function.
    pub fn is_within(&self, inner: Option<LoopId>, outer: Option<LoopId>) -> bool {
        outer.is_none_or(|outer| self.nest(inner).contains(&outer))
    }

    /// The nodes that `value` is made from, indices included, through the places that `follow` allows.
    pub fn derivation(&self, value: Id, follow: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut found, mut arrays) = (self.values.parts_and_indices(value), FxHashSet::default());
        let mut seen: FxHashSet<Id> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            next += 1;
            if self.values.is_place(node) && follow(node) && arrays.insert(self.values.array(node))
            {
                for store in self.stores_to(node) {
                    let parts = self.values.parts_and_indices(store.value);
                    found.extend(parts.into_iter().filter(|id| seen.insert(*id)));
                }
            }
        }
        found
    }

    /// Whether `place` is a local, or a member of one, and no array.
    pub fn is_temporary(&self, place: Id) -> bool {
        self.values.is_place(place)
            && self.values.origin(place) == Origin::Local
            && self.values.indices(place).next().is_none()
            && self.values.rank(place) <= Some(0)
    }

    /// The conditions of the branches that lead to the loop `inside`.
    pub fn branches(&self, inside: LoopId) -> Vec<Id> {
        let nest = self.nest(Some(inside)).into_iter().map(|one| &self.loops[one]);
        nest.flat_map(|one| &one.conditions[..one.branches]).copied().collect()
    }

    pub fn known(&self, value: Id) -> Option<Known> {
        let table = || self.values.table(value).map(Known::Table);
        self.values.constant(value).map(Known::Number).or_else(table)
    }

    fn record(&mut self, store: Store) {
        let root = self.values.root(store.place);
        self.stores_by_root.entry(root).or_default().push(self.stores.len());
        self.stores.push(store);
    }
}

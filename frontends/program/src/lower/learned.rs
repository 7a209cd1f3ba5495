//! What one pass finds out for the next.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{Class, Kind, Ty, Type};

/// A node of the syntax tree, as one chain of calls reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(u64);

impl Site {
    pub fn with(self, number: u64) -> Self {
        let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        Self(mix(mix(self.0).wrapping_add(mix(number ^ 0x9e37_79b9_7f4a_7c15))))
    }

    pub fn of<T>(self, node: &T) -> Self {
        self.with(std::ptr::from_ref(node).addr() as u64)
    }
}

#[derive(Default)]
pub struct Learned {
    /// This pass has added something, so it is void.
    pub is_new: bool,
    /// What each open type is known to equal, and what it is taken for until then.
    open: Vec<(Option<Ty>, Kind)>,
    open_at: FxHashMap<Site, usize>,
    /// For each loop, the variables that it changes, in a fixed order, with their types.
    pub changed: FxHashMap<Site, Vec<(Site, Type)>>,
    /// For each loop, how many scopes around it its `break`s and `return`s leave.
    pub exits: BTreeMap<Site, BTreeSet<u32>>,
    /// Loops after the stream that take a cycle for each turn.
    pub rolled: FxHashSet<Site>,
    /// Dimensions of arrays whose elements are each held apart, and have no address.
    pub spread: FxHashSet<Site>,
}

impl Learned {
    /// The type of the literal at `site`.
    pub fn open(&mut self, site: Site, guess: Kind) -> Ty {
        let open = &mut self.open;
        Ty::Open(*self.open_at.entry(site).or_insert_with(|| {
            open.push((None, guess));
            open.len() - 1
        }))
    }

    fn root(&self, mut ty: Ty) -> Ty {
        while let Ty::Open(number) = ty
            && let Some(other) = self.open[number].0
        {
            ty = other;
        }
        ty
    }

    pub fn kind(&self, ty: Ty) -> Kind {
        match self.root(ty) {
            Ty::Known(kind) => kind,
            Ty::Open(number) => self.open[number].1,
        }
    }

    pub fn is_open(&self, ty: Ty) -> bool {
        matches!(self.root(ty), Ty::Open(_))
    }

    /// Whether both can be one type, as they are from now on.
    pub fn unify(&mut self, a: Ty, b: Ty) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        let is_float = |ty| self.kind(ty).class == Class::Float;
        let (open, other) = match (a, b) {
            _ if a == b => return true,
            (Ty::Open(open), other) if !is_float(a) || is_float(b) => (open, other),
            (other, Ty::Open(open)) if !is_float(b) || is_float(a) => (open, other),
            _ => return false,
        };
        if self.kind(other).class == Class::Bool {
            return false;
        }
        self.is_new |= self.open[open].1 != self.kind(other);
        self.open[open].0 = Some(other);
        true
    }

    /// What both types say together, if they agree.
    pub fn merge(&mut self, a: &Type, b: &Type) -> Option<Type> {
        Some(match (a, b) {
            (Type::Unknown, known) | (known, Type::Unknown) => known.clone(),
            (Type::Scalar(x), Type::Scalar(y)) => self.unify(*x, *y).then(|| a.clone())?,
            (Type::Record(name, xs), Type::Record(other, ys))
                if name == other && xs.len() == ys.len() =>
            {
                let fields = xs.iter().zip(ys).map(|(x, y)| self.merge(x, y));
                Type::Record(name.clone(), fields.collect::<Option<_>>()?)
            }
            // Two vectors of different lengths may both be held as arrays.
            (Type::Sequence(x, length), Type::Sequence(y, other)) => {
                Type::Sequence(self.merge(x, y)?.into(), length.or(*other))
            }
            _ => return None,
        })
    }
}

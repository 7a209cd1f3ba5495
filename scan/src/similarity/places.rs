//! Unifies what is read and written: scalars, variables and the elements of arrays.

use super::{Embedding, Equation, FIRST_APART, Matcher, NO_ARRAY, Read, SLIGHT};
use crate::flow::{Id, LoopId, Node, Origin, Store};
use crate::pattern::is_wildcard;

/// The most stores that carry a result from its accumulator to its array.
const LONGEST_CHAIN: usize = 4;

enum Role {
    /// An argument that is a number.
    Scalar,
    /// One value that is carried from one iteration to the next.
    Variable,
    /// A local array, which a function may keep in any shape.
    Scratch,
    Array,
}

impl Matcher<'_> {
    fn role(&self, ours: Id) -> Role {
        let own = &self.form.flow.values;
        match self.form.argument(ours) {
            _ if self.form.is_scalar(ours) => Role::Scalar,
            Some(argument) if argument.is_const => Role::Array,
            _ if own.is_fixed(ours) && !own.indices(ours).any(|index| is_wildcard(own, index)) => {
                Role::Variable
            }
            Some(_) => Role::Array,
            None => Role::Scratch,
        }
    }

    /// Whether `value` is the same throughout the paired loops.
    pub(super) fn is_steady(&self, value: Id) -> bool {
        let (flow, values) = (self.flow, &self.flow.values);
        let is_written = |place: &Id| {
            let mut stores = flow.stores_to(*place);
            stores.any(|store| {
                self.pairs.iter().any(|pair| flow.is_within(store.inside, Some(pair.1)))
            })
        };
        let places = values.places(value);
        !self.pairs.iter().any(|pair| values.varies(value, pair.1))
            && !places.contains(&self.theirs.place)
            && !places.iter().any(is_written)
    }

    pub(super) fn counter(
        &self,
        ours: LoopId,
        theirs: Id,
        so_far: &Embedding,
    ) -> Option<Embedding> {
        let paired = self.pairs.iter().find(|pair| pair.0 == ours)?.1;
        match self.flow.values.node(theirs) {
            Node::Counter(inside) => (*inside == paired).then(|| so_far.clone()),
            _ => self
                .flow
                .linear(theirs)
                .slopes
                .iter()
                .any(|slope| slope.inside == paired)
                .then(|| so_far.clone().deviating(FIRST_APART, SLIGHT)),
        }
    }

    pub(super) fn read(&self, ours: Id, theirs: Id, so_far: &Embedding) -> Option<Embedding> {
        let values = &self.flow.values;
        let is_computed = |place: &Id| {
            self.flow.is_temporary(*place) && self.flow.stores_to(*place).next().is_some()
        };
        match self.role(ours) {
            Role::Scalar
                if ours == self.ours.value && values.places(theirs).iter().any(is_computed) =>
            {
                None
            }
            Role::Scalar => self.is_steady(theirs).then(|| {
                let mut embedding = so_far.clone();
                embedding.equations.push(Equation {
                    scalars: vec![(ours, 1.0)],
                    terms: vec![(theirs, 1.0)],
                    constant: 0.0,
                });
                embedding
            }),
            Role::Variable => self.variable(ours, theirs, so_far),
            Role::Array if ours == self.ours.place => {
                (theirs == self.theirs.place).then(|| so_far.clone())
            }
            Role::Scratch => {
                let is_kept = values.origin(theirs) == Origin::Local
                    || self.flow.stores_to(theirs).next().is_some();
                (values.is_place(theirs)
                    && is_kept
                    && self.searches_own_result(ours, theirs, so_far))
                .then(|| so_far.clone())
            }
            Role::Array => self.element(ours, theirs, so_far),
        }
    }

    /// A search among partial results must be among those that were matched, or copies of them.
    fn searches_own_result(&self, ours: Id, theirs: Id, so_far: &Embedding) -> bool {
        let (own, values) = (&self.form.flow.values, &self.flow.values);
        let mut matched = (self.form.stores.iter().zip(&so_far.writes))
            .filter(|(store, _)| own.root(store.place) == own.root(ours))
            .map(|(_, write)| self.flow.stores[write.chain[0]].place);
        let is_searched = |result: Id| {
            let is_copy = |store: &Store| {
                values.overlap(store.place, theirs) && values.places(store.value) == [result]
            };
            values.overlap(result, theirs) || self.flow.stores.iter().any(is_copy)
        };
        !self.is_comparison() || matched.all(is_searched)
    }

    fn variable(&self, ours: Id, theirs: Id, so_far: &Embedding) -> Option<Embedding> {
        let values = &self.flow.values;
        let known = so_far.variables.iter().find(|pair| pair.0 == ours || pair.1 == theirs);
        match known {
            _ if !values.is_place(theirs) => None,
            Some(pair) if *pair == (ours, theirs) => Some(so_far.clone()),
            Some(&(own, place)) => {
                let is_copy =
                    self.flow.stores_to(theirs).any(|store| values.places(store.value) == [place]);
                let is_neighbour =
                    !values.is_fixed(place) && values.array(place) == values.array(theirs);
                (own == ours && (is_copy || is_neighbour))
                    .then(|| so_far.clone().deviating("it keeps a variable in an array", SLIGHT))
            }
            None => {
                let mut embedding = so_far.clone();
                embedding.variables.push((ours, theirs));
                Some(embedding)
            }
        }
    }

    fn element(&self, ours: Id, value: Id, so_far: &Embedding) -> Option<Embedding> {
        let (own, values) = (&self.form.flow.values, &self.flow.values);
        let name = &self.form.argument(ours)?.name;
        let is_weight = self
            .kernel
            .settings
            .weights
            .as_ref()
            .is_some_and(|weights| weights.arrays.contains(name));
        let is_formula =
            |arm: Id| is_weight && values.places(arm).iter().all(|place| values.is_fixed(*place));
        let is_data = |arm: Id| {
            values.is_place(arm)
                || matches!(values.node(arm), Node::Call(_, given, _) if given.is_empty())
        };
        let is_usable =
            |arm: &Id| (is_data(*arm) || is_formula(*arm)) && self.moves_alike(ours, *arm);
        let place = values.arms(value).into_iter().find(is_usable)?;
        let is_input = |id: Id| self.form.argument(id).is_some_and(|argument| argument.is_const);
        let agrees = |read: &Read| {
            let is_same_array = values.array(read.place) == values.array(place);
            match (own.root(read.pattern) == own.root(ours), read.pattern == ours) {
                (_, true) => {
                    read.place == place
                        || is_same_array
                            && (values.is_fixed(place) || !values.vary_alike(read.place, place))
                }
                (true, _) => is_same_array && read.place != place,
                _ => {
                    read.place != place
                        && (!is_same_array
                            || own.vary_alike(read.pattern, ours)
                                && is_input(read.pattern)
                                && is_input(ours))
                }
            }
        };
        let is_own_target = own.root(ours) == own.root(self.ours.place);
        let target_agrees = !is_own_target
            || place != self.theirs.place && values.overlap(place, self.theirs.place);
        (target_agrees && so_far.reads.iter().all(agrees)).then(|| {
            let mut embedding = so_far.clone();
            embedding.reads.push(Read { pattern: ours, value, place });
            embedding
        })
    }

    /// Whether the two move with the same loops, and in the same ratio where loops share an index.
    fn moves_alike(&self, ours: Id, theirs: Id) -> bool {
        let (own, flow) = (&self.form.flow, self.flow);
        let (own_slopes, slopes) = (own.slopes(ours), flow.slopes(theirs));
        let is_loose = own.values.indices(ours).any(|index| is_wildcard(&own.values, index));
        let paired = |own: LoopId| self.pairs.iter().find(|pair| pair.0 == own).map(|pair| pair.1);
        let slope = |own: LoopId| slopes.iter().find(|slope| Some(slope.inside) == paired(own));
        let same_loops = self.pairs.iter().all(|&(own, inside)| {
            // An index that goes round is a variable that the loop sets.
            let is_set = |index: Id| {
                flow.is_temporary(index)
                    && flow.stores_to(index).any(|store| store.inside == Some(inside))
            };
            let moves = slope(own).is_some()
                || flow.values.varies(theirs, inside)
                || is_loose && flow.values.indices(theirs).any(is_set);
            if own_slopes.iter().any(|slope| slope.inside == own) {
                moves
            } else {
                is_loose || !moves
            }
        });
        let same_ratios = own_slopes.windows(2).all(|two| {
            let ratio = || slope(two[0].inside)?.per(slope(two[1].inside)?);
            two[0].per(&two[1]).is_none_or(|own| ratio().map(f64::abs) == Some(own.abs()))
        });
        let is_looked_up = || {
            let mut places =
                flow.values.indices(theirs).flat_map(|index| flow.values.places(index));
            places.any(|place| self.pairs.iter().any(|pair| flow.values.varies(place, pair.1)))
        };
        same_loops && same_ratios && (is_loose || !is_looked_up())
    }

    /// Follows the function's result to the place that stands for the pattern's.
    pub(super) fn target(&self, mut embedding: Embedding) -> Option<Embedding> {
        let (flow, values, ours) = (self.flow, &self.flow.values, self.ours.place);
        match self.role(ours) {
            Role::Scalar | Role::Scratch => return Some(embedding),
            Role::Variable => return self.variable(ours, self.theirs.place, &embedding),
            Role::Array => {}
        }
        let own = &self.form.flow.values;
        let is_same_array = |read: &&Read| own.root(read.pattern) == own.root(ours);
        if embedding
            .reads
            .iter()
            .filter(is_same_array)
            .any(|read| !values.overlap(read.place, self.theirs.place))
        {
            return None;
        }
        let (write, earlier) = embedding.writes.split_last_mut()?;
        if earlier.iter().any(|other| other.chain[0] == write.chain[0])
            && own.parts(self.ours.value).contains(&ours)
        {
            return None;
        }
        let mut chains = std::collections::VecDeque::from([write.chain.clone()]);
        while let Some(chain) = chains.pop_front() {
            let last = *chain.last()?;
            let place = flow.stores[last].place;
            if self.moves_alike(ours, place) {
                write.chain = chain;
                return Some(embedding);
            } else if chain.len() < LONGEST_CHAIN && chains.len() < LONGEST_CHAIN {
                let carries = |index: &usize| {
                    let store = flow.stores[*index];
                    store.place != place
                        && values
                            .places(store.value)
                            .iter()
                            .any(|read| values.overlap(*read, place))
                };
                chains.extend(
                    (last + 1..flow.stores.len())
                        .filter(carries)
                        .map(|next| [&chain[..], &[next]].concat()),
                );
            }
        }
        // A function may use its result at once, and keep it in no array.
        let is_used_at_once = flow.is_temporary(self.theirs.place) && self.form.stores.len() > 1;
        is_used_at_once.then(|| embedding.deviating(NO_ARRAY, SLIGHT))
    }
}

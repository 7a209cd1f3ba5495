//! The ways in which a pattern's stores occur in a function.
//!
//! Each store of the pattern is tried on each of the function's, with their loops paired in every
//! order. The two values are then unified: operands in any order, arrays by how their indices move
//! with the loops, and through guards and scale factors. What does not agree has a cost, and the
//! score is what is left of 1. Offsets and strides are left to `interface`, which copies the data.

mod delay;
mod operators;
mod places;
mod weights;

use std::cell::Cell;

pub use self::weights::recognise;
use crate::flow::{Class, Flow, Id, LoopId, Node, Store};
use crate::pattern::{Form, Kernel};

/// Something is written in another way.
const SLIGHT: f64 = 0.05;
/// Something may be another computation.
const MARKED: f64 = 0.15;
/// Something is another computation.
const GRAVE: f64 = 0.3;
/// An embedding that costs more is dropped.
const DEAREST: f64 = 0.5;
/// Deviations that do not change which iteration of a search wins.
pub const FIRST_APART: &str = "it treats the first iteration apart, or counts in another way";
pub const NO_ARRAY: &str = "it keeps its results in no array";
const MOST_KEPT: usize = 8;
/// The pairs of values that are compared for one form and one function.
const BUDGET: usize = 50_000;

#[derive(Clone, Debug, Default)]
pub struct Embedding {
    /// A loop of the pattern with one of the function, which may have split it in several.
    pub loops: Vec<(LoopId, LoopId)>,
    /// The function's loop around all that is matched.
    pub outer: Option<LoopId>,
    pub reads: Vec<Read>,
    /// One for each store of the pattern.
    pub writes: Vec<Write>,
    /// A variable of the pattern with a place of the function.
    pub variables: Vec<(Id, Id)>,
    pub equations: Vec<Equation>,
    pub guards: Vec<Guard>,
    /// The values that undefined functions of the pattern stand for.
    pub wildcards: Vec<(Id, Id)>,
    /// What the function does otherwise, so that the kernel cannot replace it.
    pub deviations: Vec<&'static str>,
    pub cost: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub pattern: Id,
    /// `place`, or a choice between it and what stands beyond the array's edge.
    pub value: Id,
    pub place: Id,
}

#[derive(Clone, Debug)]
pub struct Write {
    /// The matched store, and those that carry its result on to the pattern's array.
    pub chain: Vec<usize>,
    /// What the function multiplies each term by.
    pub times: f64,
    pub factors: Vec<Id>,
}

/// A sum of the pattern's scalars equals a sum of the function's values.
#[derive(Clone, Debug)]
pub struct Equation {
    pub scalars: Vec<(Id, f64)>,
    pub terms: Vec<(Id, f64)>,
    pub constant: f64,
}

/// A condition under which the function computes a matched value.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub condition: Id,
    pub holds: bool,
    /// Whether nothing is added otherwise.
    pub skips: bool,
}

impl Embedding {
    fn deviating(mut self, how: &'static str, cost: f64) -> Self {
        self.deviations.push(how);
        self.cost += cost;
        self
    }

    pub fn is_paired(&self, theirs: LoopId) -> bool {
        self.loops.iter().any(|pair| pair.1 == theirs)
    }

    /// The function's loop that holds the first store, and is the outermost that is paired.
    pub fn region(&self, flow: &Flow) -> Option<LoopId> {
        let nest = flow.nest(flow.stores[self.writes.first()?.chain[0]].inside);
        nest.into_iter().rfind(|theirs| self.is_paired(*theirs))
    }
}

/// Compares one store of a pattern with one of a function.
struct Matcher<'m> {
    kernel: &'m Kernel,
    form: &'m Form,
    flow: &'m Flow,
    ours: Store,
    theirs: Store,
    /// The loops around the two stores.
    pairs: Vec<(LoopId, LoopId)>,
    budget: &'m Cell<usize>,
}

/// The cheapest come first.
pub fn embeddings(kernel: &Kernel, form: &Form, flow: &Flow) -> Vec<Embedding> {
    let budget = Cell::new(BUDGET);
    let mut found = vec![Embedding::default(); usize::from(!form.stores.is_empty())];
    for ours in &form.stores {
        let (own_nest, mut next) = (form.flow.nest(ours.inside), Vec::new());
        for (index, theirs) in flow.stores.iter().enumerate() {
            if found.is_empty() || flow.values.constant(theirs.value).is_some() {
                continue;
            }
            let nest = flow.nest(theirs.inside);
            let is_rerolled =
                nest.first().is_some_and(|inner| flow.loops[*inner].rerolls.is_some());
            if nest.len() < own_nest.len() || is_rerolled && kernel.settings.weights.is_none() {
                continue;
            }
            let outer = nest.get(own_nest.len()).copied();
            for order in orders(&nest[..own_nest.len()]) {
                let pairs = own_nest.iter().copied().zip(order).collect();
                let matcher = Matcher {
                    kernel,
                    form,
                    flow,
                    ours: *ours,
                    theirs: *theirs,
                    pairs,
                    budget: &budget,
                };
                for earlier in found
                    .iter()
                    .filter(|earlier| earlier.writes.is_empty() || earlier.outer == outer)
                {
                    next.extend(matcher.store(index, Embedding { outer, ..earlier.clone() }));
                }
            }
        }
        found = cheapest(next, 4 * MOST_KEPT);
    }
    let judged =
        found.into_iter().filter_map(|embedding| in_context(kernel, form, flow, embedding));
    cheapest(judged.collect(), MOST_KEPT)
}

fn cheapest(mut all: Vec<Embedding>, count: usize) -> Vec<Embedding> {
    all.retain(|embedding| embedding.cost <= DEAREST);
    all.sort_by(|a, b| a.cost.total_cmp(&b.cost).then(a.deviations.len().cmp(&b.deviations.len())));
    all.truncate(count);
    all
}

fn orders(loops: &[LoopId]) -> Vec<Vec<LoopId>> {
    let insert = |order: Vec<LoopId>, next: LoopId| {
        (0..=order.len()).rev().map(move |at| [&order[..at], &[next], &order[at..]].concat())
    };
    loops.iter().fold(vec![Vec::new()], |all, next| {
        all.into_iter().flat_map(|order| insert(order, *next)).collect()
    })
}

impl Matcher<'_> {
    fn store(&self, index: usize, mut embedding: Embedding) -> Vec<Embedding> {
        for pair in &self.pairs {
            match embedding.loops.iter().find(|known| known.1 == pair.1) {
                Some(known) if known != pair => return Vec::new(),
                Some(_) => {}
                None => embedding.loops.push(*pair),
            }
        }
        embedding.writes.push(Write { chain: vec![index], times: 1.0, factors: Vec::new() });
        let found = self.value(self.ours.value, self.theirs.value, &embedding);
        found.into_iter().filter_map(|embedding| self.target(embedding)).collect()
    }
}

/// Adds the cost of what else the function does with the matched places.
fn in_context(
    kernel: &Kernel,
    form: &Form,
    flow: &Flow,
    mut embedding: Embedding,
) -> Option<Embedding> {
    let line = kernel.settings_of(form).and_then(|own| own.delay_line.as_deref());
    if line.is_some_and(|line| !delay::keeps_samples(form, line, flow, &embedding)) {
        return None;
    }
    let (values, region) = (&flow.values, embedding.region(flow));
    let matched: Vec<usize> =
        embedding.writes.iter().flat_map(|write| write.chain.clone()).collect();
    let results: Vec<Id> = matched.iter().map(|index| flow.stores[*index].place).collect();
    let inputs = embedding
        .reads
        .iter()
        .filter(|read| form.argument(read.pattern).is_some_and(|own| own.is_const));
    let inputs: Vec<Id> = inputs.map(|read| read.place).collect();
    let is_among = |all: &[Id], place: &Id| all.iter().any(|known| values.overlap(*known, *place));
    let is_read =
        |place: &Id| embedding.reads.iter().any(|read| values.overlap(read.place, *place));

    let first = flow.stores[matched[0]];
    let is_sum = matches!(form.flow.values.node(form.stores[0].value), Node::Sum(..));
    let around = first.inside.and_then(|inner| flow.loops[inner].parent);
    let (mut feeds_back, mut adds_more, mut is_reset) = (false, false, false);
    for (index, store) in flow.stores.iter().enumerate() {
        let is_inside = region.is_some() && flow.is_within(store.inside, region);
        let is_result = is_among(&results, &store.place);
        if is_inside && is_among(&inputs, &store.place) && !inputs.contains(&store.place) {
            let sources = match is_sum {
                true => flow.derivation(store.value, |_| true),
                false => values.places(store.value),
            };
            feeds_back |= is_result || sources.iter().any(|place| is_among(&results, place));
        }
        if is_result && !matched.contains(&index) && flow.is_within(store.inside, around) {
            let places = values.places(store.value);
            let is_foreign =
                |place: &Id| !values.is_fixed(*place) && !is_read(place) && *place != store.place;
            adds_more |= is_sum
                && store.inside != around
                && places.contains(&store.place)
                && places.iter().any(is_foreign);
        }
        is_reset |=
            store.place == first.place && is_inside && values.constant(store.value).is_some();
    }
    // As in a convolution of images, the sum goes on in a loop that the pattern lacks.
    let sums_further = embedding.outer.is_some_and(|outer| {
        let is_moving =
            embedding.reads.iter().filter(|read| values.varies(read.place, outer)).count() > 1;
        is_sum
            && is_moving
            && !is_reset
            && !values.varies(first.place, outer)
            && !flow.is_temporary(first.place)
    });
    let is_whole = |read: &Read| {
        form.flow.values.class(read.pattern) == Class::Real
            && values.class(read.place) == Class::Whole
            && values.table(read.place).is_none()
    };
    if embedding.reads.iter().any(is_whole) {
        let reals_only = kernel.settings_of(form).is_some_and(|own| own.reals_only);
        embedding.cost += if reals_only { GRAVE } else { SLIGHT };
    }
    // As in a substitution, the sum goes into an array that it is made from.
    feeds_back |= is_sum
        && embedding.variables.iter().any(|pair| {
            pair.1 == first.place
                && is_read(&pair.1)
                && !inputs.contains(&pair.1)
                && !form.starts.iter().any(|start| start.0 == pair.0)
        });
    if adds_more || sums_further {
        embedding = embedding.deviating("it adds further terms to the same sum", GRAVE);
    }
    (!feeds_back).then_some(embedding)
}

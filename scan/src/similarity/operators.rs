//! Unifies values, operator by operator.

use std::borrow::Cow;

use super::{Embedding, Equation, GRAVE, Guard, MARKED, MOST_KEPT, Matcher, SLIGHT, cheapest};
use crate::flow::{Id, Node, Op};

/// Operands beyond these make another computation.
const MOST_OPERANDS: usize = 12;

type Term = (Id, f64);

impl Matcher<'_> {
    pub(super) fn value(&self, ours: Id, theirs: Id, so_far: &Embedding) -> Vec<Embedding> {
        let Some(left) = self.budget.get().checked_sub(1) else { return Vec::new() };
        self.budget.set(left);
        let found = self.directly(ours, theirs, so_far);
        cheapest(
            if found.is_empty() { self.looking_through(ours, theirs, so_far) } else { found },
            MOST_KEPT,
        )
    }

    fn directly(&self, ours: Id, theirs: Id, so_far: &Embedding) -> Vec<Embedding> {
        let values = &self.flow.values;
        match self.form.flow.values.node(ours) {
            Node::Call(name, choices, _) if &**name == "either" => {
                choices.iter().flat_map(|choice| self.value(*choice, theirs, so_far)).collect()
            }
            Node::Call(_, arguments, _) => self.wildcard(ours, arguments, theirs, so_far),
            Node::Number { .. } => match values.constant(theirs) {
                own if own == self.form.flow.values.constant(ours) => vec![so_far.clone()],
                Some(_) => vec![so_far.clone().deviating("it has another constant", MARKED)],
                None => Vec::new(),
            },
            Node::Counter(inside) => self.counter(*inside, theirs, so_far).into_iter().collect(),
            Node::Variable(_) | Node::Element(..) | Node::Member(..) => {
                self.read(ours, theirs, so_far).into_iter().collect()
            }
            Node::Sum(..) => self.sum(ours, theirs, 1.0, so_far),
            Node::Apply(Op::Product, _) => match values.terms(theirs) {
                (terms, 0.0) if terms.len() == 1 => self.product(ours, terms[0], so_far),
                _ => Vec::new(),
            },
            Node::Apply(Op::Select, own) => values
                .applied(Op::Select, theirs)
                .map_or(Vec::new(), |all| self.select(own, all, so_far)),
            Node::Apply(Op::Abs, own) => values
                .applied(Op::Abs, theirs)
                .map_or(Vec::new(), |all| self.of_either_sign(own[0], all[0], so_far)),
            Node::Apply(
                op @ (Op::Min | Op::Max | Op::Xor | Op::And | Op::Or | Op::Equal | Op::Both),
                own,
            ) => {
                let unit = |all: &[Id]| all.iter().map(|id| (*id, 1.0)).collect::<Vec<_>>();
                let Some(all) = values.applied(*op, theirs) else { return Vec::new() };
                let found = self.in_any_order(&unit(own), unit(all), so_far).into_iter();
                found
                    .map(|(one, spare)| {
                        if spare.is_empty() {
                            one
                        } else {
                            let is_bound =
                                *op == Op::Min && spare.iter().all(|term| values.is_fixed(term.0));
                            one.deviating(
                                "it has further operands",
                                if is_bound { SLIGHT } else { GRAVE },
                            )
                        }
                    })
                    .collect()
            }
            Node::Apply(op, own) => values
                .applied(*op, theirs)
                .map_or(Vec::new(), |all| self.in_order(own, all, so_far)),
            Node::Lambda(_) => Vec::new(),
        }
    }

    fn looking_through(&self, ours: Id, theirs: Id, so_far: &Embedding) -> Vec<Embedding> {
        let values = &self.flow.values;
        match values.node(theirs) {
            Node::Apply(Op::Select, operands) => {
                let arm = |(holds, taken, other): (bool, Id, Id)| {
                    let skips = values.constant(other) == Some(0.0) || other == self.theirs.place;
                    let mut guarded = so_far.clone();
                    guarded.guards.push(Guard { condition: operands[0], holds, skips });
                    self.value(ours, taken, &guarded)
                };
                [(true, operands[1], operands[2]), (false, operands[2], operands[1])]
                    .into_iter()
                    .flat_map(arm)
                    .collect()
            }
            // The least root is the root of the least value.
            Node::Apply(Op::Root, inner) if self.is_comparison() => {
                self.value(ours, inner[0], so_far)
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn is_comparison(&self) -> bool {
        matches!(
            self.form.flow.values.node(self.ours.value),
            Node::Apply(Op::Select | Op::Min | Op::Max, _)
        )
    }

    fn in_order(&self, ours: &[Id], theirs: &[Id], so_far: &Embedding) -> Vec<Embedding> {
        let mut pairs = ours.iter().zip(theirs);
        let start = match pairs.next() {
            _ if ours.len() != theirs.len() => Vec::new(),
            Some((a, b)) => self.value(*a, *b, so_far),
            None => vec![so_far.clone()],
        };
        pairs
            .fold(start, |all, (a, b)| all.iter().flat_map(|one| self.value(*a, *b, one)).collect())
    }

    /// Each way to give every one of `ours` its own of `theirs`, with those that are left.
    fn in_any_order(
        &self,
        ours: &[Term],
        theirs: Vec<Term>,
        so_far: &Embedding,
    ) -> Vec<(Embedding, Vec<Term>)> {
        if !(ours.len()..=MOST_OPERANDS).contains(&theirs.len()) {
            return Vec::new();
        }
        let Some((first, others)) = ours.split_first() else {
            return vec![(so_far.clone(), theirs)];
        };
        let found = self.with_term(*first, [(so_far, &theirs)]);
        others.iter().fold(found, |found, own| {
            self.with_term(*own, found.iter().map(|(embedding, left)| (embedding, left)))
        })
    }

    /// The cheapest ways to go on from `earlier`, in which `own` takes one of the terms that are left.
    fn with_term<'e>(
        &self,
        own: Term,
        earlier: impl IntoIterator<Item = (&'e Embedding, &'e Vec<Term>)>,
    ) -> Vec<(Embedding, Vec<Term>)> {
        let mut found = Vec::new();
        for (embedding, left) in earlier {
            for (index, other) in left.iter().enumerate() {
                let rest = || [&left[..index], &left[index + 1..]].concat();
                let ways = self.term(own, *other, embedding);
                found.extend(ways.into_iter().map(|one| (one, rest())));
            }
        }
        found.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        found.truncate(MOST_KEPT);
        found
    }

    fn term(
        &self,
        (ours, own_times): Term,
        (theirs, times): Term,
        so_far: &Embedding,
    ) -> Vec<Embedding> {
        if own_times == times {
            self.value(ours, theirs, so_far)
        } else if self.form.flow.values.applied(Op::Product, ours).is_some() {
            self.product(ours, (theirs, times / own_times), so_far)
        } else if own_times * times > 0.0 && theirs != self.theirs.place {
            self.value(
                ours,
                theirs,
                &so_far.clone().deviating("it has another coefficient", MARKED),
            )
        } else {
            Vec::new()
        }
    }

    fn of_either_sign(&self, ours: Id, theirs: Id, so_far: &Embedding) -> Vec<Embedding> {
        match (self.form.flow.values.node(ours), self.flow.values.node(theirs)) {
            (Node::Sum(..), Node::Sum(..)) => [1.0, -1.0]
                .into_iter()
                .flat_map(|sign| self.sum(ours, theirs, sign, so_far))
                .collect(),
            _ => self.value(ours, theirs, so_far),
        }
    }

    fn sum(&self, ours: Id, theirs: Id, sign: f64, so_far: &Embedding) -> Vec<Embedding> {
        let (own_terms, own_constant) = self.form.flow.values.terms(ours);
        let (scalars, own_terms): (Vec<Term>, Vec<Term>) =
            own_terms.into_iter().partition(|term| self.form.is_scalar(term.0));
        let (mut start, mut terms) = (Cow::Borrowed(so_far), Vec::new());
        let constant = self.unguarded_terms((theirs, sign), &mut terms, &mut start) - own_constant;
        let settle = |(mut embedding, spare): (Embedding, Vec<Term>)| {
            if !scalars.is_empty() && spare.iter().all(|term| self.is_steady(term.0)) {
                embedding.equations.push(Equation {
                    scalars: scalars.clone(),
                    terms: spare,
                    constant,
                });
            } else if !spare.is_empty() || constant != 0.0 {
                return embedding.deviating("it has further terms", GRAVE);
            }
            embedding
        };
        self.in_any_order(&own_terms, terms, &start).into_iter().map(settle).collect()
    }

    /// Lists the terms of a sum, also those that are added under a condition. Returns its constant.
    fn unguarded_terms(
        &self,
        (sum, scale): Term,
        terms: &mut Vec<Term>,
        embedding: &mut Cow<Embedding>,
    ) -> f64 {
        let values = &self.flow.values;
        let (own, mut constant) = values.terms(sum);
        constant *= scale;
        for (term, times) in own {
            let arms = values.applied(Op::Select, term).unwrap_or_default();
            match (1..arms.len()).find(|arm| values.constant(arms[*arm]) == Some(0.0)) {
                Some(zero) => {
                    embedding.to_mut().guards.push(Guard {
                        condition: arms[0],
                        holds: zero == 2,
                        skips: true,
                    });
                    constant +=
                        self.unguarded_terms((arms[3 - zero], times * scale), terms, embedding);
                }
                None => terms.push((term, times * scale)),
            }
        }
        constant
    }

    fn product(&self, ours: Id, (theirs, times): Term, so_far: &Embedding) -> Vec<Embedding> {
        let (own, all) = (self.form.flow.values.factors(ours), self.flow.values.factors(theirs));
        let (scalars, own): (Vec<Id>, Vec<Id>) =
            own.into_iter().partition(|id| self.form.is_scalar(*id));
        let found = match (&own[..], &all[..]) {
            ([a, b], [c, d]) if a == b && c == d => self
                .of_either_sign(*a, *c, so_far)
                .into_iter()
                .map(|one| (one, Vec::new()))
                .collect(),
            _ => {
                let unit = |all: &[Id]| all.iter().map(|id| (*id, 1.0)).collect::<Vec<_>>();
                self.in_any_order(&unit(&own), unit(&all), so_far)
            }
        };
        found
            .into_iter()
            .filter_map(|(embedding, spare)| self.scaled(embedding, &scalars, spare, times))
            .collect()
    }

    /// Accounts for the factors of a product that no array or variable of the pattern took.
    fn scaled(
        &self,
        mut embedding: Embedding,
        scalars: &[Id],
        mut spare: Vec<Term>,
        mut times: f64,
    ) -> Option<Embedding> {
        for scalar in scalars {
            let (terms, constant) = match spare.iter().position(|factor| self.is_steady(factor.0)) {
                Some(at) => (vec![(spare.remove(at).0, times)], 0.0),
                None if times != 1.0 => (Vec::new(), times),
                None => return None,
            };
            embedding.equations.push(Equation { scalars: vec![(*scalar, 1.0)], terms, constant });
            times = 1.0;
        }
        let own = &self.form.flow.values;
        let (added, _) = own.terms(self.ours.value);
        let is_plain_sum = added.len() == 2
            && added.contains(&(self.ours.place, 1.0))
            && self.form.argument(self.ours.place).is_some();
        let is_data = |factor: &Term| {
            self.flow.values.places(factor.0).iter().any(|place| !self.is_steady(*place))
        };
        Some(match embedding.writes.last_mut() {
            _ if spare.is_empty() && times == 1.0 => embedding,
            Some(write) if is_plain_sum && spare.iter().all(|factor| self.is_steady(factor.0)) => {
                write.times *= times;
                write.factors.extend(spare.iter().map(|factor| factor.0));
                embedding
            }
            _ if times < 0.0 && !is_plain_sum => return None,
            _ if spare.iter().any(is_data) => embedding.deviating("it has further factors", GRAVE),
            _ => embedding.deviating("it has further factors", MARKED),
        })
    }

    fn select(&self, ours: &[Id], theirs: &[Id], so_far: &Embedding) -> Vec<Embedding> {
        let values = &self.flow.values;
        let Some((small, large, is_strict)) = self.form.flow.values.comparison(ours[0]) else {
            return self.in_order(ours, theirs, so_far);
        };
        let (own, tests, mut found) =
            ([small, large, ours[1], ours[2]], values.tests(theirs[0]), Vec::new());
        for (less, more, strictly) in tests.iter().filter_map(|test| values.comparison(*test)) {
            for (all, strictly) in [
                ([less, more, theirs[1], theirs[2]], strictly),
                ([more, less, theirs[2], theirs[1]], !strictly),
            ] {
                let start = match (tests.len() > 1, strictly != is_strict) {
                    (true, _) => {
                        so_far.clone().deviating("its comparison has further conditions", SLIGHT)
                    }
                    (_, true) => so_far.clone().deviating("it breaks ties the other way", SLIGHT),
                    _ => so_far.clone(),
                };
                found.extend(self.in_order(&own, &all, &start));
            }
        }
        found
    }

    /// An undefined function stands for any computation from its arguments, but for a bare operator.
    fn wildcard(
        &self,
        ours: Id,
        arguments: &[Id],
        theirs: Id,
        so_far: &Embedding,
    ) -> Vec<Embedding> {
        let (flow, values) = (self.flow, &self.flow.values);
        let is_bare = |id: &Id| {
            let is_looked_up = values
                .indices(*id)
                .any(|index| values.places(index).iter().any(|place| !values.is_fixed(*place)));
            values.constant(*id).is_some()
                || values.is_place(*id) && !flow.is_temporary(*id) && !is_looked_up
        };
        match values.node(theirs) {
            Node::Apply(_, operands) if operands.iter().all(is_bare) => return Vec::new(),
            _ if is_bare(&theirs) => return Vec::new(),
            _ => {}
        }
        let mut sources =
            flow.derivation(theirs, |place| flow.is_temporary(place) && place != self.theirs.place);
        // A structure is no operand: it would stand for any of its members.
        let holder = |id: &Id| match values.node(*id) {
            Node::Member(structure, _) => Some(*structure),
            _ => None,
        };
        let structures: Vec<Id> = sources.iter().filter_map(holder).collect();
        sources.retain(|id| {
            matches!(values.node(*id), Node::Element(..) | Node::Member(..) | Node::Call(..))
                && values.rank(*id) <= Some(0)
                && !structures.contains(id)
        });
        let mut start = so_far.clone();
        start.wildcards.push((ours, theirs));
        start.cost += SLIGHT;
        arguments.iter().fold(vec![start], |all, own| {
            let each = all
                .iter()
                .flat_map(|one| sources.iter().flat_map(|source| self.value(*own, *source, one)));
            cheapest(each.collect(), MOST_KEPT)
        })
    }
}

//! The interface of a loop nest, or of a function, that has a pattern's stores.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Differences, Interface, NamedTable, Passed, RESULT, Region};
use crate::flow::{Class, Flow, Id, Known, LoopId, Node, Origin, Site, Speller};
use crate::pattern::Form;
use crate::similarity::{Embedding, Equation};
use crate::syntax::{Function, SourceFile};

pub(super) struct Binder<'b> {
    pub form: &'b Form,
    pub flow: &'b mut Flow,
    pub embedding: &'b Embedding,
    /// `None` if the whole function is replaced.
    pub region: Option<LoopId>,
    pub site: Site,
    pub speller: Speller,
    /// The function's value for each scalar of the pattern.
    pub scalars: FxHashMap<Id, Id>,
    pub tables: Vec<NamedTable>,
    pub differences: &'b mut Differences,
}

/// `known` is what the callers pass. Whenever this fails, `differences` says why.
pub fn of_embedding(
    form: &Form,
    (file, function, flow): (&SourceFile, &Function, &mut Flow),
    embedding: &Embedding,
    known: &[Option<Known>],
    differences: &mut Differences,
) -> Option<Interface> {
    embedding.deviations.iter().for_each(|how| differences.refuse(*how));
    let region = embedding.region(flow).filter(|_| form.result.is_none());
    let site = match region {
        Some(outermost) => flow.loops[outermost].site.clone(),
        None => form.result.as_ref().map(|_| flow.entry.clone()),
    };
    let Some((bytes, site)) = site.and_then(|site| Some((file.written(&site.bytes)?, site))) else {
        differences.refuse("its loops are in a macro, or spread over several functions");
        return None;
    };
    let mut binder = Binder::new(form, flow, embedding, region, site, differences);
    binder.check_types();
    binder.check_effects(&file.expanded.text, function);
    binder.solve()?;
    let passed = binder.pass_all(true)?;
    let region = match region {
        Some(_) => Region::Statement(bytes),
        None => Region::Body(bytes, binder.returned()?),
    };
    let sizes = binder.sizes(known);
    Some(Interface { tables: binder.tables, sizes, ..Interface::new(form, region, passed) })
}

impl<'b> Binder<'b> {
    pub fn new(
        form: &'b Form,
        flow: &'b mut Flow,
        embedding: &'b Embedding,
        region: Option<LoopId>,
        site: Site,
        differences: &'b mut Differences,
    ) -> Self {
        let (speller, scalars) = (Speller::new(&flow.values, &site), FxHashMap::default());
        Self {
            form,
            flow,
            embedding,
            region,
            site,
            speller,
            scalars,
            tables: Vec::new(),
            differences,
        }
    }

    pub fn refuse<T>(&mut self, why: impl Into<String>) -> Option<T> {
        self.differences.refuse(why);
        None
    }

    pub fn name_of(&self, place: Id) -> String {
        let own = || self.flow.values.root_variable(place).map(|variable| &*variable.name);
        self.speller.owner(&self.flow.values, place).or_else(own).unwrap_or_default().to_owned()
    }

    pub fn check_types(&mut self) {
        let written = self.form.stores.iter().zip(&self.embedding.writes);
        let written = written.filter_map(|(ours, write)| {
            Some((ours.place, self.flow.stores[*write.chain.last()?].place))
        });
        let pairs: Vec<(Id, Id)> = self
            .embedding
            .reads
            .iter()
            .map(|read| (read.pattern, read.place))
            .chain(written)
            .collect();
        for (ours, theirs) in pairs {
            let (values, name) = (&self.flow.values, self.name_of(theirs));
            let Some(argument) = self.form.argument(ours).filter(|_| !name.is_empty()) else {
                continue;
            };
            let is_member = !values.array(theirs).1.is_empty();
            let element = values
                .root_variable(theirs)
                .filter(|_| !is_member)
                .map(|variable| &*variable.kind.element);
            match (self.form.flow.values.class(ours), values.class(theirs)) {
                (_, Class::Complex) => self.differences.refuse(format!(
                    "`{name}` has a complex type; only separate parts can be copied"
                )),
                _ if values.table(theirs).is_some()
                    && self.embedding.reads.iter().any(|read| {
                        read.place != theirs && values.class(read.place) == Class::Real
                    }) => {}
                (Class::Real, Class::Whole) => self.differences.confirm(format!(
                    "`{name}` holds whole numbers, and the kernel works in {}",
                    argument.element
                )),
                (_, Class::Unknown) => self.differences.confirm(format!(
                    "the type of `{name}` is unknown, and is taken to convert to {}",
                    argument.element
                )),
                (Class::Real, _) if element.is_some_and(|element| element != argument.element) => {
                    self.differences.adapt(format!(
                        "`{name}` is cast between {} and {}",
                        element.unwrap_or_default(),
                        argument.element
                    ));
                }
                _ => {}
            }
        }
        for (ours, _) in &self.embedding.wildcards {
            if let Node::Call(name, ..) = self.form.flow.values.node(*ours) {
                self.differences
                    .confirm(format!("its counterpart of `{name}` is taken to compute the same"));
            }
        }
    }

    /// Works out the scalars from the counts of iterations and from the sums in which they stand.
    pub fn solve(&mut self) -> Option<()> {
        let mut open = self.embedding.equations.clone();
        for &(ours, theirs) in &self.embedding.loops {
            let (Some(own), Some(trips)) =
                (self.form.flow.loops[ours].trips, self.flow.loops[theirs].trips)
            else {
                return self.refuse("a loop has no count of iterations");
            };
            let (scalars, constant) = self.form.flow.values.terms(own);
            open.push(Equation { scalars, terms: vec![(trips, 1.0)], constant: -constant });
        }
        let unknowns = |equation: &Equation, known: &FxHashMap<Id, Id>| {
            equation
                .scalars
                .iter()
                .filter(|term| !known.contains_key(&term.0))
                .copied()
                .collect::<Vec<_>>()
        };
        while let Some(at) =
            open.iter().position(|equation| unknowns(equation, &self.scalars).len() <= 1)
        {
            let equation = open.remove(at);
            let known = equation
                .scalars
                .iter()
                .filter_map(|(scalar, times)| Some((*self.scalars.get(scalar)?, -times)));
            let terms: Vec<_> = equation.terms.iter().copied().chain(known).collect();
            let rest = self.flow.values.sum(&terms, equation.constant);
            match unknowns(&equation, &self.scalars)[..] {
                [(scalar, times)] => drop(
                    self.scalars.insert(scalar, self.flow.values.sum(&[(rest, 1.0 / times)], 0.0)),
                ),
                _ if self.flow.values.constant(rest).is_some_and(|gap| gap.abs() < 1e-12) => {}
                _ => {
                    return self
                        .refuse("two of its sizes or constants differ where the pattern has one");
                }
            }
        }
        Some(())
    }

    /// The outputs are left in the adapter's arrays unless they are `taken_back`.
    pub fn pass_all(&mut self, taken_back: bool) -> Option<Vec<Passed>> {
        let (conditions, mut passed) = (self.conditions(), Vec::new());
        let mut used = vec![false; conditions.len()];
        for argument in &self.form.arguments {
            let (source, sink) = match (argument.extents.is_empty(), argument.is_const) {
                (true, _) => (self.scalar(argument.place), None),
                (_, true) => (self.source(argument, &conditions, &mut used), None),
                (_, false) if taken_back => (None, self.sink(argument)),
                (_, false) => {
                    passed.push(Passed { argument: argument.clone(), source: None, sink: None });
                    continue;
                }
            };
            if !self.differences.obstacles.is_empty() {
                return None;
            } else if source.is_none() && sink.is_none() {
                return self.refuse(format!(
                    "what stands for `{}` cannot be named before the computation starts",
                    argument.name
                ));
            }
            passed.push(Passed { argument: argument.clone(), source, sink });
        }
        match (used.contains(&false), self.region) {
            (true, Some(_)) => return self.refuse("it has a condition that the pattern lacks"),
            (true, None) => self
                .differences
                .confirm("it has conditions that the pattern lacks, which are dropped"),
            _ => {}
        }
        Some(passed)
    }

    fn scalar(&self, ours: Id) -> Option<String> {
        if let Some(value) = self.scalars.get(&ours) {
            return self.speller.spell(&self.flow.values, *value);
        }
        let (variable, _) = self.form.starts.iter().find(|start| start.1 == ours)?;
        let (_, theirs) = self.embedding.variables.iter().find(|pair| pair.0 == *variable)?;
        self.speller.current(&self.flow.values, *theirs)
    }

    /// The function's `return`, with the adapter's result for the place that the loops filled.
    fn returned(&mut self) -> Option<String> {
        let flow = &*self.flow;
        let filled = |place: &Id| {
            flow.values.origin(*place) == Origin::Local || flow.stores_to(*place).next().is_some()
        };
        let arms = flow.result.map(|result| flow.values.arms(result)).unwrap_or_default();
        let mut found = arms.into_iter().filter_map(|arm| {
            let places: Vec<Id> = flow.values.places(arm).into_iter().filter(filled).collect();
            (places.len() == 1 && flow.values.rank(places[0]) <= Some(0)).then(|| (arm, places[0]))
        });
        let Some((arm, place)) = found.next_back() else {
            return self.refuse("it does not return the pattern's result");
        };
        self.speller.name(place, RESULT.to_owned());
        match self.speller.spell(&self.flow.values, arm) {
            Some(text) => Some(format!("return {text};")),
            None => self.refuse("it does not return the pattern's result"),
        }
    }

    pub fn sizes(&mut self, known: &[Option<Known>]) -> BTreeMap<String, u64> {
        let mut given = FxHashMap::default();
        for (named, known) in self.flow.entry.names.iter().zip(known) {
            if let Some(Known::Number(number)) = known {
                given.insert(named.place, self.flow.values.whole(*number));
            }
        }
        let sizes = self.form.arguments.iter().filter_map(|argument| {
            let value =
                self.flow.values.substitute(*self.scalars.get(&argument.place)?, &mut given);
            Some((
                argument.name.clone(),
                self.flow.values.constant(value).filter(|size| *size >= 1.0)? as u64,
            ))
        });
        sizes.collect()
    }
}

//! The interface of a loop nest whose stores each hold one random number.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::generators::Generator;
use crate::flow::{
    Class, Drawn, Flow, Id, LoopId, Node, Op, Origin, Site, Speller, Store, Values, trace_draws,
};
use crate::interface::{Differences, Interface, Passed, Region, Sink, buffer_element, index_name};
use crate::syntax::{FunctionId, Name, Program, Type, is_read_after, tokens};

const MOST_PARTS: usize = 4;

pub struct Fill<'g> {
    pub generator: &'g Generator<'g>,
    /// The outermost loop, in the preprocessed text.
    pub bytes: std::ops::Range<usize>,
    pub interface: Result<Interface, String>,
    pub differences: Differences,
    /// The helpers that the loop runs through.
    pub helpers: Vec<FunctionId>,
}

/// Each loop of the function that stores a generator's numbers in an array.
pub fn fills<'g>(
    program: &Program,
    id: FunctionId,
    generators: &'g [Generator<'g>],
) -> Vec<Fill<'g>> {
    let names: Vec<(Name, bool)> =
        generators.iter().map(|own| (own.name.clone(), own.count.is_some())).collect();
    let mut flow = trace_draws(program, id, &names);
    let loops: BTreeSet<LoopId> = flow.draws.iter().filter_map(|draw| draw.inside).collect();
    let fill = |inner: LoopId| {
        let draws: Vec<&Drawn> =
            flow.draws.iter().filter(|draw| draw.inside == Some(inner)).collect();
        let generator = generators.iter().find(|own| own.name == draws[0].generator)?;
        let is_mixed = draws.iter().any(|draw| draw.generator != generator.name);
        let draws: Vec<Id> = draws.iter().map(|draw| draw.value).collect();
        let values = &flow.values;
        let is_filled = |store: &&Store| {
            let has_draw =
                |id: Id| values.parts_and_indices(id).iter().any(|part| draws.contains(part));
            store.inside == Some(inner)
                && values.varies(store.place, inner)
                && !has_draw(store.place)
                && values.parts(store.value).iter().any(|part| draws.contains(part))
        };
        let stores: Vec<Store> = flow.stores.iter().filter(is_filled).copied().collect();
        flow.loops[inner].site.as_ref().filter(|_| !stores.is_empty())?;
        let nest = nest(&flow, inner, &stores);
        let site = flow.loops[nest[0]].site.clone()?;
        let helpers = flow
            .calls
            .iter()
            .filter(|call| flow.is_within(call.inside, Some(nest[0])))
            .filter_map(|call| call.function)
            .collect();
        let (bytes, speller) = (site.bytes.clone(), Speller::new(&flow.values, &site));
        let mut filler =
            Filler { program, id, flow: &mut flow, generator, nest, site, speller, draws, stores };
        let interface = if is_mixed {
            Err("it draws from several generators".into())
        } else {
            filler.check().and_then(|()| filler.interface())
        };
        if interface.is_err() && filler.has_other_work() {
            return None;
        }
        let mut differences = Differences::default();
        differences.confirm(format!(
            "the numbers are another sequence, which is seeded from `{}`",
            generator.name
        ));
        Some(Fill { generator, bytes, interface, differences, helpers })
    };
    loops.into_iter().filter_map(fill).collect()
}

/// `inner`, after the loop around it if that does nothing else.
fn nest(flow: &Flow, inner: LoopId, stores: &[Store]) -> Vec<LoopId> {
    let (own, values) = (&flow.loops[inner], &flow.values);
    let is_bare = |outer: &LoopId| {
        let around = &flow.loops[*outer];
        around.site.is_some()
            && around.conditions.len() == around.branches
            && own.conditions.is_empty()
            && own.trips.is_some_and(|trips| !values.varies(trips, *outer))
            && stores.iter().all(|store| values.varies(store.place, *outer))
            && flow.loops.iter().filter(|other| other.parent == Some(*outer)).count() == 1
            && flow
                .stores
                .iter()
                .all(|store| store.inside != Some(*outer) || flow.is_temporary(store.place))
            && flow.calls.iter().all(|call| call.inside != Some(*outer))
            && flow.draws.iter().all(|draw| draw.inside != Some(*outer))
    };
    own.parent.filter(is_bare).into_iter().chain([inner]).collect()
}

/// Whether `id` is a number and a multiple of `draw`, neither of which the loops change.
fn is_affine(values: &Values, id: Id, draw: Id) -> bool {
    let has_draw = |one: &Id| values.parts(*one).contains(&draw);
    match values.node(id) {
        _ if id == draw || !has_draw(&id) => true,
        Node::Sum(terms, _) => terms.iter().all(|term| is_affine(values, term.0, draw)),
        Node::Apply(Op::Product, factors) => {
            factors.iter().filter(|one| has_draw(one)).count() == 1
                && factors.iter().all(|one| is_affine(values, *one, draw))
        }
        _ => false,
    }
}

struct Filler<'f> {
    program: &'f Program,
    id: FunctionId,
    flow: &'f mut Flow,
    generator: &'f Generator<'f>,
    /// One loop or two, the outer first.
    nest: Vec<LoopId>,
    site: Site,
    speller: Speller,
    draws: Vec<Id>,
    stores: Vec<Store>,
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

impl Filler<'_> {
    /// The call that draws the seed.
    fn call(&self) -> Result<String, String> {
        let (file, function) = &self.program.functions[self.id];
        let is_it = |call: &&crate::syntax::CallSite| {
            self.site.bytes.contains(&call.bytes.start)
                && call.name.rsplit("::").next() == Some(&self.generator.name)
        };
        let text = match function.calls.iter().find(is_it) {
            Some(call) => self.program.files[*file].expanded.text[call.bytes.clone()]
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
            None => {
                let mut calls = self
                    .program
                    .functions
                    .iter()
                    .filter(|own| own.0 == *file)
                    .flat_map(|own| &own.1.calls);
                let is_plain =
                    calls.any(|call| call.name == self.generator.name && call.arguments.is_empty());
                require(
                    is_plain,
                    "its generator is called in a helper, where the patch cannot seed from it",
                )?;
                format!("{}()", self.generator.name)
            }
        };
        let all = tokens(&text);
        let mut words =
            all.iter().enumerate().filter(|(at, _)| *at == 0 || all[at - 1].text != "&");
        let varies =
            words.any(|(_, word)| self.site.changed.iter().any(|name| **name == *word.text));
        require(!varies, "its generator's arguments change with the loop").map(|()| text)
    }

    /// Whether the random numbers are one step of a larger computation, and so no block of their own.
    fn has_other_work(&self) -> bool {
        let (flow, values) = (&*self.flow, &self.flow.values);
        let inner = self.nest[self.nest.len() - 1];
        let is_filled = |place: Id| {
            self.stores.iter().any(|own| values.array(own.place) == values.array(place))
        };
        let is_other_array = |place: Id| values.varies(place, inner) && !is_filled(place);
        let mut stores = flow.stores.iter().filter(|store| store.inside == Some(inner));
        flow.loops.iter().any(|other| other.parent == Some(inner))
            || flow.calls.iter().any(|call| !call.is_inlined && call.inside == Some(inner))
            || stores.any(|store| {
                is_other_array(store.place)
                    || values.places(store.value).into_iter().any(is_other_array)
            })
    }

    /// Refuses a loop that does more than its stores.
    fn check(&self) -> Result<(), String> {
        let (flow, values, region) = (&*self.flow, &self.flow.values, Some(self.nest[0]));
        let (file, function) = &self.program.functions[self.id];
        let own_draws = |store: &Store| {
            values.parts(store.value).iter().filter(|part| self.draws.contains(part)).count()
        };
        let is_used =
            |draw: &Id| self.stores.iter().any(|store| values.parts(store.value).contains(draw));
        let all_draws =
            flow.draws.iter().filter(|draw| flow.is_within(draw.inside, region)).count();
        let is_paired = all_draws == self.stores.len()
            && self.draws.iter().all(is_used)
            && self.stores.iter().all(|store| own_draws(store) == 1);
        require(
            is_paired && self.stores.len() <= MOST_PARTS,
            "its elements are not each made of one random number",
        )?;
        let words = tokens(&self.program.files[*file].expanded.text[self.site.bytes.clone()]);
        let has_jump = words.iter().any(|word| {
            ["return", "goto", "throw", "break", "continue", "switch"].contains(&word.text)
        });
        let outer = &flow.loops[self.nest[0]];
        require(
            !has_jump && outer.conditions.len() == outer.branches,
            "its loop may be left early",
        )?;
        require(
            !flow.truncations.iter().any(|inside| flow.is_within(*inside, region)),
            "it cuts a real number to a whole one on the way",
        )?;
        if let Some(call) =
            flow.calls.iter().find(|call| !call.is_inlined && flow.is_within(call.inside, region))
        {
            return Err(format!("its loop calls `{}`", call.name));
        }
        let read: Vec<Id> = self
            .stores
            .iter()
            .flat_map(|store| {
                values
                    .parts_and_indices(store.value)
                    .into_iter()
                    .chain(values.indices(store.place).flat_map(|index| values.parts(index)))
                    .filter(move |part| *part != store.place)
            })
            .collect();
        for store in flow.stores.iter().filter(|store| flow.is_within(store.inside, region)) {
            let name = values.root_variable(store.place).map_or("", |own| &own.name);
            let is_own = self
                .stores
                .iter()
                .any(|own| (own.place, own.inside) == (store.place, store.inside));
            let is_register = values.root(store.place) == store.place
                && values
                    .root_variable(store.place)
                    .is_some_and(|own| own.origin != Origin::Global && !own.kind.is_reference);
            require(is_own || is_register, &format!("it also writes `{name}`"))?;
            let is_carried = read.iter().any(|place| {
                values.is_place(*place)
                    && values.rank(*place) <= Some(0)
                    && values.array(*place) == values.array(store.place)
            });
            require(!is_carried, &format!("it carries `{name}` from one iteration to the next"))?;
        }
        let call = self.call()?;
        let is_seed = |name: &str| tokens(&call).iter().any(|word| word.text == name);
        for name in self.site.changed.iter().filter(|name| !is_seed(name)) {
            let is_outer = self.site.names.iter().any(|named| named.name == *name);
            let is_global = !is_outer
                && self.program.variable(name, *file).is_some()
                && flow.stores.iter().any(|store| {
                    values
                        .root_variable(store.place)
                        .is_some_and(|own| own.name == *name && own.origin == Origin::Global)
                });
            require(
                !(is_global || is_outer && is_read_after(function, &self.site.bytes, name)),
                &format!("`{name}` is used after the loop"),
            )?;
        }
        Ok(())
    }

    /// The C type of the elements, if all have the same.
    fn element(&self) -> Option<Name> {
        let file = self.program.functions[self.id].0;
        let kind = |store: &Store| match self.flow.values.array(store.place).1.first() {
            Some(member) => Some(
                self.program.resolved(&self.program.member(member, file)?.0.kind, file).element,
            ),
            None => Some(self.flow.values.root_variable(store.place)?.kind.element.clone()),
        };
        let first = kind(&self.stores[0])?;
        self.stores.iter().all(|store| kind(store).as_ref() == Some(&first)).then_some(first)
    }

    fn interface(&mut self) -> Result<Interface, String> {
        let element = self.element().ok_or("its arrays have different types")?;
        require(Class::of(&element) != Class::Complex, "its elements are complex")?;
        self.spelled(&element, self.call()?)
            .ok_or_else(|| "its arrays or its sizes cannot be named before the loop starts".into())
    }

    fn spelled(&mut self, element: &str, call: String) -> Option<Interface> {
        let (form, values) = (self.generator.form, &mut self.flow.values);
        let mut counters = FxHashMap::default();
        let mut counts = vec!["1".to_owned(); 2];
        for (inside, axis) in self.nest.iter().zip(2 - self.nest.len()..) {
            let index = values.variable(&index_name(axis), Origin::Global, Type::named("int"));
            counters.insert(values.intern(Node::Counter(*inside)), index);
            counts[axis] = self.speller.spell(values, self.flow.loops[*inside].trips?)?;
        }
        let count = self.generator.count.clone().unwrap_or("1.0".into());
        let (mut targets, mut lines, mut general, mut reads) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for store in &self.stores {
            let draw = *self.draws.iter().find(|draw| values.parts(store.value).contains(draw))?;
            let is_line = is_affine(values, store.value, draw)
                && values.class(store.value) == Class::Real
                && self.nest.iter().all(|inside| !values.varies(store.value, *inside));
            let [place, value] =
                [store.place, store.value].map(|id| values.substitute(id, &mut counters));
            let mut speller = self.speller.clone();
            values
                .places(value)
                .into_iter()
                .filter(|own| {
                    values.root_variable(*own).is_some_and(|own| &*own.name == "RAND_MAX")
                })
                .for_each(|own| speller.name(own, "(long)RAND_MAX".into()));
            let cells = speller
                .cells(values, value)
                .into_iter()
                .filter(|cell| cell.0 != place && values.array(cell.0) != values.array(place));
            reads.extend(cells.map(|(_, text)| text));
            let mut with = |text: String| {
                speller.name(draw, text);
                speller.spell(values, value)
            };
            lines.push(if is_line {
                Some((with("0.0".into())?, with(format!("({count})"))?))
            } else {
                None
            });
            let cast = if self.generator.count.is_some() { "(long)" } else { "" };
            general.push(with(format!("{cast}{}", buffer_element(&form.arguments[0])))?);
            targets.push(self.speller.target(values, place)?);
        }
        let real = [
            ("float", "float"),
            ("float32_t", "float"),
            ("double", "double"),
            ("float64_t", "double"),
        ]
        .iter()
        .find(|own| own.0 == element);
        let line =
            lines[0].clone().filter(|_| real.is_some() && lines.iter().all(|own| *own == lines[0]));
        let by_part = |texts: &[String], sign: &str| {
            let earlier = texts
                .iter()
                .enumerate()
                .take(texts.len() - 1)
                .map(|(part, text)| format!("{} == {part} ? {sign}({text}) : ", index_name(2)));
            format!("({}{sign}({}))", earlier.collect::<String>(), texts[texts.len() - 1])
        };
        let (precision, value, low, width) = match line {
            Some((low, high)) => (
                real?.1,
                buffer_element(&form.arguments[0]),
                low.clone(),
                format!("({high}) - ({low})"),
            ),
            None => ("double", by_part(&general, ""), "0".into(), count),
        };
        let target = if targets.len() > 1 {
            format!("*{}", by_part(&targets, "&"))
        } else {
            targets.concat()
        };
        let scalars = [
            counts[0].clone(),
            counts[1].clone(),
            targets.len().to_string(),
            low,
            width,
            format!("(double){call} + 1e-9 * (double){call}"),
        ];
        let output = Passed {
            argument: form.arguments[0].in_precision(precision),
            source: None,
            sink: Some(Sink { target, value, reads }),
        };
        let scalars = form.arguments[1..].iter().zip(scalars).map(|(argument, text)| Passed {
            argument: argument.clone(),
            source: Some(text),
            sink: None,
        });
        let bytes =
            self.program.files[self.program.functions[self.id].0].written(&self.site.bytes)?;
        Some(Interface::new(
            form,
            Region::Statement(bytes),
            [output].into_iter().chain(scalars).collect(),
        ))
    }
}

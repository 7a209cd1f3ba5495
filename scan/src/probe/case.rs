//! The interface for one binding, and the settings of the knobs for which it stands.

use std::collections::BTreeMap;

use super::bind::{Binding, Bound};
use super::formula::{Formula, linear, sum};
use super::observe::{Group, INDEX, Knob, Observed, Subject};
use super::views::{Access, View};
use crate::interface::{
    Differences, Interface, Passed, Region, Sink, buffer_element, index_name, variable_name,
    watched,
};
use crate::interpreter::Watch;

/// What a knob is to the patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Size {
        is_exponent: bool,
    },
    Stride,
    /// The patch tests that it has this value.
    Pinned(Formula),
    /// A real number that the patch does not look at.
    Dropped,
    /// A number in the code.
    Fixed,
}

impl Role {
    pub fn is_flag(&self) -> bool {
        matches!(self, Self::Pinned(Formula::Constant(_)))
    }
}

/// What a stride is taken to be made of, if a size and another knob would both do.
#[derive(Clone, Copy, PartialEq)]
pub enum Strides {
    OfSizes,
    OfKnobs,
}

pub struct Case {
    pub interface: Interface,
    /// Without a number in the code.
    pub knobs: Vec<Knob>,
    pub roles: Vec<Role>,
    /// Whether it holds only where one size is the larger.
    pub is_ordered: bool,
    pub scratch: Vec<String>,
    pub numbers_read: usize,
}

impl Case {
    /// A value for a second size, which is small and tells it from the first.
    pub fn further_size(&self) -> f64 {
        match self.sizes().first().map(|at| (self.roles[*at], self.knobs[*at].value)) {
            Some((Role::Size { is_exponent: true }, _)) => 2.0,
            Some((_, 4.0)) => 8.0,
            _ => 4.0,
        }
    }

    pub fn sizes(&self) -> Vec<usize> {
        (0..self.roles.len()).filter(|at| matches!(self.roles[*at], Role::Size { .. })).collect()
    }

    pub fn explain(&self, differences: &mut Differences) {
        for (knob, _) in
            self.knobs.iter().zip(&self.roles).filter(|(_, role)| **role == Role::Dropped)
        {
            differences.confirm(format!("`{}` is dropped", knob.name));
        }
        for name in &self.scratch {
            differences.confirm(format!("it also writes `{name}`, which the kernel does not"));
        }
    }
}

struct Writer<'w> {
    groups: &'w [Group],
    /// The numbers of which strides and offsets are made: in C, in the run, and the knob if it is one.
    atoms: Vec<(String, i64, Option<usize>)>,
    roles: Vec<Option<Role>>,
    /// Whether the array is of complex numbers, whose rows may be twice a size apart.
    is_complex: bool,
}

impl Writer<'_> {
    fn number(&mut self, value: i64) -> (Vec<(String, i64)>, i64) {
        let (terms, rest) = linear(
            value,
            &self.atoms.iter().map(|atom| atom.1).collect::<Vec<_>>(),
            self.is_complex,
        );
        for knob in terms.iter().filter_map(|(at, _)| self.atoms[*at].2) {
            self.roles[knob].get_or_insert(Role::Stride);
        }
        (terms.into_iter().map(|(at, times)| (self.atoms[at].0.clone(), times)).collect(), rest)
    }

    fn access(&mut self, access: &Access) -> String {
        let mut text = self.groups[access.group].text.clone();
        for (index, start) in access.start.iter().enumerate() {
            let (offsets, constant) = self.number(*start);
            let mut terms = Vec::new();
            for (axis, step) in access.steps.iter().enumerate() {
                let (sizes, rest) = self.number(step[index]);
                terms.extend(
                    sizes
                        .into_iter()
                        .map(|(size, times)| (format!("{} * {size}", index_name(axis)), times)),
                );
                terms.push((index_name(axis), rest));
            }
            text = text.replacen(INDEX, &sum(&[terms, offsets].concat(), constant), 1);
        }
        text
    }

    fn place(&mut self, view: &View) -> String {
        self.is_complex = view.0[0].steps.iter().flatten().any(|step| *step == 2);
        let texts: Vec<String> = view.0.iter().map(|access| self.access(access)).collect();
        match &texts[..] {
            [re, im] => format!("*({} ? &{im} : &{re})", index_name(view.0[0].steps.len())),
            _ => texts.concat(),
        }
    }
}

/// The interface without any limits on its sizes, and each knob's role. `knobs` are the run's, or the
/// same with other names.
pub fn interface(
    subject: &Subject,
    observed: &Observed,
    knobs: &[Knob],
    (binding, strides): (&Binding, Strides),
) -> Option<(Interface, Vec<Role>)> {
    let (form, groups) = (binding.form, &observed.groups);
    let mut writer =
        Writer { groups, atoms: Vec::new(), roles: vec![None; knobs.len()], is_complex: false };
    if subject.fixed.is_some() {
        *writer.roles.last_mut()? = Some(Role::Fixed);
    }
    let (mut sized, mut size_names, mut sizes) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (argument, bound) in form.arguments.iter().zip(&binding.arguments) {
        let Bound::Size(formula) = bound else { continue };
        for knob in formula.knobs() {
            writer.roles[knob]
                .get_or_insert(Role::Size { is_exponent: matches!(formula, Formula::Power(_)) });
            sized.push(knob);
        }
        writer.atoms.push((variable_name(&argument.name), formula.value(knobs), None));
        size_names.push(variable_name(&argument.name));
        sizes.extend(
            formula
                .text(knobs)
                .trim_start_matches("(long)")
                .parse()
                .map(|size| (argument.name.clone(), size)),
        );
    }
    let free = knobs
        .iter()
        .enumerate()
        .filter(|(at, knob)| knob.is_whole && knob.value > 2.0 && !sized.contains(at));
    writer.atoms.extend(free.map(|(at, knob)| (knob.signed(), knob.value as i64, Some(at))));
    if strides == Strides::OfKnobs {
        writer.atoms.rotate_left(size_names.len());
    }

    let views = || {
        binding.arguments.iter().filter_map(|bound| match bound {
            Bound::Input(view) | Bound::Output { view, .. } => Some(view),
            _ => None,
        })
    };
    let real = views().find_map(|view| groups[view.0[0].group].real.clone())?;
    let mut passed = Vec::new();
    for (argument, bound) in form.arguments.iter().zip(&binding.arguments) {
        let (mut source, mut sink) = (None, None);
        match bound {
            Bound::Absent if argument.extents.is_empty() => return None,
            Bound::Absent => {}
            Bound::Size(formula) => source = Some(formula.text(knobs)),
            Bound::Choice(text) => {
                source =
                    Some(text.replace("size", &format!("((double){})", size_names.join(" * "))))
            }
            Bound::Input(view) => {
                let is_in_place = !groups[view.0[0].group].after.is_empty();
                source = Some(writer.place(view))
                    .map(|place| if is_in_place { place } else { watched(&place) });
            }
            Bound::Output { view, offset, skipped } => {
                let (target, (terms, constant)) = (writer.place(view), writer.number(*offset));
                let mut value =
                    sum(&[vec![(buffer_element(argument), 1)], terms].concat(), constant);
                if let Some(sign) = skipped {
                    value =
                        format!("{} {sign} {} ? {target} : {value}", index_name(0), index_name(1));
                }
                sink = Some(Sink { target, value, reads: Vec::new() });
            }
        }
        passed.push(Passed { argument: argument.in_precision(&real), source, sink });
    }

    let pointers = subject.function().parameters.iter().filter(|parameter| {
        let kind =
            subject.program.resolved(&parameter.kind, subject.program.functions[subject.id].0);
        let is_used = groups.iter().any(|group| *group.root == *parameter.name);
        kind.rank > 0 && !kind.is_container && !kind.is_reference && is_used
    });
    let mut conditions: Vec<String> =
        pointers.map(|parameter| format!("{} != 0", parameter.name)).collect();
    let mut roles = Vec::new();
    for (knob, role) in knobs.iter().zip(writer.roles) {
        let is_flag = [-1.0, 0.0, 1.0, 2.0].contains(&knob.value);
        let pinned = || {
            let flag = is_flag.then_some(Formula::Constant(knob.value as i64));
            flag.or_else(|| {
                Formula::all(&sized)
                    .into_iter()
                    .find(|formula| formula.value(knobs) as f64 == knob.value)
            })
        };
        let role = role
            .or((knob.value == Watch::TINY).then_some(Role::Dropped))
            .or_else(|| pinned().map(Role::Pinned))?;
        if let Role::Pinned(formula) = role {
            conditions.push(format!("{} == {}", knob.signed(), formula.text(knobs)));
        }
        roles.push(role);
    }
    let (file, function) = &subject.program.functions[subject.id];
    let region = Region::Body(
        subject.program.files[*file].written(&function.body_at)?,
        observed.leaving.clone(),
    );
    Some((Interface { conditions, sizes, ..Interface::new(form, region, passed) }, roles))
}

/// Makes one of the interfaces that differ only in one condition and in their scalars.
pub fn merged(all: Vec<Interface>) -> Vec<Interface> {
    let mut found: Vec<Interface> = Vec::new();
    for one in all {
        let differing = |other: &Interface| {
            let is_alike = |(a, b): (&Passed, &Passed)| {
                a.argument.extents.is_empty() || (&a.source, &a.sink) == (&b.source, &b.sink)
            };
            let is_same = (&other.adapter, &other.region, other.conditions.len())
                == (&one.adapter, &one.region, one.conditions.len())
                && other.passed.iter().zip(&one.passed).all(is_alike);
            let places: Vec<_> = (0..one.conditions.len())
                .filter(|at| is_same && other.conditions[*at] != one.conditions[*at])
                .collect();
            (places.len() == 1).then(|| places[0])
        };
        let Some((at, other)) = found.iter_mut().find_map(|other| Some((differing(other)?, other)))
        else {
            found.push(one);
            continue;
        };
        let test = &one.conditions[at];
        for (own, theirs) in other.passed.iter_mut().zip(&one.passed) {
            if let (Some(old), Some(new)) = (&mut own.source, &theirs.source)
                && old != new
            {
                *old = format!("{test} ? {new} : {old}");
            }
        }
        other.conditions[at] = format!("{} || {test}", other.conditions[at]);
    }
    found
}

//! The ways in which a run is a call of a form: its sizes, then its inputs, then its choices, and last
//! the cells that hold its results.

use std::collections::BTreeSet;

use super::formula::Formula;
use super::model;
use super::observe::{Indices, Observed, Subject};
use super::views::{View, positions, views};
use crate::pattern::{Behaviour, Form, Kernel};
use crate::syntax::Expr;

/// As a share of the largest result. The trials are stricter.
const TOLERANCE: f64 = 1e-3;
/// Below this, too many things give the same results.
const LEAST_SIZE: i64 = 3;
/// Above this, a form takes too long to run.
const LARGEST_SIZE: i64 = 22;
/// With the strides.
const MOST_SIZES: usize = 3;
type Triangle = (&'static str, fn(&usize, &usize) -> bool);
/// The parts of a matrix that a function may leave as they are.
const TRIANGLES: [Triangle; 4] =
    [("<", usize::lt), ("<=", usize::le), (">", usize::gt), (">=", usize::ge)];

/// What stands for one argument.
#[derive(Clone, Debug)]
pub enum Bound<'k> {
    Absent,
    Size(Formula),
    Choice(&'k str),
    Input(View),
    Output {
        view: View,
        /// What the function adds to a whole number, as to an index that starts at 1.
        offset: i64,
        /// How the row compares with the column where nothing is written.
        skipped: Option<&'static str>,
    },
}

#[derive(Clone, Debug)]
pub struct Binding<'k> {
    pub form: &'k Form,
    pub arguments: Vec<Bound<'k>>,
    /// The variables of the other arrays that the function writes.
    pub scratch: Vec<String>,
}

/// Each way to take one of every list.
fn combinations<T: Clone>(lists: Vec<Vec<T>>) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |all, list| {
        all.iter()
            .flat_map(|earlier| {
                list.iter().map(move |one| [&earlier[..], std::slice::from_ref(one)].concat())
            })
            .collect()
    })
}

fn forms<'k>(kernel: &'k Kernel, behaviour: &'k Behaviour) -> impl Iterator<Item = &'k Form> {
    let named = behaviour.forms.iter().filter_map(|name| kernel.form(&name.value));
    named.filter(|form| form.has_adapter)
}

/// `None` if an array is empty or too large.
fn numbers_read(form: &Form, scalars: &[f64]) -> Option<usize> {
    let inputs = form.arguments.iter().zip(&form.shapes).filter(|(own, _)| own.is_input());
    let count = |shape: &Vec<_>| -> Option<usize> {
        shape.iter().map(|written| extent(form, written, scalars)).product()
    };
    inputs.map(|(_, shape)| count(shape)).sum()
}

fn extent(form: &Form, written: &Expr, scalars: &[f64]) -> Option<usize> {
    let extent = usize::try_from(model::extent(form, written, scalars)?).ok();
    extent.filter(|extent| (1..1 << 12).contains(extent))
}

/// A run that reads more numbers is a call of no form.
pub fn most_read(kernel: &Kernel, behaviour: &Behaviour) -> usize {
    let at_the_corners = forms(kernel, behaviour).flat_map(|form| {
        let ends = form.arguments.iter().map(|argument| match argument.is_size() {
            true => vec![LEAST_SIZE as f64, LARGEST_SIZE as f64],
            false => vec![1.0],
        });
        let corners = combinations(ends.collect()).into_iter();
        corners.filter_map(move |scalars| numbers_read(form, &scalars))
    });
    at_the_corners.max().unwrap_or(usize::MAX)
}

/// What `accept` makes of the first binding that it takes.
pub fn find<'k, T>(
    subject: &Subject<'k>,
    observed: &Observed,
    accept: &mut dyn FnMut(&Binding<'k>) -> Option<T>,
) -> Option<T> {
    let whole: Vec<usize> =
        (0..observed.knobs.len()).filter(|at| observed.knobs[*at].is_whole).collect();
    if whole.iter().filter(|at| observed.knobs[**at].value > 2.0).count() > MOST_SIZES {
        return None;
    }
    let counts = observed.groups.iter().map(|group| Formula::Constant(group.before.len() as i64));
    let mut formulas: Vec<Formula> = Formula::all(&whole).into_iter().chain(counts).collect();
    // A size is seldom a formula of a knob if another knob is the size itself.
    let is_shadowed = |formula: &Formula| {
        !matches!(formula, Formula::Shifted(_, 0) | Formula::Power(_))
            && whole
                .iter()
                .any(|at| observed.knobs[*at].value as i64 == formula.value(&observed.knobs))
    };
    formulas.retain(|formula| !is_shadowed(formula));
    formulas
        .retain(|formula| (LEAST_SIZE..=LARGEST_SIZE).contains(&formula.value(&observed.knobs)));
    for form in forms(subject.kernel, subject.behaviour) {
        let options = form.arguments.iter().map(|argument| match argument.is_size() {
            true => formulas.iter().map(|formula| Bound::Size(*formula)).collect(),
            false => vec![Bound::Absent],
        });
        for arguments in combinations(options.collect()) {
            let search =
                Search::new(subject, observed, Binding { form, arguments, scratch: Vec::new() });
            if let Some(found) = search.and_then(|search| search.with_inputs(accept)) {
                return Some(found);
            }
        }
    }
    None
}

/// A form with its sizes.
struct Search<'s, 'k> {
    subject: &'s Subject<'k>,
    observed: &'s Observed,
    sized: Binding<'k>,
    scalars: Vec<f64>,
    shapes: Vec<Vec<usize>>,
}

impl<'s, 'k> Search<'s, 'k> {
    /// `None` unless the form then reads as many numbers as the function did.
    fn new(subject: &'s Subject<'k>, observed: &'s Observed, sized: Binding<'k>) -> Option<Self> {
        let (form, mut has_knob) = (sized.form, false);
        let mut size = |bound: &Bound| match bound {
            Bound::Size(formula) => {
                has_knob |= !formula.knobs().is_empty();
                formula.value(&observed.knobs) as f64
            }
            _ => 1.0,
        };
        let scalars: Vec<f64> = sized.arguments.iter().map(&mut size).collect();
        if !has_knob || numbers_read(form, &scalars)? != observed.numbers_read() {
            return None;
        }
        let shape =
            |own: &Vec<_>| own.iter().map(|written| extent(form, written, &scalars)).collect();
        let shapes = form.shapes.iter().map(shape).collect::<Option<_>>()?;
        Some(Self { subject, observed, sized, scalars, shapes })
    }

    fn views(&self, at: usize) -> Vec<View> {
        let argument = &self.sized.form.arguments[at];
        let is_complex =
            argument.extents.len() > 1 && argument.extents.last().is_some_and(|last| last == "2");
        views(&self.observed.groups, &self.shapes[at], is_complex, !argument.is_const)
    }

    fn with_inputs<T>(&self, accept: &mut dyn FnMut(&Binding<'k>) -> Option<T>) -> Option<T> {
        let (subject, form) = (self.subject, self.sized.form);
        let options = form.arguments.iter().enumerate().map(|(at, argument)| {
            match subject.behaviour.choices.get(&argument.name) {
                _ if argument.is_input() => self.views(at).into_iter().map(Bound::Input).collect(),
                Some(choices) => choices.iter().map(|choice| Bound::Choice(choice)).collect(),
                None => vec![self.sized.arguments[at].clone()],
            }
        });
        combinations(options.collect()).into_iter().find_map(|arguments| {
            let (mut scalars, mut inputs, mut taken) =
                (self.scalars.clone(), vec![Vec::new(); arguments.len()], BTreeSet::new());
            for (at, bound) in arguments.iter().enumerate() {
                match bound {
                    Bound::Choice(text) => {
                        scalars[at] =
                            model::choice(subject.kernel, text, self.scalars.iter().product())?
                    }
                    Bound::Input(view) => {
                        view.0.iter().all(|access| taken.insert(access.group)).then_some(())?;
                        let cells = view.cells(&self.shapes[at]).into_iter();
                        inputs[at] = cells
                            .map(|(group, cell)| self.observed.groups[group].before[&cell])
                            .collect();
                    }
                    _ => {}
                }
            }
            let scaling = form
                .arguments
                .iter()
                .position(|own| Some(&own.name) == subject.behaviour.factor.as_ref());
            let factor = scaling.map_or(1.0, |at| std::mem::replace(&mut scalars[at], 1.0));
            let results = model::results(subject, form, &self.shapes, &scalars, &inputs)?;
            let results: Vec<Vec<f64>> = results
                .iter()
                .map(|own| own.iter().map(|number| factor * number).collect())
                .collect();
            accept(&self.with_outputs(arguments, &results)?)
        })
    }

    fn with_outputs(
        &self,
        mut arguments: Vec<Bound<'k>>,
        results: &[Vec<f64>],
    ) -> Option<Binding<'k>> {
        let (form, mut covered, mut has_result) = (self.sized.form, BTreeSet::new(), false);
        for (at, argument) in form
            .arguments
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.extents.is_empty() && !own.is_const)
        {
            let found = self.views(at).into_iter().find_map(|view| {
                let cells = view.cells(&self.shapes[at]);
                let (offset, skipped) = self
                    .agreement(at, &cells, &results[at])
                    .filter(|_| !cells.iter().any(|cell| covered.contains(cell)))?;
                Some((Bound::Output { view, offset, skipped }, cells))
            });
            match found {
                Some((bound, cells)) => {
                    has_result |= argument.is_real();
                    arguments[at] = bound;
                    covered.extend(cells);
                }
                None if self.subject.behaviour.optional.contains(&argument.name) => {}
                None => return None,
            }
        }
        let mut scratch = Vec::new();
        for (at, group) in self.observed.groups.iter().enumerate() {
            match group
                .after
                .keys()
                .filter(|cell| !covered.contains(&(at, (*cell).clone())))
                .count()
            {
                0 => {}
                left if left == group.after.len() && left > 1 && group.real.is_some() => {
                    scratch.push(group.root.clone())
                }
                _ => return None,
            }
        }
        has_result.then_some(Binding { form, arguments, scratch })
    }

    /// The offset and the skipped triangle with which `cells` hold `results`.
    fn agreement(
        &self,
        at: usize,
        cells: &[(usize, Indices)],
        results: &[f64],
    ) -> Option<(i64, Option<&'static str>)> {
        let groups = &self.observed.groups;
        let left: Vec<Option<f64>> = cells
            .iter()
            .map(|(group, cell)| {
                groups[*group].after.get(cell).or(groups[*group].before.get(cell)).copied()
            })
            .collect();
        let is_whole = groups[cells[0].0].real.is_none();
        let offset = if is_whole { left[0]? - results[0] } else { 0.0 };
        let is_usual =
            offset == 0.0 || offset == 1.0 || results.len() == 1 && self.scalars.contains(&offset);
        let allowed = TOLERANCE * results.iter().fold(0.0, |most, one| one.abs().max(most));
        let agrees = left
            .iter()
            .zip(results)
            .all(|(own, wanted)| own.is_none_or(|own| (own - offset - wanted).abs() <= allowed));
        if !agrees || !is_usual || is_whole && self.sized.form.arguments[at].is_real() {
            return None;
        } else if left.iter().all(Option::is_some) {
            return Some((offset as i64, None));
        }
        let all = positions(&self.shapes[at]);
        let is_skipped = |triangle: &&Triangle| {
            all.iter()
                .zip(&left)
                .all(|(position, own)| own.is_none() == triangle.1(&position[0], &position[1]))
        };
        TRIANGLES.iter().find(is_skipped).map(|triangle| (0, Some(triangle.0)))
    }
}

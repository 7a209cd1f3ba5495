//! Runs a form on given numbers.

use super::observe::{RUN_BUDGET, Results, Subject};
use super::views::positions;
use crate::interpreter::{Base, Draw, Fill, Kind, Machine, Outcome, Place, Value};
use crate::pattern::{Form, Kernel};
use crate::syntax::{Expr, Operator, expression};

fn machine(kernel: &Kernel) -> Machine<'_> {
    let draw =
        Draw { seed: 0, sizes: (1, 1), scale: 1.0, is_coarse: false, has_negative_scalars: false };
    let mut machine = Machine::new(&kernel.reference, 0, draw, RUN_BUDGET);
    machine.is_patch = true;
    machine
}

/// The value of a choice, in which `size` stands for the product of the sizes.
pub fn choice(kernel: &Kernel, text: &str, size: f64) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let parsed = expression(&text.replace("size", &format!("{size:?}")))?;
        machine(kernel).value(&parsed).ok()?.number()
    })
}

/// An extent of `form`, whose scalars have the `values` at their places.
pub fn extent(form: &Form, written: &Expr, values: &[f64]) -> Option<i64> {
    match written {
        Expr::Whole(number) => Some(*number as i64),
        Expr::Name(name) => {
            Some(values[form.arguments.iter().position(|own| *own.name == **name)?] as i64)
        }
        Expr::Binary(operator, a, b) => {
            let (a, b) = (extent(form, a, values)?, extent(form, b, values)?);
            match operator {
                Operator::Add => a.checked_add(b),
                Operator::Subtract => a.checked_sub(b),
                Operator::Multiply => a.checked_mul(b),
                _ => a.checked_div(b),
            }
        }
        _ => None,
    }
}

/// By argument: its shape, its value if it is a scalar, and its elements if it is an input.
pub fn results(
    subject: &Subject,
    form: &Form,
    shapes: &[Vec<usize>],
    scalars: &[f64],
    inputs: &[Vec<f64>],
) -> Option<Results> {
    let key = scalars
        .iter()
        .chain(inputs.iter().flatten())
        .map(|number| number.to_bits())
        .chain([form.id as u64]);
    let compute = || run(subject, form, shapes, scalars, inputs);
    subject.results.borrow_mut().entry(key.collect()).or_insert_with(compute).clone()
}

fn run(
    subject: &Subject,
    form: &Form,
    shapes: &[Vec<usize>],
    scalars: &[f64],
    inputs: &[Vec<f64>],
) -> Option<Results> {
    let (mut machine, function) = (machine(subject.kernel), subject.kernel.model(form));
    let (mut scope, mut elements) = (Vec::new(), Vec::new());
    for (at, (argument, parameter)) in form.arguments.iter().zip(&function.parameters).enumerate() {
        let kind = Kind::new(Base::of(argument.interpreted()), shapes[at].len() as u8);
        let place = Place { cell: machine.memory.fresh("", Fill::Zero), kind };
        let own: Outcome<Vec<Place>> = positions(&shapes[at])
            .iter()
            .map(|position| element(&mut machine, place, position))
            .collect();
        let (own, values) =
            (own.ok()?, if kind.rank == 0 { &scalars[at..=at] } else { &inputs[at][..] });
        for (element, value) in own.iter().zip(values) {
            machine.store(*element, Value::Real(*value)).ok()?;
        }
        scope.push((&*parameter.name, place));
        elements.push(own);
    }
    let outcome = machine.run(function, 0, scope);
    subject.charge(&machine);
    outcome.ok()?;
    let mut read =
        |own: &Vec<_>| own.iter().map(|element| machine.read(*element).ok()?.number()).collect();
    elements.iter().map(&mut read).collect()
}

fn element<'p>(
    machine: &mut Machine<'p>,
    array: Place<'p>,
    position: &[usize],
) -> Outcome<Place<'p>> {
    position.iter().try_fold(array, |outer, at| {
        let rows = machine.read(outer)?;
        machine.element(rows, Value::whole(*at as i64))
    })
}

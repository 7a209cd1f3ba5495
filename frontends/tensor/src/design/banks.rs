//! Banks that let every step reach all its elements in each cycle.

use super::Unroll;
use crate::program::{Access, Program, Step};

/// For each array and each of its axes.
pub type Banks = Vec<Vec<u64>>;

pub fn common_multiple(a: u64, b: u64) -> u64 {
    let (mut divisor, mut rest) = (a, b);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    a / divisor * b
}

/// The fewest banks that serve both patterns of access.
pub fn serving(one: &[u64], other: &[u64]) -> Vec<u64> {
    one.iter().zip(other).map(|(&a, &b)| common_multiple(a, b)).collect()
}

/// What the arrays need before any loop is unrolled: each row of a stack has its own writer.
pub fn least(program: &Program) -> Banks {
    let mut banks: Banks = program.arrays.iter().map(|array| vec![1; array.shape.len()]).collect();
    for Step { target, .. } in program.steps.iter().filter(|own| own.kept() < own.target.axes.len())
    {
        banks[target.array][0] = program.arrays[target.array].shape[0];
    }
    banks
}

pub fn widen(banks: &mut Banks, step: &Step, unroll: &Unroll) {
    for access in step.body.reads().chain([&step.target]) {
        banks[access.array] = serving(&banks[access.array], &unroll.across(access));
    }
}

/// An output lies in the same memory as the input that it replaces.
pub fn join_replaced(banks: &mut Banks, program: &Program) {
    for output in 0..banks.len() {
        if let Some(input) = program.replaced_by(output) {
            banks[output] = serving(&banks[input], &banks[output]);
            banks[input] = banks[output].clone();
        }
    }
}

/// The banks among which a lane of `access` has to choose.
pub fn ways(banks: &[u64], step: &Step, unroll: &Unroll, access: &Access) -> u64 {
    let axes = access.axes.iter().zip(banks).filter_map(|(axis, banks)| Some((axis.index?, banks)));
    let moving = axes.filter(|&(index, _)| step.extents[index] > unroll.factors[index]);
    moving.map(|(index, banks)| banks / unroll.factors[index]).product()
}

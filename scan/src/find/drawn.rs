//! The loops that fill arrays with random numbers.

use rayon::prelude::*;

use super::{By, Match, nests};
use crate::check::{Subject, check_build, check_threads};
use crate::pattern::Kernel;
use crate::random::{fills, generators};
use crate::syntax::{FunctionId, Program};

pub fn all(program: &Program, kernel: &Kernel, callees: &[Vec<FunctionId>]) -> Vec<Match> {
    let generators = generators(program, kernel, callees);
    let draws = |id: &FunctionId| {
        let mut calls = program.functions[*id].1.calls.iter();
        calls.any(|call| {
            generators.iter().any(|own| call.name.rsplit("::").next() == Some(&own.name))
        })
    };
    let drawing = (0..callees.len()).into_par_iter().filter(|id| {
        let is_generator = generators.iter().any(|own| own.name == program.functions[*id].1.name);
        !is_generator && (draws(id) || callees[*id].iter().any(draws))
    });
    let in_function = |id: FunctionId| {
        let source = &program.files[program.functions[id].0];
        let alive = fills(program, id, &generators)
            .into_iter()
            .filter(move |fill| !nests::is_dead(program, id, &fill.bytes));
        alive.map(move |fill| {
            let (form, by) = (
                fill.generator.form,
                if fill.generator.is_known { By::Name } else { By::Similarity },
            );
            let pattern = if by == By::Name { &*fill.generator.name } else { &form.name };
            let mut one = Match {
                by,
                line: source.line(fill.bytes.start),
                differences: fill.differences,
                changes_numbers: true,
                ..Match::new(program, id, kernel, pattern)
            };
            match fill.interface {
                Ok(interface) => one.interfaces.push(interface),
                Err(why) => one.differences.refuse(why),
            }
            let subject = Subject { program, function: id, kernel, form, bytes: Some(fill.bytes) };
            check_build(&subject, &fill.helpers, &mut one.differences);
            check_threads(&subject, &mut one.differences);
            one
        })
    };
    drawing.flat_map_iter(in_function).collect()
}

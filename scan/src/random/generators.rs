//! The functions that return random numbers: known ones, and those whose results look so.

use rayon::prelude::*;

use crate::check::declare_parameters;
use crate::interface::matches_pattern;
use crate::interpreter::{Draw, Machine, Value};
use crate::pattern::{Form, Kernel};
use crate::syntax::{Expr, FunctionId, Name, Operator, Program, walk};

/// A generator's first numbers may still show its small seed, or a table that was not filled.
const DISCARDED: usize = 320;
const SAMPLES: usize = 400;
const BUDGET: usize = 200_000;
const MOST_EXPRESSIONS: usize = 400;
/// The multiplier of the smallest generator in common use is 16807.
const LEAST_MULTIPLIER: f64 = 16_000.0;

#[derive(Clone, Debug)]
pub struct Generator<'k> {
    pub name: Name,
    pub form: &'k Form,
    /// For whole numbers from 0: how many there are, in C.
    pub count: Option<String>,
    pub is_known: bool,
}

/// Those that the program calls.
pub fn generators<'k>(
    program: &Program,
    kernel: &'k Kernel,
    callees: &[Vec<FunctionId>],
) -> Vec<Generator<'k>> {
    let stirs: Vec<bool> =
        (0..callees.len()).into_par_iter().map(|id| stirs_bits(program, id)).collect();
    let mut names: Vec<(&Name, usize, usize)> = (program.functions.iter())
        .flat_map(|(file, function)| {
            function.calls.iter().map(|call| (&call.name, call.arguments.len(), *file))
        })
        .collect();
    names.sort();
    names.dedup_by_key(|call| call.0);
    let generator = |(written, arity, file): (&Name, usize, usize)| {
        let name: Name = written.rsplit("::").next()?.into();
        let defined = program.function(&name, arity, file);
        let is_likely =
            |id: &FunctionId| stirs[*id] || callees[*id].iter().any(|callee| stirs[*callee]);
        if let Some((form, count)) =
            defined.filter(is_likely).and_then(|id| distribution(&samples(program, id)?))
        {
            return Some(Generator { name, form: kernel.form(form)?, count, is_known: false });
        }
        // A program's own `rand` or `random` may have any range.
        let mut all = kernel
            .settings
            .generators
            .iter()
            .filter(|own| own.count.is_none() || defined.is_none() && arity <= 1);
        let known =
            all.find(|own| own.names.iter().any(|pattern| matches_pattern(pattern, &name)))?;
        Some(Generator {
            name,
            form: kernel.form(&known.form.value)?,
            count: known.count.clone(),
            is_known: true,
        })
    };
    names.into_par_iter().filter_map(generator).collect()
}

/// Whether the function multiplies by a large number, or shifts a number onto itself.
fn stirs_bits(program: &Program, id: FunctionId) -> bool {
    let (function, mut stirs) = (&program.functions[id].1, false);
    walk(&function.body, &mut |part| match part {
        Expr::Whole(number) => stirs |= *number >= LEAST_MULTIPLIER,
        Expr::Assign(Some(Operator::Xor), _, value) => {
            stirs |= matches!(**value, Expr::Binary(Operator::ShiftLeft, ..))
        }
        _ => {}
    });
    stirs
}

/// What it returns when it is called again and again, and whether that is whole.
fn samples(program: &Program, id: FunctionId) -> Option<(Vec<f64>, bool)> {
    let (file, function) = &program.functions[id];
    let has_only_state =
        function.parameters.iter().all(|own| own.kind.rank > 0 || own.kind.is_reference);
    if !has_only_state
        || function.parameters.len() > 1
        || function.size > MOST_EXPRESSIONS
        || function.result.rank > 0
    {
        return None;
    }
    let draw = Draw {
        seed: 1,
        sizes: (3, 999),
        scale: 1.0,
        is_coarse: false,
        has_negative_scalars: false,
    };
    let mut machine = Machine::new(program, *file, draw, BUDGET);
    declare_parameters(&mut machine, function);
    machine.coverage = Some(Default::default());
    let scope = std::mem::take(&mut machine.scope);
    let all: Vec<Value> = (0..DISCARDED + SAMPLES)
        .map(|_| {
            machine
                .run(function, *file, scope.clone())
                .ok()
                .filter(|value| value.number().is_some())
        })
        .collect::<Option<_>>()?;
    Some((
        all[DISCARDED..].iter().filter_map(|value| value.number()).collect(),
        matches!(all[0], Value::Whole(_)),
    ))
}

/// The form, and the count of whole numbers, that `samples` fit.
fn distribution((samples, is_whole): &(Vec<f64>, bool)) -> Option<(&'static str, Option<String>)> {
    let (least, most) = samples
        .iter()
        .fold((f64::MAX, f64::MIN), |(least, most), one| (least.min(*one), most.max(*one)));
    let range = if *is_whole { (most + 1.0).log2().ceil().exp2() } else { 1.0 };
    let average = |of: &dyn Fn(usize) -> f64| {
        (1..samples.len()).map(of).sum::<f64>() / (samples.len() - 1) as f64
    };
    let mean = average(&|at| samples[at] / range);
    let apart = |at: usize| samples[at] / range - mean;
    let variance = average(&|at| apart(at) * apart(at));
    // A counter is spread evenly too, but each of its numbers tells the next.
    let is_independent = average(&|at| apart(at) * apart(at - 1)).abs() < 0.2 * variance;
    let mut steps: Vec<i64> = samples
        .windows(2)
        .map(|two| (((two[1] - two[0]) / range).rem_euclid(1.0) * 1e3) as i64)
        .collect();
    steps.sort_unstable();
    steps.dedup();
    if !is_independent || steps.len() < SAMPLES / 2 {
        None
    } else if least >= 0.0
        && most <= range
        && most - least > 0.98 * range
        && (mean - 0.5).abs() < 0.06
        && (12.0 * variance - 1.0).abs() < 0.2
    {
        Some(("uniform", is_whole.then(|| format!("{range:?}"))))
    } else {
        (!is_whole
            && mean.abs() < 0.2
            && (variance - 1.0).abs() < 0.25
            && most > 2.0
            && least < -2.0)
            .then_some(("normal", None))
    }
}

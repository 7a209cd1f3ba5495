//! Moves a step into the only one that reads its result, which saves the array between them.

use crate::program::{Access, Expr, Operator, Program, Role, Step, product};

/// Of a fused body. A dot product can negate only so many terms.
const MOST_PARTS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fusion {
    /// Into any step. It is for before factoring, which then never needs their large results.
    OuterProducts,
    /// Into steps that only copy, so that each keeps to one operation.
    Copies,
    /// Wherever no work is then done twice, and all of a step's sums run in the same loops.
    Full,
}

pub fn fuse(program: &mut Program, fusion: Fusion) {
    let mut readers = vec![0; program.arrays.len()];
    program
        .steps
        .iter()
        .flat_map(|step| step.body.reads())
        .for_each(|read| readers[read.array] += 1);
    let mut place = 0;
    while let Some(step) = program.steps.get(place) {
        let found = step.body.reads().filter(|read| readers[read.array] == 1).find_map(|read| {
            let writer = program.writers(read.array).next()?;
            may_fuse(program, &program.steps[writer], step, read, fusion).then_some((writer, read))
        });
        if let Some((writer, read)) = found {
            program.steps[place] = fused(&program.steps[writer], step, read);
            program.steps.remove(writer);
            place -= 1;
        } else if let Some(stack) = copied_stack(program, step, &readers) {
            let output = program.steps.remove(place).target.array;
            let rows = program.steps.iter_mut().filter(|own| own.target.array == stack);
            rows.for_each(|row| row.target.array = output);
        } else {
            place += 1;
        }
    }
}

fn may_fuse(program: &Program, writer: &Step, step: &Step, read: &Access, fusion: Fusion) -> bool {
    let (inner, outer) = (writer.body.parts(), step.body.parts());
    let is_whole = writer.target.axes.len() == writer.kept();
    if !is_whole || !program.is_plain(step, read) || inner.len() + outer.len() > MOST_PARTS {
        return false;
    }
    let mut sums = outer.iter().filter(|part| matches!(part, Expr::Sum(..)));
    let is_summed = sums.any(|sum| sum.reads().any(|own| own == read));
    let is_read_once =
        read.is_permutation_of(if is_summed { step.extents.len() } else { step.kept() });
    match fusion {
        Fusion::OuterProducts => {
            let size = |array: usize| product(&program.arrays[array].shape);
            inner.iter().all(|part| match part {
                Expr::Read(factor) => size(factor.array) < size(read.array),
                other => matches!(other, Expr::Number(_) | Expr::Binary(Operator::Multiply, _)),
            })
        }
        Fusion::Copies => is_read_once && step.is_copy(),
        Fusion::Full => {
            let (added, own) = (writer.summed(), step.summed());
            is_read_once && (added.is_empty() || !is_summed && (own.is_empty() || own == added))
        }
    }
}

fn fused(writer: &Step, step: &Step, read: &Access) -> Step {
    let summed = if step.summed().is_empty() { writer.summed() } else { step.summed() };
    let extents = [&step.extents[..step.kept()], summed].concat();
    let indices: Vec<usize> = read.indices().chain(step.kept()..extents.len()).collect();
    let inner = writer.body.rewritten(&|index| indices[index], &mut Expr::Read);
    let body =
        step.body.with_reads(|own| if own == *read { inner.clone() } else { Expr::Read(own) });
    let span = if step.is_copy() { &writer.span } else { &step.span };
    Step { target: step.target.clone(), extents, body, span: span.clone() }
}

/// The stack that `step` only copies to an output, and whose rows can go there at once.
fn copied_stack(program: &Program, step: &Step, readers: &[u32]) -> Option<usize> {
    let (Expr::Read(read), output) = (&step.body, step.target.array) else { return None };
    let is_stack = program.writers(read.array).any(|row| program.steps[row].kept() < step.kept());
    let is_free = program.role(&step.target) == Role::Output
        && program.replaced_by(output).is_none()
        && crate::names::may_be_split(program, output);
    (is_stack && is_free && readers[read.array] == 1 && read.axes == step.target.axes)
        .then_some(read.array)
}

//! Passes from one program to a cheaper one with the same outputs.

mod factor;
mod fuse;
mod order;

use olympus_ir::Diagnostic;
use olympus_ir::text::grouped;
use olympus_schema::limits::HEIGHT;

pub use self::fuse::{Fusion, fuse};
use crate::program::{Program, Role, product};

/// In one step, so that a set of them is a `u128`.
pub const MOST_INDICES: usize = 128;
const MOST_STEPS: usize = 400;
/// In one step. At one a cycle, that is minutes for each job.
const MOST_TERMS: u64 = 1 << 36;

/// `program` in steps of one operation each, none of them repeated or needless.
pub fn simplify(mut program: Program) -> Result<Program, Diagnostic> {
    drop_dead_steps(&mut program);
    check_length(&program)?;
    fuse::fuse(&mut program, Fusion::OuterProducts);
    let mut program = factor::factor(program, MOST_STEPS);
    check_length(&program)?;
    drop_dead_steps(&mut program);
    check_sizes(&program)?;
    Ok(program)
}

fn drop_dead_steps(program: &mut Program) {
    let mut is_needed: Vec<bool> =
        program.arrays.iter().map(|own| own.role == Role::Output).collect();
    for step in program.steps.iter().rev() {
        if is_needed[step.target.array] {
            step.body.reads().for_each(|read| is_needed[read.array] = true);
        }
    }
    program.steps.retain(|step| is_needed[step.target.array]);
}

fn check_length(program: &Program) -> Result<(), Diagnostic> {
    let Some(extra) = program.steps.get(MOST_STEPS) else { return Ok(()) };
    Err(Diagnostic::error("too-large", format!("the program has over {MOST_STEPS} operations"))
        .at(&extra.span, "the first one too many")
        .help("split it into several kernels"))
}

fn check_sizes(program: &Program) -> Result<(), Diagnostic> {
    for step in &program.steps {
        let message = if product(&program.arrays[step.target.array].shape) > *HEIGHT.range.end() {
            format!("this needs an array of over {} elements", grouped(*HEIGHT.range.end()))
        } else if product(&step.extents) > MOST_TERMS {
            format!("this has a sum of over {} terms in all", grouped(MOST_TERMS))
        } else {
            continue;
        };
        return Err(Diagnostic::error("too-large", message)
            .at(&step.span, "even in the cheapest order found")
            .help("make a job of each part that is independent of the others"));
    }
    Ok(())
}

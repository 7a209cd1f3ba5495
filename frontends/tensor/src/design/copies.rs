//! Steps that only copy an array, where a core is wrong, slower or larger without them.

use super::banks::serving;
use super::{Design, Unroll};
use crate::program::{Access, Expr, Program, Role, Step, product};

/// Fewer banks than this are cheaper than a copy.
const FEW_BANKS: u64 = 16;

/// Whether an array can be copied in a small part of `cycles`.
pub fn is_small(program: &Program, array: usize, cycles: u64) -> bool {
    4 * product(&program.arrays[array].shape) <= cycles
}

fn redirect(step: &mut Step, to: usize, is_moved: impl Fn(&Access) -> bool) {
    step.body = step.body.with_reads(|read| {
        Expr::Read(if is_moved(&read) { Access { array: to, ..read } } else { read })
    });
}

/// Lets the steps that write `output` write a temporary, and copies that at the end.
fn write_late(program: &mut Program, output: usize) {
    let early = program.add_like(output);
    let writers = program.steps.iter_mut().filter(|step| step.target.array == output);
    writers.for_each(|step| step.target.array = early);
    program.steps.push(program.copy(early, output));
}

/// Makes it safe for an output to overwrite the input of its name, once the steps before it are done.
pub fn keep_old_values(program: &mut Program) {
    let is_last = |program: &Program, step: &Step| program.role(&step.target) == Role::Output;
    let endangered = program.steps.iter().filter(|step| {
        let Some(old) = program.replaced_by(step.target.array) else { return false };
        program.steps.iter().filter(|other| is_last(program, other)).any(|other| {
            let is_in_place =
                |read: &Access| other.target == step.target && read.axes == step.target.axes;
            other.body.reads().any(|read| read.array == old && !is_in_place(read))
        })
    });
    for output in endangered.map(|step| step.target.array).collect::<Vec<_>>() {
        write_late(program, output);
    }
    let mut steps = std::mem::take(&mut program.steps);
    steps.sort_by_key(|step| is_last(program, step));
    program.steps = steps;
}

/// Where calls overlap, each has its inputs for one interval at its start, and its outputs for one at
/// its end. This is `design`'s program with what it takes to keep those to about `cycles`.
pub fn for_overlap(design: &Design, cycles: u64) -> Option<Program> {
    let (mut program, allowed) = (design.program.clone(), cycles + cycles / 32 + 4);
    let mut first_steps = Vec::new();
    for (array, own) in design.program.arrays.iter().enumerate() {
        let is_late = |step: &usize| design.reading(*step).end > allowed;
        let is_early = |step| design.schedule.latency - design.writing(step).start >= allowed;
        let late: Vec<_> = design.reads_of(array).map(|(step, ..)| step).filter(is_late).collect();
        if own.role == Role::Input && !late.is_empty() {
            let copy = program.add_like(array);
            first_steps.push(program.copy(array, copy));
            for step in late {
                redirect(&mut program.steps[step], copy, |read| read.array == array);
            }
        } else if own.role == Role::Output && design.program.writers(array).any(is_early) {
            write_late(&mut program, array);
        }
    }
    program.steps.splice(0..0, first_steps);
    (program.steps.len() > design.program.steps.len()).then_some(program)
}

/// Gives a small array a copy for each pattern of access that would multiply its banks, as reading
/// a matrix both by rows and by columns does.
pub fn for_banks(program: &mut Program, unrolls: &mut Vec<Unroll>) {
    let cycles = unrolls.iter().map(|unroll| unroll.cycles).max().unwrap_or(0);
    for array in 0..program.arrays.len() {
        if !is_small(program, array, cycles) {
            continue;
        }
        let mut holders = vec![(array, vec![1; program.arrays[array].shape.len()])];
        let mut added = Vec::new();
        for (place, unroll) in unrolls.iter().enumerate() {
            let reads = program.steps[place].body.reads().filter(|read| read.array == array);
            for read in reads.cloned().collect::<Vec<_>>() {
                let pattern = unroll.across(&read);
                let suits = |banks: &[u64]| {
                    product(&serving(banks, &pattern))
                        <= FEW_BANKS.max(product(banks)).max(product(&pattern))
                };
                let holder =
                    holders.iter().position(|(_, banks)| suits(banks)).unwrap_or_else(|| {
                        let copy = program.add_like(array);
                        added.push((place, program.copy(array, copy)));
                        holders.push((copy, pattern.clone()));
                        holders.len() - 1
                    });
                holders[holder].1 = serving(&holders[holder].1, &pattern);
                redirect(&mut program.steps[place], holders[holder].0, |own| *own == read);
            }
        }
        // Steps that write outputs stay the last ones.
        let first_output =
            program.steps.iter().position(|own| program.role(&own.target) == Role::Output);
        for (place, step) in added.into_iter().rev() {
            let place = first_output.map_or(place, |first| first.min(place));
            unrolls.insert(place, Unroll::none(&step));
            program.steps.insert(place, step);
        }
    }
}

//! The names of a core's arrays, from which those of their ports follow.

use crate::program::{Array, Program, Role};

/// Leaves room for a number and a port's ending.
const LONGEST_STEM: usize = 40;

/// Whether `name` is what a part of a partitioned `array` could be called, such as `x_2_0`.
fn is_like_part(name: &str, array: &str) -> bool {
    let numbers = name.strip_prefix(array).and_then(|rest| rest.strip_prefix('_'));
    numbers.is_some_and(|numbers| numbers.split('_').all(|number| number.parse::<u64>().is_ok()))
}

/// Whether the ports of the parts of `array` could be told from those of the user's other arrays.
pub fn may_be_split(program: &Program, array: usize) -> bool {
    let own = &program.arrays[array];
    let mut users = program.arrays.iter().filter(|other| other.role != Role::Temporary);
    own.role == Role::Temporary || !users.any(|other| is_like_part(&other.name, &own.name))
}

/// A name for each array that is in use. The last value of a variable has the variable's own.
pub fn of_arrays(program: &Program) -> Vec<String> {
    let of_user = |array: &Array| match array.role {
        Role::Temporary => String::new(),
        _ => array.name.clone(),
    };
    let mut names: Vec<String> = program.arrays.iter().map(of_user).collect();
    let (copies, others): (Vec<_>, Vec<_>) = program.steps.iter().partition(|step| step.is_copy());
    for (step, is_last) in others
        .iter()
        .rev()
        .map(|step| (step, true))
        .chain(others.iter().chain(&copies).map(|step| (step, false)))
    {
        let array = step.target.array;
        if !names[array].is_empty() {
            continue;
        }
        let stem: String = program.arrays[array].name.chars().take(LONGEST_STEM).collect();
        let is_free = |name: &String| {
            let clashes =
                |own: &String| own == name || is_like_part(own, name) || is_like_part(name, own);
            !names.iter().any(clashes)
        };
        let word = if step.is_copy() { "copy" } else { "step" };
        let numbered = (1..).map(|number| format!("{stem}_{word}{number}"));
        let free =
            if is_last { Some(stem.clone()).filter(is_free) } else { { numbered }.find(is_free) };
        names[array] = free.unwrap_or_default();
    }
    names
}

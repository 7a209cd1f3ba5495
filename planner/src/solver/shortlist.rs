//! The few candidates that a best answer is likely to use.
//!
//! Among a thousand candidates, branch and bound spends all its work on near twins and finds no
//! answer at all. Among some tens it soon finds a good one.

use std::collections::BTreeSet;

use super::answer::Answer;
use super::problem::{Choice, Problem};

/// Shared among the kernels.
const LENGTH: usize = 24;
const LEAST_FOR_A_KERNEL: usize = 4;

/// For each kernel, the candidates of `answers` and those that cost the fractional optimum least.
/// Half the places go to different core counts, since it takes odd sizes to fill an SLR.
pub fn shortlist(
    problem: &Problem,
    mut ranking: Vec<(Choice, f64)>,
    answers: &[Answer],
) -> Vec<BTreeSet<usize>> {
    let length = (LENGTH / problem.kernels.len()).max(LEAST_FOR_A_KERNEL);
    ranking.sort_by(|a, b| a.1.total_cmp(&b.1));
    let for_kernel = |kernel: usize| {
        let ranked = || ranking.iter().map(|(choice, _)| choice).filter(|c| c.kernel == kernel);
        let mut sizes = BTreeSet::new();
        let of_each_size = ranked().filter(|choice| sizes.insert(problem.candidate(choice).cores));
        let mut listed = BTreeSet::new();
        for choice in of_each_size.take(length / 2).chain(ranked()) {
            if listed.len() < length {
                listed.insert(choice.candidate);
            }
        }
        listed.extend(answers.iter().flat_map(|answer| answer.designs_of(kernel)));
        listed
    };
    (0..problem.kernels.len()).map(for_kernel).collect()
}

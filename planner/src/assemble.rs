//! From the solver's answer back to designs and named units.

use std::collections::BTreeSet;

use olympus_ir::plan::{KernelPlan, Limit, SizedKernel, Unit, UnitDesign};

use super::solver::{Problem, Solution};

/// `designs` are those that `problem` was posed with.
pub fn kernel_plans(
    kernels: &[SizedKernel],
    problem: &Problem,
    solution: &Solution,
    designs: &[Vec<UnitDesign>],
    limited_by: Limit,
) -> Vec<KernelPlan> {
    let mut tops: BTreeSet<String> = designs.iter().map(|all| all[0].top.clone()).collect();
    let answer = &solution.answer;
    let plan_kernel = |(kernel, all): (usize, &Vec<UnitDesign>)| {
        let (mut designs, mut units) = (Vec::new(), Vec::new());
        for (design, candidate) in answer.designs_of(kernel).into_iter().enumerate() {
            let id = problem.kernels[kernel].candidates[candidate].id;
            let mut chosen = olympus_unit::chosen(&kernels[kernel], &all[id]);
            if design > 0 {
                chosen.top = claim_name(&chosen.top, &mut tops);
            }
            let placed = (answer.units.iter().enumerate())
                .filter(|(_, unit)| (unit.kernel, unit.candidate) == (kernel, candidate));
            units.extend(placed.zip(1..).map(|((index, unit), number)| Unit {
                design,
                instance: format!("{}_{number}", chosen.top),
                slr: unit.slr,
                channels: answer.channels[index].clone(),
                jobs_per_second: answer.unit_rates[index],
            }));
            designs.push(chosen);
        }
        let jobs_per_second = answer.kernel_rates[kernel];
        KernelPlan { designs, units, jobs_per_second, limited_by }
    };
    designs.iter().enumerate().map(plan_kernel).collect()
}

/// The first of `<top>_b` to `<top>_z`, `<top>_bb` and so on that is not `taken`. Letters keep
/// these apart from the instances `<top>_1`, `<top>_2`.
fn claim_name(top: &str, taken: &mut BTreeSet<String>) -> String {
    let suffixes = (1..).flat_map(|length| ('b'..='z').map(move |c| c.to_string().repeat(length)));
    let mut names = suffixes.map(|suffix| format!("{top}_{suffix}"));
    names.find(|name| taken.insert(name.clone())).expect("the names never end")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extra_design_avoids_the_top_of_another_kernel() {
        let mut taken = BTreeSet::from(["s_k".to_owned(), "s_k_c".to_owned()]);
        assert_eq!([(); 2].map(|()| claim_name("s_k", &mut taken)), ["s_k_b", "s_k_d"]);
    }
}

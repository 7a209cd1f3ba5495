//! What the summary says of direct arrays, and of the lengths that its figures are for.

use olympus_ir::plan::{KernelPlan, SizedKernel};
use olympus_ir::text::grouped;

pub fn rows(kernel: &SizedKernel, plan: &KernelPlan) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let direct: Vec<&str> = kernel.direct_arrays().map(|array| array.name.as_str()).collect();
    if !direct.is_empty() {
        let cache =
            plan.designs.iter().map(|design| design.cache_lines).max().filter(|&lines| lines > 0);
        let cache = cache.map_or(String::new(), |lines| {
            format!("; constants behind a cache of {} lines", grouped(lines.into()))
        });
        rows.push(vec![
            "direct".into(),
            format!("{} in the card's memory{cache}", direct.join(", ")),
        ]);
    }
    if kernel.direct_arrays().any(|array| array.buses().len() > 1) {
        rows.push(vec![String::new(), "they share one channel until each has a `bundle`".into()]);
    }
    let assumed: Vec<String> =
        kernel.assumed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if !assumed.is_empty() {
        let cut = if kernel.is_elementwise { "; one call is spread over all units" } else { "" };
        let job = format!(
            "{}, in {} cycles or more",
            assumed.join(", "),
            grouped(kernel.job_cycles().get())
        );
        rows.push(vec!["assumed job".into(), job + cut]);
    }
    rows
}

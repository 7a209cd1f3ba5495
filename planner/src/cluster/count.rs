//! How many nodes a cluster takes, and whether they reach its targets.

use olympus_ir::Diagnostics;
use olympus_ir::plan::Plan;
use olympus_ir::system::{ClusterRequest, Kernel, System};

use crate::demand;

/// The plan for the fewest nodes that hold `system` and reach its targets. `plan` is given each
/// number in turn, and one node as no cluster at all.
pub fn fewest(
    system: &System,
    request: &ClusterRequest,
    plan: impl Fn(&System) -> Result<Plan, Diagnostics>,
) -> Result<Plan, Diagnostics> {
    let with = |nodes: usize| {
        let own = ClusterRequest { nodes, may_shrink: false, ..request.clone() };
        plan(&System { cluster: (nodes > 1).then_some(own), ..system.clone() })
    };
    let has =
        |errors: &Diagnostics, codes: &[&str]| errors.0.iter().any(|it| codes.contains(&it.code));
    let least = request.places.values().chain(&request.enclave).max().map_or(1, |last| last + 1);
    let mut result = with(least);
    for nodes in least + 1..=request.nodes {
        if !result.as_ref().is_err_and(|errors| has(errors, &["does-not-fit", "target-missed"])) {
            break;
        }
        match with(nodes) {
            // More nodes than there is work for mend nothing.
            Err(errors) if has(&errors, &["idle-node", "unsupported-cluster"]) => break,
            next => result = next,
        }
    }
    result
}

/// Each node is made as fast as it can be, since none can tell what the others reach.
pub fn without_targets(system: &System) -> System {
    let mut system = system.clone();
    system.goal.target = None;
    for kernel in &mut system.kernels {
        match kernel {
            Kernel::Core(spec) => spec.interface.pins.target = None,
            Kernel::Graph(graph) => graph.interface.pins.target = None,
        }
    }
    system
}

/// `plan` was made [`without_targets`] of `system`.
pub fn check_targets(system: &System, plan: Plan) -> Result<Plan, Diagnostics> {
    match demand::missed(system, &plan) {
        Some((share, error)) if share < 1.0 => Err(error.into()),
        _ => Ok(plan),
    }
}

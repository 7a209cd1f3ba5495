//! Shares RAM blocks between arrays by a compatibility graph.
//!
//! [`allocate`] plans, and [`netlist`] builds the plan; `docs/internals/memory-allocation.md` has the method.

mod assemble;
mod bound;
mod catalogue;
mod check;
mod fan_in;
mod layout;
mod map;
mod netlist;
mod options;
mod pack;
mod parts;
mod relations;
mod solve;
mod validate;

pub use check::{MAX_ARRAYS, MAX_BLOCKS, MAX_HEIGHT, MAX_PORT_BITS, MAX_PORTS};
pub use fan_in::{FanIn, fan_ins};
pub use map::{bank_map, block_names};
pub use netlist::netlist;
use olympus_ir::Diagnostics;
use olympus_ir::memory::{BankPlan, MemoryProblem, RamKind, Technology};
pub use options::{Effort, Options, Prices};
pub use parts::parts;
pub use validate::validate;

use catalogue::Catalogue;

/// Places the arrays of `problem` in the cheapest RAM that the search finds.
pub fn allocate(
    problem: &MemoryProblem,
    technology: &Technology,
    options: &Options,
) -> Result<BankPlan, Diagnostics> {
    check::problem(problem)?;
    if problem.arrays.is_empty() {
        return Ok(BankPlan { optimal: true, ..BankPlan::default() });
    }
    let catalogue = Catalogue::new(technology, options);
    check::catalogue(&catalogue, technology, options)?;
    let plan = solve::placement(problem, technology, &catalogue, options)?;
    validate(&plan).map_err(check::invalid_plan)?;
    Ok(costed(plan))
}

/// Fills in what follows from the placement.
fn costed(mut plan: BankPlan) -> BankPlan {
    let logic = netlist::logic(&plan);
    let rams = plan.blocks.iter().filter(|block| !netlist::is_logic(block));
    let ram: olympus_ir::Resources = rams.map(|block| block.cost()).sum();
    plan.resources = ram + logic.resources;
    plan.lutram = ram.lut + logic.lutram;
    plan.optimal = plan.blocks.iter().all(|block| block.shape.kind == RamKind::Block)
        && plan.resources.bram18 == plan.lower_bound_bram18;
    plan
}

//! From a system to a plan: which units there are, and where on the board.

mod assemble;
mod bounds;
mod capacity;
mod clock;
mod cluster;
mod demand;
mod id;
mod placing;
mod pose;
mod refusal;
mod search;
mod second_clock;
mod setting;

mod sizing;
mod solver;
mod variants;

use olympus_ir::board::Board;
use olympus_ir::plan::{Plan, SizedKernel};
use olympus_ir::system::System;
use olympus_ir::{Diagnostic, Diagnostics};

pub use self::clock::clock_warning;
pub use self::id::{claim_id, identify};
use self::search::Search;
pub use self::setting::Options;
use self::setting::Setting;

/// The smallest plan found that meets the system's targets, or without any, the fastest.
pub fn plan(system: &System, board: &Board, options: Options) -> Result<Plan, Diagnostics> {
    let setting = Setting::new(system, board, options)?;
    variants::best(system, &setting, |system| {
        let plan = placing::on_chip_or_direct(system, |system| {
            clock::best_in_time(&system.goal, &setting, |setting| all_fpgas(system, setting))
        })?;
        clock::check(&plan)?;
        Ok(plan)
    })
}

fn all_fpgas(system: &System, setting: &Setting) -> Result<Plan, Diagnostics> {
    let Some(request) = &system.cluster else {
        return one_fpga(&sizing::kernels(system, setting)?, setting);
    };
    if request.may_shrink {
        return cluster::fewest(system, request, |system| all_fpgas(system, setting));
    }
    let division = cluster::divide(&cluster::without_targets(system), request, setting)?;
    let nodes = division.shares.iter().map(|share| one_fpga(&share.system, &share.setting));
    let nodes = nodes.collect::<Result<_, _>>()?;
    cluster::check_targets(system, cluster::join(division, nodes))
}

/// Pipelines are sized before this, since their cost and pace decide what units they need.
fn one_fpga(system: &System<SizedKernel>, setting: &Setting) -> Result<Plan, Diagnostics> {
    let (plan, missed_target) = Search::new(system, setting)?.best()?;
    // A lower target would mend neither of these, so they are reported first.
    olympus_platforms::check(&plan)?;
    olympus_unit::check_names(&plan)?;
    missed_target.map_or(Ok(plan), |error| Err(error.into()))
}

/// Plans from the smallest to the fastest, each larger and faster than the one before.
pub fn front(system: &System, board: &Board, options: Options) -> Result<Vec<Plan>, Diagnostics> {
    if let Some(request) = &system.cluster {
        let error = Diagnostic::error("unsupported-cluster", "a cluster cannot be explored");
        return Err(error.at(&request.span, "").help("`olympus build` plans it").into());
    }
    let setting = Setting::new(system, board, options)?;
    let mut plans = variants::front(system, &setting, |system| {
        placing::on_chip_or_direct(system, |system| {
            clock::widening(&system.goal, &setting, |setting| {
                Search::new(&sizing::kernels(system, setting)?, setting)?.front()
            })
        })
    })?;
    let refusal = clock::check(&plans[0]);
    plans.retain(|plan| clock::check(plan).is_ok());
    match refusal {
        Err(refusal) if plans.is_empty() => Err(refusal.into()),
        _ => Ok(plans),
    }
}

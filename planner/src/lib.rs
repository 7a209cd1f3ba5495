//! From a system to a plan: which units there are, and where on the board.

mod assemble;
mod capacity;
mod cluster;
mod demand;
mod id;
mod placing;
mod pose;
mod refusal;
mod search;
mod setting;

mod sizing;
mod solver;

use olympus_ir::board::Board;
use olympus_ir::plan::{Plan, SizedKernel};
use olympus_ir::system::System;
use olympus_ir::{Diagnostic, Diagnostics};

pub use self::id::{claim_id, identify};
use self::search::Search;
pub use self::setting::Options;
use self::setting::Setting;

/// The smallest plan found that meets the system's targets, or without any, the fastest.
pub fn plan(system: &System, board: &Board, options: Options) -> Result<Plan, Diagnostics> {
    let setting = Setting::new(system, board, options)?;
    placing::on_chip_or_direct(system, |system| match &system.cluster {
        None => one_fpga(&sizing::kernels(system, &setting)?, &setting),
        Some(request) => {
            let division = cluster::divide(system, request, &setting)?;
            let nodes = division.shares.iter().map(|share| one_fpga(&share.system, &share.setting));
            let nodes = nodes.collect::<Result<_, _>>()?;
            Ok(cluster::join(division, nodes))
        }
    })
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
    placing::on_chip_or_direct(system, |system| {
        Search::new(&sizing::kernels(system, &setting)?, &setting)?.front()
    })
}

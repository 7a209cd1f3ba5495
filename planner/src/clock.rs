//! Whether a plan meets its clock, by the estimate of its slowest path.

use olympus_ir::plan::{ClockLimit, Plan};
use olympus_ir::system::{ClockRule, Goal};
use olympus_ir::{Diagnostic, Diagnostics};

use super::setting::Setting;

/// The estimate is rough, so only a clock of more than this many times it is surely missed.
const DOUBT: f64 = 1.25;

/// Plans whose rates differ by less than this are equally fast.
const SAME_RATE: f64 = 0.999;

/// The plan that `plan` makes of the designs that meet the clock, unless another does more jobs.
/// The estimate is too rough to give up throughput for, unless the user asks for that.
pub fn best_in_time(
    goal: &Goal,
    setting: &Setting,
    plan: impl Fn(&Setting) -> Result<Plan, Diagnostics>,
) -> Result<Plan, Diagnostics> {
    let first = widening(goal, setting, &plan)?;
    if goal.clock_estimate != ClockRule::Prefer || exceeded(&first, 1.0).is_none() {
        return Ok(first);
    }
    let is_better = |sure: &Plan| {
        let mut kernels = sure.kernels.iter().zip(&first.kernels);
        let mhz = |plan: &Plan| plan.slowest_path.as_ref().map(|limit| limit.mhz);
        mhz(sure) > mhz(&first)
            && (sure.meets_target()
                || kernels.all(|(new, old)| new.jobs_per_second >= SAME_RATE * old.jobs_per_second))
    };
    let sure = plan(&Setting { wanted_mhz: wanted_mhz(setting).into(), ..setting.clone() });
    Ok(sure.ok().filter(is_better).unwrap_or(first))
}

/// What `plan` makes of the designs that the goal's rule allows. It gets slower ones too, if those
/// do not fit or miss a target.
pub fn widening<T>(
    goal: &Goal,
    setting: &Setting,
    plan: impl Fn(&Setting) -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    let wanted = wanted_mhz(setting);
    let strictest = match goal.clock_estimate {
        ClockRule::Enforce => 0,
        // What `check` would refuse is left out.
        ClockRule::Prefer if setting.clock_mhz > setting.board.clock_mhz => 1,
        ClockRule::Prefer | ClockRule::Ignore => wanted.len(),
    };
    let lacks_designs = |errors: &Diagnostics| {
        errors.0.iter().any(|error| ["does-not-fit", "target-missed"].contains(&error.code))
    };
    for first in strictest..wanted.len() {
        let result = plan(&Setting { wanted_mhz: wanted[first..].to_vec(), ..setting.clone() });
        if !result.as_ref().is_err_and(lacks_designs) {
            return result;
        }
    }
    plan(setting)
}

/// The estimates with which a design meets the clock, and with which it may.
fn wanted_mhz(setting: &Setting) -> [f64; 2] {
    [setting.clock_mhz, setting.clock_mhz / DOUBT]
}

pub fn slowest_path(plan: &Plan) -> Option<ClockLimit> {
    let each = plan.designs();
    each.filter_map(|(kernel, design)| olympus_unit::slowest_path(&plan.board, kernel, design))
        .min_by_key(|limit| limit.mhz)
}

/// Refuses a clock that is surely missed. The board's own clock, or a lower one, gets only a warning,
/// since the user did not ask for it.
pub fn check(plan: &Plan) -> Result<(), Diagnostic> {
    let is_raised = plan.clock_mhz > plan.board.clock_mhz;
    let Some(limit) = exceeded(plan, DOUBT).filter(|_| is_raised) else { return Ok(()) };
    let message = format!("`{}` cannot run at {} MHz", plan.system.name, plan.clock_mhz);
    Err(explained(Diagnostic::error("clock-too-fast", message), plan, limit)
        .help("if you know better, add `clock_estimate: ignore` to the system file"))
}

/// For a plan whose clock is above the estimate.
pub fn clock_warning(plan: &Plan) -> Option<Diagnostic> {
    let message = format!("`{}` may miss {} MHz", plan.system.name, plan.clock_mhz);
    let warning = explained(Diagnostic::warning("slow-path", message), plan, exceeded(plan, 1.0)?);
    Some(match plan.system.goal.clock_estimate {
        ClockRule::Prefer => warning.help(
            "`clock_estimate: enforce` gives up throughput for shorter paths, if there are any",
        ),
        _ => warning,
    })
}

fn exceeded(plan: &Plan, times: f64) -> Option<&ClockLimit> {
    let is_heeded = plan.system.goal.clock_estimate != ClockRule::Ignore;
    let limit = plan.slowest_path.as_ref().filter(|_| is_heeded);
    limit.filter(|limit| plan.clock_mhz > times * f64::from(limit.mhz))
}

fn explained(mut message: Diagnostic, plan: &Plan, limit: &ClockLimit) -> Diagnostic {
    let ClockLimit { mhz, path } = limit;
    let is_from_file = plan.system.clock_mhz == Some(plan.clock_mhz);
    if let Some(span) = plan.system.goal.clock.as_ref().filter(|_| is_from_file) {
        message = message.at(span, "");
    }
    message
        .help(format!("an estimated {mhz} MHz is the most for {path}"))
        .help(format!("lower the clock, as with `--clock-mhz {mhz}` or `clock_mhz: {mhz}`"))
}

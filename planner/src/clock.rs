//! Whether a plan meets its clock, by the estimate of its slowest path.

use olympus_ir::plan::{ClockLimit, Plan, SecondClock};
use olympus_ir::system::{ClockRule, Goal};
use olympus_ir::{Diagnostic, Diagnostics, Span};

use super::setting::Setting;

/// The estimate is rough, so only a clock of more than this many times it is surely missed.
const DOUBT: f64 = 1.25;

/// The shares of the clock with which a design meets it, and with which it may.
const WANTED: [f64; 2] = [1.0, 1.0 / DOUBT];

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
        let reach = |plan: &Plan| tightest(plan).map(|own| own.reach());
        reach(sure) > reach(&first)
            && (sure.meets_target()
                || kernels.all(|(new, old)| new.jobs_per_second >= SAME_RATE * old.jobs_per_second))
    };
    let sure = plan(&Setting { wanted_shares: WANTED.into(), ..setting.clone() });
    Ok(sure.ok().filter(is_better).unwrap_or(first))
}

/// What `plan` makes of the designs that the goal's rule allows. It gets slower ones too, if those
/// do not fit or miss a target.
pub fn widening<T>(
    goal: &Goal,
    setting: &Setting,
    plan: impl Fn(&Setting) -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    let strictest = match goal.clock_estimate {
        ClockRule::Enforce => 0,
        // What `check` would refuse is left out.
        ClockRule::Prefer if setting.clock_mhz > setting.board.clock_mhz => 1,
        ClockRule::Prefer | ClockRule::Ignore => WANTED.len(),
    };
    let lacks_designs = |errors: &Diagnostics| {
        errors.0.iter().any(|error| ["does-not-fit", "target-missed"].contains(&error.code))
    };
    for first in strictest..WANTED.len() {
        let result = plan(&Setting { wanted_shares: WANTED[first..].to_vec(), ..setting.clone() });
        if !result.as_ref().is_err_and(lacks_designs) {
            return result;
        }
    }
    plan(setting)
}

/// Gives `plan` its second clock, and the slowest path on each.
pub fn estimate(plan: &mut Plan) {
    let (mut on_first, mut on_second, mut second_mhz) = (Vec::new(), Vec::new(), None);
    for (kernel, design) in plan.designs() {
        let own = olympus_unit::slowest_path(&plan.board, kernel, design);
        if design.has_second_clock {
            on_first.extend(olympus_unit::crossing_path(&plan.board, kernel));
            on_second.extend(own);
            second_mhz = Some(plan.clocks(kernel).unit_mhz);
        } else {
            on_first.extend(own);
        }
    }
    let slowest = |all: Vec<ClockLimit>| all.into_iter().min_by_key(|limit| limit.mhz);
    plan.slowest_path = slowest(on_first);
    plan.second_clock = second_mhz.map(|mhz| SecondClock { mhz, slowest_path: slowest(on_second) });
}

/// One of a plan's clocks, beside its estimate.
struct Estimated<'a> {
    mhz: f64,
    limit: &'a ClockLimit,
    /// Where the system file asks for it.
    span: Option<&'a Span>,
    is_second: bool,
}

impl Estimated<'_> {
    /// The share of the clock that the logic is estimated to reach.
    fn reach(&self) -> f64 {
        f64::from(self.limit.mhz) / self.mhz
    }

    fn explain(&self, message: Diagnostic) -> Diagnostic {
        let ClockLimit { mhz, path } = self.limit;
        let remedy = match self.is_second {
            true => format!("lower the kernel's clock, as with `clock_mhz: {mhz}`"),
            false => format!("lower the clock, as with `--clock-mhz {mhz}` or `clock_mhz: {mhz}`"),
        };
        (self.span.iter().fold(message, |message, span| message.at(span, "")))
            .help(format!("an estimated {mhz} MHz is the most for {path}"))
            .help(remedy)
    }
}

/// The clock that is least sure to be met.
fn tightest(plan: &Plan) -> Option<Estimated<'_>> {
    let is_from_file = plan.system.clock_mhz == Some(plan.clock_mhz);
    let first = Estimated {
        mhz: plan.clock_mhz,
        limit: plan.slowest_path.as_ref()?,
        span: plan.system.goal.clock.as_ref().filter(|_| is_from_file),
        is_second: false,
    };
    let second = plan.second_clock.as_ref().and_then(|SecondClock { mhz, slowest_path }| {
        let mut pins = plan.system.kernels.iter().filter_map(|own| own.pins.clock_mhz.as_ref());
        let span = pins.find(|pin| pin.value == *mhz).map(|pin| &pin.span);
        Some(Estimated { mhz: *mhz, limit: slowest_path.as_ref()?, span, is_second: true })
    });
    [first].into_iter().chain(second).min_by(|a, b| a.reach().total_cmp(&b.reach()))
}

/// Refuses a clock that is surely missed. The board's own clock, or a lower one, gets only a warning,
/// since the user did not ask for it.
pub fn check(plan: &Plan) -> Result<(), Diagnostic> {
    let raised = exceeded(plan, DOUBT).filter(|clock| clock.mhz > plan.board.clock_mhz);
    let Some(clock) = raised else { return Ok(()) };
    let message = format!("`{}` cannot run at {} MHz", plan.system.name, clock.mhz);
    Err((clock.explain(Diagnostic::error("clock-too-fast", message)))
        .help("if you know better, add `clock_estimate: ignore` to the system file"))
}

/// For a plan whose clock is above the estimate.
pub fn clock_warning(plan: &Plan) -> Option<Diagnostic> {
    let clock = exceeded(plan, 1.0)?;
    let message = format!("`{}` may miss {} MHz", plan.system.name, clock.mhz);
    let warning = clock.explain(Diagnostic::warning("slow-path", message));
    Some(match plan.system.goal.clock_estimate {
        ClockRule::Prefer => warning.help(
            "`clock_estimate: enforce` gives up throughput for shorter paths, if there are any",
        ),
        _ => warning,
    })
}

fn exceeded(plan: &Plan, times: f64) -> Option<Estimated<'_>> {
    let is_heeded = plan.system.goal.clock_estimate != ClockRule::Ignore;
    tightest(plan).filter(|clock| is_heeded && clock.mhz > times * f64::from(clock.limit.mhz))
}

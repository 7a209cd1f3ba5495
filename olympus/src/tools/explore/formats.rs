//! Speed against error, over the number formats that `tensor` kernels can have.

use olympus_ir::plan::{Plan, totals};
use olympus_ir::system::{Interface, Model};
use olympus_ir::text::{grouped, rate, table};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_read::Site;
use serde_json::{Value, json};

use super::ExploreArgs;
use crate::system::System;

pub struct Trial {
    format: String,
    /// With the largest bound on the error of any kernel, if all have one.
    outcome: Result<(Plan, Option<f64>), Diagnostics>,
}

fn models<'k>(kernels: &[&'k Interface]) -> Vec<&'k Model> {
    let all = kernels.iter().filter_map(|kernel| kernel.model.as_deref());
    all.filter(|model| model.key == olympus_tensor::FRONT_END.key).collect()
}

/// The fastest system in each format.
pub fn compare(arguments: &ExploreArgs, system: &System) -> Result<Vec<Trial>, Diagnostics> {
    let formats = match (models(&system.inner.interfaces()).first(), &arguments.types[..]) {
        (Some(model), []) => olympus_tensor::other_formats(model),
        (None, [_, ..]) => {
            let message = "`--type` is for `tensor` kernels, and this system has none";
            return Err(Diagnostic::error("bad-option", message).into());
        }
        (_, given) => given.to_vec(),
    };
    let options = arguments.options.checked()?;
    let board = olympus_platforms::of(&system.board).charged(system.board.clone());
    let site = Site { board: &board, clock_mhz: options.clock_mhz };
    let fastest = |format: &str| {
        let mut own = olympus_read::system_in_format(&arguments.system, site, format)?;
        own.goal.target = None;
        let bounds = models(&own.interfaces()).into_iter().map(olympus_tensor::typical_bound);
        let bound = bounds.reduce(|one, other| Some(one?.max(other?))).flatten();
        Ok((olympus_planner::plan(&own, &system.board, options)?, bound))
    };
    Ok(formats.into_iter().map(|format| Trial { outcome: fastest(&format), format }).collect())
}

fn reason(errors: &Diagnostics) -> String {
    errors.0.iter().find(|own| own.is_error()).map(|own| own.message.clone()).unwrap_or_default()
}

pub fn text(trials: &[Trial]) -> String {
    if trials.is_empty() {
        return String::new();
    }
    let mut rows =
        vec![["type", "jobs/s", "error at most", "lut", "dsp"].map(String::from).to_vec()];
    let mut refused = String::new();
    for Trial { format, outcome } in trials {
        match outcome {
            Ok((plan, bound)) => rows.push(vec![
                format.clone(),
                rate(totals::rate(plan)),
                bound.map_or("unknown".into(), |bound| format!("{bound:.0e}")),
                grouped(plan.used().lut),
                grouped(plan.used().dsp),
            ]),
            Err(errors) => refused += &format!("  not {format}: {}\n", reason(errors)),
        }
    }
    format!(
        "\nThe fastest system in each number format\n\n{}{refused}\n\
         The error is a bound for random data, as a share of an output's largest value.\n",
        table("  ", &rows)
    )
}

pub fn json(Trial { format, outcome }: &Trial) -> Value {
    match outcome {
        Ok((plan, bound)) => json!({
            "type": format,
            "jobs_per_second": totals::rate(plan),
            "error_bound": bound,
            "used": plan.used(),
        }),
        Err(errors) => json!({"type": format, "refused": reason(errors)}),
    }
}

//! `olympus sim --seeds`: the same simulation for many seeds, on all processors.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

use olympus_ir::text::counted;
use olympus_ir::xml::Element;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data;
use olympus_sim::system::BuiltSystem;
use serde_json::{Value, json};

use super::report::Findings;
use super::{Request, SimOptions, claims_held, gather_data, junit, stimuli};
use crate::report::{Listener, Report};

/// The failures beyond these are only counted, and listed in the JSON.
const MOST_LISTED: usize = 10;

/// What is kept of one seed's simulation.
struct Trial {
    seed: u64,
    outcome: Report,
    junit: Element,
    findings: Vec<(usize, Option<bool>)>,
}

pub(super) fn run(request: &Request, count: u64) -> Result<Report, Diagnostics> {
    let arguments = request.options;
    let first = arguments.data.seed;
    let last = first.checked_add(count - 1).ok_or_else(|| {
        Diagnostic::error("bad-seeds", "the seeds would pass the largest one")
            .help("lower `--seed`")
    })?;
    gather_data(arguments, &request.plan.inner)?;
    let built = request.build()?;
    if let Some(error) = built.out_of_date() {
        return Ok(super::program::outcome(error.into()));
    }
    let trials = request.with_system(&built, |system| Ok(sweep(request, system, count)))??;
    let findings = trials.iter().flat_map(|trial| trial.findings.clone());
    request.record_claims(&built, findings.collect())?;
    if let Some(file) = &arguments.junit {
        data::write_file(file, &junit::document(trials.iter().map(|trial| trial.junit.clone())))?;
    }
    let subject =
        format!("{} on {}, seeds {first} to {last}", built.plan.system.name, built.plan.board.name);
    Ok(outcome(trials, &subject, request.listener))
}

/// The trials in order of seed. An error that is no verdict stops them all.
fn sweep(request: &Request, system: BuiltSystem, count: u64) -> Result<Vec<Trial>, Diagnostics> {
    let Request { options: arguments, listener, .. } = *request;
    listener.seeds(0, 0, count);
    let (next, tally) = (AtomicU64::new(0), Mutex::new((0, 0)));
    let step = |offset: u64| {
        let trial = simulate(arguments, system, arguments.data.seed + offset)
            .inspect_err(|_| next.store(count, Ordering::Relaxed))?;
        let mut tally = tally.lock().expect("no listener panics");
        *tally = (tally.0 + 1, tally.1 + u64::from(trial.outcome.failed));
        listener.seeds(tally.0, tally.1, count);
        Ok(trial)
    };
    let work = || -> Result<Vec<Trial>, Diagnostics> {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&offset| offset < count)
            .map(step)
            .collect()
    };
    let threads =
        arguments.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let shares: Result<Vec<_>, _> = thread::scope(|scope| {
        let workers: Vec<_> = (0..count.min(threads as u64)).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    });

    let mut trials: Vec<Trial> = shares?.into_iter().flatten().collect();
    trials.sort_by_key(|trial| trial.seed);
    Ok(trials)
}

fn simulate(arguments: &SimOptions, system: BuiltSystem, seed: u64) -> Result<Trial, Diagnostics> {
    let mut arguments = arguments.clone();
    arguments.data.seed = seed;
    let stimuli = stimuli(&arguments, system.plan)?;
    let system = BuiltSystem { plan: &super::sized(system.plan, &stimuli)?, ..system };
    let verdict = super::verify(
        system,
        &arguments.card_options(),
        &stimuli,
        arguments.tolerance.unwrap_or(0.0),
    )?;
    let report = Findings::new(system.plan, &stimuli, &verdict, &arguments);
    Ok(Trial {
        seed,
        findings: claims_held(&verdict.kernels),
        outcome: report.report(),
        junit: junit::suite(&report, &format!("-seed{seed}")),
    })
}

/// The messages and the figures are those of the first seed that failed, or else of the first.
fn outcome(mut trials: Vec<Trial>, subject: &str, listener: &dyn Listener) -> Report {
    let seed_json = |trial: &Trial| {
        let failed = trial.outcome.failed;
        json!({"seed": trial.seed, "passed": !failed, "errors": trial.outcome.json["errors"], "replay": failed.then(|| listener.replay(trial.seed))})
    };
    let seeds: Value = trials.iter().map(seed_json).collect();
    let failed: Vec<u64> =
        trials.iter().filter(|trial| trial.outcome.failed).map(|trial| trial.seed).collect();
    let all = counted(trials.len() as u64, "seed");
    let text = if failed.is_empty() {
        format!("Passed: {subject}: each equals the bare core\n")
    } else {
        let replays: String = failed
            .iter()
            .take(MOST_LISTED)
            .map(|&seed| format!("  {}\n", listener.replay(seed)))
            .collect();
        format!("Failed: {subject}: {} of {all} failed. To replay:\n{replays}", failed.len())
    };
    let chosen = trials.iter().position(|trial| trial.outcome.failed).unwrap_or(0);
    let mut outcome = Report { text, ..trials.swap_remove(chosen).outcome };
    outcome.json["seeds"] = seeds;
    outcome
}

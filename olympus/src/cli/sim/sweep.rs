//! `olympus sim --seeds`: the same simulation for many seeds, on all processors.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, panic, thread};

use indicatif::{ProgressBar, ProgressStyle};
use olympus_ir::text::counted;
use olympus_ir::xml::Element;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data::{self, Assignment};
use olympus_sim::system::BuiltSystem;
use serde_json::{Value, json};

use super::report::Report;
use super::{SimArgs, findings, gather_data, junit, record_claims, stimuli, with_system};
use crate::cli::{Outcome, build, measure};

/// The failures beyond these are only counted, and listed in the JSON.
const MOST_LISTED: usize = 10;
/// The options of the sweep itself, which the command for one seed leaves out. Each has a value.
const NOT_REPLAYED: [&str; 4] = ["--seeds", "--seed", "--threads", "--junit"];

/// What is kept of one seed's simulation.
struct Trial {
    seed: u64,
    outcome: Outcome,
    junit: Element,
    findings: Vec<(usize, Option<bool>)>,
}

pub fn run(arguments: &SimArgs, count: u64) -> Result<Outcome, Diagnostics> {
    let first = arguments.data.seed;
    let last = first.checked_add(count - 1).ok_or_else(|| {
        Diagnostic::error("bad-seeds", "the seeds would pass the largest one")
            .help("lower `--seed`")
    })?;
    let plan = measure::plan(arguments)?;
    gather_data(arguments, &plan)?;
    olympus_sim::check_tools()?;
    let built = build::write(&arguments.build, plan)?;
    if let Some(error) = built.out_of_date() {
        return Ok(super::program::outcome(error.into()));
    }
    let trials = with_system(arguments, &built, |system| Ok(sweep(arguments, system, count)))??;
    let findings = trials.iter().flat_map(|trial| trial.findings.clone());
    record_claims(arguments, &built, findings.collect())?;
    if let Some(file) = &arguments.junit {
        data::write_file(file, &junit::document(trials.iter().map(|trial| trial.junit.clone())))?;
    }
    let subject =
        format!("{} on {}, seeds {first} to {last}", built.plan.system.name, built.plan.board.name);
    Ok(outcome(trials, &subject))
}

/// The trials in order of seed. An error that is no verdict stops them all.
fn sweep(arguments: &SimArgs, system: BuiltSystem, count: u64) -> Result<Vec<Trial>, Diagnostics> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} seeds, {eta} left {msg}");
    let bar = ProgressBar::new(count).with_style(style.expect("a valid template"));
    bar.tick();
    let (next, failures) = (AtomicU64::new(0), AtomicU64::new(0));
    let step = |offset: u64| {
        let trial = simulate(arguments, system, arguments.data.seed + offset)
            .inspect_err(|_| next.store(count, Ordering::Relaxed))?;
        if trial.outcome.failed {
            bar.set_message(format!("({} failed)", failures.fetch_add(1, Ordering::Relaxed) + 1));
        }
        bar.inc(1);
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
    bar.finish_and_clear();
    let mut trials: Vec<Trial> = shares?.into_iter().flatten().collect();
    trials.sort_by_key(|trial| trial.seed);
    Ok(trials)
}

fn simulate(arguments: &SimArgs, system: BuiltSystem, seed: u64) -> Result<Trial, Diagnostics> {
    let mut arguments = arguments.clone();
    arguments.data.seed = seed;
    let stimuli = stimuli(&arguments, system.plan)?;
    let verdict = olympus_sim::verify(
        system,
        &arguments.card_options(),
        &stimuli,
        arguments.tolerance.unwrap_or(0.0),
    )?;
    let report = Report::new(system.plan, &stimuli, &verdict, &arguments);
    Ok(Trial {
        seed,
        findings: findings(&verdict.kernels),
        outcome: report.outcome(),
        junit: junit::suite(&report, &format!("-seed{seed}")),
    })
}

/// The messages and the figures are those of the first seed that failed, or else of the first.
fn outcome(mut trials: Vec<Trial>, subject: &str) -> Outcome {
    let seed_json = |trial: &Trial| {
        let failed = trial.outcome.failed;
        json!({"seed": trial.seed, "passed": !failed, "errors": trial.outcome.json["errors"], "replay": failed.then(|| replay(trial.seed))})
    };
    let seeds: Value = trials.iter().map(seed_json).collect();
    let failed: Vec<u64> =
        trials.iter().filter(|trial| trial.outcome.failed).map(|trial| trial.seed).collect();
    let all = counted(trials.len() as u64, "seed");
    let text = if failed.is_empty() {
        format!("Passed: {subject}: each equals the bare core\n")
    } else {
        let replays: String =
            failed.iter().take(MOST_LISTED).map(|&seed| format!("  {}\n", replay(seed))).collect();
        format!("Failed: {subject}: {} of {all} failed. To replay:\n{replays}", failed.len())
    };
    let chosen = trials.iter().position(|trial| trial.outcome.failed).unwrap_or(0);
    let mut outcome = Outcome { text, ..trials.swap_remove(chosen).outcome };
    outcome.json["seeds"] = seeds;
    outcome
}

/// This command for `seed` alone, quoted for a POSIX shell.
fn replay(seed: u64) -> String {
    let mut words = Vec::new();
    let mut given = env::args_os().map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = given.next() {
        match word.split_once('=') {
            Some((option, _)) if NOT_REPLAYED.contains(&option) => {}
            _ if NOT_REPLAYED.contains(&word.as_str()) => drop(given.next()),
            _ if word == "--json" => {}
            _ if word == "--set" => {
                words.push(word);
                words.extend(given.next().as_deref().map(without_key));
            }
            Some(("--set", value)) => words.push(format!("--set={}", without_key(value))),
            _ => words.push(word),
        }
    }
    words.extend(["--seed".to_owned(), seed.to_string()]);
    shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
}

/// The value of a `--set`, with a word in place of a key.
fn without_key(text: &str) -> String {
    match text.parse::<Assignment>() {
        Ok(set) if set.is_secret() => {
            format!("{}.{}=VALUE", set.kernel, set.name)
        }
        _ => text.to_owned(),
    }
}

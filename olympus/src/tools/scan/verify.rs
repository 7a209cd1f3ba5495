//! `--verify`: which blocks compute what the program's own code does, and which of those pay.
//!
//! The patched program is built once, and a variable picks its blocks. With none it gives their CPU
//! times and their sizes. Each block then runs alone on the simulator, and last the best set does.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use olympus_folder::unwritable;
use olympus_ir::board::Board;
use olympus_ir::plan::Plan;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_scan::offload::{Block, Offload, Totals, compare};
use olympus_sim::system::{self, BuiltSystem, Error, Options};

use super::ScanArgs;
use super::trial::{Program, Run};
use crate::bare::Cache;
use crate::report::Listener;

/// What it costs to start a run: XRT's published 84,000 launches a second, on a U250.
const LAUNCH_SECONDS: f64 = 1.0 / 84_000.0;
/// The sets that are tried together, the most saving first.
const MOST_COMBINATIONS: usize = 16;
/// Sets are drawn from this many of the best blocks; the rest are in all or none of them.
const MOST_VARIED: usize = 10;

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The test never ran it on the device, or it has no kernel that fits.
    Untested(String),
    Rejected(String),
    Agrees(Times),
}

/// In seconds, for all calls of one test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub calls: u64,
    pub cpu: f64,
    pub kernel: f64,
    /// The link to the card, and the starts of the runs.
    pub transfers: f64,
    /// What stays on the CPU: the copies, and the calls that the device did not take.
    pub host: f64,
}

impl Times {
    pub fn offloaded(&self) -> f64 {
        self.kernel + self.transfers + self.host
    }

    pub fn saving(&self) -> f64 {
        self.cpu - self.offloaded()
    }
}

#[derive(Debug, Default)]
pub struct Verdicts {
    pub singly: BTreeMap<String, Verdict>,
    /// Each set of blocks that was tried together.
    pub combined: Vec<(Vec<String>, Verdict)>,
}

struct Verifier<'v> {
    arguments: &'v ScanArgs,
    offload: &'v Offload<'v>,
    board: Board,
    work: &'v Path,
    cache: Cache,
    listener: &'v dyn Listener,
    program: Program<'v>,
    /// Of the original, and of the patched program with nothing offloaded.
    baselines: [Run; 2],
}

/// Leaves the chosen ones in `blocks`, fitted to the sizes that the test has.
pub fn choose(
    arguments: &ScanArgs,
    offload: &Offload,
    folder: &Path,
    blocks: &mut Vec<Block>,
    listener: &dyn Listener,
) -> Result<Verdicts, Diagnostics> {
    let board = olympus_platforms::board(arguments.trial.board.as_deref().unwrap_or_default())?;
    let is_inside = |file: &&std::path::PathBuf| {
        file.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    if let Some(file) = arguments.trial.compare.iter().find(|file| !is_inside(file)) {
        let message = format!("`--compare {}` is not inside the program's folder", file.display());
        return Err(Diagnostic::error("bad-path", message)
            .help("the test runs in a copy, so give a relative path")
            .into());
    } else if blocks.is_empty() {
        return Ok(Verdicts::default());
    }
    let cache = Cache::new()?;
    let work = tempfile::tempdir().map_err(|error| unwritable(&std::env::temp_dir(), &error))?;
    let (left_out, work) = (folder.canonicalize().unwrap_or_default(), work.path());
    let build = |name: &str, patched: &[_]| {
        Program::build(&arguments.trial, (&offload.root, &left_out), work.join(name), patched)
    };
    listener.status("Building and running the program, as it is and patched");
    let original = build("original", &[])?.run_on_cpu()?;
    let program = build("patched", &offload.patched_files(blocks))?;
    let baselines = [original, program.run_on_cpu()?];
    for block in blocks.iter_mut() {
        baselines[1].totals.get(&block.found.block).inspect(|totals| block.fit(totals));
    }
    let verifier =
        Verifier { listener, arguments, offload, board, work, cache, program, baselines };
    verifier.check_baselines()?;

    let mut verdicts = Verdicts::default();
    let reached: Vec<Block> = blocks
        .iter()
        .filter(|block| verifier.baselines[1].totals.contains_key(&block.found.block))
        .cloned()
        .collect();
    // One system for all saves compiling a model for each.
    let shared = verifier.plan(&reached).ok();
    for block in blocks.iter() {
        let verdict = match verifier.baselines[1].totals.contains_key(&block.found.block) {
            true => verifier.try_out(std::slice::from_ref(block), shared.as_ref())?,
            false => Verdict::Untested("the test never reaches it".into()),
        };
        verdicts.singly.insert(block.found.block.clone(), verdict);
    }
    *blocks = verifier.best_set(blocks, shared.as_ref(), &mut verdicts)?;
    Ok(verdicts)
}

impl Verifier<'_> {
    fn check_baselines(&self) -> Result<(), Diagnostic> {
        let [original, again] = &self.baselines;
        let mut unsteady = 0;
        for (first, second) in original.results.iter().zip(&again.results) {
            let comparison = compare([first, second], second, self.arguments.trial.tolerance);
            unsteady += comparison.unsteady;
            if let Some(mismatch) = comparison.mismatch {
                let message =
                    format!("two runs of the test differ with nothing offloaded: {mismatch}");
                return Err(Diagnostic::error("cannot-verify", message)
                    .help("give the program a fixed seed, or filter its output"));
            }
        }
        let warn = |message: String| {
            self.listener.messages(&Diagnostic::warning("weak-test", message).into())
        };
        if unsteady > 0 {
            warn(format!(
                "{unsteady} of the test's numbers change from run to run, and are not compared"
            ));
        } else if original.results.iter().all(Vec::is_empty) {
            warn("the test prints nothing, so only its exit status is compared".into());
        }
        Ok(())
    }

    fn plan(&self, blocks: &[Block]) -> Result<Plan, Diagnostics> {
        let file = self.offload.system_file(blocks, &self.arguments.libraries_from(self.work));
        let path = self.work.join(file.path);
        std::fs::write(&path, file.contents).map_err(|error| unwritable(&path, &error))?;
        let (system, _) = olympus_read::system(&path, &self.board.name)?;
        olympus_planner::plan(
            &system,
            &self.board,
            olympus_planner::Options { clock_mhz: None, sharing: true },
        )
    }

    /// Runs the test with `blocks` on the device: in `shared`, or else in a system of their own.
    fn try_out(&self, blocks: &[Block], shared: Option<&Plan>) -> Result<Verdict, Diagnostics> {
        let own;
        let plan = match shared {
            Some(plan) => plan,
            None => {
                own = self.plan(blocks);
                match &own {
                    Ok(plan) => plan,
                    Err(errors) => {
                        return Ok(Verdict::Untested(
                            errors
                                .0
                                .iter()
                                .map(|error| &*error.message)
                                .collect::<Vec<_>>()
                                .join("; "),
                        ));
                    }
                }
            }
        };
        let names: Vec<&str> = blocks.iter().map(|block| block.found.block.as_str()).collect();
        self.listener.status(&format!("Simulating {} in Verilator", names.join(" + ")));
        let folder = self.work.join("system");
        olympus_folder::write(&folder, &olympus_emit::files(plan), true)?;
        let built = BuiltSystem { plan, folder: &folder, cache: self.cache.folder() };
        let result =
            system::run_program(built, &Options::default(), &mut self.program.test(&names)?);
        let result =
            result.map_err(|error| Diagnostic::error("cannot-simulate", error.to_string()))?;
        match result.cards.iter().find_map(|card| card.as_ref().err()) {
            Some(Error::Setup(message)) => {
                return Err(Diagnostic::error("cannot-simulate", message).into());
            }
            Some(Error::Failed(message)) => return Ok(Verdict::Rejected(message.clone())),
            None if !result.status.success() => {
                return Ok(Verdict::Rejected(format!("the test ends with {}", result.status)));
            }
            None => {}
        }
        Ok(self.program.collect().map_or_else(
            |error| Verdict::Rejected(error.message),
            |run| self.judge(&names, &run, plan),
        ))
    }

    fn judge(&self, names: &[&str], run: &Run, plan: &Plan) -> Verdict {
        if names.iter().any(|name| run.totals.get(*name).is_none_or(|totals| totals.offloaded == 0))
        {
            let why = run.messages.lines().find_map(|line| line.split_once("runs on the CPU: "));
            return Verdict::Untested(
                why.map_or("the device took none of its calls", |(_, why)| why).into(),
            );
        }
        let files = self.arguments.trial.compare.iter().map(|file| format!("`{}`", file.display()));
        for (index, subject) in std::iter::once("the output".to_owned()).chain(files).enumerate() {
            let original = self.baselines.each_ref().map(|baseline| &baseline.results[index][..]);
            if let Some(mismatch) =
                compare(original, &run.results[index], self.arguments.trial.tolerance).mismatch
            {
                return Verdict::Rejected(format!("in {subject}, {mismatch}"));
            }
        }
        let mut times = Times::default();
        for name in names {
            let Totals { calls, microseconds, runs, cycles, bytes_up, bytes_down, .. } =
                run.totals[*name];
            let link = self.board.host_link.map_or(0.0, |link| {
                bytes_up as f64 / link.upload_gb_per_s + bytes_down as f64 / link.download_gb_per_s
            });
            times.calls += calls;
            times.cpu += 1e-6 * self.baselines[1].totals[*name].microseconds as f64;
            times.kernel += 1e-6 * cycles as f64 / plan.clock_mhz;
            times.transfers += 1e-9 * link + LAUNCH_SECONDS * runs as f64;
            times.host += 1e-6 * microseconds as f64;
        }
        Verdict::Agrees(times)
    }

    /// The set that saves the most, fits the board, and still agrees when its errors add up.
    fn best_set<'s>(
        &self,
        blocks: &[Block<'s>],
        shared: Option<&Plan>,
        verdicts: &mut Verdicts,
    ) -> Result<Vec<Block<'s>>, Diagnostics> {
        let saving = |block: &Block| match verdicts.singly[&block.found.block] {
            Verdict::Agrees(times) => Some(times.saving())
                .filter(|saving| *saving > 0.0 || self.arguments.trial.keep_slower),
            _ => None,
        };
        let accepted = blocks.iter().filter(|block| self.arguments.accepts(block.found));
        let mut good: Vec<(&Block, f64)> =
            accepted.filter_map(|block| Some((block, saving(block)?.max(0.0)))).collect();
        good.sort_by(|a, b| b.1.total_cmp(&a.1));
        let members = |set: usize| {
            good.iter()
                .enumerate()
                .filter(move |(at, _)| set >> (*at).min(MOST_VARIED) & 1 == 1)
                .map(|(_, good)| good)
        };
        let total = |set: &usize| members(*set).map(|(_, saving)| saving).sum::<f64>();
        let mut sets: Vec<usize> = (1..1 << good.len().min(MOST_VARIED + 1)).collect();
        sets.sort_by(|a, b| {
            total(b).total_cmp(&total(a)).then(b.count_ones().cmp(&a.count_ones()))
        });
        for set in sets.into_iter().take(MOST_COMBINATIONS) {
            let mut chosen: Vec<Block> = members(set).map(|(block, _)| (*block).clone()).collect();
            if chosen.len() == 1 {
                return Ok(chosen);
            }
            chosen.sort_by_key(|block| (&block.found.file, block.found.line));
            let verdict = self.try_out(&chosen, shared)?;
            let agrees = matches!(verdict, Verdict::Agrees(_));
            verdicts
                .combined
                .push((chosen.iter().map(|block| block.found.block.clone()).collect(), verdict));
            if agrees {
                return Ok(chosen);
            }
        }
        Ok(good.iter().take(1).map(|(block, _)| (*block).clone()).collect())
    }
}

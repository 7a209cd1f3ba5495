//! `--verify`: which blocks compute what the program's own code does, and where they are fastest.
//!
//! The patched program is built once, and a variable picks its blocks and their targets. With none it
//! gives their CPU times and their sizes. Each block then runs alone on each target, an FPGA's in the
//! simulator, and last the best set does.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::process::ExitStatus;

use olympus_folder::unwritable;
use olympus_ir::board::Board;
use olympus_ir::plan::Plan;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_scan::FPGA;
use olympus_scan::offload::{Block, Offload, compare, compare_words};
use olympus_sim::system::{self, BuiltSystem, Error, Options};

use super::ScanArgs;
use super::times::{self, Times};
use super::trial::{Program, Run};
use crate::bare::Cache;
use crate::report::Listener;

/// The sets that are tried together, the most saving first.
const MOST_COMBINATIONS: usize = 16;
/// Sets are drawn from this many of the best blocks; the rest are in all or none of them.
const MOST_VARIED: usize = 10;

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The test never ran it on the target, or it has no kernel that fits.
    Untested(String),
    Rejected(String),
    Agrees(Times),
}

#[derive(Debug, Default)]
pub struct Verdicts {
    /// For each block, each of its targets.
    pub singly: BTreeMap<String, Vec<(String, Verdict)>>,
    /// Each set of blocks that was tried together.
    pub combined: Vec<(Vec<String>, Verdict)>,
}

impl Verdicts {
    /// The block's fastest target that agrees, or else the one that got furthest.
    pub fn best(&self, block: &str) -> Option<&(String, Verdict)> {
        let rank = |verdict: &Verdict| match verdict {
            Verdict::Agrees(times) => (0, times.offloaded()),
            Verdict::Rejected(_) => (1, 0.0),
            Verdict::Untested(_) => (2, 0.0),
        };
        self.singly
            .get(block)?
            .iter()
            .min_by(|a, b| rank(&a.1).partial_cmp(&rank(&b.1)).unwrap_or(std::cmp::Ordering::Equal))
    }
}

struct Verifier<'v> {
    arguments: &'v ScanArgs,
    offload: &'v Offload<'v>,
    board: Option<Board>,
    work: &'v Path,
    /// Only an FPGA needs the simulator.
    cache: Option<Cache>,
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
    let board = arguments.trial.board.as_deref().map(olympus_platforms::board).transpose()?;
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
    let cache = board.as_ref().map(|_| Cache::new()).transpose()?;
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
        .filter(|block| {
            verifier.baselines[1].totals.contains_key(&block.found.block) && block.needs_kernel()
        })
        .cloned()
        .collect();
    // One system for all saves compiling a model for each.
    let shared = (!reached.is_empty()).then(|| verifier.plan(&reached).ok()).flatten();
    for block in blocks.iter() {
        for target in &block.targets {
            let alone = Block { targets: vec![target.clone()], ..block.clone() };
            let verdict = match verifier.baselines[1].totals.contains_key(&block.found.block) {
                true => verifier.try_out(&[alone], shared.as_ref())?,
                false => Verdict::Untested("the test never reaches it".into()),
            };
            verdicts
                .singly
                .entry(block.found.block.clone())
                .or_default()
                .push((target.clone(), verdict));
        }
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
        let board = (self.board.as_ref()).ok_or_else(|| {
            Diagnostic::error("cannot-verify", "`--board` names no board to simulate")
        })?;
        let file = self.offload.system_file(blocks, &self.arguments.libraries_from(self.work));
        let path = self.work.join(file.path);
        std::fs::write(&path, file.contents).map_err(|error| unwritable(&path, &error))?;
        let (system, _) = olympus_read::system(&path, &board.name)?;
        olympus_planner::plan(
            &system,
            board,
            olympus_planner::Options { clock_mhz: None, sharing: true },
        )
    }

    /// Runs the test with each of `blocks` on its first target. Kernels are those of `shared`, or else
    /// of a system of their own.
    fn try_out(&self, blocks: &[Block], shared: Option<&Plan>) -> Result<Verdict, Diagnostics> {
        let chosen: Vec<String> = blocks
            .iter()
            .map(|block| format!("{}:{}", block.found.block, block.targets[0]))
            .collect();
        let (names, mut test) = (chosen.join(" + "), self.program.test(&chosen)?);
        if !blocks.iter().any(Block::needs_kernel) {
            self.listener.status(&format!("Running {names}"));
            let status = test.status().map_err(|error| {
                Diagnostic::error("cannot-verify", format!("cannot run sh: {error}"))
            })?;
            return Ok(self.judge(blocks, status, None));
        }
        let own = match shared.is_none().then(|| self.plan(blocks)).transpose() {
            Ok(own) => own,
            Err(errors) => {
                return Ok(Verdict::Untested(
                    errors.0.iter().map(|error| &*error.message).collect::<Vec<_>>().join("; "),
                ));
            }
        };
        let plan = shared.or(own.as_ref()).expect("a plan is shared or was made");
        self.listener.status(&format!("Simulating {names} in Verilator"));
        let folder = self.work.join("system");
        olympus_folder::write(&folder, &olympus_emit::files(plan), true)?;
        let cache = self.cache.as_ref().expect("a plan has a board").folder();
        let built = BuiltSystem { plan, folder: &folder, cache };
        let result = system::run_program(built, &Options::default(), &mut test);
        let result =
            result.map_err(|error| Diagnostic::error("cannot-simulate", error.to_string()))?;
        match result.cards.iter().find_map(|card| card.as_ref().err()) {
            Some(Error::Setup(message)) => {
                Err(Diagnostic::error("cannot-simulate", message).into())
            }
            Some(Error::Failed(message)) => Ok(Verdict::Rejected(message.clone())),
            None => Ok(self.judge(blocks, result.status, Some(plan))),
        }
    }

    /// Of the test that has just ended.
    fn judge(&self, blocks: &[Block], status: ExitStatus, plan: Option<&Plan>) -> Verdict {
        let run = match self.program.collect() {
            _ if !status.success() => {
                return Verdict::Rejected(format!("the test ends with {status}"));
            }
            Ok(run) => run,
            Err(error) => return Verdict::Rejected(error.message),
        };
        let was_taken = |block: &Block| {
            run.totals
                .get(&block.found.block)
                .is_some_and(|all| all.values().any(|own| own.offloaded > 0))
        };
        // A block inside another is not reached once that is offloaded.
        let mut reached = blocks.iter().filter(|block| run.totals.contains_key(&block.found.block));
        if !blocks.iter().any(was_taken) || !reached.all(was_taken) {
            let why = run.messages.lines().find_map(|line| line.split_once("runs on the CPU: "));
            return Verdict::Untested(
                why.map_or("the device took none of its calls", |(_, why)| why).into(),
            );
        }
        let files = self.arguments.trial.compare.iter().map(|file| format!("`{}`", file.display()));
        for (index, subject) in std::iter::once("the output".to_owned()).chain(files).enumerate() {
            let original = self.baselines.each_ref().map(|baseline| &baseline.results[index][..]);
            let mismatch = match blocks.iter().any(|block| block.found.changes_numbers) {
                true => compare_words(original[0], &run.results[index]),
                false => {
                    compare(original, &run.results[index], self.arguments.trial.tolerance).mismatch
                }
            };
            if let Some(mismatch) = mismatch {
                return Verdict::Rejected(format!("in {subject}, {mismatch}"));
            }
        }
        let mut times = Times::default();
        for Block { found, targets, .. } in blocks {
            let Some(on_target) = run.totals.get(&found.block) else { continue };
            let fpga = self
                .board
                .as_ref()
                .zip(plan.map(|plan| plan.clock_mhz))
                .filter(|_| targets[0] == FPGA);
            times.add(&self.baselines[1].totals[&found.block], on_target, fpga);
        }
        Verdict::Agrees(times)
    }

    /// Each accepted block that is worth keeping, on its best targets, with what it saves.
    fn good<'s>(&self, blocks: &[Block<'s>], verdicts: &Verdicts) -> Vec<(Block<'s>, f64)> {
        let accepted = blocks.iter().filter(|block| self.arguments.accepts(block.found));
        let chosen = accepted.filter_map(|block| {
            let agree =
                verdicts.singly[&block.found.block].iter().filter_map(|(target, verdict)| {
                    match verdict {
                        Verdict::Agrees(times) => Some((target.as_str(), times)),
                        _ => None,
                    }
                });
            let choice = times::choose(&agree.collect::<Vec<_>>())
                .filter(|choice| choice.saving > 0.0 || self.arguments.trial.keep_slower)?;
            Some((
                Block { targets: choice.targets, predictions: choice.predictions, ..block.clone() },
                choice.saving.max(0.0),
            ))
        });
        let mut good: Vec<_> = chosen.collect();
        good.sort_by(|a, b| b.1.total_cmp(&a.1));
        good
    }

    /// Whether `chosen`, which this puts in order, agree when they run together.
    fn agree_together(
        &self,
        chosen: &mut [Block],
        shared: Option<&Plan>,
        verdicts: &mut Verdicts,
    ) -> Result<bool, Diagnostics> {
        chosen.sort_by_key(|block| (&block.found.file, block.found.line));
        if chosen.len() < 2 {
            return Ok(true);
        }
        let verdict = self.try_out(chosen, shared)?;
        let agrees = matches!(verdict, Verdict::Agrees(_));
        verdicts
            .combined
            .push((chosen.iter().map(|block| block.found.block.clone()).collect(), verdict));
        Ok(agrees)
    }

    /// The set that saves the most, fits the board, and still agrees when its errors add up.
    fn best_set<'s>(
        &self,
        blocks: &[Block<'s>],
        shared: Option<&Plan>,
        verdicts: &mut Verdicts,
    ) -> Result<Vec<Block<'s>>, Diagnostics> {
        // Random numbers would hide the others' errors, and so join last.
        let (random, good): (Vec<_>, Vec<_>) = self
            .good(blocks, verdicts)
            .into_iter()
            .partition(|(block, _)| block.found.changes_numbers);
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
        let mut best: Vec<Block> = good.iter().take(1).map(|(block, _)| block.clone()).collect();
        for set in sets.into_iter().take(MOST_COMBINATIONS) {
            let mut chosen: Vec<Block> = members(set).map(|(block, _)| block.clone()).collect();
            if self.agree_together(&mut chosen, shared, verdicts)? {
                best = chosen;
                break;
            }
        }
        let mut all: Vec<Block> =
            best.iter().chain(random.iter().map(|(block, _)| block)).cloned().collect();
        Ok(if !random.is_empty() && self.agree_together(&mut all, shared, verdicts)? {
            all
        } else {
            best
        })
    }
}

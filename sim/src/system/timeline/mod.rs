//! When a unit loaded, computed and stored, from watchers that are bound into its model.

use std::collections::BTreeMap;

use olympus_ir::plan::{Plan, SECOND_CLOCK};
use olympus_ir::timeline::{Job, Schedule, Timeline, Traffic};
use verilator_sys::File;

const SCHEDULER: &str = "olympus_scheduler";
const CALL_ENDS: &str = "olympus_call_ends";

/// The watchers, bound into the modules of `sources`.
pub(super) fn monitors(plan: &Plan, sources: &[File]) -> File {
    let mut text = include_str!("monitors.sv").to_owned();
    let has = |module| sources.iter().any(|file| file.path.ends_with(&format!("/{module}.v")));
    if has(CALL_ENDS) {
        text += &format!(
            "bind {CALL_ENDS} olympus_watch_ends #(.CORES(CORES), .CALLS(CALLS)) u_watch (.*);\n"
        );
    }
    if has(SCHEDULER) {
        text += &format!(
            "bind {SCHEDULER} olympus_watch_jobs #(.CORES(CORES), .SETS(SETS), .REACH(REACH)) u_watch (.*);\n"
        );
    }
    for (_, design) in plan.designs().filter(|(_, design)| !design.masters.is_empty()) {
        let beats = |channel: char| {
            let names = design.masters.iter().map(|master| &master.name);
            names
                .map(|name| format!("{name}_{channel}VALID & {name}_{channel}READY"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        text += &format!(
            "bind {} olympus_watch_bus #({}) u_watch ({}, ap_clk, {{{}}}, {{{}}});\n",
            design.top,
            design.masters.len(),
            if design.has_second_clock { SECOND_CLOCK } else { "ap_clk" },
            beats('R'),
            beats('W')
        );
    }
    File::new("olympus_monitors.sv", text)
}

/// What one scheduler's watcher saw.
#[derive(Default)]
struct Events {
    began: u64,
    buffer_sets: usize,
    loaded: Vec<u64>,
    stored: Vec<u64>,
    /// For each core, its starts and ends in turn.
    calls: Vec<Vec<u64>>,
    /// Where calls overlap, those ends are of `ap_ready`, and these of `ap_done`, by core.
    ends: BTreeMap<u64, Vec<u64>>,
}

/// Reads the notes from the scopes that have `scope` in their names.
pub(super) fn from_notes(notes: &str, scope: &str) -> Timeline {
    let mut schedulers: BTreeMap<&str, Events> = BTreeMap::new();
    let mut counts = Vec::new();
    for line in notes.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let [from, _, event, ..] = words[..] else { continue };
        let numbers: Vec<u64> = words.iter().filter_map(|word| word.parse().ok()).collect();
        match (event, &numbers[..]) {
            _ if !from.contains(scope) => {}
            ("beats", &[cycle, reads, writes]) => counts.push([cycle, reads, writes]),
            // The watchers of one unit are two instances below it.
            _ => schedulers
                .entry(from.rsplitn(3, '.').last().unwrap_or(from))
                .or_default()
                .record(event, &numbers),
        }
    }
    schedulers.retain(|_, events| !events.stored.is_empty());
    let origin = schedulers.values().map(|events| events.began).min().unwrap_or(0);
    let traffic = counts.windows(2).filter(|pair| pair[0][0] >= origin).map(|pair| {
        let [[from, reads_before, writes_before], [to, reads, writes]] = [pair[0], pair[1]];
        Traffic {
            cycles: from - origin..to - origin,
            reads: reads - reads_before,
            writes: writes - writes_before,
        }
    });
    let schedules = schedulers.values().map(|events| events.schedule(origin));
    Timeline { schedules: schedules.collect(), traffic: traffic.collect() }
}

impl Events {
    fn record(&mut self, event: &str, numbers: &[u64]) {
        match (event, numbers) {
            ("run", &[began, cores, sets]) if self.loaded.is_empty() => {
                let calls = vec![Vec::new(); cores as usize];
                *self = Self { began, buffer_sets: sets as usize, calls, ..Self::default() };
            }
            ("loaded", &[cycle]) => self.loaded.push(cycle),
            ("stored", &[cycle]) => self.stored.push(cycle),
            ("ended", &[cycle, core]) => self.ends.entry(core).or_default().push(cycle),
            ("start" | "done", &[cycle, core]) => {
                self.calls.get_mut(core as usize).into_iter().for_each(|calls| calls.push(cycle));
            }
            _ => {}
        }
    }

    /// Job `j` has core `j mod k` and set `j mod m`, and jobs load and store in order.
    fn schedule(&self, origin: u64) -> Schedule {
        let cores = self.calls.len();
        let job = |job: usize| {
            let before = |times: &[u64], back: usize| {
                job.checked_sub(back).map_or(self.began, |earlier| times[earlier])
            };
            let (loaded, stored) = (*self.loaded.get(job)?, *self.stored.get(job)?);
            let call = self.calls.get(job.checked_rem(cores)?)?.chunks_exact(2).nth(job / cores)?;
            let ends = self.ends.get(&((job % cores) as u64));
            let done = ends.map_or(Some(call[1]), |ends| ends.get(job / cores).copied())?;
            let span = |start: u64, end: u64| start.min(end) - origin..end - origin;
            Some(Job {
                load: span(
                    before(&self.loaded, 1).max(if ends.is_some() {
                        0
                    } else {
                        before(&self.stored, self.buffer_sets)
                    }),
                    loaded,
                ),
                compute: span(call[0], done + 1),
                store: span(before(&self.stored, 1).max(done + 1), stored),
            })
        };
        Schedule { cores, buffer_sets: self.buffer_sets, jobs: (0..).map_while(job).collect() }
    }
}

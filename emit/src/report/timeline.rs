//! The simulated start of a run: a lane for the loaders, each core, the storers and the bus.

use std::ops::Range;

use olympus_ir::plan::Plan;
use olympus_ir::text::{counted, grouped};
use olympus_ir::timeline::{Job, Schedule, Timeline, Traffic};
use olympus_ir::xml::Element;

use super::{Part, SIMULATED_PATH, Simulation};
use crate::svg::{self, Area, Axis, FAINT, PAPER, RULE, WIDTH, brief};

const LANE: Area = Area { x: 90.0, y: 0.0, width: WIDTH - 120.0, height: 18.0 };
const PITCH: f64 = 21.0;
const BEATS: &str = "#1769aa";

pub fn parts(plan: &Plan, simulation: Option<&Simulation>) -> Vec<Part> {
    let Some(simulation) = simulation else {
        return vec![Part::Link(
            "olympus sim writes this report again, with a timeline of load, compute and store, as",
            SIMULATED_PATH,
        )];
    };
    let key = "A bar is a job, in the colour of its buffer set. It loads from when it has a set until its last \
               word is in, so waiting for the bus counts. The height in a bus lane is the share of cycles with a beat.";
    let mut parts = vec![Part::Text(key.into())];
    for (kernel, results) in plan.kernels.iter().zip(&simulation.units) {
        for result in results.iter().filter(|result| result.jobs > 0) {
            let (name, jobs) = (&kernel.units[result.unit].instance, counted(result.jobs, "job"));
            let shown =
                result.timeline.schedules.iter().map(|schedule| schedule.jobs.len() as u64).min();
            let part = shown
                .filter(|&shown| shown < result.jobs)
                .map(|shown| format!("; the first {shown} are shown"));
            parts.push(Part::Heading(format!(
                "{name}: {jobs} in {} cycles{}",
                grouped(result.cycles),
                part.as_deref().unwrap_or_default()
            )));
            let jobs = result.timeline.schedules.iter().flat_map(|schedule| &schedule.jobs);
            let end = match part {
                Some(_) => jobs.map(|job| job.store.end).max(),
                None => result
                    .timeline
                    .traffic
                    .iter()
                    .rfind(|traffic| traffic.reads + traffic.writes > 0)
                    .map(|traffic| traffic.cycles.end),
            };
            let masters = kernel.designs[result.design].masters.len();
            parts.push(Part::Picture(picture(
                &result.timeline,
                end.unwrap_or(result.cycles),
                masters,
            )));
        }
    }
    if parts.len() == 1 {
        return vec![Part::Text("No unit finished a run with jobs.".into())];
    }
    parts
}

struct Lanes {
    axis: Axis,
    /// The last cycle that is drawn.
    end: u64,
    y: f64,
    items: Vec<Element>,
}

fn picture(timeline: &Timeline, end: u64, masters: usize) -> Element {
    let mut lanes =
        Lanes { axis: Axis::reaching(end.max(6) as f64), end, y: 2.0, items: Vec::new() };
    lanes.bus("bus reads", timeline, masters, |traffic| traffic.reads);
    for schedule in &timeline.schedules {
        lanes.jobs("load", schedule, |_, job| Some(&job.load));
        for core in 0..schedule.cores {
            lanes.jobs(&format!("compute {core}"), schedule, |number, job| {
                (number % schedule.cores == core).then_some(&job.compute)
            });
        }
        lanes.jobs("store", schedule, |_, job| Some(&job.store));
    }
    lanes.bus("bus writes", timeline, masters, |traffic| traffic.writes);
    let Lanes { axis, y, mut items, .. } = lanes;
    for tick in axis.ticks() {
        let x = LANE.x + LANE.width * axis.share(tick);
        items.push(Area { x, y, width: 1.0, height: 5.0 }.rectangle(RULE));
        items.push(svg::text(x, y + 17.0, brief(tick)).attribute("text-anchor", "middle"));
    }
    items.push(svg::text(0.0, y + 17.0, "cycles").attribute("fill", FAINT));
    svg::picture(WIDTH, y + 24.0, "Timeline").children(items)
}

impl Lanes {
    /// Starts a lane, and returns its top.
    fn open(&mut self, name: &str) -> f64 {
        let y = self.y;
        self.items.extend([svg::text(0.0, y + 13.0, name), Area { y, ..LANE }.rectangle(PAPER)]);
        self.y += PITCH;
        y
    }

    fn stretch(&self, cycles: &Range<u64>, y: f64) -> Area {
        let [from, to] = [cycles.start, cycles.end]
            .map(|cycle| LANE.width * self.axis.share(cycle.min(self.end) as f64));
        Area { x: LANE.x + from, y, width: (to - from).max(0.6), ..LANE }
    }

    fn jobs(
        &mut self,
        name: &str,
        schedule: &Schedule,
        phase: impl Fn(usize, &Job) -> Option<&Range<u64>>,
    ) {
        let y = self.open(name);
        for (number, job) in schedule.jobs.iter().enumerate() {
            let Some(cycles) = phase(number, job) else { continue };
            let (area, set) = (self.stretch(cycles, y), number % schedule.buffer_sets);
            let tip = format!(
                "job {number}, set {set}: {name} from cycle {} to {}",
                cycles.start, cycles.end
            );
            self.items.push(area.rectangle(&svg::colour(set)).child(svg::tooltip(tip)));
            self.items.extend(area.label(&number.to_string()));
        }
    }

    fn bus(&mut self, name: &str, timeline: &Timeline, masters: usize, beats: fn(&Traffic) -> u64) {
        let y = self.open(name);
        for traffic in timeline
            .traffic
            .iter()
            .filter(|traffic| beats(traffic) > 0 && traffic.cycles.start < self.end)
        {
            let room = (traffic.cycles.end - traffic.cycles.start) * masters as u64;
            let height = (LANE.height * beats(traffic) as f64 / room as f64).max(1.0);
            self.items.push(
                Area { height, ..self.stretch(&traffic.cycles, y + LANE.height - height) }
                    .rectangle(BEATS),
            );
        }
    }
}

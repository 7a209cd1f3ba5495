//! The slowest paths of a timing report, and what would shorten them.

use olympus_ir::text::table;
use serde_json::{Value, json};

use super::parts::{Part, Place, Planned};
use super::reports::SetupPath;

const MOST_SHOWN: usize = 8;
/// Beyond this share of wires, a path is slow for its distance and not for its logic.
const FAR: f64 = 0.75;

pub struct Findings<'a> {
    planned_mhz: f64,
    /// The slowest between each two parts, the slowest first.
    paths: Vec<Located<'a>>,
}

struct Located<'a> {
    path: &'a SetupPath,
    ends: [Option<Place<'a>>; 2],
}

impl Located<'_> {
    fn place(&self) -> Option<&Place<'_>> {
        self.ends.iter().flatten().next()
    }

    fn describe(&self) -> String {
        let [from, to] = self
            .ends
            .each_ref()
            .map(|end| end.as_ref().map_or("the platform".into(), |end| end.part.to_string()));
        let way =
            if from == to { format!("within {from}") } else { format!("from {from} to {to}") };
        self.place().map_or(way.clone(), |place| format!("{}: {way}", place.kernel.name))
    }

    fn advice(&self) -> String {
        let Some(kernel) = self.place().map(|place| &place.kernel.name) else {
            return "A path of the platform misses its clock. A lower `max_utilisation` leaves it more room.".into();
        };
        let parts = self.ends.each_ref().map(|end| end.as_ref().map(|end| &end.part));
        let is_memory =
            |part: &Option<&Part>| matches!(part, Some(Part::Memory(_) | Part::Crossbar));
        if self.path.share_of_wires > FAR {
            format!(
                "A path of `{kernel}` is mostly wire. Lower `max_utilisation`, or give it fewer `cores` in each unit."
            )
        } else if parts == [Some(&Part::Core); 2] {
            format!(
                "The core of `{kernel}` is too slow. Make it again for a shorter clock period, or give that kernel a lower `clock_mhz`."
            )
        } else if self.path.first_cell.starts_with("URAM") {
            format!("UltraRAM is too slow for `{kernel}`. Set `rams: [bram, lutram]`.")
        } else if parts.iter().any(is_memory) {
            format!(
                "The way through the memories of `{kernel}` is too long. Lower `max_mux_levels`, or make the core with a `read_latency` of 2."
            )
        } else {
            format!(
                "The logic around `{kernel}` is too slow. Give it fewer `cores` or `buffer_sets` in each unit."
            )
        }
    }
}

impl<'a> Findings<'a> {
    pub fn new(plan: &'a Planned, paths: &'a [SetupPath]) -> Self {
        let locate = |path: &'a SetupPath| Located {
            path,
            ends: [&path.source, &path.destination].map(|end| plan.locate(end)),
        };
        let mut paths: Vec<Located> = paths.iter().map(locate).collect();
        paths.sort_by(|a, b| a.path.slack.total_cmp(&b.path.slack));
        let mut seen = std::collections::BTreeSet::new();
        paths.retain(|path| seen.insert(path.describe()));
        Self { planned_mhz: plan.clock_mhz, paths }
    }

    pub fn is_missed(&self) -> bool {
        self.paths.first().is_some_and(|worst| worst.path.slack < 0.0)
    }

    /// As far as the listed paths of the units tell. The platform has clocks of its own.
    fn highest_mhz(&self) -> Option<f64> {
        let own = self.paths.iter().filter(|path| path.place().is_some());
        own.map(|own| own.path.requirement - own.path.slack)
            .filter(|&period| period > 0.0)
            .reduce(f64::max)
            .map(|period| (1000.0 / period).floor())
    }

    pub fn advice(&self) -> Vec<String> {
        let missed = || self.paths.iter().filter(|own| own.path.slack < 0.0);
        let mut seen = std::collections::BTreeSet::new();
        let mut advice: Vec<String> =
            missed().map(Located::advice).filter(|text| seen.insert(text.clone())).collect();
        let slower = self.highest_mhz().filter(|_| missed().any(|own| own.place().is_some()));
        advice.extend(slower.map(|mhz| format!("Or keep the design, and set `clock_mhz: {mhz}`.")));
        advice
    }

    pub fn text(&self) -> String {
        if self.paths.is_empty() {
            return String::new();
        }
        let verdict = if self.is_missed() { "missed" } else { "met" };
        let reached =
            self.highest_mhz().map_or(String::new(), |mhz| format!("; the units reach {mhz} MHz"));
        let rows = self.paths.iter().take(MOST_SHOWN).map(|own| {
            vec![
                format!("{:+.3} ns", own.path.slack),
                own.describe(),
                format!("{:.0}% wire", 100.0 * own.path.share_of_wires),
            ]
        });
        format!(
            "Timing is {verdict}: planned for {} MHz{reached}\n{}",
            self.planned_mhz,
            table("  ", &rows.collect::<Vec<_>>())
        )
    }

    pub fn json(&self) -> Value {
        let paths = self.paths.iter().map(|own| {
            json!({"slack_ns": own.path.slack, "where": own.describe(), "source": own.path.source, "destination": own.path.destination})
        });
        let found = json!({"met": !self.is_missed(), "max_mhz": self.highest_mhz(), "paths": paths.collect::<Vec<_>>()});
        if self.paths.is_empty() { Value::Null } else { found }
    }
}

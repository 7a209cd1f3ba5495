//! What a network is folded for, and the interval that follows from that.

use olympus_generated::{Request, Setting};
use olympus_ir::system::{ClusterRequest, Pinned};
use olympus_ir::{Diagnostic, Resource, Resources};
use olympus_schema::limits::Limit;
use olympus_schema::{Context, Text};

use crate::fold::Design;
use crate::folder::Folder;
use crate::layers::{Function, Network};
use crate::refusal::Result;

const MAX_LATENCY: Limit<f64> = Limit { key: "max_latency", range: 1e-9..=1e3 };
const MULTIPLIERS: Limit<u64> = Limit { key: "multipliers", range: 1..=1 << 20 };
/// Without a goal, a core is small enough for the board to take this many, if it has the masters.
const USUAL_UNITS: u32 = 16;
const MOST_UNITS: usize = 64;

#[derive(Debug)]
pub struct Goal {
    /// The cycles that all units together may take for a sample.
    cycles: Option<f64>,
    /// In cycles.
    latency: Option<Pinned<u64>>,
    multipliers: Option<Pinned>,
    units: Option<usize>,
    /// What one core may take, in the units of estimates.
    pub room: Resources,
    /// What it takes if nothing is asked for.
    share: Resources,
    /// The most that the card's memory gives a unit in a cycle.
    bytes_per_cycle: f64,
    pub cluster: Option<ClusterRequest>,
}

/// The last of `from..=to` of which `holds` is true, if it is of the first; it changes once.
fn last_that(from: usize, to: usize, mut holds: impl FnMut(usize) -> bool) -> usize {
    let (mut good, mut bad) = (from, to);
    if holds(to) {
        return to;
    }
    while good.abs_diff(bad) > 1 + good.min(bad) / 200 {
        let middle = ((good as f64 * bad as f64).sqrt() as usize)
            .clamp(good.min(bad) + 1, good.max(bad) - 1);
        if holds(middle) { good = middle } else { bad = middle }
    }
    good
}

impl Goal {
    pub fn read(cx: &Context, Request { entry, path, setting, .. }: &Request) -> Option<Self> {
        let Some(Setting { system, board, clock_mhz }) = *setting else {
            let error = Diagnostic::error("needs-board", "a network is folded for one board");
            return cx.fail(error.at(&cx.span(path), "").help("name it with `--board`"));
        };
        let hertz = 1e6 * clock_mhz;
        let pins = entry.pins(&cx.silent(), false);
        let shared =
            system.goal.target.as_ref().map(|rate| rate.value * pins.weight.unwrap_or(1.0));
        let latency = |text: &Text| {
            Some(Pinned {
                value: (cx.real(text, &MAX_LATENCY)? * hertz) as u64,
                span: cx.span(text),
            })
        };
        let latency = entry.max_latency.as_ref().map(latency);

        let cells = system.budgets(board).into_iter().max_by_key(|slr| slr.lut).unwrap_or_default();
        let per_estimate = board.cells(Resources::from_fn(|_| 1000));
        let slr = Resources::from_fn(|it| cells[it] * 1000 / per_estimate[it]);
        let bus = board
            .memories
            .iter()
            .filter_map(|it| it.port_bits.last())
            .max()
            .map_or(64, |&it| u64::from(it));
        // An allowance for the unit around the core, and for the ends of two links.
        let around = Resources {
            lut: 1000 + 6 * bus,
            ff: 1000 + 10 * bus,
            bram18: 2 + bus / 16,
            ..Resources::default()
        };
        let around = around * (1 + 2 * u64::from(system.cluster.is_some()));
        let room = Resources::from_fn(|it| slr[it].saturating_sub(around[it]).max(slr[it] / 4));
        let units =
            (board.max_masters.min(USUAL_UNITS) as usize).div_ceil(board.slrs.len()).max(2) as u64;
        let channel = board.memories.iter().map(|it| 1e9 * it.channel_gb_per_s).fold(0.0, f64::max);
        Some(Self {
            cycles: pins.target.map(|rate| rate.value).or(shared).map(|rate| hertz / rate),
            latency: latency.map_or(Some(None), |given| given.map(Some))?,
            multipliers: cx.count(&entry.multipliers, &MULTIPLIERS),
            units: pins.units.map(|pin| pin.value as usize),
            room,
            share: Resources::from_fn(|it| {
                (slr[it] / units).saturating_sub(around[it]).max(room[it] / units / 2)
            }),
            bytes_per_cycle: (channel / hertz).min(bus as f64 / 8.0),
            cluster: system.cluster.clone(),
        })
    }

    pub fn design<'a>(&self, network: &'a Network, folder: &mut Folder<'a>) -> Result<Design<'a>> {
        let [fastest, slowest] = folder.intervals(true);
        let mut interval = match (self.cycles, &self.latency, &self.multipliers) {
            (Some(cycles), ..) => self.for_rate(cycles, folder),
            (None, Some(_), _) => slowest,
            (None, None, Some(_)) => folder.intervals(false)[0],
            (None, None, None) => self.unasked(network, folder),
        };
        let quickest = match &self.multipliers {
            Some(most) => {
                let mut fits =
                    |interval| folder.design(interval).operations() <= most.value as usize;
                if !fits(slowest) {
                    let message = format!(
                        "the network needs {} multipliers",
                        folder.design(slowest).operations()
                    );
                    return Err(Diagnostic::error("bad-value", message)
                        .at(&most.span, "each layer has its own"));
                }
                last_that(slowest, fastest, fits)
            }
            None => fastest,
        };
        interval = interval.max(quickest);
        if let Some(most) = &self.latency {
            let least = folder.design(quickest).latency();
            if least > most.value {
                let message = format!(
                    "a sample takes at least {least} cycles, and {} are allowed",
                    most.value
                );
                let error = Diagnostic::error("missed-latency", message).at(&most.span, "");
                return Err(error.help("raise `max_latency` or the clock"));
            }
            interval =
                last_that(quickest, interval, |it| folder.design(it).latency() <= most.value);
        }
        Ok(folder.design(interval))
    }

    /// With the fewest units whose core fits, unless it can be cut.
    fn for_rate(&self, cycles: f64, folder: &mut Folder) -> usize {
        let [fastest, slowest] = folder.intervals(true);
        let interval =
            |units: usize| ((cycles * units as f64 + 1e-9) as usize).clamp(fastest, slowest);
        let fewest = (fastest as f64 / cycles - 1e-9).ceil().clamp(1.0, MOST_UNITS as f64) as usize;
        let mut fitting = (fewest..=MOST_UNITS).filter(|&it| {
            self.cluster.is_some() || folder.design(interval(it)).cost().fits_in(&self.room)
        });
        interval(self.units.or_else(|| fitting.next()).unwrap_or(fewest))
    }

    /// The fastest within its share that the memory can feed. The planner then adds units.
    fn unasked(&self, network: &Network, folder: &mut Folder) -> usize {
        let ports = network
            .layers
            .iter()
            .filter(|it| matches!(it.function, Function::Input(_) | Function::Output(_)));
        let bytes: usize = ports.map(|port| port.count * port.bits() as usize / 8).sum();
        let [fastest, slowest] = folder.intervals(false);
        let fastest = ((bytes as f64 / self.bytes_per_cycle) as usize).clamp(fastest, slowest);
        // Weights take their room however slowly they are used.
        let least = folder.design(slowest).cost();
        let allowed = |it: Resource| match least[it] <= self.room[it] {
            true => (least[it] + least[it] / 4).max(self.share[it]).min(self.room[it]),
            false => least[it] + least[it] / 16,
        };
        let allowed = Resources::from_fn(allowed);
        last_that(slowest, fastest, |interval| folder.design(interval).cost().fits_in(&allowed))
    }
}

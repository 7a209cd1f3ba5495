//! Folds each layer, so that it takes a sample in a given number of cycles with the least hardware.

use std::collections::HashMap;

use olympus_ip_library::figures::neural::catch;
use olympus_ip_library::figures::stream::fifo;
use olympus_ir::{Resource, Resources};

use crate::fold::{Design, Figures, Fold, Link, Pace, Stage};
use crate::layers::{Function, Network};
use crate::rtl;

/// The bits that one element of a link between nodes carries best.
const LINK_BITS: usize = 64;

#[derive(Debug)]
pub struct Folder<'a> {
    network: &'a Network,
    /// What the resources are weighed against.
    budget: Resources,
    folds: Vec<Vec<(Fold, Pace)>>,
    sketches: HashMap<(usize, Fold), Figures>,
}

impl<'a> Folder<'a> {
    pub fn new(network: &'a Network, budget: Resources) -> Self {
        let of = |place| {
            Fold::all(network, place)
                .into_iter()
                .map(|fold| (fold, Pace::new(network, place, fold)))
                .collect()
        };
        Self {
            network,
            budget,
            folds: (0..network.layers.len()).map(of).collect(),
            sketches: HashMap::new(),
        }
    }

    /// The fewest cycles for a sample, and the most that any folding takes.
    pub fn intervals(&self, may_pad: bool) -> [usize; 2] {
        let cycles = |place: usize| {
            let allowed = self.folds[place]
                .iter()
                .filter(move |(fold, _)| may_pad || self.is_unpadded(place, *fold));
            allowed.map(|(_, pace)| pace.cycles())
        };
        let places = || 0..self.folds.len();
        [places().filter_map(|it| cycles(it).min()).max(), places().flat_map(cycles).max()]
            .map(|it| it.unwrap_or(1))
    }

    fn is_unpadded(&self, place: usize, fold: Fold) -> bool {
        match &self.network.layers[place].function {
            Function::Input(port) | Function::Output(port) => port.is_unpadded(fold.lanes),
            _ => true,
        }
    }

    /// `interval` is no less than the fewest cycles.
    pub fn design(&mut self, interval: usize) -> Design<'a> {
        let mut stages: Vec<Stage> = Vec::new();
        for place in 0..self.folds.len() {
            let options =
                self.candidates(place, interval, &stages).into_iter().map(|(fold, pace)| {
                    let figures = *self
                        .sketches
                        .entry((place, fold))
                        .or_insert_with(|| rtl::sketch(self.network, place, fold));
                    Stage { fold, pace, figures }
                });
            let options: Vec<Stage> = options.collect();
            let priced =
                options.into_iter().map(|stage| (self.price(place, &stage, &stages), stage));
            let (_, cheapest) =
                priced.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some fold is fast enough");
            stages.push(cheapest);
        }
        Design::new(self.network, stages)
    }

    /// The folds that are worth a sketch.
    fn candidates(&self, place: usize, interval: usize, before: &[Stage]) -> Vec<(Fold, Pace)> {
        let layer = &self.network.layers[place];
        let fast =
            || self.folds[place].iter().copied().filter(|(_, pace)| pace.cycles() <= interval);
        let smallest = fast().map(|(fold, _)| fold.size()).min();
        match &layer.function {
            Function::Input(port) | Function::Output(port) => {
                let rank = |(fold, _): &(Fold, Pace)| match port.kind {
                    Some(_) => {
                        (!port.is_unpadded(fold.lanes), !fold.lanes.is_power_of_two(), fold.lanes)
                    }
                    None => {
                        let bits = fold.lanes * layer.bits() as usize;
                        (bits > LINK_BITS, false, bits.abs_diff(LINK_BITS))
                    }
                };
                fast().min_by_key(rank).into_iter().collect()
            }
            Function::Dot(_) => fast().filter(|(fold, _)| Some(fold.size()) == smallest).collect(),
            _ => {
                let goes_on = |fold: &Fold| {
                    layer.operands.iter().any(|&it| Fold::of_lanes(before[it].pace.lanes) == *fold)
                };
                fast().filter(|(fold, _)| Some(fold.size()) == smallest || goes_on(fold)).collect()
            }
        }
    }

    /// The shares of the budget that `stage` takes, with its links and the FIFO that its words need.
    fn price(&self, place: usize, stage: &Stage, before: &[Stage]) -> f64 {
        let layer = &self.network.layers[place];
        let links = layer
            .operands
            .iter()
            .filter_map(|&from| Link::before(self.network, before, stage, from, place));
        let after = catch::cost(stage.pace.lanes as u32 * layer.bits(), fifo::USUAL_DEPTH);
        let cost = stage.cost() + links.map(|link| link.cost()).sum() + after;
        Resource::ALL.into_iter().map(|it| cost[it] as f64 / self.budget[it].max(1) as f64).sum()
    }
}

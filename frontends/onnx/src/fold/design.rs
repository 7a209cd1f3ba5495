//! A network with a fold for each layer, and the FIFOs that it needs.
//!
//! Let every stream flow steadily, at the rate of the slowest layer, each with a fixed lag behind the
//! inputs. Every window and FIFO is made deep enough for that schedule. The core takes each word as
//! early as it can, so it is never behind the schedule: it reaches that rate, and cannot deadlock.

use olympus_ip_library::figures::neural::{catch, join_words, split_words};
use olympus_ip_library::figures::stream::fifo;
use olympus_ir::Resources;

use super::{Fold, Pace};
use crate::layers::{Function, Network};

/// For a FIFO's own latency, and words of other widths at a join.
const SPARE_WORDS: u64 = 8;
/// From a FIFO's level to the first word that it stops.
const STOPPING_CYCLES: u32 = 3;

/// What the rest of a core must know of a layer's module.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub cost: Resources,
    pub latency: u32,
    /// Those for weights.
    pub multipliers: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub fold: Fold,
    pub pace: Pace,
    pub figures: Figures,
}

/// A FIFO before a layer, and the change of width after it.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub width: u32,
    pub depth: u64,
    pub under_way: u64,
    /// So many of its words become one, which is then split into so many.
    pub joined: u32,
    pub split: u32,
}

#[derive(Debug)]
pub struct Design<'a> {
    pub network: &'a Network,
    pub stages: Vec<Stage>,
    /// In the order of the layers that they lead to, and of their operands.
    pub links: Vec<Link>,
}

impl Stage {
    pub fn cost(&self) -> Resources {
        self.figures.cost + self.pace.scan.map(|scan| scan.cost()).unwrap_or_default()
    }

    fn latency(&self) -> u32 {
        self.figures.latency + self.pace.scan.map_or(0, |scan| scan.latency())
    }
}

impl Link {
    /// The one from the last of `stages` or an earlier one to `stage`, unless they can be one pipeline.
    pub fn before(
        network: &Network,
        stages: &[Stage],
        stage: &Stage,
        from: usize,
        to: usize,
    ) -> Option<Self> {
        let (given, taken, layer) =
            (stages[from].pace.lanes, stage.fold.lanes, &network.layers[to]);
        let readers =
            network.layers.iter().flat_map(|it| &it.operands).filter(|&&it| it == from).count();
        let waits = stage.pace.scan.is_some()
            || layer.operands.len() > 1
            || matches!(layer.function, Function::Output(_));
        let (both, width) =
            (num_integer::lcm(given, taken), given as u32 * network.layers[from].bits());
        let (joined, split) = ((both / given) as u32, (both / taken) as u32);
        let link = Self { from, to, width, depth: fifo::USUAL_DEPTH, under_way: 1, joined, split };
        (waits || readers > 1 || given != taken).then_some(link)
    }

    /// A word then waits in a register of its own, so that the next is joined while it is split.
    pub fn does_both(&self) -> bool {
        self.joined > 1 && self.split > 1
    }

    pub fn cost(&self) -> Resources {
        let whole = u64::from(self.width * self.joined) * u64::from(self.does_both());
        catch::cost(self.width, self.depth)
            + Resources::logic(whole, 2 * whole)
            + join_words::cost(self.width, self.joined) * u64::from(self.joined > 1)
            + split_words::cost(self.width * self.joined / self.split, self.split)
                * u64::from(self.split > 1)
    }

    fn latency(&self) -> f64 {
        fifo::LATENCY.real()
            + f64::from(self.joined > 1)
            + f64::from(self.split > 1)
            + f64::from(self.does_both())
    }
}

impl<'a> Design<'a> {
    pub fn new(network: &'a Network, stages: Vec<Stage>) -> Self {
        let operands = network
            .layers
            .iter()
            .enumerate()
            .flat_map(|(to, it)| it.operands.iter().map(move |&from| (from, to)));
        let links = operands
            .filter_map(|(from, to)| Link::before(network, &stages, &stages[to], from, to))
            .collect();
        let mut design = Self { network, stages, links };
        let (period, waits) = (design.interval() as f64, design.waits());
        for (place, wait) in waits.into_iter().enumerate() {
            let from = design.links[place].from;
            let (under_way, given) =
                (design.under_way(from), design.stages[from].pace.given as f64);
            let waiting = (wait * given / period).ceil() as u64;
            let link = &mut design.links[place];
            (link.under_way, link.depth) =
                (under_way, fifo::holding(2 * under_way + waiting + SPARE_WORDS));
        }
        design
    }

    /// The first layer of the pipeline that the one at `place` belongs to.
    pub fn head(&self, place: usize) -> usize {
        match self.network.layers[place].operands[..] {
            [before] if self.links.iter().all(|link| link.to != place) => self.head(before),
            _ => place,
        }
    }

    /// The most words that the layer at `place` may give after its pipeline has been stopped.
    fn under_way(&self, place: usize) -> u64 {
        let (head, mut at) = (self.head(place), place);
        let (mut cycles, mut rows) = (STOPPING_CYCLES, 0);
        loop {
            cycles += self.stages[at].latency();
            if let Function::Softmax { length } = self.network.layers[at].function {
                rows += length / self.stages[at].fold.lanes;
            }
            if at == head {
                let words = (cycles as usize * self.stages[place].pace.given)
                    .div_ceil(self.stages[head].pace.issued);
                return (words + rows + 2) as u64;
            }
            at = self.network.layers[at].operands[0];
        }
    }

    /// For each link, the cycles that its words wait in the steady schedule, for those of other paths.
    fn waits(&self) -> Vec<f64> {
        let period = self.interval() as f64;
        let (mut lags, mut starts) = (Vec::<f64>::new(), Vec::new());
        let arrival = |link: &Link, lags: &[f64]| {
            let word = period / self.stages[link.from].pace.given as f64;
            lags[link.from] + link.latency() + word * f64::from(link.joined - 1)
        };
        for (place, (layer, Stage { pace, .. })) in
            self.network.layers.iter().zip(&self.stages).enumerate()
        {
            let links =
                self.links.iter().filter(|link| link.to == place).map(|link| arrival(link, &lags));
            let start = links.chain(layer.operands.iter().map(|&it| lags[it])).fold(0.0, f64::max);
            let window = pace.scan.map_or(0.0, |scan| {
                scan.lag() / scan.window.rows.size as f64 * scan.image_words() as f64
                    / pace.taken as f64
            });
            let gathering = match layer.function {
                Function::Softmax { length } => length as f64 / layer.count as f64,
                _ => 1.0 / pace.given as f64 - 1.0 / pace.issued as f64,
            };
            starts.push(start);
            lags.push(
                start + period * (window + gathering) + f64::from(self.stages[place].latency()),
            );
        }
        // The host may take the outputs of a sample together.
        let is_output =
            |place: usize| matches!(self.network.layers[place].function, Function::Output(_));
        let last =
            (0..starts.len()).filter(|&it| is_output(it)).map(|it| starts[it]).fold(0.0, f64::max);
        let taken = |link: &Link| if is_output(link.to) { last } else { starts[link.to] };
        self.links.iter().map(|link| taken(link) - arrival(link, &lags)).collect()
    }

    /// The cycles from one sample to the next.
    pub fn interval(&self) -> usize {
        self.stages.iter().map(|stage| stage.pace.cycles()).max().unwrap_or(1)
    }

    /// An estimate of the cycles from the first input to the last output, if the core was empty.
    pub fn latency(&self) -> u64 {
        // The cycles of each layer's first word and of its last.
        let mut spans: Vec<[f64; 2]> = Vec::new();
        for (place, (layer, stage)) in self.network.layers.iter().zip(&self.stages).enumerate() {
            let inputs = layer.operands.iter().map(|&from| {
                let ([first, last], given) = (spans[from], self.stages[from].pace.given as f64);
                let Some(link) = self.links.iter().find(|it| (it.from, it.to) == (from, place))
                else {
                    return [first, last];
                };
                let joining = (last - first) * f64::from(link.joined - 1) / (given - 1.0).max(1.0);
                [first + joining, last + f64::from(link.split - 1)].map(|it| it + link.latency())
            });
            let [mut first, mut last] =
                inputs.fold([0.0; 2], |[a, b], [c, d]| [c.max(a), d.max(b)]);
            let Pace { taken, issued, given, scan, .. } = stage.pace;
            last = last.max(first + taken as f64 - 1.0);
            if let Some(scan) = scan {
                let (rows, images) = (scan.window.rows, (taken / scan.image_words()) as f64);
                let late = (0..rows.places)
                    .rev()
                    .take_while(|&it| scan.rows_needed(it) == rows.size)
                    .count();
                first +=
                    (last - first) * scan.rows_needed(0) as f64 / rows.size as f64 / images + 3.0;
                last = (first + issued as f64)
                    .max(last + 3.0 + (issued * late / rows.places) as f64 / images)
                    - 1.0;
            }
            first +=
                (last - first) * ((issued / given - 1) as f64 / (issued as f64 - 1.0).max(1.0));
            spans.push([first, last].map(|it| it + f64::from(stage.latency())));
        }
        spans.iter().map(|[_, last]| last.ceil() as u64).max().unwrap_or(0)
    }

    /// Of the layer at `place`, with the links that lead to it.
    pub fn cost_of(&self, place: usize) -> Resources {
        let links = self.links.iter().filter(|link| link.to == place).map(Link::cost);
        self.stages[place].cost() + links.sum()
    }

    pub fn cost(&self) -> Resources {
        (0..self.stages.len()).map(|place| self.cost_of(place)).sum()
    }

    /// The weights that are applied in one cycle, be it by multipliers or by adders.
    pub fn operations(&self) -> usize {
        let dots = self
            .network
            .layers
            .iter()
            .zip(&self.stages)
            .filter(|(it, _)| matches!(it.function, Function::Dot(_)));
        dots.map(|(_, stage)| stage.fold.size()).sum()
    }

    pub fn multipliers(&self) -> usize {
        self.stages.iter().map(|stage| stage.figures.multipliers).sum()
    }
}

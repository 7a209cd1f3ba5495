//! The cheapest whole units with which one kernel reaches a rate, at given prices.
//!
//! In a cheapest cover all units run flat out, but for one that *closes* it. So the search adds
//! full units one at a time, and closes each sum that no cheaper and faster one beats. A unit's
//! *regret* is what it costs beyond the same jobs from the most efficient one. A sum is dropped
//! once its regrets alone exceed those of a known cover.

use super::problem::{Candidate, Prices, Problem, ROUNDING};

/// Only the fastest of the full units within this share of a price is tried.
const COARSENESS: f64 = 2e-3;
/// The search ends when it has made this many sums.
const MOST_SUMS: usize = 4000;

/// Units of one kernel that reach a rate together.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    /// The candidate of each unit, in order.
    pub units: Vec<usize>,
    /// The bytes that one job moves in each memory, on average.
    pub bytes: Vec<f64>,
}

impl Cover {
    pub fn designs(&self) -> usize {
        self.units.chunk_by(usize::eq).count()
    }
}

pub struct Quote {
    /// No cover is cheaper.
    pub floor: f64,
    /// The cheapest that was found, and some with fewer designs.
    pub covers: Vec<Cover>,
}

/// One kernel's candidates that fit on the card.
pub struct Catalogue<'a> {
    problem: &'a Problem,
    kernel: usize,
    /// For each memory, fastest first.
    listed: Vec<Vec<(usize, &'a Candidate)>>,
    /// For each memory, the fewest bytes that a job moves in it.
    bytes: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Offer {
    candidate: usize,
    memory: usize,
    rate: f64,
    price: f64,
    /// What its traffic costs, for each job a second.
    toll: f64,
}

impl Offer {
    fn price_at(&self, rate: f64) -> f64 {
        self.price + rate * self.toll
    }

    fn reaches(&self, rate: f64) -> bool {
        self.rate >= rate * (1.0 - ROUNDING)
    }
}

/// Some full units: the last of them, and the place of the sum of the others.
#[derive(Clone, Copy)]
struct Sum<'a> {
    price: f64,
    missing: f64,
    last: Option<(&'a Offer, usize)>,
}

impl<'a> Catalogue<'a> {
    pub fn new(problem: &'a Problem, kernel: usize) -> Self {
        let demand = &problem.kernels[kernel];
        let budgets = &problem.budgets[problem.slrs_for(demand)];
        let mut listed = vec![Vec::new(); problem.memories.len()];
        for (index, candidate) in demand.candidates.iter().enumerate() {
            if budgets.iter().any(|budget| candidate.cost.fits_in(budget)) {
                listed[candidate.memory].push((index, candidate));
            }
        }
        listed.iter_mut().for_each(|own| own.sort_by(|a, b| b.1.rate.total_cmp(&a.1.rate)));
        let bytes = listed.iter().map(|own| {
            own.iter().map(|(_, c)| c.bytes_per_job()).reduce(f64::min).unwrap_or_default()
        });
        Self { problem, kernel, bytes: bytes.collect(), listed }
    }

    /// What `rate` costs, unless it is out of reach. `tolls` has the price of a byte a second in
    /// each memory.
    pub fn quote(&self, rate: f64, prices: &Prices, tolls: &[f64]) -> Option<Quote> {
        let ladders: Vec<_> = (0..tolls.len()).map(|m| self.ladder(m, prices, tolls[m])).collect();
        let offers = || ladders.iter().flatten();
        let pinned = self.problem.kernels[self.kernel].units.map(|units| units as usize);
        let most_units = pinned.unwrap_or(self.problem.masters as usize);

        let equal = offers().filter_map(|offer| {
            let fewest = ((rate / offer.rate * (1.0 - ROUNDING)).ceil() as usize).max(1);
            let count = pinned.unwrap_or(fewest);
            let price = count as f64 * offer.price + rate * offer.toll;
            (fewest <= most_units).then_some((price, offer, count))
        });
        let (mut best, offer, count) = equal.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut covers = vec![self.cover(rate, &vec![offer; count])];

        let per_job = offers().map(|o| o.price_at(o.rate) / o.rate).fold(f64::MAX, f64::min);
        let least = |sum: &Sum| sum.price + sum.missing * per_job;
        let regret = |offer: &Offer| offer.price_at(offer.rate) - offer.rate * per_job;
        let mut full: Vec<_> = ladders.iter().flat_map(|ladder| coarsened(ladder)).collect();
        full.sort_by(|a, b| regret(a).total_cmp(&regret(b)));
        let idle = offers().min_by(|a, b| a.price.total_cmp(&b.price))?;

        let mut sums = vec![Sum { price: 0.0, missing: rate, last: None }];
        let (mut open, mut made, mut closed) = (0..1, 0, None);
        for count in 1..=most_units {
            let idle_price = pinned.map_or(0.0, |units| (units - count) as f64 * idle.price);
            for place in open.clone() {
                let Sum { price, missing, .. } = sums[place];
                for closing in ladders.iter().filter_map(|ladder| cheapest(ladder, missing)) {
                    let price = price + closing.price_at(missing) + idle_price;
                    if price < best * (1.0 - ROUNDING) {
                        (best, closed) = (price, Some((place, closing)));
                    }
                }
            }
            if count == most_units {
                open = 0..0;
            }
            if open.is_empty() || made > MOST_SUMS {
                break;
            }
            let mut longer = Vec::new();
            for (place, sum) in open.clone().zip(&sums[open]) {
                let slack = best - least(sum);
                let promising = full.iter().take_while(|offer| regret(offer) < slack);
                longer.extend(promising.filter(|o| !o.reaches(sum.missing)).map(|&offer| Sum {
                    price: sum.price + offer.price_at(offer.rate),
                    missing: sum.missing - offer.rate,
                    last: Some((offer, place)),
                }));
            }
            made += longer.len();
            let start = sums.len();
            sums.extend(unbeaten(longer));
            open = start..sums.len();
        }

        if let Some((place, closing)) = closed {
            let path = std::iter::successors(sums[place].last, |&(_, before)| sums[before].last);
            let full: Vec<&Offer> = path.map(|(offer, _)| offer).collect();
            let spare = pinned.map_or(0, |units| units - full.len() - 1);
            let missing = sums[place].missing;
            let used = full.iter().find(|o| o.memory == closing.memory && o.reaches(missing));
            for closing in [closing].iter().chain(used) {
                let units = [&full[..], &[closing], &vec![idle; spare]].concat();
                covers.push(self.cover(rate, &units));
            }
        }
        let floor = sums[open].iter().map(least).fold(best, f64::min) * (1.0 - COARSENESS);
        Some(Quote { floor, covers })
    }

    /// The candidates in `memory` that are cheaper than all faster ones, fastest first.
    fn ladder(&self, memory: usize, prices: &Prices, toll: f64) -> Vec<Offer> {
        let toll = toll * self.bytes[memory];
        let mut ladder: Vec<Offer> = Vec::new();
        for &(candidate, own) in &self.listed[memory] {
            let price = prices.of(own);
            if ladder.last().is_none_or(|faster| price < faster.price) {
                ladder.pop_if(|faster| faster.rate == own.rate);
                ladder.push(Offer { candidate, memory, rate: own.rate, price, toll });
            }
        }
        ladder
    }

    /// `offers` take their part of `rate` in turn.
    fn cover(&self, rate: f64, offers: &[&Offer]) -> Cover {
        let (mut bytes, mut missing) = (vec![0.0; self.bytes.len()], 1.0_f64);
        for offer in offers {
            let part = missing.min(offer.rate / rate);
            bytes[offer.memory] += part * self.bytes[offer.memory];
            missing -= part;
        }
        let mut units: Vec<usize> = offers.iter().map(|offer| offer.candidate).collect();
        units.sort_unstable();
        Cover { units, bytes }
    }
}

fn cheapest(ladder: &[Offer], rate: f64) -> Option<&Offer> {
    ladder[..ladder.partition_point(|offer| offer.reaches(rate))].last()
}

fn coarsened(ladder: &[Offer]) -> Vec<&Offer> {
    let mut kept: Vec<&Offer> = ladder.iter().collect();
    kept.dedup_by(|slower, faster| slower.price >= faster.price * (1.0 - COARSENESS));
    kept
}

fn unbeaten(mut sums: Vec<Sum>) -> Vec<Sum> {
    sums.sort_by(|a, b| a.price.total_cmp(&b.price));
    sums.dedup_by(|dearer, cheaper| dearer.missing >= cheaper.missing);
    sums
}
